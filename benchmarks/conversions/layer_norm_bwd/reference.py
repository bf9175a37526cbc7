"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    B, T, N = [(2, 8, 64), (3, 89, 40), (1, 21, 88)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    pad = 8 * (size_index == 2)
    x = (torch.randn(B, T, N + pad) * 2 + 0.5).to(dtype)[..., :N]
    dy = torch.randn(B, T, N + 2 * pad).to(dtype)[..., :N]
    return x, torch.randn(N).to(dtype), torch.randn(N).to(dtype) if size_index else None, dy


def gradients(function, x, weight, bias, dy):
    leaves = [t.detach().requires_grad_() for t in (x, weight, bias) if t is not None]
    return torch.autograd.grad(function(*leaves), leaves, dy)


def original(wrapper, *args):
    return gradients(lambda *leaves: wrapper.layer_norm(*leaves, backend="gpu"), *args)


def converted(wrapper, *args):
    return gradients(wrapper.layer_norm, *args)


def expected(*args):
    def forward(x, *affine):
        return torch.nn.functional.layer_norm(x.float(), x.shape[-1:], *(t.float() for t in affine)).to(x.dtype)

    return gradients(forward, *args)
