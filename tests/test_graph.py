"""The graph follows ordinary kernels, says what it could not follow, and costs in proportion to their length."""

import textwrap
import time

import pytest
from conftest import rule_of, write

import rulecheck

HEAD = "import triton\nimport triton.language as tl\n\n"
SHARE = "for at in range(tl.program_id(0) * B, N, tl.num_programs(0) * B):"


def source(body, flags=()):
    parameters = "".join(f", {flag}: tl.constexpr" for flag in flags)
    return (
        f"{HEAD}@triton.jit\ndef k(x_ptr, y_ptr, N, B: tl.constexpr{parameters}):\n"
        "    xd = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])\n"
        "    yd = tl.make_tensor_descriptor(y_ptr, [N], [1], [B])\n"
        f"    {SHARE}\n{textwrap.indent(textwrap.dedent(body).strip(), ' ' * 8)}\n"
    )


@pytest.fixture
def check(spyre, tmp_path):
    def run(body, flags=(), name="k.py", **assume):
        write(tmp_path, {name: source(body, flags), "original.py": source(body, flags)})
        return rulecheck.check(spyre, tmp_path / name, assume={"B": 64, **assume})[0]

    return run


CHOSEN_DESCRIPTOR = """
    if SMALL:
        d = xd
    else:
        d = tl.make_tensor_descriptor(x_ptr, [N], [1], [B * 65536])
    yd.store([at], tl.zeros([B], tl.float32) + tl.sum(d.load([at])))
"""
CHOSEN_EXTENT = """
    x = xd.load([at]) if SMALL else tl.broadcast_to(tl.load(x_ptr), [B * 65536])
    doubled = x * 2
    yd.store([at], tl.zeros([B], tl.float32) + tl.sum(doubled))
"""


@pytest.mark.parametrize("body", [CHOSEN_DESCRIPTOR, CHOSEN_EXTENT])
@pytest.mark.parametrize(("assume", "status"), [({}, "FAIL"), ({"SMALL": False}, "FAIL"), ({"SMALL": True}, "PASS")])
def test_both_sides_of_a_branch_count(cli, tmp_path, body, assume, status):
    write(tmp_path, dict.fromkeys(["k.py", "original.py"], source(body, ["SMALL"])))
    values = [f"--assume={name}={value}" for name, value in {"B": 64, **assume}.items()]
    (report,) = cli("k.py", "-p", "spyre", "-f", "json", "--select", "tile-fits-scratchpad", *values).reports
    statuses = {rule["id"]: rule["status"] for section in report["sections"] for rule in section["rules"]}
    assert statuses["tile-fits-scratchpad"] == status


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("elsewhere(y_ptr)", "`elsewhere` cannot be followed"),
        ("tl.not_in_the_table(y_ptr)", "not in the pack's table"),
        ("x = 2 * tl.not_in_the_table(y_ptr)", "not in the pack's table"),
        ("yd.store(**{})", "`**` in a call"),
        ("x_ptr[0] = 1", "an assignment to `x_ptr[0]`"),
        ("x = tl.sum(xd.load([at]), 0, keep_dims=N)", "the `keep_dims`"),
    ],
)
def test_what_is_not_followed_leaves_the_peak_unknown(check, statement, cause):
    result = rule_of(check(f"yd.store([at], xd.load([at]))\n{statement}"), "tile-fits-scratchpad")
    assert result.status == "UNKNOWN"
    assert cause in result.reason


def test_a_known_overflow_fails_beside_what_is_not_followed(check):
    report = check("elsewhere(y_ptr)\nyd.store([at], xd.load([at]))", B=1 << 22)
    assert rule_of(report, "tile-fits-scratchpad").status == "FAIL"


def test_a_return_in_a_nested_branch_guards_what_follows(evaluate):
    kernel = """
        @triton.jit
        def k(p, a, b):
            if a > 0:
                if b > 0:
                    return
            tl.store(p, 1)
    """
    guards = (
        "sorted([name for guard in programs(target.file('a.py'))[0].accesses[0].guards for name in guard.term.symbols])"
    )
    assert evaluate(guards, HEAD + textwrap.dedent(kernel), "use: [triton]") == "a, b"


def test_a_kernel_under_an_unknown_decorator_is_no_pass(spyre, tmp_path):
    other = "\n@other.jit\ndef g(p):\n    tl.make_tensor_descriptor(p, [8], [1], [8]).store([0], 1)\n"
    write(tmp_path, {"k.py": source("yd.store([at], xd.load([at]))") + other})
    (report,) = rulecheck.check(spyre, tmp_path / "k.py")
    assert report.verdict == "UNDECIDED"
    assert "`g`" in rule_of(report, "tile-fits-scratchpad").reason


def nested_loops(count):
    opening = [f"{'    ' * depth}for i{depth} in range(N):" for depth in range(count)]
    return "\n".join(["x = tl.zeros([B], tl.float32)", *opening, f"{'    ' * count}x += xd.load([at])"])


FLAGS = [f"F{n}" for n in range(40)]
LONG = {
    "flags": "x = xd.load([at])\n" + "".join(f"if {f}:\n    x = x + 1\nelse:\n    x = x * 2\n" for f in FLAGS),
    "swaps": "d, e = xd, yd\n" + "".join(f"if {f}:\n    d, e = e, d\n" for f in FLAGS) + "x = d.load([at])\n",
    "loops": nested_loops(12),
    "chain": "x = xd.load([at])\n" + "x = x * x + x\nx = tl.abs(x).to(tl.float32)\n" * 500,
}


@pytest.mark.parametrize("form", LONG)
@pytest.mark.slow
def test_cost_grows_with_length(check, form):
    started = time.process_time()
    body = f"{LONG[form]}\nyd.store([at], tl.zeros([B], tl.float32) + tl.max(tl.exp(x)))"
    report = check(body, FLAGS, name="spyre.py")
    assert rule_of(report, "padding").status == "FAIL"
    assert [rule.id for rule in report.rules if rule.status == "ERROR"] == []
    assert time.process_time() - started < 10
