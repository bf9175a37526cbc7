"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

from .original import cross_entropy_fwd_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    rows, vocab, stride = [(8, 128, 128), (133, 24, 24), (14, 149, 160)][size_index]
    ignore_index = [-100, -100, 5][size_index]
    logits = (2 * torch.randn(rows, stride) - 3).half()[:, :vocab]
    labels = torch.randint(vocab, (rows,))
    labels[2::5] = ignore_index
    labels[0], labels[1] = 0, vocab - 1
    return logits, labels, [1.0, 0.5, 1.5][size_index], ignore_index


def original(wrapper, logits, labels, scale, ignore_index):
    rows, vocab = logits.shape
    losses, lse = torch.empty(rows), torch.empty(rows)
    cross_entropy_fwd_kernel[(rows,)](
        logits, labels, losses, lse, logits.stride(0), vocab, scale, ignore_index, BLOCK_SIZE=128
    )
    return losses, lse


def converted(wrapper, *args):
    return wrapper.cross_entropy_forward(*args)


def expected(logits, labels, scale, ignore_index):
    x = logits.float() * scale
    return torch.nn.functional.cross_entropy(x, labels, ignore_index=ignore_index, reduction="none"), x.logsumexp(1)
