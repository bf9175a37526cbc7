"""Positions in an editor's text, and how they move when the text changes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from rulecheck.dsl.decoding import read_bytes
from rulecheck.dsl.errors import RulecheckError

from ..rewrite.saving import text_of
from .messages import Point

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")
# For each of the protocol's encodings: the codec, and the bytes in one unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def normal(text: str) -> str:
    """As a review reads it."""
    return _LINE_END.sub("\n", text.removeprefix(_BOM))


def saved_text(path: str) -> str | None:
    try:
        return text_of(read_bytes(Path(path)), path)
    except RulecheckError:
        return None


def line_end_of(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


class Columns:
    """Converts between the characters of a review and the code units of an editor, which may hold a BOM too."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self.lines = _LINE_END.split(text)
        self.codec, self.width = _UNITS[encoding]

    def _hidden(self, line: int) -> int:
        return 1 if line == 0 and self.text.startswith(_BOM) else 0

    def to_editor(self, point: Point) -> Point:
        line = min(point.line, len(self.lines) - 1)
        before = self.lines[line][: point.character + self._hidden(line) if line == point.line else None]
        return Point(line, len(before.encode(self.codec, "replace")) // self.width)

    def _characters(self, point: Point) -> int:
        line = self.lines[point.line] if point.line < len(self.lines) else ""
        return len(line.encode(self.codec, "replace")[: point.character * self.width].decode(self.codec, "ignore"))

    def from_editor(self, point: Point) -> Point:
        return Point(point.line, max(self._characters(point) - self._hidden(point.line), 0))

    def offset(self, point: Point) -> int:
        """Where an editor's position lies in the text."""
        starts = [0, *(found.end() for found in _LINE_END.finditer(self.text))]
        return starts[point.line] + self._characters(point) if point.line < len(starts) else len(self.text)


@lru_cache(maxsize=16)
def _stretches(before: str, after: str) -> list[tuple[str, int, int, int, int]]:
    return [*SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()]


def moved(point: Point, before: str, after: str) -> Point:
    """Where a place went. If its line was deleted, that is the start of the next."""
    for _, start, end, new_start, new_end in _stretches(before, after) if before != after else ():
        if start <= point.line < end:
            line = new_start + point.line - start
            return Point(line, point.character) if line < new_end else Point(new_end, 0)
    return point


def replacements(before: str, after: str) -> Iterator[tuple[Point, Point, str]]:
    """The edits, of whole lines, that make one text of the other."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))

    def start_of(line: int) -> Point:
        is_past_the_end = line > before.count("\n")
        return Point(line - 1, len(old[-1])) if is_past_the_end else Point(line, 0)

    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield start_of(start), start_of(end), "".join(new[new_start:new_end])
