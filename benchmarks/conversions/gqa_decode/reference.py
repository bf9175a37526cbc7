"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    lens, kv_heads, group, max_len, dim = [
        ([64, 32], 2, 4, 64, 32),
        ([5, 33, 1, 41, 17, 9, 30], 5, 3, 41, 24),
        ([75, 12, 50, 66, 31], 2, 5, 75, 40),
    ][size_index]
    batch, pad = len(lens), 8 * (size_index == 2)
    q = torch.randn(batch, kv_heads * group, dim + pad).half()[..., :dim]
    k = torch.randn(batch, kv_heads, max_len + pad, dim + 2 * pad).half()[:, :, :max_len, :dim]
    v = torch.randn(batch, max_len, kv_heads, dim + pad).half()[..., :dim].transpose(1, 2)
    return q, k, v, torch.tensor(lens, dtype=torch.int32)


def original(wrapper, *args):
    return wrapper.gqa_decode(*args)


def converted(wrapper, *args):
    return wrapper.gqa_decode(*args, use_spyre=True)


def expected(q, k, v, lens):
    scores = q.float().unflatten(1, (k.shape[1], -1)) @ k.float().mT * q.shape[-1] ** -0.5
    stale = torch.arange(k.shape[2]) >= lens[:, None, None, None]
    return (scores.masked_fill(stale, float("-inf")).softmax(-1) @ v.float()).flatten(1, 2).half()
