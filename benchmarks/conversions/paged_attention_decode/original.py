"""One decoding step of grouped-query attention over a paged cache. One program per sequence and cache head."""

import triton
import triton.language as tl


@triton.jit
def paged_decode_kernel(
    output_ptr,
    query_ptr,
    key_cache_ptr,
    value_cache_ptr,
    block_tables_ptr,
    seq_lens_ptr,
    scale,
    queries_per_kv,
    block_table_stride,
    query_stride_0,
    query_stride_1,
    output_stride_0,
    output_stride_1,
    cache_stride_0,
    cache_stride_1,
    cache_stride_2,
    QUERIES_PADDED: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
    HEAD_SIZE: tl.constexpr,
):
    seq_idx = tl.program_id(0)
    kv_head_idx = tl.program_id(1)
    offs_q = tl.arange(0, QUERIES_PADDED)
    offs_n = tl.arange(0, BLOCK_SIZE)
    offs_d = tl.arange(0, HEAD_SIZE)
    heads = kv_head_idx * queries_per_kv + offs_q
    head_mask = offs_q[:, None] < queries_per_kv

    query_offset = seq_idx * query_stride_0 + heads[:, None] * query_stride_1 + offs_d[None, :]
    Q = tl.load(query_ptr + query_offset, mask=head_mask, other=0.0)
    seq_len = tl.load(seq_lens_ptr + seq_idx)

    M = tl.full([QUERIES_PADDED], float("-inf"), dtype=tl.float32)
    L = tl.zeros([QUERIES_PADDED], dtype=tl.float32)
    acc = tl.zeros([QUERIES_PADDED, HEAD_SIZE], dtype=tl.float32)
    for j in range(tl.cdiv(seq_len, BLOCK_SIZE)):
        physical_block = tl.load(block_tables_ptr + seq_idx * block_table_stride + j).to(tl.int64)
        base = physical_block * cache_stride_0 + kv_head_idx * cache_stride_1
        in_seq = j * BLOCK_SIZE + offs_n < seq_len
        k_offset = base + offs_n[None, :] * cache_stride_2 + offs_d[:, None]
        v_offset = base + offs_n[:, None] * cache_stride_2 + offs_d[None, :]
        K = tl.load(key_cache_ptr + k_offset, mask=in_seq[None, :], other=0.0)
        V = tl.load(value_cache_ptr + v_offset, mask=in_seq[:, None], other=0.0)

        S = tl.where(in_seq[None, :], scale * tl.dot(Q, K), float("-inf"))
        m_j = tl.maximum(M, tl.max(S, axis=1))
        P = tl.exp(S - m_j[:, None])
        alpha = tl.exp(M - m_j)
        L = L * alpha + tl.sum(P, axis=1)
        acc = acc * alpha[:, None] + tl.dot(P.to(V.dtype), V)
        M = m_j

    output_offset = seq_idx * output_stride_0 + heads[:, None] * output_stride_1 + offs_d[None, :]
    tl.store(output_ptr + output_offset, (acc / L[:, None]).to(output_ptr.dtype.element_ty), mask=head_mask)
