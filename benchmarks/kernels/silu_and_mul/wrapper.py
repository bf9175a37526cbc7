import torch

from . import spyre

TILE = {"BLOCK_R": 8, "BLOCK_C": 256}


def silu_and_mul(x, cores=32):
    n_rows = x.shape[0]
    assert x.shape[1] % 2 == 0
    d = x.shape[1] // 2
    out = torch.empty((n_rows, d), dtype=x.dtype, device=x.device)
    spyre.silu_and_mul_spyre[(cores,)](out, out.stride(0), x, x.stride(0), n_rows, d, **TILE)
    return out
