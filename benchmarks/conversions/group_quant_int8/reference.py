"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import _per_group_quant_int8


def inputs(size_index):
    torch.manual_seed(size_index)
    rows, groups, group_size = [(4, 2, 64), (27, 5, 24), (7, 3, 72)][size_index]
    x = (3 * torch.randn(rows, groups * group_size)).half()
    x[1, :group_size] = 0
    return x, group_size, 1e-4


def original(wrapper, x, group_size, eps):
    codes, scales = torch.empty_like(x, dtype=torch.int32), torch.empty(len(x), x.shape[1] // group_size)
    _per_group_quant_int8[(scales.numel(),)](
        x, codes, scales, group_size, eps, -128.0, 127.0, BLOCK=triton.next_power_of_2(group_size)
    )
    return codes.to(torch.int8), scales


def converted(wrapper, *args):
    return wrapper.per_group_quant_int8(*args)


def expected(x, group_size, eps):
    groups = x.float().unflatten(1, (-1, group_size))
    scales = groups.abs().amax(-1).clamp(min=eps) / 127
    return (groups / scales[..., None] + 0.5).floor().clamp(-128, 127).flatten(1).to(torch.int8), scales
