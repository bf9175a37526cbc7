"""A program's data path: from loads to stores, with addressing, tail masks and reshapes left out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from rulecheck.dsl.vocabulary import fact, fact_type

from ..dialect import ElementType
from ..graph.nodes import Access, Trace, Value, cone, known, unwrapped
from ..graph.values import Cast, Constant, Opaque, Reduce, Scan, Select, cancelled_side
from ..numbers import operators
from ..numbers.terms import MOVING, Atom, Monomial, Term

_ROUNDING = ("add", "sub", "mul", "div", "exp", "exp2", "log", "log2", "sqrt", "tanh", "erf", "sin", "cos", "pow")


@fact_type
@dataclass(eq=False)
class Ingredient:
    """One thing that the data path uses."""

    name: Annotated[str, "What it is: a function, a kind of reduction, a constant or a type."]
    node: Annotated[Value, "Where it first occurs."]
    dtype: Annotated[ElementType, "The type that it works in."]

    def __str__(self) -> str:
        return self.name


def is_moving(atom: Atom) -> bool:
    """Whether it says where in the work a program is. A clamped bound, though computed from that, is a size."""
    return atom.kind in MOVING or (atom.kind in ("floor", "mod") and any(map(is_moving, atom.operands[0].atoms)))


def moves(atoms: Monomial) -> bool:
    return any(map(is_moving, atoms))


def _limits(difference: Term) -> set[str]:
    """The parameters that a position is measured against; none if anything loaded takes part."""
    fixed = Term({atoms: factor for atoms, factor in difference.monomials.items() if not moves(atoms)})
    return set() if fixed.uses("loaded") else set(fixed.symbols)


def _is_scaling(value: Value) -> bool:
    """Whether a tensor is multiplied by a run-time scalar, whose own type may widen the product."""
    scalars = [
        each for each in value.operands if each.kind == "parameter" and each.name not in each.at.trace.compile_time
    ]
    return value.function == "mul" and bool(scalars and value.dtype.tensors)


def label_of(value: Value) -> str:
    return value.label if isinstance(value, Opaque | Scan) else value.function or value.kind


def ingredients(named: list[tuple[str, Value]]) -> list[Ingredient]:
    first = dict(reversed(named))
    return [Ingredient(name, first[name], first[name].dtype) for name in dict.fromkeys(name for name, _ in named)]


@fact_type
class DataPath:
    """What a program computes, apart from how it finds its data."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._tests: dict[Value, str] = {}
        self._picks: dict[Value, Value | None] = {}

    @cached_property
    def stores(self) -> list[Access]:
        """Without those that only write a constant where a run-time test says there is nothing to do."""
        writes = [access for access in self.trace.accesses if access.writes and access.value]
        return [
            a for a in writes if a.value and (a.value.constant is None or len(self.flags_of(a)) == len(a.at.guards))
        ]

    def flags_of(self, access: Access) -> list[Value]:
        """Its guards that are settled when the program is compiled."""
        return [guard for guard in access.at.guards if self.is_flag(guard)]

    def is_flag(self, guard: Value) -> bool:
        leaves = [value for value in cone([guard]) if not value.operands]
        tests_presence = any(isinstance(value, Constant) and value.constant is None for value in leaves)
        return all(
            v.kind in ("constant", "type")
            or (v.kind == "parameter" and (tests_presence or v.name in self.trace.compile_time))
            for v in leaves
        )

    @cached_property
    def address_loads(self) -> set[Value]:
        roots = [value for access in self.trace.accesses for value in access.address]
        roots += [value for loop in self.trace.loops for value in loop.controls]
        return {value for value in cone(roots) if value.kind == "load"}

    def test_kind(self, test: Value) -> str:
        """`bound` for a test of a position against a limit, `relation` for one between two positions (a causal
        mask) or against a section's limit, `pick` for one that singles out a position, and `data` for any other."""
        if test not in self._tests:
            self._tests[test] = self._test_kind(test)
        return self._tests[test]

    def _test_kind(self, test: Value) -> str:
        if test.kind in ("view", "cast"):
            return self.test_kind(test.operands[0])
        if test.function in operators.LOGICAL or test.kind == "select":
            operands = test.operands[test.kind == "select" :]
            kinds = {self.test_kind(each) for each in operands if each.constant is None}
            return "bound" if kinds == {"bound"} else "data"
        if test.function not in operators.COMPARISONS or test.exact is None:
            return "data"
        if test.function in ("ne", "eq") and test.operands[0].dtype.known and test.operands[0].dtype.known.bits == 1:
            return self.test_kind(test.operands[0])
        difference = test.operands[0].term - test.operands[1].term
        signs = {factor > 0 for atoms, factor in difference.monomials.items() if moves(atoms)}
        if signs and test.function in ("eq", "ne"):
            return "pick" if difference.uses("lane") else "bound"
        if signs:
            limits = _limits(difference)
            relates = len(signs) == 2 or (limits and limits.issubset(self.sections))
            return "relation" if relates and difference.uses("lane") else "bound"
        loads = [value for value in test.origins if value.kind == "load"]
        positional = any(atom.kind in MOVING for atom in difference.atoms)
        return "bound" if (loads or positional) and self.address_loads.issuperset(loads) else "data"

    @cached_property
    def sections(self) -> list[str]:
        """Parameters that say where a section of the lanes starts, as `a` does in `(a <= lane) & (lane < b)`."""
        found: set[str] = set()
        for both in (value for value in self.trace.values if value.function == "and"):
            tests = [each for each in both.operands if each.term.kind == "nonnegative" and each.term.uses("lane")]
            if len(tests) == 2 and self.inside(tests[0]) != self.inside(tests[1]):
                lower = next(each for each in tests if not self.inside(each)).term.operands[0]
                if all(factor > 0 for atoms, factor in lower.monomials.items() if moves(atoms)):
                    found |= _limits(lower)
        return sorted(found - self.size_symbols - self.extent_symbols)

    def working_side(self, select: Value) -> Value | None:
        """For a select on a bound: the side that lanes inside the bound take. None if both do real work."""
        test, chosen, otherwise = select.operands
        if (chosen.constant is None) != (otherwise.constant is None):
            return chosen if chosen.constant is None else otherwise
        if chosen.constant is not None:
            return chosen if self.inside(test) else otherwise
        for side, other in ((chosen, otherwise), (otherwise, chosen)):
            if other.kind == "parameter" or other in cone([side], lambda value: value.kind != "carried"):
                return side
        fills = {cancelled_side(value) for value in self.trace.values if select in value.operands}
        side, other = (chosen, otherwise) if self.inside(test) else (otherwise, chosen)
        return side if fills == {other} else None

    def inside(self, test: Value) -> bool:
        """What a bound test gives for a position within the work."""
        operands = test.operands
        if test.function in ("lt", "le", "gt", "ge"):
            margin = test.term.operands[0] if test.term.kind == "nonnegative" else Term.of(0)
            rising = any(factor > 0 for atoms, factor in margin.monomials.items() if moves(atoms))
            limited = any(factor < 0 for atoms, factor in margin.monomials.items() if atoms and not moves(atoms))
            return not (rising and limited)
        if test.function in ("not", "invert"):
            return not self.inside(operands[0])
        if test.function in ("and", "or"):
            return (all if test.function == "and" else any)(map(self.inside, operands))
        return self.inside(operands[0]) if test.kind in ("view", "cast") else test.function != "eq"

    def picked(self, reduction: Value) -> Value | None:
        """The tile of `sum(where(lane == index, tile, 0))`, where that is only a way to load one element."""
        if reduction not in self._picks:
            self._picks[reduction] = self._picked(reduction)
        return self._picks[reduction]

    def _picked(self, reduction: Value) -> Value | None:
        if not isinstance(reduction, Reduce):
            return None
        select = unwrapped(reduction.operands[0])
        if select.kind != "select" or select.extents != reduction.operands[0].extents:
            return None
        test, tile, fill = select.operands
        test, load = unwrapped(test), unwrapped(tile)
        is_pick = test.function == "eq" and self.test_kind(test) == "pick" and not test.term.uses("counter")
        is_neutral = fill.constant == {"add": 0, "max": -math.inf, "min": math.inf}.get(reduction.combine, math.nan)
        if not is_pick or not is_neutral or load.access is None:
            return None
        users = [v for v in self.trace.values if v.kind not in ("view", "cast") and load in map(unwrapped, v.operands)]
        is_indexed = any(value.kind == "load" for value in cone(load.access.address))
        is_alone = sum(access.tensor == load.access.tensor for access in self.trace.accesses) == 1
        return tile if users == [select] and (is_indexed or is_alone) else None

    def inputs(self, value: Value) -> list[Value]:
        """The operands that are on the data path."""
        if value.kind == "reduce" and (tile := self.picked(value)):
            return [tile]
        if access := value.access:
            masked = access.mask is not None and self.test_kind(access.mask) != "bound"
            return [*filter(None, [access.mask, access.other])] if masked else []
        if value.kind == "select" and self.test_kind(value.operands[0]) == "bound":
            side = self.working_side(value)
            return [side] if side else list(value.operands[1:])
        if self.is_position(value) or (value.function in operators.COMPARISONS and self.test_kind(value) != "data"):
            return []
        return [*value.operands, *filter(None, [value.update])]

    def is_position(self, value: Value) -> bool:
        """Whether it is a whole number that says where in the tensor a lane is."""
        is_test = value.dtype.known is not None and value.dtype.known.bits == 1
        return (
            value.exact is not None
            and not is_test
            and value.kind != "select"
            and any(map(moves, value.exact.monomials))
        )

    @cached_property
    def values(self) -> list[Value]:
        seen: dict[Value, None] = {}
        pending = [value for access in self.stores for value in (access.value, *self.flags_of(access)) if value]
        while pending:
            value = pending.pop()
            if value not in seen:
                seen[value] = None
                pending += self.inputs(value)
        return sorted(seen, key=lambda value: value.serial)

    @fact
    def carried(self) -> list[Value]:
        """The data that passes from one iteration of a loop to the next."""
        return [value for value in self.values if value.kind == "carried"]

    @cached_property
    def extent_symbols(self) -> set[str]:
        """Parameters that are a tile's extent, and no tensor's."""
        tiles = {
            name
            for value in self.trace.values
            if value.is_tile
            for extent in known(value.extents)
            for name in extent.symbols
        }
        return tiles - self.size_symbols

    @cached_property
    def size_symbols(self) -> set[str]:
        return {name for each in self.trace.known_descriptors for extent in each.shape for name in extent.symbols}

    @fact
    def reads(self) -> list[str]:
        """The tensors whose contents reach a store, as data or as addresses."""
        roots = [v for a in self.trace.accesses if a.writes for v in (a.value, a.mask, *a.address, *a.at.guards) if v]
        roots += [value for loop in self.trace.loops for value in loop.controls]
        loads = sorted((value for value in cone(roots) if value.kind == "load"), key=lambda value: value.serial)
        return list(dict.fromkeys(value.access.tensor or "?" for value in loads if value.access))

    @fact
    def writes(self) -> list[str]:
        """The tensors that it writes."""
        return list(dict.fromkeys(access.tensor or "?" for access in self.trace.accesses if access.writes))

    @fact
    def doubt(self) -> str | None:
        """Why some of it could not be worked out."""
        return next((value.doubt for value in self.values if value.kind == "unknown"), None)

    @cached_property
    def combinations(self) -> list[tuple[str, Value]]:
        found = []
        for value in self.values:
            if value.kind in ("reduce", "dot") and not self.picked(value):
                found.append((value.combine if isinstance(value, Reduce) else "add", value))
            elif value.kind == "carried" and value.update:
                found += [(label_of(each), each) for each in self.accumulations(value, value.update)]
        return found + [(access.combine, access.value) for access in self.stores if access.combine and access.value]

    def accumulations(self, carried: Value, update: Value) -> list[Value]:
        """The outermost steps that combine the carried value with something new."""
        is_passage = {"select", "view", "cast", "final"}.__contains__
        tests = {value.operands[0] for value in self.trace.values if isinstance(value, Select)}
        steps = cone([update], lambda value: is_passage(value.kind) and value not in tests)
        return [each for each in steps if each.function in ("add", "mul", "min", "max") and carried in each.origins]

    @fact
    def accumulators(self) -> list[Ingredient]:
        """The types in which sums and products are accumulated."""
        rounding = [value for name, value in self.combinations if name in ("add", "mul") and not self._is_exact(value)]
        return ingredients([(str(value.dtype), value) for value in rounding])

    def _is_exact(self, combination: Value) -> bool:
        """Whether it sums one lane and zeros, which rounds nothing."""
        select = unwrapped(combination.operands[0]) if combination.kind == "reduce" else combination
        return (
            select.kind == "select"
            and self.test_kind(select.operands[0]) == "pick"
            and select.operands[2].constant == 0
        )

    @fact
    def arithmetic(self) -> list[Ingredient]:
        """The types in which loaded data is rounded by elementwise arithmetic."""
        rounding = [value for value in self.values if value.function in _ROUNDING and value.dtype != ElementType()]
        indices = {load.access.tensor for load in self.address_loads if load.access}
        floating = [each for each in rounding if each.dtype.floating or not indices.issuperset(each.dtype.tensors)]
        return ingredients([(str(value.dtype), value) for value in floating if not _is_scaling(value)])

    @fact
    def conversions(self) -> list[Ingredient]:
        """The types that loaded data is explicitly converted to."""
        casts = [
            value for value in self.values if isinstance(value, Cast) and value.purpose in ("convert", "reinterpret")
        ]
        on_data = [
            each for each in casts if each.dtype != each.operands[0].dtype and any(v.access for v in each.origins)
        ]
        return ingredients([(str(v.dtype), v) for v in on_data if getattr(v.operands[0].dtype.known, "bits", 0) != 1])
