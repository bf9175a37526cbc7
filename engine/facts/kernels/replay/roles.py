"""What each parameter of a kernel is for, as its graph shows: a tensor, a stride, a block, a flag or a number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from rulecheck.dsl.values import Unknown

from ..graph.nodes import Access, Plain, Trace, Value, cone, unwrapped
from ..graph.values import Cast, Constant, Lanes, Load, Parameter, ProgramCount, ProgramId, Select, View
from ..numbers import operators
from ..numbers.terms import MOVING, ONE, ZERO, Atom, Term
from .plans import Plan, addressing, plan_of

T = TypeVar("T")
_ON_WHOLE_NUMBERS = ("shl", "shr", "floordiv", "ceildiv", "xor")


class Tiling(NamedTuple):
    extent: Term
    block: Term


def computed_from(roots: Iterable[Value | None]) -> Iterator[Value]:
    """The values that the roots are computed from, up to and with the loads."""
    return cone(filter(None, roots), lambda value: not isinstance(value, Load))


def _names(roots: Iterable[Value | None]) -> set[str]:
    return {str(value.name) for value in computed_from(roots) if isinstance(value, Parameter)}


def is_static(term: Term) -> bool:
    """Whether the launch alone settles it."""
    return all(atom.operands or atom.kind in ("symbol", "literal") for atom in term.atoms)


def for_one_program(term: Term, count: int = 1) -> Term:
    return term.substitute(
        lambda a: ZERO if a.kind == "program_id" else Term.of(count) if a.kind == "program_count" else None
    )


def _listed(values: tuple[Value, ...] | Unknown) -> tuple[Value, ...]:
    return () if isinstance(values, Unknown) else values


def bases_of(access: Access) -> set[str]:
    """The parameters that an access may point into."""
    chosen = (each for each in computed_from(access.address[:1]) if isinstance(each, Select))
    sides = {side.name for each in chosen for side in each.operands[1:] if isinstance(side, Parameter)}
    return {name for name in (access.tensor, *(sides if access.tensor in sides else ())) if name}


class Roles:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.names = list(trace.parameters)
        self._plans: dict[tuple[object, ...], Plan] = {}
        self._derived: dict[object, Any] = {}

    def derived(self, provider: Callable[[Roles], T]) -> T:
        """What `provider` makes of it, worked out once."""
        if provider not in self._derived:
            self._derived[provider] = provider(self)
        result: T = self._derived[provider]
        return result

    def plan(self, *, with_values: bool, only: frozenset[str] | None = None) -> Plan:
        if (with_values, only) not in self._plans:
            accesses = [each for each in self.trace.accesses if only is None or not only.isdisjoint(bases_of(each))]
            self._plans[with_values, only] = plan_of(self.trace, accesses, with_values)
        return self._plans[with_values, only]

    @cached_property
    def accesses(self) -> dict[str, list[Access]]:
        """By tensor, in the order of the parameters."""
        found = defaultdict(list)
        for access in self.trace.accesses:
            for name in bases_of(access):
                found[name].append(access)
        return {name: found[name] for name in self.names if name in found}

    @cached_property
    def written(self) -> frozenset[str]:
        return frozenset(name for name, each in self.accesses.items() if any(access.writes for access in each))

    @cached_property
    def tiles(self) -> set[str]:
        """The parameters in the extents of tiles."""
        shapes = {each.extents for each in self.trace.values if isinstance(each, Lanes | View | Load) and each.is_tile}
        return {name for shape in shapes if isinstance(shape, tuple) for extent in shape for name in extent.symbols}

    @cached_property
    def fixed(self) -> set[str]:
        """The parameters that are known when it is compiled."""
        return self.trace.compile_time | self.tiles

    @cached_property
    def types(self) -> set[str]:
        """The parameters that name an element type."""
        return {
            str(each.to.name) for each in self.trace.values if isinstance(each, Cast) and each.to.kind == "parameter"
        }

    @cached_property
    def _comparisons(self) -> list[Value]:
        return [each for each in self.trace.values if each.function in operators.COMPARISONS]

    @cached_property
    def tilings(self) -> list[Tiling]:
        """Each extent that is gone through a block at a time."""
        found = []
        for access in self.trace.accesses:
            if (described := access.descriptor) and described.is_known:
                moving = (axis for axis in access.axes if any(atom.kind in MOVING for atom in axis.offset.atoms))
                found += [Tiling(axis.extent, axis.block) for axis in moving if axis.extent and axis.block]
        # A loop's own count may be the mistake, so it serves only for a block that no descriptor has.
        others = self.tiles - {name for each in found for name in each.block.symbols}
        for loop in self.trace.loops:
            for part in for_one_program(loop.trips).atoms if loop.trips else ():
                if part.kind in ("ceil", "floor") and not others.isdisjoint(part.operands[1].symbols):
                    found.append(Tiling(*part.operands))
        return [
            each
            for each in dict.fromkeys(found)
            if is_static(each.extent)
            and each.block != 1
            and self.tiles.isdisjoint(each.extent.symbols) <= is_static(each.block)
            if set(each.block.symbols).isdisjoint(each.extent.symbols)
        ]

    @cached_property
    def blocks(self) -> list[str]:
        """The extents of tiles that a loop, or the grid, steps by."""
        steps = {
            name
            for loop in self.trace.loops
            for part in (loop.trips.atoms if loop.trips else ())
            if part.kind in ("ceil", "floor")
            for name in part.operands[1].symbols
        }
        for test in self._comparisons:
            margin = test.term.operands[0] if test.term.kind == "nonnegative" else ZERO
            for atoms in margin.monomials if margin.uses("lane") else ():
                if any(part.kind in ("counter", "program_id") for part in Term({atoms: 1}).atoms):
                    steps |= {atom.label for atom in atoms if atom.kind == "symbol"}
        extents = {name for each in self.trace.known_descriptors for extent in each.shape for name in extent.symbols}
        return [name for name in self.names if name in (steps & self.tiles) - extents]

    @cached_property
    def covers(self) -> list[Tiling]:
        """Each extent that one tile stands for whole."""
        found = []
        for test in self._comparisons:
            margin = test.term.operands[0] if test.term.kind == "nonnegative" else ZERO
            lanes = [atom for atom in margin.atoms if atom.kind in MOVING]
            if len(lanes) == 1 and margin.monomials.get((lanes[0],)) == -1 and lanes[0].kind == "lane" and test.is_tile:
                found.append(Tiling(margin + Term.of(lanes[0]) + 1, test.extent(lanes[0].ref) or ONE))
        for access in self.trace.accesses:
            if access.descriptor and access.descriptor.is_known:
                found += [Tiling(a.extent, a.block) for a in access.axes if a.offset == 0 and a.extent and a.block]
        named = (each for each in dict.fromkeys(found) if each.block.symbols and each.extent != each.block)
        return [each for each in named if set(each.block.symbols).isdisjoint(self.blocks)]

    @cached_property
    def covering(self) -> set[str]:
        """The parameters in the extents of those tiles."""
        return {name for each in self.covers for name in each.block.symbols}

    @cached_property
    def _limits(self) -> set[str]:
        """The parameters that bound a loop, a mask or a tensor."""
        roots = [value for loop in self.trace.loops for value in loop.controls]
        for access in self.trace.accesses:
            described = access.descriptor or access.block_pointer
            roots += [
                *filter(None, [access.mask]),
                *access.at.guards,
                *_listed(described.shape_values if described else ()),
            ]
        return _names(roots) | self.tiles

    @cached_property
    def data(self) -> set[str]:
        """The parameters that stored values are computed from."""
        return _names(access.value for access in self.trace.accesses if access.writes)

    @cached_property
    def addressed_by(self) -> dict[str, frozenset[str]]:
        """For each parameter that serves only to find elements: the tensors that it finds them in."""
        found: dict[str, set[str]] = defaultdict(set)
        for access in self.trace.accesses:
            described = access.descriptor or access.block_pointer
            for name in _names([*access.address, *_listed(described.stride_values if described else ())]):
                found[name] |= bases_of(access)
        others = self._limits | self.data | self.accesses.keys()
        return {name: frozenset(found[name]) for name in self.names if name in found and name not in others}

    @cached_property
    def strides(self) -> dict[str, frozenset[str]]:
        """Those of them that alone say how far a step along an axis goes."""
        found: dict[str, set[str]] = defaultdict(set)
        for access in self.trace.accesses:
            names = [name for name in self.addressed_by if "stride" in name.lower()]
            if described := access.descriptor or access.block_pointer:
                names += [str(each.name) for each in map(unwrapped, _listed(described.stride_values))]
            for atoms in access.address[0].term.monomials:
                factors = {atom.label for atom in atoms if atom.kind == "symbol"} - self.tiles
                names += factors if len(factors) == 1 and not is_static(Term({atoms: 1})) else ()
            for name in names:
                found[name] |= bases_of(access)
        return {name: tensors for name, tensors in self.addressed_by.items() if tensors <= found[name]}

    @cached_property
    def flags(self) -> dict[str, list[Plain]]:
        """The parameters that only choose between branches, each with the values that tell its branches apart."""
        options: dict[str, list[Plain]] = defaultdict(list)
        others: set[str] = set()
        tests = {guard for each in (*self.trace.values, *self.trace.accesses) for guard in each.at.guards}
        for value in self.trace.values:
            for position, operand in enumerate(value.operands):
                if not isinstance(operand, Parameter) or operand.name is None:
                    continue
                other = value.operands[-1 - position]
                if value.function in ("eq", "ne") and isinstance(other, Constant):
                    options[operand.name].append(other.constant)
                elif value.function in ("not", "and", "or") or (isinstance(value, Select) and position == 0):
                    options[operand.name].append(0)
                else:
                    others.add(operand.name)
        options |= {each.name: [0, *options[each.name]] for each in tests if isinstance(each, Parameter) and each.name}
        return {
            name: _with_another(list(dict.fromkeys(options[name])))
            for name in self.names
            if options.get(name) and name not in others | self.tiles | self.accesses.keys()
        }

    @cached_property
    def optional(self) -> list[str]:
        """The tensors that it tests for `None`."""
        tests = (each for each in self._comparisons if any(_is_none(operand) for operand in each.operands))
        tested = {operand.name for test in tests for operand in test.operands if isinstance(operand, Parameter)}
        return [name for name in self.accesses if name in tested]

    @cached_property
    def promises(self) -> set[str]:
        """The flags that lift a mask, and so promise that blocks divide sizes."""
        found: set[str] = set()
        for accesses in self.accesses.values():
            found |= _names(each.mask for each in accesses)
            if any(each.mask for each in accesses):
                found |= _names(guard for each in accesses if not each.mask for guard in each.at.guards)
        return found & self.flags.keys()

    @cached_property
    def wholes(self) -> set[str]:
        """The parameters that must be whole numbers."""
        roots = [
            value
            for each in self.trace.accesses
            for value in addressing(each)
            if value not in (each.mask, *each.at.guards)
        ]
        roots += [value for loop in self.trace.loops for value in loop.controls if value is not loop.test]
        for value in self.trace.values:
            is_position = value.function in operators.COMPARISONS and any(a.kind in MOVING for a in value.term.atoms)
            if is_position or value.function in _ON_WHOLE_NUMBERS:
                roots.append(value)
        return _names(roots) | self.tiles

    @cached_property
    def used(self) -> set[str]:
        needed = self.plan(with_values=True).needed
        return {name for name, value in self.trace.parameters.items() if value in needed} | self.tiles

    @cached_property
    def quotients(self) -> list[Tiling]:
        """Each size that it divides by something other than a block."""
        parts = {
            a for each in self.trace.values if each.function == "floordiv" for a in each.term.atoms if a.kind == "floor"
        }
        found = (Tiling(*part.operands) for part in sorted(parts, key=lambda atom: atom.key))
        return [each for each in found if all(map(is_static, each)) and set(each.block.symbols).isdisjoint(self.blocks)]

    @cached_property
    def assertions(self) -> list[Term]:
        return [each.term for each in self.trace.assertions if not each.at.guards and is_static(each.term)]

    @cached_property
    def grid_axes(self) -> int:
        axes = [each.axis for each in self.trace.values if isinstance(each, ProgramId | ProgramCount)]
        return max((axis + 1 for axis in axes if isinstance(axis, int) and 0 <= axis < 3), default=1)

    def reads(self, kind: type[ProgramId | ProgramCount], axis: int) -> bool:
        return any(isinstance(each, kind) and each.axis == axis for each in self.plan(with_values=True).needed)

    def limited_along(self, axis: int) -> set[Access]:
        """The accesses that a mask, a guard or a loop ends once a program's position along an axis passes a size."""

        def is_limit(margin: Term) -> bool:
            moving = [piece for piece in margin.pieces() if not is_static(piece)]
            has_position = any(atom.ref[0] == axis for atom in atoms_of(moving, "program_id"))
            return has_position and not margin.uses("loaded") and all((piece * -1).is_nonnegative for piece in moving)

        def margins(access: Access) -> Iterator[Term]:
            tests = computed_from([access.mask, *access.at.guards])
            yield from (each.term.operands[0] for each in tests if each.term.kind == "nonnegative")
            for loop in access.at.loops:
                if loop.start is not None and loop.stop is not None:
                    yield from (end - loop.start for part in loop.stop.parts("min") for end in part.operands)

        limited = {each for each in self.trace.accesses if any(map(is_limit, margins(each)))}
        # Programs past a limit on loads alone may be there to fill the output, as in padding.
        return limited if any(each.writes for each in limited) else set()

    def factors_of(self, axis: int) -> Term:
        """The product of the sizes that a program's position along an axis is decoded by."""

        def product(term: Term) -> Term | None:
            atom = term.atom
            if atom and atom.kind == "floor" and is_static(atom.operands[1]):
                inner = product(atom.operands[0])
                return inner and inner * atom.operands[1]
            return ONE if atom and atom.kind == "program_id" and atom.ref[0] == axis else None

        found = (product(each.term) for each in self.trace.values if each.function == "floordiv")
        return max(filter(None, found), key=lambda term: len(term.key), default=ONE)

    @cached_property
    def shares(self) -> list[Term]:
        """How often each loop over a program's share of the work runs."""
        loops = (loop for loop in self.trace.loops if loop.trips and loop.start and loop.start.uses("program_id"))
        return [loop.trips for loop in loops if loop.trips and is_static(for_one_program(loop.trips))]

    @cached_property
    def items(self) -> dict[object, list[Term]]:
        """By the grid's axis: how many work items each of those loops has in all."""
        found = defaultdict(list)
        for trips in self.shares:
            for axis in {atom.ref[0] for atom in atoms_of([trips], "program_id")}:
                found[axis].append(for_one_program(trips))
        return found

    @cached_property
    def steered(self) -> set[Access]:
        """The accesses whose elements depend on what is loaded."""

        def roots(access: Access) -> list[Value]:
            own = [each for each in addressing(access) if each not in access.at.guards]
            return [*own, *(value for loop in access.at.loops for value in loop.controls)]

        return {each for each in self.trace.accesses if any(isinstance(v, Load) for v in computed_from(roots(each)))}

    def is_steered(self, tensor: str) -> bool:
        """Whether data decides which of a tensor's elements are written."""
        writes = [each for each in self.accesses.get(tensor, ()) if each.writes]
        guards = computed_from(guard for each in writes for guard in each.at.guards)
        return not self.steered.isdisjoint(writes) or any(isinstance(each, Load) for each in guards)

    def is_per_program(self, tensor: str) -> bool:
        """Whether each program has a place of its own in a tensor, as for a partial sum."""
        offsets = (value.term for each in self.accesses.get(tensor, ()) if each.writes for value in each.offsets)
        return any(
            term.uses("program_id") and not (term.uses("counter") or term.uses("program_count")) for term in offsets
        )

    @cached_property
    def has_a_program_per_tile(self) -> bool:
        """Whether its programs take their work by their position alone, so that the grid must follow the problem."""
        counts = any(self.reads(ProgramCount, axis) for axis in range(self.grid_axes))
        return not (counts or self.shares or self.suits_any_grid)

    @cached_property
    def suits_any_grid(self) -> bool:
        """Whether it asks for the number of programs along each axis that it has a position on."""
        return all(self.reads(ProgramCount, axis) for axis in range(self.grid_axes) if self.reads(ProgramId, axis))


def _is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.constant is None


def _with_another(tested: list[Plain]) -> list[Plain]:
    if set(tested) <= {0, 1}:
        return [True, False]
    return [*tested, "" if isinstance(tested[0], str) else 1 if None in tested else 0 if 0 not in tested else -1]


def atoms_of(terms: Iterable[Term], kind: str) -> list[Atom]:
    return list(dict.fromkeys(atom for term in terms for atom in term.atoms if atom.kind == kind))
