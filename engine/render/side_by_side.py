"""The scores of several targets in one table, with a column for each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulecheck.dsl.model import Pack

from ..report import Report

_NO_FIGURE = "N/A"


class Comparison(NamedTuple):
    """Each row is a label, then a cell for each report."""

    reports: list[Report]
    headings: list[str]
    totals: list[list[str]]
    sections: list[list[str]]


def comparisons(reports: Sequence[Report], packs: Mapping[str, Pack]) -> list[Comparison]:
    """One for each scored pack that has several reports."""
    by_pack: dict[str, list[Report]] = {}
    for report in (report for report in reports if report.scored):
        by_pack.setdefault(report.pack, []).append(report)
    return [_comparison(own, packs.get(name)) for name, own in by_pack.items() if len(own) > 1]


def left_out_of(tables: Sequence[Comparison], reports: Sequence[Report]) -> list[Report]:
    compared = {table.reports[0].pack for table in tables}
    return [report for report in reports if report.pack not in compared]


def _comparison(reports: list[Report], pack: Pack | None) -> Comparison:
    totals = [
        [name.replace("_", " ").capitalize(), *(str(report.metadata.get(name) or "") for report in reports)]
        for name in (pack.identity[1:] if pack else ())
    ]
    totals.append(["Overall", *(_percent(each.score.percent if each.score else None) for each in reports)])
    totals.append(["Up to", *(_percent(each.score.ceiling if each.score else None) for each in reports)])
    totals.append(["Unverified rows", *map(_unverified_rows, reports)])
    for part_id, title in {part.id: part.title for report in reports for part in report.parts}.items():
        parts = [next((part for part in report.parts if part.id == part_id), None) for report in reports]
        totals.append([title, *(f"{part.full} of {len(part.rows)}" if part else _NO_FIGURE for part in parts)])
    if any(report.outcome != "pass" for report in reports):
        totals.append(["Verdict", *(report.verdict for report in reports)])
    percents = [{each.id: each.metrics.get("percent") for each in report.sections} for report in reports]
    sections = [
        [f"{section_id}. {title}", *(_percent(own.get(section_id)) for own in percents)]
        for section_id, title in {each.id: each.title for report in reports for each in report.sections}.items()
    ]
    return Comparison(reports, [reports[0].pack, *_labels(reports)], totals, sections)


def _labels(reports: list[Report]) -> list[str]:
    """What each is called, and where two are called the same, where each is."""
    names = [report.subject or report.name for report in reports]
    return [
        name if names.count(name) == 1 else f"{name} ({report.target})"
        for name, report in zip(names, reports, strict=True)
    ]


def _unverified_rows(report: Report) -> str:
    return str(sum(row.verified is False for row in report.rules)) if report.score else _NO_FIGURE


def _percent(value: float | None) -> str:
    return _NO_FIGURE if value is None else f"{value:.1f}%"
