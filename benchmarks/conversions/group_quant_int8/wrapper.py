import torch

from .spyre import _per_group_quant_int8_spyre


def per_group_quant_int8(x, group_size, eps=1e-10):
    """Returns int8 values shaped like x, and one fp32 scale for each group of its last axis."""
    assert x.shape[-1] % group_size == 0, "the last dimension must hold whole groups"
    assert x.is_contiguous()
    info = torch.iinfo(torch.int8)
    num_groups = x.numel() // group_size
    codes = torch.empty_like(x, dtype=torch.int32)
    scales = torch.empty((*x.shape[:-1], x.shape[-1] // group_size), dtype=torch.float32, device=x.device)
    _per_group_quant_int8_spyre[(32,)](
        x, codes, scales, num_groups, group_size, eps, qmin=float(info.min), qmax=float(info.max), GROUPS=4, BLOCK=32
    )
    return codes.to(torch.int8), scales
