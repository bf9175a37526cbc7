import math
from dataclasses import dataclass

import torch
import triton

from . import original, spyre


@dataclass(frozen=True)
class DecodeConfig:
    use_spyre: bool = True
    num_cores: int = 32
    heads_per_tile: int = 16
    softmax_scale: float | None = None


def paged_attention_decode(query, key_cache, value_cache, block_tables, seq_lens, config=DecodeConfig()):
    """query is [seqs, heads, dim], and each cache [pages, cache heads, slots, dim]. Every length is at least 1."""
    num_seqs, num_heads, head_size = query.shape
    num_pages, num_kv_heads, page_size, _ = key_cache.shape
    assert query.dtype == key_cache.dtype == value_cache.dtype == torch.float16
    assert head_size in (16, 32, 64, 128, 256)
    assert page_size in (16, 32, 64)
    assert num_heads % num_kv_heads == 0
    assert key_cache.stride() == value_cache.stride()
    assert block_tables.dtype == torch.int32 and seq_lens.dtype == torch.int32

    group = num_heads // num_kv_heads
    scale = config.softmax_scale or 1.0 / math.sqrt(head_size)
    output = query.new_empty(query.shape)

    if not config.use_spyre:
        original.paged_decode_kernel[(num_seqs, num_kv_heads)](
            output_ptr=output,
            query_ptr=query,
            key_cache_ptr=key_cache,
            value_cache_ptr=value_cache,
            block_tables_ptr=block_tables,
            seq_lens_ptr=seq_lens,
            scale=scale,
            queries_per_kv=group,
            block_table_stride=block_tables.stride(0),
            query_stride_0=query.stride(0),
            query_stride_1=query.stride(1),
            output_stride_0=output.stride(0),
            output_stride_1=output.stride(1),
            cache_stride_0=key_cache.stride(0),
            cache_stride_1=key_cache.stride(1),
            cache_stride_2=key_cache.stride(2),
            QUERIES_PADDED=max(16, triton.next_power_of_2(group)),
            BLOCK_SIZE=page_size,
            HEAD_SIZE=head_size,
        )
        return output

    assert block_tables.stride(0) % 4 == 0, "rows of the block table must start on 16 bytes"
    spyre.paged_decode_spyre[(min(config.num_cores, 32),)](
        query,
        key_cache,
        value_cache,
        block_tables,
        seq_lens,
        output,
        num_seqs,
        num_kv_heads,
        group,
        num_pages,
        block_tables.shape[1],
        scale,
        *query.stride()[:2],
        *output.stride()[:2],
        *key_cache.stride()[:3],
        block_tables.stride(0),
        BLOCK_G=config.heads_per_tile,
        PAGE=page_size,
        HEAD_DIM=head_size,
    )
    return output
