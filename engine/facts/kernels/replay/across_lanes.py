"""Where lanes meet or move: views, reductions, scans, products, atomics, and the pack's `movements`."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rulecheck.dsl.values import UndecidedError

from ..graph.values import AxisSources, Reduce, Scan
from .arithmetic import Machine
from .functions import function_named
from .randomness import drawn
from .tiles import Array, Format, Held, KernelError, Tile

# A user's combiner: the combined parts of two accumulated values.
Combine = Callable[[Sequence[Tile], Sequence[Tile]], list[Tile]]


def stretched(lanes: Array, shape: Sequence[int]) -> Array:
    try:
        return np.broadcast_to(lanes, (*shape, lanes.shape[-1]))
    except ValueError:
        raise KernelError(f"a tile of the shape {list(lanes.shape[:-1])} does not stretch to {list(shape)}") from None


def reshaped(lanes: Array, shape: Sequence[int]) -> Array:
    if math.prod(shape) != math.prod(lanes.shape[:-1]):
        raise KernelError(f"a tile of the shape {list(lanes.shape[:-1])} cannot be reshaped to {list(shape)}")
    return lanes.reshape(*shape, lanes.shape[-1])


def rearranged(lanes: Array, sources: AxisSources) -> Array:
    kept = [axes[0] - 1 for axes in sources if axes]
    if len(set(kept)) < len(kept) or any(-axis > lanes.ndim for axis in kept):
        raise KernelError(f"a tile of the shape {list(lanes.shape[:-1])} has no such axes")
    dropped = [axis for axis in range(-lanes.ndim, -1) if axis not in kept]
    shape = [lanes.shape[axes[0] - 1] if axes else 1 for axes in sources]
    return reshaped(lanes.transpose(*dropped, *kept, -1), shape)


def _along_first(lanes: Array, axes: Sequence[int]) -> Array:
    """The axes, flattened into a first one."""
    if any(-axis >= lanes.ndim for axis in axes):
        raise KernelError(f"a tile of the shape {list(lanes.shape[:-1])} has no such axis")
    moved = lanes.transpose(*(a - 1 for a in axes), *(a for a in range(-lanes.ndim, 0) if a + 1 not in axes))
    return moved.reshape(-1, *moved.shape[len(axes) :])


def _aligned(inputs: Sequence[Tile], axes: Sequence[int]) -> list[Tile]:
    each_lanes = np.broadcast_arrays(*(each.lanes for each in inputs))
    return [Tile(_along_first(lanes, axes), each.format) for lanes, each in zip(each_lanes, inputs, strict=True)]


def _sliced(parts: Sequence[Tile], part: slice) -> list[Tile]:
    return [Tile(each.lanes[part], each.format) for each in parts]


def _stacked(firsts: Sequence[Tile], seconds: Sequence[Tile], machine: Machine) -> list[Tile]:
    stacked = []
    for first, second in zip(firsts, seconds, strict=True):
        programs = max(first.lanes.shape[-1], second.lanes.shape[-1])
        pair = [np.broadcast_to(machine.lanes(each, first.format), (*each.shape, programs)) for each in (first, second)]
        stacked.append(Tile(np.concatenate(pair), first.format))
    return stacked


def _unrounded(lanes: Array) -> Array:
    """Lanes are combined in a tree, which loses far less than NumPy does from left to right in 16 bits."""
    return lanes.astype(np.float32) if lanes.dtype == np.float16 else lanes


def reduced(
    value: Reduce, inputs: Sequence[Tile], machine: Machine, asked: Format | None, combine: Combine | None
) -> Tile:
    if combine:
        parts = _aligned(inputs, value.axes)
        while (count := len(parts[0].lanes)) > 1:
            pairs = combine(_sliced(parts, slice(0, count - 1, 2)), _sliced(parts, slice(1, count, 2)))
            parts = _stacked(pairs, _sliced(parts, slice(count - count % 2, count)), machine)
        lanes, format = parts[value.part].lanes[0], parts[value.part].format
    else:
        row = machine.tables["combinations"][value.combine]
        format = asked or machine.combined_in(value.operation, inputs[value.part].format)
        along = _along_first(machine.lanes(inputs[value.part], format), value.axes)
        if value.gives_index:
            lanes, format = (along.argmax if row["position"] == "argmax" else along.argmin)(0), machine.integer
        else:
            lanes = function_named(row["computes"]).reduce(_unrounded(along), 0)  # type: ignore[attr-defined]
    if value.keep_dims:
        lanes = np.expand_dims(lanes, [axis - 1 for axis in value.axes])
    return Tile(format.holding(lanes), format)


def scanned(
    value: Scan, inputs: Sequence[Tile], machine: Machine, asked: Format | None, combine: Combine | None
) -> Tile:
    order = slice(None, None, -1 if value.reverse else 1)
    parts = _sliced(_aligned(inputs, value.axes), order)
    if combine:
        reach = 1
        while reach < len(parts[0].lanes):
            later = combine(_sliced(parts, slice(0, -reach)), _sliced(parts, slice(reach, None)))
            parts, reach = _stacked(_sliced(parts, slice(0, reach)), later, machine), 2 * reach
        lanes, format = parts[value.part].lanes, parts[value.part].format
    else:
        row = machine.tables["combinations"][value.combine]
        format = asked or machine.combined_in(value.operation, parts[value.part].format)
        along = _unrounded(machine.lanes(parts[value.part], format))
        lanes = function_named(row["computes"]).accumulate(along, 0)  # type: ignore[attr-defined]
    return Tile(format.holding(np.moveaxis(lanes[order], 0, value.axes[0] - 1)), format)


def product(left: Tile, right: Tile, machine: Machine, asked: Format | None) -> Tile:
    if len(left.shape) < 2 or left.shape[:-2] != right.shape[:-2] or left.shape[-1:] != right.shape[-2:-1]:
        raise KernelError(f"tiles of the shapes {list(left.shape)} and {list(right.shape)} cannot be multiplied")
    given = left.format
    works_in = machine.integer if not given.floating else given if given.bits > 32 else machine.single
    # The asked type yields to inputs of 32 bits or more, and to bf16.
    gives = asked if asked and given.floating and (given is machine.half or given.bits < 16) else works_in
    matrices = (np.moveaxis(machine.lanes(each, works_in), -1, 0) for each in (left, right))
    return Tile(gives.holding(np.moveaxis(np.matmul(*map(np.ascontiguousarray, matrices)), 0, -1)), gives)


def in_turn(
    found: Tile, addresses: Array, mask: Array, lanes: Array, combine: np.ufunc | None, expected: Array | None
) -> Array:
    """The lanes of an atomic access that write. `found` comes with what memory holds, and is corrected: of the lanes
    that share an address, each finds what the one before it left."""
    held, given = found.lanes.reshape(-1), lanes.ravel()
    order = np.flatnonzero(mask)[np.argsort(addresses[mask], kind="stable")]
    places = addresses.ravel()[order]
    turns = np.arange(len(order)) - np.searchsorted(places, places)
    for now in np.split(np.argsort(turns), np.cumsum(np.bincount(turns))[:-1])[1:]:
        before = order[now - 1]
        left = found.format.holding(combine(held[before], given[before])) if combine else given[before]
        if expected is not None:
            left = np.where(held[before] == np.broadcast_to(expected, mask.shape).flat[before], left, held[before])
        held[order[now]] = left
    return mask if expected is None else mask & (found.lanes == expected)


def moved(
    how: str, name: str, part: int, arguments: Mapping[str, Held], gives: Format | None, machine: Machine
) -> Tile:
    """`arguments` are in the order of the row's parameters. Options go by their names."""
    first, second = [*arguments.values(), None][:2]
    tile = machine.tile(first)
    format = gives or tile.format
    if any(isinstance(arguments.get(each), Tile) for each in ("dim", "axis", "descending", "n_rounds")):
        raise UndecidedError(f"an option of `{name}` is not fixed when the kernel is compiled")
    try:
        if how in ("random", "uniform", "normal"):
            given = [machine.tile(each) for key, each in arguments.items() if key != "n_rounds"]
            lanes, widths = [each.lanes for each in given], [each.format.bits for each in given]
            return Tile(format.holding(drawn(how, part, lanes, widths, _whole(arguments.get("n_rounds")))), format)
        if how in ("join", "concatenate", "interleave"):
            format = machine.common((first, second))
            pair = np.broadcast_arrays(machine.lanes(first, format), machine.lanes(second, format))
            result = (
                np.concatenate(pair, _axis(arguments.get("dim", 0), tile))
                if how == "concatenate"
                else _paired(how, pair)
            )
        elif how == "take":
            result = np.take_along_axis(tile.lanes, machine.tile(second).lanes, _axis(arguments.get("axis"), tile))
        elif how == "histogram":
            mask = arguments.get("mask")
            counted = tile.lanes == np.arange(_whole(second) or 0).reshape(-1, 1, 1)
            result = (counted if mask is None else counted & machine.lanes(mask, machine.truth)).sum(1)
        else:
            result = _reordered(how, tile, part, arguments)
    except (ValueError, IndexError, TypeError):
        raise KernelError(f"`{name}` does not work on a tile of the shape {list(tile.shape)}") from None
    if how == "greatest" and result.size < tile.lanes.size:
        format = machine.widened(format, machine.tables["combinations"]["max"])
    return Tile(format.holding(result), format)


