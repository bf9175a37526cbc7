import torch

from .spyre import rms_norm_spyre


def rms_norm(x, weight, eps=1e-6):
    n_rows, n_cols = x.shape
    y = torch.empty_like(x)
    rms_norm_spyre[(32,)](x, weight, y, n_rows, n_cols, x.stride(0), y.stride(0), eps, ROWS=64, BLOCK=1024)
    return y
