"""A pack that extends another."""

import pytest
from conftest import write

import rulecheck

BASE = """
format: 1
name: base
version: 1
sections: [{id: rules, title: Rules}]
parameters:
  mood: {default: calm, choices: [calm, stern], help: How to say it.}
tables:
  words: {one: a, two: b}
  items: [1, 2]
define:
  shout(text): text + "!"
  label: tables.words.one + tables.words.two
verdicts: {pass: GOOD, fail: BAD}
"""
RULE = "id: {}\nwhere: true\nevidence: '{{param.mood}} {{label}} {{len(tables.items)}} {{shout(\"x\")}}'\n"


def manifest(name, base, more=""):
    return f"format: 1\nname: {name}\nversion: 2\nextend: {base}\n{more}"


@pytest.fixture
def extend(tmp_path):
    write(tmp_path, {"base/pack.yaml": BASE, "base/rules/old.yaml": RULE.format("old"), "target/a.py": ""})

    def load(more="", files=None, base="../base"):
        files = {"pack.yaml": manifest("child", base, more), **(files or {})}
        return rulecheck.load_pack(write(tmp_path / "child", files))

    return load


def test_rules_join_old_and_new_sections(extend):
    pack = extend("sections: [{id: more}]", {"rules/a.yaml": RULE.format("a"), "more/b.yaml": RULE.format("b")})
    sections = [(section.title, [rule.id for rule in section.rules]) for section in pack.sections]
    assert sections == [("Rules", ["old", "a"]), ("more", ["b"])]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("", "calm ab 2 x!"),
        ("parameters: {mood: {default: stern}}", "stern ab 2 x!"),
        ("tables: {words: {two: z}, items: [7]}", "calm az 1 x!"),
        ("define:\n  shout(word): word + '?'", "calm ab 2 x?"),
    ],
)
def test_overrides_reach_the_base_rules(extend, tmp_path, more, message):
    report = rulecheck.check(extend(more), tmp_path / "target")[0]
    assert next(report.rules).findings[0].message == message


def test_what_is_not_overridden_is_kept(extend, tmp_path):
    pack = extend("parameters: {mood: {default: stern}}\nverdicts: {pass: FINE}")
    assert (pack.parameters["mood"].choices, pack.parameters["mood"].help) == (("calm", "stern"), "How to say it.")
    report = rulecheck.check(pack, tmp_path / "target")[0]
    assert (report.pack, report.verdict) == ("child", "BAD")


def test_the_last_of_three_packs_wins(extend, tmp_path):
    write(tmp_path, {"middle/pack.yaml": manifest("middle", "../base", "define:\n  shout(word): word + '?'")})
    pack = extend("define:\n  shout(text): text + '.'", base="../middle")
    assert pack.definitions["shout"].body.text == "text + '.'"


@pytest.mark.parametrize(
    ("files", "base", "words"),
    [
        ({"rules/mine.yaml": RULE.format("old")}, "../base", r"mine.yaml:1: duplicate id `old`.*base/rules/old.yaml"),
        ({}, ".", "pack.yaml:4: .* cycle"),
        ({"inner/pack.yaml": manifest("inner", "..")}, "./inner", "cycle"),
        ({}, "spire", "pack.yaml:4: .*Did you mean `spyre`"),
    ],
)
def test_mistakes(extend, files, base, words):
    with pytest.raises(rulecheck.RulecheckError, match=words):
        extend(files=files, base=base)


def test_an_edit_of_the_base_is_seen(extend, tmp_path):
    extend()
    write(tmp_path, {"base/rules/new.yaml": RULE.format("new")})
    assert list(extend().rules) == ["new", "old"]


def test_the_base_keeps_its_template_layouts_and_samples(cli, extend, kernel, spyre):
    more = "sections: [{id: house, title: House style}]\ntargets: {under: ops}\nreport: {folder: out-report}"
    pack = extend(more, {"house/a.yaml": "id: always\nwhere: true\nevidence: not our style"}, base="spyre")
    assert pack.samples == spyre.samples
    result = cli("--pack", "child", kernel, "-f", "markdown")
    assert result.status == 1
    assert all(words in result.out for words in ("Spyre Compliance Review", "### House style", "not our style"))
    assert "child 2" in cli("--pack", "child", kernel).out


def test_an_inherited_test_is_not_upset_by_an_override(cli, extend, tmp_path):
    rule = """
        id: old
        query: (call) @call
        where: param.mood == "calm"
        evidence: found
        tests: [{source: "f()  # expect: fail"}, {source: "x = 1"}]
    """
    write(tmp_path, {"base/rules/old.yaml": rule})
    extend("parameters: {mood: {default: stern}}")
    result = cli("test", "--pack", "child")
    assert (result.status, "2 passed" in result.out) == (0, True)
