"""out[t, offset : offset + N] (+)= scaling * B[index[t]] @ x[t]. A token whose index is -1 is left alone."""

import triton
import triton.language as tl


@triton.jit
def _bgmv_expand_slice_kernel(
    input_ptr,
    lora_ptr,
    out_ptr,
    lora_indices,
    N,
    K,
    scaling,
    xm_stride,
    l0_stride,
    lora_n_stride,
    cm_stride,
    slice_offset,
    BLOCK_N: tl.constexpr,
    BLOCK_K: tl.constexpr,
    ADD_INPUTS: tl.constexpr,
):
    pid_n = tl.program_id(axis=0)
    cur_token = tl.program_id(axis=1)
    lora_index = tl.load(lora_indices + cur_token)
    if lora_index == -1:
        return

    offset_k = tl.arange(0, BLOCK_K)
    offset_n = pid_n * BLOCK_N + tl.arange(0, BLOCK_N)
    k_mask = offset_k < K
    n_mask = offset_n < N
    tiled_a = tl.load(input_ptr + cur_token * xm_stride + offset_k, mask=k_mask, other=0.0)
    b_ptrs = lora_ptr + lora_index * l0_stride + offset_n[:, None] * lora_n_stride + offset_k[None, :]
    tiled_b = tl.load(b_ptrs, mask=n_mask[:, None] & k_mask[None, :], other=0.0)
    accumulator = tl.sum(tiled_a.to(tl.float32)[None, :] * tiled_b.to(tl.float32), axis=1) * scaling

    c_ptrs = out_ptr + cur_token * cm_stride + slice_offset + offset_n
    if ADD_INPUTS:
        accumulator += tl.load(c_ptrs, mask=n_mask, other=0.0).to(tl.float32)
    tl.store(c_ptrs, accumulator.to(out_ptr.dtype.element_ty), mask=n_mask)
