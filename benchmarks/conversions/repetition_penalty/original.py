"""Applies each request's repetition, frequency and presence penalties to its logits, in place."""

import triton
import triton.language as tl


@triton.jit
def _penalties_kernel(
    logits_ptr,
    logits_stride,
    prompt_counts_ptr,
    prompt_counts_stride,
    output_counts_ptr,
    output_counts_stride,
    repetition_ptr,
    frequency_ptr,
    presence_ptr,
    vocab_size,
    lowest,
    HAS_PROMPT: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
):
    req_idx = tl.program_id(0)
    block = tl.program_id(1) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = block < vocab_size
    repetition = tl.load(repetition_ptr + req_idx)
    frequency = tl.load(frequency_ptr + req_idx)
    presence = tl.load(presence_ptr + req_idx)

    logits = tl.load(logits_ptr + req_idx * logits_stride + block, mask=mask).to(tl.float32)
    counts = tl.load(output_counts_ptr + req_idx * output_counts_stride + block, mask=mask, other=0)
    generated = counts > 0
    seen = generated
    if HAS_PROMPT:
        seen |= tl.load(prompt_counts_ptr + req_idx * prompt_counts_stride + block, mask=mask, other=0) > 0

    factor = tl.where(seen, repetition, 1.0)
    logits = tl.where(logits > 0, logits / factor, logits * factor)
    logits -= frequency * counts.to(tl.float32)
    logits -= presence * generated.to(tl.float32)
    logits = tl.maximum(logits, lowest)
    tl.store(logits_ptr + req_idx * logits_stride + block, logits.to(logits_ptr.dtype.element_ty), mask=mask)
