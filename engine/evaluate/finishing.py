"""Puts a rule's findings in order, joins those about one thing, and gives each its fingerprint."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from rulecheck.dsl.cache import digest
from rulecheck.dsl.model import Check
from rulecheck.dsl.standard import listed

from ..report import Finding, Report
from ..source.targets import Target

_LISTED_PLACES = 50


def finished(findings: Iterable[Finding], target: Target, checks: Iterable[Check] = ()) -> tuple[Finding, ...]:
    """A fingerprint is of the check and its `one_for`, or else of the check, the file and the text of the line."""
    joining = {check.id for check in checks if check.one_for}
    groups: dict[Finding | str, list[Finding]] = {}
    for finding in dict.fromkeys(sorted(findings, key=lambda each: (each.path, each.line, each.column))):
        # A waiver covers one place, so the others still make a finding.
        joins = finding.check in joining and finding.subject and not finding.waiver
        thing = f"{finding.check} {finding.subject} {finding.severity}"
        groups.setdefault(thing if joins else finding, []).append(finding)
    done = []
    seen: Counter[str] = Counter()
    for about, (first, *others) in groups.items():
        key = about.rpartition(" ")[0] if isinstance(about, str) else _line_key(first, target.path, target.fetched)
        seen[key] += 1
        spots = (f"{_relative(each, target.path, target.fetched)}:{each.line}" for each in (first, *others))
        places = [*dict.fromkeys(spots)][1:]
        message = f"{first.message} Also at {listed(places, _LISTED_PLACES, '')}." if places else first.message
        done.append(replace(first, message=message, fingerprint=_fingerprint(key, seen[key])))
    return tuple(done)


def former_fingerprints(findings: Iterable[Finding], report: Report) -> dict[str, str]:
    """A rule's fingerprints, by those that its findings had before the rule was split into checks."""
    renamed = {}
    seen: Counter[str] = Counter()
    for finding in (each for each in findings if each.check):
        key = _line_key(replace(finding, check=None), report.target, report.fetched)
        seen[key] += 1
        renamed[_fingerprint(key, seen[key])] = finding.fingerprint
    return renamed


def _fingerprint(key: str, occurrence: int) -> str:
    return digest([f"{key} {occurrence}".encode()])[:20]


def _relative(finding: Finding, target: str, fetched: bool) -> str:
    return (finding.path if fetched else os.path.relpath(finding.path, target)).replace(os.sep, "/")


def _line_key(finding: Finding, target: str, fetched: bool) -> str:
    line = re.sub(r"\s+|(#|//).*", "", finding.excerpt)
    text = line or re.sub(r"\d+", "", finding.message.replace(target, ""))
    return f"{finding.check} {_relative(finding, target, fetched)} {text}"
