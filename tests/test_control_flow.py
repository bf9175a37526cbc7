"""`find_path`, on Python functions and on kernels."""

import ast
import itertools
import random
import textwrap

import pytest

from rulecheck.dsl import limits

NONE = "none"
CALLS = """
define:
  f: last(functions(target.file("a.py")))
  named(name): '[call for call in calls(target.file("a.py")) if call.name == name]'
  shown(path): '"none" if path == none else " and ".join(path.conditions) or "always"'
"""
KERNELS = """
use: [triton]
define:
  k: last(kernels)
  of(tensor): '[access for access in k.accesses if access.tensor == tensor]'
  shown(path): '"none" if path == none else " and ".join(path.conditions) or "always"'
"""
HELPERS = """
import contextlib, sys
def always(): write()
def maybe(flag=False):
    if flag: write()
def fail(): raise ValueError
def later():
    yield write()
"""


def function(body):
    return {"a.py": f"{HELPERS}def f(x, y, items):\n{textwrap.indent(body, '    ')}\n"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("write()", NONE),
        ("if y: pass\nif x: write()", "not x"),
        ("if x: write()\nelse: write()", NONE),
        ("if x > 1: return\nwrite()", "x > 1"),
        ("if x: raise ValueError\nwrite()", NONE),
        ("if x: write()\nelse: sys.exit()", NONE),
        ("if x: write()\nelse: fail()", NONE),
        ("if x is None: write()\nif x is not None: write()", NONE),
        ("if x: write()\nx = y\nif not x: write()", "not x and x"),
        ("done = False\nif x:\n  write()\n  done = True\nif not done: write()", NONE),
        ("assert x\nif x: write()", NONE),
        ("x and write()", "not x"),
        ("for i in items: write()", "not items"),
        ("[write() for i in items]", "not items"),
        ("for i in range(3): write()", NONE),
        ("for i in (1, 2):\n  if x: continue\n  write()", "x"),
        ("for i in items:\n  if i: break\nelse: write()", "items and i"),
        ("while True:\n  if x(): continue\n  write()\n  break", NONE),
        ("try: write()\nexcept OSError: pass", "except OSError"),
        ("try: write()\nexcept OSError: raise", NONE),
        ("try:\n  if x: return\nfinally: write()", NONE),
        ("with contextlib.suppress(OSError): write()", "except"),
        ("match x:\n  case 1: write()\n  case _: write()", NONE),
        ("match x:\n  case 1: write()", "not (case 1)"),
        ("always()", NONE),
        ("maybe(True)", NONE),
        ("maybe(x)", "not flag"),
        ("later()", "always"),
        ("g = lambda: write()", "always"),
    ],
)
def test_a_path_through_python_that_avoids_a_call(evaluate, body, expected):
    assert evaluate("shown(f.find_path(avoiding=named('write')))", function(body), CALLS) == expected


@pytest.mark.parametrize(
    ("body", "arguments", "expected"),
    [
        ("a()\nb()", "after=named('a'), to=named('b')", "always"),
        ("b(a())", "after=named('b'), to=named('a')", NONE),
        ("for i in items:\n  b()\n  a()", "after=named('a'), to=named('b')", "items"),
        ("if x: a()\nb()", "to=named('b'), avoiding=named('a')", "not x"),
        ("if x: a()\nif x: b()", "after=named('a'), avoiding=named('b')", NONE),
        ("a()\nb()\na()", "after=named('a'), avoiding=named('b')", "always"),
        ("pass", "after=named('a')", NONE),
        ("if x: always()", "to=named('write')", "x"),
    ],
)
def test_order_in_python(evaluate, body, arguments, expected):
    assert evaluate(f"shown(f.find_path({arguments}))", function(body), CALLS) == expected


def random_block(chance, depth):
    """Every test is another call, so that every path of the syntax can really be taken."""
    lines = []
    for _ in range(chance.randint(1, 2)):
        form = chance.choice(["a()", "b()", "b()", "return", *["if", "if", "while", "try"] * (depth > 0)])
        heads = {"if": ["if t():", "else:"], "while": ["while t():"], "try": ["try:", "finally:"]}.get(form)
        for head in heads or ():
            jump = [f"  if t(): {chance.choice(['break', 'continue'])}"] * (form == "while")
            lines += [head, *jump, *(f"  {line}" for line in random_block(chance, depth - 1))]
        lines += [] if heads else [form]
    return lines


def really_ends_after_a(source):
    code, log = compile(ast.parse(source), "a.py", "exec"), []
    for outcomes in itertools.product((False, True), repeat=9):
        log.clear()
        tests = itertools.chain(outcomes, itertools.repeat(False))
        names = {"a": lambda: log.append("a"), "b": lambda: log.append("b"), "t": tests.__next__}
        exec(code, names)
        names["f"]()
        if log[-1:] == ["a"]:
            return True
    return False


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_paths_agree_with_running_random_functions(evaluate):
    chance, sources = random.Random(1), []
    while len(sources) < 150:
        source = "def f():\n" + "".join(f"  {line}\n" for line in random_block(chance, 2))
        # A `return` in `finally` swallows exceptions, and these calls raise none.
        if not ("finally" in source and "return" in source[source.index("finally") :]):
            sources.append(source)
    calls = "[c for c in g.calls if c.name == '{}']"
    found = f"g.find_path(after={calls.format('a')}, avoiding={calls.format('b')}) != none"
    got = evaluate(f"''.join(['y' if {found} else 'n' for g in functions(target.file('a.py'))])", "".join(sources))
    assert got == "".join("y" if really_ends_after_a(each) else "n" for each in sources)
    assert 20 < got.count("y") < 130


