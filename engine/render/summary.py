"""The one line that stands for a report in a table of many."""

from __future__ import annotations

from ..report import Report

SUMMARY_HEADINGS = ["Target", "Verdict", "Failures", "Warnings", "Rules to look at"]


def count(report: Report, severity: str) -> int:
    return sum(finding.severity == severity for rule in report.rules for finding in rule.findings)


def summary_row(report: Report) -> list[str]:
    blocking = [rule.id for rule in report.rules if rule.status == "FAIL"]
    blocking = blocking or [rule.id for rule in report.rules if rule.status in ("UNKNOWN", "ERROR")]
    shown = ", ".join(blocking[:3]) + (f" and {len(blocking) - 3} more" if len(blocking) > 3 else "")
    verdict = f"{report.score.percent}%" if report.score else report.verdict
    return [report.target, verdict, str(count(report, "fail")), str(count(report, "warn")), shown]
