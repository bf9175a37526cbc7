"""Packs that `use` others, and the built-in `triton` library."""

import pytest
from conftest import EXAMPLES, write

import rulecheck

KERNEL = """
    import triton
    import triton.language as tl

    @triton.jit
    def count(x_ptr, BLOCK: tl.constexpr):
        tl.{}(x_ptr + tl.arange(0, BLOCK), 1)
"""
NO_ATOMICS = """
    id: no-atomics
    each: op in operations("store")
    where: '"atomic_" in op.name'
    evidence: "`{op.name}` shares an output"
    tests:
      - source: |
          @triton.jit
          def count(x_ptr):
              tl.atomic_add(x_ptr, 1)  # expect: fail
      - source: |
          @triton.jit
          def count(x_ptr):
              tl.store(x_ptr, 1)
"""


def manifest(name, *lines):
    return "\n".join(["format: 1", f"name: {name}", "version: 1", *lines, ""])


def packs(folder, **bodies):
    return write(folder, {f"{name}/pack.yaml": manifest(name, body) for name, body in bodies.items()})


def verdicts(result):
    return {report["target"]: report["verdict"] for report in result.reports}


@pytest.fixture
def team(tmp_path):
    files = {
        "team/pack.yaml": manifest("team", "use: [triton]"),
        "team/rules/no-atomics.yaml": NO_ATOMICS,
        "src/bad.py": KERNEL.format("atomic_add"),
        "src/good.py": KERNEL.format("store"),
        "src/deep/also.py": KERNEL.format("store"),
        "src/plain.py": "print(1)",
    }
    return write(tmp_path, files) / "team"


def test_four_lines_and_a_rule_review_every_file_that_holds_a_kernel(cli, team):
    result = cli("-p", "team", "src", "-f", "json")
    assert verdicts(result) == {"src/bad.py": "FAIL", "src/good.py": "PASS", "src/deep/also.py": "PASS"}
    assert verdicts(cli("-p", "team", "src/good.py", "-f", "json")) == {"src/good.py": "PASS"}
    assert cli("test", "-p", "team")[:2] == (0, "2 tests: 2 passed, 0 failed\n")
    assert "team 1, uses triton: 1 rule" in cli("rules", "-p", "team").out


def test_a_changed_file_stands_for_itself(cli, team):
    result = cli("-p", "team", "--changed", "src/bad.py", "src/plain.py", "-f", "json")
    assert verdicts(result) == {"src/bad.py": "FAIL"}


def test_a_folder_with_no_kernel_is_an_error(cli, team):
    result = cli("-p", "team", EXAMPLES / "service")
    assert (result.status, "no kernel in or below" in result.err, "*.py" in result.err) == (2, True, True)


def test_a_file_that_cannot_be_read_may_hold_a_kernel(cli, team, tmp_path):
    write(tmp_path, {"src/deep/broken.py": KERNEL.format("atomic_add").replace("def count(", "def count((")})
    assert cli("-p", "team", "src/deep").status in (2, 3)


def test_the_first_new_rule_makes_the_rules_folder(cli, tmp_path):
    packs(tmp_path, team="use: [triton]")
    assert cli("new", "rule", "mine", "-p", "team").status == 0
    assert list(rulecheck.load_pack("team").rules) == ["mine"]
    assert cli("test", "-p", "team")[:2] == (0, "2 tests: 2 passed, 0 failed\n")


def test_a_library_reviews_nothing(cli, team):
    result = cli("-p", "triton", "src")
    assert (result.status, result.out, "has no rules" in result.err) == (2, "", True)
    with pytest.raises(rulecheck.RulecheckError, match="has no rules"):
        rulecheck.check(rulecheck.load_pack("triton"), "src")
    assert cli("test", "-p", "triton").status == 0
    assert "operations(kind)" in cli("rules", "-p", "triton").out


def test_a_pack_of_the_users_named_like_a_library_is_still_found(cli, team):
    team.rename("triton")
    write(team.parent, {"triton/pack.yaml": manifest("mine")})
    write(team.parent, {"triton/rules/no-atomics.yaml": "{id: any-call, query: (call) @call, evidence: found}"})
    assert list(rulecheck.load_pack("triton").rules) == ["any-call"]


