"""out = silu(x[:, :d]) * x[:, d:], with one program per row and block of columns."""

import triton
import triton.language as tl


@triton.jit
def _silu_and_mul_kernel(out_ptr, out_stride, x_ptr, x_stride, d, BLOCK_SIZE: tl.constexpr):
    i = tl.program_id(axis=0).to(tl.int64)
    j = tl.program_id(axis=1)
    x_row = x_ptr + i * x_stride
    offsets = j * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < d
    gate = tl.load(x_row + offsets, mask=mask).to(tl.float32)
    up = tl.load(x_row + d + offsets, mask=mask).to(tl.float32)
    result = gate / (1.0 + tl.exp(-gate)) * up
    tl.store(out_ptr + i * out_stride + offsets, result.to(x_ptr.dtype.element_ty), mask=mask)
