"""The memory of one run, and the log of what each program read and wrote.

Every buffer has its own range of addresses, so a pointer is a whole number like any other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rulecheck.dsl import limits

from ..graph.nodes import Access
from .tiles import Array, Format, KernelError

_RANGE_BITS = 55
_MIDDLE = 1 << _RANGE_BITS - 1
# A buffer is filled this many elements at a time, so that the steps on the way stay in the processor's cache.
_PIECE = 16_384


class Region:
    """One buffer. It grows as it is touched, since the size of a tensor is often not known."""

    def __init__(self, number: int, format: Format, contents: Callable[[Array], Array]) -> None:
        self.start = (number << _RANGE_BITS) + _MIDDLE
        self.format = format
        # What it holds at first, by offset.
        self.contents = contents
        self.cells: Array = np.zeros(0, format.storage)
        self.reads: list[Touch] = []
        self.writes: list[Touch] = []

    def reach(self, size: int) -> Array:
        """Its first elements, as they are now."""
        if size > len(self.cells):
            end = min(max(2 * size, 1024), max(size, limits.REPLAY_ELEMENTS))
            added = (np.arange(start, min(start + _PIECE, end)) for start in range(len(self.cells), end, _PIECE))
            with np.errstate(all="ignore"):
                self.cells = np.concatenate([self.cells, *(self.format.holding(self.contents(each)) for each in added)])
        return self.cells[:size]


class Touch(NamedTuple):
    """One execution of one access. Only the lanes that `mask` has are listed."""

    access: Access
    offsets: Array
    mask: Array
    # The number of the batch's first program.
    first_program: int
    # What was written, if that is known.
    values: Array | None = None

    @property
    def programs(self) -> Array:
        return np.asarray(np.flatnonzero(self.mask) % self.mask.shape[-1] + self.first_program)


class Memory:
    """A buffer keeps what is written to its first `limit` elements. Other writes are only logged."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit = limits.REPLAY_ELEMENTS if limit is None else limit
        self.regions: list[Region] = []
        # The tolerance of the narrowest float that anything was converted to.
        self.coarsest = 0.0
        # The functions with no formula that anything was computed with.
        self.stand_ins: set[str] = set()

    def add(self, format: Format, contents: Callable[[Array], Array]) -> Region:
        self.regions.append(Region(len(self.regions) + 1, format, contents))
        return self.regions[-1]

    def _parts(self, addresses: Array, mask: Array) -> Iterator[tuple[Region, Array, Array, int | None]]:
        """Each region that is touched: the mask and offsets of its lanes, and the size that holds them, if any does."""
        picked = addresses[mask]
        if not len(picked):
            return
        low, high = int(picked.min()), int(picked.max())
        number = low >> _RANGE_BITS
        if number != high >> _RANGE_BITS:
            is_first = addresses >> _RANGE_BITS == number
            yield from self._parts(addresses, mask & is_first)
            yield from self._parts(addresses, mask & ~is_first)
            return
        if not 0 < number <= len(self.regions):
            raise KernelError("memory is accessed through something that points into no tensor")
        region = self.regions[number - 1]
        fits = low >= region.start and high - region.start < self.limit
        yield region, mask, picked - region.start, high - region.start + 1 if fits else None

    def note(self, access: Access, addresses: Array, mask: Array, first_program: int) -> None:
        """Logs an access whose values do not matter, or are not known."""
        for region, own, offsets, _ in self._parts(addresses, mask):
            (region.writes if access.writes else region.reads).append(Touch(access, offsets, own, first_program))

    def read(self, access: Access, addresses: Array, mask: Array, first_program: int, into: Array) -> None:
        for region, own, offsets, size in self._parts(addresses, mask):
            if not access.writes:
                region.reads.append(Touch(access, offsets, own, first_program))
            if size is not None:
                into[own] = region.reach(size)[offsets]
                continue
            values, is_held = region.format.holding(region.contents(offsets)), _within(offsets, len(region.cells))
            values[is_held] = region.cells[offsets[is_held]]
            into[own] = values

    def write(
        self, access: Access, addresses: Array, mask: Array, first_program: int, lanes: Array, combine: np.ufunc | None
    ) -> None:
        for region, own, offsets, size in self._parts(addresses, mask):
            values = lanes[own]
            region.writes.append(Touch(access, offsets, own, first_program, values))
            if size is None:
                is_held = _within(offsets, self.limit)
                offsets, values = offsets[is_held], values[is_held]
                size = int(offsets.max(initial=0)) + 1
            cells = region.reach(size)
            if combine is None:
                cells[offsets] = values
            else:
                combine.at(cells, offsets, values)
                cells[offsets] = region.format.holding(cells[offsets])


def _within(offsets: Array, size: int) -> Array:
    return (offsets >= 0) & (offsets < size)


def offsets_of(touches: list[Touch]) -> Array:
    return np.concatenate([each.offsets for each in touches]) if touches else np.zeros(0, np.int64)


def programs_of(touches: list[Touch]) -> Array:
    return np.concatenate([each.programs for each in touches]) if touches else np.zeros(0, np.int64)
