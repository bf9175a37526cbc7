"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import max_pool2d_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    (n, h, w, c), *window = [
        ((2, 4, 4, 32), (2, 2), (2, 2), (0, 0)),
        ((3, 6, 9, 24), (2, 2), (2, 2), (1, 1)),
        ((3, 5, 3, 40), (3, 2), (3, 1), (1, 0)),
    ][size_index]
    pad = int(size_index == 2)
    x = (torch.randn(n, h + pad, w + 2 * pad, c + 8 * pad) - 1).half()[:, :h, :w, :c]
    return x, *window


def original(wrapper, x, kernel, stride, padding):
    n, h, w, c = x.shape
    out_h, out_w = map(wrapper.pooled_size, (h, w), kernel, stride, padding)
    y = x.new_empty(n, out_h, out_w, c)
    max_pool2d_kernel[(n * out_h * out_w, triton.cdiv(c, 64))](
        x, y, c, h, w, out_h, out_w, *x.stride()[:3], *y.stride()[:3], *kernel, *stride, *padding, BLOCK_C=64
    )
    return y


def converted(wrapper, *args):
    return wrapper.max_pool2d(*args)


def expected(x, *window):
    return torch.max_pool2d(x.float().permute(0, 3, 1, 2), *window).permute(0, 2, 3, 1).half()
