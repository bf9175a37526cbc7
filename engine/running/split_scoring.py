"""Scores one large target in two processes. The result is that of one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rulecheck.dsl.model import Rule

from ..evaluate.review import Review
from ..report import RuleResult
from ..source.sharing import from_both_ends


def score_in_two_processes(review: Review) -> None:
    """Rows with the same body read the same facts, so a forked copy of the review starts with the commonest body.

    It goes on with the last sections. Whatever it fails to deliver is simply worked out here later.
    """
    rules = review.wanted_rules()
    bodies = Counter(map(_body, rules))
    if len(bodies) < 2:
        return
    commonest = bodies.most_common(1)[0][0]
    rules.sort(key=lambda rule: _body(rule) == commonest)
    if delivered := from_both_ends(rules, review.result, lambda theirs: _score(review, theirs)):
        review.adopt(*delivered)


def _body(rule: Rule) -> str:
    return rule.scoring.points.text if rule.scoring else ""


def _score(review: Review, rules: Iterator[Rule]) -> tuple[list[RuleResult], dict[str, tuple[int, str]]]:
    return [review.result(rule) for rule in rules], review.target.problems
