"""Expands 4-bit weights, packed eight to a word along K. A tile is one scale group by TILE_N columns."""

import triton
import triton.language as tl


@triton.jit
def dequantize_int4_spyre(
    out_ptr,
    qweight_ptr,
    scales_ptr,
    zeros_ptr,
    K,
    N,
    stride_o,
    stride_q,
    stride_s,
    GROUP_SIZE: tl.constexpr,
    HAS_ZEROS: tl.constexpr,
    TILE_N: tl.constexpr,
):
    tl.static_assert(GROUP_SIZE <= 256)
    tl.static_assert(GROUP_SIZE % 8 == 0)
    WORDS: tl.constexpr = GROUP_SIZE // 8
    num_groups = tl.cdiv(K, GROUP_SIZE)

    q_desc = tl.make_tensor_descriptor(qweight_ptr, [tl.cdiv(K, 8), N], [stride_q, 1], [WORDS, TILE_N])
    scales_desc = tl.make_tensor_descriptor(scales_ptr, [num_groups, N], [stride_s, 1], [1, TILE_N])
    out_desc = tl.make_tensor_descriptor(out_ptr, [K, N], [stride_o, 1], [GROUP_SIZE, TILE_N])
    if HAS_ZEROS:
        zeros_desc = tl.make_tensor_descriptor(zeros_ptr, [num_groups, N], [stride_s, 1], [1, TILE_N])
    shifts = tl.arange(0, 8) * 4

    col_tiles = tl.cdiv(N, TILE_N)
    num_tiles = num_groups * col_tiles
    pid = tl.program_id(0)
    quota = tl.cdiv(num_tiles, tl.num_programs(0))
    for tile in range(pid * quota, tl.minimum((pid + 1) * quota, num_tiles)):
        group = tile // col_tiles
        col = (tile % col_tiles) * TILE_N

        words = q_desc.load([group * WORDS, col])
        nibbles = (words[:, None, :] >> shifts[None, :, None]) & 0xF
        codes = tl.reshape(nibbles, [GROUP_SIZE, TILE_N]).to(tl.float32)
        if HAS_ZEROS:
            codes -= zeros_desc.load([group, col]).to(tl.float32)
        else:
            codes -= 8.0
        weights = codes * scales_desc.load([group, col]).to(tl.float32)
        out_desc.store([group * GROUP_SIZE, col], weights.to(out_ptr.dtype.element_ty))
