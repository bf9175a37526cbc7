"""Layer norm backward. Each program takes a group of rows and writes one partial row of dW and dB."""

import triton
import triton.language as tl


@triton.jit
def _layer_norm_bwd_kernel(
    X,
    W,
    Mean,
    Rstd,
    DY,
    DX,
    DW,
    DB,
    stride_x,
    stride_dy,
    stride_dx,
    stride_part,
    n_rows,
    n_cols,
    HAS_BIAS: tl.constexpr,
    ROWS_PER_GROUP: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
):
    group = tl.program_id(0)
    row_start = group * ROWS_PER_GROUP
    row_end = tl.minimum(row_start + ROWS_PER_GROUP, n_rows)
    cols = tl.arange(0, BLOCK_SIZE)
    mask = cols < n_cols

    w = tl.load(W + cols, mask=mask, other=0.0).to(tl.float32)
    dw = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    db = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for row in range(row_start, row_end):
        x = tl.load(X + row * stride_x + cols, mask=mask, other=0.0).to(tl.float32)
        dy = tl.load(DY + row * stride_dy + cols, mask=mask, other=0.0).to(tl.float32)
        mean = tl.load(Mean + row)
        rstd = tl.load(Rstd + row)
        x_hat = tl.where(mask, (x - mean) * rstd, 0.0)
        wdy = w * dy
        c1 = tl.sum(x_hat * wdy, axis=0) / n_cols
        c2 = tl.sum(wdy, axis=0) / n_cols
        dx = (wdy - (x_hat * c1 + c2)) * rstd
        tl.store(DX + row * stride_dx + cols, dx.to(DX.dtype.element_ty), mask=mask)
        dw += dy * x_hat
        if HAS_BIAS:
            db += dy

    tl.store(DW + group * stride_part + cols, dw, mask=mask)
    if HAS_BIAS:
        tl.store(DB + group * stride_part + cols, db, mask=mask)
