"""JUnit XML: a suite for each report, and a case for each rule. Only what affects the exit status is red."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rulecheck.dsl.model import Pack

from ..report import Finding, Report, RuleResult
from .alerts import MIN_SCORE, UNREAD_FILE, remarks_of, with_fix
from .escaping import printable, printable_lines
from .summary import headline, standing

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    root = Element("testsuites", name="rulecheck")
    for report in reports:
        _add_suite(root, report)
    for group in (root, *root):
        group.attrib |= {name: str(len(group.findall(f".//{tag}"))) for name, tag in _COUNTED.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items()})
    element.text = printable_lines(text)
    return element


def _add_suite(root: Element, report: Report) -> None:
    name = f"{report.pack}: {report.target}"
    suite = _add(root, "testsuite", name=name)
    for section in report.sections:
        for rule in section.rules:
            case = _add(suite, "testcase", classname=f"{name}: {section.title}", name=f"{rule.id}: {rule.title}")
            details = "\n".join(_described(finding, rule) for finding in rule.findings)
            if outcome := _outcome(rule, report):
                tag, message = outcome
                _add(case, tag, details, message=message)
            elif details or rule.note:
                _add(case, "system-out", details or rule.note or "")
    for problem in report.problems:
        case = _add(suite, "testcase", classname=name, name=f"{UNREAD_FILE}: {problem.path}")
        tag = "error" if report.exit_status in (2, 3) else "skipped"
        _add(case, tag, message=f"{problem.path}:{problem.line}: {problem.message}")
    if report.scored and report.outcome == "fail":
        case = _add(suite, "testcase", classname=name, name=MIN_SCORE)
        _add(case, "failure", message=f"The score is below the minimum: {headline(report)}")
    _add(suite, "system-out", "\n".join(remarks_of([report])))


def _outcome(rule: RuleResult, report: Report) -> tuple[str, str] | None:
    """The element that marks a case, with its message. A case that passes has none."""
    if failing := [finding for finding in rule.findings if _fails(finding, report)]:
        return "failure", failing[0].message
    if rule.status in ("UNKNOWN", "ERROR", "N/A"):
        blocks = rule.status != "N/A" and rule.severity == "fail" and not rule.baselined
        return "error" if blocks else "skipped", f"{rule.status}{' (in the baseline)' * rule.baselined}: {rule.reason}"
    if report.scored and rule.status != "PASS":
        return "skipped", standing(rule)
    return ("skipped", "FAIL, in the baseline") if rule.status == "FAIL" else None


def _fails(finding: Finding, report: Report) -> bool:
    if report.scored or finding.waiver or finding.baselined:
        return False
    return finding.severity == "fail" or (finding.severity == "warn" and report.fails_on_warn)


def _described(finding: Finding, rule: RuleResult) -> str:
    severity = "unverified" if rule.verified is False else finding.severity
    label = f"waived ({finding.waiver})" if finding.waiver else severity
    place = printable(f"{finding.path}:{finding.line}:{finding.column}")
    return f"{place}: {label}{' (in the baseline)' * finding.baselined}: {with_fix(finding)}"
