"""A depthwise causal convolution over time, channels last. One program per sequence and tile."""

import triton
import triton.language as tl


@triton.jit
def causal_conv1d_fwd_kernel(
    x_ptr,
    w_ptr,
    bias_ptr,
    o_ptr,
    seqlen,
    dim,
    stride_x_seq,
    stride_x_token,
    stride_w_width,
    stride_o_seq,
    stride_o_token,
    KERNEL_WIDTH: tl.constexpr,
    HAS_BIAS: tl.constexpr,
    SILU_ACTIVATION: tl.constexpr,
    BLOCK_T: tl.constexpr,
    BLOCK_C: tl.constexpr,
):
    idx_seq = tl.program_id(0)
    idx_tokens = tl.program_id(1) * BLOCK_T + tl.arange(0, BLOCK_T)
    idx_feats = tl.program_id(2) * BLOCK_C + tl.arange(0, BLOCK_C)
    mask_feats = idx_feats < dim
    x_base = x_ptr + idx_seq * stride_x_seq + idx_feats[None, :]

    acc = tl.zeros((BLOCK_T, BLOCK_C), dtype=tl.float32)
    for j in tl.static_range(KERNEL_WIDTH):
        source = idx_tokens - (KERNEL_WIDTH - 1) + j
        mask_x = ((source >= 0) & (source < seqlen))[:, None] & mask_feats[None, :]
        x = tl.load(x_base + source[:, None] * stride_x_token, mask=mask_x, other=0.0)
        w = tl.load(w_ptr + j * stride_w_width + idx_feats, mask=mask_feats, other=0.0)
        acc += x.to(tl.float32) * w.to(tl.float32)[None, :]
    if HAS_BIAS:
        acc += tl.load(bias_ptr + idx_feats, mask=mask_feats, other=0.0).to(tl.float32)[None, :]
    if SILU_ACTIVATION:
        acc = acc / (1 + tl.exp(-acc))

    o_ptrs = o_ptr + idx_seq * stride_o_seq + idx_tokens[:, None] * stride_o_token + idx_feats[None, :]
    tl.store(o_ptrs, acc.to(o_ptr.dtype.element_ty), mask=(idx_tokens < seqlen)[:, None] & mask_feats[None, :])
