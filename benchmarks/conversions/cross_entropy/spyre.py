"""The cross-entropy loss of each row, with batches of rows shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def cross_entropy_fwd_spyre(
    logits_ptr,
    labels_ptr,
    loss_ptr,
    lse_ptr,
    logits_row_stride,
    n_rows,
    vocab_size,
    logit_scale,
    ignore_index,
    BLOCK_ROWS: tl.constexpr,
    BLOCK_VOCAB: tl.constexpr,
):
    logits_desc = tl.make_tensor_descriptor(
        logits_ptr, shape=[n_rows, vocab_size], strides=[logits_row_stride, 1], block_shape=[BLOCK_ROWS, BLOCK_VOCAB]
    )
    labels_desc = tl.make_tensor_descriptor(labels_ptr, shape=[n_rows], strides=[1], block_shape=[BLOCK_ROWS])
    loss_desc = tl.make_tensor_descriptor(loss_ptr, shape=[n_rows], strides=[1], block_shape=[BLOCK_ROWS])
    lse_desc = tl.make_tensor_descriptor(lse_ptr, shape=[n_rows], strides=[1], block_shape=[BLOCK_ROWS])

    first_row = tl.program_id(0) * BLOCK_ROWS
    step = tl.num_programs(0) * BLOCK_ROWS
    for row in range(first_row, n_rows, step):
        labels = labels_desc.load([row])
        m = tl.full([BLOCK_ROWS], float("-inf"), tl.float32)
        d = tl.zeros([BLOCK_ROWS], tl.float32)
        picked = tl.zeros([BLOCK_ROWS], tl.float32)
        for start in range(0, vocab_size, BLOCK_VOCAB):
            cols = start + tl.arange(0, BLOCK_VOCAB)
            x = logits_desc.load([row, start]).to(tl.float32) * logit_scale
            picked += tl.sum(tl.where(cols[None, :] == labels[:, None], x, 0.0), axis=1)
            x = tl.where(cols[None, :] < vocab_size, x, float("-inf"))
            m_new = tl.maximum(m, tl.max(x, axis=1))
            d = d * tl.exp(m - m_new) + tl.sum(tl.exp(x - m_new[:, None]), axis=1)
            m = m_new
        lse = m + tl.log(d)
        lse_desc.store([row], lse)
        loss_desc.store([row], tl.where(labels != ignore_index, lse - picked, 0.0))
