"""In place: residual += x, then x = rms_norm(residual) * (weight + offset). The cores take row tiles in turn."""

import triton
import triton.language as tl


@triton.jit
def fused_add_rms_norm_spyre(
    x_ptr,
    residual_ptr,
    weight_ptr,
    num_tokens,
    hidden_size,
    x_stride,
    residual_stride,
    eps,
    weight_offset,
    BLOCK_TOKENS: tl.constexpr,
    BLOCK_HIDDEN: tl.constexpr,
):
    x_desc = tl.make_tensor_descriptor(x_ptr, [num_tokens, hidden_size], [x_stride, 1], [BLOCK_TOKENS, BLOCK_HIDDEN])
    res_desc = tl.make_tensor_descriptor(
        residual_ptr, [num_tokens, hidden_size], [residual_stride, 1], [BLOCK_TOKENS, BLOCK_HIDDEN]
    )
    weight_desc = tl.make_tensor_descriptor(weight_ptr, [hidden_size], [1], [BLOCK_HIDDEN])

    core = tl.program_id(0)
    num_cores = tl.num_programs(0)
    hidden_tiles = tl.cdiv(hidden_size, BLOCK_HIDDEN)
    for token in range(core * BLOCK_TOKENS, num_tokens, num_cores * BLOCK_TOKENS):
        squares = tl.zeros((BLOCK_TOKENS, BLOCK_HIDDEN), tl.float32)
        for i in range(hidden_tiles):
            col = i * BLOCK_HIDDEN
            total = x_desc.load([token, col]).to(tl.float32) + res_desc.load([token, col]).to(tl.float32)
            squares += total * total
        inv_rms = tl.rsqrt(tl.sum(squares, axis=1) / hidden_size + eps)

        # The sum is formed again: reading it back from the residual would round it first.
        for i in range(hidden_tiles):
            col = i * BLOCK_HIDDEN
            total = x_desc.load([token, col]).to(tl.float32) + res_desc.load([token, col]).to(tl.float32)
            gain = weight_desc.load([col]).to(tl.float32) + weight_offset
            normed = total * inv_rms[:, None] * gain[None, :]
            res_desc.store([token, col], total.to(residual_ptr.dtype.element_ty))
            x_desc.store([token, col], normed.to(x_ptr.dtype.element_ty))
