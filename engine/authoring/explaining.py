"""`rulecheck explain`: what a rule is for, and what it made of each site."""

from __future__ import annotations

import difflib
import textwrap
from collections import Counter
from collections.abc import Iterator

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.evaluator import Scope, with_lets
from rulecheck.dsl.model import Check, Pack, Rule, RuleTest, Scoring
from rulecheck.dsl.standard import plural
from rulecheck.dsl.values import Unknown

from ..evaluate.review import Review
from ..evaluate.sites import Site, rule_scope
from ..options.jobs import Job
from ..options.settings import Settings
from ..render.painting import WIDTH, Painter, wrapped
from ..render.summary import shown_status
from ..rewrite.cures import cured
from ..source.targets import as_words
from .coverage import claim
from .listing import level_of, source_of
from .rule_tests import before_and_after, files_of, section_of
from .shared_names import Shared, shared_in
from .tracing import Step, Tracer, Trail
from .wording import brief, spelled

_EXAMPLE_LINES = 12
_STYLES = {"finding": "fail", "found": "pass", "dropped": "quiet", "unknown": "UNKNOWN", "error": "ERROR"}


def find_subject(name: str, jobs: list[Job]) -> tuple[Job, Rule | Shared]:
    """A rule comes before a shared name."""
    for job in jobs:
        if name in job.pack.rules:
            return job, job.pack.rules[name]
    shared = [(job, each) for job in jobs for each in shared_in(job.pack)]
    if found := next(((job, each) for job, each in shared if each.is_called(name)), None):
        return found
    rules = [rule for job in jobs for rule in job.pack.rules]
    advice = suggestion(name, [*rules, *(each.label if "." in name else each.name for _, each in shared)])
    raise RulecheckError(f"unknown rule `{name}`.{advice or ' `rulecheck rules` lists them.'}")


def namesakes(pack: Pack, subject: Rule | Shared) -> Iterator[str]:
    name = subject.id if isinstance(subject, Rule) else subject.name
    for other in (each for each in shared_in(pack) if each.name == name and each != subject):
        yield f"Of the same name: rulecheck explain {other.kind}.{name}"


def describe_rule(pack: Pack, rule: Rule, settings: Settings, paint: Painter) -> Iterator[str]:
    yield paint(rule.id if rule.title == rule.id else f"{rule.id}: {rule.title}", "strong")
    yield paint(f"{level_of(pack, rule, settings)} · section {rule.section} · {source_of(pack, rule)}", "quiet")
    fixes = dict.fromkeys([rule.fix, *(check.fix.text for check in rule.checks if check.fix)])
    for label, text in (("Why", rule.rationale), *(("Fix", fix) for fix in fixes)):
        if text:
            yield from ("", *wrapped(" ".join(text.split()), f"{label}: ", "     "))
    examples: dict[str | int | None, RuleTest] = {}
    for test in rule.tests:
        examples.setdefault(claim(pack, rule, test), test)
    for claimed in sorted(filter(lambda each: each is not None, examples), key=str):
        label = f"Earns {claimed}" if isinstance(claimed, int) else str(claimed).capitalize()
        yield from ("", paint(f"{label}: {examples[claimed].name}", "strong"))
        lines = list(_example(pack, examples[claimed]))
        rest = [f"… {len(lines) - _EXAMPLE_LINES} more lines"] * (len(lines) > _EXAMPLE_LINES)
        yield from (paint(f"  {line}".rstrip(), "plain") for line in lines[:_EXAMPLE_LINES] + rest)
    if any(check.rewrite for check in rule.checks):
        yield from _cure(pack, rule, paint)


def _cure(pack: Pack, rule: Rule, paint: Painter) -> Iterator[str]:
    """What the first test that is rewritten shows."""
    test = next((test for test in rule.tests if test.spec.get("after")), None)
    yield from ("", paint("Cured by --fix" + (f": {test.name}" if test else ""), "strong"))
    before, after = before_and_after(pack, test) if test else ({}, {})
    for path, text in after.items():
        changes = list(difflib.unified_diff(before.get(path, "").splitlines(), text.splitlines(), n=0))[2:]
        yield from [paint(f"  {path}:", "plain")] if changes else []
        yield from (paint(f"    {line[0]} {line[1:]}".rstrip(), "plain") for line in changes if line[0] in "+-")


def _example(pack: Pack, test: RuleTest) -> Iterator[str]:
    """A test's source; or, where it starts from a sample, how it differs."""
    if set(test.spec) & {"source", "sample", "files", "edit"} == {"source"}:
        yield from test.spec["source"].splitlines()
        return
    samples = as_words(test.spec.get("sample"))
    before = {path: text for name in samples for path, text in pack.samples.get(name, {}).items()}
    after = files_of(pack, test) if all(name in pack.samples for name in samples) else {}
    if samples:
        yield f"the sample {' + '.join(samples)}" + (", as it is" if before == after else ", with:")
    for path in (path for path in before | after if before.get(path) != after.get(path)):
        yield f"{path}:" if path in after else f"{path} deleted"
        if path in before and path in after:
            changes = difflib.ndiff(before[path].splitlines(), after[path].splitlines())
            yield from (f"  {line[0]} {line[1:].strip()}" for line in changes if line[0] in "+-")
        elif path in after:
            yield from textwrap.indent(after[path], "  ").splitlines()


def explain_targets(job: Job, rule: Rule, paint: Painter) -> Iterator[str]:
    for location in job.locations:
        review = Review(job.pack, location, job.settings)
        review.require_reviewable()
        yield from _explain(review, rule, paint)


