"""Buffers for top-2 routing. The model runner owns the launch."""

from typing import NamedTuple

import torch


class Routing(NamedTuple):
    weights: torch.Tensor
    expert_ids: torch.Tensor

    @classmethod
    def allocate(cls, router_logits: torch.Tensor) -> "Routing":
        """Two [2, tokens] tensors whose rows start on 16 bytes."""
        num_tokens, num_experts = router_logits.shape
        assert num_experts >= 2 and router_logits.stride(1) == 1
        padded = -(-num_tokens // 4) * 4
        weights = torch.empty(2, padded, dtype=torch.float32, device=router_logits.device)
        expert_ids = torch.empty(2, padded, dtype=torch.int32, device=router_logits.device)
        return cls(weights[:, :num_tokens], expert_ids[:, :num_tokens])

    def token_major(self) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights.t().contiguous(), self.expert_ids.t().contiguous()
