import torch
import triton

from .original import fused_add_rms_norm_kernel


def fused_add_rms_norm(
    x: torch.Tensor,
    residual: torch.Tensor,
    weight: torch.Tensor,
    eps: float | None = None,
    gemma: bool = False,
    kernel_fn=fused_add_rms_norm_kernel,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Overwrites both `x` and `residual`. Pass the converted kernel as `kernel_fn` to run on Spyre."""
    assert x.shape == residual.shape and weight.shape == x.shape[-1:]
    if eps is None:
        eps = torch.finfo(x.dtype).eps
    hidden_size = x.size(-1)
    x_2d = x.view(-1, hidden_size)
    residual_2d = residual.view(-1, hidden_size)
    assert x_2d.stride(1) == 1 and residual_2d.stride(1) == 1
    num_tokens = x_2d.size(0)

    kwargs = dict(
        x_stride=x_2d.stride(0),
        residual_stride=residual_2d.stride(0),
        hidden_size=hidden_size,
        eps=eps,
        weight_offset=1.0 if gemma else 0.0,
    )
    if "num_tokens" in kernel_fn.arg_names:
        grid = (min(32, triton.cdiv(num_tokens, 4)),)
        kwargs.update(num_tokens=num_tokens, BLOCK_TOKENS=4, BLOCK_HIDDEN=64)
    else:
        grid = (num_tokens,)
        kwargs["BLOCK_SIZE"] = triton.next_power_of_2(hidden_size)
    kernel_fn[grid](x_2d, residual_2d, weight.contiguous(), **kwargs)
    return x, residual
