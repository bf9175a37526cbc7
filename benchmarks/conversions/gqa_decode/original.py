"""Grouped-query attention for one new token per sequence. One program per sequence and KV head."""

import triton
import triton.language as tl


@triton.jit
def _gqa_decode_kernel(
    Q,
    K,
    V,
    SeqLens,
    Out,
    sm_scale,
    stride_qb,
    stride_qh,
    stride_kb,
    stride_kh,
    stride_kn,
    stride_vb,
    stride_vh,
    stride_vn,
    stride_ob,
    stride_oh,
    GROUP: tl.constexpr,
    HEAD_DIM: tl.constexpr,
    BLOCK_H: tl.constexpr,
    BLOCK_N: tl.constexpr,
    BLOCK_D: tl.constexpr,
):
    cur_batch = tl.program_id(0)
    cur_kv_head = tl.program_id(1)
    seq_len = tl.load(SeqLens + cur_batch)

    offs_g = tl.arange(0, BLOCK_H)
    offs_h = cur_kv_head * GROUP + offs_g
    offs_d = tl.arange(0, BLOCK_D)
    mask_d = offs_d < HEAD_DIM
    mask_q = (offs_g < GROUP)[:, None] & mask_d[None, :]
    q = tl.load(Q + cur_batch * stride_qb + offs_h[:, None] * stride_qh + offs_d[None, :], mask=mask_q, other=0.0)

    k_base = K + cur_batch * stride_kb + cur_kv_head * stride_kh
    v_base = V + cur_batch * stride_vb + cur_kv_head * stride_vh
    e_max = tl.full([BLOCK_H], float("-inf"), dtype=tl.float32)
    e_sum = tl.zeros([BLOCK_H], dtype=tl.float32)
    acc = tl.zeros([BLOCK_H, BLOCK_D], dtype=tl.float32)
    for start_n in range(0, seq_len, BLOCK_N):
        offs_n = start_n + tl.arange(0, BLOCK_N)
        mask_n = offs_n < seq_len
        k = tl.load(
            k_base + offs_n[None, :] * stride_kn + offs_d[:, None], mask=mask_n[None, :] & mask_d[:, None], other=0.0
        )
        qk = tl.dot(q, k) * sm_scale
        qk = tl.where(mask_n[None, :], qk, float("-inf"))
        v = tl.load(
            v_base + offs_n[:, None] * stride_vn + offs_d[None, :], mask=mask_n[:, None] & mask_d[None, :], other=0.0
        )
        n_e_max = tl.maximum(tl.max(qk, 1), e_max)
        re_scale = tl.exp(e_max - n_e_max)
        p = tl.exp(qk - n_e_max[:, None])
        acc = acc * re_scale[:, None] + tl.dot(p.to(v.dtype), v)
        e_sum = e_sum * re_scale + tl.sum(p, 1)
        e_max = n_e_max

    out = acc / e_sum[:, None]
    out_ptrs = Out + cur_batch * stride_ob + offs_h[:, None] * stride_oh + offs_d[None, :]
    tl.store(out_ptrs, out.to(Out.dtype.element_ty), mask=mask_q)
