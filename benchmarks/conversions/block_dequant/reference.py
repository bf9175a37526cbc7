"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import dequantize_int4_kernel
from .spyre import dequantize_int4_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    K, N, group = [(64, 64, 32), (139, 104, 16), (77, 44, 32)][size_index]
    dtype = torch.float32 if size_index == 2 else torch.float16
    pad = 4 * (size_index == 2)
    qweight = torch.randint(-(2**31), 2**31, (triton.cdiv(K, 8), N + pad)).int()[:, :N]
    shape = (triton.cdiv(K, group), N + 2 * pad)
    scales = (torch.rand(shape) + 0.25).to(dtype)[:, :N]
    zeros = (torch.rand(shape) * 15).to(dtype)[:, :N] if size_index != 1 else None
    return qweight, scales, zeros, K, group


def original(wrapper, qweight, scales, zeros, K, group):
    out = wrapper.PackedWeight(qweight, scales, zeros, K, group).empty_dense()
    grid = (triton.cdiv(K, 32), triton.cdiv(out.shape[1], 64))
    dequantize_int4_kernel[grid](
        qweight,
        scales,
        scales if zeros is None else zeros,
        out,
        *out.shape,
        qweight.stride(0),
        scales.stride(0),
        out.stride(0),
        GROUP_SIZE=group,
        HAS_ZEROS=zeros is not None,
        BLOCK_K=32,
        BLOCK_N=64,
    )
    return out


def converted(wrapper, qweight, scales, zeros, K, group):
    out = wrapper.PackedWeight(qweight, scales, zeros, K, group).empty_dense()
    dequantize_int4_spyre[(32,)](
        out,
        qweight,
        scales,
        scales if zeros is None else zeros,
        *out.shape,
        out.stride(0),
        qweight.stride(0),
        scales.stride(0),
        GROUP_SIZE=group,
        HAS_ZEROS=zeros is not None,
        TILE_N=32,
    )
    return out


def expected(qweight, scales, zeros, K, group):
    k = torch.arange(K)
    codes = (qweight[k // 8] >> (k % 8 * 4)[:, None]) & 15
    zero_points = 8.0 if zeros is None else zeros[k // group].float()
    return ((codes - zero_points) * scales[k // group].float()).to(scales.dtype)
