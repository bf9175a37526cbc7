"""Merge of split decoding results, for a batch of queries at a time."""

import triton
import triton.language as tl


@triton.jit
def _my_share(total):
    size = (total + tl.num_programs(0) - 1) // tl.num_programs(0)
    begin = size * tl.program_id(0)
    return begin, tl.minimum(total, begin + size)


@triton.jit
def merge_splits_spyre(
    part_ptr,
    lse_ptr,
    out_ptr,
    n_splits,
    n_queries,
    head_size,
    stride_ps,
    stride_pq,
    stride_ls,
    stride_oq,
    BLOCK_Q: tl.constexpr = 16,
    BLOCK_D: tl.constexpr = 64,
):
    parts = tl.make_tensor_descriptor(
        part_ptr, [n_splits, n_queries, head_size], [stride_ps, stride_pq, 1], [1, BLOCK_Q, BLOCK_D]
    )
    lses = tl.make_tensor_descriptor(lse_ptr, [n_splits, n_queries], [stride_ls, 1], [1, BLOCK_Q])
    outs = tl.make_tensor_descriptor(out_ptr, [n_queries, head_size], [stride_oq, 1], [BLOCK_Q, BLOCK_D])

    first, stop = _my_share(tl.cdiv(n_queries, BLOCK_Q))
    for group in range(first, stop):
        q0 = group * BLOCK_Q
        for d0 in range(0, head_size, BLOCK_D):
            e_max = tl.full([BLOCK_Q, 1], -float("inf"), dtype=tl.float32)
            e_sum = tl.zeros([BLOCK_Q, 1], dtype=tl.float32)
            acc = tl.zeros([BLOCK_Q, BLOCK_D], dtype=tl.float32)
            for split in range(n_splits):
                # [gap] rank-reduced load — one split at a time
                part = tl.reshape(parts.load([split, q0, d0]), [BLOCK_Q, BLOCK_D])
                lse = tl.trans(lses.load([split, q0]))
                new_max = tl.maximum(lse, e_max)
                keep = tl.exp(e_max - new_max)
                weight = tl.exp(lse - new_max)
                acc = acc * keep + weight * part
                e_sum = e_sum * keep + weight
                e_max = new_max
            outs.store([q0, d0], (acc / e_sum).to(out_ptr.dtype.element_ty))
