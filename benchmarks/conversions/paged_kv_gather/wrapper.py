import torch

from .spyre import gather_kv_pages_spyre

GRID = (32,)
TILE = {"BLOCK_PAGES": 8, "BLOCK_SIZE": 64}


def gather_kv(k_cache, v_cache, block_table):
    """Caches: [pages, page_size, heads, dim]. Returns keys and values as [seqs, max_pages * page_size, heads, dim]."""
    assert k_cache.shape == v_cache.shape
    assert block_table.dtype == torch.int32
    num_pages, page_size, num_heads, head_dim = k_cache.shape
    num_seqs, max_pages = block_table.shape
    k_pages, v_pages = k_cache.view(num_pages, -1), v_cache.view(num_pages, -1)
    entries = block_table.contiguous().view(-1)
    keys = k_cache.new_empty(num_seqs, max_pages * page_size, num_heads, head_dim)
    values = torch.empty_like(keys)
    gather_kv_pages_spyre[GRID](
        k_pages,
        v_pages,
        entries,
        keys,
        values,
        k_pages.stride(0),
        v_pages.stride(0),
        entries.numel(),
        num_pages,
        k_pages.shape[1],
        **TILE,
    )
    return keys, values
