"""Merge two partial attention results by their log-sum-exp. One program per token and head."""

import triton
import triton.language as tl


@triton.jit
def merge_attn_states_kernel(
    output,
    output_lse,
    prefix_output,
    prefix_lse,
    suffix_output,
    suffix_lse,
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
):
    token = tl.program_id(0)
    head = tl.program_id(1)

    # A part with no keys may report either infinity. Both mean that it has no weight.
    lse_a = tl.load(prefix_lse + head * lse_stride + token)
    lse_b = tl.load(suffix_lse + head * lse_stride + token)
    lse_a = tl.where(lse_a == float("inf"), float("-inf"), lse_a)
    lse_b = tl.where(lse_b == float("inf"), float("-inf"), lse_b)
    peak = tl.maximum(lse_a, lse_b)
    weight_a = tl.exp(lse_a - peak)
    weight_b = tl.exp(lse_b - peak)
    total = weight_a + weight_b
    if OUTPUT_LSE:
        tl.store(output_lse + head * lse_stride + token, peak + tl.log(total))

    dims = tl.arange(0, PADDED_HEAD_SIZE)
    mask = dims < HEAD_SIZE
    a = tl.load(prefix_output + token * prefix_token_stride + head * prefix_head_stride + dims, mask=mask)
    b = tl.load(suffix_output + token * suffix_token_stride + head * suffix_head_stride + dims, mask=mask)
    merged = a.to(tl.float32) * (weight_a / total) + b.to(tl.float32) * (weight_b / total)
    tl.store(output + token * out_token_stride + head * out_head_stride + dims, merged, mask=mask)
