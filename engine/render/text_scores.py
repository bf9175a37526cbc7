"""The terminal summary of a scored report, and the list of what moved."""

from __future__ import annotations

from collections.abc import Iterator

from rulecheck.dsl.standard import plural

from ..report import Report
from .painting import Painter, wrapped

_BAR = 24


def score_lines(report: Report, paint: Painter) -> Iterator[str]:
    width = max((len(section.title) for section in report.sections), default=0)
    for section in report.sections:
        label = paint(f"  {section.id:>3}  {section.title:<{width}}", "plain")
        percent, ceiling = section.metrics.get("percent"), section.metrics.get("ceiling", 0)
        if percent is None:
            yield f"{label}  {paint('N/A'.rjust(6), 'N/A')}"
            continue
        earned, possible = round(percent * _BAR / 100), round(ceiling * _BAR / 100)
        bar = paint("█" * earned, "PASS" if percent >= 75 else "WARN" if percent >= 40 else "FAIL")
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
    if report.outcome != "pass":
        yield f"  {paint(report.verdict, report.outcome)}"
    if "duration_seconds" in report.metadata:
        estimate = f", estimated {report.metadata['estimate']}" if report.metadata.get("estimate") else ""
        yield paint(f"  Took {report.metadata['duration_seconds']:.1f} s{estimate}", "quiet")


def change_lines(report: Report, paint: Painter) -> Iterator[str]:
    if report.changes is None:
        return
    yield ""
    yield paint(f"Since the earlier report{':' if report.changes else ', nothing moved.'}", "strong")
    for change in report.changes:
        unit = "%" if change.level != "rule" else ""
        was, now = (
            "absent" if v is None else v if isinstance(v, str) else f"{v}{unit}" for v in (change.before, change.after)
        )
        indent = "    " if change.level == "rule" else "  "
        yield from wrapped(f"{change.id} {change.title}: {was} → {now}".strip(), indent, indent + "  ")
