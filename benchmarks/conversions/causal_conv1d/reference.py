"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    batch, seqlen, dim, width = [(2, 32, 32, 4), (6, 35, 40, 2), (2, 21, 72, 3)][size_index]
    pad = 8 * (size_index == 2)
    x = torch.randn(batch, seqlen + pad, dim + pad).half()[:, :seqlen, :dim]
    bias = torch.randn(dim).half() if size_index else None
    return x, torch.randn(dim, width).half(), bias, None if size_index == 1 else "silu"


def original(wrapper, *args):
    return wrapper.causal_conv1d_fn(*args, backend="cuda")


def converted(wrapper, *args):
    return wrapper.causal_conv1d_fn(*args)


def expected(x, weight, bias, activation):
    padded = torch.nn.functional.pad(x.float().mT, (weight.shape[1] - 1, 0))
    out = torch.conv1d(padded, weight.float()[:, None], None if bias is None else bias.float(), groups=x.shape[2]).mT
    return (out * out.sigmoid() if activation else out).half()
