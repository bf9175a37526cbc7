import triton

from .original import merge_attn_states_kernel
from .spyre import merge_attn_states_spyre

MAX_PROGRAMS = 32


def merge_attn_states(output, prefix_output, prefix_lse, suffix_output, suffix_lse, output_lse=None, *, on_gpu=False):
    """Outputs: [tokens, heads, head_size]. Log-sum-exps: [heads, tokens], all with one stride."""
    num_tokens, num_heads, head_size = output.shape
    assert head_size <= 512
    assert prefix_lse.stride() == suffix_lse.stride()
    assert output_lse is None or output_lse.stride() == prefix_lse.stride()
    lse = prefix_lse if output_lse is None else output_lse
    tensors = (output, lse, prefix_output, prefix_lse, suffix_output, suffix_lse)
    strides = (*output.stride()[:2], *prefix_output.stride()[:2], *suffix_output.stride()[:2], prefix_lse.stride(0))
    constants = {
        "HEAD_SIZE": head_size,
        "PADDED_HEAD_SIZE": triton.next_power_of_2(head_size),
        "OUTPUT_LSE": output_lse is not None,
    }

    if on_gpu:
        merge_attn_states_kernel[(num_tokens, num_heads)](*tensors, *strides, **constants)
        return

    def grid(meta):
        return (min(MAX_PROGRAMS, triton.cdiv(num_tokens, meta["BLOCK_TOKENS"]) * num_heads),)

    merge_attn_states_spyre[grid](*tensors, num_tokens, num_heads, *strides, **constants, BLOCK_TOKENS=8)
