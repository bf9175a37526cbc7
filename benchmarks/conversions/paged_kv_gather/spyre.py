"""Copy each sequence's pages out of a paged KV cache, gathering several pages at a time."""

import triton
import triton.language as tl


@triton.jit
def _my_range(n_items):
    base = n_items // tl.num_programs(0)
    extra = n_items % tl.num_programs(0)
    pid = tl.program_id(0)
    start = pid * base + tl.minimum(pid, extra)
    return start, start + base + tl.where(pid < extra, 1, 0)


@triton.jit
def gather_kv_pages_spyre(
    k_cache_ptr,
    v_cache_ptr,
    block_table_ptr,
    k_out_ptr,
    v_out_ptr,
    k_page_stride,
    v_page_stride,
    num_entries,
    num_pages,
    page_numel,
    BLOCK_PAGES: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
):
    table = tl.make_tensor_descriptor(block_table_ptr, [num_entries], [1], [BLOCK_PAGES])
    k_cache = tl.make_tensor_descriptor(k_cache_ptr, [num_pages, page_numel], [k_page_stride, 1], [1, BLOCK_SIZE])
    v_cache = tl.make_tensor_descriptor(v_cache_ptr, [num_pages, page_numel], [v_page_stride, 1], [1, BLOCK_SIZE])
    k_out = tl.make_tensor_descriptor(k_out_ptr, [num_entries, page_numel], [page_numel, 1], [BLOCK_PAGES, BLOCK_SIZE])
    v_out = tl.make_tensor_descriptor(v_out_ptr, [num_entries, page_numel], [page_numel, 1], [BLOCK_PAGES, BLOCK_SIZE])

    chunks = tl.cdiv(page_numel, BLOCK_SIZE)
    first, last = _my_range(tl.cdiv(num_entries, BLOCK_PAGES) * chunks)
    for item in range(first, last):
        entry = (item // chunks) * BLOCK_PAGES
        start = (item % chunks) * BLOCK_SIZE
        physical_pages = table.load([entry])
        # Page -1 lies outside the cache, so the gather fills it with zero.
        k = k_cache.gather(physical_pages, start)
        v = v_cache.gather(physical_pages, start)
        k_out.store([entry, start], k)
        v_out.store([entry, start], v)
