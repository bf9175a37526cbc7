"""Finds the rules whose silence proves nothing, because a fact that they use leaves out an unread file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rulecheck.dsl.model import Expression, Rule, Stage

from ..source.targets import Target

# Where the name stands in each kind of syntax that has one.
_NAME_AT = {"name": 1, "call": 1, "attribute": 2, "method": 2}


def doubts_about(rule: Rule, target: Target) -> list[str]:
    """Why the rule may have missed a site."""
    if not target.gaps:
        return []
    stages = [stage for check in rule.checks if check.severity != "info" for stage in check.stages]
    used = _names_reached((each for stage in stages for each in _expressions(stage)), target)
    if any(stage.query and target.searches_files(stage.query.files) for stage in stages):
        used.add("files")
    return [reason for name, reason in target.gaps.items() if name in used]


def _expressions(stage: Stage) -> Iterable[Expression]:
    return filter(None, (stage.each, stage.where, *stage.lets.values()))


def _names_reached(expressions: Iterable[Expression], target: Target) -> set[str]:
    """Read from the text and not from the run, because values are remembered from one rule to the next."""
    names: set[str] = set()
    pending: list[Any] = [expression.syntax for expression in expressions]
    while pending:
        part = pending.pop()
        if isinstance(part, dict):
            pending += part.values()
        elif isinstance(part, list | tuple):
            pending += part
            position = _NAME_AT.get(part[0]) if part and isinstance(part[0], str) else None
            if position and isinstance(name := next(iter(part[position:]), None), str) and name not in names:
                names.add(name)
                if definition := target.pack.definitions.get(name):
                    pending += [each.syntax for each in (definition.body, *definition.lets.values())]
    return names