def _explain(review: Review, rule: Rule, paint: Painter) -> Iterator[str]:
    tracer, scope, section = Tracer(review), rule_scope(rule), section_of(review.pack, rule)
    yield from ("", paint(f"On {review.target.path}", "strong"))
    gate = Trail(Site(scope, None))
    for keyword, condition in (("when", section.when), ("applies", section.applies), ("applies", rule.applies)):
        if condition and not gate.has_ended:
            gate = tracer.tested(keyword, condition.syntax, condition.text, gate)
    yield from _steps(gate.steps, "  ", paint)
    if section.when and review.plain_value(section.when) is False:
        yield from ("", f"{paint('N/A', 'N/A')}: the report leaves out the section {paint(section.id, 'plain')}")
        return
    if rule.scoring and not gate.has_ended:
        yield from _steps(tuple(_row_steps(tracer, rule.scoring, scope)), "  ", paint)
    for check in () if gate.has_ended else rule.checks:
        yield from _check(check, list(tracer.trails(check.stages, Trail(Site(scope, None)))), paint)
    mistakes: list[str] = []
    result = cured(review, review.result(rule), mistakes)
    earned = "" if result.points is None else f", {plural(result.points, 'point')}"
    earned += ", from the answers file" * result.answered
    summary = result.reason or result.note or plural(result.findings, "finding")
    status = shown_status(result)
    first, *rest = wrapped(f"{status}{earned}: {summary}", "", "  ")
    yield from ("", paint(status, status) + first.removeprefix(status), *rest)
    for finding in () if rule.scoring else result.findings:
        waived = f" (waived: {finding.waiver})" if finding.waiver else ""
        yield from wrapped(f"{finding.path}:{finding.line}: {finding.message}{waived}", "  ", "    ")
        for edit in finding.edits:
            stretch = f"{edit.path}:{edit.line}:{edit.column}-{edit.end_line}:{edit.end_column}"
            yield paint(f"    cure: {stretch} becomes {edit.text!r}", "plain")
    for mistake in mistakes:
        yield from wrapped(mistake, "  ", "    ")


def _row_steps(tracer: Tracer, scoring: Scoring, scope: Scope) -> Iterator[Step]:
    for step in tracer.review.pack.before_rows:
        if isinstance(earlier := tracer.value(step.syntax, {"row": None, **scope}), dict):
            yield Step("before", step.text, earlier)
            return
    scope = with_lets(scope, scoring.lets)
    yield from tracer.lets(scoring.lets, scope)
    yield Step("points", scoring.points.text, tracer.value(scoring.points.syntax, scope))


def _check(check: Check, trails: list[Trail], paint: Painter) -> Iterator[str]:
    kept = "found" if check.must_exist else "finding"
    fates = [kept if trail.fate == "kept" else trail.fate for trail in trails]
    tally = ", ".join(plural(n, fate) if fate == "finding" else f"{n} {fate}" for fate, n in Counter(fates).items())
    name = (f"check {check.id}: " if check.id else "") + plural(trails, "candidate site")
    yield ""
    yield "  " + paint(name + (" (one must be found)" if check.must_exist else ""), "strong") + (tally and f": {tally}")
    if not trails:
        for stage in check.stages:
            for keyword, source in ((stage.query.key if stage.query else "", stage.query), ("each", stage.each)):
                yield from wrapped(f"{keyword} {' '.join(source.text.split())}", "    ", "      ") if source else ()
        yield "    This selects nothing here. `rulecheck facts FILE:LINE` shows what there is to select."
    # Sites that fall at their first clause are many and alike, so they get one line each.
    early: dict[str, list[Trail]] = {}
    for trail, fate in zip(trails, fates, strict=True):
        steps = trail.steps
        if steps and steps[0].drops and (len(steps) == 1 or (steps[0].keyword, steps[1].keyword) == ("if", "and")):
            early.setdefault(f"{steps[0].keyword} {brief(steps[0].text, WIDTH)}", []).append(trail)
            continue
        yield f"    {paint(fate, _STYLES[fate])}  {paint(_label(trail), 'plain')}"
        yield from _steps(trail.steps, "      ", paint)
    for clause, dropped in early.items():
        yield f"    {paint('dropped', 'quiet')} by  {paint(clause, 'plain')}"
        yield from (paint(f"      {_label(trail)}{_compared(trail.steps[0])}", "plain") for trail in dropped)


def _label(trail: Trail) -> str:
    span = trail.site.span
    if span and span.end:
        unplaced = {name: item for name, item in (trail.item or {}).items() if isinstance(item, str | int | float)}
        return "  ".join([span.place, spelled(span), *(f"{name} = {spelled(item)}" for name, item in unplaced.items())])
    return ", ".join(f"{name} = {spelled(item)}" for name, item in (trail.item or {}).items()) or "the target"


def _compared(step: Step) -> str:
    known = [f"{name} is {spelled(value, 1)}" for name, value in step.operands if not isinstance(value, Unknown)]
    return f"  ({', '.join(known)})" if known else ""


def _steps(steps: tuple[Step, ...], indent: str, paint: Painter) -> Iterator[str]:
    width = max([len("where"), *(len(step.keyword) for step in steps)])
    for step in steps:
        joint = "=" if step.keyword == "let" else "→"
        text = f"{brief(step.text, WIDTH)} {joint} {spelled(step.value)}{_compared(step)}"
        lines = wrapped(text, f"{indent}{step.keyword:{width}} ", indent + " " * (width + 3))
        yield from lines[:-1]
        yield lines[-1] + paint("  ← drops it" * step.drops, "WARN")
