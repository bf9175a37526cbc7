"""The one line that stands for a report in a table of many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulecheck.dsl.standard import listed, plural

from ..evaluate.rows import FULL
from ..report import Part, Report, RuleResult
from .causes import shown

SUMMARY_HEADINGS = ["Target", "Verdict", "Failures", "Warnings", "Rules to look at"]


def count(report: Report, severity: str) -> int:
    """A row that is unverified is not known to fall short, and so is not counted."""
    settled = (each.finding for each in shown(report) if each.rule.verified is not False)
    return sum(finding.severity == severity and not finding.waiver for finding in settled)


def shown_status(rule: RuleResult) -> str:
    """The word for people. A row's `status` follows its points alone, even where they are only a floor."""
    return "UNVERIFIED" if rule.verified is False and rule.status != "ERROR" else rule.status


def summary_row(report: Report) -> list[str]:
    causes = {each.rule.id for each in shown(report) if each.finding.severity == "fail" and not each.finding.waiver}
    failed = [rule.id for rule in report.rules if shown_status(rule) == "FAIL"]
    blocking = [rule for rule in failed if report.scored or rule in causes]
    blocking = blocking or [rule.id for rule in report.rules if rule.status in ("UNKNOWN", "ERROR")]
    verdict = f"{report.score.percent}%" if report.score else report.verdict
    return [report.target, verdict, str(count(report, "fail")), str(count(report, "warn")), first_few(blocking)]


def first_few(ids: Sequence[str]) -> str:
    return ", ".join(ids[:3]) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")


def tally(reports: Sequence[Report]) -> str:
    verdicts = Counter(report.verdict for report in reports)
    return f"{plural(len(reports), 'target')}: " + ", ".join(f"{n} {verdict}" for verdict, n in verdicts.items())


def summary_table(reports: Sequence[Report]) -> list[list[str]]:
    """The headings, then a row for each report."""
    if not any(map(verdict_note, reports)):
        return [SUMMARY_HEADINGS, *map(summary_row, reports)]
    return [[*SUMMARY_HEADINGS, "Note"], *([*summary_row(report), verdict_note(report)] for report in reports)]


def settings_notes(report: Report) -> list[str]:
    """What was turned off, given another severity or left to a baseline. Every format says so."""
    by_origin: dict[str, list[str]] = {}
    for rule, origin in report.turned_off.items():
        by_origin.setdefault(origin, []).append(rule)
    notes = [f"Turned off by {origin}: {listed(rules, 8, '')}." for origin, rules in by_origin.items()]
    if report.severities:
        notes.append(f"Given another severity: {listed([f'{k} ({v})' for k, v in report.severities.items()], 8, '')}.")
    if report.fixed:
        gone = listed(list(dict.fromkeys(f"{each.rule} in {each.path}" for each in report.fixed)), 8, "")
        notes.append(f"Fixed since the baseline, {plural(report.fixed, 'finding')}: {gone}.")
    return notes + baseline_notes(report)


def baseline_notes(*reports: Report) -> list[str]:
    old = sum(rule.baselined for report in reports for rule in report.rules)
    old += sum(each.finding.baselined for report in reports for each in shown(report))
    return [f"In the baseline, and left out of the exit status: {plural(old, 'finding')}."] if old else []


def headline(report: Report) -> str:
    if report.score:
        outlook = f", up to {report.score.ceiling}%" if report.score.ceiling > report.score.percent else ""
        return f"{report.verdict}, {report.score.percent}%{outlook}"
    return f"{report.verdict}, {plural(count(report, 'fail'), 'failure')}, {plural(count(report, 'warn'), 'warning')}"


def verdict_note(report: Report) -> str:
    """What the pack says beside the verdict."""
    return str(report.metadata.get("verdict_note") or "")


def part_counts(part: Part) -> str:
    counts = ((part.partial, "in part"), (part.unverified, "unverified"))
    others = [f"{number} {words}" for number, words in counts if number]
    return ", ".join([f"{part.full} of {plural(len(part.rows), 'row')} in full", *others])


def standing(row: RuleResult) -> str:
    """A scored row's points, and what they rest on."""
    return f"{row.points} of {FULL} points" + (", answered" if row.answered else "" if row.verified else ", unverified")
