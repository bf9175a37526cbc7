import torch

from .spyre import max_pool2d_spyre


def pooled_size(size, kernel, stride, padding):
    return (size + 2 * padding - kernel) // stride + 1


def max_pool2d(x, kernel_size, stride, padding=(0, 0)):
    """x: [N, H, W, C]. The other arguments are (height, width) pairs."""
    assert x.ndim == 4 and x.stride(3) == 1
    n, in_h, in_w, channels = x.shape
    kernel_h, kernel_w = kernel_size
    stride_h, stride_w = stride
    pad_h, pad_w = padding
    assert 2 * pad_h <= kernel_h and 2 * pad_w <= kernel_w
    out_h = pooled_size(in_h, kernel_h, stride_h, pad_h)
    out_w = pooled_size(in_w, kernel_w, stride_w, pad_w)
    y = torch.empty((n, out_h, out_w, channels), dtype=x.dtype, device=x.device)
    max_pool2d_spyre[(32,)](
        x,
        y,
        n,
        channels,
        in_h,
        in_w,
        out_h,
        out_w,
        *x.stride()[:-1],
        *y.stride()[:-1],
        kernel_h,
        kernel_w,
        stride_h,
        stride_w,
        pad_h,
        pad_w,
        BLOCK_N=2,
        BLOCK_C=32,
    )
    return y
