"""Cross-entropy loss of each row of logits, with optional soft capping. Labels are valid class indices."""

import triton
import triton.language as tl


@triton.jit
def _cross_entropy_forward(
    logits_ptr,
    logits_stride,
    labels_ptr,
    loss_ptr,
    lse_ptr,
    n_classes,
    cap,
    BLOCK_SIZE: tl.constexpr,
    SOFTCAP: tl.constexpr,
):
    row = tl.program_id(0)
    classes = tl.arange(0, BLOCK_SIZE)
    mask = classes < n_classes
    label = tl.load(labels_ptr + row)
    z = tl.load(logits_ptr + row * logits_stride + classes, mask=mask, other=0.0).to(tl.float32)
    if SOFTCAP:
        z = cap * (2.0 * tl.sigmoid(2.0 * z / cap) - 1.0)
    z = tl.where(mask, z, -float("inf"))
    top = tl.max(z, 0)
    lse = top + tl.log(tl.sum(tl.exp(z - top), 0))
    picked = tl.sum(tl.where(classes == label, z, 0.0), 0)
    tl.store(lse_ptr + row, lse)
    tl.store(loss_ptr + row, lse - picked)
