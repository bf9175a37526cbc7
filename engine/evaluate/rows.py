"""Evaluates one row of a scored pack: an answer, then the pack's `before` steps, then the row's own body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.evaluator import Scope, with_lets
from rulecheck.dsl.model import Expression, Rule, Scoring
from rulecheck.dsl.values import Unknown, doubt_of, kind_of, show

from ..report import RuleResult, Status
from ..source.nodes import span_of

if TYPE_CHECKING:
    from .review import Review

FULL = 2
STATUS_OF_POINTS: dict[int, Status] = {2: "PASS", 1: "WARN", 0: "FAIL"}

_SEVERITY_OF_POINTS = {2: "info", 1: "warn", 0: "fail"}


def answered_row(review: Review, rule: Rule) -> RuleResult | None:
    answer = review.settings.answers.get(rule.id)
    if answer is None:
        return None
    return row_result(review, rule, {"points": answer.points, "evidence": answer.note or "no note was given"}, True)


def scored_row(review: Review, rule: Rule, scoring: Scoring, steps: tuple[Expression, ...], scope: Scope) -> RuleResult:
    """A row earns what the known facts give it. It is unverified if those in doubt could give it something else."""
    evaluator = review.evaluator
    earlier_doubts = evaluator.doubts_met
    with evaluator.reading(so_far=True):
        outcome = _outcome(review, scoring, steps, scope)
    row = row_result(review, rule, outcome)
    if evaluator.doubts_met == earlier_doubts or not row.verified or row.points in (None, FULL):
        return row
    try:
        strict = _outcome(review, scoring, steps, scope)
        cause = doubt_of(strict.get("points"), strict.get("verified"))
    except EvaluationError as error:  # An unknown condition does not guard the operands that follow it.
        cause = Unknown(f"some facts are incomplete, and weighing them failed: {error}")
    if cause is None:
        return row
    evidence = f"{str(row.note).rstrip('.')}. This may not be all: {cause.reason}"
    return row_result(review, rule, {**outcome, "verified": False, "evidence": evidence})


def _outcome(review: Review, scoring: Scoring, steps: tuple[Expression, ...], scope: Scope) -> dict[str, Any]:
    for step in steps:
        if isinstance(earlier := review.evaluator.value(step, {"row": None, **scope}), dict):
            return earlier
    scope = with_lets(scope, scoring.lets)
    outcome = review.evaluator.value(scoring.points, scope)
    if not isinstance(outcome, dict):
        outcome = {"points": outcome}
    scope = {"points": outcome.get("points"), **scope}
    for key, expression in (("evidence", scoring.evidence), ("verified", scoring.verified), ("at", scoring.at)):
        if expression and not isinstance(outcome.get("points"), Unknown):
            outcome = {**outcome, key: review.evaluator.value(expression, scope)}
    return outcome


def row_result(review: Review, rule: Rule, outcome: dict[str, Any], answered: bool = False) -> RuleResult:
    points, verified = outcome.get("points"), outcome.get("verified", True)
    note = " ".join(show(outcome.get("evidence", rule.title)).split())
    if isinstance(points, Unknown):
        note = points.reason
        points, verified = 0, False
    shared: dict[str, Any] = {"note": note, "priority": rule.priority, "answered": answered}
    if points is None:
        return RuleResult(rule.id, rule.title, "N/A", reason=note, verified=True, **shared)
    if isinstance(points, bool) or not isinstance(points, int) or points not in STATUS_OF_POINTS:
        raise EvaluationError(f"points must be 2, 1, 0 or none, not {show(points)} ({kind_of(points)})")
    finding = review.finding_at(span_of(outcome.get("at")), _SEVERITY_OF_POINTS[points], note, None, rule.fix or None)
    verified = points == FULL or (not isinstance(verified, Unknown) and bool(verified))
    status = STATUS_OF_POINTS[points]
    return RuleResult(rule.id, rule.title, status, findings=(finding,), points=points, verified=verified, **shared)
