"""Measures how far two results are apart."""

from __future__ import annotations

from typing import NamedTuple

import numpy

from .errors import CannotRunError, Facts
from .memory import Array, Memory, decoded


class Result(NamedTuple):
    values: Array
    written: Array
    strays: set[int]


def result_in(memory: Memory, place: Facts) -> Result:
    """What the launcher would return: a buffer as it is, or a view, a copy or a sum of it."""
    buffer = memory.buffers[place["buffer"]]
    if place["offsets"] is None:
        return Result(buffer.cells.astype(float), buffer.written, buffer.strays)
    offsets = decoded(place["offsets"]).reshape(-1, place["terms"])
    is_own = offsets >= 0
    values = numpy.where(is_own, buffer.cells[offsets], 0).sum(1, float) * place["scale"] + place["shift"]
    return Result(values, (buffer.written[offsets] & is_own).any(1), buffer.strays)


def _index(position: int, strides: list[int]) -> list[int]:
    index = [0] * len(strides)
    for axis in sorted(range(len(strides)), key=lambda axis: -strides[axis]):
        index[axis], position = divmod(position, strides[axis]) if strides[axis] > 0 else (0, position)
    return index or [position]


def _shown(result: Result, position: int) -> str:
    return f"{result.values[position]:.6g}" if result.written[position] else "never written"


def difference(output: Facts, got: Result, expected: Result, *, is_symmetric: bool) -> Facts:
    """The worst element. Its error is relative to its own size plus a typical one, which forgives cancellation.
    Where the reference gives NaN anything is right, unless the two are runs of one kernel."""
    if got.values.size != expected.values.size:
        raise CannotRunError(f"`{output['tensor']}` has {got.values.size} elements, against {expected.values.size}")
    is_finite = numpy.isfinite(expected.values) & expected.written
    typical = abs(expected.values[is_finite]).mean() if is_finite.any() else 0.0
    is_free = numpy.isnan(expected.values) & (numpy.isnan(got.values) if is_symmetric else True)
    gaps = numpy.where(is_free | (got.values == expected.values), 0.0, abs(got.values - expected.values))
    gaps[numpy.isnan(gaps)] = numpy.inf
    if output["starts_empty"]:
        gaps[got.written != expected.written] = numpy.inf
    gaps[output["left_to_chance"]] = 0.0
    errors = numpy.nan_to_num(gaps / (abs(expected.values) + typical + 1e-30), nan=1e9, posinf=1e9) * (gaps > 0)
    worst = int(errors.argmax())
    found = {
        "tensor": output["tensor"],
        "type": output["type"],
        "whole": output["type"][0] in "iu",
        "index": _index(worst, output["strides"]),
        "got": _shown(got, worst),
        "expected": _shown(expected, worst),
        "error": float(f"{errors[worst]:.3g}"),
        "largest": f"{gaps.max():.3g}",
        "unequal": float((gaps > 0).sum() / max(expected.written.sum(), 1)),
        "finite": bool(is_finite.any()),
    }
    if strays := got.strays - expected.strays:
        outside = {"index": _index(min(strays), output["strides"]), "got": "written", "expected": "no such element"}
        return found | outside | {"error": 1e9, "largest": "inf"}
    return found
