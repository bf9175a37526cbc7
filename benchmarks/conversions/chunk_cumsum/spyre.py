"""Cumulative sum of gates along time, restarting at every chunk. The cores take (batch, chunk, head) jobs in turn."""

import triton
import triton.language as tl


@triton.jit
def chunk_local_cumsum_spyre(
    g,
    o,
    B,
    T,
    H,
    S,
    g_stride_b,
    g_stride_t,
    g_stride_h,
    scale,
    CHUNK: tl.constexpr,
    BS: tl.constexpr,
    REVERSE: tl.constexpr,
    HAS_SCALE: tl.constexpr,
):
    d_g = tl.make_tensor_descriptor(g, [B, T, H, S], [g_stride_b, g_stride_t, g_stride_h, 1], [1, CHUNK, 1, BS])
    d_o = tl.make_tensor_descriptor(o, [B, T, H, S], [T * H * S, H * S, S, 1], [1, CHUNK, 1, BS])

    NT = tl.cdiv(T, CHUNK)
    NS = tl.cdiv(S, BS)
    for job in range(tl.program_id(0), B * NT * H, tl.num_programs(0)):
        i_bt, i_h = job // H, job % H
        i_b, i_t = i_bt // NT, i_bt % NT
        for i_s in range(NS):
            b_g = d_g.load([i_b, i_t * CHUNK, i_h, i_s * BS]).to(tl.float32)
            b_o = tl.cumsum(b_g, axis=1)
            if REVERSE:
                b_o = tl.sum(b_g, axis=1, keep_dims=True) - b_o + b_g
            if HAS_SCALE:
                b_o *= scale
            d_o.store([i_b, i_t * CHUNK, i_h, i_s * BS], b_o.to(o.dtype.element_ty))
