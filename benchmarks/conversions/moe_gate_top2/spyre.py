"""Softmax over the experts, then the best two. The cores take token tiles in turn."""

import triton
import triton.language as tl


@triton.jit
def _keep_best(best, best_id, scores, experts, num_experts):
    tile_best = tl.max(scores, axis=1)
    tile_id = tl.min(tl.where(scores == tile_best[:, None], experts, num_experts), axis=1)
    better = tile_best > best
    return tl.where(better, tile_best, best), tl.where(better, tile_id, best_id)


@triton.jit
def top2_gating_spyre(
    logits_ptr,
    ids_ptr,
    weights_ptr,
    num_tokens,
    num_experts,
    stride_logits,
    stride_ids,
    stride_weights,
    RENORMALIZE: tl.constexpr,
    TOKEN_TILE: tl.constexpr = 8,
    EXPERT_TILE: tl.constexpr = 16,
):
    logits_desc = tl.make_tensor_descriptor(
        logits_ptr, shape=[num_tokens, num_experts], strides=[stride_logits, 1], block_shape=[TOKEN_TILE, EXPERT_TILE]
    )
    ids_desc = tl.make_tensor_descriptor(
        ids_ptr, shape=[2, num_tokens], strides=[stride_ids, 1], block_shape=[1, TOKEN_TILE]
    )
    weights_desc = tl.make_tensor_descriptor(
        weights_ptr, shape=[2, num_tokens], strides=[stride_weights, 1], block_shape=[1, TOKEN_TILE]
    )
    lanes = tl.arange(0, EXPERT_TILE)[None, :]

    for tile in range(tl.program_id(0), tl.cdiv(num_tokens, TOKEN_TILE), tl.num_programs(0)):
        token = tile * TOKEN_TILE

        top1 = tl.full([TOKEN_TILE], float("-inf"), tl.float32)
        id1 = tl.zeros([TOKEN_TILE], tl.int32)
        for e in range(0, num_experts, EXPERT_TILE):
            experts = e + lanes
            logits = tl.where(experts < num_experts, logits_desc.load([token, e]).to(tl.float32), float("-inf"))
            top1, id1 = _keep_best(top1, id1, logits, experts, num_experts)

        top2 = tl.full([TOKEN_TILE], float("-inf"), tl.float32)
        id2 = tl.zeros([TOKEN_TILE], tl.int32)
        denominator = tl.zeros([TOKEN_TILE], tl.float32)
        for e in range(0, num_experts, EXPERT_TILE):
            experts = e + lanes
            logits = tl.where(experts < num_experts, logits_desc.load([token, e]).to(tl.float32), float("-inf"))
            denominator += tl.sum(tl.exp(logits - top1[:, None]), axis=1)
            others = tl.where(experts == id1[:, None], float("-inf"), logits)
            top2, id2 = _keep_best(top2, id2, others, experts, num_experts)

        runner_up = tl.exp(top2 - top1)
        if RENORMALIZE:
            denominator = 1.0 + runner_up
        weights_desc.store([0, token], (1.0 / denominator)[None, :])
        weights_desc.store([1, token], (runner_up / denominator)[None, :])
        ids_desc.store([0, token], id1[None, :])
        ids_desc.store([1, token], id2[None, :])
