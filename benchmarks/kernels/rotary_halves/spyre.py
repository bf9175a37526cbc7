"""Rotary embedding on a two-dimensional grid: one share of the tokens, one of the features."""

import triton
import triton.language as tl


@triton.jit
def _rotate(a, b, cos, sin):
    return a * cos - b * sin, b * cos + a * sin


@triton.jit
def rope_spyre(
    x_ptr,
    cos_ptr,
    sin_ptr,
    out_ptr,
    n_tokens,
    half,
    x_stride,
    table_stride,
    BT: tl.constexpr,
    BF: tl.constexpr,
    INVERSE: tl.constexpr,
):
    cos_desc = tl.make_tensor_descriptor(cos_ptr, [n_tokens, half], [table_stride, 1], [BT, BF])
    sin_desc = tl.make_tensor_descriptor(sin_ptr, [n_tokens, half], [table_stride, 1], [BT, BF])
    x_low = tl.make_tensor_descriptor(x_ptr, [n_tokens, half], [x_stride, 1], [BT, BF])
    out_low = tl.make_tensor_descriptor(out_ptr, [n_tokens, half], [x_stride, 1], [BT, BF])
    # [gap] offset base — the upper half of the input starts mid-row
    x_high = tl.make_tensor_descriptor(x_ptr + half, [n_tokens, half], [x_stride, 1], [BT, BF])
    # [gap] offset base — so does the upper half of the output
    out_high = tl.make_tensor_descriptor(out_ptr + half, [n_tokens, half], [x_stride, 1], [BT, BF])

    t_tiles = tl.cdiv(n_tokens, BT)
    f_tiles = tl.cdiv(half, BF)
    t_share = tl.cdiv(t_tiles, tl.num_programs(0))
    f_share = tl.cdiv(f_tiles, tl.num_programs(1))
    t_begin = tl.program_id(0) * t_share
    f_begin = tl.program_id(1) * f_share
    t_end = tl.minimum(t_begin + t_share, t_tiles)
    f_end = tl.minimum(f_begin + f_share, f_tiles)

    for t in range(t_begin, t_end):
        for f in range(f_begin, f_end):
            row = t * BT
            col = f * BF
            cos = cos_desc.load([row, col])
            sin = sin_desc.load([row, col])
            if INVERSE:
                sin = -sin
            x1 = x_low.load([row, col]).to(tl.float32)
            x2 = x_high.load([row, col]).to(tl.float32)
            low, high = _rotate(x1, x2, cos, sin)
            out_low.store([row, col], low.to(out_ptr.dtype.element_ty))
            out_high.store([row, col], high.to(out_ptr.dtype.element_ty))
