"""Properties that hold for any input. The examples are the same on every run."""

import ast
import contextlib
import copy
import json
import random
import re
import shutil
import tomllib

import pytest
import yaml
from conftest import EXAMPLES, MANIFEST, ROOT, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulecheck
from rulecheck import RulecheckError, RuleResult, SectionResult
from rulecheck.dsl.errors import Place
from rulecheck.dsl.parser import parse
from rulecheck.evaluate.score import with_scores

# Reviews are slow, so `make test` takes three of these, and `make test-slow` the rest.
QUICK = ("column_sums", "layer_norm", "silu_and_mul")
KERNELS = [
    pytest.param(path.parent, id=path.parent.name, marks=() if path.parent.name in QUICK else pytest.mark.slow)
    for path in sorted(ROOT.glob("benchmarks/kernels/*/edits.toml"))
]
SERVICE = EXAMPLES / "packs/web-service"


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def inline_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline_toml(key)} = {inline_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def spelt(document, suffix):
    if suffix == "yaml":
        return yaml.safe_dump(document, sort_keys=False, default_style='"' if has_no_numbers(document) else None)
    return "\n".join(f"{inline_toml(key)} = {inline_toml(value)}" for key, value in document.items())


def has_no_numbers(document):
    return all(isinstance(holder[key], str | list | dict) for holder, key in slots(document))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def load(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    return rulecheck.load_pack(write(folder, {name: text.encode() for name, text in files.items()}))


TOKENS = [*"()[]{},:.=+-*/%<'\"\\\n", " if ", " else ", " for ", " in ", " not ", " or ", "f'", "x", "1", "1e", "len"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.floats(-2, 2) | st.sampled_from(["", "x", "\0", "{", ".."]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "let", "a"]), inner),
    max_leaves=3,
)


# The same as `st.text()`, which takes seconds to find the characters that UTF-8 can hold.
TEXT = st.text(st.characters(exclude_categories=["Cs"]))


@seeded(500)
@given(st.sampled_from(["expression", "template", "binders"]), st.lists(st.sampled_from(TOKENS)).map("".join) | TEXT)
def test_the_parser_gives_a_tree_or_its_own_error(kind, text):
    try:
        tree = parse(kind, text, Place("rule.yaml"))
    except RulecheckError as error:
        assert error.place.path == "rule.yaml"
    else:
        assert json.loads(json.dumps(tree)) == tree


SOURCES = {"pack": "pack.yaml", "requests/rule": "requests/no-request-data-in-sql.yaml"}
DOCUMENTS = {stem: yaml.safe_load((SERVICE / name).read_text()) for stem, name in SOURCES.items()}


@seeded(150)
@given(st.data(), JUNK, st.sampled_from(["yaml", "toml"]))
def test_the_loader_raises_only_its_own_error(tmp_path, data, junk, suffix):
    documents = copy.deepcopy(DOCUMENTS)
    places = [slot for document in documents.values() for slot in slots(document)]
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = junk
    with contextlib.suppress(RulecheckError):
        pack = load(tmp_path / "pack", {f"{stem}.{suffix}": spelt(each, suffix) for stem, each in documents.items()})
        assert len(pack.rules) <= 1


WORDS = st.text(st.sampled_from("ab é#:'\"\\-[],&*!|>%@`=\n"), max_size=12)


@seeded(40)
@given(
    st.fixed_dictionaries(
        {
            "id": st.sampled_from(["r", "1.10", "no", "true"]),
            "query": st.sampled_from(["(call) @site", "(identifier) @site"]),
            "evidence": WORDS.map("{{site.text}} {}".format),
        },
        optional={
            "title": WORDS,
            "fix": WORDS,
            "severity": st.sampled_from(["fail", "WARN", "Info"]),
            "where": st.sampled_from([True, False, "site.line > 1", '"f" in site.text']),
        },
    )
)
def test_yaml_and_toml_agree(tmp_path, rule):
    target = write(tmp_path / "target", {"a.py": "f(1)\ng(x)\n"})
    packs = (load(tmp_path / to, {"pack.yaml": MANIFEST, f"rules/r.{to}": spelt(rule, to)}) for to in ("yaml", "toml"))
    from_yaml, from_toml = (rulecheck.check(pack, target) for pack in packs)
    assert from_yaml == from_toml


ROWS = st.lists(st.tuples(st.sampled_from([0, 1, 2, None]), st.integers(1, 5), st.booleans()), max_size=5)


def score_of(sections):
    def row(points, priority, verified):
        return RuleResult("r", "r", "PASS", points=points, priority=priority, verified=verified)

    results = [SectionResult(str(n), "s", "PASS", tuple(row(*r) for r in rows)) for n, (_, rows) in enumerate(sections)]
    return with_scores(results, {str(n): level for n, (level, _) in enumerate(sections)})[1]


