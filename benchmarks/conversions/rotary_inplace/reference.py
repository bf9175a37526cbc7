"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import rotary_embedding_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    tokens, heads, head_size, half = [(16, 4, 32, 16), (261, 2, 16, 8), (21, 7, 56, 24)][size_index]
    pad = 8 * (size_index == 2)
    x = torch.randn(tokens, heads * head_size + pad).half()[:, : heads * head_size]
    angles = 6 * torch.rand(29, half)
    cache = torch.cat([angles.cos(), angles.sin(), torch.randn(29, pad)], 1)[:, : 2 * half]
    positions = torch.randint(29, (tokens,))
    positions[1], positions[-1] = 0, 28
    return x, positions, cache, head_size


def original(wrapper, x, positions, cache, head_size):
    heads, half = x.view(len(x), -1, head_size), cache.shape[1] // 2
    rotary_embedding_kernel[(len(x),)](
        heads,
        positions,
        cache,
        heads.stride(0),
        heads.stride(1),
        cache.stride(0),
        heads.shape[1],
        half,
        BLOCK_HEADS=triton.next_power_of_2(heads.shape[1]),
        BLOCK_HALF=triton.next_power_of_2(half),
    )
    return x


def converted(wrapper, *args):
    return wrapper.apply_rotary_(*args)


def expected(x, positions, cache, head_size):
    heads, rotary_dim = x.float().view(len(x), -1, head_size), cache.shape[1]
    cos, sin = cache[positions, None].chunk(2, -1)
    x1, x2 = heads[..., :rotary_dim].chunk(2, -1)
    return torch.cat([x1 * cos - x2 * sin, x2 * cos + x1 * sin, heads[..., rotary_dim:]], -1).flatten(1).half()
