"""SARIF 2.1.0, as GitHub's code scanning takes it: one run for each pack."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack, Rule
from rulecheck.dsl.standard import brief, plural
from rulecheck.dsl.version import VERSION

from ..report import Edit, Report
from .alerts import Alert, alerts_of, has_extent, remarks_of, with_fix
from .escaping import printable_lines, prose

MAX_RUNS = 20
MAX_RESULTS = 25_000
MAX_GZIPPED_BYTES = 10_000_000
_MAX_DESCRIPTION = 1024
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"fail": "error", "warn": "warning", "info": "note"}


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    names = dict.fromkeys([*(report.pack for report in reports), *packs])
    if len(names) > MAX_RUNS:
        raise RulecheckError(f"a SARIF file holds at most {MAX_RUNS} packs, not {len(names)}; choose some with --pack")
    by_pack = {name: [report for report in reports if report.pack == name] for name in names}
    alerts = {name: alerts_of(own) for name, own in by_pack.items()}
    room = min(max(map(len, alerts.values()), default=0), MAX_RESULTS)
    while True:
        runs = [_run(name, packs.get(name), by_pack[name], alerts[name], room) for name in names]
        document = json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": runs}, indent=1) + "\n"
        if not room or len(document) <= MAX_GZIPPED_BYTES or _fits_gzipped(document):
            return document
        room //= 2


def _fits_gzipped(document: str) -> bool:
    return len(gzip.compress(document.encode(), compresslevel=6)) <= MAX_GZIPPED_BYTES


def _run(name: str, pack: Pack | None, reports: list[Report], alerts: list[Alert], room: int) -> dict[str, Any]:
    kept = [alert for alert in alerts if alert.finding.path][:room]
    titles = {rule.id: rule.title for report in reports for rule in report.rules}
    titles |= {alert.rule: alert.title for alert in kept}
    indexes = {rule: index for index, rule in enumerate(titles)}
    notes = [("note", remark) for remark in remarks_of(reports)]
    notes += [("warning", f"{alert.rule}: {alert.finding.message}") for alert in alerts if not alert.finding.path]
    if left_out := sum(bool(alert.finding.path) for alert in alerts) - len(kept):
        notes.append(("warning", f"Left out to stay within GitHub's limits: the mildest {plural(left_out, 'result')}."))
    crashed = any(rule.status == "ERROR" for report in reports for rule in report.rules)
    invocation = {
        "executionSuccessful": not crashed and all(report.exit_status != 2 for report in reports),
        "toolExecutionNotifications": [{"level": level, "message": _message(prose(text))} for level, text in notes],
    }
    rules = [_descriptor(rule, title, pack) for rule, title in titles.items()]
    return {
        "tool": {"driver": {"name": "rulecheck", "version": VERSION, "rules": rules}},
        "automationDetails": {"id": f"rulecheck/{name}/"},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(alert, indexes[alert.rule]) for alert in kept],
    }


def _descriptor(rule_id: str, title: str, pack: Pack | None) -> dict[str, Any]:
    rule = pack.rules.get(rule_id) if pack else None
    title = title or rule_id
    rationale = (rule and rule.rationale.strip()) or title
    return {
        "id": rule_id,
        "shortDescription": {"text": brief(title, _MAX_DESCRIPTION)},
        "fullDescription": {"text": brief(rationale, _MAX_DESCRIPTION)},
        "help": {"text": "\n\nFix: ".join([rationale, *(_general_fixes(rule) if rule else ())])},
    }


def _general_fixes(rule: Rule) -> list[str]:
    """The fixes that read the same for every finding. The others are in each result's message, filled in."""
    if rule.scoring:  # A row's fix is plain text.
        return [rule.fix] if rule.fix else []
    templates = [check.fix.syntax[1] for check in rule.checks if check.fix]
    constant = [parts for parts in templates if all(part[0] == "constant" for part in parts)]
    return list(dict.fromkeys(filter(None, (prose("".join(str(part[1]) for part in parts)) for parts in constant))))


def _result(alert: Alert, index: int) -> dict[str, Any]:
    finding = alert.finding
    region = {"startLine": finding.line, "startColumn": finding.column}
    if has_extent(finding):
        region |= {"endLine": finding.end_line, "endColumn": finding.end_column}
    artifact = _artifact(finding.path)
    result: dict[str, Any] = {
        "ruleId": alert.rule,
        "ruleIndex": index,
        "level": _LEVELS[finding.severity],
        "message": _message(with_fix(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if finding.fingerprint:
        result["partialFingerprints"] = {"rulecheck/v1": finding.fingerprint}
    if finding.baselined:
        result["baselineState"] = "unchanged"
    if finding.edits:
        paths = dict.fromkeys(edit.path for edit in finding.edits)
        changes = [_change(path, [edit for edit in finding.edits if edit.path == path]) for path in paths]
        result["fixes"] = [{"description": _message(finding.fix or alert.title), "artifactChanges": changes}]
    return result


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _change(path: str, edits: list[Edit]) -> dict[str, Any]:
    replacements = [
        {
            "deletedRegion": {
                "startLine": edit.line,
                "startColumn": edit.column,
                "endLine": edit.end_line,
                "endColumn": edit.end_column,
            },
            "insertedContent": {"text": edit.text},
        }
        for edit in edits
    ]
    return {"artifactLocation": _artifact(path), "replacements": replacements}


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    text = re.sub(r"[{}]", r"\g<0>\g<0>", printable_lines(text))
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}
