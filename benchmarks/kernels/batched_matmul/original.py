"""C[b] = alpha * A[b] @ B[b].T, with one program per output tile."""

import triton
import triton.language as tl


@triton.jit
def bmm_nt_kernel(
    a_ptr,
    b_ptr,
    c_ptr,
    alpha,
    M,
    N,
    K,
    stride_ab,
    stride_am,
    stride_bb,
    stride_bn,
    stride_cb,
    stride_cm,
    BM: tl.constexpr,
    BN: tl.constexpr,
    BK: tl.constexpr,
):
    batch = tl.program_id(2)
    rm = tl.program_id(0) * BM + tl.arange(0, BM)
    rn = tl.program_id(1) * BN + tl.arange(0, BN)
    rk = tl.arange(0, BK)
    tl.assume(stride_am > 0)
    a_ptrs = a_ptr + batch * stride_ab + rm[:, None] * stride_am + rk[None, :]
    b_ptrs = b_ptr + batch * stride_bb + rn[None, :] * stride_bn + rk[:, None]
    acc = tl.zeros((BM, BN), dtype=tl.float32)
    for k in range(tl.cdiv(K, BK)):
        a = tl.load(a_ptrs, mask=(rm[:, None] < M) & (rk[None, :] < K - k * BK), other=0.0)
        b = tl.load(b_ptrs, mask=(rn[None, :] < N) & (rk[:, None] < K - k * BK), other=0.0)
        acc = tl.dot(a, b, acc)
        a_ptrs += BK
        b_ptrs += BK
    c = (acc * alpha).to(tl.float16)
    c_ptrs = c_ptr + batch * stride_cb + rm[:, None] * stride_cm + rn[None, :]
    tl.store(c_ptrs, c, mask=(rm[:, None] < M) & (rn[None, :] < N))
