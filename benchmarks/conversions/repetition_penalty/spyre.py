"""Applies each request's penalties to its logits, in place. One grid axis shares requests, the other the vocabulary."""

import triton
import triton.language as tl


@triton.jit
def _share(count, AXIS: tl.constexpr):
    each = tl.cdiv(count, tl.num_programs(AXIS))
    begin = tl.program_id(AXIS) * each
    return begin, tl.minimum(begin + each, count)


@triton.jit
def penalties_spyre(
    logits_ptr,
    output_counts_ptr,
    prompt_counts_ptr,
    repetition_ptr,
    frequency_ptr,
    presence_ptr,
    num_reqs,
    vocab_size,
    logits_stride,
    output_counts_stride,
    prompt_counts_stride,
    lowest,
    HAS_PROMPT: tl.constexpr,
    BLOCK_REQS: tl.constexpr,
    BLOCK_VOCAB: tl.constexpr,
):
    logits_desc = tl.make_tensor_descriptor(
        logits_ptr, [num_reqs, vocab_size], [logits_stride, 1], [BLOCK_REQS, BLOCK_VOCAB]
    )
    output_desc = tl.make_tensor_descriptor(
        output_counts_ptr, [num_reqs, vocab_size], [output_counts_stride, 1], [BLOCK_REQS, BLOCK_VOCAB]
    )
    prompt_desc = tl.make_tensor_descriptor(
        prompt_counts_ptr, [num_reqs, vocab_size], [prompt_counts_stride, 1], [BLOCK_REQS, BLOCK_VOCAB]
    )
    repetition_desc = tl.make_tensor_descriptor(repetition_ptr, [num_reqs], [1], [BLOCK_REQS])
    frequency_desc = tl.make_tensor_descriptor(frequency_ptr, [num_reqs], [1], [BLOCK_REQS])
    presence_desc = tl.make_tensor_descriptor(presence_ptr, [num_reqs], [1], [BLOCK_REQS])

    req_begin, req_end = _share(tl.cdiv(num_reqs, BLOCK_REQS), 0)
    vocab_begin, vocab_end = _share(tl.cdiv(vocab_size, BLOCK_VOCAB), 1)

    for req_tile in range(req_begin, req_end):
        req = req_tile * BLOCK_REQS
        repetition = repetition_desc.load([req])[:, None]
        frequency = frequency_desc.load([req])[:, None]
        presence = presence_desc.load([req])[:, None]

        for vocab_tile in range(vocab_begin, vocab_end):
            token = vocab_tile * BLOCK_VOCAB
            logits = logits_desc.load([req, token]).to(tl.float32)
            counts = output_desc.load([req, token])
            generated = counts > 0
            seen = generated
            if HAS_PROMPT:
                seen = seen | (prompt_desc.load([req, token]) > 0)

            factor = tl.where(seen, repetition, 1.0)
            logits = tl.where(logits > 0, logits / factor, logits * factor)
            logits -= frequency * counts.to(tl.float32)
            logits -= presence * generated.to(tl.float32)
            logits_desc.store([req, token], tl.maximum(logits, lowest).to(logits_ptr.dtype.element_ty))
