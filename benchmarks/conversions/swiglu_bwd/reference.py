"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    batch, tokens, hidden = [(2, 8, 128), (3, 23, 200), (1, 13, 280)][size_index]
    pad = 8 * (size_index == 2)
    return [torch.randn(batch, tokens, hidden + i * pad).half()[..., :hidden] for i in (1, 2, 3)]


def original(wrapper, *args):
    del wrapper.swiglu_backward_kernel.configs[1:]  # the interpreter cannot time configurations
    return wrapper.swiglu_backward(*args, device_type="cuda")


def converted(wrapper, *args):
    return wrapper.swiglu_backward(*args)


def expected(dout, gate, up):
    gate, up = gate.float().requires_grad_(), up.float().requires_grad_()
    return [grad.half() for grad in torch.autograd.grad(gate * gate.sigmoid() * up, (gate, up), dout.float())]
