"""Expressions for test_replay_rows.py, in the names that replaying.py explains. The last line of each is its result.

A pair is the text for replay, and one that means the same for Triton's interpreter, which cannot run the first.
"""

import itertools
import random

SIGNED, UNSIGNED = ["i8", "i16", "i32", "i64"], ["u8", "u16", "u32", "u64"]
WHOLE, FLOATS = [*SIGNED, *UNSIGNED], ["fp16", "bf16", "fp32", "fp64"]
TYPES = ["i1", *WHOLE, *FLOATS]
FP8 = ["float8e4nv", "float8e5", "float8e4b8", "float8e4b15", "float8e5b16"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


def spelt(type):
    kind, bits = type.rstrip("0123456789"), type.lstrip("iufpb")
    return "tl." + {"i": "int", "u": "uint", "fp": "float", "bf": "bfloat"}[kind] + bits


def over(words, *texts):
    return [text.replace("@", each) for text in texts for each in (words.split() if isinstance(words, str) else words)]


def lines(text):
    return [line.strip().replace("; ", "\n") for line in text.strip().splitlines()]


PROMOTION = [
    *(f"a_{left} + b_{right}" for left, right in itertools.combinations_with_replacement(TYPES, 2)),
    *(f"a_{left} / d_{right}" for left, right in itertools.product(["i32", *FLOATS], repeat=2)),
    *over(["i1", "i8", "u8", "i64", "fp16", "bf16"], "a_@ * 3", "0.1 - a_@", "a_@ + True", "tl.where(a_i1, a_@, 2)"),
    *over(["i8", "fp16", "bf16"], "a_@ * n", "a_@ * half", "a_@ * B", "tl.maximum(a_@, 0)", "a_@ > 0.1"),
    *lines("""
        a_i1 * 3 + a_i1 * 5000000000
        a_i1 * 3000000000
        a_u64 & 0xFFFFFFFFFFFFFFF0
        tl.where(a_i1, 1, 0.5)
        tl.where(a_i1, 1e300, 0.0)
        tl.where(k_i32, a_fp16, b_i32)
        scale = 0.1; a_fp16 * scale
        scale = 0.1; a_fp16 * (scale * 3)
        scale = 1.0 / B; a_bf16 * scale
        SCALE: tl.constexpr = 0.1; a_fp16 * SCALE
        many = 100; a_i8 * many
        below = -7; lanes + below // 2 + below % 2 * 10
        lanes + -7 // 2 + -7 % 2 * 10
        lanes + minus // 2 + minus % 2 * 10
        lanes + 2 ** (B // 4)
        lanes + ~B + ~YES * 100
        lanes + (NOTHING or NO or n) + (B or 5) * 100 + (B and 5) * 10000
    """),
]
OPERATORS = [
    *over(["i1", "i8", "u8", "i32", "u64", "fp16", "bf16"], "a_@ - b_@", "a_@ * b_@", "-a_@", "tl.abs(a_@)"),
    *over(
        ["i8", "u16", "i32", "i64", "u64"], "a_@ // d_@", "a_@ % d_@", "a_@ << p_@", "a_@ >> p_@", "tl.cdiv(a_@, p_@)"
    ),
    *over(["i1", "u8", "i32"], "a_@ & b_@", "a_@ | b_@", "a_@ ^ b_@", "~a_@"),
    *over(FLOATS, "a_@ % d_@", "e_@ / d_@", "d_@ / e_@", "tl.maximum(e_@, a_@)", "tl.minimum(a_@, e_@)"),
    *over(COMPARISONS, "e_fp32 @ 0.5", "a_i32 @ b_u32", "k_i8 @ k_fp16"),
    *over(["i32", "u32", "i64", "u64"], "tl.umulhi(a_@, b_@)"),
    *lines("""
        a_i32 >> p_u32
        a_u32 >> p_i32
        1 << k_i32
        tl.maximum(a_i8, b_u8)
        tl.maximum(e_fp32, a_fp32, propagate_nan=tl.PropagateNan.ALL)
        tl.minimum(e_fp32, a_fp32, tl.PropagateNan.ALL)
        tl.minimum(e_fp32, a_fp32, tl.PropagateNan.NONE)
        tl.clamp(e_fp32, -1.0, p_fp32)
        tl.clamp(e_fp16, -1.0, 1.0, propagate_nan=tl.PropagateNan.ALL)
        tl.add(a_i32, b_i32, sanitize_overflow=False)
        tl.sub(a_fp16, b_fp32)
        tl.mul(a_i32, 3, False)
        tl.fdiv(a_fp32, d_fp32, ieee_rounding=True)
        tl.div_rn(a_fp32, d_fp32)
        a_i1.logical_and(b_i1)
        a_i1.logical_or(b_i1)
        lanes + max(pid, 1) + min(n, pid * 30, 40) * 10
        lanes + abs(-B) + len(lanes.shape) + int(2.7)
        a_fp32 + float("-inf")
        i, j = tl.swizzle2d(lanes[:, None] % 5, lanes[None, :] % 3, 5, 3, 2); i * 100 + j
    """),
    ("not a_i1", "~a_i1"),
    ("(a_i1 and b_i1) or c_i1", "(a_i1 & b_i1) | c_i1"),
    ("lanes + triton.cdiv(B, 3) + triton.next_power_of_2(B + 1)", "lanes + 38"),
]
CONVERSIONS = [
    *(f"a_{source}.to({spelt(to)})" for source in ("i1", "i8", "u8", "i64", "u32") for to in TYPES),
    *(f"(p_{source} * 31).to({spelt(to)})" for source in ("fp16", "bf16", "fp32") for to in TYPES),
    *over(FLOATS, "e_@.to(tl.float16)", "e_@.to(tl.bfloat16)", "a_@.to(tl.int32)", "e_@.to(tl.int1)"),
    *over(FP8, "a_fp32.to(tl.@).to(tl.float32)", "e_fp32.to(tl.@).to(tl.float32)", "(u_fp32 * 1e-4).to(tl.@)"),
    *over(["float16", "bfloat16", "float8e5"], 'a_fp32.to(tl.@, fp_downcast_rounding="rtz")', 'e_fp32.to(tl.@, "rtz")'),
    *over(["fp16", "bf16"], "a_@.to(tl.int16, bitcast=True)", "(k_i16 * 1000).to(a_@.dtype, bitcast=True)"),
    *lines("""
        a_fp64.to(tl.float32, "rtz")
        a_fp32.to(tl.float16, "rtne")
        tl.cast(a_fp32, tl.uint32, bitcast=True)
        a_i32.cast(tl.uint32, bitcast=True)
        a_fp32.to(b_fp16_ptr.dtype.element_ty)
        a_fp32.to(b_bf16_ptr.type.element_ty)
        tl.load(a_fp32_ptr.to(tl.pointer_type(tl.float32)) + lanes)
        tl.cast(3, tl.float16)
        tl.full([2, 4], 0.1, tl.float16)
        tl.full([4], 1e300, tl.float64)
        tl.full([4], -(10**30), tl.float32)
        tl.full([4], 0xFFFFFFFF, tl.uint32)
        tl.full([4], pid, tl.int64)
        tl.zeros([B, 2], tl.bfloat16)
        tl.zeros_like(a_i8)
        tl.arange(4, 12)
        tl.num_programs(0) * 10 + tl.num_programs(1) + tl.program_id(2)
        lanes + a_fp16.dtype.primitive_bitwidth
        lanes + (a_fp16.dtype == tl.float16) + (a_fp16.dtype != b_bf16.dtype) * 2
    """),
]
REDUCTIONS = [
    *over(["i1", "i8", "u8", "i16", "u16", "i32", "u32", "i64"], "tl.sum(a_@)", "tl.cumsum(a_@)", "tl.cumprod(d_@)"),
    *over(TYPES, "tl.max(a_@)", "tl.min(a_@, 0)"),
    *over(FLOATS, "tl.sum(m_@, 1)", "tl.cumsum(m_@)", "tl.cumprod(m_@.reshape(64, 4), 1)"),
    *over(["max", "min"], "tl.@(e_fp32)", "tl.arg@(m_fp32, 1)", "tl.arg@(m_i8, 0, keep_dims=True)"),
    *over(["0", "1"], "tl.max(m_fp16, 1, return_indices=True)[@]", "tl.min(m_i8, 0, True)[@]"),
    *over(["0", "1", "-1", "None"], "tl.sum(m_i32, @)", "tl.max(m_fp32, axis=@, keep_dims=True)"),
    *over(["0", "1"], "tl.cumsum(m_i32, @, reverse=True)", "tl.reduce((m_fp32, w_i32), 1, best)[@]"),
    *over(["0", "1"], "tl.associative_scan((d_i32, k_i32), 0, chained)[@]"),
    *over(["True", "YES", "NO"], "tl.associative_scan((d_i32, k_i32), 0, chained, reverse=@)[1]"),
    *lines("""
        tl.sum(a_i1) - 20
        tl.sum(m_fp16, 0, dtype=tl.float32)
        tl.sum(a_i8[:, None], 1)
        tl.max(a_fp16[:, None], 1)
        tl.sum(m_i32.reshape(4, 8, 8), 1)
        tl.sum(lanes[:, None] + tl.zeros([16, 4], tl.int32), 1)
        tl.cumsum(a_i8, dtype=tl.int64)
        tl.cumprod(d_i8, 0, True, tl.int64)
        m_i32.cumsum(1).max(0)
        tl.xor_sum(a_i32)
        tl.xor_sum(m_i8, 1, keep_dims=True)
        tl.reduce_or(m_i32, 0)
        tl.reduce(a_i8, 0, plus)
        tl.reduce(m_fp32, None, larger)
        tl.reduce(m_fp32, 0, larger, keep_dims=True)
        tl.associative_scan(m_fp32, 1, larger)
        tl.associative_scan(a_i32, 0, later)
    """),
]
PRODUCTS = [
    *over(["i8", *FLOATS], "tl.dot(m_@, w_@)"),
    *over(FLOATS, "tl.dot(m_@, w_@, out_dtype=tl.float16)"),
    *lines("""
        tl.dot(m_fp16, w_fp16.T, m_fp32)
        tl.dot(m_fp16, w_fp16, acc=m_fp16)
        tl.dot(m_fp16, w_fp16, m_fp16, out_dtype=tl.float16)
        tl.dot(m_i8, w_i8, m_i32, out_dtype=tl.int32)
        tl.dot(m_fp32.to(tl.float8e5), w_fp32.to(tl.float8e4nv))
        tl.dot(m_fp32.reshape(4, 4, 16), w_fp32.reshape(4, 16, 4), input_precision="ieee")
    """),
]
MOVEMENTS = lines("""
    tl.reshape(m_i32, [4, 64])
    m_i32.T.reshape(2, 8, 16)
    tl.view(a_i32, [4, 4]).sum()
    tl.ravel(m_i32.T)
    tl.sum(a_i32, 0, keep_dims=True).item()
    tl.broadcast_to(a_i32[:, None], 16, 4)
    tl.broadcast(a_i32[None, :], b_fp16[:, None])[0]
    tl.trans(m_i32)
    tl.trans(m_i32.reshape(2, 8, 16))
    tl.permute(m_i32.reshape(2, 8, 16), 2, 0, 1)
    m_i32.reshape(2, 8, 16).trans((1, 2, 0))
    tl.expand_dims(a_i32, (0, -1))
    m_i32[:, None]
    tl.unsqueeze(m_i32, -1)
    tl.squeeze(m_i32[:, None, :], 1)
    tl.join(a_i32, lanes)
    tl.join(pid, n)
    tl.join(k_i32[:, None], tl.arange(0, 4)[None, :])
    tl.split(m_i32.reshape(16, 8, 2))[0]
    tl.split(tl.join(a_fp16, b_fp16))[1]
    tl.cat(a_i32, lanes)
    tl.sort(tl.cat(a_i32, b_i32, can_reorder=True))
    tl.cat(a_i32.reshape(2, 8), b_i32.reshape(2, 8))
    tl.cat(a_i32.reshape(2, 8), b_i32.reshape(2, 8), dim=1)
    tl.interleave(a_fp32, b_fp32)
    tl.interleave(a_i32.reshape(2, 8), lanes.reshape(2, 8))
    tl.interleave(pid, n)
    tl.sort(a_fp32)
    tl.sort(a_i32.reshape(2, 8), 1, descending=True)
    tl.flip(a_fp32)
    tl.flip(a_i32.reshape(2, 8), 0)
    tl.topk(a_fp32, 4)
    tl.topk(a_fp16, 4)
    tl.topk(a_i32.reshape(2, 8), 2, descending=False)
    tl.bitonic_merge(a_fp32)
    tl.bitonic_merge(a_i32.reshape(2, 8), descending=True)
    tl.histogram(k_i32, 8)
    tl.histogram(k_i32, 16, mask=a_i1)
    tl.gather(a_fp32, k_i32, 0)
    tl.gather(m_fp32, k_i32[None, :], 0)
    tl.gather(m_fp32, (lanes[:, None] + tl.arange(0, 2)[None, :]) % 16, axis=1)
    tl.max_constancy(tl.max_contiguous(tl.multiple_of(lanes, 16), 16), 1)
    tl.to_tensor(3) + tl.constexpr(4)
    tl.assume(n > 0); tl.static_assert(B > 0); tl.device_assert(n > 0); tl.debug_barrier(); lanes
""")
RANDOM_NUMBERS = [
    *lines("""
        tl.randint(n, lanes + pid * 16)
        tl.randint(minus, a_i64, 7)
        tl.randint(a_i64, lanes)
        tl.rand(1234, a_i32)
        tl.rand(n, lanes, n_rounds=7)
        tl.philox(n, a_i32, b_i32, lanes, 0)[2]
        tl.philox_impl(a_u32, b_u32, c_u32, d_u32, p_u32, k_u32)[1]
        tl.uint_to_uniform_float(a_u32)
    """),
    *over("0 1 2 3", "tl.randint4x(n, lanes)[@]", "tl.rand4x(n, offsets=lanes)[@]"),
]
# These may differ by rounding.
FUNCTIONS = [
    *over(["exp", "exp2", "sin", "cos", "erf", "floor", "ceil", "sigmoid"], "tl.@(a_fp32)", "tl.@(e_fp64)"),
    *over(["log", "log2", "sqrt", "sqrt_rn", "rsqrt"], "tl.@(p_fp32)", "tl.math.@(e_fp32)"),
    *over(["", ", 1", ", dim=None"], "tl.softmax(m_fp32@)"),
    *over(["fp16", "fp32"], "tl.fma(a_@, b_@, c_@)"),
    *over("0 1 2 3", "tl.randn4x(n, lanes)[@]"),
    *over("0 1", "tl.pair_uniform_to_normal(p_fp32 / 4, u_fp32)[@]"),
    "tl.randn(n, lanes + pid)",
    "tl.uint_to_uniform_float(a_i64)",
    *over(["sqrt", "log", "log2", "exp"], "a_fp32 * math.@(B)"),
    ("tl.tanh(a_fp32)", "libdevice.tanh(a_fp32)"),
    ("tl.pow(p_fp32, a_fp32)", "libdevice.pow(p_fp32, a_fp32)"),
    ("libdevice.fast_tanhf(a_fp32)", "libdevice.tanh(a_fp32)"),
]
# PyTorch and `math` give these numbers.
LIBDEVICE = [
    *over(
        "abs exp exp2 exp10 expm1 sin cos tan sinpi cospi sinh cosh tanh atan asinh erf erfc normcdf cbrt rcbrt rcp_rn "
        "lgamma tgamma fast_expf fast_exp10f fast_sinf fast_cosf fast_tanf",
        "libdevice.@(d_fp32)",
    ),
    *over(
        "log log2 log10 log1p sqrt sqrt_rn rsqrt rsqrt_rn fast_logf fast_log2f fast_log10f",
        "libdevice.@(p_fp32)",
    ),
    *over(["asin", "acos", "atanh", "erfinv"], "libdevice.@(u_fp32)"),
    *over(
        "floor ceil trunc rint nearbyint round isnan isinf finitef signbit saturatef erfinv erfc lgamma",
        "libdevice.@(e_fp32)",
    ),
    *over(["llrint", "llround", "float2int_rn", "float2int_rz"], "libdevice.@(m_fp32 * 0.25)"),
    *over(
        "add_rn sub_rn mul_rn div_rn fast_dividef atan2 copysign fmod hypot fdim nextafter remainder",
        "libdevice.@(a_fp32, d_fp32)",
    ),
    *over(["pow", "fast_powf"], "libdevice.@(p_fp32, a_fp32)"),
    *over(["pow", "ldexp", "scalbn"], "libdevice.@(d_fp32, d_i32)"),
    *over(["fma", "fma_rn"], "libdevice.@(a_fp32, b_fp32, c_fp32)"),
    *over(["popc", "clz", "ffs"], "libdevice.@(a_i32)", "libdevice.@(a_i64)"),
    *lines("""
        libdevice.acosh(p_fp32 + 1)
        libdevice.normcdfinv(u_fp32 * 0.5 + 0.5)
        libdevice.isfinited(e_fp64)
        libdevice.pow(a_fp32, 2)
        libdevice.float_as_int(a_fp32)
        libdevice.float_as_uint(a_fp32)
        libdevice.int_as_float(k_i32 << 26)
        libdevice.uint_as_float(k_u32 << 26)
    """),
]


def type_questions(questions):
    """For each question, a bit for each type."""
    types = [*map(spelt, TYPES), *(f"tl.{each}" for each in FP8)]
    return ["lanes + " + " + ".join(f"{t}.{each}() * {1 << n}" for n, t in enumerate(types)) for each in questions]


def random_expressions(count, seed):
    """Triton refuses some of them. Nothing in them is left undefined, such as a division by zero."""
    choose = random.Random(seed).choice

    def grown(types, depth):
        if depth == 0:
            return f"{choose('abdk')}_{choose(types)}"
        left, right, test = grown(types, depth - 1), grown(types, choose(range(depth))), choose(COMPARISONS)
        literal = choose(["3", "100", "True", "n", "minus", "B", *(["0.1", "-2.5", "half"] if types is TYPES else [])])
        forms = [
            f"({left} {choose('+-*')} {right})",
            f"({literal} {choose('+-*')} {left})",
            f"tl.{choose(['maximum', 'minimum'])}({left}, {choose([right, literal])})",
            f"tl.where({right} {test} {grown(types, 0)}, {left}, {choose([grown(types, 0), literal])})",
            f"({left} {test} {choose([right, literal])})",
            f"({left} % p_{choose(types)})",
            choose([f"(-{left})", f"tl.abs({left})"]),
            f"{grown(WHOLE, depth - 1)}.to({spelt(choose(types))})",
        ]
        if types is TYPES:
            return choose([*forms, f"({left} / d_{choose(types)})", f"{left}.to({spelt(choose(FLOATS))})"])
        shifted = f"({left} {choose(['<<', '>>', '//'])} p_{choose(types)})"
        return choose([*forms, shifted, f"({left} {choose('&|^')} {right})", f"(~{left})"])

    return [grown(choose([TYPES, WHOLE]), choose([2, 3, 4])) for _ in range(count)]
