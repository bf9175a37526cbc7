import torch

from .spyre import log_softmax_spyre


def log_softmax(x):
    n_rows, n_cols = x.shape
    y = torch.empty_like(x)
    log_softmax_spyre[(32,)](x, y, n_rows, n_cols, x.stride(0), y.stride(0), ROWS=64, BLOCK=1024)
    return y
