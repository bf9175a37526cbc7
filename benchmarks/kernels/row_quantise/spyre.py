"""Symmetric int8 quantisation in two passes over each batch of rows."""

import triton
import triton.language as tl


@triton.jit
def quantise_rows(values, codes, scales, rows, cols, value_pitch, code_pitch):
    TALL: tl.constexpr = 16
    WIDE: tl.constexpr = 128
    value_desc = tl.make_tensor_descriptor(
        values, shape=[rows, cols], strides=[value_pitch, 1], block_shape=[TALL, WIDE]
    )
    code_desc = tl.make_tensor_descriptor(codes, shape=[rows, cols], strides=[code_pitch, 1], block_shape=[TALL, WIDE])
    scale_desc = tl.make_tensor_descriptor(scales, shape=[rows], strides=[1], block_shape=[TALL])

    groups = (rows + TALL - 1) // TALL
    per_core = tl.cdiv(groups, tl.num_programs(0))
    group = tl.program_id(0) * per_core
    limit = tl.minimum(group + per_core, groups)
    while group < limit:
        r = group * TALL
        absmax = tl.full([TALL], float("-inf"), tl.float32)
        for c in range(0, cols, WIDE):
            x = value_desc.load([r, c]).to(tl.float32)
            x = tl.where((c + tl.arange(0, WIDE) < cols)[None, :], tl.abs(x), float("-inf"))
            absmax = tl.maximum(absmax, x.max(axis=1))
        scale = tl.maximum(absmax, 1e-10) / 127.0
        scale_desc.store([r], scale)
        for c in range(0, cols, WIDE):
            q = tl.floor(value_desc.load([r, c]).to(tl.float32) / scale[:, None] + 0.5)
            q = tl.minimum(tl.maximum(q, -127.0), 127.0)
            code_desc.store([r, c], q.to(tl.int8))
        group += 1
