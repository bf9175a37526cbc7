"""Merge two partial attention results by their log-sum-exp, one head and a batch of tokens at a time."""

import triton
import triton.language as tl


@triton.jit
def _empty_to_neg_inf(lse):
    return tl.where(lse == float("inf"), float("-inf"), lse)


@triton.jit
def merge_attn_states_spyre(
    out_ptr,
    out_lse_ptr,
    prefix_ptr,
    prefix_lse_ptr,
    suffix_ptr,
    suffix_lse_ptr,
    num_tokens,
    num_heads,
    out_token_stride,
    out_head_stride,
    prefix_token_stride,
    prefix_head_stride,
    suffix_token_stride,
    suffix_head_stride,
    lse_stride,
    HEAD_SIZE: tl.constexpr,
    PADDED_HEAD_SIZE: tl.constexpr,
    OUTPUT_LSE: tl.constexpr,
    BLOCK_TOKENS: tl.constexpr,
):
    # Heads come first in every descriptor, so that the tiles of values line up with those of weights.
    out_desc = tl.make_tensor_descriptor(
        out_ptr,
        shape=[num_heads, num_tokens, HEAD_SIZE],
        strides=[out_head_stride, out_token_stride, 1],
        block_shape=[1, BLOCK_TOKENS, PADDED_HEAD_SIZE],
    )
    prefix_desc = tl.make_tensor_descriptor(
        prefix_ptr,
        shape=[num_heads, num_tokens, HEAD_SIZE],
        strides=[prefix_head_stride, prefix_token_stride, 1],
        block_shape=[1, BLOCK_TOKENS, PADDED_HEAD_SIZE],
    )
    suffix_desc = tl.make_tensor_descriptor(
        suffix_ptr,
        shape=[num_heads, num_tokens, HEAD_SIZE],
        strides=[suffix_head_stride, suffix_token_stride, 1],
        block_shape=[1, BLOCK_TOKENS, PADDED_HEAD_SIZE],
    )
    prefix_lse_desc = tl.make_tensor_descriptor(
        prefix_lse_ptr, shape=[num_heads, num_tokens], strides=[lse_stride, 1], block_shape=[1, BLOCK_TOKENS]
    )
    suffix_lse_desc = tl.make_tensor_descriptor(
        suffix_lse_ptr, shape=[num_heads, num_tokens], strides=[lse_stride, 1], block_shape=[1, BLOCK_TOKENS]
    )
    out_lse_desc = tl.make_tensor_descriptor(
        out_lse_ptr, shape=[num_heads, num_tokens], strides=[lse_stride, 1], block_shape=[1, BLOCK_TOKENS]
    )

    num_items = tl.cdiv(num_tokens, BLOCK_TOKENS) * num_heads
    for item in range(tl.program_id(0), num_items, tl.num_programs(0)):
        head = item % num_heads
        token = item // num_heads * BLOCK_TOKENS

        lse_a = _empty_to_neg_inf(prefix_lse_desc.load([head, token]))
        lse_b = _empty_to_neg_inf(suffix_lse_desc.load([head, token]))
        peak = tl.maximum(lse_a, lse_b)
        weight_a = tl.exp(lse_a - peak)
        weight_b = tl.exp(lse_b - peak)
        total = weight_a + weight_b
        if OUTPUT_LSE:
            out_lse_desc.store([head, token], peak + tl.log(total))

        a = prefix_desc.load([head, token, 0]).to(tl.float32)
        b = suffix_desc.load([head, token, 0]).to(tl.float32)
        merged = a * (weight_a / total)[:, :, None] + b * (weight_b / total)[:, :, None]
        out_desc.store([head, token, 0], merged.to(out_ptr.dtype.element_ty))
