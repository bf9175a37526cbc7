import torch
from .table import launch

@torch.library.custom_op("lumen::fourier_mix", mutates_args=(), device_types="lumen")
def fourier_mix(x: torch.Tensor, inverse: bool) -> torch.Tensor:
    return launch("lens", x, inverse=inverse)

@fourier_mix.register_fake
def _(x, inverse):
    return torch.empty_like(x)

class FourierMix(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return fourier_mix(x, False)

    @staticmethod
    def backward(ctx, grad):
        return fourier_mix(grad, True)

mix = FourierMix.apply
