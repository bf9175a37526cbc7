import pytest
from conftest import MANIFEST, write

import rulecheck
from rulecheck import RulecheckError
from rulecheck.dsl.reading import parse_document

GOOD = "id: r\nquery: (call) @call\nwhere: call.callee == 'f'\nevidence: found\n"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("where:", "wher:", 3, "unknown key `wher`. Did you mean `where`?"),
        ("call.callee", "cal.callee", 3, "unknown name `cal`. Did you mean `call`"),
        ("call.callee", "call.calee", 3, "has no `calee`. Did you mean `callee`"),
        ("call.callee", "lenn(call)", 3, "unknown function `lenn`. Did you mean `len`?"),
        ("call.callee", "len(1, 2)", 3, "wrong arguments for `len`"),
        ("call.callee", "call.arg", 3, "`arg` is a method"),
        ("call.callee", "call.args.text", 3, "a list has no `text`"),
        ("call.callee", "param.size", 3, "no key `size`"),
        ("call.callee", "rule('other')", 3, "unknown rule `other`"),
        ("call.callee", "rule('r')", 1, "cycle"),
        ("call.callee", "call.text.matches('(')", 3, "bad regular expression"),
        ("call.callee", "call.find('(cal) @c')", 3, "no node type `cal`"),
        ("== 'f'", "= 'f'", 3, "Compare with `==`"),
        ("found", "'{cll.text}'", 4, "unknown name `cll`"),
        ("found", "'{call.text'", 4, "never closed"),
        ("(call) @call", "(cal) @call", 2, "no node type `cal`. Did you mean `call`"),
        ("(call) @call", "'(call functon: (_)) @call'", 2, "no field `functon`"),
        ("(call) @call", "(call)", 2, "captures nothing"),
        ("(call) @call", "'((call) @call (#eqq? @call \"f\"))'", 2, "unknown predicate `#eqq?`"),
        ("(call) @call", "'(call) @call (#eq? @call \"f\")'", 2, "outside its pattern"),
        ("(call) @call", "'((call) @call (#eq? @other \"f\"))'", 2, "unknown capture"),
        ("(call) @call", '((call) @call ( #eq? @call "f"))', 2, "starts a comment"),
        ("id: r\n", "id: r\nid: s\n", 2, "duplicate key `id`"),
        ("id: r\n", "id: r\nseverity: fatal\n", 2, "Did you mean `fail`?"),
        ("id: r\n", "id: r\nsites: calls\n", 2, "unknown selection"),
        ("id: r\n", "", 1, "`id` is missing"),
        ("evidence: found\n", "", 1, "`evidence` is missing"),
        ("found", "`x` is found", 4, "goes in quotes"),
        ("evidence: found\n", "evidence: found\n---\nid: s\n", 6, "second YAML document"),
    ],
)
def test_a_mistake_is_named_with_its_line(make_pack, old, new, line, words):
    with pytest.raises(RulecheckError) as caught:
        make_pack(GOOD.replace(old, new))
    assert words in caught.value.message
    assert caught.value.place.path.endswith("rule.yaml")
    assert caught.value.place.line == line


def test_toml_mistakes_have_lines(make_pack):
    rule = 'id = "r"\nevidence = """\nwhere = 1\n"""\n\n[[checks]]\nid = "a"\nwhere = "true"\n[[checks]]\nid = "b"\nwhere = "nothing"\n'  # noqa: E501
    with pytest.raises(RulecheckError, match=r"rule\.toml:11: unknown name `nothing`"):
        make_pack(rule, name="rule.toml")


def test_a_duplicate_id_names_both_files(tmp_path):
    write(tmp_path, {"pack.yaml": MANIFEST, "rules/a.yaml": GOOD, "rules/b.yml": GOOD})
    with pytest.raises(RulecheckError, match=r"b\.yml:1: duplicate id `r`; it is also at .*a\.yaml:1"):
        rulecheck.load_pack(tmp_path)


def test_definitions_may_not_form_a_cycle(make_pack):
    with pytest.raises(RulecheckError, match="cycle"):
        make_pack(GOOD, "define: {a: b, b: a}")


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    write(tmp_path, {"pack.yaml": MANIFEST.replace("format: 1", "format: 2") + "novelty: 1\n"})
    with pytest.raises(RulecheckError, match="format 2"):
        rulecheck.load_pack(tmp_path)


def test_an_unknown_kind_of_operation_is_caught(make_pack):
    with pytest.raises(RulecheckError, match="Did you mean `reduce`"):
        make_pack(GOOD, "tables: {operations: {lib.sum: {kind: reduse}}}")


def test_yaml_keeps_ids_and_words_as_written():
    document = parse_document("2.10: 2.10\n2.1: on\n", "a.yaml")
    assert {key: str(value) for key, value in document.items()} == {"2.10": "2.10", "2.1": "on"}


def test_an_alias_bomb_is_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)]
    with pytest.raises(RulecheckError, match="aliases"):
        parse_document("\n".join(["a0: &a0 [x]", *levels]), "a.yaml")


def test_dropping_and_deleting_a_file_adds_and_removes_a_rule(tmp_path):
    write(tmp_path, {"pack.yaml": MANIFEST, "rules/a.yaml": GOOD})
    assert list(rulecheck.load_pack(tmp_path).rules) == ["r"]
    write(tmp_path, {"rules/b.yaml": GOOD.replace("id: r", "id: s")})
    assert list(rulecheck.load_pack(tmp_path).rules) == ["r", "s"]
    (tmp_path / "rules/a.yaml").unlink()
    assert list(rulecheck.load_pack(tmp_path).rules) == ["s"]


def test_deleting_a_rule_that_another_needs_is_caught_after_caching(tmp_path):
    needy = "id: s\nwhere: rule('r').status == 'FAIL'\nevidence: x\n"
    write(tmp_path, {"pack.yaml": MANIFEST, "rules/a.yaml": GOOD, "rules/b.yaml": needy})
    rulecheck.load_pack(tmp_path)
    (tmp_path / "rules/a.yaml").unlink()
    with pytest.raises(RulecheckError, match="unknown rule `r`"):
        rulecheck.load_pack(tmp_path)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("where: call.arg('end', 1) == ''", "Compare its `.value` or `.text`"),
        ("where: 0 < call.args[0]", "Compare its `.value` or `.text`"),
        ("where: call.parent not in ['a', 'b']", "Compare its `.text`"),
        ("message: x", "Did you mean `evidence`"),
    ],
)
def test_a_newcomers_mistake_gets_advice(make_pack, line, advice):
    with pytest.raises(RulecheckError, match=advice):
        make_pack(f"id: a\nquery: (call) @call\nevidence: x\n{line}")
