"""Softmax over long rows, with a running maximum and a running sum."""

import triton
import triton.language as tl


@triton.jit
def online_softmax_kernel(out_ptr, in_ptr, in_stride, out_stride, n_cols, TILE: tl.constexpr):
    row = tl.program_id(0)
    in_ptr += row * in_stride
    out_ptr += row * out_stride
    m = float("-inf")
    d = 0.0
    for start in range(0, n_cols, TILE):
        offs = start + tl.arange(0, TILE)
        x = tl.load(in_ptr + offs, mask=offs < n_cols, other=float("-inf")).to(tl.float32)
        m_new = tl.maximum(m, tl.max(x, 0))
        d = d * tl.exp(m - m_new) + tl.sum(tl.exp(x - m_new), 0)
        m = m_new
    for start in range(0, n_cols, TILE):
        offs = start + tl.arange(0, TILE)
        x = tl.load(in_ptr + offs, mask=offs < n_cols, other=float("-inf")).to(tl.float32)
        tl.store(out_ptr + offs, (tl.exp(x - m) / d).to(out_ptr.dtype.element_ty), mask=offs < n_cols)
