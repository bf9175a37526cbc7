"""Copy [batch, tokens, heads, dim] into [batch, heads, dim, tokens]. One program per head and tile."""

import triton
import triton.language as tl


@triton.jit
def permute_copy_kernel(
    src_ptr,
    dst_ptr,
    n_tokens,
    n_heads,
    head_dim,
    src_stride_b,
    src_stride_t,
    src_stride_h,
    dst_stride_b,
    dst_stride_h,
    dst_stride_d,
    TILE_T: tl.constexpr,
    TILE_D: tl.constexpr,
):
    batch = tl.program_id(0) // n_heads
    head = tl.program_id(0) % n_heads
    tokens = tl.program_id(1) * TILE_T + tl.arange(0, TILE_T)
    dims = tl.program_id(2) * TILE_D + tl.arange(0, TILE_D)
    mask = (tokens[:, None] < n_tokens) & (dims[None, :] < head_dim)

    src = src_ptr + batch * src_stride_b + head * src_stride_h + tokens[:, None] * src_stride_t + dims[None, :]
    dst = dst_ptr + batch * dst_stride_b + head * dst_stride_h + dims[None, :] * dst_stride_d + tokens[:, None]
    tl.store(dst, tl.load(src, mask=mask), mask=mask)
