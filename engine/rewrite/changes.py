"""Changes to the text of one file, in any language."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rulecheck.dsl.errors import EvaluationError

# The order of insertions at one place: what follows the line above comes before what leads the line below.
FOLLOWS, LEADS = 0, 1


class NoCureError(Exception):
    """The cure is not sure here, so it is not offered. This is no mistake of the pack's."""


class Change(NamedTuple):
    """Offsets count bytes of UTF-8, as those of a Span do."""

    start: int
    end: int
    text: str
    rank: int = LEADS


def in_order(changes: Iterable[Change]) -> list[Change]:
    ordered = sorted(changes, key=lambda change: (change.start, change.end, change.rank))
    if any(second.start < first.end for first, second in pairwise(ordered)):
        raise EvaluationError("two of its steps change the same text")
    return ordered


def changed(source: bytes, changes: Iterable[Change], start: int = 0, end: int | None = None) -> str:
    """A stretch of the source, with changes that lie inside it."""
    parts = []
    for change in in_order(changes):
        parts += [source[start : change.start].decode(), change.text]
        start = change.end
    return "".join([*parts, source[start:end].decode()])


def line_start(source: bytes, offset: int) -> int:
    return source.rfind(b"\n", 0, offset) + 1


def next_line(source: bytes, offset: int) -> int:
    return source.find(b"\n", offset) + 1 or len(source)


def indent_at(source: bytes, offset: int) -> str:
    line = source[line_start(source, offset) : next_line(source, offset)]
    return line[: len(line) - len(line.lstrip(b" \t"))].decode()


def starts_line(source: bytes, offset: int) -> bool:
    return not source[line_start(source, offset) : offset].strip()


def ends_line(source: bytes, offset: int) -> bool:
    return not source[offset : next_line(source, offset)].strip()


def as_lines(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


def lines_after(source: bytes, offset: int, lines: str) -> Change:
    """Puts whole lines below the line that holds the offset."""
    below = next_line(source, offset)
    is_unended = source and not source[:below].endswith(b"\n")
    return Change(below, below, "\n" + lines.removesuffix("\n") if is_unended else lines, FOLLOWS)
