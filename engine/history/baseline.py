"""Baselines: findings and UNKNOWNs that are known already, and no longer affect the exit status."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulecheck.dsl.schema import FORMAT

from ..report import Report, RuleResult
from ..source.writing import is_stream, write_atomically
from .stored import read_json

_UNKNOWN = "unknown"
_KEY = ("pack", "target", "rule", "fingerprint")


def read_baseline(path: Path) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = read_json(path, "baseline", "Write one with --write-baseline.")["entries"]
    return entries


def _target_key(report: Report, path: Path) -> str:
    """From the baseline's folder, so that it does not matter where rulecheck is started."""
    if not os.path.exists(report.target):
        return report.target
    folder = os.curdir if is_stream(path) else path.parent
    return os.path.relpath(os.path.realpath(report.target), os.path.realpath(folder)).replace(os.sep, "/")


def _entries(report: Report, path: Path) -> Iterator[dict[str, str]]:
    for rule in report.rules:
        shared = {"pack": report.pack, "target": _target_key(report, path), "rule": rule.id}
        if rule.status == "UNKNOWN":
            yield shared | {"fingerprint": _UNKNOWN, "message": rule.reason or ""}
        for finding in rule.findings:
            if finding.severity != "info" and not finding.waiver:
                yield shared | {"fingerprint": finding.fingerprint, "message": finding.message}


def write_baseline(path: Path, reports: list[Report]) -> int:
    """Entries for targets and rules that this run did not review are kept. Returns the number of entries."""
    reviewed = {
        (report.pack, _target_key(report, path), rule.id)
        for report in reports
        for rule in report.rules
        if rule.id not in report.turned_off
    }
    earlier = read_baseline(path) if not is_stream(path) and path.is_file() and path.stat().st_size else []
    entries = [each for each in earlier if (each["pack"], each["target"], each["rule"]) not in reviewed]
    entries += [entry for report in reports for entry in _entries(report, path)]
    entries.sort(key=lambda entry: [entry[key] for key in _KEY])
    write_atomically(path, json.dumps({"format": FORMAT, "entries": entries}, indent=2, ensure_ascii=False) + "\n")
    return len(entries)


def with_baseline(reports: list[Report], path: Path, *, just_written: bool = False) -> list[Report]:
    """A baseline that was just written holds all of these reports, and is not read back, since it may be a pipe."""
    entries = [each for report in reports for each in _entries(report, path)] if just_written else read_baseline(path)
    known = {tuple(entry[key] for key in _KEY) for entry in entries}

    def marked(rule: RuleResult, prefix: tuple[str, str]) -> RuleResult:
        findings = tuple(replace(f, baselined=(*prefix, rule.id, f.fingerprint) in known) for f in rule.findings)
        return replace(
            rule, findings=findings, baselined=rule.status == "UNKNOWN" and (*prefix, rule.id, _UNKNOWN) in known
        )

    def marked_report(report: Report) -> Report:
        prefix = (report.pack, _target_key(report, path))
        sections = (replace(each, rules=tuple(marked(rule, prefix) for rule in each.rules)) for each in report.sections)
        return replace(report, sections=tuple(sections))

    return [marked_report(report) for report in reports]
