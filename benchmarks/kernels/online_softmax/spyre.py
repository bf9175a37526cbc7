"""Online softmax, with the cores taking turns over batches of rows."""

import triton
from triton import language as lang


@triton.jit
def online_softmax_spyre(dst, src, src_stride, dst_stride, height, width, ROWS: lang.constexpr, TILE: lang.constexpr):
    source = lang.make_tensor_descriptor(src, [height, width], [src_stride, 1], [ROWS, TILE])
    target = lang.make_tensor_descriptor(dst, [height, width], [dst_stride, 1], [ROWS, TILE])
    lane = lang.arange(0, TILE)
    core = lang.program_id(axis=0)
    cores = lang.num_programs(axis=0)

    for row in range(core * ROWS, height, cores * ROWS):
        peak = lang.full((ROWS,), -float("inf"), lang.float32)
        denom = lang.zeros((ROWS,), lang.float32)
        for step in range(lang.cdiv(width, TILE)):
            left = step * TILE
            live = lane < width - left
            scores = source.load([row, left]).to(lang.float32)
            scores = lang.where(live[None, :], scores, -float("inf"))
            new_peak = lang.maximum(peak, scores.max(1))
            weights = lang.exp(scores - new_peak[:, None])
            denom = denom * lang.exp(peak - new_peak) + weights.sum(1)
            peak = new_peak
        for col in range(0, width, TILE):
            x = source.load([row, col]).to(lang.float32)
            probs = lang.exp(x - peak[:, None]) / denom[:, None]
            target.store([row, col], probs.to(dst.dtype.element_ty))
