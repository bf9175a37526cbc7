import torch
import triton

from . import spyre

_kernel = triton.heuristics(
    {
        "HAS_SCALE": lambda args: args["scale"] != 1.0,
        "BS": lambda args: 16 if args["S"] <= 64 else 64,
    }
)(spyre.chunk_local_cumsum_spyre)


def chunk_local_cumsum(
    g: torch.Tensor,
    chunk_size: int,
    reverse: bool = False,
    scale: float | None = None,
    head_first: bool = False,
    output_dtype: torch.dtype | None = torch.float,
) -> torch.Tensor:
    """g is [B, T, H, S], or [B, H, T, S] with `head_first`. The result has the same shape."""
    assert chunk_size in (8, 16, 32, 64), "unsupported chunk size"
    if head_first:
        g = g.transpose(1, 2)
    B, T, H, S = g.shape
    stride_b, stride_t, stride_h, stride_s = g.stride()
    assert stride_s == 1
    o = torch.empty(B, T, H, S, dtype=output_dtype or g.dtype, device=g.device)
    _kernel[(32,)](
        g=g,
        o=o,
        B=B,
        T=T,
        H=H,
        S=S,
        g_stride_b=stride_b,
        g_stride_t=stride_t,
        g_stride_h=stride_h,
        scale=1.0 if scale is None else scale,
        CHUNK=chunk_size,
        REVERSE=reverse,
    )
    return o.transpose(1, 2) if head_first else o
