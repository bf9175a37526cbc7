"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

EMPTY = 100.0  # stands for infinity in the inputs, which must be finite to be compared


def inputs(size_index):
    torch.manual_seed(size_index)
    tokens, heads, size = [(16, 2, 32), (36, 7, 24), (19, 3, 40)][size_index]
    pad = int(size_index == 2)
    a, b = (torch.randn(tokens, heads + i * pad, size + 8 * i * pad).half()[:, :heads, :size] for i in (1, 2))
    lse_a, lse_b = (2 * torch.randn(heads, tokens + 5 * pad) for _ in "ab")
    lse_a[0, 3] = lse_b[1, tokens - 2] = EMPTY
    return a, lse_a, b, lse_b, size_index != 0


def run(wrapper, a, lse_a, b, lse_b, with_lse, on_gpu):
    out, out_lse = torch.empty(a.shape, dtype=a.dtype), torch.empty_like(lse_a)[:, : len(a)]
    lse_a, lse_b = (lse.masked_fill(lse == EMPTY, float("inf"))[:, : len(a)] for lse in (lse_a, lse_b))
    wrapper.merge_attn_states(out, a, lse_a, b, lse_b, out_lse if with_lse else None, on_gpu=on_gpu)
    return (out, out_lse) if with_lse else out


def original(wrapper, *args):
    return run(wrapper, *args, on_gpu=True)


def converted(wrapper, *args):
    return run(wrapper, *args, on_gpu=False)


def expected(a, lse_a, b, lse_b, with_lse):
    both = torch.stack([lse_a, lse_b])[..., : len(a)]
    both = both.masked_fill(both == EMPTY, float("-inf"))
    out = (torch.stack([a, b]).float() * both.softmax(0).mT[..., None]).sum(0).half()
    return (out, both.logsumexp(0)) if with_lse else out
