import torch

from .spyre import write_cache_spyre

NUM_CORES = 32


def write_cache(key, value, key_cache, value_cache, slots, tile=128):
    n_tokens, hidden = key.shape
    grid = (NUM_CORES,)
    write_cache_spyre[grid](
        key,
        value,
        key_cache,
        value_cache,
        slots.to(torch.int32),
        n_tokens,
        key_cache.shape[0],
        hidden,
        key.stride(0),
        key_cache.stride(0),
        TOKENS=16,
        TILE=tile,
    )
