"""Follows a check's sites as `sites.py` does, but keeps those that are dropped, and the value of every clause."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.evaluator import Scope, with_lets
from rulecheck.dsl.model import Expression, Stage, Syntax
from rulecheck.dsl.values import Unknown, truth

from ..evaluate.review import Review
from ..evaluate.sites import Site, matched
from ..source.nodes import span_of
from .wording import attempt

Fate = Literal["kept", "dropped", "unknown", "error"]

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][(){}]|\b(?:for|if)\b""")


class Step(NamedTuple):
    keyword: str
    text: str
    value: Any
    # The named values that a comparison compared.
    operands: tuple[tuple[str, Any], ...] = ()
    drops: bool = False


class Trail(NamedTuple):
    site: Site
    steps: tuple[Step, ...] = ()
    fate: Fate = "kept"
    # What the innermost `each` bound.
    item: Any = None

    @property
    def has_ended(self) -> bool:
        return self.fate in ("dropped", "error") or self.site.lost


class Tracer:
    def __init__(self, review: Review) -> None:
        self.review = review

    def value(self, syntax: Syntax, scope: Scope) -> Any:
        with self.review.evaluator.budget():
            return attempt(self.review.evaluator.run, syntax, scope)

    def lets(self, names: dict[str, Expression], scope: Scope) -> tuple[Step, ...]:
        return tuple(Step("let", name, self.value(["name", name], scope)) for name in names)

    def trails(self, stages: tuple[Stage, ...], trail: Trail) -> Iterator[Trail]:
        if not stages or trail.has_ended:
            yield trail
            return
        stage = stages[0]
        clauses = list(zip(stage.each.syntax[1], _clause_texts(stage.each.text), strict=True)) if stage.each else []
        for site in matched(stage, trail.site, self.review.target):
            start = trail._replace(site=site)
            if stage.query and site.doubt is not trail.site.doubt:
                start = start._replace(steps=(*start.steps, Step(stage.query.key, "", site.doubt)), fate="unknown")
            if stage.query and stage.query.key == "pattern" and not site.lost:
                captured = (name for name in site.scope if f"${name}" in stage.query.text.replace("$...", "$"))
                start = start._replace(steps=(*start.steps, *(Step("with", n, site.scope[n]) for n in captured)))
            for bound in self._each(clauses, start, places=stage.query is None):
                yield from self.trails(stages[1:], bound if bound.has_ended else self._where(stage, bound))

    def _each(self, clauses: list[tuple[Syntax, str]], trail: Trail, places: bool) -> Iterator[Trail]:
        if not clauses or trail.has_ended:
            yield trail
            return
        (clause, text), rest = clauses[0], clauses[1:]
        if clause[0] == "condition":
            tested = self.tested("if", clause[1], text, trail)
            # Unlike a `where`, an `if` that is unknown ends the site.
            is_lost = isinstance(truth(self.value(clause[1], trail.site.scope)), Unknown)
            yield from self._each(rest, tested._replace(site=tested.site._replace(lost=is_lost)), places)
            return
        with self.review.evaluator.budget():
            scopes = attempt(list, self.review.evaluator.bindings([clause], trail.site.scope))
        for scope in scopes if isinstance(scopes, list) else [scopes]:
            if isinstance(scope, dict):
                items = [scope[name] for name in clause[1]]
                site = trail.site._replace(scope=scope, span=(places and span_of(items)) or trail.site.span)
                yield from self._each(
                    rest, trail._replace(site=site, item=dict(zip(clause[1], items, strict=True))), places
                )
            else:
                steps = (*trail.steps, Step("each", text, scope))
                yield Trail(trail.site._replace(lost=True), steps, "unknown" if isinstance(scope, Unknown) else "error")

    def _where(self, stage: Stage, trail: Trail) -> Trail:
        scope = with_lets(trail.site.scope, stage.lets)
        trail = trail._replace(site=trail.site._replace(scope=scope), steps=trail.steps + self.lets(stage.lets, scope))
        return self.tested("where", stage.where.syntax, stage.where.text, trail) if stage.where else trail

    def tested(self, keyword: str, syntax: Syntax, text: str, trail: Trail) -> Trail:
        """The trail after one condition, with a step for each operand of its `and` or `or`."""
        scope = trail.site.scope
        whole = self.value(syntax, scope)
        fate = trail.fate
        whole = whole if isinstance(whole, EvaluationError) else truth(whole)
        if isinstance(whole, EvaluationError | Unknown):
            fate = "unknown" if isinstance(whole, Unknown) else "error"
        elif not whole:
            fate = "dropped"
        parts = zip(syntax[1], syntax[2], strict=True) if syntax[0] in ("and", "or") else [(syntax, text)]
        steps: list[Step] = []
        for part, words in parts:
            value = self.value(part, scope)
            is_false = truth(value) is False
            drops = fate == "dropped" and is_false and (syntax[0] == "or" or not any(step.drops for step in steps))
            if isinstance(value, EvaluationError) and fate != "error":
                continue  # An earlier operand guards this one, so the rule never evaluates it.
            steps.append(Step(syntax[0] if steps else keyword, words, value, self._operands(part, scope), drops))
        return trail._replace(steps=(*trail.steps, *steps), fate=fate)

    def _operands(self, syntax: Syntax, scope: Scope) -> tuple[tuple[str, Any], ...]:
        if syntax[0] == "not":
            return self._operands(syntax[1], scope)
        sides = [syntax[1], *syntax[3]] if syntax[0] == "compare" else []
        named = [(_spelling(side), side) for side in sides if side[0] not in ("constant", "list", "negative")]
        return tuple((name, self.value(side, scope)) for name, side in named if name not in scope)


def _spelling(syntax: Syntax) -> str:
    """Enough of an operand to tell which one it is."""
    match syntax:
        case ["name", name]:
            return str(name)
        case ["attribute", owner, name]:
            return f"{_spelling(owner)}.{name}"
        case ["call", name, *_]:
            return f"{name}(…)"
        case ["method", owner, name, *_]:
            return f"{_spelling(owner)}.{name}(…)"
        case ["index" | "slice", owner, *_]:
            return f"{_spelling(owner)}[…]"
    return "(…)"


def _clause_texts(binders: str) -> list[str]:
    """The text of an `each`, cut at every `for` and `if` outside brackets and quotes."""
    texts, depth, start = [], 0, 0
    for token in _TOKEN.finditer(binders):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 and token[0] in ("for", "if") and not binders[: token.start()].endswith("."):
            texts.append(binders[start : token.start()])
            start = token.end()
    return [*texts, binders[start:]]
