"""KL divergence of log-probabilities from a target. The cores take contiguous shares of the row tiles."""

import triton
import triton.language as tl


@triton.jit
def _pointwise_kl(log_q, target, eps, LOG_TARGET: tl.constexpr):
    if LOG_TARGET:
        term = tl.exp(target) * (target - log_q)
    else:
        term = target * (tl.log(tl.maximum(target, eps)) - log_q)
    return term


@triton.jit
def kldiv_forward_spyre(
    pred_ptr,
    target_ptr,
    loss_ptr,
    n_rows,
    n_cols,
    pred_stride,
    target_stride,
    loss_stride,
    eps,
    LOG_TARGET: tl.constexpr,
    REDUCE_ROWS: tl.constexpr,
    BLOCK_ROWS: tl.constexpr,
    BLOCK_COLS: tl.constexpr,
):
    pred_desc = tl.make_tensor_descriptor(pred_ptr, [n_rows, n_cols], [pred_stride, 1], [BLOCK_ROWS, BLOCK_COLS])
    target_desc = tl.make_tensor_descriptor(target_ptr, [n_rows, n_cols], [target_stride, 1], [BLOCK_ROWS, BLOCK_COLS])
    if REDUCE_ROWS:
        loss_desc = tl.make_tensor_descriptor(loss_ptr, [n_rows], [1], [BLOCK_ROWS])
    else:
        loss_desc = tl.make_tensor_descriptor(loss_ptr, [n_rows, n_cols], [loss_stride, 1], [BLOCK_ROWS, BLOCK_COLS])

    row_tiles = tl.cdiv(n_rows, BLOCK_ROWS)
    tiles_per_core = tl.cdiv(row_tiles, tl.num_programs(0))
    tile_start = tl.program_id(0) * tiles_per_core
    tile_end = tl.minimum(tile_start + tiles_per_core, row_tiles)

    for tile in range(tile_start, tile_end):
        row = tile * BLOCK_ROWS
        row_loss = tl.zeros([BLOCK_ROWS], dtype=tl.float32)
        for col in range(0, n_cols, BLOCK_COLS):
            log_q = pred_desc.load([row, col]).to(tl.float32)
            target = target_desc.load([row, col]).to(tl.float32)
            loss = _pointwise_kl(log_q, target, eps, LOG_TARGET)
            if REDUCE_ROWS:
                row_loss += tl.sum(loss, axis=1)
            else:
                loss_desc.store([row, col], loss)
        if REDUCE_ROWS:
            loss_desc.store([row], row_loss)
