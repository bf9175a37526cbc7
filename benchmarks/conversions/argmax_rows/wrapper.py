"""Allocation for the row argmax. The caller launches the kernel."""

import torch


def allocate_outputs(x):
    assert x.ndim == 2 and x.stride(1) == 1
    values = torch.empty(x.shape[0], dtype=torch.float32, device=x.device)
    return values, torch.empty_like(values, dtype=torch.int32)
