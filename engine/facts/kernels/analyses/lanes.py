"""Follows one axis of a tile back to the loads that it runs along."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecheck.dsl.values import UndecidedError

from ..graph.nodes import Axis, Value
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
    if value.kind == "view":
        sources = value.detail[axis] if -axis <= len(value.detail) else ()
        yield from ((operands[0], source) for source in sources)
    elif value.kind == "reduce":
        _, reduced, keep_dims, _ = value.detail
        kept = [each for each in range(-len(operands[0].shape), 0) if keep_dims or each not in reduced]
        yield operands[0], kept[axis]
    elif value.kind == "dot":
        yield from ((each, axis) for each, skipped in zip(operands, (-1, -2), strict=True) if axis != skipped)
    elif value.kind == "load":
        indices = value.detail.indices
        trailing = len(value.shape) - len(indices.shape) if indices else 0
        if indices and -axis > trailing:
            yield indices, axis + trailing
    elif value.kind == "opaque":
        shift = len(operands[0].extents or ()) - len(value.shape)
        yield from ((each, axis - shift) for each in operands if axis - shift < 0)
    else:
        yield from ((each, axis) for each in (*operands, *filter(None, [value.update])))


def own_axis(load: Value, axis: int) -> Axis | None:
    access = load.detail
    if access.descriptor is None or (access.indices and -axis >= len(access.descriptor.block)):
        return None
    return next((each for each in access.axes if each.position == len(access.descriptor.block) + axis), None)


def loads_along(value: Value, axis: int) -> Iterator[tuple[Value, int, str | None]]:
    """Each load with its own axis, and how a reshape on the way regrouped that."""
    seen = set()
    pending: list[tuple[Value, int, str | None]] = [(value, axis, None)]
    while pending:
        value, axis, regrouped = state = pending.pop()
        if value.extents is None:
            raise UndecidedError(value.doubt or f"the shape of `{value}` cannot be worked out")
        if state in seen or value.extent(axis) is None:
            continue
        seen.add(state)
        if value.kind == "load":
            yield state
        if value.kind == "view" and -axis <= len(value.detail) and (sources := value.detail[axis]):
            regrouped = "split" if value.detail.count(sources) > 1 else "merged" if len(sources) > 1 else regrouped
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
    descriptor = load.detail.descriptor
    if descriptor is None:
        return "along" if load.detail.offsets[0].term.split(lane(axis))[0] == 1 else "other"
    own, strides = own_axis(load, axis), descriptor.stride_terms
    if own is None or not strides:
        return "other"
    if strides[own.position : own.position + 1] == (1,):
        return "along"
    has_columns = strides[-1] == 1 and load.extent(-1) is not None
    return "across" if has_columns and own.offset.uses("program_id") else "other"


def _places(value: Value, axis: int) -> set[tuple[Term | None, Term]]:
    """The extent and offset of each tensor axis that an axis of the value runs along."""
    found = (own_axis(load, along) for load, along, regrouped in loads_along(value, axis) if not regrouped)
    return {(own.extent, own.offset) for own in found if own}


def is_crossed(vector: Value, tile: Value) -> bool:
    """Whether the vector was loaded for one axis of the tile, and is laid along another."""
    axes = [axis for axis in range(-len(tile.extents or ()), 0) if tile.extent(axis)]
    shared = [axis for axis in axes if vector.extent(axis)]
    if len(shared) != 1 or len(axes) < 2 or vector.doubt or tile.doubt:
        return False
    own, met = _places(vector, shared[0]), _places(tile, shared[0])
    return bool(own and met) and own.isdisjoint(met) and any(own <= _places(tile, axis) for axis in axes)
