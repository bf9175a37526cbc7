"""Symmetric int8 quantisation with one scale per row, and the whole row in one tile."""

import triton
import triton.language as tl


@triton.jit
def _per_token_quant_int8(x_ptr, q_ptr, scale_ptr, stride_x, stride_q, N, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    cols = tl.arange(0, BLOCK)
    mask = cols < N
    x = tl.load(x_ptr + row * stride_x + cols, mask=mask, other=0.0).to(tl.float32)
    absmax = tl.max(tl.abs(x))
    scale = tl.maximum(absmax, 1e-10) / 127.0
    q = tl.floor(x / scale + 0.5)
    q = tl.minimum(tl.maximum(q, -127.0), 127.0)
    tl.store(q_ptr + row * stride_q + cols, q.to(tl.int8), mask=mask)
    tl.store(scale_ptr + row, scale)
