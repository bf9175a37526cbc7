"""A program's data path: from loads to stores, with addressing, tail masks and reshapes left out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from rulecheck.dsl.vocabulary import fact, fact_type

from ..dialect import ElementType
from ..graph.nodes import Access, Loop, Trace, Value, cone, known, unwrapped
from ..graph.values import Carried, Cast, Constant, Final, Opaque, Reduce, Scan, Select, cancelled_side
from ..numbers import operators
from ..numbers.terms import MOVING, Atom, Monomial, Term
from .lanes import direction, is_crossed, loads_along

_ROUNDING = ("add", "sub", "mul", "div", "exp", "exp2", "log", "log2", "sqrt", "tanh", "erf", "sin", "cos", "pow")


class Stream(NamedTuple):
    """One part of one tensor. A program that reads two halves of a tensor has two streams."""

    tensor: str
    # The fixed part of the address; empty at the start of the tensor.
    shift: str = ""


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


def asks_type(value: Value) -> bool:
    """Whether it is a yes-or-no question about an element type, which only a launch can answer."""
    return (value.function or "").startswith("is_") and value.operands[0].kind == "type"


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
        return [guard for guard in access.at.guards if self._is_flag(guard)]

    def _is_flag(self, guard: Value) -> bool:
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

    @cached_property
    def position_symbols(self) -> set[str]:
        """Parameters that positions are compared with, such as a window's width. They are whole numbers."""
        tests = [value for value in self.values if value.function in operators.COMPARISONS]
        related = {name for test in tests if self.test_kind(test) == "relation" for name in test.term.symbols}
        return related - self.size_symbols - self.extent_symbols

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

    @cached_property
    def loads(self) -> list[Value]:
        return [value for value in self.values if value.kind == "load"]

    @cached_property
    def reducing(self) -> list[Value]:
        """The reductions and dots, without those that only fetch one element."""
        return [value for value in self.values if value.kind in ("reduce", "dot") and not self.picked(value)]

    @cached_property
    def loops(self) -> list[Loop]:
        """Those that pass data from one iteration to a later one."""
        return list(dict.fromkeys(value.loop for value in self.values if isinstance(value, Carried | Final)))

    @fact
    def carried(self) -> list[Value]:
        """The data that passes from one iteration of a loop to the next."""
        return [value for value in self.values if value.kind == "carried"]

    @cached_property
    def symbols(self) -> list[str]:
        named = (value.term.symbols for value in self.values if value.kind in ("parameter", "size"))
        return list(dict.fromkeys([*(name for names in named for name in names), *self.sections]))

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

    def stream(self, access: Access) -> Stream:
        tensor = access.tensor or "?"
        total = sum((value.term for value in access.address if value is not access.indices), Term.of(0))
        fixed = Term(
            {a: n for a, n in total.monomials.items() if not any(x.kind in MOVING for x in Term({a: 1}).atoms)}
        )
        parts = [piece for piece in fixed.pieces() if piece.symbols != [tensor]]
        # Something loaded that shifts every access alike, such as a sequence's start, does not part the tensor.
        words = sorted("loaded" if piece.uses("loaded") else piece.key for piece in parts)
        return Stream(tensor, "+".join(dict.fromkeys(words)))

    def streams(self, accesses: list[Access]) -> dict[Access, Stream]:
        found = {access: self.stream(access) for access in accesses}
        shifts: dict[str, set[str]] = {}
        for stream in found.values():
            shifts.setdefault(stream.tensor, set()).add(stream.shift)
        return {access: s if len(shifts[s.tensor]) > 1 else Stream(s.tensor) for access, s in found.items()}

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

    def _ingredients(self, named: list[tuple[str, Value]]) -> list[Ingredient]:
        first = dict(reversed(named))
        return [Ingredient(name, first[name], first[name].dtype) for name in dict.fromkeys(name for name, _ in named)]

    @fact
    def functions(self) -> list[Ingredient]:
        """The elementwise functions, and the operations that the engine does not model."""
        made = [value for value in self.values if value.kind in ("elementwise", "opaque") and self.inputs(value)]
        return self._ingredients([(label_of(value), value) for value in made])

    @fact
    def constants(self) -> list[Ingredient]:
        """The numbers, to six digits, without their sign. Zero, one and infinity are left out."""
        numbers = [
            (abs(v.constant), v) for v in self.values if v.kind == "constant" and isinstance(v.constant, int | float)
        ]
        return self._ingredients([(f"{n:.6g}", value) for n, value in numbers if n not in (0, 1) and n < 1e9])

    @fact
    def thresholds(self) -> list[Ingredient]:
        """The numbers that data is compared with or clamped to, without their sign, other than zero."""
        limited = [v for v in self.values if v.function in ("min", "max", *operators.COMPARISONS) and self.inputs(v)]
        on_data = [value for value in limited if any(each.kind == "load" for each in value.origins)]
        found = [(each.constant, value) for value in on_data for each in value.operands]
        numbers = [
            (abs(n), v)
            for n, v in found
            if isinstance(n, int | float) and (math.isfinite(n) or v.function in operators.COMPARISONS)
        ]
        return self._ingredients([(f"{number:.6g}", value) for number, value in numbers if number])

    @fact
    def flags(self) -> list[Ingredient]:
        """The compile-time parameters that choose between branches."""
        tests = [value.operands[0] for value in self.values if isinstance(value, Select) and value.is_merge]
        tests += [flag for access in self.stores for flag in self.flags_of(access)]
        leaves = cone(filter(self._is_flag, tests))
        return self._ingredients([(v.name, v) for v in leaves if v.kind == "parameter" and v.name])

    @fact
    def unused(self) -> list[str]:
        """The parameters that nothing depends on, on the data path or off it."""
        roots = [v for a in self.trace.accesses for v in (a.value, a.mask, *a.address, *a.at.guards) if v]
        used = set(cone([*roots, *(value for loop in self.trace.loops for value in loop.controls)]))
        return [name for name, value in self.trace.parameters.items() if value not in used]

    @fact
    def index_tests(self) -> list[Ingredient]:
        """The tests of a loaded index against a number that decide whether a store happens. Each is named by the
        least index on its upper side, so `slot < 0` and `slot > -1` are both `0`."""
        found = []
        for access in self.stores:
            indices = {value for value in cone(access.address) if value.kind == "load"}
            for test in cone([*access.at.guards, *filter(None, [access.mask])]):
                if test.function in ("lt", "le", "gt", "ge"):
                    index, limit = test.operands
                    if unwrapped(index) in indices and isinstance(limit.constant, int):
                        found.append((str(limit.constant + (test.function in ("le", "gt"))), test))
        return self._ingredients(found)

    @fact
    def directions(self) -> list[Ingredient]:
        """Which ways its reductions run through memory: `along` adjacent elements; `across` rows that are shared
        out between programs; or `other`."""
        reductions = [value for value in self.reducing if isinstance(value, Reduce) and not value.doubt]
        return self._directions([(value, value.operands[0], value.axes) for value in reductions])

    @fact
    def scan_directions(self) -> list[Ingredient]:
        """The same for its scans."""
        scans = [value for value in self.values if isinstance(value, Scan) and not value.doubt]
        return self._directions([(value, value.operands[0], value.axes) for value in scans])

    def _directions(self, runs: list[tuple[Value, Value, tuple[int, ...]]]) -> list[Ingredient]:
        loads = [(value, loads_along(operand, axis)) for value, operand, axes in runs for axis in axes]
        return self._ingredients([(direction(load, axis), value) for value, each in loads for load, axis, _ in each])

    @fact
    def crossed(self) -> list[Value]:
        """Elementwise values in which a vector loaded for one axis of a tile is laid along another."""
        pairs = [value for value in self.values if value.function and len(value.operands) == 2]
        return [value for value in pairs if is_crossed(*value.operands) or is_crossed(*reversed(value.operands))]

    @cached_property
    def _combinations(self) -> list[tuple[str, Value]]:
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
    def reductions(self) -> list[Ingredient]:
        """The kinds of reduction, within a tile or round a loop: `add`, `max`, `min`, `mul`... A dot adds."""
        return self._ingredients(self._combinations)

    @fact
    def accumulators(self) -> list[Ingredient]:
        """The types in which sums and products are accumulated."""
        rounding = [value for name, value in self._combinations if name in ("add", "mul") and not self._is_exact(value)]
        return self._ingredients([(str(value.dtype), value) for value in rounding])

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
        floating = [value for value in rounding if value.dtype.floating or value.dtype.tensors]
        return self._ingredients([(str(value.dtype), value) for value in floating if not _is_scaling(value)])

    @fact
    def conversions(self) -> list[Ingredient]:
        """The types that loaded data is explicitly converted to."""
        casts = [
            value for value in self.values if isinstance(value, Cast) and value.purpose in ("convert", "reinterpret")
        ]
        on_data = [
            each for each in casts if each.dtype != each.operands[0].dtype and any(v.access for v in each.origins)
        ]
        return self._ingredients(
            [(str(v.dtype), v) for v in on_data if getattr(v.operands[0].dtype.known, "bits", 0) != 1]
        )
