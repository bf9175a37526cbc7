import torch
import triton

from . import original, spyre


def causal_conv1d_fn(x, weight, bias=None, activation=None, backend="spyre"):
    """x: [batch, seqlen, dim]. weight: [dim, width]. bias: [dim]."""
    assert activation in (None, "silu", "swish")
    if x.stride(2) != 1:
        x = x.contiguous()
    batch, seqlen, dim = x.shape
    taps = weight.t().contiguous()
    out = torch.empty_like(x, memory_format=torch.contiguous_format)
    block_t, block_c = 16, 32

    args = [x, taps, x if bias is None else bias, out, seqlen, dim]
    args += [x.stride(0), x.stride(1), taps.stride(0), out.stride(0), out.stride(1)]
    if backend == "spyre":
        kernel, grid = spyre.causal_conv1d_fwd_spyre, (32,)
        args.append(batch)
    else:
        kernel = original.causal_conv1d_fwd_kernel
        grid = (batch, triton.cdiv(seqlen, block_t), triton.cdiv(dim, block_c))
    kernel[grid](
        *args,
        KERNEL_WIDTH=taps.shape[0],
        HAS_BIAS=bias is not None,
        SILU_ACTIVATION=activation is not None,
        BLOCK_T=block_t,
        BLOCK_C=block_c,
    )
    return out
