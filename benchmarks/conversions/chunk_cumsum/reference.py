"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import chunk_local_cumsum_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    B, T, H, S, chunk = [(1, 32, 2, 32, 16), (3, 29, 3, 24, 8), (2, 37, 2, 36, 16)][size_index]
    if size_index == 2:
        return torch.randn(B, H, T + 1, S + 4)[:, :, :T, :S], chunk, True, 1.5, True
    g = torch.randn(B, T, H, S)
    return (g.half(), chunk, False, 0.25, False) if size_index else (g, chunk, False, None, False)


def original(wrapper, g, chunk, reverse, scale, head_first):
    g = g.transpose(1, 2) if head_first else g
    B, T, H, S = g.shape
    o = torch.empty(B, T, H, S)
    grid = (triton.cdiv(S, 32), triton.cdiv(T, chunk), B * H)
    chunk_local_cumsum_kernel[grid](g, o, scale, T, H, S, *g.stride()[:3], BT=chunk, BS=32, REVERSE=reverse)
    return o.transpose(1, 2) if head_first else o


def converted(wrapper, *args):
    return wrapper.chunk_local_cumsum(*args)


def expected(g, chunk, reverse, scale, head_first):
    time = 2 if head_first else 1
    parts = g.float().split(chunk, time)
    sums = [p.flip(time).cumsum(time).flip(time) if reverse else p.cumsum(time) for p in parts]
    return torch.cat(sums, time) * (scale or 1.0)
