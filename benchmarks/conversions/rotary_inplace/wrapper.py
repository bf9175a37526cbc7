import torch

from .spyre import rotary_embedding_spyre


def apply_rotary_(x, positions, cos_sin_cache, head_size):
    """Rotate x, [tokens, heads * head_size], in place. A row of the fp32 cache holds cosines and then sines."""
    max_position, rotary_dim = cos_sin_cache.shape
    assert rotary_dim <= head_size and rotary_dim % 16 == 0
    assert cos_sin_cache.dtype == torch.float32
    positions = positions.flatten().to(torch.int32)
    num_tokens = positions.numel()
    heads = x.view(num_tokens, -1, head_size)
    rotary_embedding_spyre[(32,)](
        heads,
        positions,
        cos_sin_cache,
        heads.stride(0),
        heads.stride(1),
        cos_sin_cache.stride(0),
        num_tokens,
        heads.size(1),
        rotary_dim // 2,
        max_position,
        BLOCK_TOKENS=8,
        BLOCK_HEADS=4,
        BLOCK_HALF=16,
    )
    return x
