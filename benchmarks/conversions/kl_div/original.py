"""KL divergence of log-probabilities from a target, element by element or summed over each row."""

import triton
import triton.language as tl


@triton.jit
def _kldiv_forward_kernel(
    y_ptr,
    y_stride,
    gt_ptr,
    gt_stride,
    loss_ptr,
    loss_stride,
    n_cols,
    eps,
    BLOCK_SIZE: tl.constexpr,
    log_target: tl.constexpr,
    reduce_rows: tl.constexpr,
):
    pid = tl.program_id(0).to(tl.int64)
    y_ptr += pid * y_stride
    gt_ptr += pid * gt_stride
    loss_ptr += pid * loss_stride

    loss_sum = 0.0
    for i in range(0, n_cols, BLOCK_SIZE):
        offsets = i + tl.arange(0, BLOCK_SIZE)
        mask = offsets < n_cols
        y = tl.load(y_ptr + offsets, mask=mask, other=0.0).to(tl.float32)
        y_true = tl.load(gt_ptr + offsets, mask=mask, other=0.0).to(tl.float32)
        if log_target:
            loss = tl.exp(y_true) * (y_true - y)
        else:
            loss = y_true * (tl.log(tl.maximum(y_true, eps)) - y)
        if reduce_rows:
            loss_sum += tl.sum(loss, axis=0)
        else:
            tl.store(loss_ptr + offsets, loss, mask=mask)

    if reduce_rows:
        tl.store(loss_ptr, loss_sum)
