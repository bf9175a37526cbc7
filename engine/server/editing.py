"""The editor's open files, and our notes and edits in the protocol's terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from .messages import Note, Point, Rewritten
from .texts import Columns, line_end_of, normal, replacements

_SEVERITIES = {
    "fail": types.DiagnosticSeverity.Error,
    "warn": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


@dataclass
class Document:
    uri: str
    version: int
    text: str


class Editor:
    def __init__(self) -> None:
        # By path, with the last to be edited at the end.
        self.documents: dict[str, Document] = {}
        self.encoding = "utf-16"
        self.edit_support = types.WorkspaceEditClientCapabilities()

    def uri_of(self, path: str) -> str:
        return self.documents[path].uri if path in self.documents else Path(path).as_uri()

    def columns(self, path: str, saved: str = "") -> Columns:
        return Columns(self.documents[path].text if path in self.documents else saved, self.encoding)

    def change(self, path: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        document = self.documents[path] = self.documents.pop(path)
        document.version = version
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                columns = self.columns(path)
                start, end = (columns.offset(point_of(each)) for each in (change.range.start, change.range.end))
                document.text = document.text[:start] + change.text + document.text[end:]
            else:
                document.text = change.text

    def diagnostics(self, notes: Sequence[Note]) -> list[types.Diagnostic]:
        """The notes are of one file."""
        columns = {text: self.columns(notes[0].path, text) for text in {note.text for note in notes}}
        return [
            types.Diagnostic(
                _range(columns[note.text], note.start, note.end),
                "\n".join(filter(None, [note.message, note.reach])),
                _SEVERITIES[note.severity],
                note.code,
                source="rulecheck",
            )
            for note in notes
        ]

    def workspace_edit(self, files: Sequence[Rewritten]) -> types.WorkspaceEdit | None:
        """None if a file has been edited since, or if the editor cannot make a file that is needed."""
        support = self.edit_support
        can_create = support.document_changes and "create" in (support.resource_operations or ())
        if not files or any(self._is_outdated(each) or (each.before is None and not can_create) for each in files):
            return None
        if not support.document_changes:
            return types.WorkspaceEdit({self.uri_of(each.path): self._edits(each) for each in files})
        return types.WorkspaceEdit(document_changes=[step for each in files for step in self._steps(each)])

    def _is_outdated(self, file: Rewritten) -> bool:
        return file.path in self.documents and normal(self.documents[file.path].text) != file.before

    def _steps(self, file: Rewritten) -> Iterable[types.CreateFile | types.TextDocumentEdit]:
        uri = self.uri_of(file.path)
        if file.before is None:
            yield types.CreateFile(uri)
        version = self.documents[file.path].version if file.path in self.documents else None
        yield types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, version), self._edits(file))

    def _edits(self, file: Rewritten) -> list[types.TextEdit]:
        columns = self.columns(file.path, file.before or "")
        line_end = line_end_of(columns.text)
        return [
            types.TextEdit(_range(columns, start, end), text.replace("\n", line_end))
            for start, end, text in replacements(file.before or "", file.after)
        ]


def point_of(position: types.Position) -> Point:
    return Point(position.line, position.character)


def _range(columns: Columns, start: Point, end: Point) -> types.Range:
    return types.Range(types.Position(*columns.to_editor(start)), types.Position(*columns.to_editor(end)))
