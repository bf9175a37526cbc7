import torch


@torch.library.register_fake("lyra::rope")
def _(x, freqs):
    return torch.empty_like(x)


class Rope(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, freqs):
        ctx.save_for_backward(freqs)
        return torch.ops.lyra.rope(x, freqs)

    @staticmethod
    def backward(ctx, grad):
        return torch.ops.lyra.rope(grad, -ctx.saved_tensors[0]), None


rope = Rope.apply
