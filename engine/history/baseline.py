"""Baselines: findings and UNKNOWNs that are known already, and no longer affect the exit status."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rulecheck.dsl.schema import FORMAT

from ..evaluate.finishing import former_fingerprints
from ..report import Finding, Fixed, Report, RuleResult
from ..source.target_settings import TargetSettings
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
    def read_if_any(cls, path: Path) -> Baseline:
        return cls.read(path) if not is_stream(path) and path.is_file() and path.stat().st_size else cls(path, [])

    def migrated(self, reports: list[Report]) -> Baseline:
        """An entry keeps its finding when the rule is split into checks, which changes the fingerprint."""
        renamed = {
            (*owner, rule.id, former): current
            for owner, report in zip(map(self._owner, reports), reports, strict=True)
            for rule in report.rules
            for former, current in former_fingerprints(rule.findings, report).items()
        }
        entries = [
            entry | {"fingerprint": renamed.get(tuple(entry[key] for key in _KEY), entry["fingerprint"])}
            for entry in self.entries
        ]
        return Baseline(self.path, entries)

    def renewed(self, reports: list[Report], *, probed: bool) -> Baseline:
        """What the file should hold after this run. Entries for targets and rules that it did not review are kept."""
        reviewed = {
            (*self._owner(report), rule.id)
            for report in reports
            for rule in report.rules
            if rule.id not in report.turned_off
        }
        entries = [each for each in self.entries if (each["pack"], each["target"], each["rule"]) not in reviewed]
        origin = {"probed": True} if probed else {}
        entries += [entry | origin for report in reports for entry in _entries(report, self.path)]
        return Baseline(self.path, sorted(entries, key=lambda entry: [entry[key] for key in _KEY]))

    def write(self) -> None:
        document = {"format": FORMAT, "entries": self.entries}
        write_atomically(self.path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")

    def marked(self, reports: list[Report]) -> list[Report]:
        """The reports, with `baselined` set on what this holds."""
        known = {tuple(entry[key] for key in _KEY) for entry in self.entries}
        return [_marked_report(report, self._owner(report), known) for report in reports]

    def with_fixed(self, reports: list[Report], settings: TargetSettings, *, probed: bool) -> list[Report]:
        """The reports, each with the entries that it shows to be gone."""
        held: dict[tuple[str, ...], list[dict[str, Any]]] = {}
        for entry in self.entries:
            held.setdefault((entry["pack"], entry["target"], entry["rule"]), []).append(entry)
        # One pack may review a target twice, with other parameters. An entry does not say which review it is from.
        twins: dict[tuple[str, str], list[Report]] = {}
        for report in reports:
            twins.setdefault(self._owner(report), []).append(report)

        def fixed(report: Report) -> Iterator[Fixed]:
            owner = self._owner(report)
            for rule in report.rules:
                entries = held.get((*owner, rule.id), [])
                known = {entry["fingerprint"] for entry in entries}
                for entry in entries:
                    file = self._file(entry, report)
                    is_unseen = settings.excludes(file) if file else _may_be_excluded(entry, settings)
                    is_unseen = is_unseen or (entry.get("probed", False) and not probed)
                    if not is_unseen and all(_is_gone(entry, file, known, each) for each in twins[owner]):
                        yield Fixed(rule.id, file or report.target, entry.get("message", ""), entry["fingerprint"])

        return [replace(report, fixed=tuple(fixed(report))) for report in reports]

    def _owner(self, report: Report) -> tuple[str, str]:
        return report.pack, _target_key(report, self.path)

    def _file(self, entry: dict[str, Any], report: Report) -> str | None:
        """As a finding would give it."""
        if "path" not in entry or report.fetched:
            return entry.get("path")
        below_target = os.path.relpath(entry["path"], entry["target"])
        return os.path.normpath(os.path.join(report.target, below_target)).replace(os.sep, "/")


def _may_be_excluded(entry: dict[str, Any], settings: TargetSettings) -> bool:
    """For a finding that was recorded without its file."""
    return bool(settings.exclude) and entry["fingerprint"] != _UNKNOWN


def _is_gone(entry: dict[str, Any], file: str | None, known: set[str], report: Report) -> bool:
    rule = next((rule for rule in report.rules if rule.id == entry["rule"]), None)
    if rule is None or rule.status not in ("PASS", "WARN", "FAIL") or rule.in_doubt:
        return False
    if rule.answered or rule.verified is False or report.problems:
        return False
    # An edit of its line gives a finding a new fingerprint, so a new finding in the same file may be the old one.
    return not any(
        each.fingerprint == entry["fingerprint"] or (each.fingerprint not in known and file in (None, each.path))
        for each in rule.findings
    )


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


def _entries(report: Report, path: Path) -> Iterator[dict[str, Any]]:
    for rule in report.rules:
        shared = {"pack": report.pack, "target": _target_key(report, path), "rule": rule.id}
        if rule.status == "UNKNOWN":
            yield shared | {"fingerprint": _UNKNOWN, "message": rule.reason or ""}
        for finding in rule.findings:
            if finding.severity != "info" and not finding.waiver:
                file = finding.path
                if not report.fetched:
                    file = os.path.normpath(os.path.join(shared["target"], os.path.relpath(file, report.target)))
                named = {"path": file.replace(os.sep, "/")}
                yield shared | named | {"fingerprint": finding.fingerprint, "message": finding.message}
