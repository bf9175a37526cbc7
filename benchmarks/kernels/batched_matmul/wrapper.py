import torch
import triton

from .original import bmm_nt_kernel


def bmm_nt(a, b, alpha=1.0, kernel_fn=bmm_nt_kernel):
    batches, M, K = a.shape
    N = b.shape[1]
    c = torch.empty((batches, M, N), dtype=torch.float16, device=a.device)
    strides = (*a.stride()[:2], *b.stride()[:2], *c.stride()[:2])
    if kernel_fn is not bmm_nt_kernel:
        kernel_fn[(32,)](a, b, c, alpha, batches, M, N, K, *strides, BM=64, BN=64, BK=32)
        return c
    grid = (triton.cdiv(M, 128), triton.cdiv(N, 128), batches)
    kernel_fn[grid](a, b, c, alpha, M, N, K, *strides, BM=128, BN=128, BK=32, num_stages=3)
    return c
