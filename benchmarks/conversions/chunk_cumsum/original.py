"""Cumulative sum of gates along time, restarting at every chunk of BT steps."""

import triton
import triton.language as tl


@triton.heuristics({"HAS_SCALE": lambda args: args["scale"] is not None})
@triton.jit(do_not_specialize=["T"])
def chunk_local_cumsum_kernel(
    s,
    o,
    scale,
    T,
    H,
    S,
    s_stride_b,
    s_stride_t,
    s_stride_h,
    BT: tl.constexpr,
    BS: tl.constexpr,
    REVERSE: tl.constexpr,
    HAS_SCALE: tl.constexpr,
):
    i_s, i_t, i_bh = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    i_b, i_h = i_bh // H, i_bh % H

    o_t = i_t * BT + tl.arange(0, BT)
    o_s = i_s * BS + tl.arange(0, BS)
    m_s = (o_t[:, None] < T) & (o_s[None, :] < S)
    p_s = s + i_b * s_stride_b + i_h * s_stride_h + o_t[:, None] * s_stride_t + o_s[None, :]
    p_o = o + ((i_b * T + o_t[:, None]) * H + i_h) * S + o_s[None, :]
    b_s = tl.load(p_s, mask=m_s, other=0.0).to(tl.float32)
    b_o = tl.cumsum(b_s, axis=0)
    if REVERSE:
        b_o = tl.sum(b_s, axis=0)[None, :] - b_o + b_s
    if HAS_SCALE:
        b_o *= scale
    tl.store(p_o, b_o.to(p_o.dtype.element_ty), mask=m_s)
