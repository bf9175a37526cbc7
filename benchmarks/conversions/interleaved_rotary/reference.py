"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import _rotary_interleaved_kernel

MAX_POSITION = 97


def inputs(size_index):
    torch.manual_seed(size_index)
    tokens, q_heads, k_heads, head_size, rotary_dim = [(16, 2, 0, 64, 64), (51, 5, 1, 48, 40), (13, 3, 2, 80, 72)][
        size_index
    ]
    dtype = torch.float16 if size_index == 1 else torch.float32
    widths = [q_heads * head_size, k_heads * head_size]
    if size_index == 2:  # slices of one fused projection
        query, key, _ = torch.randn(tokens, sum(widths) + 24).split([*widths, 24], dim=1)
    else:
        query, key = (torch.randn(tokens, width).to(dtype) if width else None for width in widths)
    positions = torch.randint(MAX_POSITION, (tokens,), dtype=torch.int32)
    return positions, query, key, head_size, rotary_dim, size_index == 2


def original(wrapper, positions, query, key, head_size, rotary_dim, inverse):
    cache = wrapper.RotaryEmbedding(head_size, rotary_dim, MAX_POSITION).cos_sin_cache
    for x in (t.view(len(positions), -1, head_size) for t in (query, key) if t is not None):
        _rotary_interleaved_kernel[(len(positions),)](
            x,
            positions,
            cache,
            x.stride(0),
            x.stride(1),
            cache.stride(0),
            x.shape[1],
            rotary_dim // 2,
            INVERSE=inverse,
            PAD_HEADS=triton.next_power_of_2(x.shape[1]),
            PAD_HALF=triton.next_power_of_2(rotary_dim // 2),
        )
    return query, key


def converted(wrapper, positions, query, key, head_size, rotary_dim, inverse):
    return wrapper.RotaryEmbedding(head_size, rotary_dim, MAX_POSITION)(positions, query, key, inverse)


def expected(positions, query, key, head_size, rotary_dim, inverse):
    angles = positions[:, None, None] * 10000.0 ** (-torch.arange(0, rotary_dim, 2) / rotary_dim)
    turn = torch.polar(torch.ones_like(angles), -angles if inverse else angles)
    for x in (t.view(len(positions), -1, head_size)[..., :rotary_dim] for t in (query, key) if t is not None):
        x.copy_(torch.view_as_real(torch.complex(x[..., 0::2].float(), x[..., 1::2].float()) * turn).flatten(2))
    return query, key
