"""A depthwise causal convolution over time, channels last, with the tiles of all sequences shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def causal_conv1d_fwd_spyre(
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
    batch,
    KERNEL_WIDTH: tl.constexpr,
    HAS_BIAS: tl.constexpr,
    SILU_ACTIVATION: tl.constexpr,
    BLOCK_T: tl.constexpr,
    BLOCK_C: tl.constexpr,
):
    x_desc = tl.make_tensor_descriptor(
        x_ptr, shape=[batch, seqlen, dim], strides=[stride_x_seq, stride_x_token, 1], block_shape=[1, BLOCK_T, BLOCK_C]
    )
    o_desc = tl.make_tensor_descriptor(
        o_ptr, shape=[batch, seqlen, dim], strides=[stride_o_seq, stride_o_token, 1], block_shape=[1, BLOCK_T, BLOCK_C]
    )
    w_desc = tl.make_tensor_descriptor(
        w_ptr, shape=[KERNEL_WIDTH, dim], strides=[stride_w_width, 1], block_shape=[1, BLOCK_C]
    )
    if HAS_BIAS:
        bias_desc = tl.make_tensor_descriptor(bias_ptr, shape=[dim], strides=[1], block_shape=[BLOCK_C])

    token_tiles = tl.cdiv(seqlen, BLOCK_T)
    feat_tiles = tl.cdiv(dim, BLOCK_C)
    total = batch * token_tiles * feat_tiles
    core = tl.program_id(0)
    cores = tl.num_programs(0)

    for work in range(core * total // cores, (core + 1) * total // cores):
        feat = (work % feat_tiles) * BLOCK_C
        token = (work // feat_tiles % token_tiles) * BLOCK_T
        idx_seq = work // (feat_tiles * token_tiles)

        acc = tl.zeros((1, BLOCK_T, BLOCK_C), dtype=tl.float32)
        for j in tl.static_range(KERNEL_WIDTH):
            # Tokens before the start of the sequence load as zero.
            x = x_desc.load([idx_seq, token - (KERNEL_WIDTH - 1) + j, feat])
            w = w_desc.load([j, feat])
            acc += x.to(tl.float32) * w.to(tl.float32)[:, None, :]
        if HAS_BIAS:
            acc += bias_desc.load([feat]).to(tl.float32)[None, None, :]
        if SILU_ACTIVATION:
            acc = acc / (1 + tl.exp(-acc))
        o_desc.store([idx_seq, token, feat], acc.to(o_ptr.dtype.element_ty))
