"""Speaks the Language Server Protocol. It reviews nothing itself, so it is always free to listen."""

from __future__ import annotations

import asyncio
import os
import time
from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from rulecheck.dsl.version import VERSION

from ..options.request import Request
from ..render.escaping import prose
from .board import Board
from .editing import Document, Editor, point_of
from .link import Link
from .messages import ActionQuery, Answer, FixAllQuery, HoverQuery, Lane, Notice, Query, Sheet, Snapshot, Update
from .texts import normal

FIX_ALL = "source.fixAll.rulecheck"
_QUICK_FIX = types.CodeActionKind.QuickFix.value
# So long after an edit, the rules that have finished are shown without the rest.
_PATIENCE_SECONDS = 0.18


def _path_of(uri: str) -> str | None:
    """None for what is no file, such as a buffer that has no name yet."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.abspath(path) if path and "\0" not in path else None


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls would end a line at a form feed or U+2028 too, where no editor does, and cut the change to fit."""
        assert isinstance(self._server, Server)
        _did_change(self._server, params)


class Server(LanguageServer):
    def __init__(self, request: Request) -> None:
        super().__init__("rulecheck", VERSION, protocol_cls=_Protocol)
        self.request = request
        self.editor = Editor()
        self.board = Board()
        self.links: dict[Lane, Link] = {}
        self.serial = self.saves = 0
        self.is_shut_down = False
        self.edited_at = 0.0
        # Files that were closed since the last edit. They show nothing, though their target is still open.
        self.closed: set[str] = set()
        # What each file shows, unless that is nothing.
        self.shown: dict[str, list[types.Diagnostic]] = {}

    def snapshot(self) -> Snapshot:
        uris = [*self.workspace.folders, self.workspace.root_uri or ""]
        texts = {path: each.text for path, each in self.editor.documents.items()}
        return Snapshot(self.serial, self.request, tuple(filter(None, map(_path_of, uris))), texts, self.saves)

    def start(self, lane: Lane) -> None:
        self.links[lane] = Link(lane, self.snapshot(), partial(self.hear, lane))

    def tell(self, *, is_keystroke: bool = False) -> None:
        """Gives the workers the editor's new state, and replaces one that has ended."""
        self.serial += 1
        self.edited_at = time.monotonic()
        for lane, link in list(self.links.items()):
            if link.is_alive:
                link.send(self.snapshot())
            elif lane == "files" or not is_keystroke:
                self.start(lane)

    async def ask(self, query: Query, lane: Lane) -> Answer:
        if lane == "files" and not self.links[lane].is_alive:
            self.start(lane)
        return await self.links[lane].ask(query) if lane in self.links else Answer()

    def hear(self, lane: Lane, update: Update) -> None:
        if isinstance(update, Notice):
            text = prose(f"rulecheck: {update.message}")
            if update.is_error:
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, text))
            else:
                self.window_log_message(types.LogMessageParams(types.MessageType.Info, text))
        elif not isinstance(update, Sheet):
            self.publish(self.board.keep(lane, update.names))
            if update.needs_folders and "folders" not in self.links and not self.is_shut_down:
                self.start("folders")
        elif update.settled is None:
            is_current = update.serial == self.serial
            self.publish(self.board.post(lane, update), confirmed=update.files if is_current else frozenset())
        else:
            wait = self.edited_at + _PATIENCE_SECONDS - time.monotonic()
            asyncio.get_running_loop().call_later(wait, self.publish, self.board.post(lane, update))

    def publish(self, paths: set[str], confirmed: frozenset[str] = frozenset()) -> None:
        """Only what has changed, and the files whose present text has just been `confirmed` by a whole review."""
        for path in sorted(paths):
            document = self.editor.documents.get(path)
            notes = [] if path in self.closed else self.board.notes(path, normal(document.text) if document else None)
            diagnostics = self.editor.diagnostics(notes)
            if diagnostics != self.shown.pop(path, []) or path in confirmed:
                version = document.version if document else None
                params = types.PublishDiagnosticsParams(self.editor.uri_of(path), diagnostics, version)
                self.text_document_publish_diagnostics(params)
            if diagnostics:
                self.shown[path] = diagnostics


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding or ls.editor.encoding
    ls.editor.encoding = types.PositionEncodingKind(encoding).value
    workspace = params.capabilities.workspace
    ls.editor.edit_support = (workspace and workspace.workspace_edit) or ls.editor.edit_support
    ls.start("files")


