"""Scores one large target in two processes. The result is that of one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from rulecheck.dsl.model import Definition, Expression, Pack, Rule

from ..evaluate.review import Review
from ..report import RuleResult
from ..source.sharing import from_both_ends

_NAME = re.compile(r"(?<![\w.])\w+")


def score_in_two_processes(review: Review) -> None:
    """A forked copy of the review starts with the rows of the commonest body, which all read the same facts.

    This process starts with the row that needs most, and those most like it, so that little is worked out in both.
    Whatever the copy fails to deliver is simply worked out here later.
    """
    rules = review.wanted_rules()
    bodies = Counter(map(_body, rules))
    if len(bodies) < 2:
        return
    needs = _definitions_needed(bodies, review.pack.definitions)
    commonest = bodies.most_common(1)[0][0]
    ours = max(needs.values(), key=len) - needs[commonest]
    shared = {body: len(needs[body] & ours) for body in bodies}
    rules.sort(key=lambda rule: (_body(rule) == commonest, -shared[_body(rule)]))
    kept = sum(count for body, count in bodies.items() if shared[body] > len(ours) / 2)

    def score_here(rule: Rule) -> None:
        if rule is rules[0] and review.settings.writes_documents:
            _compile_templates(review.pack)
        review.result(rule)

    for result, problems in from_both_ends(rules, score_here, partial(_score, review), kept):
        review.adopt(result, problems)


def _compile_templates(pack: Pack) -> None:
    """While the copy works. Afterwards, the other core would be idle."""
    for file in pack.report_files:
        from ..render.templating import compile_ahead

        compile_ahead(pack, file.template)


def _body(rule: Rule) -> str:
    return _text(rule.scoring.points, rule.scoring.lets) if rule.scoring else ""


def _text(value: Expression, lets: Mapping[str, Expression]) -> str:
    return " ".join(each.text for each in (value, *lets.values()))


def _definitions_needed(bodies: Iterable[str], definitions: Mapping[str, Definition]) -> dict[str, set[str]]:
    """Judged by spelling alone, since a wrong guess costs only time."""

    def named_in(text: str) -> set[str]:
        return definitions.keys() & _NAME.findall(text)

    uses = {name: named_in(_text(each.body, each.lets)) for name, each in definitions.items()}
    needs = {}
    for body in bodies:
        needs[body], fresh = set[str](), named_in(body)
        while fresh:
            needs[body] |= fresh
            fresh = {used for name in fresh for used in uses[name]} - needs[body]
    return needs


def _score(review: Review, rule: Rule) -> tuple[RuleResult, dict[str, tuple[int, str]]]:
    return review.result(rule), review.target.problems
