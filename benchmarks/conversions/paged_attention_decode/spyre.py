"""One decoding step of grouped-query attention over a paged cache. The cores share (sequence, cache head) pairs."""

import triton
import triton.language as tl


@triton.jit
def paged_decode_spyre(
    q_ptr,
    k_ptr,
    v_ptr,
    table_ptr,
    lens_ptr,
    o_ptr,
    num_seqs,
    num_kv_heads,
    group,
    num_pages,
    max_pages,
    sm_scale,
    stride_qs,
    stride_qh,
    stride_os,
    stride_oh,
    stride_page,
    stride_head,
    stride_slot,
    stride_table,
    BLOCK_G: tl.constexpr,
    PAGE: tl.constexpr,
    HEAD_DIM: tl.constexpr,
):
    tl.static_assert(PAGE <= 64)
    tl.static_assert(HEAD_DIM <= 256)
    q_desc = tl.make_tensor_descriptor(
        q_ptr,
        shape=[num_seqs, num_kv_heads, group, HEAD_DIM],
        strides=[stride_qs, group * stride_qh, stride_qh, 1],
        block_shape=[1, 1, BLOCK_G, HEAD_DIM],
    )
    o_desc = tl.make_tensor_descriptor(
        o_ptr,
        shape=[num_seqs, num_kv_heads, group, HEAD_DIM],
        strides=[stride_os, group * stride_oh, stride_oh, 1],
        block_shape=[1, 1, BLOCK_G, HEAD_DIM],
    )
    k_desc = tl.make_tensor_descriptor(
        k_ptr,
        shape=[num_pages, num_kv_heads, PAGE, HEAD_DIM],
        strides=[stride_page, stride_head, stride_slot, 1],
        block_shape=[1, 1, PAGE, HEAD_DIM],
    )
    v_desc = tl.make_tensor_descriptor(
        v_ptr,
        shape=[num_pages, num_kv_heads, PAGE, HEAD_DIM],
        strides=[stride_page, stride_head, stride_slot, 1],
        block_shape=[1, 1, PAGE, HEAD_DIM],
    )
    # Integers are read four at a time, which is 16 bytes, and the wanted one is selected.
    table_desc = tl.make_tensor_descriptor(
        table_ptr, shape=[num_seqs, max_pages], strides=[stride_table, 1], block_shape=[1, 4]
    )
    lens_desc = tl.make_tensor_descriptor(lens_ptr, shape=[num_seqs], strides=[1], block_shape=[4])
    quad = tl.arange(0, 4)
    slots = tl.arange(0, PAGE)

    for job in range(tl.program_id(0), num_seqs * num_kv_heads, tl.num_programs(0)):
        seq = job // num_kv_heads
        kv_head = job % num_kv_heads
        seq_len = tl.sum(tl.where(quad == seq % 4, lens_desc.load([seq // 4 * 4]), 0))

        for g in range(0, group, BLOCK_G):
            # [gap] rank-reduced load — the products need a matrix of query heads
            q = q_desc.load([seq, kv_head, g, 0]).reshape(BLOCK_G, HEAD_DIM)
            row_max = tl.full([BLOCK_G], float("-inf"), tl.float32)
            row_sum = tl.zeros([BLOCK_G], tl.float32)
            acc = tl.zeros([BLOCK_G, HEAD_DIM], tl.float32)
            for j in range(tl.cdiv(seq_len, PAGE)):
                entries = table_desc.load([seq, j // 4 * 4])
                page = tl.sum(tl.where(quad[None, :] == j % 4, entries, 0))
                live = j * PAGE + slots < seq_len
                # [gap] rank-reduced load — one page of one head is used as a matrix
                k = k_desc.load([page, kv_head, 0, 0]).reshape(PAGE, HEAD_DIM)
                # [gap] rank-reduced load — one page of one head is used as a matrix
                v = v_desc.load([page, kv_head, 0, 0]).reshape(PAGE, HEAD_DIM)
                v = tl.where(live[:, None], v, 0.0)

                scores = tl.where(live[None, :], sm_scale * tl.dot(q, tl.trans(k)), float("-inf"))
                new_max = tl.maximum(row_max, tl.max(scores, axis=1))
                probs = tl.exp(scores - new_max[:, None])
                rescale = tl.exp(row_max - new_max)
                row_sum = row_sum * rescale + tl.sum(probs, axis=1)
                acc = acc * rescale[:, None] + tl.dot(probs.to(v.dtype), v)
                row_max = new_max

            out = (acc / row_sum[:, None]).to(o_ptr.dtype.element_ty)
            o_desc.store([seq, kv_head, g, 0], out[None, None, :, :])
