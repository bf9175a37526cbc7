import torch
import triton

from .original import upsample_nearest2d_kernel


def resolve_size(in_size, size=None, scale_factor=None):
    """The output's height and width, and the step through the input for each."""
    assert (size is None) != (scale_factor is None), "give either size or scale_factor"
    IH, IW = in_size
    if size is not None:
        OH, OW = size
        return OH, OW, IH / OH, IW / OW
    return int(IH * scale_factor), int(IW * scale_factor), 1.0 / scale_factor, 1.0 / scale_factor


def upsample_nearest2d(input, size=None, scale_factor=None):
    """Takes and returns NCHW tensors in channels-last memory."""
    x = input.permute(0, 2, 3, 1)
    if x.stride(3) != 1:
        x = x.contiguous()
    N, IH, IW, C = x.shape
    OH, OW, step_h, step_w = resolve_size((IH, IW), size, scale_factor)
    output = torch.empty((N, OH, OW, C), device=x.device, dtype=x.dtype)
    total = output.numel()
    grid = lambda META: (triton.cdiv(total, META["BLOCK_SIZE"]),)  # noqa: E731
    upsample_nearest2d_kernel[grid](
        output,
        x,
        N,
        C,
        OH,
        OW,
        IH,
        IW,
        x.stride(0),
        x.stride(1),
        x.stride(2),
        step_h,
        step_w,
        BLOCK_SIZE=1024,
        num_warps=4,
    )
    return output.permute(0, 3, 1, 2)
