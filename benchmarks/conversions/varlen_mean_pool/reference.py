"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import mean_pool_varlen_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    lengths, dim = [([16, 8, 24], 64), ([3, 0, 19, 1, 8, 12, 5, 2, 27, 6, 9, 4], 72), ([21, 2, 13, 0, 7], 44)][
        size_index
    ]
    dtype = torch.float16 if size_index == 1 else torch.float32
    hidden = (torch.randn(sum(lengths), dim + 4 * (size_index == 2)) + 0.5).to(dtype)[:, :dim]
    out = torch.randn(len(lengths), dim + 12)[:, :dim] if size_index == 2 else None
    return hidden, torch.tensor([0, *lengths]).cumsum(0).int(), out


def original(wrapper, hidden, cu_seqlens, out):
    seqs, dim = len(cu_seqlens) - 1, hidden.shape[1]
    out = hidden.new_empty(seqs, dim) if out is None else out
    mean_pool_varlen_kernel[(triton.cdiv(dim, 64), seqs)](
        hidden, out, cu_seqlens, hidden.stride(0), out.stride(0), dim, BT=16, BD=64
    )
    return out


def converted(wrapper, hidden, cu_seqlens, out):
    return wrapper.mean_pool(hidden, cu_seqlens, out=out)


def expected(hidden, cu_seqlens, out):
    parts = hidden.float().split(cu_seqlens.diff().tolist())
    return torch.stack([part.sum(0) / max(len(part), 1) for part in parts]).to(hidden.dtype)
