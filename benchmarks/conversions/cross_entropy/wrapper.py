import torch
import triton

from .spyre import cross_entropy_fwd_spyre

BLOCK_ROWS = 4
MAX_BLOCK_VOCAB = 64


def cross_entropy_forward(logits, labels, logit_scale=1.0, ignore_index=-100):
    """Returns each row's loss, and its log-sum-exp for the backward pass."""
    assert logit_scale > 0
    n_rows, vocab_size = logits.shape
    assert labels.shape == (n_rows,)
    if logits.stride(-1) != 1:
        logits = logits.contiguous()
    losses = torch.empty(n_rows, dtype=torch.float32, device=logits.device)
    lse = torch.empty_like(losses)
    grid = (min(32, triton.cdiv(n_rows, BLOCK_ROWS)),)
    cross_entropy_fwd_spyre[grid](
        logits,
        labels.int(),
        losses,
        lse,
        logits.stride(0),
        n_rows,
        vocab_size,
        logit_scale,
        ignore_index,
        BLOCK_ROWS=BLOCK_ROWS,
        BLOCK_VOCAB=min(MAX_BLOCK_VOCAB, max(8, triton.next_power_of_2(vocab_size))),
    )
    return losses, lse
