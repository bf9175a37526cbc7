"""Two-dimensional max pooling, channels last. A tile is one output pixel of several images."""

import triton
import triton.language as tl


@triton.jit
def max_pool2d_spyre(
    x_ptr,
    y_ptr,
    N,
    C,
    IH,
    IW,
    OH,
    OW,
    in_stride_n,
    in_stride_h,
    in_stride_w,
    out_stride_n,
    out_stride_h,
    out_stride_w,
    KERNEL_H: tl.constexpr,
    KERNEL_W: tl.constexpr,
    STRIDE_H: tl.constexpr,
    STRIDE_W: tl.constexpr,
    PAD_H: tl.constexpr,
    PAD_W: tl.constexpr,
    BLOCK_N: tl.constexpr,
    BLOCK_C: tl.constexpr,
):
    x_desc = tl.make_tensor_descriptor(
        x_ptr,
        shape=[N, IH, IW, C],
        strides=[in_stride_n, in_stride_h, in_stride_w, 1],
        block_shape=[BLOCK_N, 1, 1, BLOCK_C],
    )
    y_desc = tl.make_tensor_descriptor(
        y_ptr,
        shape=[N, OH, OW, C],
        strides=[out_stride_n, out_stride_h, out_stride_w, 1],
        block_shape=[BLOCK_N, 1, 1, BLOCK_C],
    )

    pixels = OH * OW
    jobs = tl.cdiv(N, BLOCK_N) * pixels
    for job in range(tl.program_id(0), jobs, tl.num_programs(0)):
        n = (job // pixels) * BLOCK_N
        oh = (job % pixels) // OW
        ow = job % OW
        top = oh * STRIDE_H - PAD_H
        left = ow * STRIDE_W - PAD_W
        for c in range(0, C, BLOCK_C):
            best = tl.full((BLOCK_N, 1, 1, BLOCK_C), float("-inf"), dtype=tl.float32)
            for kh in tl.static_range(KERNEL_H):
                for kw in tl.static_range(KERNEL_W):
                    ih = top + kh
                    iw = left + kw
                    inside = (ih >= 0) & (ih < IH) & (iw >= 0) & (iw < IW)
                    value = x_desc.load([n, ih, iw, c]).to(tl.float32)
                    best = tl.maximum(best, tl.where(inside, value, float("-inf")))
            y_desc.store([n, oh, ow, c], best.to(y_ptr.dtype.element_ty))
