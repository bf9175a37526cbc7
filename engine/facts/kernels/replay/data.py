"""The data that tensors hold. An element's value follows from its tensor, its offset and the kind of data."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from ..graph.nodes import Value, cone, unwrapped
from ..graph.values import Dot, Load, Reduce, Select
from ..numbers import operators
from ..numbers.terms import MOVING, Term
from .observations import DataKind
from .roles import Roles, computed_from, is_static
from .tiles import Array, Format, noise, scramble

_TIED = (-0.7311, 0.0, 0.4173, 1.1937)


class Data(NamedTuple):
    kind: DataKind = "ordinary"
    scale: float = 1.0
    # The constants that data is compared with.
    specials: tuple[float, ...] = ()


@dataclass
class Index:
    """What a kernel takes a tensor of whole numbers for."""

    use: Literal["index", "length", "boundaries", "switch", "bits"]
    is_unique: bool = False
    # What it is tested for, to skip an item.
    sentinels: list[Term] = field(default_factory=list)
    # The extents of the positions that it picks one of, as in `columns == label`.
    bounds: list[Term] = field(default_factory=list)


@dataclass(frozen=True)
class Spread:
    """The whole numbers in one tensor of one problem: `count` different ones, from `least` on."""

    use: str
    count: int
    sentinels: tuple[int, ...] = ()
    least: int = 0
    # For numbers that need not be whole: the range that they lie in.
    reals: tuple[float, float] | None = None


def _tensors_reached(roots: list[Value]) -> set[str]:
    """The tensors whose elements reach the roots as whole numbers."""

    def passes(value: Value) -> bool:
        return (
            not isinstance(value, Load | Dot)
            and value.function not in operators.COMPARISONS
            and not value.dtype.floating
            and not (isinstance(value, Reduce) and value.gives_index)
        )

    return {each.access.tensor for each in cone(roots, passes) if each.access and each.access.tensor}


def indices_of(roles: Roles) -> dict[str, Index]:
    trace = roles.trace
    tests = [each for each in trace.values if each.function in operators.COMPARISONS]
    placed = [each for each in tests if any(atom.kind in MOVING for atom in each.term.atoms)]
    limits = [value for loop in trace.loops for value in loop.controls]
    limits += [operand for each in placed if each.function not in ("eq", "ne") for operand in each.operands]
    limits += [
        value for each in trace.descriptors if isinstance(each.shape_values, tuple) for value in each.shape_values
    ]
    places = [value for each in trace.accesses for value in each.address]
    places += [operand for each in placed if each.function in ("eq", "ne") for operand in each.operands]
    scattered = [value for each in trace.accesses if each.writes and not each.combine for value in each.address]
    switches = [each.operands[0] for each in trace.values if isinstance(each, Select)]
    switches += [value for each in trace.accesses for value in (*each.at.guards, *filter(None, [each.mask]))]
    logical = [operand for each in trace.values if each.function in operators.LOGICAL for operand in each.operands]
    shifted = [each.operands[0] for each in trace.values if each.function in ("shl", "shr")]

    found = {name: Index("switch") for name in _loaded_as_they_are([*switches, *logical])}
    found |= {name: Index("bits") for name in _loaded_as_they_are(shifted)}
    found |= {name: Index("length") for name in _tensors_reached(limits)}
    unique, placing = _tensors_reached(scattered), _tensors_reached(places)
    for name in placing:
        if _holds_boundaries(roles, name):
            found[name] = Index("boundaries")
        elif name not in found or found[name].use != "length" or name in unique:
            found[name] = Index("index", name in unique)
    for test in tests:
        for name, sentinel in _sentinels(test):
            if name in found and found[name].use in ("index", "length"):
                found[name].sentinels.append(sentinel)
    margins = [each.term.operands[0] for each in placed if each.term.kind == "nonnegative"]
    for test in (each for each in placed if each.function in ("eq", "ne")):
        for index, position in permutations(test.operands):
            if (access := unwrapped(index).access) and access.tensor in found:
                found[access.tensor].bounds += filter(is_static, (each + position.term + 1 for each in margins))
    return found


def _loaded_as_they_are(values: list[Value]) -> set[str]:
    loads = (unwrapped(each).access for each in values if not each.dtype.floating)
    return {access.tensor for access in loads if access and access.tensor}


def _holds_boundaries(roles: Roles, name: str) -> bool:
    """Whether neighbouring elements are read together, as the start and the end of a run."""
    addresses = [each.address[-1].term for each in roles.accesses.get(name, ()) if not each.writes]
    return any((later - earlier).value == 1 for earlier in addresses for later in addresses)


def _sentinels(test: Value) -> Iterator[tuple[str, Term]]:
    for position, operand in enumerate(test.operands):
        access, limit = unwrapped(operand).access, test.operands[1 - position].term
        if not (access and access.tensor and is_static(limit) and limit.kind != "literal"):
            continue
        if test.function in ("eq", "ne"):
            yield access.tensor, limit
        elif limit.value is not None and limit.value <= 1:
            is_below = test.function in (("lt", "ge"), ("gt", "le"))[position]
            yield access.tensor, limit - is_below


def kinds_of_data(kernels: list[Roles], indices: dict[str, Index]) -> list[Data]:
    """Those, beyond ordinary data, that could tell the kernels apart."""
    on_data: dict[str, list[Value]] = defaultdict(list)
    for roles in kernels:
        derived: set[Value] = set()
        for value in roles.trace.values:
            is_data = value.access.tensor not in indices if value.access else not derived.isdisjoint(value.operands)
            if is_data or (value.kind == "carried" and value.exact is None):
                derived.add(value)
                on_data[value.combine if isinstance(value, Reduce) else value.function or value.kind].append(value)
    limited = [value for name in ("min", "max", *operators.COMPARISONS) for value in on_data.get(name, ())]
    constants = {
        each.constant for value in limited for each in value.operands if isinstance(each.constant, int | float)
    }
    finite = [abs(each) for each in constants if 0 < abs(each) < 1e5]
    found = [Data("negative")] if limited or "abs" in on_data else []
    if any(each.function in operators.COMPARISONS or getattr(each, "gives_index", False) for each in limited):
        found.append(Data("tied"))
    if tested := {each for each in constants if each == each and not 1e5 < abs(each) < math.inf}:
        found.append(Data("special", specials=tuple(sorted(tested))))
    powers = [*on_data.get("exp", ()), *on_data.get("exp2", ())]
    if powers or max(finite, default=0) > 1:
        # A product of two tensors squares their scale.
        scale = 12.0 if any(isinstance(each, Dot) for each in computed_from(powers)) else 100.0
        found.append(Data("large", max([scale, *(2.0 * each for each in finite)])))
    if on_data.keys() & {"div", "sqrt", "log", "log2"}:
        found += [Data("small", each) for each in {1e-3, min([1e-3, *(each / 4 for each in finite)])}]
    return found


def numbers(key: str, offsets: Array, data: Data, format: Format) -> Array:
    drawn = noise(offsets, key)
    if not format.floating:
        count = 3 if data.kind == "tied" else 1 << min(format.bits, 10)
        return np.asarray(np.floor(drawn * count) - (0 if format.unsigned or format.bits == 1 else count // 2))
    if data.kind == "tied":
        return np.asarray(np.take(_TIED, (drawn * len(_TIED)).astype(int)))
    # Nothing is near 0, where a quotient would magnify rounding.
    signed = (drawn - 0.5) * 3.5 + np.where(drawn < 0.5, -0.2, 0.2)
    if data.kind == "special":
        choices = (noise(offsets, f"{key} special") * 4 * len(data.specials)).astype(int)
        return np.where(choices < len(data.specials), np.take(data.specials, choices, mode="wrap"), signed)
    return abs(signed) if data.kind == "positive" else -abs(signed) if data.kind == "negative" else signed * data.scale


def whole_numbers(key: str, offsets: Array, spread: Spread, *, all_greatest: bool = False) -> Array:
    """The greatest comes first, then the least, then the sentinels. No other comes again before all have come."""
    count = max(spread.count, 1)
    if spread.use in ("switch", "bits"):
        bits = (scramble(offsets, key) >> np.uint64(32)).astype(np.int64)
        return (bits & 1) | all_greatest if spread.use == "switch" else bits
    if all_greatest and spread.use != "boundaries":
        return np.full(offsets.shape, spread.least + count - 1)
    middle = np.argsort(scramble(np.arange(max(count - 2, 0)), key)) + 1
    cycle = np.concatenate([[count - 1, 0][:count], middle]).astype(np.int64) + spread.least
    if spread.use == "boundaries":
        totals = np.concatenate([[0], np.cumsum(cycle)])
        result: Array = offsets // count * totals[-1] + totals[offsets % count]
        return result
    values: Array = cycle[offsets % count]
    for position, sentinel in enumerate(spread.sentinels):
        values = np.where(offsets % 7 == 2 + position, sentinel, values)
    return values
