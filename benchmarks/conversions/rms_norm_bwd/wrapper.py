import torch
import triton

from .original import _rms_norm_backward_kernel
from .spyre import rms_norm_backward_spyre

ROWS_PER_PARTIAL = 8


def rms_norm_backward(dY, X, W, RSTD, offset=0.0):
    shape = dY.shape
    dY, X = dY.view(-1, shape[-1]), X.view(-1, shape[-1])
    n_rows, n_cols = dY.shape
    n_partials = triton.cdiv(n_rows, ROWS_PER_PARTIAL)
    dX = torch.empty_like(dY)
    dW = torch.empty((n_partials, n_cols), dtype=torch.float32, device=W.device)
    _rms_norm_backward_kernel[(n_partials,)](
        dY,
        dY.stride(0),
        X,
        X.stride(0),
        W,
        RSTD,
        dX,
        dX.stride(0),
        dW,
        dW.stride(0),
        n_rows,
        n_cols,
        offset,
        rows_per_program=ROWS_PER_PARTIAL,
        BLOCK_SIZE=triton.next_power_of_2(n_cols),
        num_warps=8,
    )
    return dX.view(*shape), dW.sum(dim=0).to(W.dtype)


def rms_norm_backward_on_spyre(grad_out, x, weight, rstd, offset=0.0):
    hidden = x.shape[-1]
    dy2d, x2d = grad_out.view(-1, hidden), x.view(-1, hidden)
    rows = x2d.shape[0]
    dx = torch.empty_like(x2d)
    partials = x.new_empty((triton.cdiv(rows, ROWS_PER_PARTIAL), hidden), dtype=torch.float32)
    rms_norm_backward_spyre[(32,)](
        dy2d,
        x2d,
        weight,
        rstd,
        dx,
        partials,
        rows,
        hidden,
        dy2d.stride(0),
        x2d.stride(0),
        dx.stride(0),
        partials.stride(0),
        offset,
        BLOCK_M=ROWS_PER_PARTIAL,
        BLOCK_N=64,
    )
    return dx.view_as(x), partials.sum(dim=0).to(weight.dtype)
