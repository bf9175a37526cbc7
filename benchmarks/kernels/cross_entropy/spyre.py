"""Cross-entropy loss in two passes over each batch of rows."""

import triton
import triton.language as tl


@triton.jit
def _logits(desc, row, col, n_classes, cap, WIDTH: tl.constexpr, SOFTCAP: tl.constexpr):
    z = desc.load([row, col]).to(tl.float32)
    if SOFTCAP:
        z = cap * (2.0 * tl.sigmoid(2.0 * z / cap) - 1.0)
    beyond = tl.expand_dims(tl.arange(0, WIDTH) + col, 0) >= n_classes
    return tl.where(beyond, -float("inf"), z)


@triton.jit
def cross_entropy_spyre(
    logits_ptr,
    logits_stride,
    labels_ptr,
    loss_ptr,
    lse_ptr,
    n_rows,
    n_classes,
    cap,
    ROWS: tl.constexpr,
    WIDTH: tl.constexpr,
    SOFTCAP: tl.constexpr,
):
    logits = tl.make_tensor_descriptor(logits_ptr, [n_rows, n_classes], [logits_stride, 1], [ROWS, WIDTH])
    labels = tl.make_tensor_descriptor(labels_ptr, [n_rows], [1], [ROWS])
    losses = tl.make_tensor_descriptor(loss_ptr, [n_rows], [1], [ROWS])
    lses = tl.make_tensor_descriptor(lse_ptr, [n_rows], [1], [ROWS])

    for batch in range(tl.program_id(0), tl.cdiv(n_rows, ROWS), tl.num_programs(0)):
        row = ROWS * batch
        label = labels.load([row])
        top = tl.full([ROWS], -float("inf"), tl.float32)
        for col in range(0, n_classes, WIDTH):
            seen = _logits(logits, row, col, n_classes, cap, WIDTH, SOFTCAP)
            top = tl.maximum(top, tl.max(seen, axis=-1))

        total = tl.zeros([ROWS], tl.float32)
        picked = tl.zeros([ROWS], tl.float32)
        for col in range(0, n_classes, WIDTH):
            z = _logits(logits, row, col, n_classes, cap, WIDTH, SOFTCAP)
            total += tl.sum(tl.exp(z - top[:, None]), axis=-1)
            classes = col + tl.arange(0, WIDTH)[None, :]
            hit = tl.where(classes == label[:, None], z, 0.0)
            picked += tl.sum(tl.where(classes < n_classes, hit, 0.0), axis=-1)

        lse = top + tl.log(total)
        lses.store([row], lse)
        losses.store([row], lse - picked)
