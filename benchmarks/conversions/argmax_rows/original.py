"""The largest value of each row and its first index. One program per block of rows."""

import triton
import triton.language as tl


@triton.jit
def argmax_kernel(inp, out_value, out_index, M, N, stride_m, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr):
    m_offset = tl.program_id(0) * BLOCK_M + tl.arange(0, BLOCK_M)
    row_mask = m_offset < M

    max_values = tl.full([BLOCK_M], float("-inf"), dtype=tl.float32)
    max_indices = tl.zeros([BLOCK_M], dtype=tl.int32)
    for start_n in range(0, N, BLOCK_N):
        n_offset = start_n + tl.arange(0, BLOCK_N)
        mask = row_mask[:, None] & (n_offset[None, :] < N)
        values = tl.load(inp + m_offset[:, None] * stride_m + n_offset[None, :], mask=mask, other=float("-inf"))
        local_max, local_index = tl.max(values.to(tl.float32), axis=1, return_indices=True)
        better = local_max > max_values
        max_values = tl.where(better, local_max, max_values)
        max_indices = tl.where(better, start_n + local_index, max_indices)

    tl.store(out_value + m_offset, max_values, mask=row_mask)
    tl.store(out_index + m_offset, max_indices, mask=row_mask)
