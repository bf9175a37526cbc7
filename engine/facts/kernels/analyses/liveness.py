"""Which tiles are alive at each statement, and how many bytes they take."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

from rulecheck.dsl.values import Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_type

from ...python.nodes import PythonNode, node_for
from ..graph.nodes import Moment, Trace, Value, cone
from ..graph.values import Carried, Final, Select, View
from ..launches.launch import Launch
from ..numbers.terms import ONE, ZERO, Term


@dataclass(eq=False)
class Buffer:
    """The memory of one tile, and of the views and in-place updates that share it."""

    value: Value
    first: int
    last: int


@fact_type
@dataclass(eq=False)
class LiveTile:
    """A tile that is alive, with its size under one launch."""

    value: Annotated[Value, "The tile."]
    shape: Annotated[list[int], "Its extents."]
    type: Annotated[str, "Its element type's name, or `?`."]
    bytes: Annotated[int, "Its size."]
    formula: Annotated[Term, "Its size, in terms of the extents that had to be assumed."]


@fact_type
@dataclass(eq=False)
class Usage:
    """The tiles alive at one statement."""

    at: Moment
    tiles: Annotated[list[LiveTile], "The tiles, largest first."]
    bytes: Annotated[int, "Their total size."]

    @fact
    def node(self) -> PythonNode:
        """The statement."""
        node = node_for(self.at.module, self.at.tree)
        return node.statement or node

    @fact
    def formula(self) -> Term:
        """The total, in terms of the extents that had to be assumed."""
        return sum((tile.formula for tile in self.tiles), ZERO)


def buffers(trace: Trace) -> list[Buffer]:
    """Loaded tiles and named results. An unnamed intermediate takes no memory of its own."""
    stored = [
        value
        for access in trace.accesses
        if access.writes and access.value
        for value in (access.value, *access.address)
    ]
    named = [value for value in trace.values if _is_named(value) and not _is_merge(value)]
    values = sorted(cone([*stored, *named]), key=lambda value: value.serial)
    unsized: list[Unknown] = []
    homes: dict[Value, list[Buffer]] = {}
    found: list[Buffer] = []

    def use(value: Value, at: Moment) -> None:
        for buffer in homes.get(value, ()):
            # What was made before a loop is needed again in each iteration.
            entered = [loop for loop in at.loops if loop not in buffer.value.at.loops]
            buffer.last = max(buffer.last, entered[0].end_time if entered else at.time)

    for value in values:
        for operand in value.operands:
            use(operand, value.at)
        shared = _shared_with(value)
        homes[value] = list(dict.fromkeys(buffer for each in shared for buffer in homes.get(each, ())))
        if homes[value] or not (_is_named(value) or value.access):
            continue
        if (doubt := _doubt_about_extents(value)) is not None:
            unsized.append(doubt)
        elif value.extents:
            homes[value] = [Buffer(value, value.at.time, value.at.time)]
            found += homes[value]
    for value in values:
        if isinstance(value, Carried) and value.update:
            use(value.update, value.update.at._replace(time=value.loop.end_time))
    for access in (access for access in trace.accesses if access.writes and access.value):
        for value in (*filter(None, [access.value]), *access.address):
            use(value, access.at)
    return doubted(found, *unsized, trace.doubt)


def _is_named(value: Value) -> bool:
    return value.name is not None and value.kind not in ("carried", "final", "parameter")


def _is_merge(value: Value) -> bool:
    return isinstance(value, Select) and value.is_merge


def _doubt_about_extents(value: Value) -> Unknown | None:
    if isinstance(value.extents, Unknown):
        return value.extents
    return next((extent.doubt for extent in value.extents if extent.doubt is not None), None)


def _shared_with(value: Value) -> tuple[Value, ...]:
    if isinstance(value, Carried | Final):
        return value.operands
    if _is_merge(value):
        return value.operands[1:]
    if isinstance(value, View) and _elements(value) == _elements(value.operands[0]):
        return value.operands
    old = value.replaces
    same_size = old is not None and old.extents == value.extents and old.dtype == value.dtype
    if (
        old is not None
        and same_size
        and (old.kind == "carried" or old in cone([value], lambda each: each.serial > old.serial))
    ):
        return (old,)
    return ()


def _elements(value: Value) -> Term | Unknown:
    return value.extents if isinstance(value.extents, Unknown) else math.prod(value.extents, start=ONE)


def usage(all_buffers: list[Buffer], launch: Launch, extent: int, element_bytes: int) -> list[Usage]:
    """One for each statement at which a tile is made. `extent` and `element_bytes` stand in for what is not known."""
    sized = {
        buffer: _sized(buffer.value, launch, extent, element_bytes)
        for buffer in all_buffers
        if launch.reaches(buffer.value)
    }
    found = {}
    # Buffers are in the order of their birth, and the last to be born at a moment speaks for it.
    living: list[Buffer] = []
    for moment, born in groupby(sorted(sized, key=lambda buffer: buffer.first), lambda buffer: buffer.first):
        living = [buffer for buffer in (*living, *born) if buffer.last >= moment]
        latest = living[-1].value
        alive = sorted((sized[each] for each in living if not _exclusive(each.value, latest)), key=lambda t: -t.bytes)
        found[moment] = Usage(latest.at, alive, sum(tile.bytes for tile in alive))
    return doubted(found.values(), all_buffers)


def by_line(trace: Trace, all_buffers: list[Buffer], births: list[Usage]) -> list[Usage]:
    """The fullest moment of each statement that makes, reads or stores a tile. A helper counts where it is called."""
    last_use = {buffer.value: buffer.last for buffer in all_buffers}
    births = sorted(births, key=lambda each: each.at.time)
    moments = [value.at for value in trace.values if value.is_tile and value.kind not in ("carried", "final")]
    moments += [step.at for step in (*trace.accesses, *births)]
    fullest: dict[int, Usage] = {}
    for at in {at.time: at for at in moments}.values():
        # Between one birth and the next, tiles only die.
        born = bisect_right(births, at.time, key=lambda each: each.at.time)
        alive = [tile for tile in births[born - 1].tiles if last_use[tile.value] >= at.time] if born else []
        here = Usage(at.callers[0] if at.callers else at, alive, sum(tile.bytes for tile in alive))
        line = here.node.line
        if alive and (line not in fullest or here.bytes > fullest[line].bytes):
            fullest[line] = here
    return [fullest[line] for line in sorted(fullest)]


def _exclusive(left: Value, right: Value) -> bool:
    """Whether they are made on the two sides of one `if`."""
    return any(
        guard.function == "not" and guard.operands[0] in other.at.guards
        for one, other in ((left, right), (right, left))
        for guard in one.at.guards
    )


def _sized(value: Value, launch: Launch, extent: int, element_bytes: int) -> LiveTile:
    scalar = launch.scalar(value.dtype)
    floor = value.dtype.known.bits if value.dtype.known and (value.dtype.floating or not value.dtype.tensors) else 0
    width = -(-scalar.bits // 8) if scalar else max(element_bytes, floor // 8)
    settled = [
        each if launch.settle(each).value is None and launch.cap(each) is None else launch.settle(each)
        for each in value.shape
    ]
    shape = [
        max(launch.number(each) or launch.cap(each) or left.bound(lambda _: extent) or 0, 1)
        for each, left in zip(value.shape, settled, strict=True)
    ]
    formula = math.prod(
        (left if left.uses("symbol") else Term.of(n) for left, n in zip(settled, shape, strict=True)),
        start=Term.of(width),
    )
    return LiveTile(value, shape, scalar.name if scalar else "?", math.prod(shape) * width, formula)
