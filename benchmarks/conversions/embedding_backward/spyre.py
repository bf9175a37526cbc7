"""Adds each token's gradient to its row of the table's gradient. Each tile of the table has one owner."""

import triton
import triton.language as tl


@triton.jit
def embedding_backward_spyre(
    indices_ptr,
    grad_output_ptr,
    grad_weight_ptr,
    n_elements,
    num_embeddings,
    embedding_dim,
    grad_output_stride,
    grad_weight_stride,
    padding_idx,
    BLOCK_VOCAB: tl.constexpr,
    BLOCK_TOKENS: tl.constexpr,
    BLOCK_DIM: tl.constexpr,
):
    indices_desc = tl.make_tensor_descriptor(indices_ptr, shape=[n_elements], strides=[1], block_shape=[BLOCK_TOKENS])
    grad_desc = tl.make_tensor_descriptor(
        grad_output_ptr,
        shape=[n_elements, embedding_dim],
        strides=[grad_output_stride, 1],
        block_shape=[BLOCK_TOKENS, BLOCK_DIM],
    )
    table_desc = tl.make_tensor_descriptor(
        grad_weight_ptr,
        shape=[num_embeddings, embedding_dim],
        strides=[grad_weight_stride, 1],
        block_shape=[BLOCK_VOCAB, BLOCK_DIM],
    )

    vocab_tiles = tl.cdiv(num_embeddings, BLOCK_VOCAB)
    dim_tiles = tl.cdiv(embedding_dim, BLOCK_DIM)
    for tile in range(tl.program_id(0), vocab_tiles * dim_tiles, tl.num_programs(0)):
        row = (tile % vocab_tiles) * BLOCK_VOCAB
        col = (tile // vocab_tiles) * BLOCK_DIM
        owned = row + tl.arange(0, BLOCK_VOCAB)

        total = table_desc.load([row, col])
        for token in range(0, n_elements, BLOCK_TOKENS):
            indices = indices_desc.load([token])
            grad = grad_desc.load([token, col]).to(tl.float32)
            # A padded token matches row 0, but its gradient is zero.
            hit = (indices[:, None] == owned[None, :]) & (indices[:, None] != padding_idx)
            total += tl.sum(tl.where(hit[:, :, None], grad[:, None, :], 0.0), axis=0)
        table_desc.store([row, col], total)
