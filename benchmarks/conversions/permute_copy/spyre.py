"""Copy [batch, tokens, heads, dim] into [batch, heads, dim, tokens], with the tiles shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def permute_copy_spyre(
    in_ptr,
    out_ptr,
    B,
    T,
    H,
    D,
    src_stride_b,
    src_stride_t,
    src_stride_h,
    dst_stride_b,
    dst_stride_h,
    dst_stride_d,
    TILE_T: tl.constexpr,
    TILE_H: tl.constexpr,
    TILE_D: tl.constexpr,
):
    src = tl.make_tensor_descriptor(
        in_ptr,
        shape=[B, T, H, D],
        strides=[src_stride_b, src_stride_t, src_stride_h, 1],
        block_shape=[1, TILE_T, TILE_H, TILE_D],
    )
    dst = tl.make_tensor_descriptor(
        out_ptr,
        shape=[B, H, D, T],
        strides=[dst_stride_b, dst_stride_h, dst_stride_d, 1],
        block_shape=[1, TILE_H, TILE_D, TILE_T],
    )

    t_tiles = tl.cdiv(T, TILE_T)
    h_tiles = tl.cdiv(H, TILE_H)
    n_jobs = B * h_tiles * t_tiles
    share = tl.cdiv(n_jobs, tl.num_programs(0))
    lo = tl.program_id(0) * share
    hi = tl.minimum(lo + share, n_jobs)

    for job in range(lo, hi):
        t = (job % t_tiles) * TILE_T
        rest = job // t_tiles
        h = (rest % h_tiles) * TILE_H
        b = rest // h_tiles
        for d in range(0, D, TILE_D):
            tile = src.load([b, t, h, d])
            dst.store([b, h, d, t], tl.permute(tile, (0, 2, 3, 1)))
