"""Replay's executor follows Triton where Python or NumPy would differ. tests/run compares every row with Triton."""

import math

import numpy as np
import pytest
from replaying import Replayer, contents, storing

import rulecheck
from rulecheck.dsl.values import UndecidedError


@pytest.fixture(scope="module")
def replayer(tmp_path_factory):
    return Replayer(rulecheck.load_pack("triton"), tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def result(replayer):
    """The type of an expression, and the first program's lanes of it. `four` holds 0, 1, 2 and 3."""

    def of(text):
        memory, (type, shape) = replayer.run(storing("four = tl.arange(0, 4)\n" + text.replace("; ", "\n")))
        assert replayer.doubt is None
        return type, memory["z_i64" if type[0] in "iu" else "z_fp64"][: math.prod(shape)].reshape(shape).tolist()

    return of


@pytest.mark.parametrize(
    ("text", "type"),
    [
        ("a_i1 * 3 + a_i1 * 5000000000", "i64"),
        ("a_i1 * 3000000000", "u32"),
        ("tl.where(a_i1, 1e300, 0.0)", "fp64"),
        ("a_fp16 * 0.1", "fp16"),
        ("SCALE: tl.constexpr = 0.1; a_fp16 * SCALE", "fp16"),
        ("scale = 0.1; a_fp16 * scale", "fp32"),
        ("scale = 0.1; a_fp16 * (scale * 3)", "fp32"),
        ("scale = 1.0 / B; a_bf16 * scale", "fp32"),
        ("many, few = 100, 1; a_i8 * many", "i32"),
        ("a_fp16 / d_fp16", "fp32"),
        ("tl.maximum(a_bf16, 0)", "bf16"),
        ("tl.sum(a_i1)", "u32"),
        ("tl.cumprod(d_i8)", "i32"),
        ("tl.cumprod(d_bf16)", "bf16"),
        ("tl.cumprod(d_i8, 0, False, tl.int64)", "i64"),
        ("tl.max(a_u8)", "i32"),
        ("tl.max(a_fp16, 0, return_indices=True)[0]", "fp16"),
        ("tl.sum(a_i8[:, None], 1)", "i32"),
        ("tl.topk(a_fp16, 4)", "fp32"),
        ("tl.dot(m_fp16, w_fp16, m_fp16)", "fp16"),
        ("tl.dot(m_fp32, w_fp32, out_dtype=tl.float16)", "fp32"),
    ],
)
def test_types(result, text, type):
    assert result(text)[0] == type


@pytest.mark.parametrize(
    ("text", "lanes"),
    [
        ("(four - 3) // 2", [-1, -1, 0, 0]),
        ("below = -7; below // 2 * 10 + below % 2", -31),
        ("-7 // 2 * 10 + -7 % 2", -39),
        ("(four - 3) >> tl.full([4], 1, tl.uint32)", [2**32 - 2, 2**32 - 1, 2**32 - 1, 0]),
        ("(four * 40).to(tl.int8) < 300", [1, 1, 1, 1]),
        ("tl.full([1], -(10**30), tl.float64)", [-1e30]),
        ("tl.sum(tl.full([4096, 2], 1, tl.float16), 0)", [4096, 4096]),
        ("tl.max(tl.cumsum(tl.full([4096], 1, tl.float16)))", 4096),
        ("tl.maximum(four / four, 2.0)", [2, 2, 2, 2]),
        ("tl.maximum(four / four, 2.0, tl.PropagateNan.ALL)", [math.nan, 2, 2, 2]),
        ("tl.clamp(four / four, 2.0, 3.0, propagate_nan=tl.PropagateNan.ALL)", [math.nan, 2, 2, 2]),
        ("tl.softmax(tl.zeros([2, 2], tl.float32), dim=None)", [[0.5, 0.5], [0.5, 0.5]]),
        ("tl.join(four[:, None] * 0, tl.arange(0, 2)[None, :]).numel", 16),
        ("tl.cat(four[None, :], four[None, :] + 4)", [[0, 1, 2, 3], [4, 5, 6, 7]]),
        ("tl.cat(four[None, :], four[None, :] + 4, dim=1)", [[0, 1, 2, 3, 4, 5, 6, 7]]),
        ("tl.topk(four, 2)", [3, 2]),
        ("tl.topk(four, 2, descending=False)", [0, 1]),
        ("tl.bitonic_merge(four * 5 % 7)", [0, 1, 3, 5]),
        ("tl.histogram(four // 2, 2, mask=four > 0)", [1, 2]),
        ("(1 if NOTHING and YES else 0) + (2 if NOTHING or NO else 0) + (4 if YES and None else 0)", 0),
        ("(NOTHING or n) + (B or 5) * 100 + (B and 5) * 10000", 51637),
        ("1 if ~YES else 0", 1),
        ("x = tl.load(z_i8_ptr); for _ in range(2):;     x += 100; x", -56),
        ("total = 0.0; for i in range(4):;     total += tl.full([], 30000, tl.float16); total", 120000),
        ("x = n.to(tl.int64); for i in range(x):;     x = (i * 2000000000).to(tl.int64); x", 72 * 10**9),
        # The published answer of Philox 4x32 with ten rounds, for a key and a counter of zeros.
        ("tl.randint(0, 0 * n)", 0x6627E8D5),
        ("tl.philox(0, 0, 0, 0, 0)[3]", 0x9B00DBD8),
        ("libdevice.popc(four - 1)", [32, 0, 1, 1]),
        ("libdevice.clz(four)", [32, 31, 30, 30]),
        ("libdevice.ffs(four)", [0, 1, 2, 1]),
    ],
)
def test_values(result, text, lanes):
    np.testing.assert_equal(result(text)[1], lanes)


@pytest.mark.parametrize(
    ("text", "respelt"),
    [
        ("tl.rand(n, lanes)", "tl.uint_to_uniform_float(tl.randint(n, lanes))"),
        ("tl.rand(n, lanes)", "tl.rand4x(n, offsets=lanes)[0]"),
        ("tl.randn(n, lanes)", "tl.pair_uniform_to_normal(tl.rand(n, lanes), tl.rand4x(n, lanes)[1])[0]"),
        ("libdevice.erfc(u_fp32)", "1 - tl.erf(u_fp32)"),
        ("libdevice.normcdf(u_fp32)", "0.5 + 0.5 * tl.erf(u_fp32 / math.sqrt(2))"),
        ("tl.erf(libdevice.erfinv(u_fp32))", "u_fp32"),
        ("libdevice.exp10(u_fp32)", "tl.exp(u_fp32 * math.log(10))"),
        ("libdevice.lgamma(p_fp32 + 1)", "tl.log(p_fp32 * libdevice.tgamma(p_fp32))"),
        ("libdevice.ldexp(u_fp32, k_i32)", "u_fp32 * (1 << k_i32)"),
        ("libdevice.fast_tanhf(u_fp32)", "2 * tl.sigmoid(2 * u_fp32) - 1"),
    ],
)
def test_a_function_agrees_with_its_respelling(result, replayer, text, respelt):
    expected = result(respelt)[1]
    np.testing.assert_allclose(result(text)[1], expected, rtol=1e-5, atol=1e-6)
    assert not replayer.memory.stand_ins


def test_a_function_with_no_formula_stands_as_a_fixed_one(result, replayer):
    assert result("libdevice.j0(a_fp32)") == result("libdevice.j0(a_fp32 * 1)") != result("libdevice.j1(a_fp32)")
    assert replayer.memory.stand_ins == {"triton.language.libdevice.j1"}


@pytest.mark.parametrize(
    "expression",
    [
        'tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [a_fp32], tl.float32, True, 1)',
        "tl.map_elementwise(plus, a_fp32, b_fp32)",
        'tl.sum(tl.dot_scaled(m_bf16, None, "bf16", w_bf16, None, "bf16"), 0)',
        "tl.philox(n, a_i64, a_i64, a_i64, a_i64)[0]",
    ],
)
def test_what_cannot_be_executed_is_in_doubt(replayer, expression):
    replayer.run(f"tl.store(z_fp32_ptr + lanes, {expression})")
    assert replayer.doubt is not None


def test_lanes_of_an_atomic_take_turns(replayer):
    memory, _ = replayer.run("tl.store(z_i64_ptr + pid * 16 + lanes, tl.atomic_add(z_i32_ptr + lanes % 2, 1))")
    assert memory["z_i64"][:48].tolist() == [lane // 2 for lane in range(48)]


def test_only_one_lane_wins_a_comparison(replayer):
    memory, _ = replayer.run("tl.atomic_cas(z_i32_ptr + pid + 0 * lanes, 0 * lanes, lanes + 1)")
    assert memory["z_i32"][:4].tolist() == [1, 1, 1, 0]


CARRIED = """
    source = tl.make_block_ptr(a_fp32_ptr, (n,), (1,), (0,), (16,), (0,))
    if YES:
        source = {}
    for i in range(3):
        if i < pid:
            source = {}
    tl.store(z_fp32_ptr + pid * 16 + lanes, tl.load(source))
"""
ADVANCED, OTHER = "tl.advance(source, (5,))", "tl.make_block_ptr(b_fp32_ptr, (n,), (1,), (0,), (16,), (0,))"


def test_a_loop_carries_a_block_pointer_that_a_branch_moves(replayer):
    memory, _ = replayer.run(CARRIED.format(ADVANCED, ADVANCED))
    assert memory["z_fp32"][:48:16].tolist() == contents("a_fp32")[[5, 10, 15]].tolist()


@pytest.mark.parametrize("choices", [(OTHER, ADVANCED), (ADVANCED, OTHER)])
def test_what_a_loop_cannot_carry_is_unknown_and_no_error_of_the_kernel(replayer, choices):
    with pytest.raises(UndecidedError, match="a loop"):
        replayer.run(CARRIED.format(*choices))
