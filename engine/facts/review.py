"""Facts about the review itself: its target, parameters, tables and other rules."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rulecheck.dsl.errors import EvaluationError, suggestion
from rulecheck.dsl.model import Rule
from rulecheck.dsl.values import UndecidedError, doubted
from rulecheck.dsl.vocabulary import function, global_name

from ..evaluate import sites
from ..report import RuleResult
from ..source.targets import Target

if TYPE_CHECKING:
    from ..evaluate.review import Review


@global_name
def target(context: Review) -> Target:
    """What is being reviewed."""
    return context.target


@global_name
def param(context: Review) -> Any:
    """The pack's parameters, as `param.name`."""
    return context.settings.parameters


@global_name
def converting(context: Review) -> bool:
    """Whether `rulecheck convert` is running the cures. It is false in the closing review, as in any other."""
    return context.settings.converting


@global_name
def tables(context: Review) -> Any:
    """The pack's tables, as `tables.name`."""
    return context.pack.tables


@global_name
def rules(context: Review) -> list[Any]:
    """Every rule of the pack: a record of `id`, `title`, `section`, `data` and `row`. A rule has its own as `this`."""
    return [sites.describe(each) for each in context.pack.rules.values()]


@global_name
def answers(context: Review) -> list[Any]:
    """The rows that an answers file sets, each as a rule's record with `points` and `note`."""
    given = context.settings.answers
    return [sites.describe(each) | given[each.id]._asdict() for each in context.pack.rules.values() if each.id in given]


@function
def rule(context: Review, id: str, waived: bool = False) -> RuleResult:
    """The result of another rule, with its `waived` findings or without. Unknown if that rule is UNKNOWN or ERROR."""
    result = context.result(_named(context, id))
    if result.status in ("UNKNOWN", "ERROR"):
        raise UndecidedError(f"`{id}` is {result.status}: {result.reason}")
    return replace(result, findings=tuple(finding for finding in result.findings if waived or not finding.waiver))


@function
def overall_score(context: Review, without: str | None = None) -> float | None:
    """The percentage, for `metadata`. `without` names a step of `scoring.before`: the rows that it makes N/A are then
    judged as the others are."""
    steps = dict(zip(context.pack.settings.get("scoring", {}).get("before", ()), context.pack.before_rows, strict=True))
    if without is not None and without not in steps:
        raise EvaluationError(f"`scoring.before` has no step `{without}`.{suggestion(without, steps)}")
    score = context.score_without(steps[without] if without else None)
    return score.percent if score else None


@function
def candidates(context: Review, id: str) -> list[Any]:
    """The sites that reach another rule's last `where`, each as a record of that stage's `let` values."""
    other = _named(context, id)
    found, doubts = [], []
    for check in other.checks:
        for site in sites.candidates(
            check.stages, sites.Site(sites.rule_scope(other), None), context.evaluator, context.target
        ):
            if site.doubt is not None:
                doubts.append(site.doubt)
                continue
            found.append({name: context.evaluator.run(["name", name], site.scope) for name in check.stages[-1].lets})
    return doubted(found, *doubts)


def _named(context: Review, id: str) -> Rule:
    if id not in context.pack.rules:
        raise EvaluationError(f"there is no rule `{id}`")
    return context.pack.rules[id]
