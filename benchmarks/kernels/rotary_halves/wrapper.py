import torch
import triton

from .original import _rope_kernel
from .spyre import rope_spyre

SPYRE_KERNELS = (rope_spyre,)


def rope(x, cos, sin, inverse=False, kernel_fn=_rope_kernel):
    n_tokens, half = cos.shape
    out = torch.empty_like(x)
    if kernel_fn in SPYRE_KERNELS:
        grid = (16, 2)
        extra = {"n_tokens": n_tokens, "BT": 16, "BF": 32}
    else:
        grid = (n_tokens,)
        extra = {"PAD_HALF": triton.next_power_of_2(half), "num_warps": 2}
    kernel_fn[grid](
        x, cos, sin, out, half=half, x_stride=x.stride(0), table_stride=cos.stride(0), INVERSE=inverse, **extra
    )
    return out
