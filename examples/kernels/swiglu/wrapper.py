import torch

from .spyre import swiglu_spyre


def swiglu(gate, up):
    gate, up = gate.contiguous(), up.contiguous()
    out = torch.empty_like(gate)
    swiglu_spyre[(32,)](gate, up, out, gate.numel(), BLOCK=32768)
    return out
