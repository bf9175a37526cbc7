"""Rotary position embedding in place, in the half-split form. One program per token."""

import triton
import triton.language as tl


@triton.jit
def rotary_embedding_kernel(
    x_ptr,
    positions_ptr,
    cos_sin_ptr,
    x_token_stride,
    x_head_stride,
    cache_stride,
    n_heads,
    half_dim,
    BLOCK_HEADS: tl.constexpr,
    BLOCK_HALF: tl.constexpr,
):
    token = tl.program_id(0)
    position = tl.load(positions_ptr + token)
    dims = tl.arange(0, BLOCK_HALF)
    dim_mask = dims < half_dim
    cache_row = cos_sin_ptr + position * cache_stride
    cos = tl.load(cache_row + dims, mask=dim_mask, other=0.0)[None, :]
    sin = tl.load(cache_row + half_dim + dims, mask=dim_mask, other=0.0)[None, :]

    heads = tl.arange(0, BLOCK_HEADS)
    first_ptrs = x_ptr + token * x_token_stride + heads[:, None] * x_head_stride + dims[None, :]
    second_ptrs = first_ptrs + half_dim
    mask = (heads[:, None] < n_heads) & dim_mask[None, :]
    x1 = tl.load(first_ptrs, mask=mask, other=0.0).to(tl.float32)
    x2 = tl.load(second_ptrs, mask=mask, other=0.0).to(tl.float32)
    tl.store(first_ptrs, (x1 * cos - x2 * sin).to(x_ptr.dtype.element_ty), mask=mask)
    tl.store(second_ptrs, (x2 * cos + x1 * sin).to(x_ptr.dtype.element_ty), mask=mask)
