"""RMS normalisation on Spyre, with batches of rows shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def rms_norm_spyre(
    x_ptr, w_ptr, y_ptr, n_rows, n_cols, x_stride, y_stride, eps, ROWS: tl.constexpr, BLOCK: tl.constexpr
):
    x_desc = tl.make_tensor_descriptor(x_ptr, shape=[n_rows, n_cols], strides=[x_stride, 1], block_shape=[ROWS, BLOCK])
    y_desc = tl.make_tensor_descriptor(y_ptr, shape=[n_rows, n_cols], strides=[y_stride, 1], block_shape=[ROWS, BLOCK])
    w_desc = tl.make_tensor_descriptor(w_ptr, shape=[n_cols], strides=[1], block_shape=[BLOCK])

    batches = tl.cdiv(n_rows, ROWS)
    share = tl.cdiv(batches, tl.num_programs(0))
    first = tl.program_id(0) * share
    last = tl.minimum(first + share, batches)

    for batch in range(first, last):
        row = batch * ROWS
        squares = tl.zeros([ROWS, BLOCK], tl.float32)
        for col in range(0, n_cols, BLOCK):
            x = x_desc.load([row, col]).to(tl.float32)
            squares += x * x
        scale = tl.rsqrt(tl.sum(squares, axis=1) / n_cols + eps)
        for col in range(0, n_cols, BLOCK):
            x = x_desc.load([row, col]).to(tl.float32)
            w = w_desc.load([col]).to(tl.float32)
            y_desc.store([row, col], (x * scale[:, None] * w[None, :]).to(y_ptr.dtype.element_ty))
