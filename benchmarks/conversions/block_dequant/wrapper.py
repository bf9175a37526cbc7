"""The packed weight format. Backends launch their own kernel on it."""

from dataclasses import dataclass

import torch

PACK_FACTOR = 8
SUPPORTED_GROUP_SIZES = (16, 32, 64, 128, 256)


@dataclass
class PackedWeight:
    qweight: torch.Tensor
    scales: torch.Tensor
    zeros: torch.Tensor | None
    in_features: int
    group_size: int = 128

    def __post_init__(self):
        if self.group_size not in SUPPORTED_GROUP_SIZES:
            raise ValueError(f"group size must be one of {SUPPORTED_GROUP_SIZES}")
        assert self.qweight.dtype == torch.int32
        assert self.qweight.shape[0] == (self.in_features + PACK_FACTOR - 1) // PACK_FACTOR
        assert self.scales.shape == ((self.in_features + self.group_size - 1) // self.group_size, self.out_features)
        assert self.zeros is None or self.zeros.stride() == self.scales.stride()

    @property
    def out_features(self) -> int:
        return self.qweight.shape[1]

    def empty_dense(self) -> torch.Tensor:
        return self.scales.new_empty((self.in_features, self.out_features))