def _shutdown(ls: Server, _params: None = None) -> None:
    ls.is_shut_down = True


def _did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    opened = params.text_document
    if path := _path_of(opened.uri):
        ls.editor.documents[path] = Document(opened.uri, opened.version, opened.text)
        ls.closed.discard(path)
        ls.tell()


def _did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (path := _path_of(params.text_document.uri)) and path in ls.editor.documents:
        ls.editor.change(path, params.text_document.version, params.content_changes)
        ls.closed.clear()
        ls.tell(is_keystroke=True)


def _did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if (path := _path_of(params.text_document.uri)) and ls.editor.documents.pop(path, None):
        ls.closed.add(path)
        ls.shown.pop(path, None)
        ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
        ls.tell()


def _did_save(ls: Server, _params: object) -> None:
    ls.saves += 1
    ls.tell()


def _did_change_on_disk(ls: Server, _params: object) -> None:
    ls.tell()


async def _answers(ls: Server, query: Query) -> list[Answer]:
    """The folders' worker may be busy for seconds, so it is asked only about a file that it can answer for."""
    lanes: list[Lane] = ["files", "folders"] if ls.board.takes_queries("folders", query.path) else ["files"]
    return await asyncio.gather(*(ls.ask(query, lane) for lane in lanes))


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    path = _path_of(params.text_document.uri)
    if path is None or path not in ls.editor.documents:
        return None
    answers = await _answers(ls, HoverQuery(path, ls.editor.columns(path).from_editor(point_of(params.position))))
    text = "\n\n".join(paragraph for answer in answers for paragraph in answer.paragraphs)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    path = _path_of(params.text_document.uri)
    if path is None or path not in ls.editor.documents:
        return []

    def is_wanted(kind: str) -> bool:
        only = [getattr(each, "value", each) for each in params.context.only or ()]
        return not only or any(f"{kind}.".startswith(f"{each}.") for each in only)

    answers = await _answers(ls, ActionQuery(path, params.range.start.line, params.range.end.line))
    offered = [each for answer in answers for each in answer.actions] if is_wanted(_QUICK_FIX) else []
    actions = [
        types.CodeAction(each.title, _QUICK_FIX, ls.editor.diagnostics([each.note]), each.is_cure, edit=edit)
        for each in sorted(offered, key=lambda each: not each.is_cure)
        if (edit := ls.editor.workspace_edit(each.files))
    ]
    if is_wanted(FIX_ALL) and any(answer.can_fix for answer in answers):
        # Fixing everything takes many reviews, so it waits until it is chosen, or at least asked for.
        fix_all = types.CodeAction("Fix all that rulecheck can", FIX_ALL, data=path)
        is_asked_for = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
        if _resolves_edits(ls.client_capabilities) or (is_asked_for and (await _resolve(ls, fix_all)).edit):
            actions.append(fix_all)
    return actions


def _resolves_edits(capabilities: types.ClientCapabilities) -> bool:
    actions = capabilities.text_document and capabilities.text_document.code_action
    return bool(actions and actions.resolve_support and "edit" in actions.resolve_support.properties)


async def _resolve(ls: Server, action: types.CodeAction) -> types.CodeAction:
    if action.kind == FIX_ALL and isinstance(action.data, str) and action.edit is None:
        query = FixAllQuery(action.data)
        # Edits of both workers could overlap. What is left is offered again.
        fixed = (await ls.ask(query, "files")).fixed or (await ls.ask(query, "folders")).fixed
        action.edit = ls.editor.workspace_edit(fixed)
    return action


def serve(request: Request) -> int:
    """Runs until the editor says to exit or goes away. Returns the exit status that the protocol asks for."""
    server = Server(request)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_on_disk)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    kinds = types.CodeActionOptions([_QUICK_FIX, FIX_ALL], resolve_provider=True)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    server.feature(types.CODE_ACTION_RESOLVE)(_resolve)
    try:
        server.start_io()
    finally:
        for link in server.links.values():
            link.close()
    return 0 if server.is_shut_down else 1
