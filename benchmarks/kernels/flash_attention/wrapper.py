import torch
import triton

from .original import _attn_fwd

HEAD_DIM = 64


def attention(q, k, v, bias, causal=False, kernel_fn=_attn_fwd):
    heads, q_len, _ = q.shape
    assert q.shape[2] == HEAD_DIM
    kv_len = k.shape[1]
    out = torch.empty_like(q)
    scale = HEAD_DIM**-0.5
    strides = {"stride_qh": q.stride(0), "stride_kh": k.stride(0), "stride_bias": bias.stride(0)}
    config = {"HEAD_DIM": HEAD_DIM, "BLOCK_M": 32, "BLOCK_N": 64, "CAUSAL": causal}
    if "heads" in kernel_fn.arg_names:
        kernel_fn[(32,)](q, k, v, bias, out, scale, heads, q_len, kv_len, **strides, **config)
    else:
        grid = (triton.cdiv(q_len, 32), heads)
        kernel_fn[grid](q, k, v, bias, out, scale, q_len, kv_len, **strides, **config, num_warps=4, num_stages=2)
    return out
