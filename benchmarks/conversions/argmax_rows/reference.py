"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import argmax_kernel
from .spyre import argmax_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    rows, cols, stride = [(8, 64, 64), (134, 40, 40), (15, 75, 88)][size_index]
    x = (torch.randn(rows, stride) - 4).half()[:, :cols]
    x[0, 0] = x[1, -1] = x[-1, -1] = -0.25
    x[2, 3] = x[2, 9] = x[2, 35] = 2  # ties within a tile and across tiles
    return (x,)


def original(wrapper, x):
    values, indices = wrapper.allocate_outputs(x)
    argmax_kernel[(triton.cdiv(len(x), 8),)](x, values, indices, *x.shape, x.stride(0), BLOCK_M=8, BLOCK_N=32)
    return values, indices


def converted(wrapper, x):
    values, indices = wrapper.allocate_outputs(x)
    argmax_spyre[(32,)](x, values, indices, *x.shape, x.stride(0), BLOCK_M=4, BLOCK_N=32)
    return values, indices


def expected(x):
    return x.float().amax(1), x.float().argmax(1).int()
