"""The gradients of silu(gate) * up, on a fixed two-dimensional grid of cores."""

import triton
import triton.language as tl


@triton.jit
def swiglu_backward_spyre(
    dout_ptr,
    gate_ptr,
    up_ptr,
    dgate_ptr,
    dup_ptr,
    dout_stride,
    gate_stride,
    up_stride,
    grad_stride,
    n_rows,
    n_cols,
    BLOCK_ROWS: tl.constexpr,
    BLOCK_COLS: tl.constexpr,
):
    dout_desc = tl.make_tensor_descriptor(
        dout_ptr, shape=[n_rows, n_cols], strides=[dout_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_COLS]
    )
    gate_desc = tl.make_tensor_descriptor(
        gate_ptr, shape=[n_rows, n_cols], strides=[gate_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_COLS]
    )
    up_desc = tl.make_tensor_descriptor(
        up_ptr, shape=[n_rows, n_cols], strides=[up_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_COLS]
    )
    dgate_desc = tl.make_tensor_descriptor(
        dgate_ptr, shape=[n_rows, n_cols], strides=[grad_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_COLS]
    )
    dup_desc = tl.make_tensor_descriptor(
        dup_ptr, shape=[n_rows, n_cols], strides=[grad_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_COLS]
    )

    row_tiles = tl.cdiv(n_rows, BLOCK_ROWS)
    col_tiles = tl.cdiv(n_cols, BLOCK_COLS)
    for i in range(tl.program_id(0), row_tiles, tl.num_programs(0)):
        row = i * BLOCK_ROWS
        for j in range(tl.program_id(1), col_tiles, tl.num_programs(1)):
            col = j * BLOCK_COLS
            dout = dout_desc.load([row, col]).to(tl.float32)
            gate = gate_desc.load([row, col]).to(tl.float32)
            up = up_desc.load([row, col]).to(tl.float32)

            sig = tl.sigmoid(gate)
            silu = gate * sig
            dgate = dout * up * (sig + silu * (1 - sig))
            dgate_desc.store([row, col], dgate.to(dgate_ptr.dtype.element_ty))
            dup_desc.store([row, col], (dout * silu).to(dup_ptr.dtype.element_ty))
