"""Nearest-neighbour resize of a channels-last image. The cores share the output pixels."""

import triton
import triton.language as tl


@triton.jit
def upsample_nearest2d_spyre(
    src_ptr,
    dst_ptr,
    N,
    IH,
    IW,
    OH,
    OW,
    C,
    reciprocal_scale_h,
    reciprocal_scale_w,
    stride_in,
    stride_ih,
    stride_iw,
    BLOCK_N: tl.constexpr,
    BLOCK_C: tl.constexpr,
):
    src = tl.make_tensor_descriptor(
        src_ptr,
        shape=[N, IH, IW, C],
        strides=[stride_in, stride_ih, stride_iw, 1],
        block_shape=[BLOCK_N, 1, 1, BLOCK_C],
    )
    dst = tl.make_tensor_descriptor(
        dst_ptr, shape=[N, OH, OW, C], strides=[OH * OW * C, OW * C, C, 1], block_shape=[BLOCK_N, 1, 1, BLOCK_C]
    )

    pixels = OH * OW
    chunk = tl.cdiv(pixels, tl.num_programs(axis=0))
    lo = chunk * tl.program_id(axis=0)
    hi = tl.minimum(pixels, lo + chunk)

    for pixel in range(lo, hi):
        oh = pixel // OW
        ow = pixel - oh * OW
        ih = tl.minimum((oh * reciprocal_scale_h).to(tl.int32), IH - 1)
        iw = tl.minimum((ow * reciprocal_scale_w).to(tl.int32), IW - 1)
        for n in range(0, N, BLOCK_N):
            for c in range(0, C, BLOCK_C):
                dst.store([n, oh, ow, c], src.load([n, ih, iw, c]))
