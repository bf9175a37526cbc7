import functools

import torch

from .spyre import lora_expand_spyre

TOKEN_CORES, COLUMN_CORES = 8, 4


@functools.lru_cache
def get_op_config(hidden_size: int) -> dict[str, int]:
    if hidden_size >= 4096:
        return {"BLOCK_N": 256, "BLOCK_R": 16}
    return {"BLOCK_N": 32, "BLOCK_R": 16}


@torch.inference_mode()
def lora_expand(
    inputs: torch.Tensor,
    lora_b_weights: torch.Tensor,
    output_tensor: torch.Tensor,
    lora_indices: torch.Tensor,
    slice_offset: int = 0,
    scaling: float = 1.0,
    add_inputs: bool = True,
) -> None:
    """lora_b_weights is [adapters, hidden, rank], or [adapters, 1, hidden, rank]."""
    if lora_b_weights.ndim == 4:
        assert lora_b_weights.size(1) == 1
        lora_b_weights = lora_b_weights.squeeze(dim=1)
    num_loras, hidden_size, rank = lora_b_weights.shape
    assert inputs.dtype in (torch.float16, torch.float32)
    assert inputs.size(1) == rank
    assert inputs.size(0) == output_tensor.size(0) == lora_indices.size(0)
    assert lora_indices.dtype == torch.int32
    assert slice_offset % 8 == 0, "the slice must start on 16 bytes"
    assert slice_offset + hidden_size <= output_tensor.size(1)

    lora_expand_spyre[TOKEN_CORES, COLUMN_CORES](
        inputs,
        lora_b_weights,
        lora_indices,
        output_tensor,
        inputs.size(0),
        num_loras,
        hidden_size,
        rank,
        slice_offset,
        scaling,
        inputs.stride(0),
        lora_b_weights.stride(0),
        lora_b_weights.stride(1),
        output_tensor.stride(0),
        ADD_INPUTS=add_inputs,
        **get_op_config(hidden_size),
    )
