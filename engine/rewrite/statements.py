"""Changes to whole statements of Python: where they begin and end, with the comments that belong to them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from .changes import FOLLOWS, Change, NoCureError, indent_at, line_start, lines_after, next_line, starts_line
from .indenting import indented

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

BLOCKS = ("block", "module")
_NO_CODE = ("comment", "line_continuation")


def code_in(holder: Syntax) -> list[Syntax]:
    return [child for child in holder.named_children if child.type not in _NO_CODE]


def end_of(node: Syntax) -> int:
    """The grammar counts the comments below a block as part of it."""
    while node.type != "string" and (children := [each for each in node.children if each.type not in _NO_CODE]):
        node = children[-1]
    return node.end_byte


def statements_at(node: Syntax) -> list[Syntax]:
    """Those of a block, or else the one that holds the node."""
    if node.type in BLOCKS:
        return code_in(node)
    while node.parent and node.parent.type not in BLOCKS:
        node = node.parent
    return [node]


def _block_of(statement: Syntax) -> Syntax:
    assert statement.parent is not None
    return statement.parent


class Statements:
    def __init__(self, source: bytes, unit: str) -> None:
        self.source = source
        self.unit = unit

    def indent(self, statement: Syntax) -> str:
        """What it has, or would have on a line of its own."""
        block = _block_of(statement)
        first = code_in(block)[0].start_byte
        if starts_line(self.source, first) or block.parent is None:
            return indent_at(self.source, first)
        return indent_at(self.source, block.parent.start_byte) + self.unit

    def spread(self, statement: Syntax) -> Iterator[Change]:
        """Gives each statement of its block a line of its own, if this one shares its line."""
        if self._is_alone(statement):
            return
        block = _block_of(statement)
        siblings = code_in(block)
        gaps = [(end_of(first), second.start_byte) for first, second in pairwise(siblings)]
        gaps.append((len(self.source[: siblings[0].start_byte].rstrip()), siblings[0].start_byte))
        for start, end in gaps:
            if not starts_line(self.source, end):
                yield Change(start, end, "\n" + self.indent(statement))

    def _is_last_on_line(self, statement: Syntax) -> bool:
        end = end_of(statement)
        return self.source[end : next_line(self.source, end)].lstrip(b" \t;")[:1] in (b"", b"\n", b"#")

    def _is_alone(self, statement: Syntax) -> bool:
        return starts_line(self.source, statement.start_byte) and self._is_last_on_line(statement)

    def top(self, statement: Syntax) -> int:
        """The start of its line, or of the comments directly above. Those that open the file are the file's."""
        own = top = line_start(self.source, statement.start_byte)
        comment = (indent_at(self.source, own) + "#").encode()
        earlier = [each for each in code_in(_block_of(statement)) if each.start_byte < statement.start_byte]
        floor = end_of(earlier[-1]) if earlier else 0
        while top and (above := line_start(self.source, top - 1)) >= floor and self.source.startswith(comment, above):
            top = above
        return top or own

    def before(self, statement: Syntax, lines: str) -> Change:
        indent, start = self.indent(statement), statement.start_byte
        if not starts_line(self.source, start):
            return Change(start, start, indented(lines, indent, "python", first=1) + indent)
        return Change(self.top(statement), self.top(statement), indented(lines, indent, "python"))

    def after(self, statement: Syntax, lines: str) -> Change:
        lines, end = indented(lines, self.indent(statement), "python"), end_of(statement)
        if self._is_last_on_line(statement):
            return lines_after(self.source, end, lines)
        return Change(end, end, "\n" + lines.removesuffix("\n"), FOLLOWS)

    def stretch(self, statements: list[Syntax]) -> tuple[int, int]:
        """From the first to the last, which must lie in one block."""
        if len({_block_of(each).id for each in statements}) != 1:
            raise NoCureError
        first, last = (pick(statements, key=lambda each: each.start_byte) for pick in (min, max))
        start = self.top(first) if starts_line(self.source, first.start_byte) else first.start_byte
        return start, next_line(self.source, end_of(last)) if self._is_last_on_line(last) else end_of(last)

    def deleted(self, block: Syntax, doomed: set[int], *, is_refilled: bool) -> Iterator[Change]:
        """`doomed` holds the ids of statements. A block that is emptied, and not refilled, gets `pass`."""
        siblings = code_in(block)
        for is_doomed, group in groupby(siblings, lambda each: each.id in doomed):
            run = list(group)
            if not is_doomed:
                continue
            start, end = run[0].start_byte, end_of(run[-1])
            if len(run) == len(siblings) and block.type == "block" and not is_refilled:
                yield Change(start, end, "pass")
            elif all(map(self._is_alone, run)):
                yield from self._without_lines(run, is_first=run[0] == siblings[0], is_last=run[-1] == siblings[-1])
            elif not self._is_last_on_line(run[-1]):
                yield Change(start, siblings[siblings.index(run[-1]) + 1].start_byte, "")
            else:
                yield Change(len(self.source[:start].rstrip(b" \t;")), end, "")

    def _without_lines(self, run: list[Syntax], *, is_first: bool, is_last: bool) -> Iterator[Change]:
        """A comment goes when all of the paragraph below it does, and no blank line is left doubled."""
        source = self.source
        end = next_line(source, end_of(run[-1]))
        ends_paragraph = is_last or source[end : next_line(source, end)].strip()[:1] in (b"", b"#")
        start = self.top(run[0]) if ends_paragraph else line_start(source, run[0].start_byte)
        if not ends_paragraph:
            # The last paragraph of the run goes on below it, and keeps its comment.
            headed = [each for each in run[1:] if self.top(each) < line_start(source, each.start_byte)]
            if headed:
                kept = len(source[: self.top(headed[-1])].rstrip())
                start = self.top(run[0])
                is_spaced = is_first or source[:start].endswith(b"\n\n")
                yield Change(start, self.top(headed[-1]) if is_spaced else next_line(source, kept), "")
                yield Change(line_start(source, headed[-1].start_byte), end, "")
                return
        above = next_line(source, len(source[:start].rstrip())) if start else 0
        below = line_start(source, len(source) - len(source[end:].lstrip()))
        if is_first and not is_last and start == self.top(run[0]):
            end = below
        elif (is_last and not is_first) or start - above <= below - end:
            start = above
        else:
            end = max(below, end)
        yield Change(start, end, "")
