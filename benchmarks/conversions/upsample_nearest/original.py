"""Nearest-neighbour resize of a channels-last image, over a flat index of the contiguous output."""

import triton
import triton.language as tl


@triton.jit
def upsample_nearest2d_kernel(
    ptr_o,
    ptr_i,
    N,
    C,
    OH,
    OW,
    IH,
    IW,
    stride_in,
    stride_ih,
    stride_iw,
    reciprocal_scale_h,
    reciprocal_scale_w,
    BLOCK_SIZE: tl.constexpr,
):
    idx = tl.program_id(axis=0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = idx < N * OH * OW * C
    c = idx % C
    ow = idx // C % OW
    oh = idx // C // OW % OH
    n = idx // C // OW // OH

    ih = tl.minimum((oh * reciprocal_scale_h).to(tl.int32), IH - 1)
    iw = tl.minimum((ow * reciprocal_scale_w).to(tl.int32), IW - 1)
    data = tl.load(ptr_i + n * stride_in + ih * stride_ih + iw * stride_iw + c, mask=mask)
    tl.store(ptr_o + idx, data, mask=mask)
