"""The tests inside the built-in rule files, and the benchmark's kernels."""

import subprocess
import sys

import pytest
from conftest import ROOT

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


def test_every_seeded_defect_is_caught_and_no_sound_rewrite_fails():
    run = subprocess.run([sys.executable, ROOT / "benchmarks/accuracy.py"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
