"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import top2_gating_kernel
from .spyre import top2_gating_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    tokens, experts = [(16, 32), (267, 24), (21, 37)][size_index]
    logits = torch.randn(tokens, experts + 7 * (size_index == 2))
    if size_index == 1:  # coarse values, so that some tie
        logits = ((logits * 4).round() / 4).half()
    if size_index == 2:  # all negative, so that zero fill would win
        logits -= 6
    return logits[:, :experts], size_index == 1


def original(wrapper, logits, renormalize):
    weights, ids = routing = wrapper.Routing.allocate(logits)
    tokens, experts = logits.shape
    top2_gating_kernel[(tokens,)](
        logits,
        weights,
        ids,
        experts,
        logits.stride(0),
        weights.stride(0),
        ids.stride(0),
        RENORMALIZE=renormalize,
        BLOCK_E=triton.next_power_of_2(experts),
    )
    return routing.token_major()


def converted(wrapper, logits, renormalize):
    weights, ids = routing = wrapper.Routing.allocate(logits)
    top2_gating_spyre[(32,)](
        logits,
        ids,
        weights,
        *logits.shape,
        logits.stride(0),
        ids.stride(0),
        weights.stride(0),
        RENORMALIZE=renormalize,
        TOKEN_TILE=8,
        EXPERT_TILE=16,
    )
    return routing.token_major()


def expected(logits, renormalize):
    ids = logits.float().argsort(dim=1, descending=True, stable=True)[:, :2]
    weights = logits.float().softmax(1).gather(1, ids)
    return weights / weights.sum(1, keepdim=True) if renormalize else weights, ids.int()
