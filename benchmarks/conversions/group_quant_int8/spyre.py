"""Symmetric quantisation to the int8 range, with batches of groups shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def _per_group_quant_int8_spyre(
    x_ptr, q_ptr, scale_ptr, num_groups, group_size, eps, qmin, qmax, GROUPS: tl.constexpr, BLOCK: tl.constexpr
):
    x_desc = tl.make_tensor_descriptor(
        x_ptr, shape=[num_groups, group_size], strides=[group_size, 1], block_shape=[GROUPS, BLOCK]
    )
    q_desc = tl.make_tensor_descriptor(
        q_ptr, shape=[num_groups, group_size], strides=[group_size, 1], block_shape=[GROUPS, BLOCK]
    )
    scale_desc = tl.make_tensor_descriptor(scale_ptr, shape=[num_groups], strides=[1], block_shape=[GROUPS])

    pid = tl.program_id(0)
    num_tiles = tl.cdiv(num_groups, GROUPS)
    tiles_per_core = tl.cdiv(num_tiles, tl.num_programs(0))
    col_tiles = tl.cdiv(group_size, BLOCK)

    for i in range(tiles_per_core):
        tile = pid * tiles_per_core + i
        if tile < num_tiles:
            group = tile * GROUPS
            absmax = tl.zeros([GROUPS], dtype=tl.float32)
            for j in range(col_tiles):
                x = x_desc.load([group, j * BLOCK]).to(tl.float32)
                absmax = tl.maximum(absmax, tl.max(tl.abs(x), axis=1))
            scale = tl.maximum(absmax, eps) / qmax
            scale_desc.store([group], scale)

            for j in range(col_tiles):
                x = x_desc.load([group, j * BLOCK]).to(tl.float32)
                rounded = tl.floor(x / scale[:, None] + 0.5)
                q = tl.minimum(tl.maximum(rounded, qmin), qmax)
                q_desc.store([group, j * BLOCK], q.to(q_ptr.dtype.element_ty))
