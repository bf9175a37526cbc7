"""Copy each sequence's pages out of a paged KV cache. An entry of -1 in the block table gives a page of zeros."""

import triton
import triton.language as tl


@triton.jit
def gather_kv_pages_kernel(
    k_cache_ptr,
    v_cache_ptr,
    block_table_ptr,
    k_out_ptr,
    v_out_ptr,
    k_page_stride,
    v_page_stride,
    max_pages,
    page_numel,
    BLOCK_SIZE: tl.constexpr,
):
    seq_idx = tl.program_id(0)
    page_idx = tl.program_id(1)
    entry = seq_idx * max_pages + page_idx
    physical_page = tl.load(block_table_ptr + entry).to(tl.int64)
    n_present = tl.where(physical_page >= 0, page_numel, 0)

    for start in range(0, page_numel, BLOCK_SIZE):
        offsets = start + tl.arange(0, BLOCK_SIZE)
        mask = offsets < page_numel
        present = offsets < n_present
        k = tl.load(k_cache_ptr + physical_page * k_page_stride + offsets, mask=present, other=0.0)
        v = tl.load(v_cache_ptr + physical_page * v_page_stride + offsets, mask=present, other=0.0)
        tl.store(k_out_ptr + entry * page_numel + offsets, k, mask=mask)
        tl.store(v_out_ptr + entry * page_numel + offsets, v, mask=mask)
