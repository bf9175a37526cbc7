"""Attention forward, with (head, query tile) pairs shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def attention_spyre(
    Q,
    K,
    V,
    Bias,
    Out,
    scale,
    heads,
    q_len,
    kv_len,
    stride_qh,
    stride_kh,
    stride_bias,
    HEAD_DIM: tl.constexpr,
    BLOCK_M: tl.constexpr,
    BLOCK_N: tl.constexpr,
    CAUSAL: tl.constexpr,
):
    q_desc = tl.make_tensor_descriptor(Q, [heads, q_len, HEAD_DIM], [stride_qh, HEAD_DIM, 1], [1, BLOCK_M, HEAD_DIM])
    k_desc = tl.make_tensor_descriptor(K, [heads, kv_len, HEAD_DIM], [stride_kh, HEAD_DIM, 1], [1, BLOCK_N, HEAD_DIM])
    v_desc = tl.make_tensor_descriptor(V, [heads, kv_len, HEAD_DIM], [stride_kh, HEAD_DIM, 1], [1, BLOCK_N, HEAD_DIM])
    o_desc = tl.make_tensor_descriptor(Out, [heads, q_len, HEAD_DIM], [stride_qh, HEAD_DIM, 1], [1, BLOCK_M, HEAD_DIM])
    bias_desc = tl.make_tensor_descriptor(Bias, [q_len, kv_len], [stride_bias, 1], [BLOCK_M, BLOCK_N])

    q_tiles = tl.cdiv(q_len, BLOCK_M)
    jobs = heads * q_tiles
    per_core = tl.cdiv(jobs, tl.num_programs(0))
    begin = tl.program_id(0) * per_core
    for job in range(begin, tl.minimum(begin + per_core, jobs)):
        head = job // q_tiles
        start_m = (job % q_tiles) * BLOCK_M
        offs_m = start_m + tl.arange(0, BLOCK_M)
        # [gap] rank-reduced load — the dots take one head at a time
        q = q_desc.load([head, start_m, 0]).reshape(BLOCK_M, HEAD_DIM)
        m_i = tl.full([BLOCK_M], float("-inf"), tl.float32)
        l_i = tl.zeros([BLOCK_M], tl.float32)
        acc = tl.zeros([BLOCK_M, HEAD_DIM], tl.float32)
        for start_n in range(0, kv_len, BLOCK_N):
            offs_n = start_n + tl.arange(0, BLOCK_N)
            # [gap] rank-reduced load — keys of one head
            k = k_desc.load([head, start_n, 0]).reshape(BLOCK_N, HEAD_DIM)
            # [gap] rank-reduced load — values of one head
            v = v_desc.load([head, start_n, 0]).reshape(BLOCK_N, HEAD_DIM)
            bias = bias_desc.load([start_m, start_n])
            qk = tl.dot(q, tl.trans(k)) * scale + bias
            if CAUSAL:
                qk = tl.where(offs_m[:, None] >= offs_n[None, :], qk, float("-inf"))
            qk = tl.where(offs_n[None, :] < kv_len, qk, float("-inf"))
            m_ij = tl.maximum(m_i, tl.max(qk, 1))
            p = tl.exp(qk - m_ij[:, None])
            alpha = tl.exp(m_i - m_ij)
            l_i = l_i * alpha + tl.sum(p, 1)
            acc = acc * alpha[:, None] + tl.dot(p.to(v.dtype), v)
            m_i = m_ij
        out = (acc / l_i[:, None]).to(Out.dtype.element_ty)
        # [gap] rank-reduced store — the result regains its head axis
        o_desc.store([head, start_m, 0], out.reshape(1, BLOCK_M, HEAD_DIM))
