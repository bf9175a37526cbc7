"""The memory of one run. Kernels see addresses that lie far apart, so none can touch what is not its own."""

from __future__ import annotations

import base64
from typing import Any

import numpy

from .errors import Facts

Array = Any
_RANGE_BITS = 48
_MIDDLE = 1 << _RANGE_BITS - 1


def decoded(array: Facts) -> Array:
    return numpy.frombuffer(base64.b64decode(array["bytes"]), array["dtype"])


class Buffer:
    def __init__(self, number: int, contents: Array) -> None:
        self.start = (number << _RANGE_BITS) + _MIDDLE
        # One spare element takes the writes that miss, and there is room for a pointer to a wider type.
        self._room = numpy.concatenate([contents.ravel(), numpy.zeros(16, contents.dtype)])
        self.cells = self._room[: contents.size]
        self.written = numpy.zeros(contents.size, bool)
        # The offsets outside it that were written.
        self.strays: set[int] = set()

    def real(self, addresses: Array, *, writes: bool) -> Array:
        size, width = self.cells.size, self.cells.itemsize
        offsets, within = numpy.divmod(addresses - self.start, width)
        is_outside = (offsets < 0) | (offsets >= size)
        if writes:
            self.written[offsets[~is_outside]] = True
            self.strays.update(offsets[is_outside].tolist())
        # A read outside finds some other element, as it would on a device.
        offsets = numpy.where(is_outside, size if writes else (offsets * 7919 + 13) % size, offsets)
        return self._room.ctypes.data + offsets * width + within


class Memory:
    def __init__(self, contents: dict[str, Array]) -> None:
        self.buffers = {key: Buffer(number, each) for number, (key, each) in enumerate(contents.items(), 1)}
        self._numbered = dict(enumerate(self.buffers.values(), 1))

    def real(self, pointers: Array, mask: Array, *, writes: bool) -> Array:
        """Where the lanes that the mask has really lie."""
        addresses = pointers.astype(numpy.int64)
        numbers = numpy.where(mask, addresses >> _RANGE_BITS, -1)
        for number in numpy.unique(numbers[numpy.broadcast_to(mask, numbers.shape)]):
            if number not in self._numbered:
                raise MemoryError("it accesses memory through something that points into no tensor")
            own = numbers == number
            addresses[own] = self._numbered[number].real(addresses[own], writes=writes)
        return addresses.astype(numpy.uint64)
