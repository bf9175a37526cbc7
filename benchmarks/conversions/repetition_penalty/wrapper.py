from dataclasses import dataclass

import torch
import triton

from .spyre import penalties_spyre


@dataclass
class SamplingMetadata:
    repetition_penalties: torch.Tensor
    frequency_penalties: torch.Tensor
    presence_penalties: torch.Tensor
    output_counts: torch.Tensor
    prompt_counts: torch.Tensor | None = None


class PenaltyProcessor:
    block_reqs = 4
    block_vocab = 32

    def grid(self, num_reqs, vocab_size):
        return min(4, triton.cdiv(num_reqs, self.block_reqs)), min(8, triton.cdiv(vocab_size, self.block_vocab))

    def __call__(self, logits: torch.Tensor, metadata: SamplingMetadata) -> torch.Tensor:
        """Changes `logits` in place. A penalised logit stays finite in its own type."""
        num_reqs, vocab_size = logits.shape
        output_counts = metadata.output_counts
        has_prompt = metadata.prompt_counts is not None
        prompt_counts = metadata.prompt_counts if has_prompt else output_counts
        for counts in (output_counts, prompt_counts):
            assert counts.shape == logits.shape and counts.dtype == torch.int32

        penalties_spyre[self.grid(num_reqs, vocab_size)](
            logits,
            output_counts,
            prompt_counts,
            metadata.repetition_penalties.float().contiguous(),
            metadata.frequency_penalties.float().contiguous(),
            metadata.presence_penalties.float().contiguous(),
            num_reqs,
            vocab_size,
            logits.stride(0),
            output_counts.stride(0),
            prompt_counts.stride(0),
            torch.finfo(logits.dtype).min,
            HAS_PROMPT=has_prompt,
            BLOCK_REQS=self.block_reqs,
            BLOCK_VOCAB=self.block_vocab,
        )
        return logits
