"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import permute_copy_kernel
from .spyre import permute_copy_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    batch, tokens, heads, dim = [(2, 32, 4, 16), (4, 40, 5, 24), (2, 21, 3, 40)][size_index]
    pad = int(size_index == 2)
    return (torch.randn(batch, tokens + pad, heads + pad, dim + 8 * pad).half()[:, :tokens, :heads, :dim],)


def original(wrapper, x):
    batch, tokens, heads, dim = x.shape
    out = wrapper.allocate_permuted(x)
    grid = (batch * heads, triton.cdiv(tokens, 32), triton.cdiv(dim, 32))
    permute_copy_kernel[grid](x, out, tokens, heads, dim, *x.stride()[:3], *out.stride()[:3], TILE_T=32, TILE_D=32)
    return out


def converted(wrapper, x):
    out = wrapper.allocate_permuted(x)
    permute_copy_spyre[(32,)](x, out, *x.shape, *x.stride()[:3], *out.stride()[:3], TILE_T=16, TILE_H=2, TILE_D=16)
    return out


def expected(x):
    return x.permute(0, 2, 3, 1)
