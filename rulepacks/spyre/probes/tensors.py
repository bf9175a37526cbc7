"""Makes seeded tensors, and measures how far two results are apart."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import Any

import torch

from .formulas import CannotRunError, Facts

TYPES = {
    "fp64": torch.float64,
    "fp32": torch.float32,
    "fp16": torch.float16,
    "bf16": torch.float32,  # The interpreter has no bfloat16 arithmetic.
    "i64": torch.int64,
    "i32": torch.int32,
    "i16": torch.int16,
    "i8": torch.int8,
    "u8": torch.uint8,
    "i1": torch.bool,
}
_MOST_ELEMENTS = 1 << 23
# Far enough below zero that `exp` underflows if a padded zero is taken for the maximum.
_FAR = 200.0
_SCALES = {"mixed": 1.0, "small": 0.01, "widely spread": 25.0}

Memory = dict[str, Any]


@dataclass
class Tensor:
    """Flat memory. Outputs are filled like inputs, so that an element left unwritten shows."""

    type: str
    length: int
    strides: list[int]
    limits: tuple[int, int] | None = None
    unique: bool = False

    def fill(self, name: str, data: str, seed: int) -> Any:
        if self.type not in TYPES:
            raise CannotRunError(f"`{name}` has the type {self.type}, which these probes cannot build")
        if self.length > _MOST_ELEMENTS:
            raise CannotRunError(f"`{name}` would have {self.length} elements, too many for the interpreter")
        dtype = TYPES[self.type]
        generator = torch.Generator().manual_seed(zlib.crc32(f"{seed} {name}".encode()))
        if not dtype.is_floating_point:
            return self._whole_numbers(name, generator).to(dtype)
        if self.limits:
            low, high = self.limits
            return (low + (high - low) * torch.rand(self.length, generator=generator)).to(dtype)
        values = torch.randn(self.length, generator=generator)
        if data in _SCALES:
            values *= _SCALES[data]
        else:
            values = (values.abs() + (_FAR if data == "very negative" else 0.5)) * (1 if data == "positive" else -1)
        return values.to(dtype)

    def _whole_numbers(self, name: str, generator: Any) -> Any:
        low, high = self.limits or {"i1": (0, 2), "i8": (-8, 8)}.get(self.type, (0, 16))
        if high - low < (self.length if self.unique else 1):
            raise CannotRunError(f"the range from {low} up to {high} is too small to fill `{name}`")
        if self.unique:
            return low + torch.randperm(high - low, generator=generator)[: self.length]
        return torch.randint(low, high, (self.length,), generator=generator)

    def index(self, position: int) -> list[int]:
        index = []
        for stride in self.strides:
            step, position = divmod(position, max(stride, 1))
            index.append(step)
        return index


def difference(name: str, tensor: Tensor, got: Any, expected: Any) -> Facts:
    """The worst element. Its error is relative to its own size plus a typical one, which forgives cancellation."""
    whole = not got.is_floating_point()
    got, expected = got.double(), expected.double()
    finite = expected.isfinite()
    typical = float(expected[finite].abs().mean()) if finite.any() else 0.0
    same = (got == expected) | (got.isnan() & expected.isnan())
    gaps = torch.where(same, 0.0, (got - expected).abs()).nan_to_num(nan=torch.inf, posinf=torch.inf)
    errors = (gaps / (expected.abs() + typical + 1e-30)).nan_to_num(nan=1e9, posinf=1e9).masked_fill(same, 0.0)
    worst = int(errors.argmax())
    return {
        "tensor": name,
        "type": tensor.type,
        "whole": whole,
        "index": tensor.index(worst),
        "got": f"{float(got[worst]):.6g}",
        "expected": f"{float(expected[worst]):.6g}",
        "error": float(f"{float(errors[worst]):.3g}"),
        "largest": f"{float(gaps.max()):.3g}",
        "unequal": float((~same).double().mean()),
        "finite": bool(finite.any()),
    }
