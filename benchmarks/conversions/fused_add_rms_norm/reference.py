"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

from .spyre import fused_add_rms_norm_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    B, T, N = [(2, 4, 128), (3, 45, 72), (2, 7, 168)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    pad = 8 * (size_index == 2)
    x, residual = (torch.randn(B, T, N + k * pad).to(dtype)[..., :N] for k in (1, 2))
    return x, residual, torch.randn(N).to(dtype), [1e-6, None, 0.05][size_index], size_index == 2


def original(wrapper, *args):
    return wrapper.fused_add_rms_norm(*args)


def converted(wrapper, *args):
    return wrapper.fused_add_rms_norm(*args, kernel_fn=fused_add_rms_norm_spyre)


def expected(x, residual, weight, eps, gemma):
    total = x.float() + residual.float()
    variance = total.square().mean(-1, keepdim=True) + (eps or torch.finfo(x.dtype).eps)
    return (total * variance.rsqrt() * (weight.float() + gemma)).to(x.dtype), total.to(x.dtype)
