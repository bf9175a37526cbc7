"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import _bgmv_expand_slice_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    tokens, loras, hidden, rank, offset = [(4, 2, 64, 16, 0), (11, 3, 136, 24, 16), (6, 4, 75, 20, 8)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    pad = 4 * (size_index == 2)
    x = torch.randn(tokens, rank + pad).to(dtype)[:, :rank]
    weights = torch.randn(loras, hidden + pad, rank + 2 * pad).to(dtype)[:, :hidden, :rank]
    out = torch.randn(tokens, [64, 168, 96][size_index]).to(dtype)
    indices = ((torch.arange(tokens) * 3 + 2) % (loras + 1) - 1).int()
    if size_index == 0:
        indices = torch.tensor([1, 0, 0, 1], dtype=torch.int32)
    return x, weights, out, indices, offset, [1.0, 0.5, 2.5][size_index], size_index != 2


def original(wrapper, x, weights, out, indices, offset, scaling, add_inputs):
    _, hidden, rank = weights.shape
    _bgmv_expand_slice_kernel[(triton.cdiv(hidden, 64), len(x))](
        x,
        weights,
        out,
        indices,
        hidden,
        rank,
        scaling,
        x.stride(0),
        weights.stride(0),
        weights.stride(1),
        out.stride(0),
        offset,
        BLOCK_N=64,
        BLOCK_K=triton.next_power_of_2(rank),
        ADD_INPUTS=add_inputs,
    )
    return out


def converted(wrapper, x, weights, out, *rest):
    wrapper.lora_expand(x, weights, out, *rest)
    return out


def expected(x, weights, out, indices, offset, scaling, add_inputs):
    window = out[:, offset : offset + weights.shape[1]]
    for token, index in enumerate(indices.tolist()):
        if index != -1:
            window[token] = scaling * (weights[index].float() @ x[token].float()) + add_inputs * window[token].float()
    return out
