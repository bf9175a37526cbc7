"""A finding's `picture`: a grid of marks, drawn as runs of coloured cells."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ..report import Finding

# In the order of the legend.
_TONES = ("pass", "fail", "warn", "unknown", "info")


class Run(NamedTuple):
    row: int
    column: int
    length: int
    tone: str


class Drawing(NamedTuple):
    title: str
    width: int
    height: int
    runs: list[Run]
    # The label of each tone that is used.
    legend: dict[str, str]


def drawing_of(findings: Iterable[Finding]) -> Drawing | None:
    """The first picture among them. A mark that its legend lacks is left blank."""
    picture = next((each.picture for each in findings if each.picture), None)
    if picture is None:
        return None
    tones, runs = dict(zip(picture.legend, _TONES, strict=False)), []
    for row, marks in enumerate(picture.rows):
        column = 0
        for mark, cells in groupby(marks):
            length = len(list(cells))
            runs += [Run(row, column, length, tones[mark])] if mark in tones else []
            column += length
    used = {run.tone for run in runs}
    legend = {tone: picture.legend[mark] for mark, tone in tones.items() if tone in used}
    return Drawing(picture.title, max(map(len, picture.rows)), len(picture.rows), runs, legend)
