"""The largest value of each row and its first index, with blocks of rows shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def argmax_spyre(inp, out_value, out_index, M, N, stride_m, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr):
    inp_desc = tl.make_tensor_descriptor(inp, shape=[M, N], strides=[stride_m, 1], block_shape=[BLOCK_M, BLOCK_N])
    value_desc = tl.make_tensor_descriptor(out_value, shape=[M], strides=[1], block_shape=[BLOCK_M])
    index_desc = tl.make_tensor_descriptor(out_index, shape=[M], strides=[1], block_shape=[BLOCK_M])

    rows_per_core = tl.cdiv(tl.cdiv(M, BLOCK_M), tl.num_programs(0)) * BLOCK_M
    row_begin = tl.program_id(0) * rows_per_core
    row_end = tl.minimum(row_begin + rows_per_core, M)

    for start_m in range(row_begin, row_end, BLOCK_M):
        max_values = tl.full([BLOCK_M], float("-inf"), dtype=tl.float32)
        max_indices = tl.zeros([BLOCK_M], dtype=tl.int32)
        for start_n in range(0, N, BLOCK_N):
            n_offset = start_n + tl.arange(0, BLOCK_N)
            values = inp_desc.load([start_m, start_n]).to(tl.float32)
            values = tl.where(n_offset[None, :] < N, values, float("-inf"))
            local_max = tl.max(values, axis=1)
            local_index = tl.min(tl.where(values == local_max[:, None], n_offset[None, :], N), axis=1)
            better = local_max > max_values
            max_values = tl.where(better, local_max, max_values)
            max_indices = tl.where(better, local_index, max_indices)
        value_desc.store([start_m], max_values)
        index_desc.store([start_m], max_indices)
