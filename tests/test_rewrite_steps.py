"""What each step of a rewrite makes of source as people write it."""

import json

import pytest

from rulecheck import RulecheckError
from rulecheck.rewrite.aligning import aligned
from rulecheck.rewrite.applying import edited
from rulecheck.rewrite.folding import folded

OLD = {"query": '((identifier) @old (#eq? @old "old"))'}
CALL = {"query": '((call function: (identifier) @name) @call (#eq? @name "f"))'}
DEF = {"query": '((function_definition name: (identifier) @name) @function (#eq? @name "f"))'}
BEFORE, AFTER = {"before": "old", "insert": "new()"}, {"after": "old", "insert": "new()"}
DELETE, WRAP = {"delete": "old"}, {"wrap": 'function.field("body")', "in": "for i in r:"}
SPELL = {"replace": "old", "with": '{spelled("a.b.c")}'}


def parameter(text, **more):
    return {"add_parameter": "function", "with": text, **more}


def argument(text):
    return {"add_argument": "call", "with": text}


CASES = [
    (OLD, [{"replace": "old", "with": "né"}], 'x = "é", old\n', 'x = "é", né\n'),
    (OLD, [BEFORE], "if a:\n\t# why\n\tx = old\n", "if a:\n\tnew()\n\t# why\n\tx = old\n"),
    (OLD, [{"before": "old", "insert": "if b:\n    c"}], "if a:\n\told\n", "if a:\n\tif b:\n\t\tc\n\told\n"),
    (OLD, [AFTER], "x = [\n    old,\n]  # why", "x = [\n    old,\n]  # why\nnew()"),
    (OLD, [BEFORE, AFTER], "if a: old; b\n", "if a:\n    new()\n    old\n    new()\n    b\n"),
    (OLD, [DELETE], "if a:\n    old\n", "if a:\n    pass\n"),
    (OLD, [DELETE, AFTER], "if a:\n    old\n", "if a:\n    new()\n"),
    (OLD, [DELETE], "a\n\n# its own\nold  # too\n\nb\n", "a\n\nb\n"),
    (OLD, [DELETE], "a\n# of both\nold\nb\n", "a\n# of both\nb\n"),
    (OLD, [DELETE], "if a:\n    old\n\n    b\n", "if a:\n    b\n"),
    (OLD, [DELETE], "if a:\n    b\n\n    old\n\n\nc\n", "if a:\n    b\n\n\nc\n"),
    (OLD, [DELETE], "a; old; b\n", "a; b\n"),
    (OLD, [DELETE], "@old\n@b\ndef g(): ...\n", "@b\ndef g(): ...\n"),
    (OLD, [DELETE], "g(a, old)\n", "g(a)\n"),
    (OLD, [DELETE], "g(old, a)\n", "g(a)\n"),
    (OLD, [DELETE], "g(\n    a,  # one\n    old,  # two\n)\n", "g(\n    a,  # one\n)\n"),
    (OLD, [DELETE], "x = (a, old)\n", "x = (a,)\n"),
    (OLD, [DELETE], "def g(a, old: int = 1): ...\n", "def g(a): ...\n"),
    (OLD, [DELETE], "from m import old\nx\n", "x\n"),
    (CALL, [{"delete": "call.args[1:]"}, argument("z")], "f(a, b, c)\n", "f(a, z)\n"),
    (CALL, [argument("n"), argument("n"), argument("k=1")], "f(a, b=2, **c)\n", "f(a, n, n, b=2, k=1, **c)\n"),
    (CALL, [argument("k=1")], "f(\n    a,  # one\n)\n", "f(\n    a,  # one\n    k=1,\n)\n"),
    (CALL, [argument("k=1")], "f()\n", "f(k=1)\n"),
    (CALL, [argument("k=1")], "f(k=2)\n", "f(k=2)\n"),
    (
        DEF,
        [parameter("n"), parameter("m=2")],
        "def f(a, b=1, *, c, **d): ...\n",
        "def f(a, n, b=1, *, c, m=2, **d): ...\n",
    ),
    (DEF, [parameter("n", ahead_of="function.parameters[0]")], "def f(B: int): ...\n", "def f(n, B: int): ...\n"),
    (DEF, [WRAP], "def f(): a; b\n", "def f():\n    for i in r:\n        a\n        b\n"),
    (
        DEF,
        [WRAP, {"delete": "function.calls[0]"}],
        'def f():\n  g()\n  # why\n  s = """a\n b"""\n\n  h(s)\n',
        'def f():\n  for i in r:\n    # why\n    s = """a\n b"""\n\n    h(s)\n',
    ),
    (DEF, [{**WRAP, "in": "for i in r:\n    j = i"}], "def f():\n\ta\n", "def f():\n\tfor i in r:\n\t\tj = i\n\t\ta\n"),
    (
        DEF,
        [{"after": "function", "insert": '\n{copied(function, [[name, "g"], [function.calls[0].args[0], ""]])}'}],
        "class C:\n    def f():\n        h(a, b)  # why\n",
        "class C:\n    def f():\n        h(a, b)  # why\n\n    def g():\n        h(b)  # why\n",
    ),
    (OLD, [SPELL], "import a.b as L\nold\n", "import a.b as L\nL.c\n"),
    (OLD, [SPELL], "from a.b import c as d\nold\n", "from a.b import c as d\nd\n"),
    (OLD, [SPELL], '"""Doc."""\n\nold\n', '"""Doc."""\n\nimport a.b\n\na.b.c\n'),
    (OLD, [SPELL], "def g(a):\n    old\n", "def g(a):\n    old\n"),
    (OLD, [{"replace": "old", "with": '{fresh_name(old, "n")}'}], "def g(n): old\n", "def g(n): n_2\n"),
    (OLD, [{"replace": "old", "with": "{old.receiver}"}], "old\n", "old\n"),
    (OLD, [{"replace": "old", "with": "{old.value}"}], "old\n", "old\n"),
]


