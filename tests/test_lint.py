import json

import pytest
from conftest import EXAMPLES, MANIFEST, write

import rulecheck

TABLES = """
tables:
  dialect: {decorators: [triton.jit], namespace: triton.language}
  aliases: {triton.language.core: triton.language}
  operations:
    triton.language.load: {kind: load, params: [pointer, mask, other]}
    triton.language.trans: {kind: permute, params: [input, "*dims"]}
define:
  dots: '["tl.dot"]'
  memory: '["load", "copy"]'
  is_dot(each): each.kind == "Dot"
  is_deployment(each): each.kind == "Deployment"
"""
CALLS = "x in calls(target.main)"
OPERATIONS = "program in programs(target.main) for x in program.operations"
DEAD = 'id: r\neach: x in calls(target.file("a.py"))\nwhere: x.callee == "tl.dot" or x.name == "f"\nevidence: found\n'


@pytest.fixture
def warnings_of(make_pack):
    def load(each, where, manifest=TABLES):
        pack = make_pack(json.dumps({"id": "r", "each": each, "where": where, "evidence": "found"}), manifest)
        return [warning.message for warning in pack.warnings]

    return load


@pytest.mark.parametrize(
    ("each", "where", "meant"),
    [
        (CALLS, 'x.callee == "tl.dot"', "triton.language.dot"),
        (CALLS, '"np.load" != x.resolved', "numpy.load"),
        (CALLS, 'x.callee in ["open", "tl.dot"]', "triton.language.dot"),
        (CALLS, "x.callee in dots", "triton.language.dot"),
        (CALLS, '"tl.dot" in [each.callee for each in x.calls]', "triton.language.dot"),
        (CALLS, 'x.callee.startswith("tl.")', "triton.language."),
        (CALLS, 'x.derives_from(["tl.program_id"])', "triton.language.program_id"),
        (CALLS, 'x.callee == "triton.language.core.load"', "triton.language.load"),
        (CALLS, 'x.arg("maks")', "mask"),
        (CALLS, 'x.callee == "triton.language.load" and x.arg("masks")', "mask"),
        (CALLS, 'x.kind == "Call"', "call"),
        (CALLS, 'python_object(x).body == "emtpy"', "empty"),
        (CALLS, 'x.file.language == "Python"', "python"),
        (CALLS, 'target.files("./src/*.py")', "/src/*.py"),
        (OPERATIONS, 'x.kind == "Dot"', "dot"),
        (OPERATIONS, "is_dot(x)", "dot"),
        (OPERATIONS, 'x.arg("maks")', "mask"),
        (OPERATIONS, 'x.name == "tl.load"', "triton.language.load"),
    ],
)
def test_text_that_cannot_fit_is_warned_of(warnings_of, each, where, meant):
    [warning] = warnings_of(each, where)
    assert f"Did you mean `{meant}`" in warning


@pytest.mark.parametrize(
    ("each", "where"),
    [
        (CALLS, 'x.callee in ["triton.language.atomic_add", "desc.load", "eval"]'),
        (CALLS, 'x.callee in ["tl.dot", "triton.language.dot"]'),
        (CALLS, 'x.text.startswith("tl.dot") or "tl.dot" in x.text'),
        (CALLS, 'x.arg("eviction_policy") or x.arg("dim") or x.arg("mask")'),
        (CALLS, 'x.callee == "images.blend" and x.arg("maks")'),
        (CALLS, 'x.kind + "s" == "calls" or (x.kind if x.args else "bare") == "bare"'),
        (CALLS, 'is_deployment(data(target.file("a.yaml")).value)'),
        (OPERATIONS, 'x.kind in memory or x.kind.startswith("re") or "o" in x.kind'),
    ],
)
def test_what_can_fire_is_left_alone(warnings_of, each, where):
    assert warnings_of(each, where) == []


def test_two_mistakes_in_one_rule_are_both_named(warnings_of):
    assert len(warnings_of(CALLS, 'x.callee == "tl.load" and x.arg("maks")')) == 2


def test_programs_need_a_dialect(warnings_of):
    [warning] = warnings_of("x in programs(target.main)", "true", manifest="")
    assert "use: [triton]" in warning


@pytest.mark.parametrize(
    ("rule", "manifest", "file", "line"),
    [("files: [./src/*.py]\n", "", "rule.yaml", 4), ("", "files: ./src/*.py\n", "pack.yaml", 5)],
)
def test_a_glob_that_starts_with_a_dot(make_pack, rule, manifest, file, line):
    [(place, message)] = make_pack(f"id: r\nquery: (call) @c\nevidence: found\n{rule}", manifest).warnings
    assert place.path.endswith(file)
    assert place.line == line
    assert "`/src/*.py`" in message


def test_a_rule_that_no_section_reads_is_found_also_when_the_pack_is_cached(tmp_path, make_pack):
    rule = "id: r\nwhere: true\nevidence: found\n"
    assert make_pack(rule).warnings == ()
    others = {".drafts/a.yaml": rule, "ci.yaml": "id: 3\n", "inner/pack.yaml": MANIFEST, "inner/rules/a.yaml": rule}
    write(tmp_path / "pack", {"rule/a.yaml": f"# Soon\n{rule}", **others})
    [(place, message)] = make_pack(rule).warnings
    assert (place.path, place.line) == (str(tmp_path / "pack/rule/a.yaml"), 2)
    assert "Move it into `rules/`" in message


def test_a_pack_with_no_rules(tmp_path):
    [warning] = rulecheck.load_pack(write(tmp_path / "pack", {"pack.yaml": MANIFEST})).warnings
    assert "pack.yaml:4: the pack has no rules" in str(warning)


def test_warnings_go_to_stderr_on_every_load_and_name_the_file_as_the_user_does(cli, tmp_path):
    write(tmp_path, {"pack/pack.yaml": MANIFEST, "pack/rules/r.yaml": DEAD, "code/a.py": "g()\n"})
    for pack in ("pack", tmp_path / "pack"):
        result = cli("check", "--pack", pack, "code", "--format", "json")
        assert (result.status, len(result.reports)) == (0, 1)
        assert result.err.startswith(f"warning: {pack}/rules/r.yaml:3: no name resolves to `tl.dot`")


@pytest.mark.parametrize(("callee", "status"), [("tl.dot", 1), ("triton.language.dot", 0)])
def test_the_test_command_fails_on_a_warning(cli, tmp_path, callee, status):
    tests = "tests:\n- files: {a.py: 'f()  # expect: fail'}\n- files: {a.py: g()}\n"
    write(tmp_path, {"pack/pack.yaml": MANIFEST, "pack/rules/r.yaml": DEAD.replace("tl.dot", callee) + tests})
    result = cli("test", "--pack", "pack")
    assert "2 passed, 0 failed" in result.out
    assert result.status == status


@pytest.mark.parametrize("pack", ["spyre", "pytorch-ice", EXAMPLES / "packs/web-service"])
def test_our_own_packs_have_no_warnings(pack):
    assert rulecheck.load_pack(pack).warnings == ()
