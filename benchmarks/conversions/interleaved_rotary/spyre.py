"""Rotates adjacent pairs of each head in place. The cores share (token tile, head) pairs."""

import triton
import triton.language as tl


@triton.jit
def rotary_interleaved_spyre(
    x_ptr,
    cos_sin_ptr,
    positions_ptr,
    n_tokens,
    n_heads,
    half_rotary,
    max_position,
    x_token_stride,
    x_head_stride,
    cache_stride,
    INVERSE: tl.constexpr,
    BLOCK_TOKENS: tl.constexpr,
    BLOCK_PAIRS: tl.constexpr,
):
    # The descriptor ends at the rotated part of a head, so the rest is neither read nor written.
    x_desc = tl.make_tensor_descriptor(
        x_ptr,
        shape=[n_tokens, n_heads, 2 * half_rotary],
        strides=[x_token_stride, x_head_stride, 1],
        block_shape=[BLOCK_TOKENS, 1, 2 * BLOCK_PAIRS],
    )
    cache_desc = tl.make_tensor_descriptor(
        cos_sin_ptr, shape=[max_position, 2 * half_rotary], strides=[cache_stride, 1], block_shape=[1, BLOCK_PAIRS]
    )
    positions_desc = tl.make_tensor_descriptor(positions_ptr, shape=[n_tokens], strides=[1], block_shape=[BLOCK_TOKENS])

    n_jobs = tl.cdiv(n_tokens, BLOCK_TOKENS) * n_heads
    for job in range(tl.program_id(0), n_jobs, tl.num_programs(0)):
        token = (job // n_heads) * BLOCK_TOKENS
        head = job % n_heads
        positions = positions_desc.load([token])
        for pair in range(0, half_rotary, BLOCK_PAIRS):
            cos = cache_desc.gather(positions, pair).to(tl.float32)
            sin = cache_desc.gather(positions, half_rotary + pair).to(tl.float32)
            if INVERSE:
                sin = -sin
            x = x_desc.load([token, head, 2 * pair]).to(tl.float32)
            even, odd = tl.split(tl.reshape(x, (BLOCK_TOKENS, BLOCK_PAIRS, 2)))
            rotated = tl.join(even * cos - odd * sin, odd * cos + even * sin)
            y = tl.reshape(rotated, (BLOCK_TOKENS, 1, 2 * BLOCK_PAIRS))
            x_desc.store([token, head, 2 * pair], y.to(x_ptr.dtype.element_ty))
