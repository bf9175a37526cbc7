"""`pattern:`, and the README's promise about aliases."""

import json
import re

import pytest
from conftest import MANIFEST, ROOT, write

import rulecheck

TRITON = "use: [triton]\n"
HEAD = "import triton\nimport triton.language as tl\n"
DOT = "tl.dot($A, $B, input_precision=$P)"
UNKNOWN = "unknown"


def rule(pattern, **keys):
    names = dict.fromkeys(re.findall(r"\$(?:\.\.\.)?([A-Z]+)", pattern))
    evidence = " ".join(f"{{{name}}}" for name in names) or "found"
    return json.dumps({"id": "r", "pattern": pattern, "evidence": evidence, **keys})


def outcome(result):
    return UNKNOWN if result.status == "UNKNOWN" else "; ".join(each.message for each in result.findings)


@pytest.mark.parametrize(
    ("pattern", "code", "expected"),
    [
        (DOT, "tl.dot(a, b, input_precision=p)", "a b p"),
        (DOT, "tl.dot(a, b, acc, p)", "a b p"),
        (DOT, "tl.dot(input_precision=p, other=b, input=a)", "a b p"),
        (DOT, "from triton.language import dot as d\nd(a, b, None, p)", "a b p"),
        (DOT, "L = tl\nL.core.dot(a, b, None, p)", "a b p"),
        (DOT, "tl.dot(a, b, acc)", ""),
        (DOT, "import numpy as tl\ntl.dot(a, b, input_precision=p)", ""),
        (DOT, "tl.dot(*pair)", UNKNOWN),
        (DOT, "tl.dot(a, b, **options)", UNKNOWN),
        (DOT, "tl.dot(a, b, input_precision=p, **options)", "a b p"),
        (DOT, "if c:\n  d = tl.dot\nelse:\n  d = tl.sum\nd(a, b, input_precision=p)", UNKNOWN),
        (DOT, "d = tl.dot if c else other\nd(a, b, input_precision=p)", UNKNOWN),
        (DOT, "def use(f): f(a, b, input_precision=p)\nuse(tl.dot)", UNKNOWN),
        ("tl.dot($A, $A)", "tl.dot(x[ 0 ], (x[0]))\ntl.dot(x[0], x[1])", "x[ 0 ]"),
        ("tl.dot(..., input_precision='tf32')", "P = 'tf32'\ntl.dot(a, b, None, P)", "found"),
        ("tl.dot(input_precision='tf32', ...)", "tl.dot(a, b, None, 'ieee')", ""),
        ("tl.dot(input_precision='tf32')", "def f(p): tl.dot(a, b, None, p)", UNKNOWN),
        ("tl.exp(tl.load($P))", "tl.exp(x=tl.load(pointer=p))\ntl.exp(q)", "p"),
        ("$X.to(tl.float16)", "(a + b).to(dtype=triton.language.float16)\nc.to(tl.float32)", "a + b"),
        ("$X.sum()", "tl.sum(x)", ""),
        ("$D.load(offsets=$O)", "d.load([0])", "d [0]"),
        ("tl.sum($X, axis=$N)", "@triton.jit\ndef k(x): x.sum(1)\ndef host(y): y.sum(0)", "x 1"),
        ("tl.load($P)", "@triton.jit\ndef k(d): d.load([0])", ""),
        ("$X.$M(1)", "a.b(1)", "a b"),
        ("$X = $X + $Y", "a = a + 1\nb = a + 1\nc: int = c + 2", "a 1; c 2"),
        ("return -$X", "def f():\n  return -a\n  return +b", "a"),
        ("assert $X", "assert a, 'why'", "a"),
        ("[$A, ..., $B]", "[1, 2, 3, 4]\n[5]", "1 4"),
        ("print(..., $X.secret)", "print(1, end=a.secret)\nprint(a.public)", "a"),
        ("f($A, $...REST)", "f(1, 2, k=3)", "1 2, k=3"),
        ("f(second=$B)", "def f(first, second): ...\ng = f\ng(1, 2)", "2"),
        ("eval($A)", "run = eval\nrun(a)", "a"),
        ("f('$a, ..., b')", "f('$a, ..., b')", "found"),
        ("os.kill($A, sig=$B)", "import os\nos.kill(1, 2)", UNKNOWN),
        ("subprocess.run(..., shell=True)", "import subprocess\nsubprocess.run(command)", ""),
    ],
)
def test_what_a_pattern_matches(review, pattern, code, expected):
    files = ["*.py"]
    result = review(rule(pattern, files=files), f"{HEAD}{code}\n@triton.jit\ndef kernel(): pass\n", TRITON)
    assert outcome(result) == expected


def test_a_full_name_needs_no_library_and_a_pack_may_add_short_ones(review):
    code = "from a.b import run as go\ngo(1)\n"
    assert outcome(review(rule("a.b.run($X)"), code)) == "1"
    assert outcome(review(rule("ab.run($X)"), code, "tables: {import_names: {ab: a.b}}")) == "1"


def test_a_condition_can_rule_out_a_doubtful_match(review):
    doubtful = rule("f($A, key=$B)", where="A.value == 1")
    assert review(doubtful, "f(2, **more)").status == "PASS"
    assert "unpacked arguments" in review(doubtful, "f(1, **more)").reason


