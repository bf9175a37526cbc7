import torch
import triton

from .original import _gqa_decode_kernel
from .spyre import _gqa_decode_spyre

NUM_CORES = 32


def gqa_decode(q, k_cache, v_cache, seq_lens, sm_scale=None, use_spyre=False):
    """q: [batch, heads, dim]. Caches: [batch, kv_heads, max_len, dim]. Each length lies in 1..max_len."""
    batch, num_heads, head_dim = q.shape
    _, num_kv_heads, max_len, _ = k_cache.shape
    assert v_cache.shape == k_cache.shape
    assert num_heads % num_kv_heads == 0
    assert head_dim <= 256
    assert q.stride(-1) == k_cache.stride(-1) == v_cache.stride(-1) == 1
    group = num_heads // num_kv_heads
    assert group <= 64
    if sm_scale is None:
        sm_scale = head_dim**-0.5

    out = torch.empty(q.shape, dtype=q.dtype, device=q.device)
    block_h = max(16, triton.next_power_of_2(group))
    block_d = max(16, triton.next_power_of_2(head_dim))
    if use_spyre:
        _gqa_decode_spyre[(NUM_CORES,)](
            q,
            k_cache,
            v_cache,
            seq_lens,
            out,
            sm_scale,
            batch,
            num_kv_heads,
            max_len,
            q.stride(0),
            q.stride(1),
            *k_cache.stride()[:3],
            *v_cache.stride()[:3],
            out.stride(0),
            out.stride(1),
            GROUP=group,
            HEAD_DIM=head_dim,
            BLOCK_H=block_h,
            BLOCK_N=32,
            BLOCK_D=block_d,
            BLOCK_LENS=4,
        )
    else:
        _gqa_decode_kernel[(batch, num_kv_heads)](
            q,
            k_cache,
            v_cache,
            seq_lens,
            out,
            sm_scale,
            q.stride(0),
            q.stride(1),
            *k_cache.stride()[:3],
            *v_cache.stride()[:3],
            out.stride(0),
            out.stride(1),
            GROUP=group,
            HEAD_DIM=head_dim,
            BLOCK_H=block_h,
            BLOCK_N=32,
            BLOCK_D=block_d,
            num_warps=4,
            num_stages=2,
        )
    return out
