"""What the executor computes with: formats of numbers, and tiles that hold every program's lanes at once."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..graph.nodes import Step

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


@dataclass(eq=False)
class Format:
    """An element type, or with `pointee` a pointer to one."""

    name: str
    bits: int
    storage: np.dtype[Any]
    floating: bool = False
    unsigned: bool = False
    tolerance: float = 0.0
    # For a float that is kept in a wider one: its fraction bits, its least normal exponent and its greatest value.
    emulated: tuple[int, int, float | None] | None = None
    pointee: Format | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> int:
        """A literal yields to a tile of its own kind or a higher one: truth, whole number, float."""
        return 2 if self.floating else int(self.bits > 1)

    def holds(self, literal: object) -> bool:
        """False for a whole number outside its range."""
        if self.floating or not isinstance(literal, int):
            return True
        least = 0 if self.unsigned or self.bits == 1 else -(1 << self.bits - 1)
        return least <= literal < least + (1 << self.bits)

    def holding(self, numbers: Array, toward_zero: bool = False) -> Array:
        """The numbers, rounded to this format."""
        if self.emulated is None:
            held = numbers.astype(self.storage, copy=False)
            if toward_zero and self.floating:
                return np.where(abs(held) > abs(numbers), np.nextafter(held, self.storage.type(0)), held)
            return held
        fraction, least_exponent, largest = self.emulated
        wide = numbers.astype(np.float64)
        spacing = np.exp2(np.maximum(np.frexp(wide)[1] - 1, least_exponent) - float(fraction))
        rounded = (np.trunc if toward_zero else np.rint)(wide / spacing) * spacing
        result: Array = (rounded if largest is None else rounded.clip(-largest, largest)).astype(self.storage)
        return result


class Tile:
    """The last axis of `lanes` runs over the programs. It has the length 1 where they all agree."""

    __slots__ = ("format", "lanes")

    def __init__(self, lanes: Array, format: Format) -> None:
        self.lanes = lanes
        self.format = format

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.lanes.shape[:-1])


class KernelError(Exception):
    """The kernel itself goes wrong: Triton would refuse it, or it would crash."""

    # The step that was running.
    step: Step | None = None

    @property
    def placed(self) -> str:
        return f"{self} (line {self.step.node.line})" if self.step else str(self)


class PreconditionError(KernelError):
    """One of the kernel's own assertions does not hold."""


# What is fixed when a kernel is compiled stays a plain Python value.
Held: TypeAlias = Tile | Format | int | float | str | tuple[Any, ...] | list[Any] | None


def scramble(numbers: Array, seed: str) -> Array:
    """A fixed pseudo-random 64-bit number for each whole number."""
    mixed = (numbers.astype(np.uint64) + np.uint64(zlib.crc32(seed.encode(errors="replace")) << 20)) * _GOLDEN
    mixed = (mixed ^ (mixed >> np.uint64(31))) * _MIXER
    result: Array = (mixed ^ (mixed >> np.uint64(29))) * _GOLDEN
    return result


def noise(numbers: Array, seed: str) -> Array:
    """The same as a float from 0 up to 1."""
    result: Array = (scramble(numbers, seed) >> np.uint64(11)) * 2.0**-53
    return result


_GOLDEN, _MIXER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
