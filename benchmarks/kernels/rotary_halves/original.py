"""Rotary embedding that pairs feature i with feature i + half, with one program per token."""

import triton
import triton.language as tl


@triton.jit
def _rope_kernel(
    x_ptr, cos_ptr, sin_ptr, out_ptr, half, x_stride, table_stride, PAD_HALF: tl.constexpr, INVERSE: tl.constexpr
):
    token = tl.program_id(0).to(tl.int64)
    offs = tl.arange(0, PAD_HALF)
    mask = offs < half
    cos = tl.load(cos_ptr + token * table_stride + offs, mask=mask, other=0)
    sin = tl.load(sin_ptr + token * table_stride + offs, mask=mask, other=0)
    if INVERSE:
        sin = -sin
    x1 = tl.load(x_ptr + token * x_stride + offs, mask=mask, other=0).to(tl.float32)
    x2 = tl.load(x_ptr + token * x_stride + half + offs, mask=mask, other=0).to(tl.float32)
    tl.store(out_ptr + token * x_stride + offs, x1 * cos - x2 * sin, mask=mask)
    tl.store(out_ptr + token * x_stride + half + offs, x2 * cos + x1 * sin, mask=mask)
