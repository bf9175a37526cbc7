import pytest
from conftest import MANIFEST, write

import rulecheck

CALLS = "id: r\nquery: (call) @call\nevidence: '{call.text}'\n"


def test_a_finding_is_placed_at_the_first_capture_in_characters(review):
    rule = "id: r\nquery: '(call function: (_) @name) @call'\nevidence: x\n"
    (finding,) = review(rule, "x = 'é€'; f(1)\n").findings
    assert (finding.line, finding.column, finding.end_column) == (1, 11, 12)


def test_at_moves_the_finding(review):
    assert review(CALLS + "at: call.arg(0)\n", "f(\n  1)\n").findings[0].line == 2


@pytest.mark.parametrize(("source", "status"), [("f(1)", "PASS"), ("f(x)", "UNKNOWN"), ("f(x)\nf(2)", "FAIL")])
def test_an_unknown_site_is_unknown_unless_another_fails(review, source, status):
    result = review(CALLS + "where: call.arg(0).value == 2\n", source)
    assert result.status == status
    assert (result.reason is not None) == (status == "UNKNOWN")


def test_info_never_changes_a_status(review):
    result = review(CALLS + "severity: info\n", "f()")
    assert (result.status, len(result.findings)) == ("PASS", 1)


def test_downgrade_makes_a_warning_and_says_why(review):
    result = review(CALLS + "downgrade: call.args and 'It has arguments.'\n", "f(1)")
    assert (result.status, result.findings[0].message) == ("WARN", "f(1) It has arguments.")


@pytest.mark.parametrize(("source", "status"), [("f()", "FAIL"), ("close()", "PASS"), ("", "FAIL")])
def test_something_must_exist_in_the_target(review, source, status):
    rule = "id: r\nquery: (call) @call\nwhere: call.callee == 'close'\nexpect: some\nevidence: nothing closes\n"
    assert review(rule, source).status == status


def test_something_must_exist_in_each_function(review):
    rule = """
        id: r
        query: (function_definition) @function
        checks:
          - {id: closes, each: call in function.calls, where: call.name == "close", expect: some,
            evidence: "{function.name}"}
    """
    assert [each.message for each in review(rule, "def a():\n  close()\ndef b():\n  f()\n").findings] == ["b"]


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ('#eq? @name "g"', ["g"]),
        ('#not-eq? @name "g"', ["f", "h1"]),
        (r'#match? @name "\w\d"', ["h1"]),
        (r'#match? @name "\\w\\d"', ["h1"]),
        ('#any-of? @name "f" "g"', ["f", "g"]),
        ('#not-any-of? @name "f" "g"', ["h1"]),
    ],
)
def test_predicates(review, predicate, expected):
    rule = f"id: r\nquery: |\n  ((call function: (_) @name) ({predicate}))\nevidence: '{{name}}'\n"
    assert [finding.message for finding in review(rule, "f()\ng()\nh1()").findings] == expected


def test_a_predicate_on_an_absent_capture_is_false(review):
    query = '((call (argument_list (integer)? @n)) @call (#eq? @n "1"))'
    result = review(f"id: r\nquery: |\n  {query}\nevidence: '{{call}}'\n", "f()\ng(1)")
    assert [finding.message for finding in result.findings] == ["g(1)"]


def test_a_file_that_only_tree_sitter_accepts_is_not_a_pass(review):
    result = review(CALLS, "def f():\nx=1")
    assert result.status == "UNKNOWN"
    assert "syntax error on line 2" in result.reason


def test_a_crashing_rule_does_not_stop_the_others(tmp_path):
    files = {"pack.yaml": MANIFEST, "rules/a.yaml": "id: a\nwhere: 1 / 0\nevidence: x\n", "rules/b.yaml": CALLS}
    (report,) = rulecheck.check(rulecheck.load_pack(write(tmp_path / "p", files)), write(tmp_path / "t", {"a.py": ""}))
    assert [rule.status for rule in report.rules] == ["ERROR", "PASS"]
    assert (report.verdict, report.exit_status) == ("UNDECIDED", 3)
