"""The tests inside the built-in rule files."""

import pytest

import rulecheck
from rulecheck.authoring.coverage import untested
from rulecheck.authoring.rule_tests import rule_files, run_test
from rulecheck.dsl.loader import builtin_packs

PACKS = [rulecheck.load_pack(name) for name in builtin_packs()]
CASES = [
    pytest.param(pack, rules, test, id=f"{pack.name}/{rules[0].id}/{test.name}")
    for pack in PACKS
    for rules in rule_files(pack).values()
    for test in rules[0].tests
]


@pytest.mark.parametrize(("pack", "rules", "test"), CASES)
def test_rule(pack, rules, test):
    assert run_test(pack, rules, test).mistakes == []


@pytest.mark.parametrize("pack", PACKS, ids=lambda pack: pack.name)
def test_every_rule_is_tested_both_ways(pack):
    assert [(rule.id, lack) for rule in pack.rules.values() for lack in untested(pack, rule)] == []
