"""Rotates adjacent pairs of each head in place. A row of the cache holds the cosines, then the sines."""

import triton
import triton.language as tl


@triton.jit
def _rotary_interleaved_kernel(
    x_ptr,
    positions_ptr,
    cos_sin_ptr,
    x_token_stride,
    x_head_stride,
    cache_stride,
    n_heads,
    half_rotary,
    INVERSE: tl.constexpr,
    PAD_HEADS: tl.constexpr,
    PAD_HALF: tl.constexpr,
):
    token = tl.program_id(0)
    position = tl.load(positions_ptr + token)
    pairs = tl.arange(0, PAD_HALF)
    pair_mask = pairs < half_rotary
    cache_row = cos_sin_ptr + position * cache_stride
    cos = tl.load(cache_row + pairs, mask=pair_mask, other=0.0).to(tl.float32)[None, :]
    sin = tl.load(cache_row + half_rotary + pairs, mask=pair_mask, other=0.0).to(tl.float32)[None, :]
    if INVERSE:
        sin = -sin

    heads = tl.arange(0, PAD_HEADS)
    mask = (heads[:, None] < n_heads) & pair_mask[None, :]
    even_ptrs = x_ptr + token * x_token_stride + heads[:, None] * x_head_stride + 2 * pairs[None, :]
    even = tl.load(even_ptrs, mask=mask, other=0.0).to(tl.float32)
    odd = tl.load(even_ptrs + 1, mask=mask, other=0.0).to(tl.float32)
    tl.store(even_ptrs, (even * cos - odd * sin).to(x_ptr.dtype.element_ty), mask=mask)
    tl.store(even_ptrs + 1, (odd * cos + even * sin).to(x_ptr.dtype.element_ty), mask=mask)
