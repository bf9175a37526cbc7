"""Rotary position embedding in place, with batches of tokens shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def rotary_embedding_spyre(
    x_ptr,
    positions_ptr,
    cos_sin_ptr,
    x_token_stride,
    x_head_stride,
    cache_stride,
    n_tokens,
    n_heads,
    half_dim,
    max_position,
    BLOCK_TOKENS: tl.constexpr,
    BLOCK_HEADS: tl.constexpr,
    BLOCK_HALF: tl.constexpr,
):
    positions_desc = tl.make_tensor_descriptor(positions_ptr, shape=[n_tokens], strides=[1], block_shape=[BLOCK_TOKENS])
    cos_desc = tl.make_tensor_descriptor(
        cos_sin_ptr, shape=[max_position, half_dim], strides=[cache_stride, 1], block_shape=[1, BLOCK_HALF]
    )
    # [gap] offset base — the sines follow the cosines in each row of the cache
    sin_desc = tl.make_tensor_descriptor(
        cos_sin_ptr + half_dim, shape=[max_position, half_dim], strides=[cache_stride, 1], block_shape=[1, BLOCK_HALF]
    )
    first_desc = tl.make_tensor_descriptor(
        x_ptr,
        shape=[n_tokens, n_heads, half_dim],
        strides=[x_token_stride, x_head_stride, 1],
        block_shape=[BLOCK_TOKENS, BLOCK_HEADS, BLOCK_HALF],
    )
    # [gap] offset base — the second half starts in the middle of each head
    second_desc = tl.make_tensor_descriptor(
        x_ptr + half_dim,
        shape=[n_tokens, n_heads, half_dim],
        strides=[x_token_stride, x_head_stride, 1],
        block_shape=[BLOCK_TOKENS, BLOCK_HEADS, BLOCK_HALF],
    )

    n_batches = tl.cdiv(n_tokens, BLOCK_TOKENS)
    per_core = tl.cdiv(n_batches, tl.num_programs(0))
    begin = tl.program_id(0) * per_core
    for batch in range(begin, tl.minimum(begin + per_core, n_batches)):
        token = batch * BLOCK_TOKENS
        positions = positions_desc.load([token])
        for dim in range(0, half_dim, BLOCK_HALF):
            cos = cos_desc.gather(positions, dim)[:, None, :]
            sin = sin_desc.gather(positions, dim)[:, None, :]
            for head in range(0, n_heads, BLOCK_HEADS):
                x1 = first_desc.load([token, head, dim]).to(tl.float32)
                x2 = second_desc.load([token, head, dim]).to(tl.float32)
                first_desc.store([token, head, dim], (x1 * cos - x2 * sin).to(x_ptr.dtype.element_ty))
                second_desc.store([token, head, dim], (x2 * cos + x1 * sin).to(x_ptr.dtype.element_ty))
