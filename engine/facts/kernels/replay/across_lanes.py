"""The operations in which lanes meet or move: views, reductions, scans, products, and the pack's `movements`."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..graph.values import AxisSources, Reduce, Scan
from .arithmetic import Machine, function_named, pseudo_random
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
        format = asked or machine.widened(inputs[value.part].format, row)
        along = _along_first(machine.lanes(inputs[value.part], format), value.axes)
        if value.gives_index:
            lanes, format = (along.argmax if row["position"] == "argmax" else along.argmin)(0), machine.integer
        else:
            lanes = function_named(row["computes"]).reduce(along, 0)  # type: ignore[attr-defined]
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
        format = asked or machine.widened(parts[value.part].format, row)
        lanes = function_named(row["computes"]).accumulate(machine.lanes(parts[value.part], format), 0)  # type: ignore[attr-defined]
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


def moved(
    how: str, name: str, part: int, arguments: Mapping[str, Held], gives: Format | None, machine: Machine
) -> Tile:
    """`arguments` are in the order of the row's parameters."""
    first, second, third = [*arguments.values(), None, None][:3]
    tile = machine.tile(first)
    format = gives or tile.format
    try:
        if how == "random":
            given = [machine.lanes(each, machine.long) for each in arguments.values() if each is not None]
            lanes = pseudo_random(f"{name} {part}", given) * (1 if format.floating else 1 << 31)
        elif how in ("join", "concatenate", "interleave"):
            format = machine.common((first, second))
            lanes = _paired(how, *np.broadcast_arrays(machine.lanes(first, format), machine.lanes(second, format)))
        elif how == "take":
            lanes = np.take_along_axis(
                tile.lanes,
                machine.tile(second).lanes,
                _axis(third, tile),
            )
        else:
            lanes = _reordered(how, tile, part, second, third)
    except (ValueError, IndexError, TypeError):
        raise KernelError(f"`{name}` does not work on a tile of the shape {list(tile.shape)}") from None
    return Tile(format.holding(lanes), format)


def _axis(given: Held, tile: Tile) -> int:
    return range(len(tile.shape))[given if isinstance(given, int) else -1]


def _paired(how: str, first: Array, second: Array) -> Array:
    if how == "concatenate":
        return np.concatenate([first, second])
    joined = np.stack([first, second], axis=-2)
    return joined if how == "join" else joined.reshape(*first.shape[:-2], -1, first.shape[-1])


def _reordered(how: str, tile: Tile, part: int, second: Held, third: Held) -> Array:
    lanes = tile.lanes
    match how, second:
        case "split", _ if tile.shape[-1:] == (2,):
            return lanes[..., part, :]
        case "flip", _:
            return np.flip(lanes, _axis(second, tile))
        case "sort", _:
            ascending = np.sort(lanes, _axis(second, tile))
            return np.flip(ascending, _axis(second, tile)) if third else ascending
        case "greatest", int(count):
            return np.flip(np.sort(lanes, -2), -2)[..., :count, :]
        case "histogram", int(bins):
            counts: Array = (lanes.reshape(1, -1, lanes.shape[-1]) == np.arange(bins).reshape(-1, 1, 1)).sum(1)
            return counts
    raise ValueError(how)
