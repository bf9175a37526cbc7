"""What `explain` says of shared names, and what rule tests and load errors say of an author's mistakes."""

import json

import pytest
from conftest import MANIFEST, write

SHARED = """
    tables:
      # Functions that run text.
      banned: [eval, exec]
      spare: {a: 1.5}
    define:
      # Whether the call runs text,
      # under any alias.
      is_banned(call):
        let:
          name: call.callee
        value: name in tables.banned
      is_risky(call): is_banned(call) and is_known(call)
      count: len(tables["banned"])
    selections:
      # Calls to look at.
      risky:
        query: (call) @call
        where: is_risky(call)
"""
FILES = {
    "words/pack.toml": """
        format = 1
        name = "words"
        version = 1
        [define]
        # It has a name.
        "is_known(call)" = "call.callee != none"
        idle = "1"
    """,
    "house/pack.yaml": MANIFEST + "use: [../words]\ninclude: [shared.yaml]\n",
    "house/shared.yaml": SHARED,
    "house/rules/a.yaml": "{id: a, sites: risky, evidence: x}",
    "house/rules/b.yaml": "{id: b, query: (call) @call, where: is_banned(call), evidence: x}",
    "house/rules/count.yaml": """{id: count, where: 'rule("b").status == "FAIL"', evidence: x}""",
}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (
            "is_banned",
            [
                "definition · house/shared.yaml:8",
                "Whether the call runs text, under any alias.",
                "  value: name in tables.banned",
                "Uses: tables.banned",
                "Used by: is_risky",
                "Named by 1 rule: b",
                "Reached through others by 1 rule: a",
            ],
        ),
        ("banned", ["Functions that run text.", "  - exec", "Used by: count, is_banned"]),
        ("tables.spare", ["  a: 1.5", "No rule uses it."]),
        ("risky", ["selection · house/shared.yaml:16", "Calls to look at.", "Uses: is_risky", "Named by 1 rule: a"]),
        ("is_known", ["definition from the library words · words/pack.toml:6", "It has a name.", "Used by: is_risky"]),
        ("idle", ["  1", "No rule uses it."]),
        ("count", ["Of the same name: rulecheck explain define.count"]),
    ],
)
def test_explain_shows_a_shared_name(cli, tmp_path, name, lines):
    write(tmp_path, FILES)
    result = cli("explain", name, "--pack", "house")
    assert (result.status, [line for line in lines if line not in result.out.splitlines()]) == (0, []), result
    assert "own settings" not in result.out


def test_explain_gives_a_definitions_value_on_a_target(cli, tmp_path):
    write(tmp_path, FILES)
    assert "  count = 2" in cli("explain", "define.count", "--pack", "house", ".").out
    assert "no parameters" in cli("explain", "is_banned", "--pack", "house", ".").err
    assert "Did you mean `is_banned`" in cli("explain", "is_baned", "--pack", "house").err


def run_tests(cli, folder, test, **keys):
    rule = {"id": "r", "query": "(call) @call", "where": 'call.callee == "eval"', "evidence": "x", "tests": [test]}
    write(folder, {"house/pack.yaml": MANIFEST, "house/rules/r.yaml": json.dumps(rule | keys)})
    return cli("test", "--pack", "house")


@pytest.mark.parametrize("severity", ["fail", "info"])
def test_a_site_that_is_unknown_is_not_called_missed(cli, tmp_path, severity):
    source = "".join(f"{call}  # expect: {severity}\n" for call in ("eval('a')", "eval('../../b')", "int('a')"))
    where = 'call.callee == "eval" and target.file(call.args[0].value) == none'
    out = run_tests(cli, tmp_path, {"source": source}, where=where, severity=severity).out
    assert f"unknown: could not decide on the {severity} at example.py:2: eval('../../b')\n    because " in out
    assert "outside the target's repository" in out
    assert (out.count("missed"), f"missed: no {severity} at example.py:3" in out) == (1, True)


@pytest.mark.parametrize(
    "comment",
    [
        *("# expect: fial", "# expect: error", "# expect:", "# expects: fail", "#expect fail", "# expected: FAIL"),
        *("# exepct: warn", "# expect = fail", "# expect: fail here", "# expect: fail, warn", "# x # expect warning"),
    ],
)
def test_a_misspelt_mark_is_an_error(cli, tmp_path, comment):
    result = run_tests(cli, tmp_path, {"source": f"x = 1\nf()  {comment}\n"})
    assert (result.status, "example.py:2: `#" in result.out, "is not a mark" in result.out) == (1, True, True)


@pytest.mark.parametrize("comment", ["# expects a tensor", "# expected: 3 rows", "# except on failure", "# export"])
def test_prose_is_no_mark(cli, tmp_path, comment):
    assert "1 passed, 0 failed" in run_tests(cli, tmp_path, {"source": f"f()  {comment}\n"}).out


def test_let_says_why_it_is_not_visible_in_each(cli, tmp_path):
    result = run_tests(cli, tmp_path, {"source": "f()"}, each="item in given", let={"given": "call.args"})
    assert result.status == 2
    assert "`given` is not visible in `each`: a `let` is worked out for each item" in result.err
