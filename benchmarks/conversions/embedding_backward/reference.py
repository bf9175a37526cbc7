"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

from .spyre import embedding_backward_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    B, T, vocab, dim = [(2, 16, 16, 64), (3, 13, 91, 72), (2, 21, 19, 44)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    grad = torch.randn(B, T, dim + 4 * (size_index == 2)).to(dtype)[..., :dim]
    ids = torch.randint(vocab, (B, T), dtype=torch.int32)
    ids[0, 1], ids[0, 2], ids[1, 3], ids[-1, -1] = 0, 5, 5, vocab - 1
    main_grad = torch.randn(vocab, dim + 12)[:, :dim] if size_index == 2 else None
    return grad, ids, vocab, 5 if size_index else None, main_grad


def original(wrapper, *args):
    return wrapper.embedding_backward(*args)


def converted(wrapper, grad, ids, vocab, padding_idx, main_grad):
    rows, indices = wrapper.flatten_tokens(grad, ids)
    table = torch.zeros(vocab, rows.shape[1]) if main_grad is None else main_grad
    embedding_backward_spyre[(32,)](
        indices,
        rows,
        table,
        len(indices),
        *table.shape,
        rows.stride(0),
        table.stride(0),
        -1 if padding_idx is None else padding_idx,
        BLOCK_VOCAB=8,
        BLOCK_TOKENS=16,
        BLOCK_DIM=32,
    )
    return table


def expected(grad, ids, vocab, padding_idx, main_grad):
    table = torch.zeros(vocab, grad.shape[-1]) if main_grad is None else main_grad
    kept = ids != (-1 if padding_idx is None else padding_idx)
    return table.index_add(0, ids[kept].long(), grad[kept].float())
