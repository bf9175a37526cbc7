"""Expands 4-bit weights, packed eight to a word along K, with one scale per GROUP_SIZE rows of each column."""

import triton
import triton.language as tl


@triton.jit
def dequantize_int4_kernel(
    qweight_ptr,
    scales_ptr,
    zeros_ptr,
    out_ptr,
    K,
    N,
    stride_q,
    stride_s,
    stride_o,
    GROUP_SIZE: tl.constexpr,
    HAS_ZEROS: tl.constexpr,
    BLOCK_K: tl.constexpr,
    BLOCK_N: tl.constexpr,
):
    offs_k = tl.program_id(0) * BLOCK_K + tl.arange(0, BLOCK_K)
    offs_n = tl.program_id(1) * BLOCK_N + tl.arange(0, BLOCK_N)
    mask = (offs_k[:, None] < K) & (offs_n[None, :] < N)

    words = tl.load(qweight_ptr + (offs_k[:, None] // 8) * stride_q + offs_n[None, :], mask=mask, other=0)
    codes = ((words >> ((offs_k[:, None] % 8) * 4)) & 0xF).to(tl.float32)

    group_offs = (offs_k[:, None] // GROUP_SIZE) * stride_s + offs_n[None, :]
    scales = tl.load(scales_ptr + group_offs, mask=mask, other=1.0).to(tl.float32)
    if HAS_ZEROS:
        codes -= tl.load(zeros_ptr + group_offs, mask=mask, other=0.0).to(tl.float32)
    else:
        codes -= 8.0
    out = (codes * scales).to(out_ptr.dtype.element_ty)
    tl.store(out_ptr + offs_k[:, None] * stride_o + offs_n[None, :], out, mask=mask)
