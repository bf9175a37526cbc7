import torch
import triton

from .original import _layer_norm_bwd_kernel
from .spyre import layer_norm_bwd_spyre

NUM_CORES = 32
ROWS_PER_GROUP = 8


def calculate_settings(n_cols):
    block_size = triton.next_power_of_2(n_cols)
    if block_size > 65536:
        raise RuntimeError(f"a row of {n_cols} elements does not fit one block")
    return block_size, 8 if block_size >= 2048 else 4


class LayerNormFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight, bias, eps, backend):
        rows = x.reshape(-1, x.shape[-1])
        mean = rows.float().mean(dim=1)
        rstd = torch.rsqrt(rows.float().var(dim=1, unbiased=False) + eps)
        y = (rows.float() - mean[:, None]) * rstd[:, None] * weight
        if bias is not None:
            y = y + bias
        ctx.save_for_backward(rows, weight, mean, rstd)
        ctx.has_bias = bias is not None
        ctx.backend = backend
        return y.to(x.dtype).view(x.shape)

    @staticmethod
    def backward(ctx, grad_output):
        x, weight, mean, rstd = ctx.saved_tensors
        n_rows, n_cols = x.shape
        dy = grad_output.reshape(-1, n_cols)
        if dy.stride(-1) != 1:
            dy = dy.contiguous()
        assert x.stride(-1) == 1

        n_groups = triton.cdiv(n_rows, ROWS_PER_GROUP)
        dx = torch.empty((n_rows, n_cols), dtype=x.dtype, device=x.device)
        dw_part = torch.empty((n_groups, n_cols), dtype=torch.float32, device=x.device)
        db_part = torch.empty_like(dw_part)

        if ctx.backend == "spyre":
            layer_norm_bwd_spyre[(NUM_CORES,)](
                dy,
                x,
                weight,
                mean,
                rstd,
                dx,
                dw_part,
                db_part,
                n_rows,
                n_cols,
                dy.stride(0),
                x.stride(0),
                dx.stride(0),
                dw_part.stride(0),
                HAS_BIAS=ctx.has_bias,
                BLOCK_M=ROWS_PER_GROUP,
                BLOCK_N=32,
            )
        else:
            block_size, num_warps = calculate_settings(n_cols)
            _layer_norm_bwd_kernel[(n_groups,)](
                x,
                weight,
                mean,
                rstd,
                dy,
                dx,
                dw_part,
                db_part,
                x.stride(0),
                dy.stride(0),
                dx.stride(0),
                dw_part.stride(0),
                n_rows,
                n_cols,
                HAS_BIAS=ctx.has_bias,
                ROWS_PER_GROUP=ROWS_PER_GROUP,
                BLOCK_SIZE=block_size,
                num_warps=num_warps,
            )

        dw = dw_part.sum(dim=0).to(weight.dtype)
        db = db_part.sum(dim=0).to(weight.dtype) if ctx.has_bias else None
        return dx.view(grad_output.shape), dw, db, None, None


def layer_norm(x, weight, bias=None, eps=1e-5, backend="spyre"):
    return LayerNormFunction.apply(x, weight, bias, eps, backend)
