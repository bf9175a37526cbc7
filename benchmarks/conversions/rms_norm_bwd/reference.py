"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    batch, tokens, hidden = [(2, 8, 128), (3, 89, 24), (3, 7, 152)][size_index]
    pad = 8 * (size_index == 2)
    dy = torch.randn(batch, tokens, hidden + pad).half()[..., :hidden]
    x = (2 * torch.randn(batch, tokens, hidden + 2 * pad) + 0.5).half()[..., :hidden]
    rstd = torch.rsqrt(x.float().square().mean(-1) + 1e-6).flatten()
    return dy, x, torch.randn(hidden).half(), rstd, [0.0, 1.0, 1.0][size_index]


def original(wrapper, *args):
    return wrapper.rms_norm_backward(*args)


def converted(wrapper, *args):
    return wrapper.rms_norm_backward_on_spyre(*args)


def expected(dy, x, weight, rstd, offset):
    x, weight = x.float().requires_grad_(), weight.float().requires_grad_()
    y = x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-6) * (weight + offset)
    return [grad.half() for grad in torch.autograd.grad(y, (x, weight), dy.float())]