def test_a_broken_file_is_unknown(review):
    assert review(rule("f($A)"), "f(1").status == "UNKNOWN"


def test_selections_and_checks_take_patterns(review):
    checks = [{"id": "closed", "pattern": "$G.close()", "where": "G.text == F.text", "expect": "some"}]
    body = json.dumps({"id": "r", "sites": "opened", "evidence": "{F}", "checks": checks})
    code = "a = open(x)\nb = open(y)\na.close()\n"
    assert outcome(review(body, code, "selections: {opened: {pattern: $F = open(...)}}")) == "b"


def test_captures_reach_a_rewrite_and_explain(cli, tmp_path):
    cure = [{"replace": "match", "with": "g({B}, {A})"}]
    files = {"p/pack.yaml": MANIFEST, "p/rules/r.yaml": rule("f($A, $B)", rewrite=cure), "a.py": "f(1, 2)\nf(*x)\n"}
    write(tmp_path, files)
    shown = cli("explain", "--pack", "./p", "r", "a.py").out
    assert re.search(r"with +B\b.*2", shown) and "unpacked arguments" in shown
    cli("--pack", "./p", "--fix", "a.py")
    assert (tmp_path / "a.py").read_text() == "g(2, 1)\nf(*x)\n"


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("pattern: f($A", "it is not Python"),
        ("pattern: (call) @call", "goes under `query`"),
        ("pattern: $A", "would match everything"),
        ("pattern: ''", "one expression or one simple statement"),
        ("pattern: 'if $A: pass'", "one expression or one simple statement"),
        ("pattern: f($)", "needs a name"),
        ("pattern: f($K=1)", "`$K` must stand for a whole expression"),
        ("pattern: f($match)", "the whole match"),
        ("pattern: f($A, $...A)", "cannot share a name"),
        ("pattern: tl.dot($A, input_precison=$P)", "Did you mean `input_precision`?"),
        ("pattern: f()\nquery: (call) @call", "not both"),
        ("pattern: f()\nlanguage: cpp", "write a `query`"),
        ("where: B\npattern: f($A)", "`B`"),
    ],
)
def test_a_bad_pattern_is_a_load_error_with_its_place(make_pack, keys, says):
    with pytest.raises(rulecheck.RulecheckError, match=r"rule\.yaml:3.*" + re.escape(says)):
        make_pack(f"id: r\nevidence: e\n{keys}\n", TRITON)


def test_a_misspelt_function_is_warned_of(make_pack):
    (warning,) = make_pack(rule("tl.dott($A)"), TRITON).warnings
    assert "`triton.language.dot`" in warning.message


README_RULE = re.search(r"```yaml\n(id: no-printing.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
BY_CALLEE = "id: r\nquery: (call) @call\nwhere: call.callee == 'triton.language.device_print'\nevidence: e\n"
SHIMS = {
    "shim.py": "from triton.language import device_print as show\nimport triton.language as lang\n",
    "starred.py": "from triton.language import *\n",
    "package/__init__.py": "from .inner import *\n",
    "package/inner.py": "import triton.language as tl\nsay = tl.device_print\n",
}
ALIASES = [
    ("import triton.language as L", "L.device_print"),
    ("from triton import language", "language.device_print"),
    ("import triton as T", "T.language.device_print"),
    ("from triton.language import device_print as p", "p"),
    ("from triton.language import *", "device_print"),
    ("from triton.language.core import *", "device_print"),
    ("from triton import *", "language.device_print"),
    ("from triton.language import core", "core.device_print"),
    ("import triton.language.core as c", "c.device_print"),
    ("from shim import show", "show"),
    ("import shim", "shim.lang.device_print"),
    ("from starred import *", "device_print"),
    ("from package import say", "say"),
    ("from vllm.triton_utils import tl as V", "V.device_print"),
    ("L = tl\np = L.device_print\nq = p", "q"),
    ("p, q = tl.device_print, tl.load", "p"),
    ("p = getattr(tl, 'device_print')", "p"),
    ("import importlib\nL = importlib.import_module('triton.language')", "L.device_print"),
    ("class Debug:\n  show = tl.device_print", "Debug.show"),
    ("try:\n  import triton.language as L\nexcept ImportError:\n  L = None", "L.device_print"),
    ("", "(p := tl.device_print)"),
]
AS_A_VALUE = [
    ("p = tl.device_print if DEBUG else print", "p"),
    ("import functools\np = functools.partial(tl.device_print, 'x')", "p"),
    ("p = tl.constexpr(tl.device_print)", "p"),
    ("table = {'p': tl.device_print}", "table['p']"),
]


@pytest.mark.parametrize(
    ("body", "forms"), [(README_RULE, ALIASES + AS_A_VALUE), (BY_CALLEE, ALIASES)], ids=["readme", "callee"]
)
def test_the_readme_rule_fires_under_any_alias(make_pack, tmp_path, body, forms):
    pack, folder = make_pack(body, TRITON), write(tmp_path / "target", SHIMS)

    def status(imports, callee):
        write(folder, {"k.py": f"{HEAD}{imports}\n@triton.jit\ndef k(x):\n  {callee}('x', x)\n"})
        return next(rulecheck.check(pack, folder / "k.py")[0].rules).status

    assert [form for form in forms if status(*form) != "FAIL"] == []
    assert status("from logging import info as device_print", "device_print") == "PASS"
