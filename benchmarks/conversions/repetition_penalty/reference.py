"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch
import triton

from .original import _penalties_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    reqs, vocab = [(8, 64), (18, 264), (7, 75)][size_index]
    widths = (80, 76, 88) if size_index == 2 else (vocab,) * 3
    logits = (3 * torch.randn(reqs, widths[0])).to(torch.float16 if size_index == 1 else torch.float32)[:, :vocab]
    output, prompt = (torch.randint(-3, 4, (reqs, w), dtype=torch.int32).clamp(min=0)[:, :vocab] for w in widths[1:])
    return logits, 1 + torch.rand(reqs), torch.rand(reqs), torch.rand(reqs), output, prompt if size_index else None


def original(wrapper, logits, repetition, frequency, presence, output, prompt):
    reqs, vocab = logits.shape
    seen = output if prompt is None else prompt
    _penalties_kernel[(reqs, triton.cdiv(vocab, 128))](
        logits,
        logits.stride(0),
        seen,
        seen.stride(0),
        output,
        output.stride(0),
        repetition,
        frequency,
        presence,
        vocab,
        torch.finfo(logits.dtype).min,
        HAS_PROMPT=prompt is not None,
        BLOCK_SIZE=128,
    )
    return logits


def converted(wrapper, logits, *metadata):
    return wrapper.PenaltyProcessor()(logits, wrapper.SamplingMetadata(*metadata))


def expected(logits, repetition, frequency, presence, output, prompt):
    seen = output > 0 if prompt is None else output + prompt > 0
    factor, x = torch.where(seen, repetition[:, None], 1.0), logits.float()
    x = torch.where(x > 0, x / factor, x * factor) - frequency[:, None] * output - presence[:, None] * (output > 0)
    return x.to(logits.dtype)
