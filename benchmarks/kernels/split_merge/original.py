"""Second stage of split decoding: merge each query's partial outputs, weighted by their log-sum-exp."""

import triton
import triton.language as tl


@triton.jit
def _merge_splits_kernel(
    part_ptr, lse_ptr, out_ptr, n_splits, head_size, stride_ps, stride_pq, stride_ls, stride_oq, BLOCK_D: tl.constexpr
):
    query = tl.program_id(0)
    offs_d = tl.arange(0, BLOCK_D)
    mask_d = offs_d < head_size
    e_max = -float("inf")
    e_sum = 0.0
    acc = tl.zeros([BLOCK_D], dtype=tl.float32)
    for split in range(n_splits):
        part = tl.load(part_ptr + split * stride_ps + query * stride_pq + offs_d, mask=mask_d, other=0.0)
        lse = tl.load(lse_ptr + split * stride_ls + query)
        new_max = tl.maximum(lse, e_max)
        keep = tl.exp(e_max - new_max)
        weight = tl.exp(lse - new_max)
        acc = acc * keep + weight * part
        e_sum = e_sum * keep + weight
        e_max = new_max
    tl.store(out_ptr + query * stride_oq + offs_d, acc / e_sum, mask=mask_d)
