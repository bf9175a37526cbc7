import re
import shutil

import pytest
from conftest import EXAMPLES, MANIFEST, ROOT, write

RULE = """
    id: r
    rationale: Because.
    query: (call) @call
    let: {size: 'call.arg(0).value'}
    where: call.callee == "f" and size > 8
    evidence: too big
    tests:
      - source: "f(9)  # expect: fail"
      - source: f(1)
"""
SCORED = MANIFEST + "scoring: {model: weighted}\n"


def pack_of(folder, rule=RULE, manifest=MANIFEST):
    return write(folder / "p", {"pack.yaml": manifest, "rules/r.yaml": rule})


@pytest.mark.parametrize("flags", [[], ["--toml"]])
def test_a_new_pack_passes_its_tests_and_carries_its_schemas(cli, tmp_path, flags):
    assert cli("new", "pack", "p", *flags).status == 0
    assert cli("new", "rule", "2.10", "--pack", "p", *flags).status == 0
    assert cli("test", "--pack", "p")[:2] == (0, "4 tests: 4 passed, 0 failed\n")
    assert cli("explain", "2.10", "--pack", "p").status == 0
    files = list((tmp_path / "p").rglob("*ml"))
    assert len(files) == 3
    for path in files:
        schema = re.search(r'\$schema"? ?= ?"?(\.[^"\n]+)', path.read_text())[1]
        assert (path.parent / schema).is_file()


@pytest.mark.parametrize("flags", [[], ["--toml"]])
@pytest.mark.parametrize(
    ("base", "section"),
    [("spyre", "invariants"), ("spyre", "fixtures"), ("spyre", "layout-markers"), ("pytorch-ice", "3")],
)
@pytest.mark.slow
def test_a_new_rule_passes_in_an_extending_pack(cli, base, section, flags):
    assert cli("new", "pack", "p", "--extend", base, *flags).status == 0
    assert cli("new", "rule", "mine", "--pack", "p", "--section", section, *flags)[::2] == (0, "")
    assert cli("test", "--pack", "p", "mine")[:2] == (0, "2 tests: 2 passed, 0 failed\n")


def test_a_new_rule_passes_in_a_vendored_pack(cli, tmp_path):
    shutil.copytree(ROOT / "rulepacks/spyre", tmp_path / "p")
    assert cli("new", "rule", "mine", "--pack", "p", "--section", "invariants").status == 0
    assert cli("test", "--pack", "p", "mine").status == 0


@pytest.mark.parametrize("manifest", [SCORED, MANIFEST + "language: cpp\n", MANIFEST + "files: src/**/*.py\n"])
def test_a_new_rule_fits_its_pack(cli, tmp_path, manifest):
    write(tmp_path / "p", {"pack.yaml": manifest})
    assert cli("new", "rule", "mine", "--pack", "p")[::2] == (0, "")
    assert cli("test", "--pack", "p").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pack p", "already exists"),
        ("rule r --pack p", "is taken"),
        ("rule file --pack p --toml", "already exists"),
        ("rule a/b --pack p", "cannot be an id"),
        ("rule x --pack p --section rulez", "Did you mean `rules`"),
        ("rule x --pack spyre --section invariants", "built in"),
        ("pack q --extend nothing", "no pack"),
    ],
)
def test_new_refuses_and_changes_nothing(cli, tmp_path, arguments, message):
    write(pack_of(tmp_path), {"rules/file.yaml": RULE.replace("id: r", "id: other")})
    before = sorted(tmp_path.rglob("*"))
    result = cli("new", *arguments.split())
    assert (result.status, message in result.err) == (2, True)
    assert sorted(tmp_path.rglob("*")) == before


def test_facts_of_python(cli, tmp_path):
    write(tmp_path, {"a.py": "import os.path as p\n\nx = p.join('a', 'b')\n", "bad.py": "def f(:\n"})
    out = cli("facts", "a.py:3").out
    assert "no pack" in out and "right: (call)" in out and '.callee = "os.path.join"' in out
    assert "(import_statement)" not in out and "(import_statement)" in cli("facts", "a.py").out
    assert "No node starts" in cli("facts", "a.py:2").out
    assert [cli("facts", place).status for place in ("a.py:9", "a.py:0", "b.py", "bad.py", ".")] == [2] * 5


def test_facts_of_cpp(cli, tmp_path):
    write(tmp_path, {"a.cpp": "struct A : B {\n  int f() { return g(1); }\n};\n"})
    out = cli("facts", "a.cpp:2").out
    assert "(call_expression)" in out and '.owner = "A"' in out and "cpp_calls(" in out


