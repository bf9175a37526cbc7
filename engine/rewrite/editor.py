"""Turns the steps of one cure into changes to one file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rulecheck.dsl.errors import EvaluationError

from ..source.files import File
from ..source.nodes import Node, Span
from .changes import (
    FOLLOWS,
    Change,
    NoCureError,
    as_lines,
    changed,
    ends_line,
    in_order,
    indent_at,
    line_start,
    lines_after,
    next_line,
    starts_line,
)
from .commas import LISTS, CommaList
from .indenting import indent_unit, indented
from .statements import BLOCKS, Statements, code_in, end_of, statements_at

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

# What stands or falls with its first part.
_CARRIERS = ("decorator", "default_parameter", "typed_parameter", "typed_default_parameter", "aliased_import")


class _Wrap(NamedTuple):
    start: int
    end: int
    indent: str
    header: str


class Editor:
    """A node of Python is edited as Python. Any other stretch of a file is edited as text."""

    def __init__(self, file: File, source: bytes) -> None:
        self.source = source
        self.language = file.language
        self.unit = indent_unit(source.decode())
        self._statements = Statements(source, self.unit)
        self._changes: list[Change] = []
        self._wraps: list[_Wrap] = []
        self._lists: dict[int, CommaList] = {}
        self._doomed: dict[Syntax, set[int]] = {}
        self._refilled: set[Syntax | None] = set()

    def _python(self, span: Span) -> Syntax | None:
        if self.language != "python" or not isinstance(span, Node) or span.syntax.type == "comment":
            return None
        return span.syntax

    def _statements_in(self, spans: list[Span]) -> list[Syntax]:
        found = [each for syntax in filter(None, map(self._python, spans)) for each in statements_at(syntax)]
        for statement in found:
            self._changes += self._statements.spread(statement)
        return found

    def add(self, change: Change) -> None:
        self._changes.append(change)

    def replace(self, span: Span, text: str) -> None:
        text, indent = text.removesuffix("\n"), indent_at(self.source, span.start)
        if "\n" in text and (syntax := self._python(span)):
            statement = statements_at(syntax)[0]
            if statement.start_byte == span.start:
                indent = self._statements.indent(self._statements_in([span])[0])
        self.add(Change(span.start, span.end, indented(text, indent, self.language, first=1)))

    def before(self, span: Span, text: str) -> None:
        if statements := self._statements_in([span]):
            self._note_code(statements[0], text)
            self.add(self._statements.before(statements[0], as_lines(text)))
        else:
            start = line_start(self.source, span.start)
            self.add(Change(start, start, self._lines_like(span, text)))

    def after(self, span: Span, text: str) -> None:
        if statements := self._statements_in([span]):
            self._note_code(statements[-1], text)
            self.add(self._statements.after(statements[-1], as_lines(text)))
        else:
            self.add(lines_after(self.source, max(span.end - 1, span.start), self._lines_like(span, text)))

    def _note_code(self, statement: Syntax, text: str) -> None:
        if any(line.strip()[:1] not in ("", "#") for line in text.split("\n")):
            self._refilled.add(statement.parent)

    def _lines_like(self, span: Span, text: str) -> str:
        return indented(as_lines(text), indent_at(self.source, span.start), self.language)

    def append(self, text: str) -> None:
        text = as_lines(text) if self.source else as_lines(text).lstrip("\n")
        end = len(self.source)
        self.add(Change(end, end, text if self.source.endswith(b"\n") or not end else "\n" + text))

    def delete(self, span: Span) -> None:
        node = self._python(span)
        while node and node.parent and node.parent.type not in BLOCKS and _goes_with(node, node.parent):
            node = node.parent
        holder = node.parent if node else None
        if node and holder and holder.type in BLOCKS:
            self._doomed.setdefault(holder, set()).add(node.id)
        elif node and holder and holder.type in LISTS:
            self._delete_item(node, holder)
        else:
            self._delete_text(*((node.start_byte, end_of(node)) if node else (span.start, span.end)))

    def _delete_item(self, item: Syntax, holder: Syntax) -> None:
        listed = self._list(holder)
        listed.doomed.add(item.id)
        is_emptied = all(each.id in listed.doomed for each in listed.items)
        if is_emptied and holder.type == "import_from_statement" and holder.parent:
            del self._lists[holder.id]
            self._doomed.setdefault(holder.parent, set()).add(holder.id)

    def _delete_text(self, start: int, end: int) -> None:
        is_commented = self.language == "python" and self.source[end:].lstrip(b" \t").startswith(b"#")
        if starts_line(self.source, start) and (ends_line(self.source, end) or is_commented):
            start, end = line_start(self.source, start), next_line(self.source, max(end - 1, start))
        elif ends_line(self.source, end):
            start = len(self.source[:start].rstrip(b" \t"))
        self.add(Change(start, end, ""))

    def _list(self, holder: Syntax) -> CommaList:
        return self._lists.setdefault(holder.id, CommaList(self.source, holder))

    def add_item(self, span: Span, field: str, text: str, ahead_of: Span | None) -> None:
        """`field` is `parameters` or `arguments`."""
        node = self._python(span)
        owner = node and (node.child_by_field_name("definition") or node)
        holder = owner and owner.child_by_field_name(field)
        if holder is None:
            wanted = "function" if field == "parameters" else "call"
            raise EvaluationError(f"{span.place} is not a {wanted} of Python, so it has no {field}")
        if holder.type not in LISTS:
            raise NoCureError
        self._list(holder).add(text.strip(), ahead_of.start if ahead_of else None)

    def wrap(self, spans: list[Span], header: str) -> None:
        if statements := self._statements_in(spans):
            start, end = self._statements.stretch(statements)
            indent = self._statements.indent(statements[0])
        else:
            start = line_start(self.source, min(span.start for span in spans))
            end, indent = next_line(self.source, max(span.end for span in spans) - 1), indent_at(self.source, start)
        self._wraps.append(_Wrap(start, end, indent, as_lines(header)))

    def changes(self) -> list[Change]:
        changes = list(dict.fromkeys(self._changes))
        for listed in self._lists.values():
            changes += listed.changes()
        for block, doomed in self._doomed.items():
            changes += self._statements.deleted(block, doomed, is_refilled=block in self._refilled)
        # The innermost first. Of two round the same statements, that is the later step.
        for wrap in sorted(dict.fromkeys(self._wraps[::-1]), key=lambda each: each.end - each.start):
            changes = self._wrapped(wrap, changes)
        return in_order(each for each in changes if self.source[each.start : each.end] != each.text.encode())

    def _wrapped(self, wrap: _Wrap, changes: list[Change]) -> list[Change]:
        """The wrap takes in the changes that lie inside it. An insertion at its very start or end stays outside."""
        inside = [each for each in changes if each.start < wrap.end and each.end > wrap.start]
        start = min([wrap.start, *(each.start for each in inside)])
        end = max([wrap.end, *(each.end for each in inside)])
        # Only the blank lines that go with a deleted statement may reach out of it.
        if (self.source[start : wrap.start] + self.source[wrap.end : end]).strip():
            raise EvaluationError("two of its steps change the same text")
        clipped = [each._replace(start=max(each.start, wrap.start), end=min(each.end, wrap.end)) for each in inside]
        lead = "" if wrap.start == line_start(self.source, wrap.start) else wrap.indent
        body = lead + changed(self.source, clipped, wrap.start, wrap.end).lstrip("\n")
        last = wrap.header.rstrip().rpartition("\n")[2]
        depth = last[: len(last) - len(last.lstrip())]
        depth += self.unit if not depth or last.partition("  #")[0].endswith(":") else ""
        text = indented(wrap.header, wrap.indent, self.language) + indented(body, depth, self.language)
        outside = [each for each in changes if each not in inside]
        return [*outside, Change(wrap.start, wrap.end, text.removeprefix(lead), FOLLOWS)]


def _goes_with(node: Syntax, holder: Syntax) -> bool:
    if holder.type == "decorated_definition":
        return node.type != "decorator"
    if holder.type == "import_statement":
        return len(code_in(holder)) == 1
    is_whole = (node.start_byte, node.end_byte) == (holder.start_byte, holder.end_byte)
    return is_whole or (holder.type in _CARRIERS and code_in(holder)[0] == node)
