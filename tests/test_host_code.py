"""Host code is followed wherever it decides a launch, and is doubted wherever it cannot be."""

from textwrap import dedent, indent

import pytest

import rulecheck
from rulecheck.dsl import limits

KERNEL = """
import triton
import triton.language as tl

@triton.jit
def f(x_ptr, N, BLOCK: tl.constexpr):
    x = tl.make_tensor_descriptor(x_ptr, [N], [1], [BLOCK])
    for at in range(tl.program_id(0) * BLOCK, N, tl.num_programs(0) * BLOCK):
        x.store([at], x.load([at]) * 2)
"""
HEAD = "import functools, pytest, torch, triton\nfrom spyre import f\n"
SMALL, LARGE = "64", "4194304"


@pytest.fixture(scope="module")
def pack():
    return rulecheck.load_pack("spyre")


@pytest.fixture
def tiles(pack, tmp_path):
    """The result of the scratchpad rule. In the code, `GO(b)` launches with the block `b`."""

    def run(code, size=LARGE, **files):
        code = dedent(code).replace("GO(", "f[(32,)](x, x.numel(), ")
        for name, text in ({"spyre": KERNEL, "wrapper": HEAD + code} | files).items():
            (tmp_path / f"{name}.py").write_text(text.replace("SIZE", size))
        (report,) = rulecheck.check(pack, tmp_path)
        assert not report.problems
        return next(rule for each in report.sections for rule in each.rules if rule.id == "tile-fits-scratchpad")

    return run


def launcher(body, parameters="x, mode"):
    return f"def run({parameters}):\n{indent(dedent(body), '    ')}\n"


def repeated(template, count):
    return "".join(template.replace("#", str(index)) + "\n" for index in range(count))


def nested_loops(innermost, depth=12):
    return (
        "".join(f"{' ' * level}for i{level} in range(10):\n" for level in range(depth)) + f"{' ' * depth}{innermost}\n"
    )


