"""Symmetric quantisation to the int8 range, with one scale per group. One program per group."""

import triton
import triton.language as tl


@triton.jit
def _per_group_quant_int8(y_ptr, y_q_ptr, y_s_ptr, group_size, eps, int8_min, int8_max, BLOCK: tl.constexpr):
    g_id = tl.program_id(0)
    cols = tl.arange(0, BLOCK)
    mask = cols < group_size
    offsets = g_id * group_size + cols

    y = tl.load(y_ptr + offsets, mask=mask, other=0.0).to(tl.float32)
    scale = tl.maximum(tl.max(tl.abs(y)), eps) / int8_max
    rounded = tl.floor(y / scale + 0.5)
    y_q = tl.minimum(tl.maximum(rounded, int8_min), int8_max)
    tl.store(y_q_ptr + offsets, y_q.to(y_q_ptr.dtype.element_ty), mask=mask)
    tl.store(y_s_ptr + g_id, scale)