def kernel(body, launch=""):
    body = body.replace("STORE", "tl.store(out, 1)").replace("LOAD", "tl.load(x)")
    head = "import triton\nimport triton.language as tl\n"
    helper = "@triton.jit\ndef put(out, ON: tl.constexpr):\n    if not ON:\n        return\n    tl.store(out, 1)\n"
    own = f"@triton.jit\ndef k(x, out, n, FLAG: tl.constexpr, MODE: tl.constexpr):\n{textwrap.indent(body, '    ')}\n"
    return {"a.py": head + helper * ("put(" in body) + own + launch}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("STORE", NONE),
        ("if FLAG: STORE", "not FLAG"),
        ("if FLAG: STORE\nif not FLAG: STORE", NONE),
        ("if n > 4: STORE\nif n <= 4: STORE", NONE),
        ("if n > 4: STORE\nif n < 4: STORE", "not (n > 4) and not (n < 4)"),
        ("if LOAD * 0.5: STORE\nelse: STORE", NONE),
        ("if FLAG and n > 0: STORE\nelif FLAG: STORE", "not FLAG"),
        ("if MODE == 0: STORE\nelif MODE == 1: STORE", "not (MODE == 0) and not (MODE == 1)"),
        ("tl.static_assert(MODE == 0 or MODE == 1)\nif MODE == 0: STORE\nelif MODE == 1: STORE", NONE),
        ("tl.static_assert(MODE == 'a' or MODE == 'b')\nif MODE == 'a': STORE\nif MODE == 'b': STORE", NONE),
        ("if MODE == 0: STORE\nelse: tl.static_assert(False)", NONE),
        ("if tl.program_id(0) >= n: return\nSTORE", "tl.program_id(0) >= n"),
        ("for i in range(n): STORE", "not range(n)"),
        ("for i in range(4): STORE", NONE),
        ("for i in range(4, 0, -1): STORE", NONE),
        ("if n <= 0: STORE\nfor i in range(0, n, MODE): STORE", NONE),
        ("for i in range(4):\n  if i == 3: STORE", NONE),
        ("while LOAD > 0: STORE", "not (tl.load(x) > 0)"),
        ("put(out, True)", NONE),
        ("put(out, FLAG)", "not FLAG"),
    ],
)
def test_a_path_through_a_kernel_that_avoids_a_store(evaluate, body, expected):
    assert evaluate("shown(k.find_path(avoiding=of('out')))", kernel(body), KERNELS) == expected


@pytest.mark.parametrize(
    ("body", "arguments", "expected"),
    [
        ("tl.store(out, LOAD)", "after=of('x'), to=of('out')", "always"),
        ("tl.store(out, LOAD)", "after=of('out'), to=of('x')", NONE),
        ("for i in range(n): tl.store(out, LOAD)", "after=of('out'), to=of('x')", "range(n)"),
        ("for i in range(1): tl.store(out, LOAD)", "after=of('out'), to=of('x')", NONE),
        ("if FLAG: STORE\nif not FLAG: LOAD", "after=of('out'), to=of('x')", NONE),
        ("if n < 1: return\nLOAD\nSTORE", "after=of('x'), avoiding=of('out')", NONE),
        ("for i in range(n): LOAD\nfor j in range(n): STORE", "after=of('x'), avoiding=of('out')", NONE),
        ("for i in range(n):\n  if i == 0: STORE\n  LOAD", "to=of('x'), avoiding=of('out')", NONE),
    ],
)
def test_order_in_a_kernel(evaluate, body, arguments, expected):
    assert evaluate(f"shown(k.find_path({arguments}))", kernel(body), KERNELS) == expected


def test_a_launch_settles_flags(evaluate):
    files = kernel(
        "if FLAG: STORE", "def run(x, out):\n  k[(1,)](x, out, 3, True, 0)\n  k[(1,)](x, out, 3, False, 0)\n"
    )
    each = "sorted([shown(k.find_path(avoiding=of('out'), launch=launch)) for launch in k.launches])"
    assert evaluate(each, files, KERNELS) == "none, not FLAG"


def test_a_path_ends_at_the_return_that_it_takes(evaluate):
    assert evaluate("k.find_path(avoiding=of('out')).node.text", kernel("if FLAG: return\nSTORE"), KERNELS) == "return"
    files = function("if x: return 1\nwrite()\nreturn 2")
    assert evaluate("f.find_path(avoiding=named('write')).node.text", files, CALLS) == "return 1"


def test_what_was_not_followed_is_unknown(review, monkeypatch):
    rule = "id: r\nevidence: e\nwhere: {} != none\n"
    skipped = kernel("for i in range(n):\n  if FLAG: break\n  STORE")
    assert review(rule.format("k.find_path(avoiding=of('out'))"), skipped, KERNELS).status == "UNKNOWN"
    assert (
        "when line 9 runs"
        in review(rule.format("f.find_path(after=named('a'))"), function("run(lambda: a())"), CALLS).reason
    )
    assert "takes nodes of Python" in review(rule.format("f.find_path(after=1)"), function("pass"), CALLS).reason
    monkeypatch.setattr(limits, "ANALYSIS_STEPS", 3)
    assert (
        "limit"
        in review(rule.format("f.find_path(avoiding=named('write'))"), function("a(x, y)\nwrite()"), CALLS).reason
    )
