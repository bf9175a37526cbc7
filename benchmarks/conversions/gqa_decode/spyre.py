"""Grouped-query attention for one new token per sequence, with (sequence, KV head) pairs shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def _gqa_decode_spyre(
    Q,
    K,
    V,
    SeqLens,
    Out,
    sm_scale,
    batch_size,
    num_kv_heads,
    max_len,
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
    BLOCK_LENS: tl.constexpr,
):
    q_desc = tl.make_tensor_descriptor(
        Q,
        shape=[batch_size, num_kv_heads, GROUP, HEAD_DIM],
        strides=[stride_qb, GROUP * stride_qh, stride_qh, 1],
        block_shape=[1, 1, BLOCK_H, BLOCK_D],
    )
    k_desc = tl.make_tensor_descriptor(
        K,
        shape=[batch_size, num_kv_heads, max_len, HEAD_DIM],
        strides=[stride_kb, stride_kh, stride_kn, 1],
        block_shape=[1, 1, BLOCK_N, BLOCK_D],
    )
    v_desc = tl.make_tensor_descriptor(
        V,
        shape=[batch_size, num_kv_heads, max_len, HEAD_DIM],
        strides=[stride_vb, stride_vh, stride_vn, 1],
        block_shape=[1, 1, BLOCK_N, BLOCK_D],
    )
    o_desc = tl.make_tensor_descriptor(
        Out,
        shape=[batch_size, num_kv_heads, GROUP, HEAD_DIM],
        strides=[stride_ob, GROUP * stride_oh, stride_oh, 1],
        block_shape=[1, 1, BLOCK_H, BLOCK_D],
    )
    lens_desc = tl.make_tensor_descriptor(SeqLens, shape=[batch_size], strides=[1], block_shape=[BLOCK_LENS])

    num_pairs = batch_size * num_kv_heads
    pairs_per_core = tl.cdiv(num_pairs, tl.num_programs(0))
    pair_start = tl.program_id(0) * pairs_per_core
    pair_end = tl.minimum(pair_start + pairs_per_core, num_pairs)

    for pair in range(pair_start, pair_end):
        cur_batch = pair // num_kv_heads
        cur_kv_head = pair % num_kv_heads
        lens = lens_desc.load([cur_batch // BLOCK_LENS * BLOCK_LENS])
        seq_len = tl.sum(tl.where(tl.arange(0, BLOCK_LENS) == cur_batch % BLOCK_LENS, lens, 0), 0)

        # [gap] rank-reduced load — the dots take the queries of one group
        q = q_desc.load([cur_batch, cur_kv_head, 0, 0]).reshape(BLOCK_H, BLOCK_D)
        e_max = tl.full([BLOCK_H], float("-inf"), dtype=tl.float32)
        e_sum = tl.zeros([BLOCK_H], dtype=tl.float32)
        acc = tl.zeros([BLOCK_H, BLOCK_D], dtype=tl.float32)
        for start_n in range(0, seq_len, BLOCK_N):
            mask_n = start_n + tl.arange(0, BLOCK_N) < seq_len
            # [gap] rank-reduced load — the keys of one head form a matrix
            k = k_desc.load([cur_batch, cur_kv_head, start_n, 0]).reshape(BLOCK_N, BLOCK_D)
            qk = tl.dot(q, tl.trans(k)) * sm_scale
            qk = tl.where(mask_n[None, :], qk, float("-inf"))
            # [gap] rank-reduced load — so do its values
            v = v_desc.load([cur_batch, cur_kv_head, start_n, 0]).reshape(BLOCK_N, BLOCK_D)
            v = tl.where(mask_n[:, None], v, 0.0)
            n_e_max = tl.maximum(tl.max(qk, 1), e_max)
            re_scale = tl.exp(e_max - n_e_max)
            p = tl.exp(qk - n_e_max[:, None])
            acc = acc * re_scale[:, None] + tl.dot(p.to(v.dtype), v)
            e_sum = e_sum * re_scale + tl.sum(p, 1)
            e_max = n_e_max

        out = (acc / e_sum[:, None]).to(Out.dtype.element_ty)
        # [gap] rank-reduced store — the result regains its sequence and head axes
        o_desc.store([cur_batch, cur_kv_head, 0, 0], out.reshape(1, 1, BLOCK_H, BLOCK_D))
