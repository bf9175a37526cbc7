"""out[t, offset : offset + N] (+)= scaling * B[index[t]] @ x[t]. One grid axis shares tokens, the other columns."""

import triton
import triton.language as tl


@triton.jit
def lora_expand_spyre(
    input_ptr,
    lora_ptr,
    lora_indices,
    out_ptr,
    num_tokens,
    num_loras,
    N,
    rank,
    slice_offset,
    scaling,
    xm_stride,
    l0_stride,
    lora_n_stride,
    cm_stride,
    ADD_INPUTS: tl.constexpr,
    BLOCK_N: tl.constexpr,
    BLOCK_R: tl.constexpr,
):
    INDEX_LANES: tl.constexpr = 4
    index_desc = tl.make_tensor_descriptor(lora_indices, shape=[num_tokens], strides=[1], block_shape=[INDEX_LANES])
    input_desc = tl.make_tensor_descriptor(
        input_ptr, shape=[num_tokens, rank], strides=[xm_stride, 1], block_shape=[1, BLOCK_R]
    )
    lora_desc = tl.make_tensor_descriptor(
        lora_ptr, shape=[num_loras, N, rank], strides=[l0_stride, lora_n_stride, 1], block_shape=[1, BLOCK_N, BLOCK_R]
    )
    # [gap] offset base — the descriptor covers only this slice of the output's columns
    out_desc = tl.make_tensor_descriptor(
        out_ptr + slice_offset, shape=[num_tokens, N], strides=[cm_stride, 1], block_shape=[1, BLOCK_N]
    )

    tokens_per_core = tl.cdiv(num_tokens, tl.num_programs(0))
    token_start = tl.program_id(0) * tokens_per_core
    token_end = tl.minimum(token_start + tokens_per_core, num_tokens)
    n_tiles = tl.cdiv(N, BLOCK_N)

    for token in range(token_start, token_end):
        nearby = index_desc.load([token // INDEX_LANES * INDEX_LANES])
        lora_index = tl.sum(tl.where(tl.arange(0, INDEX_LANES) == token % INDEX_LANES, nearby, 0))
        if lora_index != -1:
            for n_tile in range(tl.program_id(1), n_tiles, tl.num_programs(1)):
                col = n_tile * BLOCK_N
                accumulator = tl.zeros((1, BLOCK_N), dtype=tl.float32)
                for r in range(0, rank, BLOCK_R):
                    tiled_a = input_desc.load([token, r]).to(tl.float32)
                    tiled_b = lora_desc.load([lora_index, col, r]).to(tl.float32)
                    accumulator += tl.sum(tiled_a[:, None, :] * tiled_b, axis=2)
                accumulator *= scaling
                if ADD_INPUTS:
                    accumulator += out_desc.load([token, col]).to(tl.float32)
                out_desc.store([token, col], accumulator.to(out_ptr.dtype.element_ty))
