"""The load-time checks of a whole pack."""

from __future__ import annotations

import fnmatch
import graphlib
from typing import Protocol

from .errors import Place, RulecheckError, suggestion
from .lint import Expectation, lint_rules
from .model import Check, Hover, Pack, PackWarning, Providers, Query, Rule
from .typing_rules import ExpressionChecker, Types


class QueryChecker(Protocol):
    """Queries belong to the engine, which lends these two checks."""

    def captures(self, query: Query) -> Types:
        """The type of each capture. Raises RulecheckError for a bad query."""

    def check_inline(self, text: str, owner: str | None, place: Place) -> None:
        """Check a query given to `.find(...)` on a value of the type `owner`."""


def check_pack(
    pack: Pack, queries: QueryChecker, expectations: dict[str, Expectation]
) -> tuple[Providers, list[PackWarning]]:
    """Returns the providers that the pack needs, and what cannot fire."""
    checker = checked(pack, queries)
    return sorted(checker.providers), [*lint_rules(pack, checker.notes.mentions(), expectations), *_idle_patterns(pack)]


def checked(pack: Pack, queries: QueryChecker) -> ExpressionChecker:
    """The checker, once it has been through the whole pack."""
    checker = ExpressionChecker(pack, queries.check_inline)
    try:
        for name in (name for name, each in pack.definitions.items() if not each.is_from_library):
            checker.definition(name)
    except RecursionError:
        raise RulecheckError("definitions use each other too deeply", checker.place) from None
    # To be checked is not to be used.
    checker.uses.pop("", None)
    for expression in pack.metadata.values():
        checker.check(expression, {})
    checker.check(pack.announcement, {})
    checker.check(pack.sourceless, {})
    for step in pack.before_rows:
        checker.check(step, {"row": None, "this": None})
    for group in (*pack.parts, *pack.plan):
        checker.check(group.text, {})
        checker.check(group.where, {"row": None, "this": None, "points": "scalar", "note": "str"})
    for hover in pack.hovers:
        _check_hover(hover, checker)
    for name in (name for name in pack.identity if name not in pack.metadata):
        message = f"`identity` names `{name}`, which is not in `metadata`.{suggestion(name, pack.metadata)}"
        raise RulecheckError(message, pack.settings["report"].at("identity"))
    for demand in pack.demands:
        checker.check(demand.that, {})
        checker.check(demand.otherwise, {})
    for file in pack.report_files:
        checker.check(file.name, {})
        checker.check(file.when, {})
    for layout in pack.layouts:
        checker.check(layout.when, {})
        checker.check(layout.where, {})
    for section in pack.sections:
        for optional in (section.when, section.applies, section.skipped, *section.metrics.values()):
            checker.check(optional, {})
    row_keys: dict[str, Types] = {}
    for rule in pack.rules.values():
        row_keys.setdefault(rule.place.path, {}).update(dict.fromkeys(rule.row or ()))
    first_of_file: dict[str, str] = {}
    for rule in pack.rules.values():
        checker.owner = f"rule {rule.id}"
        first = first_of_file.setdefault(rule.place.path, checker.owner)
        if first == checker.owner:
            scope: Types = {"this": {"id": "str", "title": "str", "section": "str", "data": dict.fromkeys(rule.data)}}
            _check_rule(rule, scope | ({"row": row_keys[rule.place.path]} if rule.row else {}), checker, queries)
        else:
            checker.uses[checker.owner] = checker.uses.get(first, set())
    checker.finish()
    _reject_cycles(pack, checker.uses)
    return checker


def _idle_patterns(pack: Pack) -> list[PackWarning]:
    return [
        PackWarning(place, f"no row's id matches `{pattern}`, in `{group.id}`.{suggestion(pattern, pack.rules)}")
        for group in (*pack.parts, *pack.plan)
        for pattern, place in group.rows
        if not fnmatch.filter(pack.rules, pattern)
    ]


def _check_hover(hover: Hover, checker: ExpressionChecker) -> None:
    stage = hover.stage
    checker.place = (stage.each or hover.text).place
    scope = checker.with_lets(checker.bind(stage.each.syntax[1] if stage.each else [], {"here": None}), stage.lets)
    checker.check(stage.where, scope)
    checker.check(hover.text, scope)


def _check_rule(rule: Rule, scope: Types, checker: ExpressionChecker, queries: QueryChecker) -> None:
    checker.check(rule.applies, scope)
    checker.check(rule.skipped, scope)
    checker.check(rule.examined, {**scope, "sites": "scalar"})
    if scoring := rule.scoring:
        scope = checker.with_lets(scope, scoring.lets)
        checker.check(scoring.points, scope)
        for expression in (scoring.verified, scoring.at, scoring.evidence):
            checker.check(expression, {"points": "scalar", **scope})
    for check in rule.checks:
        _check_check(check, scope, checker, queries)


def _check_check(check: Check, scope: Types, checker: ExpressionChecker, queries: QueryChecker) -> None:
    before_last = scope
    for stage in check.stages:
        if stage.query or stage.each:
            before_last = scope
        if stage.query:
            scope = {**scope, **queries.captures(stage.query)}
        if stage.each:
            scope = checker.each(stage.each, scope, stage.lets)
        scope = checker.with_lets(scope, stage.lets)
        checker.check(stage.where, scope)
    ties = (check.cause, check.once_per, check.one_for, check.explains)
    for expression in (check.at, check.evidence, check.downgrade, check.fix, check.picture, *ties):
        checker.check(expression, before_last if check.must_exist else scope)
    _check_rewrite(check, before_last if check.must_exist else scope, checker)


def _check_rewrite(check: Check, scope: Types, checker: ExpressionChecker) -> None:
    # Cures are worked out when every rule has its result, so they are in no cycle.
    owner, checker.owner = checker.owner, f"the rewrite of {checker.owner}"
    checker.check(check.rewrite_when, scope)
    for step in check.rewrite:
        inner = checker.with_lets(checker.each(step.each, scope, step.lets) if step.each else scope, step.lets)
        if checker.check(step.subject, inner) in ("str", "scalar") and step.action != "append":
            message = f"`{step.action}` needs a place in a file, such as a node, and not text or a number"
            raise RulecheckError(message, step.subject.place)
        for expression in (step.when, step.text, step.ahead_of):
            checker.check(expression, inner)
    checker.owner = owner


def _reject_cycles(pack: Pack, uses: dict[str, set[str]]) -> None:
    try:
        graphlib.TopologicalSorter({owner: sorted(used) for owner, used in uses.items()}).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        start = cycle[0]
        place = pack.rules[start[5:]].place if start.startswith("rule ") else pack.definitions[start].body.place
        raise RulecheckError("these depend on each other in a cycle: " + " → ".join(cycle), place) from None
