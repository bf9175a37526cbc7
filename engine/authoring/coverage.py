"""What a rule's tests claim, what they leave unshown, and the report of `rulecheck test`."""

from __future__ import annotations

from collections.abc import Iterator

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack, Rule, RuleTest
from rulecheck.dsl.standard import plural

from ..options.jobs import rules_named
from ..render.painting import Painter
from .marks import MARK
from .rule_tests import expected_points, files_of, run_tests


def claim(pack: Pack, rule: Rule, test: RuleTest) -> str | int | None:
    """`fails`, `passes`, or a scored row's points. None for a test of anything else, such as an UNKNOWN."""
    if pack.scored:
        points = expected_points(test, [rule.id]).get(rule.id)
        return points if isinstance(points, int) else None
    try:
        lines = [line for text in files_of(pack, test).values() for line in text.split("\n")]
    except RulecheckError:
        return None
    marks = {found[1].lower() for found in map(MARK.search, lines) if found}
    status = test.spec.get("status")
    if status in ("FAIL", "WARN") or marks & {"fail", "warn", rule.severity}:
        return "fails"
    return "passes" if status in (None, "PASS") and "unknown" not in marks else None


def untested(pack: Pack, rule: Rule) -> Iterator[str]:
    claims = {claim(pack, rule, test) for test in rule.tests}
    if not rule.tests:
        yield "no tests: add `tests`, with one that it passes and one that it does not"
    elif pack.scored:
        earned = {points for points in claims if isinstance(points, int)}
        if not any(earned):
            yield "no passing test: add one where it earns points"
        elif len(earned) < 2:
            yield f"no failing test: add one where it earns fewer points than {max(earned)}"
    else:
        if "fails" not in claims:
            yield f"no failing test: add one with a line marked `# expect: {rule.severity}`"
        if "passes" not in claims:
            yield "no passing test: add one with no line marked"


def examine(packs: list[Pack], names: list[str], paint: Painter) -> tuple[bool, list[str]]:
    """Whether the named rules, or all of them, pass tests that show both outcomes; and the lines that say so."""
    if not names and all(pack.is_library and (pack.definitions or pack.tables) for pack in packs):
        return True, [paint(f"{pack.name} is a library: it loads, and has no rules to test", "pass") for pack in packs]
    named = {rule for item in names for name in item.split(",") for rule in rules_named(name, packs)}
    chosen = [(pack, rule) for pack in packs for rule in pack.rules.values() if not names or rule.id in named]
    outcomes = [outcome for pack in packs for outcome in run_tests(pack, named if names else pack.rules)]
    failed = [(f"{each.place}: {each.rule}: {each.name}", each.mistakes) for each in outcomes if each.mistakes]
    lacking = [(f"{rule.place}: {rule.id}", lacks) for pack, rule in chosen if (lacks := list(untested(pack, rule)))]
    lines = []
    for heading, mistakes in failed + lacking:
        lines += [paint(heading, "strong"), *(paint(f"  {mistake}", "plain") for mistake in mistakes)]
    summary = f"{plural(outcomes, 'test')}: {len(outcomes) - len(failed)} passed, {len(failed)} failed"
    summary += f"; {plural(lacking, 'rule')} not tested both ways" if lacking else ""
    others = {rule.place.path for pack in packs for rule in pack.rules.values()} - {
        rule.place.path for _, rule in chosen
    }
    warnings = {warning for pack in packs for warning in pack.warnings if warning.place.path not in others}
    summary += f"; {plural(len(warnings), 'warning')} of something that cannot fire" if warnings else ""
    passed = bool(outcomes) and not failed and not lacking and not warnings
    return passed, [*lines, paint(summary if chosen else "no tests: there are no rules", "pass" if passed else "fail")]