def test_a_used_pack_gives_no_rules_and_no_report_settings(tmp_path):
    body = "verdicts: {pass: FINE}\nmetadata: {a: 1}\ndefine: {b: param.c}\nparameters: {c: {default: 2}}"
    write(packs(tmp_path, other=body, own="use: [../other]"), {"other/rules/r.yaml": "{id: r, where: b, evidence: e}"})
    pack = rulecheck.load_pack(tmp_path / "own")
    assert (pack.rules, pack.metadata, "verdicts" in pack.settings) == ({}, {}, False)
    assert (list(pack.definitions), pack.parameters["c"].default) == (["b"], 2)


@pytest.mark.parametrize("name", ["spyre", "pytorch-ice"])
def test_a_built_in_pack_can_be_used(tmp_path, name):
    pack = rulecheck.load_pack(packs(tmp_path, own=f"use: [{name}]") / "own")
    assert (pack.rules, pack.tables) == ({}, rulecheck.load_pack(name).tables)


def test_a_definition_of_a_library_is_checked_once_it_is_reached(tmp_path):
    packs(tmp_path, common="define: {a: misspelt}", own="use: [../common]\ndefine: {b: a}")
    with pytest.raises(rulecheck.RulecheckError, match=r"common/pack.yaml:4: .*`misspelt`"):
        rulecheck.load_pack(tmp_path / "own")


def test_precedence(tmp_path):
    packs(
        tmp_path,
        low="tables: {t: {a: low, b: low, c: low, d: low, e: low}}\ndefine: {f(x): 1}",
        first="use: [../low]\ntables: {t: {b: first, c: first, d: first, e: first}}",
        second="use: [../low]\ntables: {t: {c: second, d: second, e: second}}",
        base="tables: {t: {d: base, e: base}}",
        own="extend: ../base\nuse: [../first, ../second]\ntables: {t: {e: own}}\ndefine: {f(y): 2}",
    )
    pack = rulecheck.load_pack(tmp_path / "own")
    assert pack.tables["t"] == {"a": "low", "b": "first", "c": "second", "d": "base", "e": "own"}
    assert pack.definitions["f"].body.text == "2"


@pytest.mark.parametrize(
    ("bodies", "words"),
    [
        ({"own": "use: [tritn]"}, r"own/pack.yaml:4: no pack `tritn`.* Did you mean `triton`"),
        ({"own": "use: triton"}, "`use` must be a list"),
        ({"own": "use: [.]"}, "cycle"),
        ({"own": "use: [../a]", "a": "use: [../b]", "b": "use: [../a]"}, "b/pack.yaml:4: packs use each other"),
        ({"own": "use: [../a]", "a": "extend: ../own"}, "cycle"),
        ({"own": "use: [../far/away]", "far/away": ""}, "cannot use .* beside the pack or in its repository"),
        ({"own": "use: [../a, ./a]", "a": "", "own/a": ""}, "two libraries are in folders named `a`"),
    ],
)
def test_mistakes(tmp_path, bodies, words):
    write(tmp_path, {f"{folder}/pack.yaml": manifest("any", body) for folder, body in bodies.items()})
    with pytest.raises(rulecheck.RulecheckError, match=words):
        rulecheck.load_pack(tmp_path / "own")


def test_a_link_in_libraries_cannot_lead_away(tmp_path):
    write(tmp_path, {"far/away/pack.yaml": manifest("away"), "own/pack.yaml": manifest("own", "use: [triton]")})
    (tmp_path / "own/libraries").mkdir()
    (tmp_path / "own/libraries/triton").symlink_to(tmp_path / "far/away")
    with pytest.raises(rulecheck.RulecheckError, match="cannot use"):
        rulecheck.load_pack(tmp_path / "own")


def test_a_change_to_a_library_is_checked_despite_the_cache(tmp_path):
    packs(tmp_path, common="define: {a: 1}", own="use: [../common]\ndefine: {b: a}")
    rulecheck.load_pack(tmp_path / "own")
    packs(tmp_path, common="define: {renamed: 1}")
    with pytest.raises(rulecheck.RulecheckError, match="`a`"):
        rulecheck.load_pack(tmp_path / "own")


def test_the_triton_library_says_nothing_of_spyre():
    files = rulecheck.load_pack("triton").folder.glob("*.yaml")
    assert {"spyre" in path.read_text().lower() for path in files} == {False}
