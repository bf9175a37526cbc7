"""Markdown, in the pack's own layout if it has one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from rulecheck.dsl.model import Pack

from ..report import Report
from .escaping import markdown, table_cell
from .side_by_side import Comparison, comparisons, left_out_of
from .summary import summary_table, tally
from .templating import render_template

_DEFAULT = Path(__file__).with_name("report.md.j2")
# A comment on GitHub holds 65,536.
_TABLE_CHARACTERS = 60_000


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    alone = len(reports) < 2
    tables = comparisons(reports, packs)
    opening = [_summary(reports)] if not alone and left_out_of(tables, reports) else []
    documents = [document(report, packs.get(report.pack), alone=alone) for report in reports]
    return "\n".join([*opening, *map(_side_by_side, tables), *documents])


def document(report: Report, pack: Pack | None, *, alone: bool) -> str:
    return render_template(_template_for(report, pack), report, alone=alone)


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(table_cell, cells))} |\n"


def _side_by_side(table: Comparison) -> str:
    rule = ["---", *["---:"] * len(table.reports)]
    return "## Side by side\n\n" + "".join(map(_line, [table.headings, rule, *table.totals, *table.sections]))


def _summary(reports: Sequence[Report]) -> str:
    """The gravest targets come first, so the rows that do not fit are the mildest."""
    ranked = sorted(reports, key=lambda report: ("fail", "undecided", "pass").index(report.outcome))
    rows = summary_table(ranked)
    rows.insert(1, ["---"] * len(rows[0]))
    lines = list(map(_line, rows))
    fitting = bisect_right(list(accumulate(map(len, lines))), _TABLE_CHARACTERS)
    left_out = ranked[fitting - 2 :]
    rest = f"\nThe table leaves out {markdown(tally(left_out))}.\n" if left_out else ""
    return f"## Summary\n\n{markdown(tally(ranked))}.\n\n{''.join(lines[:fitting])}{rest}"


def _template_for(report: Report, pack: Pack | None) -> Path:
    name = pack.settings.get("report", {}).get("markdown") if pack else None
    name = next(iter(report.documents.values()), name)
    # A pack's layout expects its sections, and a folder that could not be read has none.
    return pack.own_file(name) if pack and name and (report.sections or report.documents) else _DEFAULT
