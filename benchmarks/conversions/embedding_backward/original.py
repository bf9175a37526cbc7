"""Adds each token's gradient to its row of the embedding table's gradient, with atomics."""

import torch
import triton
import triton.language as tl


@triton.jit
def embedding_backward_kernel(
    grad_output_ptr,
    grad_weight_ptr,
    indices_ptr,
    n_elements,
    embedding_dim,
    padding_idx,
    grad_output_stride,
    grad_weight_stride,
    BLOCK_SIZE_M: tl.constexpr,
    BLOCK_SIZE_N: tl.constexpr,
):
    offsets_m = tl.program_id(0) * BLOCK_SIZE_M + tl.arange(0, BLOCK_SIZE_M)
    offsets_n = tl.program_id(1) * BLOCK_SIZE_N + tl.arange(0, BLOCK_SIZE_N)
    mask_m = offsets_m < n_elements
    indices = tl.load(indices_ptr + offsets_m, mask=mask_m, other=0)
    mask = (mask_m & (indices != padding_idx))[:, None] & (offsets_n < embedding_dim)[None, :]

    grad_ptrs = grad_output_ptr + offsets_m[:, None] * grad_output_stride + offsets_n[None, :]
    grad = tl.load(grad_ptrs, mask=mask, other=0.0).to(tl.float32)
    tl.atomic_add(grad_weight_ptr + indices[:, None] * grad_weight_stride + offsets_n[None, :], grad, mask=mask)


def accumulate_embedding_grad(grad_output, indices, grad_weight, padding_idx=-1):
    assert grad_weight.dtype == torch.float32
    n_elements, embedding_dim = grad_output.shape
    block_n = triton.next_power_of_2(min(128, embedding_dim))
    grid = (triton.cdiv(n_elements, 32), triton.cdiv(embedding_dim, block_n))
    embedding_backward_kernel[grid](
        grad_output,
        grad_weight,
        indices,
        n_elements,
        embedding_dim,
        padding_idx,
        grad_output.stride(0),
        grad_weight.stride(0),
        BLOCK_SIZE_M=32,
        BLOCK_SIZE_N=block_n,
    )