PICK = "b = 64\nif x.shape[1] > 9:\n    b = SIZE\n"
FOLLOWED = {
    "match": launcher("match mode:\n case 'a' | 'b': GO(64)\n case [_, y]: GO(64)\n case _: GO(SIZE)"),
    "match on a default": launcher("match mode:\n case 'a': b = 64\n case 'b': b = SIZE\nGO(b)", "x, mode='a'"),
    "except": launcher("try: return GO(64)\nexcept MemoryError: GO(SIZE)"),
    "else of try": launcher("try: g()\nexcept KeyError: pass\nelse: GO(SIZE)"),
    "finally": launcher("b = SIZE\ntry: return g()\nfinally: GO(b)"),
    "assignment that fails": launcher("b = SIZE\ntry: b = g()\nexcept KeyError: pass\nGO(b)"),
    "with": launcher("with torch.no_grad() as g: GO(SIZE)"),
    "async": "async def size(): return SIZE\nasync def h(x, s):\n async for y in s:\n  async with y: GO(await size())",
    "nested function": launcher("b = SIZE\ndef later(x): GO(b)\nreturn later"),
    "nested class": launcher("class A:\n def go(self, x): GO(SIZE)\nreturn A"),
    "class in a class": "class A:\n class B:\n  def go(self, x): GO(SIZE)",
    "callable object": "class A:\n def __init__(self, b): self.b = b\n def __call__(self, x): GO(self.b)\nA(SIZE)(x)",
    "function under an if": "if torch.ok():\n def run(x): GO(64)\nelse:\n def run(x): GO(SIZE)",
    "callback": "def go(x, b): GO(b)\ndef run(x):\n for b in (SIZE, 64): triton.testing.do_bench(lambda: go(x, b))",
    "module level": "if torch.ok(): GO(64)\nelse: GO(SIZE)",
    "constant under an if": "if torch.ok(): B = 64\nelse: B = SIZE\n" + launcher("GO(B)"),
    "global": "B = 64\ndef grow():\n global B\n B = SIZE\n" + launcher("grow()\nGO(B)"),
    "wrapper": launcher("torch.library.wrap_triton(f)[(32,)](x, 9, SIZE)"),
    "run": launcher("f.run(x, 9, BLOCK=SIZE, grid=(32,), warmup=False)"),
    "one of several demands": launcher("b = x.shape[1]\nassert b in (16, SIZE) and x.stride() == mode.stride()\nGO(b)"),
    "chained comparison": launcher("GO(SIZE if 0 < 32 < 64 else 1 << 23)"),
    "switch": launcher("GO(SIZE if wide else 64)", "x, wide=False"),
    "past a default": launcher("if n > 100: GO(b)", "x, n=16, b=SIZE"),
    "unknown index": launcher("GO([64, SIZE, 128][mode])"),
    "generator": "def sizes():\n yield 64\n yield SIZE\n" + launcher("for b in sizes(): GO(b)"),
    "alias of a dict": launcher("d = {'BLOCK': 64}\ne = d\nif mode: e['BLOCK'] = SIZE\nGO(**d)"),
    "dict changed by a call": "def fill(d): d.update(BLOCK=SIZE)\n" + launcher("d = {}\nif mode: fill(d)\nGO(**d)"),
    "late binding": launcher("b = 1 << 23\nsize = lambda: b\nb = SIZE\nGO(size())"),
    "late in a loop": launcher("for i in range(100): GO(SIZE if i == 99 else 64)"),
    "carried round a loop": launcher("b = 64\nfor _ in range(2):\n GO(b)\n b = SIZE"),
    "shrinking loop": launcher("b = SIZE\nwhile b > x.numel(): b //= 2\nGO(b)"),
    "two parameters": "@pytest.mark.parametrize('a', [0, 1])\n@pytest.mark.parametrize('b', [0, 1])\n"
    + launcher("GO(SIZE if a and b else 64)", "x, a, b"),
    "40 other flags": launcher(repeated("if x.shape[0] > #: v# = 1\nelse: v# = 2", 40) + PICK + "GO(b)"),
    "40 early returns": launcher(repeated("if mode.a#:\n if mode.b#: return", 40) + PICK + "GO(b)"),
    "40 launches under flags": launcher(repeated("if mode.a#:\n b = 64\n GO(b)", 40) + PICK + "GO(b)"),
    "20 calls that branch": "def go(x, y):\n if y: GO(64)\n return x\n"
    + launcher(repeated("x = go(x, mode.a#)", 20) + PICK + "GO(b)"),
    "12 busy loops": launcher("t = 0\n" + nested_loops("t += i0 * i11") + "assert t\nGO(SIZE)"),
    "12 loops round a launch": launcher(nested_loops("GO(SIZE)")),
    "benchmark": "def go(x): GO(SIZE)\ndef bench(fn, *args):\n for _ in range(10**6): fn(*args)\nbench(go, x)",
    "busy module": "t = 0\n" + nested_loops("u = i0", 7) + launcher("GO(SIZE)"),
    "1000 statements": launcher("b = SIZE - 1000\n" + repeated("b = b + 1", 1000) + "GO(b)"),
}


@pytest.mark.parametrize("case", FOLLOWED)
def test_the_block_is_found(tiles, case):
    assert [tiles(FOLLOWED[case], size).status for size in (SMALL, LARGE)] == ["PASS", "FAIL"]


@pytest.mark.parametrize(
    "code",
    [
        launcher("if False: GO(SIZE)"),
        launcher("return\nGO(SIZE)"),
        launcher("for _ in []: GO(SIZE)"),
        launcher("n = x.numel()\nif not 0 < n <= 128: raise ValueError\nGO(n)"),
        launcher("n = x.numel()\nif n > 128: return g(x)\nGO(n)"),
        "def check(n): assert n <= 128\n" + launcher("n = x.numel()\ncheck(n)\nGO(n)"),
        "A = 64 if torch.ok() else SIZE\nB = SIZE if torch.ok() else 64\n" + launcher("GO(min(A, B))"),
        "D = {'BLOCK': 64}\ndef a(x):\n GO(**D)\n D['BLOCK'] = SIZE\ndef b(x): GO(**D)",
    ],
)
def test_what_cannot_happen_does_not_fail(tiles, code):
    assert tiles(code).status == "PASS"


