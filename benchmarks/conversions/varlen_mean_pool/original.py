"""Mean of each packed sequence's hidden states. An empty sequence gives zeros."""

import triton
import triton.language as tl


@triton.jit
def mean_pool_varlen_kernel(hidden, pooled, cu_seqlens, stride_h, stride_p, D, BT: tl.constexpr, BD: tl.constexpr):
    i_d, i_n = tl.program_id(0), tl.program_id(1)
    bos, eos = tl.load(cu_seqlens + i_n).to(tl.int32), tl.load(cu_seqlens + i_n + 1).to(tl.int32)
    T = eos - bos

    o_d = i_d * BD + tl.arange(0, BD)
    m_d = o_d < D
    b_sum = tl.zeros([BD], dtype=tl.float32)
    for i_t in range(tl.cdiv(T, BT)):
        o_t = i_t * BT + tl.arange(0, BT)
        p_h = hidden + (bos + o_t[:, None]) * stride_h + o_d[None, :]
        b_h = tl.load(p_h, mask=(o_t[:, None] < T) & m_d[None, :], other=0.0)
        b_sum += tl.sum(b_h.to(tl.float32), axis=0)
    b_mean = b_sum / tl.maximum(T, 1)
    tl.store(pooled + i_n * stride_p + o_d, b_mean.to(pooled.dtype.element_ty), mask=m_d)