@pytest.mark.parametrize(("sites", "steps", "before", "after"), CASES)
def test_a_step(review, sites, steps, before, after):
    (finding,) = review(json.dumps({"id": "r", **sites, "evidence": "e", "rewrite": steps}), before.encode()).findings
    assert edited(before, finding.edits) == after


def test_other_languages_are_edited_as_text(review):
    rule = {"id": "r", "language": "cpp", **OLD, "evidence": "e", "rewrite": [DELETE, {**BEFORE, "insert": "// gone"}]}
    source = "void f() {\n  g(old);\n}\n"
    (finding,) = review(json.dumps(rule), {"a.cpp": source}).findings
    assert edited(source, finding.edits) == "void f() {\n  // gone\n  g();\n}\n"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{replace: old}", "needs its text"),
        ("{before: old, with: x}", "goes under `insert`"),
        ("{delete: old, replace: old}", "exactly one of"),
        ("{delete: old.text}", "needs a place"),
        ("{replace: old, with: '{odl}'}", "unknown name `odl`"),
    ],
)
def test_a_bad_step_is_refused_with_its_line(make_pack, step, message):
    with pytest.raises(RulecheckError, match=message) as caught:
        make_pack(f"id: r\nquery: (identifier) @old\nevidence: e\nrewrite:\n  - {step}\n")
    assert caught.value.place.line == 5


@pytest.mark.parametrize(
    "expected",
    [
        "def function(\n    alpha, beta, gamma, delta=1\n):\n    pass",
        "def function(\n    alpha_alpha,\n    beta_beta_beta,\n    gamma_gamma,\n    delta=1,\n):\n    pass",
        "kernel[grid](\n    alpha, beta, gamma, f'{a}, b'\n)  # why",
        "total = (\n    alpha * beta + gamma + delta - 1\n)",
        "total = first(alpha) + second(\n    beta, gamma\n)",
        "shape = [\n    alpha,\n    beta,\n    gamma,\n    delta,\n    epsilon,\n]",
    ],
)
def test_a_long_line_is_folded(expected):
    line = expected.replace(",\n)", ")").replace(",\n]", "]").replace(",\n    ", ", ").replace("(\n    ", "(")
    line = line.replace("[\n    ", "[").replace("\n)", ")").replace("= (alpha", "= alpha").replace("- 1)", "- 1")
    assert folded("", line + "\n", 38) == expected + "\n"
    assert folded(line + "\n", line + "\n", 38) == line + "\n"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("f(a,\n  g(b,\n    c))\n", "f_2(a,\n    g(b,\n      c))\n"),
        ("f(g(a,\n    b),\n  c)\n", "f_2(g(a,\n      b),\n    c)\n"),
        ("f(a,\n      b)\n", "f_2(a,\n      b)\n"),
        ("f(\n  a)\n", "f_2(\n  a)\n"),
        ("f(a,\n  '''b\n  c''')\n", "f_2(a,\n  '''b\n  c''')\n"),
    ],
)
def test_only_lines_that_lined_up_follow_their_bracket(before, expected):
    assert aligned(before, before.replace("f", "f_2")) == expected
