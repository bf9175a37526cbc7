"""Which element types an operation can give, from those that its operands can have."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from ....source.targets import Target
from ..dialect import Dialect, Scalar

Scalars = frozenset[Scalar]


class Promotion:
    """Works on sets, so that what holds for every type needs no launch. A set may be too wide, but never too narrow."""

    def __init__(self, target: Target) -> None:
        dialect = target.derived(Dialect)
        self.any: Scalars = frozenset(dialect.types.values())
        self.boolean, self.integer, self.single = (
            frozenset(filter(None, [dialect.sized(*rank).known])) for rank in ((1, False), (32, False), (32, True))
        )
        self.whole: Scalars = frozenset(each for each in self.any if not each.floating)
        self.arithmetic = dialect.replay_tables.get("arithmetic", {})
        self.combinations = dialect.replay_tables.get("combinations", {})

    def of_literal(self, constant: object) -> Scalars:
        if isinstance(constant, bool):
            return self.boolean
        if isinstance(constant, int):
            return self.integer if -(2**31) <= constant < 2**31 else self.at_least(self.whole, 32)
        if isinstance(constant, float):
            fits = not 0 < abs(constant) < 2**-126 and not 2**128 <= abs(constant) < float("inf")
            return self.single if fits else self.at_least(self.any - self.whole, 32)
        return self.any

    def at_least(self, scalars: Iterable[Scalar], bits: int) -> Scalars:
        return frozenset(each for each in scalars if each.bits >= bits)

    def common(self, left: Scalars, right: Scalars) -> Scalars:
        return _common(left, right, self.any)

    def with_literal(self, typed: Scalars, literal: Scalars) -> Scalars:
        """A compile-time number takes the other side's type, unless it is of a higher kind."""
        return _with_literal(typed, literal, self.any)

    def widened(self, scalars: Scalars, names: Iterable[str]) -> Scalars:
        """With each of the named types replaced by the 32-bit ones of its kind."""
        return _widened(scalars, tuple(names), self.any)


def _kind(scalar: Scalar) -> tuple[bool, bool]:
    return scalar.floating, scalar.bits > 1


@cache
def _widened(scalars: Scalars, names: tuple[str, ...], known: Scalars) -> Scalars:
    narrow = {each for each in scalars if each.name in names}
    kinds = {each.floating for each in narrow}
    return scalars - narrow | {each for each in known if each.bits == 32 and each.floating in kinds}


@cache
def _common(left: Scalars, right: Scalars, known: Scalars) -> Scalars:
    found: set[Scalar] = set()
    for pair in ({a, b} for a in left for b in right):
        top = max(each.rank for each in pair)
        found |= {each for each in pair if each.rank == top}
        if len(pair) > 1 and top[0] and top[1] < 32:
            # Narrow floats meet other types in a wider one, or in their own.
            found |= {each for each in known if each.floating and top[1] < each.bits <= 32}
    return frozenset(found)


@cache
def _with_literal(typed: Scalars, literal: Scalars, known: Scalars) -> Scalars:
    found: set[Scalar] = set()
    for own in typed:
        higher = frozenset(each for each in literal if _kind(each) > _kind(own))
        found |= _common(frozenset([own]), higher, known) | ({own} if higher != literal else set())
    return frozenset(found)
