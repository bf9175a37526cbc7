"""Mean of each packed sequence's hidden states. The cores share (sequence, feature tile) pairs."""

import triton
import triton.language as tl


@triton.jit
def _element(desc, index, LANES: tl.constexpr):
    window = desc.load([index // LANES * LANES])
    return tl.sum(tl.where(tl.arange(0, LANES) == index % LANES, window, 0), axis=0)


@triton.jit
def mean_pool_varlen_spyre(
    hidden,
    cu_seqlens,
    pooled,
    total_tokens,
    num_seqs,
    D,
    stride_h,
    stride_p,
    BT: tl.constexpr,
    BD: tl.constexpr,
    LANES: tl.constexpr,
):
    d_hidden = tl.make_tensor_descriptor(hidden, [total_tokens, D], [stride_h, 1], [BT, BD])
    d_pooled = tl.make_tensor_descriptor(pooled, [num_seqs, D], [stride_p, 1], [1, BD])
    d_bounds = tl.make_tensor_descriptor(cu_seqlens, [num_seqs + 1], [1], [LANES])

    ND = tl.cdiv(D, BD)
    n_items = num_seqs * ND
    share = tl.cdiv(n_items, tl.num_programs(0))
    begin = tl.program_id(0) * share
    end = tl.minimum(begin + share, n_items)

    for item in range(begin, end):
        i_n = item // ND
        i_d = item % ND
        bos = _element(d_bounds, i_n, LANES)
        eos = _element(d_bounds, i_n + 1, LANES)

        b_sum = tl.zeros([1, BD], dtype=tl.float32)
        for i_t in range(bos // BT, tl.cdiv(eos, BT)):
            o_t = i_t * BT + tl.arange(0, BT)
            m_t = (o_t >= bos) & (o_t < eos)
            b_h = d_hidden.load([i_t * BT, i_d * BD]).to(tl.float32)
            b_sum += tl.sum(tl.where(m_t[:, None], b_h, 0.0), axis=0, keep_dims=True)
        b_mean = b_sum / tl.maximum(eos - bos, 1)
        d_pooled.store([i_n, i_d * BD], b_mean.to(pooled.dtype.element_ty))
