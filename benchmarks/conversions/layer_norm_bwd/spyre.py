"""Layer norm backward. The cores share the row groups, and each group still writes one partial row of dW and dB."""

import triton
import triton.language as tl


@triton.jit
def layer_norm_bwd_spyre(
    dy_ptr,
    x_ptr,
    weight_ptr,
    mean_ptr,
    rstd_ptr,
    dx_ptr,
    dw_part_ptr,
    db_part_ptr,
    M,
    N,
    dy_row_stride,
    x_row_stride,
    dx_row_stride,
    part_row_stride,
    HAS_BIAS: tl.constexpr,
    BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr,
):
    n_groups = tl.cdiv(M, BLOCK_M)
    dy_desc = tl.make_tensor_descriptor(
        dy_ptr, shape=[M, N], strides=[dy_row_stride, 1], block_shape=[BLOCK_M, BLOCK_N]
    )
    x_desc = tl.make_tensor_descriptor(x_ptr, shape=[M, N], strides=[x_row_stride, 1], block_shape=[BLOCK_M, BLOCK_N])
    dx_desc = tl.make_tensor_descriptor(
        dx_ptr, shape=[M, N], strides=[dx_row_stride, 1], block_shape=[BLOCK_M, BLOCK_N]
    )
    w_desc = tl.make_tensor_descriptor(weight_ptr, shape=[N], strides=[1], block_shape=[BLOCK_N])
    mean_desc = tl.make_tensor_descriptor(mean_ptr, shape=[M], strides=[1], block_shape=[BLOCK_M])
    rstd_desc = tl.make_tensor_descriptor(rstd_ptr, shape=[M], strides=[1], block_shape=[BLOCK_M])
    dw_desc = tl.make_tensor_descriptor(
        dw_part_ptr, shape=[n_groups, N], strides=[part_row_stride, 1], block_shape=[1, BLOCK_N]
    )
    db_desc = tl.make_tensor_descriptor(
        db_part_ptr, shape=[n_groups, N], strides=[part_row_stride, 1], block_shape=[1, BLOCK_N]
    )

    groups_per_core = tl.cdiv(n_groups, tl.num_programs(0))
    first = tl.program_id(0) * groups_per_core
    last = tl.minimum(first + groups_per_core, n_groups)

    for group in range(first, last):
        row = group * BLOCK_M
        mean = mean_desc.load([row])[:, None]
        rstd = rstd_desc.load([row])[:, None]

        # dy is zero past either edge, so padded lanes add nothing to any sum below.
        dot_sum = tl.zeros([BLOCK_M], dtype=tl.float32)
        wdy_sum = tl.zeros([BLOCK_M], dtype=tl.float32)
        for col in range(0, N, BLOCK_N):
            x_hat = (x_desc.load([row, col]).to(tl.float32) - mean) * rstd
            wdy = w_desc.load([col]).to(tl.float32)[None, :] * dy_desc.load([row, col]).to(tl.float32)
            dot_sum += tl.sum(x_hat * wdy, axis=1)
            wdy_sum += tl.sum(wdy, axis=1)
        c1 = dot_sum[:, None] / N
        c2 = wdy_sum[:, None] / N

        for col in range(0, N, BLOCK_N):
            x_hat = (x_desc.load([row, col]).to(tl.float32) - mean) * rstd
            dy = dy_desc.load([row, col]).to(tl.float32)
            wdy = w_desc.load([col]).to(tl.float32)[None, :] * dy
            dx = (wdy - (x_hat * c1 + c2)) * rstd
            dx_desc.store([row, col], dx.to(dx_ptr.dtype.element_ty))
            dw_desc.store([group, col], tl.sum(dy * x_hat, axis=0)[None, :])
            if HAS_BIAS:
                db_desc.store([group, col], tl.sum(dy, axis=0)[None, :])
