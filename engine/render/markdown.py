"""Markdown, in the pack's own layout if it has one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from rulecheck.dsl.model import Pack

from ..report import Report
from .escaping import table_cell
from .summary import summary_table
from .templating import render_template

_DEFAULT = Path(__file__).with_name("report.md.j2")


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    parts = [render_template(_template_for(report, packs.get(report.pack)), report) for report in reports]
    if len(reports) > 1:
        rows = summary_table(reports)
        rows.insert(1, ["---"] * len(rows[0]))
        parts.append("## Summary\n\n" + "".join(f"| {' | '.join(map(table_cell, row))} |\n" for row in rows))
    return "\n".join(parts)


def _template_for(report: Report, pack: Pack | None) -> Path:
    name = pack.settings.get("report", {}).get("markdown") if pack else None
    name = next(iter(report.documents.values()), name)
    # A pack's layout expects its sections, and a folder that could not be read has none.
    return pack.own_file(name) if pack and name and report.sections else _DEFAULT
