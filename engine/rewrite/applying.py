"""Chooses cures that can be applied together, and applies their edits to text."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from ..report import Edit, Finding
from .aligning import aligned
from .folding import folded


def _start(edit: Edit) -> tuple[int, int]:
    return edit.line, edit.column


def _end(edit: Edit) -> tuple[int, int]:
    return edit.end_line, edit.end_column


def _touches(one: Edit, other: Edit) -> bool:
    return one.path == other.path and _start(one) <= _end(other) and _start(other) <= _end(one)


def are_compatible(one: Finding, other: Finding) -> bool:
    """Wherever both cures edit, they must do the very same. A name that both introduce must come from such an edit."""
    for edit in one.edits:
        theirs = [each for each in other.edits if _touches(edit, each)]
        if theirs and theirs != [each for each in one.edits if _touches(edit, each)]:
            return False
    shared = " ".join(edit.text for edit in one.edits if edit in other.edits)
    return all(name in shared for name in one.new_names if name in other.new_names)


def merged(findings: Iterable[Finding]) -> list[Edit]:
    """The edits of compatible cures. What several of them do is done once."""
    edits: list[Edit] = []
    for finding in findings:
        known = set(edits)
        edits += [edit for edit in finding.edits if edit not in known]
    return edits


def edited(text: str, edits: Iterable[Edit], width: int | None = None) -> str:
    """With a `width`, the text is Python, and lines that the edits make longer are folded. What lined up still does."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    parts, position = [], 0
    for edit in sorted(edits, key=lambda each: (_start(each), _end(each))):
        parts += [text[position : starts[edit.line - 1] + edit.column - 1], edit.text]
        position = starts[edit.end_line - 1] + edit.end_column - 1
    result = "".join([*parts, text[position:]])
    return folded(text, aligned(text, result), width) if width else result
