import torch
import triton

from .spyre import mean_pool_varlen_spyre


def _feature_block(dim: int) -> int:
    return max(16, triton.next_power_of_2(min(dim, 32)))


def mean_pool(
    hidden_states: torch.Tensor, cu_seqlens: torch.Tensor, *, out: torch.Tensor | None = None
) -> torch.Tensor:
    """Pools [tokens, dim] or [1, tokens, dim] into [sequences, dim]."""
    if hidden_states.dim() == 3:
        if hidden_states.shape[0] != 1:
            raise ValueError("packed input must have a batch size of 1")
        hidden_states = hidden_states.squeeze(0)
    total_tokens, dim = hidden_states.shape
    num_seqs = len(cu_seqlens) - 1

    if out is None:
        out = hidden_states.new_empty(num_seqs, dim)
    elif out.shape != (num_seqs, dim):
        raise ValueError(f"out has shape {tuple(out.shape)}, expected {(num_seqs, dim)}")
    if hidden_states.stride(1) != 1 or out.stride(1) != 1:
        raise ValueError("features must be contiguous")

    def grid(meta):
        return (min(32, num_seqs * triton.cdiv(dim, meta["BD"])),)

    mean_pool_varlen_spyre[grid](
        hidden=hidden_states,
        cu_seqlens=cu_seqlens.to(torch.int32).contiguous(),
        pooled=out,
        total_tokens=total_tokens,
        num_seqs=num_seqs,
        D=dim,
        stride_h=hidden_states.stride(0),
        stride_p=out.stride(0),
        BT=8,
        BD=_feature_block(dim),
        LANES=4,
    )
    return out
