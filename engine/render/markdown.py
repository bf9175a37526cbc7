"""Markdown, in the pack's own layout if it has one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from rulecheck.dsl.model import Pack

from ..report import Report
from .escaping import markdown, table_cell
from .summary import summary_table, tally
from .templating import render_template

_DEFAULT = Path(__file__).with_name("report.md.j2")
# A comment on GitHub holds 65,536.
_TABLE_CHARACTERS = 60_000


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    alone = len(reports) < 2
    parts = [render_template(_template_for(each, packs.get(each.pack)), each, alone=alone) for each in reports]
    return "\n".join(parts if alone else [_summary(reports), *parts])


def _summary(reports: Sequence[Report]) -> str:
    """The gravest targets come first, so the rows that do not fit are the mildest."""
    ranked = sorted(reports, key=lambda report: ("fail", "undecided", "pass").index(report.outcome))
    rows = summary_table(ranked)
    rows.insert(1, ["---"] * len(rows[0]))
    lines = [f"| {' | '.join(map(table_cell, row))} |\n" for row in rows]
    fitting = bisect_right(list(accumulate(map(len, lines))), _TABLE_CHARACTERS)
    left_out = ranked[fitting - 2 :]
    rest = f"\nThe table leaves out {markdown(tally(left_out))}.\n" if left_out else ""
    return f"## Summary\n\n{markdown(tally(ranked))}.\n\n{''.join(lines[:fitting])}{rest}"


def _template_for(report: Report, pack: Pack | None) -> Path:
    name = pack.settings.get("report", {}).get("markdown") if pack else None
    name = next(iter(report.documents.values()), name)
    # A pack's layout expects its sections, and a folder that could not be read has none.
    return pack.own_file(name) if pack and name and report.sections else _DEFAULT
