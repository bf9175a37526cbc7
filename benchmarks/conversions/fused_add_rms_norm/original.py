"""In place: residual += x, then x = rms_norm(residual) * (weight + offset). One program per row."""

import triton
import triton.language as tl


@triton.jit
def fused_add_rms_norm_kernel(
    x_ptr,
    residual_ptr,
    weight_ptr,
    x_stride,
    residual_stride,
    hidden_size,
    eps,
    weight_offset,
    BLOCK_SIZE: tl.constexpr,
):
    row = tl.program_id(0).to(tl.int64)
    x_ptr += row * x_stride
    residual_ptr += row * residual_stride
    cols = tl.arange(0, BLOCK_SIZE)
    mask = cols < hidden_size

    x = tl.load(x_ptr + cols, mask, other=0.0).to(tl.float32)
    x += tl.load(residual_ptr + cols, mask, other=0.0).to(tl.float32)
    tl.store(residual_ptr + cols, x.to(residual_ptr.dtype.element_ty), mask=mask)

    inv_rms = tl.rsqrt(tl.sum(x * x, axis=0) / hidden_size + eps)
    weight = tl.load(weight_ptr + cols, mask, other=0.0).to(tl.float32)
    y = x * inv_rms * (weight + weight_offset)
    tl.store(x_ptr + cols, y.to(x_ptr.dtype.element_ty), mask=mask)
