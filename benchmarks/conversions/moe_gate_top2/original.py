"""Softmax over the experts, then the best two. Outputs are [2, tokens], and a tie goes to the lower expert."""

import triton
import triton.language as tl


@triton.jit
def top2_gating_kernel(
    logits_ptr,
    weights_ptr,
    ids_ptr,
    num_experts,
    stride_logits,
    stride_weights,
    stride_ids,
    RENORMALIZE: tl.constexpr,
    BLOCK_E: tl.constexpr,
):
    token = tl.program_id(0)
    experts = tl.arange(0, BLOCK_E)
    logits = tl.load(logits_ptr + token * stride_logits + experts, mask=experts < num_experts, other=float("-inf"))
    logits = logits.to(tl.float32)

    top1 = tl.max(logits, axis=0)
    id1 = tl.argmax(logits, axis=0)
    others = tl.where(experts == id1, float("-inf"), logits)
    top2 = tl.max(others, axis=0)
    id2 = tl.argmax(others, axis=0)

    runner_up = tl.exp(top2 - top1)
    if RENORMALIZE:
        denominator = 1.0 + runner_up
    else:
        denominator = tl.sum(tl.exp(logits - top1), axis=0)

    tl.store(weights_ptr + token, 1.0 / denominator)
    tl.store(weights_ptr + stride_weights + token, runner_up / denominator)
    tl.store(ids_ptr + token, id1)
    tl.store(ids_ptr + stride_ids + token, id2)
