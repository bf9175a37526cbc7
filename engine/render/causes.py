"""One cause is shown once: with its other places, the rules that it breaks, and those that it leaves undecided."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rulecheck.dsl.standard import listed

from ..report import Finding, Report, RuleResult

# What a rule puts before a doubt that it took over: a site's place, or the rule that it asked.
_PASSED_ON = re.compile(r"^(?:\S+:\d+: |`[^`]+` is UNKNOWN: )+")
_MOST_LINES = 20


@dataclass
class Shown:
    """A finding, and all that it stands for."""

    rule: RuleResult
    finding: Finding
    effects: list[tuple[RuleResult, Finding]] = field(default_factory=list)
    repeats: list[Finding] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)

    @property
    def also(self) -> list[str]:
        return list(dict.fromkeys(rule.id for rule, _ in self.effects))

    @property
    def reach(self) -> dict[str, str]:
        """What it stands for, in words, each under its label."""
        lines = sorted({each.line for each in self.repeats} - {self.finding.line})
        words = {
            "also at": f"line{'s' * (len(lines) > 1)} {listed(lines, _MOST_LINES, '')}" if lines else "",
            "also breaks": ", ".join(self.also),
            "leaves undecided": ", ".join(self.undecided),
        }
        return {label: each for label, each in words.items() if each}


class Doubt(NamedTuple):
    status: str
    reason: str
    rules: list[str]


def shown(report: Report) -> list[Shown]:
    found = [Shown(rule, finding) for rule in report.rules for finding in rule.findings]
    causes = _without_repeats(_without_effects(found))
    for rule in report.rules:
        if rule.status == "UNKNOWN" and (cause := next((each for each in causes if _explains(each, rule)), None)):
            cause.undecided.append(rule.id)
    return causes


def undecided(report: Report) -> list[Doubt]:
    """The UNKNOWN and ERROR rules that no finding explains. Those with the same doubts are one entry."""
    explained = {rule for each in shown(report) for rule in each.undecided}
    groups: dict[object, list[RuleResult]] = {}
    for rule in report.rules:
        if rule.status in ("UNKNOWN", "ERROR") and rule.id not in explained:
            doubts = frozenset(_PASSED_ON.sub("", part) for part in (rule.reason or "").split("; "))
            groups.setdefault((rule.status, doubts), []).append(rule)
    return [
        Doubt(rules[0].status, min((rule.reason or "" for rule in rules), key=len), [rule.id for rule in rules])
        for rules in groups.values()
    ]


def _without_effects(found: list[Shown]) -> list[Shown]:
    """An effect stands alone if its cause is left out of the report, or is milder."""
    causes, kept = [each for each in found if not each.finding.cause], []
    for each in found:
        finding = each.finding
        own = (c for c in causes if finding.follows_from(c.rule.id, c.finding) and _weighs_as(c.finding, finding))
        if cause := next(own, None) if finding.cause else None:
            cause.effects.append((each.rule, finding))
        else:
            kept.append(each)
    return kept


def _weighs_as(cause: Finding, effect: Finding) -> bool:
    return cause.severity in ("fail", effect.severity) and bool(cause.waiver) <= bool(effect.waiver)


def _without_repeats(found: list[Shown]) -> list[Shown]:
    """A waiver or a baseline entry covers one place, so a finding that counts never hides behind one that does not."""
    firsts: dict[object, Shown] = {}
    for index, each in enumerate(found):
        finding = each.finding
        weight = (finding.severity, finding.waiver, finding.baselined)
        key = (each.rule.id, finding.check, finding.path, finding.subject, weight) if finding.subject else index
        if (first := firsts.setdefault(key, each)) is not each:
            first.repeats.append(finding)
            first.effects += each.effects
    return list(firsts.values())


def _explains(cause: Shown, rule: RuleResult) -> bool:
    """Only a failure that counts for as much does. Behind any other, the UNKNOWN is what decides the exit status."""
    finding = cause.finding
    if finding.severity != "fail" or finding.waiver or finding.baselined > rule.baselined:
        return False
    findings = [finding, *cause.repeats, *(effect for _, effect in cause.effects)]
    return any(re.search(rf"{re.escape(each.explains)}(?!\w)", rule.reason or "") for each in findings if each.explains)
