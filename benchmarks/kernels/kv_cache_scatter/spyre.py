"""Scatter batches of keys and values into the cache."""

import triton
import triton.language as tl


@triton.jit
def write_cache_spyre(
    key_ptr,
    value_ptr,
    key_cache_ptr,
    value_cache_ptr,
    slot_ptr,
    n_tokens,
    n_slots,
    hidden,
    token_stride,
    slot_stride,
    TOKENS: tl.constexpr,
    TILE: tl.constexpr,
):
    slot_desc = tl.make_tensor_descriptor(slot_ptr, [n_tokens], [1], [TOKENS])
    keys = tl.make_tensor_descriptor(key_ptr, [n_tokens, hidden], [token_stride, 1], [TOKENS, TILE])
    values = tl.make_tensor_descriptor(value_ptr, [n_tokens, hidden], [token_stride, 1], [TOKENS, TILE])
    key_cache = tl.make_tensor_descriptor(key_cache_ptr, [n_slots, hidden], [slot_stride, 1], [1, TILE])
    value_cache = tl.make_tensor_descriptor(value_cache_ptr, [n_slots, hidden], [slot_stride, 1], [1, TILE])

    for batch in tl.range(tl.program_id(0), tl.cdiv(n_tokens, TOKENS), tl.num_programs(0)):
        token = batch * TOKENS
        real = token + tl.arange(0, TOKENS) < n_tokens
        slots = slot_desc.load([token])
        # A row past the end of the cache is dropped by the scatter.
        # [gap] gather indices — a select lies between the load and the scatters
        slots = tl.where(real, slots, n_slots)
        for pos in tl.range(0, hidden, TILE):
            key_cache.scatter(keys.load([token, pos]), slots, pos)
            value_cache.scatter(values.load([token, pos]), slots, pos)
