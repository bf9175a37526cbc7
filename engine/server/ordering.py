"""Puts the rules that answer quickly first. The order changes no result."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from rulecheck.dsl.model import Expression, Pack

# The facts that work a target through, where the others only read it.
_SLOW_FACTS = frozenset({"replay"})


def _words(part: object) -> Iterator[str]:
    """Every name and text in the expressions of a part of a pack."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, Expression):
        yield from _words(part.syntax)
    elif isinstance(part, list | tuple | dict):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _words(each)


@lru_cache(maxsize=4)
def slow_rules(pack: Pack) -> frozenset[str]:
    """Those that may reach a slow fact, through definitions and other rules."""
    mentions = {name: set(_words([each.lets, each.body])) for name, each in pack.definitions.items()}
    for rule in pack.rules.values():
        judging = [check._replace(id=None, rewrite=(), rewrite_when=None) for check in rule.checks]
        mentions.setdefault(rule.id, set()).update(_words([judging, rule.applies, rule.examined]))
    slow = set(_SLOW_FACTS)
    while more := {name for name, words in mentions.items() if name not in slow and words & slow}:
        slow |= more
    return frozenset(slow & pack.rules.keys())
