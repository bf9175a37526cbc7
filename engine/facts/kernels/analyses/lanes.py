"""Follows one axis of a tile back to the loads that it runs along."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..graph.nodes import Axis, Value
from ..graph.values import Dot, Opaque, Reduce, Scan, View
from ..numbers.terms import Term, lane


class Edge(NamedTuple):
    axis: Axis
    # "merged" or "split", where a reshape has regrouped the axis.
    regrouped: str | None = None

    @property
    def overhang(self) -> Term:
        """A lane is past the edge when `lane + overhang >= 0`."""
        assert self.axis.extent is not None
        return self.axis.offset - self.axis.extent


def sources_of(value: Value, axis: int) -> Iterator[tuple[Value, int]]:
    """The operands, with their axes, that an axis of the value runs along."""
    operands = value.operands
    if isinstance(value, View):
        sources = value.sources[axis] if -axis <= len(value.sources) else ()
        yield from ((operands[0], source) for source in sources)
    elif isinstance(value, Reduce):
        kept = [each for each in range(-operands[0].rank, 0) if value.keep_dims or each not in value.axes]
        if -axis <= len(kept):
            yield operands[0], kept[axis]
    elif isinstance(value, Dot):
        yield from ((each, axis) for each, skipped in zip(operands, (-1, -2), strict=True) if axis != skipped)
    elif value.access:
        if (indices := value.access.indices) and -axis > (trailing := value.rank - indices.rank):
            yield indices, axis + trailing
    elif isinstance(value, Opaque | Scan):
        shift = operands[0].rank - value.rank
        yield from ((each, axis - shift) for each in operands if axis - shift < 0)
    else:
        yield from ((each, axis) for each in (*operands, *filter(None, [value.update])))


def own_axis(load: Value, axis: int) -> Axis | None:
    access = load.access
    if access is None or access.descriptor is None or (access.indices and -axis >= len(access.descriptor.block)):
        return None
    return next((each for each in access.axes if each.position == len(access.descriptor.block) + axis), None)


def loads_along(value: Value, axis: int) -> Iterator[tuple[Value, int, str | None]]:
    """Each load with its own axis, and how a reshape on the way regrouped that."""
    seen = set()
    pending: list[tuple[Value, int, str | None]] = [(value, axis, None)]
    while pending:
        value, axis, regrouped = state = pending.pop()
        if state in seen or value.extent(axis) is None:
            continue
        seen.add(state)
        if value.kind == "load":
            yield state
        if isinstance(value, View) and -axis <= len(value.sources) and (sources := value.sources[axis]):
            regrouped = "split" if value.sources.count(sources) > 1 else "merged" if len(sources) > 1 else regrouped
        pending += [(*source, regrouped) for source in sources_of(value, axis)][::-1]


def edges(value: Value, axis: int) -> list[Edge]:
    """The tensor edges that the axis can overhang."""
    found = ((own_axis(load, along), regrouped) for load, along, regrouped in loads_along(value, axis))
    return distinct([Edge(own, regrouped) for own, regrouped in found if own and own.can_overhang])


def distinct(found: list[Edge]) -> list[Edge]:
    kept: dict[Term, Edge] = {}
    for edge in found:
        kept.setdefault(edge.overhang, edge)
    return list(kept.values())


def direction(load: Value, axis: int) -> str:
    assert load.access is not None
    descriptor = load.access.descriptor
    if descriptor is None:
        return "along" if load.access.offsets[0].term.split(lane(axis))[0] == 1 else "other"
    own, strides = own_axis(load, axis), descriptor.strides
    if own is None or not strides:
        return "other"
    if strides[own.position : own.position + 1] == [Term.of(1)]:
        return "along"
    has_columns = strides[-1] == 1 and load.extent(-1) is not None
    return "across" if has_columns and own.offset.uses("program_id") else "other"


def _places(value: Value, axis: int) -> set[tuple[Term | None, Term]]:
    """The extent and offset of each tensor axis that an axis of the value runs along."""
    found = (own_axis(load, along) for load, along, regrouped in loads_along(value, axis) if not regrouped)
    return {(own.extent, own.offset) for own in found if own}


def is_crossed(vector: Value, tile: Value) -> bool:
    """Whether the vector was loaded for one axis of the tile, and is laid along another."""
    if vector.doubt or tile.doubt:
        return False
    axes = [axis for axis in range(-tile.rank, 0) if tile.extent(axis)]
    shared = [axis for axis in axes if vector.extent(axis)]
    if len(shared) != 1 or len(axes) < 2:
        return False
    own, met = _places(vector, shared[0]), _places(tile, shared[0])
    return bool(own and met) and own.isdisjoint(met) and any(own <= _places(tile, axis) for axis in axes)
