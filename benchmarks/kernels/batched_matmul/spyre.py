"""C[b] = alpha * A[b] @ B[b].T, on tiles that keep their batch axis."""

import triton
import triton.language as tl


@triton.jit
def bmm_nt_spyre(
    a_ptr,
    b_ptr,
    c_ptr,
    alpha,
    batches,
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
    a_desc = tl.make_tensor_descriptor(a_ptr, [batches, M, K], [stride_ab, stride_am, 1], [1, BM, BK])
    b_desc = tl.make_tensor_descriptor(b_ptr, [batches, N, K], [stride_bb, stride_bn, 1], [1, BN, BK])
    c_desc = tl.make_tensor_descriptor(c_ptr, [batches, M, N], [stride_cb, stride_cm, 1], [1, BM, BN])

    m_tiles = tl.cdiv(M, BM)
    n_tiles = tl.cdiv(N, BN)
    total = batches * m_tiles * n_tiles
    span = tl.cdiv(total, tl.num_programs(0))
    start = tl.program_id(0) * span
    end = tl.minimum(start + span, total)

    for work in range(start, end):
        batch = work // (m_tiles * n_tiles)
        m = (work // n_tiles) % m_tiles * BM
        n = work % n_tiles * BN
        acc = tl.zeros((1, BM, BN), dtype=tl.float32)
        for k in range(tl.cdiv(K, BK)):
            a = a_desc.load([batch, m, k * BK])
            b = b_desc.load([batch, n, k * BK])
            acc += tl.dot(a, tl.permute(b, (0, 2, 1)))
        c_desc.store([batch, m, n], (acc * alpha).to(tl.float16))
