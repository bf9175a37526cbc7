"""Channels-last convolution as an implicit GEMM: output pixels by output channels. The filter is HWIO."""

import triton
import triton.language as tl


@triton.jit
def conv2d_nhwc_kernel(
    input_ptr,
    weight_ptr,
    bias_ptr,
    output_ptr,
    batch,
    in_h,
    in_w,
    in_c,
    out_h,
    out_w,
    out_c,
    input_n_stride,
    input_h_stride,
    input_w_stride,
    output_n_stride,
    output_h_stride,
    output_w_stride,
    stride_h,
    stride_w,
    pad_h,
    pad_w,
    dilation_h,
    dilation_w,
    KERNEL_H: tl.constexpr,
    KERNEL_W: tl.constexpr,
    HAS_BIAS: tl.constexpr,
    BLOCK_PIXELS: tl.constexpr,
    BLOCK_CI: tl.constexpr,
    BLOCK_CO: tl.constexpr,
):
    pixels = tl.program_id(0) * BLOCK_PIXELS + tl.arange(0, BLOCK_PIXELS)
    co = tl.program_id(1) * BLOCK_CO + tl.arange(0, BLOCK_CO)
    ow = pixels % out_w
    oh = pixels // out_w % out_h
    n = pixels // (out_w * out_h)

    accum = tl.zeros((BLOCK_PIXELS, BLOCK_CO), dtype=tl.float32)
    for kh in range(KERNEL_H):
        for kw in range(KERNEL_W):
            ih = oh * stride_h - pad_h + kh * dilation_h
            iw = ow * stride_w - pad_w + kw * dilation_w
            inside = (n < batch) & (ih >= 0) & (ih < in_h) & (iw >= 0) & (iw < in_w)
            pixel_ptrs = input_ptr + n * input_n_stride + ih * input_h_stride + iw * input_w_stride
            tap_ptr = weight_ptr + (kh * KERNEL_W + kw) * in_c * out_c
            for c in range(0, in_c, BLOCK_CI):
                ci = c + tl.arange(0, BLOCK_CI)
                x = tl.load(pixel_ptrs[:, None] + ci[None, :], mask=inside[:, None] & (ci < in_c)[None, :], other=0.0)
                w_mask = (ci < in_c)[:, None] & (co < out_c)[None, :]
                w = tl.load(tap_ptr + ci[:, None] * out_c + co[None, :], mask=w_mask, other=0.0)
                accum += tl.dot(x, w)
    if HAS_BIAS:
        accum += tl.load(bias_ptr + co, mask=co < out_c, other=0.0).to(tl.float32)[None, :]

    out_ptrs = output_ptr + n * output_n_stride + oh * output_h_stride + ow * output_w_stride
    out_mask = (n < batch)[:, None] & (co < out_c)[None, :]
    tl.store(out_ptrs[:, None] + co[None, :], accum.to(output_ptr.dtype.element_ty), mask=out_mask)
