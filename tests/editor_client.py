"""An editor for the tests: pygls's client, talking to `rulecheck server` over stdio."""

import asyncio
import re
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

PATIENCE = 60
CAPABLE = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        workspace_edit=types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Create])
    ),
    text_document=types.TextDocumentClientCapabilities(
        code_action=types.CodeActionClientCapabilities(resolve_support=types.ClientCodeActionResolveOptions(["edit"]))
    ),
)


def offset(text, position):
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    line = "".join(lines[position.line : position.line + 1]).encode("utf-16-le")
    return len("".join(lines[: position.line])) + len(line[: 2 * position.character].decode("utf-16-le"))


class Editor:
    def __init__(self):
        self.client = LanguageClient("test", "1")
        self.texts, self.versions, self.published, self.errors = {}, {}, [], []
        self.news = asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published.append((Path(to_fs_path(params.uri)), params.version, list(params.diagnostics)))
            self.news.set()

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.errors.append(params.message)
            self.news.set()

        @self.client.feature(types.WINDOW_LOG_MESSAGE)
        def logged(params):
            print(params.message)

    @property
    def process(self):
        return self.client._server

    def open(self, path, text=None):
        self.texts[path], self.versions[path] = path.read_text() if text is None else text, 1
        item = types.TextDocumentItem(path.as_uri(), "python", 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, path, text, change=None):
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], path.as_uri())
        changes = [change or types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def replace(self, path, old, new):
        assert old in self.texts[path]
        self.change(path, self.texts[path].replace(old, new))

    def save(self, path):
        path.write_text(self.texts[path])
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(path.as_uri())))

    def close(self, path):
        del self.texts[path], self.versions[path]
        document = types.TextDocumentIdentifier(path.as_uri())
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.news.clear()
            try:
                await asyncio.wait_for(self.news.wait(), deadline - time.monotonic())
            except TimeoutError:
                raise AssertionError(f"last published: {self.published[-3:]}; errors: {self.errors}") from None

    def latest(self, path):
        return next(((version, found) for own, version, found in reversed(self.published) if own == path), None)

    async def shows(self, path, *codes, exactly=True):
        """The diagnostics of the file's present version, once they have these codes."""

        def holds():
            latest = self.latest(path)
            if latest is None or latest[0] != self.versions.get(path):
                return False
            found = {each.code for each in latest[1]}
            return found == set(codes) if exactly else found >= set(codes)

        await self.until(holds)
        return self.latest(path)[1]

    async def hover(self, path, before, word):
        """At the word that follows the given text."""
        lines = self.texts[path][: self.texts[path].index(before + word) + len(before)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        params = types.HoverParams(types.TextDocumentIdentifier(path.as_uri()), position)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def actions(self, path, at, only=None):
        document, context = types.TextDocumentIdentifier(path.as_uri()), types.CodeActionContext([], only)
        found = await self.client.text_document_code_action_async(types.CodeActionParams(document, at, context))
        return {action.title: action for action in found}

    async def apply(self, action):
        edit = action.edit or (await self.client.code_action_resolve_async(action)).edit
        changes = dict(edit.changes or {})
        for step in edit.document_changes or ():
            if isinstance(step, types.CreateFile):
                Path(to_fs_path(step.uri)).touch(exist_ok=False)
            else:
                changes[step.text_document.uri] = step.edits
        for uri, edits in changes.items():
            if (path := Path(to_fs_path(uri))) not in self.texts:
                self.open(path)
            text = self.texts[path]
            for each in reversed(edits):
                text = text[: offset(text, each.range.start)] + each.new_text + text[offset(text, each.range.end) :]
            self.change(path, text)


@asynccontextmanager
async def editing(root, *options, capabilities=CAPABLE):
    editor = Editor()
    await editor.client.start_io(sys.executable, "-P", "-m", "rulecheck", "server", *options, cwd=root)
    try:
        await editor.client.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
        editor.client.initialized(types.InitializedParams())
        yield editor
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        assert await asyncio.wait_for(editor.process.wait(), PATIENCE) == 0
        assert editor.errors == []
    finally:
        if editor.process.returncode is None:
            editor.process.kill()
        print((await editor.process.stderr.read()).decode())
        await editor.client.stop()
