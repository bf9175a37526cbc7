from typing import Literal

import torch
import triton

from .original import _kldiv_forward_kernel
from .spyre import kldiv_forward_spyre

MAX_FUSED_SIZE = 16384
Reduction = Literal["none", "sum", "mean", "batchmean"]


def _launch_gpu(y_pred, y_true, loss, eps, log_target, reduce_rows):
    BT, V = y_pred.shape
    block_size = min(MAX_FUSED_SIZE, triton.next_power_of_2(V))
    _kldiv_forward_kernel[(BT,)](
        y_pred,
        y_pred.stride(0),
        y_true,
        y_true.stride(0),
        loss,
        loss.stride(0),
        V,
        eps,
        BLOCK_SIZE=block_size,
        log_target=log_target,
        reduce_rows=reduce_rows,
        num_warps=16 if block_size >= 8192 else 4,
    )


def _launch_spyre(y_pred, y_true, loss, eps, log_target, reduce_rows):
    strides = [t.stride(0) for t in (y_pred, y_true, loss)]
    kldiv_forward_spyre[(32,)](
        y_pred, y_true, loss, *y_pred.shape, *strides, eps, log_target, reduce_rows, BLOCK_ROWS=4, BLOCK_COLS=64
    )


_LAUNCHERS = {"gpu": _launch_gpu, "spyre": _launch_spyre}


def kl_div(y_pred, y_true, reduction: Reduction = "batchmean", log_target=False, target="spyre"):
    if reduction not in ("none", "sum", "mean", "batchmean"):
        raise ValueError(f"unknown reduction: {reduction}")
    assert y_pred.ndim == 2 and y_pred.shape == y_true.shape
    assert y_pred.stride(1) == y_true.stride(1) == 1
    BT, V = y_pred.shape

    reduce_rows = reduction != "none"
    loss = torch.empty((BT,) if reduce_rows else (BT, V), dtype=torch.float32, device=y_pred.device)
    _LAUNCHERS[target](y_pred, y_true, loss, torch.finfo(torch.float32).tiny, log_target, reduce_rows)

    if reduction == "batchmean":
        return loss.sum() / BT
    if reduction == "mean":
        return loss.sum() / (BT * V)
    return loss.sum() if reduction == "sum" else loss
