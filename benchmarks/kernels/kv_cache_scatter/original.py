"""Write each token's key and value to its slot of the cache. Every slot is valid."""

import triton
import triton.language as tl


@triton.jit
def write_cache_kernel(
    key_ptr, value_ptr, key_cache_ptr, value_cache_ptr, slot_ptr, hidden, token_stride, slot_stride, TILE: tl.constexpr
):
    token = tl.program_id(axis=0)
    pos = tl.program_id(axis=1) * TILE + tl.arange(0, TILE)
    slot = tl.load(slot_ptr + token).to(tl.int64)
    key = tl.load(key_ptr + token * token_stride + pos, mask=pos < hidden)
    value = tl.load(value_ptr + token * token_stride + pos, mask=pos < hidden)
    tl.store(key_cache_ptr + slot * slot_stride + pos, key, mask=pos < hidden)
    tl.store(value_cache_ptr + slot * slot_stride + pos, value, mask=pos < hidden)
