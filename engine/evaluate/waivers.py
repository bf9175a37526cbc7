"""`# rulecheck: ignore[rule-id] reason` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rulecheck.dsl.errors import suggestion
from rulecheck.dsl.values import UndecidedError

from ..report import Finding, RuleResult
from ..source.files import File
from ..source.nodes import Span
from ..source.targets import Target

_WAIVER = re.compile(r"(?:#|//|/\*|<!--)\s*rulecheck:\s*ignore\b(?:\s*\[([^\]\n]*)\])?([^\n]*)", re.IGNORECASE)


@dataclass
class Waiver:
    span: Span
    rules: list[str]
    reason: str
    used: set[str] = field(default_factory=set)


def _read(file: File) -> list[Waiver]:
    if b"rulecheck" not in file.source.lower():
        return []
    comments = file.comments if file.grammar else file.search(r"(?:#|//|<!--)\s*rulecheck:.*")
    return [
        Waiver(comment, (found[1] or "").replace(",", " ").split(), re.sub(r"-->|\*/", "", found[2]).strip(" \t:-—"))
        for comment in comments
        if (found := _WAIVER.search(comment.text))
    ]


def _waivers_in(file: File) -> list[Waiver]:
    try:
        return file.derived(_read)
    except UndecidedError:
        return []


def with_waiver(finding: Finding, rule: str, target: Target) -> Finding:
    """A waiver speaks of the statement on its line, or of the one directly below."""
    file = target.opened_as(finding.path)
    waivers = [each for each in _waivers_in(file) if rule in each.rules and each.reason] if file else []
    if not file or not waivers:
        return finding
    start = file.offset(finding.line, len(file.line_text(finding.line)[: finding.column - 1].encode()))
    lines = (file.grammar.support.node_class if file.grammar else Span)(file, start, start + 1).statement_lines()
    for waiver in waivers:
        if waiver.span.line in lines:
            waiver.used.add(rule)
            return replace(finding, waiver=waiver.reason)
    return finding


def all_waivers(target: Target) -> list[Waiver]:
    own = sorted(
        (file for file in target.opened() if not file.relative.startswith("..")), key=lambda file: file.relative
    )
    return [waiver for file in own for waiver in _waivers_in(file)]


def complaints(waiver: Waiver, results: dict[str, RuleResult], foreign: frozenset[str]) -> Iterator[str]:
    if not waiver.rules:
        yield "This waiver names no rule, so it waives nothing. Write `rulecheck: ignore[rule-id] reason`."
    elif not waiver.reason:
        yield "This waiver gives no reason, so it waives nothing. Say why after the `]`."
    for rule in waiver.rules if waiver.reason else ():
        if rule not in results and rule not in foreign:
            yield f"This waiver names `{rule}`, which is no rule here.{suggestion(rule, results)}"
        elif rule in results and rule not in waiver.used and results[rule].status in ("PASS", "WARN", "FAIL"):
            yield f"This waiver is unused: `{rule}` finds nothing on its statement."
