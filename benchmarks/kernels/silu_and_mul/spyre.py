"""out = silu(x[:, :d]) * x[:, d:], with a flat index of tiles shared among the cores."""

import triton as tr
import triton.language as tl


@tr.jit
def _silu(z):
    return z / (1.0 + tl.exp(-z))


@tr.jit
def silu_and_mul_spyre(out_ptr, out_stride, x_ptr, x_stride, n_rows, d, BLOCK_R: tl.constexpr, BLOCK_C: tl.constexpr):
    x_desc = tl.make_tensor_descriptor(x_ptr, [n_rows, 2 * d], [x_stride, 1], [BLOCK_R, BLOCK_C])
    out_desc = tl.make_tensor_descriptor(out_ptr, [n_rows, d], [out_stride, 1], [BLOCK_R, BLOCK_C])

    across = (d + BLOCK_C - 1) // BLOCK_C
    tiles = tl.cdiv(n_rows, BLOCK_R) * across
    each = tl.cdiv(tiles, tl.num_programs(0))
    start = each * tl.program_id(0)
    stop = min(start + each, tiles)
    for tile in range(start, stop):
        r = tile // across * BLOCK_R
        c = tile % across * BLOCK_C
        gate = x_desc.load([r, c]).to(tl.float32)
        up = x_desc.load([r, d + c]).to(tl.float32)
        result = _silu(gate) * up
        out_desc.store([r, c], result.to(x_ptr.dtype.element_ty))
