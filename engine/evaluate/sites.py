"""Chooses a check's sites: runs its queries and `each` clauses, then its conditions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecheck.dsl.evaluator import Evaluator, Scope, with_lets
from rulecheck.dsl.model import Query, Rule, Stage
from rulecheck.dsl.values import UndecidedError, Unknown, doubt_of, doubted

from ..source.files import File
from ..source.languages import LANGUAGES, PatternMatch
from ..source.nodes import Span, span_of
from ..source.targets import Target


class Site(NamedTuple):
    scope: Scope
    span: Span | None
    # Set when a condition on the way here could not be worked out.
    doubt: Unknown | None = None
    # Set when not even the site's names could be bound.
    lost: bool = False


def describe(rule: Rule) -> dict[str, object]:
    return {"id": rule.id, "title": rule.title, "section": rule.section, "data": rule.data, "row": rule.row}


def rule_scope(rule: Rule) -> Scope:
    return {"this": describe(rule)} | ({"row": rule.row} if rule.row else {})


def candidates(stages: tuple[Stage, ...], start: Site, evaluator: Evaluator, target: Target) -> Iterator[Site]:
    """The sites that reach the last stage's `where`."""
    *earlier, last = stages
    sites: Iterator[Site] = iter([start])
    for stage in earlier:
        sites = accepted(stage, _bound(stage, sites, evaluator, target), evaluator)
    return _bound(last, sites, evaluator, target)


def accepted(stage: Stage, sites: Iterator[Site], evaluator: Evaluator) -> Iterator[Site]:
    for site in sites:
        value = True if site.lost or stage.where is None else evaluator.holds(stage.where, site.scope)
        if isinstance(value, Unknown):
            yield site._replace(doubt=value)
        elif value:
            yield site


def _bound(stage: Stage, sites: Iterator[Site], evaluator: Evaluator, target: Target) -> Iterator[Site]:
    for outer in sites:
        for match in matched(stage, outer, target):
            for site in _iterated(stage, match, evaluator):
                yield site._replace(scope=with_lets(site.scope, stage.lets)) if stage.lets else site


def matched(stage: Stage, site: Site, target: Target) -> Iterator[Site]:
    if stage.query is None or site.lost:
        yield site
        return
    files = target.default_files(stage.query.files, stage.query.language)
    for file in files:
        try:
            matches = _matches(stage.query, file)
        except UndecidedError as error:
            yield site._replace(doubt=error.unknown, lost=True)
            continue
        for names, doubt in matches:
            yield Site({**site.scope, **names}, span_of(list(names.values())), site.doubt if doubt is None else doubt)
        yield from _missed(site, matches)
    yield from _missed(site, files)


def _matches(query: Query, file: File) -> list[PatternMatch]:
    if query.key == "pattern":
        return LANGUAGES[query.language].patterns.find(query, file)
    found = file.matches(query.text)
    return doubted((PatternMatch(names, None) for names in found), found)


def _missed(site: Site, found: object) -> Iterator[Site]:
    """One site that stands for whatever an incomplete list lacks."""
    if (cause := doubt_of(found)) is not None:
        yield site._replace(doubt=cause, lost=True)


def _iterated(stage: Stage, site: Site, evaluator: Evaluator) -> Iterator[Site]:
    if stage.each is None or site.lost:
        yield site
        return
    clauses = stage.each.syntax[1]
    innermost_first = [name for clause in reversed(clauses) if clause[0] == "loop" for name in clause[1]]
    for scope in evaluator.bindings(clauses, site.scope):
        if isinstance(scope, Unknown):
            yield site._replace(doubt=scope, lost=True)
        else:
            placed = None if stage.query else span_of([scope[name] for name in innermost_first])
            yield site._replace(scope=scope, span=placed or site.span)
