"""Walks the tape of a run backwards, to find the lanes that a result depends on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..graph.nodes import Access, Step
from ..graph.values import Carried, Dot, Elementwise, Load, Opaque, Reduce, Scan, Select, View
from ..launches.tensors import Buffer
from .across_lanes import rearranged
from .computing import Entry
from .runs import Run
from .tiles import Array, Tile


def _onto(mask: Array, tile: Tile) -> Array:
    """A mask over a result, as one over an operand that was broadcast to it."""
    shape = tile.lanes.shape
    mask = np.broadcast_to(mask, np.broadcast_shapes(mask.shape, shape))
    trimmed = np.asarray(mask.any(tuple(range(mask.ndim - len(shape)))))
    return np.asarray(trimmed.any(tuple(axis for axis, extent in enumerate(shape) if extent == 1), keepdims=True))


def _back(entry: Entry, mask: Array, ignores_zeros: bool) -> Iterator[tuple[object, Any]]:
    """Each input, with the lanes of it that the masked lanes of the result come from."""
    step, inputs = entry.step, entry.inputs
    first = inputs[0] if inputs and isinstance(inputs[0], Tile) else None
    if isinstance(step, Select | Carried) and first:
        yield from zip(inputs, (mask, mask & first.lanes.astype(bool), mask & ~first.lanes.astype(bool)), strict=True)
    elif isinstance(step, View) and step.how != "broadcast" and first:
        places = np.arange(first.lanes.size).reshape(first.lanes.shape)
        places = places.reshape(mask.shape) if step.how == "reshape" else rearranged(places, step.sources)
        yield first, np.isin(np.arange(first.lanes.size), places[mask]).reshape(first.lanes.shape)
    elif isinstance(step, Reduce):
        spread = mask if step.keep_dims else np.expand_dims(mask, [axis - 1 for axis in step.axes])
        yield from ((each, spread) for each in inputs)
    elif isinstance(step, Scan):
        axis, flip = step.axes[0] - 1, (lambda each, _: each) if step.reverse else np.flip
        yield from ((each, flip(np.logical_or.accumulate(flip(mask, axis), axis), axis)) for each in inputs)
    elif isinstance(step, Dot) and first and isinstance(second := inputs[1], Tile):
        rows, columns = mask.any(-2, keepdims=True), mask.any(-3, keepdims=True)
        if ignores_zeros:
            matters = (rows & (first.lanes != 0)).any(-3, keepdims=True) & np.swapaxes(
                (columns & (second.lanes != 0)).any(-2, keepdims=True), -2, -3
            )
            rows, columns = rows & matters, columns & np.swapaxes(matters, -2, -3)
        yield from ((first, rows), (second, columns))
    elif isinstance(step, Opaque):
        yield from ((each, mask.reshape(-1, mask.shape[-1]).any(0)) for each in inputs)
    elif isinstance(step, Load):
        yield inputs[0], mask & ~entry.touched
    elif ignores_zeros and isinstance(step, Elementwise) and step.function == "mul":
        yield from ((each, mask & (entry.result.lanes != 0)) for each in inputs)
    else:
        yield from ((each, mask) for each in inputs)


def influence(
    run: Run,
    stored: Callable[[Entry], Array],
    *,
    ignores_zeros: bool = False,
    stops_at: Callable[[Tile], Array] | None = None,
) -> Iterator[tuple[Entry, Array]]:
    """Latest first. `stored` picks the lanes of each store to start from. A lane that is multiplied by zero counts
    unless it `ignores_zeros`."""
    wanted: dict[int, Array] = {}
    for entry in reversed(run.tape or ()):
        mask = stored(entry) if isinstance(entry.step, Access) else wanted.pop(id(entry.result), None)
        if mask is not None and stops_at and not isinstance(entry.step, Access):
            mask = mask & ~stops_at(entry.result)
        if mask is None or not mask.any():
            continue
        yield entry, mask
        for source, lanes in _back(entry, mask, ignores_zeros):
            if isinstance(source, Tile):
                wanted[id(source)] = wanted.get(id(source), False) | _onto(lanes, source)


class Read(NamedTuple):
    load: Step
    buffer: Buffer
    offsets: Array


def reads(run: Run, lanes: list[tuple[Entry, Array]]) -> list[Read]:
    """Earliest first."""
    found = []
    for entry, mask in reversed(lanes):
        if (
            isinstance(entry.step, Load)
            and entry.addresses is not None
            and len(addresses := entry.addresses[mask & entry.touched])
        ):
            buffer = min(run.regions, key=lambda each: abs(run.regions[each].start - int(addresses[0])))
            found.append(Read(entry.step, buffer, addresses - run.regions[buffer].start))
    return found


def behind(
    run: Run, buffer: Buffer, offset: int, stops_at: Callable[[Tile], Array] | None = None
) -> list[tuple[Entry, Array]]:
    """All that one element of the output comes from."""
    address = run.region(buffer).start + offset
    return list(
        influence(run, lambda each: (each.addresses == address) & each.touched, ignores_zeros=True, stops_at=stops_at)
    )


def first_unlike(run: Run, buffer: Buffer, offset: int, theirs: list[tuple[Entry, Array]]) -> Step | None:
    """The first step whose numbers the other kernel never has on its way to the element, nor any that follow."""
    floats = (entry.result.lanes[mask].astype(np.float64) for entry, mask in theirs if entry.result.format.floating)
    known = np.unique(np.concatenate([np.zeros(1), *floats]))

    def is_known(tile: Tile) -> Array:
        if not tile.format.floating:
            return np.ones(1, bool)
        after = np.searchsorted(known, tile.lanes).clip(0, len(known) - 1)
        near = (
            np.isclose(tile.lanes, known[each], rtol=max(tile.format.tolerance / 8, 2e-5), atol=0)
            for each in (after, after - 1)
        )
        return np.asarray(np.logical_or(*near))

    steps = [
        entry.step
        for entry, _ in behind(run, buffer, offset, is_known)
        if isinstance(entry.step, Elementwise | Reduce | Scan | Dot | Select)
    ]
    return steps[-1] if steps else None
