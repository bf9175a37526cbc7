"""A report as a flat list of things to act on, each in a real file. SARIF and annotations both show this list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..report import Finding, Report, RuleResult
from .causes import Shown, shown
from .escaping import printable_lines, prose
from .repository import Repository
from .summary import headline, settings_notes, standing

UNREAD_FILE = "rulecheck/unread-file"
MIN_SCORE = "rulecheck/min-score"
_SEVERITIES = ("fail", "warn", "info")
# A low row fails no run, so it is shown one step milder. An unverified one is only a note.
_ROW_SEVERITIES = {"fail": "warn", "warn": "info"}


@dataclass(frozen=True)
class Alert:
    rule: str
    title: str
    # Its path starts at the repository's root, and is empty if the repository has no file at all.
    finding: Finding


def alerts_of(reports: Iterable[Report]) -> list[Alert]:
    """Gravest first, because code hosts show only so many. Waived findings and passing rows are left out."""
    found = []
    for report in reports:
        repository = Repository(report)
        found += [replace(alert, finding=_placed(alert.finding, repository)) for alert in _alerts(report)]
    return sorted(found, key=lambda alert: _SEVERITIES.index(alert.finding.severity))


def remarks_of(reports: Iterable[Report]) -> list[str]:
    """What a reader must know besides the alerts: verdicts, settings and waivers."""
    remarks = []
    for report in reports:
        remarks += [f"{report.target} ({report.pack}): {headline(report)}", *settings_notes(report)]
        remarks += map(str, report.metadata.get("notices") or ())
        remarks += [
            f"Waived: {rule.id} at {finding.path}:{finding.line}: {finding.waiver}"
            for rule in report.rules
            for finding in rule.findings
            if finding.waiver
        ]
    return list(dict.fromkeys(map(prose, remarks)))


def _alerts(report: Report) -> Iterator[Alert]:
    if report.scored and report.outcome == "fail":
        message = f"The score is below the minimum: {headline(report)}"
        yield Alert(MIN_SCORE, "The score reaches the minimum", Finding("fail", report.target, 1, 1, message))
    for problem in report.problems:
        severity = "fail" if report.exit_status in (2, 3) else "warn"
        unread = Finding(severity, problem.path, problem.line, 1, f"Not read: {problem.message}", problem.line)
        yield Alert(UNREAD_FILE, "Every file can be read", unread)
    causes = shown(report)
    for rule in sorted(report.rules, key=lambda rule: -(rule.gain or 0)):
        yield from (Alert(rule.id, rule.title, finding) for finding in _findings(rule, report, causes))


def _findings(rule: RuleResult, report: Report, causes: list[Shown]) -> Iterator[Finding]:
    if rule.status in ("UNKNOWN", "ERROR") and not any(rule.id in each.undecided for each in causes):
        message = f"{rule.status}: {rule.reason}"
        yield Finding(rule.severity, report.target, 1, 1, message, baselined=rule.baselined, fingerprint="undecided")
    for found in (each for each in causes if each.rule is rule):
        finding = found.finding
        if report.scored and finding.severity in _ROW_SEVERITIES:
            yield row_finding(rule, finding)
        elif not report.scored and not finding.waiver:
            reach = (f"{label.capitalize()}: {words}." for label, words in found.reach.items())
            yield replace(finding, message=" ".join([finding.message, *reach]))


def row_finding(rule: RuleResult, finding: Finding) -> Finding:
    """The finding of a scored row that falls short."""
    severity = _ROW_SEVERITIES[finding.severity] if rule.verified else "info"
    return replace(finding, severity=severity, message=f"{rule.title} ({standing(rule)}): {finding.message}")


def _placed(finding: Finding, repository: Repository) -> Finding:
    if finding.baselined:
        finding = replace(finding, severity="info", message=f"In the baseline: {finding.message}")
    edits = [replace(edit, path=repository.edited_file(edit.path) or "") for edit in finding.edits]
    finding = replace(finding, edits=tuple(edits) if all(edit.path for edit in edits) else ())
    if path := repository.file(finding.path):
        return replace(finding, path=path)
    target = repository.report.target
    place = target if finding.path == target else f"{finding.path}:{finding.line}"
    moved = replace(finding, path=repository.anchor or "", message=f"{finding.message} (at {place})")
    return replace(moved, line=1, column=1, end_line=1, end_column=1)


def has_extent(finding: Finding) -> bool:
    return (finding.end_line, finding.end_column) > (finding.line, finding.column)


def with_fix(finding: Finding) -> str:
    message = prose(finding.message)
    return f"{message}\nFix: {printable_lines(finding.fix)}" if finding.fix else message
