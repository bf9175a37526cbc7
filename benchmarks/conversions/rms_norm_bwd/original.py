"""The backward pass of RMS normalisation. Each program takes a run of rows and writes one partial weight gradient."""

import triton
import triton.language as tl


@triton.jit
def _rms_norm_backward_kernel(
    dY_ptr,
    dY_row_stride,
    X_ptr,
    X_row_stride,
    W_ptr,
    RSTD_ptr,
    dX_ptr,
    dX_row_stride,
    dW_ptr,
    dW_row_stride,
    n_rows,
    n_cols,
    offset,
    rows_per_program: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
):
    row_block_id = tl.program_id(0)
    row_start = row_block_id * rows_per_program
    row_end = tl.minimum(row_start + rows_per_program, n_rows)
    col_offsets = tl.arange(0, BLOCK_SIZE)
    mask = col_offsets < n_cols

    W_row = tl.load(W_ptr + col_offsets, mask=mask, other=0.0).to(tl.float32) + offset
    dW_row = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for row in range(row_start, row_end):
        dY_row = tl.load(dY_ptr + row * dY_row_stride + col_offsets, mask=mask, other=0.0).to(tl.float32)
        X_row = tl.load(X_ptr + row * X_row_stride + col_offsets, mask=mask, other=0.0).to(tl.float32)
        rstd = tl.load(RSTD_ptr + row)
        X_hat = X_row * rstd
        m = dY_row * W_row
        projection = tl.sum(m * X_hat, axis=0) / n_cols
        dX_row = (m - X_hat * projection) * rstd
        dW_row += dY_row * X_hat
        tl.store(dX_ptr + row * dX_row_stride + col_offsets, dX_row.to(dX_ptr.dtype.element_ty), mask=mask)
    tl.store(dW_ptr + row_block_id * dW_row_stride + col_offsets, dW_row, mask=mask)
