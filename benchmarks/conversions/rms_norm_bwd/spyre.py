"""The backward pass of RMS normalisation, with batches of rows taken in turn by the cores."""

import triton
import triton.language as tl


@triton.jit
def rms_norm_backward_spyre(
    dy_ptr,
    x_ptr,
    w_ptr,
    rstd_ptr,
    dx_ptr,
    dw_ptr,
    M,
    N,
    stride_dy,
    stride_x,
    stride_dx,
    stride_dw,
    offset,
    BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr,
):
    num_batches = tl.cdiv(M, BLOCK_M)
    dy_desc = tl.make_tensor_descriptor(dy_ptr, [M, N], [stride_dy, 1], [BLOCK_M, BLOCK_N])
    x_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [stride_x, 1], [BLOCK_M, BLOCK_N])
    dx_desc = tl.make_tensor_descriptor(dx_ptr, [M, N], [stride_dx, 1], [BLOCK_M, BLOCK_N])
    dw_desc = tl.make_tensor_descriptor(dw_ptr, [num_batches, N], [stride_dw, 1], [1, BLOCK_N])
    w_desc = tl.make_tensor_descriptor(w_ptr, [N], [1], [BLOCK_N])
    rstd_desc = tl.make_tensor_descriptor(rstd_ptr, [M], [1], [BLOCK_M])

    for batch in range(tl.program_id(0), num_batches, tl.num_programs(0)):
        row = batch * BLOCK_M
        rstd = rstd_desc.load([row])[:, None]

        total = tl.zeros((BLOCK_M,), dtype=tl.float32)
        for col in range(0, N, BLOCK_N):
            dy = dy_desc.load([row, col]).to(tl.float32)
            x_hat = x_desc.load([row, col]).to(tl.float32) * rstd
            w = w_desc.load([col]).to(tl.float32) + offset
            total += tl.sum(dy * w[None, :] * x_hat, axis=1)
        projection = total / N

        for col in range(0, N, BLOCK_N):
            dy = dy_desc.load([row, col]).to(tl.float32)
            x_hat = x_desc.load([row, col]).to(tl.float32) * rstd
            w = w_desc.load([col]).to(tl.float32) + offset
            dx = (dy * w[None, :] - x_hat * projection[:, None]) * rstd
            dx_desc.store([row, col], dx.to(dx_ptr.dtype.element_ty))
            dw_desc.store([batch, col], tl.sum(dy * x_hat, axis=0, keep_dims=True))