def _whole(given: Held) -> int | None:
    return given if isinstance(given, int) else None


def _axis(given: Held, tile: Tile) -> int:
    return range(len(tile.shape))[given if isinstance(given, int) else -1]


def _paired(how: str, pair: Sequence[Array]) -> Array:
    joined = np.stack(pair, axis=-2)
    return joined if how == "join" else joined.reshape(*pair[0].shape[:-2], -1, pair[0].shape[-1])


def _reordered(how: str, tile: Tile, part: int, arguments: Mapping[str, Held]) -> Array:
    if how == "split":
        if tile.shape[-1] != 2:
            raise ValueError(how)
        return tile.lanes[..., part, :]
    axis = _axis(arguments.get("dim"), tile)
    if how == "flip":
        return np.flip(tile.lanes, axis)
    is_descending = arguments.get("descending", how == "greatest")
    if how == "merge":
        return _merged(tile.lanes, bool(is_descending))
    ascending = np.sort(tile.lanes, axis)
    return (np.flip(ascending, axis) if is_descending else ascending)[..., : _whole(arguments.get("k")), :]


def _merged(lanes: Array, is_descending: bool) -> Array:
    """The last stage of a bitonic sort, along the last axis."""
    shape, reach = lanes.shape, lanes.shape[-2] // 2
    while reach:
        ordered = np.sort(lanes.reshape(-1, 2, reach, shape[-1]), 1)
        lanes, reach = ordered[:, ::-1] if is_descending else ordered, reach // 2
    return lanes.reshape(shape)
