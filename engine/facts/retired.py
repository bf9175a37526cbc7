"""Released facts that no built-in pack uses any more. They keep their names and meanings for the packs that do."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.values import doubt_of
from rulecheck.dsl.vocabulary import fact_of, fact_type

from .kernels.analyses.datapath import DataPath, Ingredient, ingredients, label_of
from .kernels.analyses.lanes import loads_along, own_axis
from .kernels.graph.nodes import Access, Loop, Value, cone, unwrapped
from .kernels.graph.values import Reduce, Scan, Select
from .kernels.numbers import operators
from .kernels.numbers.terms import Term, lane
from .kernels.program import Comparison
from .kernels.replay.facts import Replay


def _replay(pair: Comparison) -> Replay:
    return pair.second.replay(pair.first, pair.treating)


@fact_type
@dataclass(eq=False)
class Witness:
    """A problem on which two programs store different values."""

    node: Annotated[Access, "The store of the second program."]
    expected: Annotated[float | None, "What the first program stores; none if it stores nothing."]
    got: Annotated[float | None, "What the second stores."]
    given: Annotated[Any, "The inputs, as a record."]
    problem: Annotated[str, "The size of the problem, in words."]
    overflows: Annotated[bool, "Whether the data is extreme, and only the second program's result is not finite."]


@fact_of(Comparison)
def witness(pair: Comparison) -> Witness | None:
    """A problem on which the programs store different values. Holes, and what only the ragged edges of tensors
    show, are left out. Use `replay(original).differences`."""
    for seen in _replay(pair).differences:
        if seen.kind != "missing" and not seen.is_at_edges and isinstance(seen.node, Access):
            problem = f"a problem for {math.prod(seen.setting.grid)} programs"
            overflows = seen.setting.data == "large" and not math.isfinite(seen.got or 0)
            return Witness(seen.node, seen.expected, seen.got, seen.setting.given, problem, overflows)
    return None


@fact_of(Comparison)
def agrees(pair: Comparison) -> bool:
    """Whether there is no witness, and no obstacle."""
    return witness(pair) is None and not obstacles(pair)


@fact_of(Comparison)
def obstacles(pair: Comparison) -> list[str]:
    """Why they could not be compared in full."""
    cause = doubt_of(_replay(pair).differences)
    return [] if witness(pair) or cause is None else [cause.reason]


def _lost(pair: Comparison, before: list[str], after: list[str]) -> list[str]:
    return [
        name
        for name in before
        if name not in after and (name in pair.second.trace.parameters or name in _replay(pair).dropped)
    ]


@fact_of(Comparison)
def lost_reads(pair: Comparison) -> list[str]:
    """Tensors that the first reads, and that have no counterpart in the second. Use `replay(original).dropped`."""
    before, after = pair.first.data_path, pair.second.data_path
    # A tensor that the first reads back after writing it need only be written.
    return _lost(pair, before.reads, [*after.reads, *set(before.writes) & set(after.writes)])


@fact_of(Comparison)
def lost_writes(pair: Comparison) -> list[str]:
    """The same for tensors written."""
    return _lost(pair, pair.first.data_path.writes, pair.second.data_path.writes)


@fact_of(Comparison)
def lost_stores(pair: Comparison) -> list[Access]:
    """Stores of the first to a part of a tensor that the second leaves alone, though it writes another part."""
    stores = [each for each in pair.first.trace.accesses if each.writes]
    missed = [seen.other for seen in _replay(pair).differences if seen.kind == "missing" and seen.node]
    return [each for each in stores if each in missed and sum(other.tensor == each.tensor for other in stores) > 1]


@fact_of(Comparison)
def leaks(pair: Comparison) -> list[Value]:
    """Accumulators that the second carries from one item of a program's share of the work into the next item's
    result. Use `replay().changes`."""
    if not any(each.kind == "programs" for each in _replay(pair).changes):
        return []
    path = pair.second.data_path
    totals = (each for each in path.carried if each.update and path.accumulations(each, each.update))
    return [each for each in totals if _is_share(each.at.loops[-1])]


def _is_share(loop: Loop) -> bool:
    return any(value.term.uses("program_count") for value in cone(loop.controls) if value.exact is not None)


@fact_of(DataPath)
def flags(path: DataPath) -> list[Ingredient]:
    """The compile-time parameters that choose between branches."""
    tests = [value.operands[0] for value in path.values if isinstance(value, Select) and value.is_merge]
    tests += [flag for access in path.stores for flag in path.flags_of(access)]
    leaves = cone(filter(path.is_flag, tests))
    return ingredients([(v.name, v) for v in leaves if v.kind == "parameter" and v.name])


@fact_of(DataPath)
def unused(path: DataPath) -> list[str]:
    """The parameters that nothing depends on, on the data path or off it."""
    roots = [v for a in path.trace.accesses for v in (a.value, a.mask, *a.address, *a.at.guards) if v]
    used = set(cone([*roots, *(value for loop in path.trace.loops for value in loop.controls)]))
    return [name for name, value in path.trace.parameters.items() if value not in used]


@fact_of(DataPath)
def reductions(path: DataPath) -> list[Ingredient]:
    """The kinds of reduction, within a tile or round a loop: `add`, `max`, `min`, `mul`... A dot adds."""
    return ingredients(path.combinations)


@fact_of(DataPath)
def functions(path: DataPath) -> list[Ingredient]:
    """The elementwise functions, and the operations that the engine does not model."""
    made = [value for value in path.values if value.kind in ("elementwise", "opaque") and path.inputs(value)]
    return ingredients([(label_of(value), value) for value in made])


@fact_of(DataPath)
def constants(path: DataPath) -> list[Ingredient]:
    """The numbers, to six digits, without their sign. Zero, one and infinity are left out."""
    found = [(each.constant, each) for each in path.values if each.kind == "constant"]
    numbers = [(abs(n), value) for n, value in found if isinstance(n, int | float)]
    return ingredients([(f"{n:.6g}", value) for n, value in numbers if n not in (0, 1) and n < 1e9])


@fact_of(DataPath)
def thresholds(path: DataPath) -> list[Ingredient]:
    """The numbers that data is compared with or clamped to, without their sign, other than zero."""
    limited = [v for v in path.values if v.function in ("min", "max", *operators.COMPARISONS) and path.inputs(v)]
    on_data = [value for value in limited if any(each.kind == "load" for each in value.origins)]
    found = [(each.constant, value) for value in on_data for each in value.operands]
    numbers = [
        (abs(n), value)
        for n, value in found
        if isinstance(n, int | float) and (math.isfinite(n) or value.function in operators.COMPARISONS)
    ]
    return ingredients([(f"{number:.6g}", value) for number, value in numbers if number])


@fact_of(DataPath)
def index_tests(path: DataPath) -> list[Ingredient]:
    """The tests of a loaded index against a number that decide whether a store happens. Each is named by the
    least index on its upper side, so `slot < 0` and `slot > -1` are both `0`."""
    found = []
    for access in path.stores:
        indices = {value for value in cone(access.address) if value.kind == "load"}
        for test in cone([*access.at.guards, *filter(None, [access.mask])]):
            if test.function in ("lt", "le", "gt", "ge"):
                index, limit = test.operands
                if unwrapped(index) in indices and isinstance(limit.constant, int):
                    found.append((str(limit.constant + (test.function in ("le", "gt"))), test))
    return ingredients(found)


@fact_of(DataPath)
def directions(path: DataPath) -> list[Ingredient]:
    """Which ways its reductions run through memory: `along` adjacent elements; `across` rows that are shared
    out between programs; or `other`."""
    return _directions([each for each in path.values if isinstance(each, Reduce) and not path.picked(each)])


@fact_of(DataPath)
def scan_directions(path: DataPath) -> list[Ingredient]:
    """The same for its scans."""
    return _directions([each for each in path.values if isinstance(each, Scan)])


def _directions(runs: list[Reduce | Scan]) -> list[Ingredient]:
    loads = [(each, loads_along(each.operands[0], axis)) for each in runs if not each.doubt for axis in each.axes]
    return ingredients([(_direction(load, axis), value) for value, each in loads for load, axis, _ in each])


@fact_of(DataPath)
def crossed(path: DataPath) -> list[Value]:
    """Elementwise values in which a vector loaded for one axis of a tile is laid along another."""
    pairs = [value for value in path.values if value.function and len(value.operands) == 2]
    return [value for value in pairs if _is_crossed(*value.operands) or _is_crossed(*reversed(value.operands))]


def _direction(load: Value, axis: int) -> str:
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


def _is_crossed(vector: Value, tile: Value) -> bool:
    """Whether the vector was loaded for one axis of the tile, and is laid along another."""
    if vector.doubt or tile.doubt:
        return False
    axes = [axis for axis in range(-tile.rank, 0) if tile.extent(axis)]
    shared = [axis for axis in axes if vector.extent(axis)]
    if len(shared) != 1 or len(axes) < 2:
        return False
    own, met = _places(vector, shared[0]), _places(tile, shared[0])
    return bool(own and met) and own.isdisjoint(met) and any(own <= _places(tile, axis) for axis in axes)
