"""Sorts the rows of a scored pack into the parts of its score, and those short of full points into a plan of work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from rulecheck.dsl.model import RowGroup

from ..report import Part, RuleResult, SectionResult, WorkItem
from .rows import FULL
from .score import point_values, rounded
from .sites import rule_scope

if TYPE_CHECKING:
    from .review import Review


class _Row(NamedTuple):
    """A row that applies, with its place in the score."""

    result: RuleResult
    section: SectionResult
    points: int
    # What each of its points adds to the overall percentage.
    point_value: Fraction

    @property
    def urgency(self) -> tuple[int, int]:
        return self.section.metrics["level"], self.result.priority or 1

    @property
    def kind(self) -> str:
        """Only what is known to fall short is work. The rest needs evidence first."""
        return "build" if self.result.verified else "evidence"


def parts_of(review: Review, sections: Sequence[SectionResult]) -> tuple[Part, ...]:
    members: dict[str, list[_Row]] = {group.id: [] for group in review.pack.parts}
    # A part that names no rows takes what the others leave, wherever it is listed.
    claimants = sorted(review.pack.parts, key=lambda group: not (group.rows or group.where))
    for row in _rows(sections):
        if group := _first_to_take(review, claimants, row):
            members[group.id].append(row)
    return tuple(_part(review, group, members[group.id]) for group in review.pack.parts if members[group.id])


def plan_of(review: Review, sections: Sequence[SectionResult]) -> tuple[WorkItem, ...]:
    """Each row is in one item, so the gains add up. Rows that no item of the pack's takes are grouped by section."""
    members: dict[tuple[str, str], tuple[RowGroup, list[_Row]]] = {}
    for row in (row for row in _rows(sections) if row.points < FULL):
        group = _first_to_take(review, (group for group in review.pack.plan if group.kind == row.kind), row)
        group = group or RowGroup(f"section {row.section.id}", row.section.title, row.kind)
        members.setdefault((group.kind, group.id), (group, []))[1].append(row)
    items = (_work_item(review, group, rows) for group, rows in members.values())
    # Among equals, the pack knows which job rests on which.
    listed = {group.id: position for position, group in enumerate(review.pack.plan)}

    def rank(item: WorkItem) -> tuple[bool, int, int, int, float]:
        return item.kind != "build", item.level, item.priority, listed.get(item.id, len(listed)), -item.gain

    return tuple(sorted(items, key=rank))


def _rows(sections: Sequence[SectionResult]) -> Iterator[_Row]:
    values = point_values(sections, {section.id: section.metrics["level"] for section in sections})
    for section in sections:
        for row in section.rules:
            if row.points is not None:
                yield _Row(row, section, row.points, values[section.id] / (row.priority or 1))


def _first_to_take(review: Review, groups: Iterable[RowGroup], row: _Row) -> RowGroup | None:
    scope = {"row": None, **rule_scope(review.pack.rules[row.result.id]), "points": row.points, "note": row.result.note}
    for group in groups:
        if group.names(row.result.id) and (
            group.where is None or review.figure(f"The `where` of `{group.id}`", group.where, scope)
        ):
            return group
    return None


def _words(review: Review, group: RowGroup) -> str:
    words = review.figure(f"The text of `{group.id}`", group.text) if group.text else None
    return " ".join(str(words or "").split())


def _part(review: Review, group: RowGroup, rows: list[_Row]) -> Part:
    most = sum((row.point_value * FULL for row in rows), Fraction())
    earned = sum((row.point_value * row.points for row in rows), Fraction())
    in_doubt = [row for row in rows if not row.result.verified]
    return Part(
        id=group.id,
        title=group.title,
        about=_words(review, group),
        percent=rounded(100 * earned / most),
        ceiling=rounded(100 * (earned + _gain(in_doubt)) / most),
        weight=rounded(most),
        full=sum(row.points == FULL for row in rows),
        partial=sum(0 < row.points < FULL for row in rows),
        unverified=len(in_doubt),
        rows=tuple(row.result.id for row in rows),
    )


def _work_item(review: Review, group: RowGroup, rows: list[_Row]) -> WorkItem:
    ranked = sorted(rows, key=lambda row: row.urgency)
    level, priority = ranked[0].urgency
    ids = tuple(row.result.id for row in ranked)
    gain = rounded(_gain(rows), 2)
    return WorkItem(group.id, group.title, group.kind, _words(review, group), level, priority, gain, ids)


def _gain(rows: Iterable[_Row]) -> Fraction:
    return sum((row.point_value * (FULL - row.points) for row in rows), Fraction())
