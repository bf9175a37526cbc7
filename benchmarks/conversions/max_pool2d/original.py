"""Two-dimensional max pooling, channels last. One program per output pixel and block of channels."""

import triton
import triton.language as tl


@triton.jit
def max_pool2d_kernel(
    inp,
    out,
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
    BLOCK_C: tl.constexpr,
):
    pid = tl.program_id(0)
    ow = pid % OW
    oh = (pid // OW) % OH
    n = pid // (OW * OH)
    channels = tl.program_id(1) * BLOCK_C + tl.arange(0, BLOCK_C)
    channel_mask = channels < C

    best = tl.full((BLOCK_C,), float("-inf"), dtype=tl.float32)
    for kh in tl.static_range(KERNEL_H):
        for kw in tl.static_range(KERNEL_W):
            ih = oh * STRIDE_H - PAD_H + kh
            iw = ow * STRIDE_W - PAD_W + kw
            if (ih >= 0) & (ih < IH) & (iw >= 0) & (iw < IW):
                offsets = n * in_stride_n + ih * in_stride_h + iw * in_stride_w + channels
                value = tl.load(inp + offsets, mask=channel_mask, other=float("-inf"))
                best = tl.maximum(best, value.to(tl.float32))

    out_offsets = n * out_stride_n + oh * out_stride_h + ow * out_stride_w + channels
    tl.store(out + out_offsets, best.to(out.dtype.element_ty), mask=channel_mask)