@pytest.mark.slow
def test_facts_at_every_line_of_a_tile_program(cli):
    path = EXAMPLES / "kernels/log_softmax/spyre.py"
    results = [cli("facts", f"{path}:{line}") for line in range(1, len(path.read_text().splitlines()) + 1)]
    assert {result.err for result in results} == {""}
    out = "".join(result.out for result in results)
    for words in ("pack spyre", "program.accesses", ".shape = [ROWS, 1]", ".dtype = fp32", "holds=-inf"):
        assert words in out


def test_explain_shows_the_clause_that_drops_a_site(cli, tmp_path):
    pack_of(tmp_path)
    write(tmp_path, {"t/a.py": "f(9)\nf(2)\ng(9)\nf(n)\n"})
    out = cli("explain", "r", "--pack", "p", "t").out
    assert "Why: Because." in out and "f(9)  # expect: fail" in out
    assert "4 candidate sites: 1 finding, 2 dropped, 1 unknown" in out
    assert re.search(r"a.py:2.*\n.*size = 2\n.*true.*\n.*size > 8 → false  ← drops it", out)
    assert re.search(r'call.callee == "f" → false  \(call.callee is "g"\)  ← drops it', out)
    assert "unknown: `n` is not a constant" in out
    assert "Did you mean `r`" in cli("explain", "rr", "--pack", "p").err


def test_explain_shows_the_filters_of_each(cli, tmp_path):
    pack_of(tmp_path, "{id: r, each: 'n in [x for x in [1, 2] if x] if n > 1', evidence: e}")
    out = cli("explain", "r", "--pack", "p", ".").out
    assert "dropped by  if n > 1\n      n = 1\n" in out and "finding  n = 2" in out


@pytest.mark.slow
def test_explain_agrees_with_every_built_in_rule(cli, spyre):
    for rule in spyre.rules:
        result = cli("explain", rule, "--pack", "spyre", EXAMPLES / "kernels/log_softmax")
        assert (result.status, result.err) == (0, "")
        assert "    error  " not in result.out
        assert not ("\nFAIL" in result.out and "candidate" not in result.out)


def test_explain_a_scored_row(cli, tmp_path):
    pack_of(tmp_path, "{id: r, let: {n: 1}, points: n}", SCORED)
    out = cli("explain", "r", "--pack", "p", ".").out
    assert "n = 1" in out and "WARN, 1 point" in out


def test_rules_says_where_each_setting_came_from(cli, tmp_path):
    write(tmp_path, {"rulecheck.toml": '[[packs]]\npack = "spyre"\nrules = {padding = "warn"}\n'})
    out = cli("rules", "--cores", "8", "--ignore", "invariants").out
    assert re.search(r"padding +warn +set by rulecheck.toml:3; spyre:correctness/padding.yaml", out)
    assert re.search(r"grid-fits-32-cores +off +set by --ignore", out)
    assert re.search(r"cores +8 +the command line", out) and re.search(r"stick_bytes +128 +default", out)


@pytest.mark.parametrize(
    ("rule", "manifest", "message"),
    [
        (RULE.replace('"f(9)  # expect: fail"', "f(2)"), MANIFEST, "no failing test"),
        (RULE.replace("- source: f(1)", ""), MANIFEST, "no passing test"),
        (RULE.partition("tests:")[0], MANIFEST, "no tests"),
        (RULE.replace("source: f(1)", "{source: f(1), files: {lib/b.txt: x, b.py: 'def ('}}"), MANIFEST, "not parse"),
        (RULE, MANIFEST.replace("id: rules", "id: rules, when: 1 > 2"), "present only when 1 > 2"),
        ("{id: r, points: 2, tests: [{source: x, points: 2}]}", SCORED, "fewer points than 2"),
        ("{id: r, points: 0, tests: [{source: x, points: 0}]}", SCORED, "where it earns points"),
    ],
)
def test_weak_tests_fail(cli, tmp_path, rule, manifest, message):
    result = cli("test", "--pack", pack_of(tmp_path, rule, manifest))
    assert (result.status, message in result.out) == (1, True)


def test_a_pack_with_no_rules_fails_and_an_unknown_rule_is_an_error(cli, tmp_path):
    write(tmp_path / "p", {"pack.yaml": MANIFEST})
    assert cli("test", "--pack", "p").status == 1
    assert cli("test", "--pack", "p", "nothing").status == 2
