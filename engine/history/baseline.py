"""Baselines: findings and UNKNOWNs that are known already, and no longer affect the exit status."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rulecheck.dsl.schema import FORMAT

from ..report import Finding, Report, RuleResult
from ..source.writing import is_stream, write_atomically
from .stored import read_json

_UNKNOWN = "unknown"
_KEY = ("pack", "target", "rule", "fingerprint")


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: list[dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> Baseline:
        return cls(path, read_json(path, "baseline", "Write one with --write-baseline.")["entries"])

    @classmethod
    def renewed(cls, path: Path, reports: list[Report]) -> Baseline:
        """What the file should hold after this run. Entries for targets and rules that it did not review are kept."""
        reviewed = {
            (report.pack, _target_key(report, path), rule.id)
            for report in reports
            for rule in report.rules
            if rule.id not in report.turned_off
        }
        earlier = cls.read(path).entries if not is_stream(path) and path.is_file() and path.stat().st_size else []
        entries = [each for each in earlier if (each["pack"], each["target"], each["rule"]) not in reviewed]
        entries += [entry for report in reports for entry in _entries(report, path)]
        return cls(path, sorted(entries, key=lambda entry: [entry[key] for key in _KEY]))

    def write(self) -> None:
        document = {"format": FORMAT, "entries": self.entries}
        write_atomically(self.path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")

    def marked(self, reports: list[Report]) -> list[Report]:
        """The reports, with `baselined` set on what this holds."""
        known = {tuple(entry[key] for key in _KEY) for entry in self.entries}
        return [_marked_report(report, (report.pack, _target_key(report, self.path)), known) for report in reports]


def _marked_report(report: Report, prefix: tuple[str, str], known: set[tuple[str, ...]]) -> Report:
    held = [(rule.id, each) for rule in report.rules for each in rule.findings]
    held = [(rule, each) for rule, each in held if (*prefix, rule, each.fingerprint) in known]

    def is_held(rule: str, finding: Finding) -> bool:
        return (*prefix, rule, finding.fingerprint) in known or any(finding.follows_from(*each) for each in held)

    def marked(rule: RuleResult) -> RuleResult:
        findings = tuple(replace(each, baselined=is_held(rule.id, each)) for each in rule.findings)
        is_known = rule.status == "UNKNOWN" and (*prefix, rule.id, _UNKNOWN) in known
        return replace(rule, findings=findings, baselined=is_known)

    sections = (replace(section, rules=tuple(map(marked, section.rules))) for section in report.sections)
    return replace(report, sections=tuple(sections))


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
