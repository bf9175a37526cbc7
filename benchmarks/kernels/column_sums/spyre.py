"""Sums over the first axis, with bands of columns shared among the cores."""

import triton.language as tl
from triton import jit
from triton.language import make_tensor_descriptor as describe


@jit
def column_sums_spyre(DY, XHAT, DW, DB, M, N, stride, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr):
    dy_desc = describe(base=DY, shape=(M, N), strides=(stride, 1), block_shape=(BLOCK_M, BLOCK_N))
    xhat_desc = describe(base=XHAT, shape=(M, N), strides=(stride, 1), block_shape=(BLOCK_M, BLOCK_N))
    dw_desc = describe(base=DW, shape=(N,), strides=(1,), block_shape=(BLOCK_N,))
    db_desc = describe(base=DB, shape=(N,), strides=(1,), block_shape=(BLOCK_N,))

    col = tl.program_id(0) * BLOCK_N
    while col < N:
        dw = tl.zeros((BLOCK_M, BLOCK_N), dtype=tl.float32)
        db = tl.zeros((BLOCK_M, BLOCK_N), dtype=tl.float32)
        row = 0
        while row < M:
            dy = dy_desc.load([row, col]).to(tl.float32)
            xhat = xhat_desc.load([row, col]).to(tl.float32)
            dw += dy * xhat
            db += dy
            row += BLOCK_M
        dw_desc.store([col], dw.sum(0).to(DW.dtype.element_ty))
        db_desc.store([col], db.sum(0).to(DB.dtype.element_ty))
        col += tl.num_programs(0) * BLOCK_N
