"""Log-softmax on Spyre. This example is deliberately wrong.

Lanes past the end of a row load as zero, and the second pass has no select, so each adds exp(-m) to the sum.
The result is right only when BLOCK divides n_cols.
"""

import triton
import triton.language as tl


@triton.jit
def log_softmax_spyre(x_ptr, y_ptr, n_rows, n_cols, x_stride, y_stride, ROWS: tl.constexpr, BLOCK: tl.constexpr):
    x_desc = tl.make_tensor_descriptor(x_ptr, shape=[n_rows, n_cols], strides=[x_stride, 1], block_shape=[ROWS, BLOCK])
    y_desc = tl.make_tensor_descriptor(y_ptr, shape=[n_rows, n_cols], strides=[y_stride, 1], block_shape=[ROWS, BLOCK])
    lanes = tl.arange(0, BLOCK)[None, :]

    for row in range(tl.program_id(0) * ROWS, n_rows, tl.num_programs(0) * ROWS):
        m = tl.full([ROWS, 1], float("-inf"), tl.float32)
        for col in range(0, n_cols, BLOCK):
            x = x_desc.load([row, col]).to(tl.float32)
            x = tl.where(col + lanes < n_cols, x, float("-inf"))
            m = tl.maximum(m, tl.max(x, axis=1, keep_dims=True))

        total = tl.zeros([ROWS, 1], tl.float32)
        for col in range(0, n_cols, BLOCK):
            x = x_desc.load([row, col]).to(tl.float32)
            total += tl.sum(tl.exp(x - m), axis=1, keep_dims=True)

        for col in range(0, n_cols, BLOCK):
            x = x_desc.load([row, col]).to(tl.float32)
            y = x - m - tl.log(total)
            y_desc.store([row, col], y.to(y_ptr.dtype.element_ty))