@seeded(150)
@given(st.lists(st.tuples(st.integers(1, 3), ROWS), max_size=3), st.integers(0, 1), st.integers(1, 5), ROWS)
def test_scores_stay_in_range_and_rise_with_points(sections, points, priority, rows):
    low, high = (score_of([*sections, (1, [*rows, (each, priority, True)])]) for each in (points, points + 1))
    assert 0 <= low.percent <= low.ceiling <= high.ceiling <= 100
    assert low.percent < high.percent <= high.ceiling


def rename_locals(text, chance, notes):
    """A name that the notes or a comment mention stays, because rules compare them with the code."""
    lines = text.encode().split(b"\n")
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`|#.*", notes + text))))
    for function in (each for each in ast.parse(text).body if isinstance(each, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        arguments = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own = sorted({name.id for name in names if isinstance(name.ctx, ast.Store)} - arguments - mentioned)
        fresh = {name: f"v{number}" for name, number in zip(own, chance.sample(range(999), len(own)), strict=True)}
        for name in sorted(names, key=lambda name: -name.col_offset):
            line, spelling = lines[name.lineno - 1], fresh.get(name.id, name.id).encode()
            lines[name.lineno - 1] = line[: name.col_offset] + spelling + line[name.end_col_offset :]
    return b"\n".join(lines).decode()


def alias_imports(text, chance):
    alias = f"lang{chance.randrange(99)}"
    text = text.replace("import triton.language as tl", f"from triton import language as {alias}")
    text = re.sub(r"(?m)^import triton$", "import triton as tr", re.sub(r"\btl\.", f"{alias}.", text))
    return re.sub(r"(?<!import )(?<!from )\btriton\.", "tr.", text)


def add_comments(text, chance):
    comments = ["", "  # tl.load(p)", "  # naïve", "  # import numpy"]
    return re.sub(r"(?m)^[^#\n]*[):]$", lambda line: line[0] + chance.choice(comments), text) + "\n# The end.\n"


def reformat(text, chance):
    text = re.sub(r"(?m)^ +", lambda indent: "\t" * (len(indent[0]) // 4), text)
    return re.sub(r"(?m)^([^'\"#\n(]*\()(?=.*\)$)", lambda head: head[0] + chance.choice([" ", "\n   "]), text)


@pytest.mark.parametrize("source", KERNELS)
@pytest.mark.parametrize("defective", [False, True])
def test_spelling_never_changes_a_status(spyre, tmp_path, source, defective):
    chance = random.Random(source.name)
    folder = shutil.copytree(source, tmp_path / source.name)
    if defective:
        edits = tomllib.loads((source / "edits.toml").read_text("utf-8"))["edit"]
        for name, old, new in chance.choice([edit for edit in edits if "fails" in edit])["changes"]:
            (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new), "utf-8")

    def statuses():
        return {rule.id: rule.status for rule in rulecheck.check(spyre, folder)[0].rules}

    expected = statuses()
    assert ("FAIL" in expected.values()) == defective
    notes = (folder / "conversion-notes.md").read_text("utf-8")
    for path in sorted(folder.glob("*.py")):
        text = rename_locals(path.read_text("utf-8"), chance, notes)
        for rewrite in (alias_imports, reformat, add_comments):
            text = rewrite(text, chance)
        path.write_text(text, "utf-8")
    assert statuses() == expected


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("[1][1.5:]", "whole numbers"),
        ("{[1]: 2}", "cannot be the key"),
        ("size(2 ** 4000)", "cannot work on"),
        ("round(inf)", "cannot work on"),
        ("cpp_mentions('a', 'b')", "cannot work on"),
        ("[each for each in cases_holding([], 1)]", "cannot work on"),
        ("(-1) ** 0.5", "no fractional power"),
        ("size(inf - inf)", "nan bytes"),
        ("{f'{1}': 2}", "1=2"),
        ("'a'.matches('((a{1000}){1000})' + '{1000}')", "limit"),
    ],
)
def test_odd_expressions_get_a_plain_answer(evaluate, expression, words):
    assert words in evaluate(expression)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("metadata = {a = '{1: nobody}'}", "unknown name"),
        ("metadata = {a = 0x" + "f" * 5000 + "}", "limit"),
        ("sections = [{id = 'rules', level = 2.0}]", "whole number"),
        ('include = ["\\u0000"]', "outside the pack"),
        ("include = ['" + "a" * 5000 + "']", "cannot read"),
        ('extend = "~\\u0000"', "no pack"),
    ],
    ids=lambda text: text[:30],
)
def test_odd_manifests_get_a_plain_error(tmp_path, line, words):
    sections = "" if line.startswith("sections") else "sections = [{id = 'rules'}]\n"
    with pytest.raises(RulecheckError, match=words):
        load(tmp_path / "pack", {"pack.toml": f"format = 1\nname = 'p'\nversion = 1\n{sections}{line}"})
