"""The tensors of a launcher, and what their methods give. Extents and strides are formulas in its unknowns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..dialect import Scalar
from ..host.objects import Opaque
from ..numbers.terms import ONE, ZERO, Atom, Term, compute

Shape = tuple[Term, ...]
# `computed` is what host code or another kernel has made in a way that is not followed.
State = Literal["supplied", "computed", "empty", "filled", "sum"]


class Patch(NamedTuple):
    """`scale * source + shift`, written over a part of a buffer before the launch."""

    part: Tensor
    source: Tensor | None
    scale: float = 1.0
    shift: float = 0.0


@dataclass(eq=False)
class Buffer:
    # The same in every rehearsal, and for a supplied tensor in both kernels' launchers. It seeds the data.
    key: str
    state: State
    # Another buffer, where it has whatever type that one has.
    type: Scalar | Buffer | None = None
    fill: float = 0.0
    patches: list[Patch] = field(default_factory=list)
    # For a sum: what is summed, and along which axes.
    summed: tuple[Tensor, tuple[int, ...]] | None = None
    # How many launches are given it.
    launches: int = 0
    whole: Tensor = field(init=False)

    @property
    def source(self) -> Tensor | None:
        """The one tensor that it is a copy or a sum of."""
        return self.summed[0] if self.summed else self.patches[0].source if len(self.patches) == 1 else None

    @property
    def root(self) -> Buffer:
        return self.source.buffer.root if self.source and self.source.buffer is not self else self

    @property
    def is_fresh(self) -> bool:
        return self.state in ("empty", "filled") and not self.patches


@dataclass(frozen=True, eq=False, kw_only=True)
class Tensor(Opaque):
    buffer: Buffer
    shape: Shape
    strides: Shape
    offset: Term = ZERO

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def view(self, shape: Sequence[Term], strides: Sequence[Term], moved: Term = ZERO) -> Tensor:
        return Tensor(
            self.label, buffer=self.buffer, shape=tuple(shape), strides=tuple(strides), offset=self.offset + moved
        )

    def stride(self, axis: int) -> Term:
        """A part of its own, so that a launch shows whose stride it passes."""
        formula = self.strides[axis]
        return Term.of(
            Atom(
                "stride",
                f"{self.buffer.key}: {formula.key} {axis}",
                ref=Stride(self, axis),
                label=f"{self.label}.stride({axis})",
            )
        )

    @property
    def count(self) -> Term:
        return math.prod(self.shape, start=ONE)

    @property
    def is_packed(self) -> bool:
        """Whether its elements lie in order with no gaps, once its buffer has no padding."""
        own = [each.substitute(lambda atom: ZERO if atom.kind == "padding" else None) for each in self.strides]
        return all(a == b or extent == 1 for a, b, extent in zip(own, packed(self.shape), self.shape, strict=True))

    def permuted(self, order: Sequence[int]) -> Tensor:
        return self.view([self.shape[axis] for axis in order], [self.strides[axis] for axis in order])

    def narrowed(self, axis: int, start: Term, length: Term, step: int = 1) -> Tensor:
        shape, strides = list(self.shape), list(self.strides)
        shape[axis], strides[axis] = length, strides[axis] * step
        return self.view(shape, strides, start * self.strides[axis])

    def unsqueezed(self, axis: int) -> Tensor:
        stride = self.shape[axis] * self.strides[axis] if axis < len(self.shape) else ONE
        return self.view(
            (*self.shape[:axis], ONE, *self.shape[axis:]), (*self.strides[:axis], stride, *self.strides[axis:])
        )

    def without(self, axes: Sequence[int]) -> Tensor:
        return self.permuted([axis for axis in range(len(self.shape)) if axis not in axes])


class Stride(NamedTuple):
    tensor: Tensor
    axis: int

    @property
    def formula(self) -> Term:
        return self.tensor.strides[self.axis]


class Extents(tuple[Term, ...]):
    """A tensor's shape or strides. How they are read tells the rank of one that the caller supplies."""

    tensor: Tensor
    what: Literal["shape", "strides"]


def packed(shape: Shape) -> Shape:
    return tuple(math.prod(shape[axis + 1 :], start=ONE) for axis in range(len(shape)))


def allocated(label: str, buffer: Buffer, shape: Sequence[Term], strides: Shape | None = None) -> Tensor:
    buffer.whole = Tensor(label, buffer=buffer, shape=tuple(shape), strides=strides or packed(tuple(shape)))
    return buffer.whole


def extent_of(key: str, axis: int | str) -> Term:
    return Term.of(Atom("measure", f"{key}.shape[{axis}]", ref=key))


def padded(key: str, shape: Sequence[Term]) -> Shape:
    """Each stride but the last has padding of its own, which is 0 in a packed problem."""
    strides = [ONE] * len(shape)
    for axis in reversed(range(len(shape) - 1)):
        strides[axis] = strides[axis + 1] * shape[axis + 1] + Term.of(Atom("padding", f"{key} {axis}", ref=key))
    return tuple(strides)


def supplied(key: str, rank: int) -> Tensor:
    shape = [extent_of(key, axis) for axis in range(rank)]
    return allocated(key, Buffer(key, "supplied"), shape, padded(key, shape))


def quotient(dividend: Term, divisor: Term) -> Term:
    return compute("floor", dividend, divisor)
