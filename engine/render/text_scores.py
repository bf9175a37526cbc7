"""The terminal summary of a scored report, and the list of what moved."""

from __future__ import annotations

from collections.abc import Iterator

from rulecheck.dsl.standard import plural

from ..report import Report
from .escaping import printable
from .painting import Painter, wrapped
from .side_by_side import Comparison
from .summary import part_counts

_BAR = 24
_ITEMS_SHOWN = 3


def score_lines(report: Report, paint: Painter) -> Iterator[str]:
    width = max((len(section.title) for section in report.sections), default=0)
    for section in report.sections:
        label = paint(f"  {section.id:>3}  {section.title:<{width}}", "plain")
        percent, ceiling = section.metrics.get("percent"), section.metrics.get("ceiling", 0)
        if percent is None:
            yield f"{label}  {paint('N/A'.rjust(6), 'N/A')}"
            continue
        earned, possible = round(percent * _BAR / 100), round(ceiling * _BAR / 100)
        bar = paint("█" * earned, "PASS" if percent >= 75 else "WARN" if ceiling >= 40 else "FAIL")
        bar += paint("░" * (possible - earned) + "·" * (_BAR - possible), "quiet")
        yield f"{label}  {percent:5.1f}%  {bar}" + (
            paint(f"  up to {ceiling:.1f}%", "quiet") if ceiling > percent else ""
        )
    if report.score:
        unverified = sum(row.verified is False for row in report.rules)
        outlook = (
            f"  up to {report.score.ceiling:.1f}%, if the {plural(unverified, 'unverified row')} (░) hold"
            if unverified
            else ""
        )
        yield f"\n  {paint(f'Overall {report.score.percent:.1f}%', 'strong')}{outlook}"
        yield from (*_part_lines(report, paint), *_plan_lines(report, paint), "")
    if report.outcome != "pass":
        yield f"  {paint(report.verdict, report.outcome)}"
    if "duration_seconds" in report.metadata:
        estimate = f", estimated {report.metadata['estimate']}" if report.metadata.get("estimate") else ""
        yield paint(f"  Took {report.metadata['duration_seconds']:.1f} s{estimate}", "quiet")


def _part_lines(report: Report, paint: Painter) -> Iterator[str]:
    width = max((len(part.title) for part in report.parts), default=0)
    for part in report.parts:
        share = paint(f"({part.percent:.1f}% of their points)", "quiet")
        yield f"    {printable(part.title):<{width}}  {part_counts(part)}  {share}"


def _plan_lines(report: Report, paint: Painter) -> Iterator[str]:
    for kind, heading, bound in (("build", "To build", ""), ("evidence", "Evidence to supply", "up to ")):
        items = [item for item in report.plan if item.kind == kind]
        if items:
            count = f"  the first {_ITEMS_SHOWN} of {len(items)}" if len(items) > _ITEMS_SHOWN else ""
            yield from ("", f"  {paint(heading, 'strong')}{paint(count, 'quiet')}")
        for item in items[:_ITEMS_SHOWN]:
            detail = f"{plural(len(item.rows), 'row')}, level {item.level}, {bound}+{item.gain:.2f}"
            yield f"    {printable(item.title)}  {paint(f'({detail})', 'quiet')}"


def comparison_lines(table: Comparison, paint: Painter) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(table.headings, *table.totals, *table.sections, strict=True)]

    def line(row: list[str]) -> str:
        label, *cells = map(printable, row)
        return "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])

    yield paint(line(table.headings), "strong")
    yield from (*map(line, table.totals), "", *map(line, table.sections), "")


def change_lines(report: Report, paint: Painter) -> Iterator[str]:
    if report.changes is None:
        return
    yield ""
    yield paint(f"Since the earlier report{':' if report.changes else ', nothing moved.'}", "strong")
    yield from wrapped(report.changes_warning or "", "  ")
    for change in report.changes:
        unit = "%" if change.level != "rule" else ""
        was, now = (
            "absent" if v is None else v if isinstance(v, str) else f"{v}{unit}" for v in (change.before, change.after)
        )
        indent = "    " if change.level == "rule" else "  "
        yield from wrapped(f"{change.id} {change.title}: {was} → {now}".strip(), indent, indent + "  ")