def test_a_program_that_is_made_by_a_call_is_launched(tiles):
    kernel = KERNEL.replace("@triton.jit\n", "") + "f = triton.jit(f)\n"
    assert tiles(launcher("GO(SIZE)"), spyre=kernel).status == "FAIL"


def test_flags_that_all_feed_the_launch_never_pass(tiles):
    code = launcher("t = 0\n" + repeated("if mode.a#: t += 1", 40) + "GO(SIZE if t == 3 else 64)")
    assert tiles(code).status in ("FAIL", "UNKNOWN")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (launcher("torch.strange(f)[(32,)](x, 9, SIZE)"), "wrapper.py:4: `f` may be launched through"),
        (launcher("torch.later(f[(32,)], x, 9, SIZE)"), "wrapper.py:4: `f` may be launched through"),
        (launcher("f[(32,)](*x.parts, SIZE, *x.more)"), "wrapper.py:4: an unknown `*`"),
        (launcher("assert x, GO(SIZE)"), "wrapper.py:4: this launch was never reached"),
        (
            "D = {}\nif torch.ok(): D['BLOCK'] = SIZE\nelse: D['BLOCK'] = 64\n" + launcher("GO(**D)"),
            "wrapper.py:4: what",
        ),
    ],
)
def test_what_is_not_followed_is_doubted(tiles, code, cause):
    result = tiles(code)
    assert result.status == "UNKNOWN"
    assert cause in str(result)


TABLE = """
import spyre
VARIANTS = {"default": {"kernel_fn": spyre.f, "params": {"BLOCK": [64, 128, SIZE], "N": [1, 2]}}}
"""
MARK = "@pytest.mark.parametrize('b', [64, 128, 256, SIZE])\n"
LIMITS = [
    ("HOST_PATHS", 1, launcher("GO(64 if mode else SIZE)"), {}),
    ("HOST_STEPS", 100, launcher("for b in [64] * 50 + [SIZE]: GO(b)"), {}),
    ("HOST_STEPS", 100, "B = 0\nfor i in range(64): B += SIZE // 64\n" + launcher("GO(B)"), {}),
    ("HOST_ITEMS", 2, launcher("for b in (64, 128, SIZE): GO(b)"), {}),
    ("HOST_ITEMS", 2, launcher("b = SIZE // 8\nwhile b < SIZE: b += SIZE // 8\nGO(b // 8 if b < SIZE else b)"), {}),
    ("HOST_CALL_DEPTH", 2, "def a(): return SIZE\ndef b(): return a()\n" + launcher("GO(b())"), {}),
    ("LAUNCHES", 2, launcher("for b in (64, 128, SIZE): GO(b)"), {}),
    ("LAUNCHES", 2, MARK + launcher("GO(b)", "x, b"), {}),
    ("LAUNCHES", 4, "", {"meta": TABLE}),
]


@pytest.mark.parametrize(("limit", "value", "code", "files"), LIMITS, ids=[row[0] for row in LIMITS])
def test_an_overflow_past_a_limit_is_doubted(tiles, monkeypatch, limit, value, code, files):
    assert tiles(code, **files).status == "FAIL"
    monkeypatch.setattr(limits, limit, value)
    result = tiles(code, **files)
    assert result.status == "UNKNOWN"
    assert f"limit of {value}" in str(result)


def test_a_limit_on_the_way_to_another_program_is_no_doubt(tiles, monkeypatch):
    monkeypatch.setattr(limits, "HOST_PATHS", 1)
    code = "from original import g\ndef other(x, y): g[(1,)](x, 9, 1 if y else 2)\n" + launcher("GO(64)")
    assert tiles(code, original=KERNEL.replace("def f", "def g")).status == "PASS"
