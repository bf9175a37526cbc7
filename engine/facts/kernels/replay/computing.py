"""What each kind of value comes to, and how memory is read and written."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ..graph import values as kinds
from ..graph.nodes import Access, Descriptor, Operation, Step, Value, known
from ..numbers.operators import OPERATORS
from ..numbers.parts import PARTS
from ..numbers.terms import Atom, Term
from . import across_lanes
from .arithmetic import Machine
from .functions import function_named
from .memory import Memory
from .plans import Plan
from .tiles import Array, Format, Held, KernelError, Tile


class Failed(NamedTuple):
    """In place of a value that could not be worked out. It matters only if the value reaches memory or control."""

    error: KernelError | UndecidedError


# In place of a value in a branch that no program took.
ABSENT = Failed(KernelError("a name is read that the branch taken has not bound"))
Result: TypeAlias = Held | Failed


class Entry(NamedTuple):
    """One tile that was made, or stored. For an access: the addresses, and the lanes that it touched."""

    step: Step
    result: Tile
    inputs: Sequence[Result]
    addresses: Array | None = None
    mask: Array | None = None

    @property
    def touched(self) -> Array:
        assert self.mask is not None
        return self.mask


Tape: TypeAlias = list[Entry]


class Computing(ABC):
    def __init__(
        self,
        plan: Plan,
        arguments: Mapping[str, Held],
        grid: Sequence[int],
        machine: Machine,
        memory: Memory,
        programs: Array,
        first: int,
        tape: Tape | None,
    ) -> None:
        self.plan, self.arguments, self.grid = plan, arguments, grid
        self.machine, self.memory, self.tape = machine, memory, tape
        self.programs, self.first, self.count = programs, first, programs.shape[1]
        self.values: dict[Step, Any] = {
            each: machine.assigned(each.constant) if each.is_variable else each.constant for each in plan.constants
        }
        # Why something that was written is not known.
        self.doubt: Unknown | None = None
        self._everyone = np.ones(self.count, bool)

    @abstractmethod
    def block(self, body: list[Step], running: Array | None) -> None: ...

    def sure(self, value: Value) -> Held:
        held: Result = self.values.get(value, ABSENT)
        if isinstance(held, Failed):
            raise held.error
        return held

    def compute(self, value: Value, running: Array | None) -> Result:
        try:
            if type(value) is kinds.Load:
                return self._load(value, running)
            result: Result = _KINDS[type(value)](self, value)
        except KernelError as error:
            if error is ABSENT.error:
                return ABSENT
            error.step = error.step or value
            return Failed(error)
        except UndecidedError as error:
            if type(value) is kinds.Load:
                # The log would lack it.
                raise
            return Failed(error)
        if value.is_variable and not isinstance(result, Failed):
            result = self.machine.assigned(result)
        if self.tape is not None and isinstance(result, Tile):
            sources = value.inputs if isinstance(value, kinds.Combination) else value.operands
            inputs = [self.values.get(each, ABSENT) for each in sources]
            if type(value) is not kinds.Final and not any(each is result for each in inputs):
                self.tape.append(Entry(value, result, inputs))
        return result

    def number(self, term: Term) -> int:
        """A term that is fixed when the kernel is compiled."""
        total = 0
        for atoms, factor in term.monomials.items():
            for atom in atoms:
                factor *= self._atom(atom)
            total += factor
        return total

    def _atom(self, atom: Atom) -> Any:
        if atom.operands:
            try:
                sides = (self._atom(each.atom) if each.atom else self.number(each) for each in atom.operands)
                return PARTS[atom.kind].value(*sides)
            except (ArithmeticError, TypeError):
                raise KernelError(f"`{atom}` has no value") from None
        if atom.kind == "literal":
            return atom.ref
        if atom.kind == "symbol" and atom.label not in self.arguments:
            raise UndecidedError(f"an extent depends on `{atom}`")
        source = atom.ref if atom.kind == "loaded" else atom.ref.index if atom.kind == "counter" else None
        held = self.arguments[atom.label] if atom.kind == "symbol" else self.sure(source) if source else Tile
        if isinstance(held, Tile) and held.lanes.size == 1:
            return held.lanes.item()
        if held is Tile or isinstance(held, Tile):
            raise KernelError(f"an extent depends on `{atom}`, which is not fixed when the kernel is compiled")
        return held

    def _shape(self, extents: Sequence[Term] | Unknown) -> list[int]:
        try:
            shape = [self.number(each) for each in known(extents)]
        except TypeError:
            shape = [0]
        if not all(isinstance(each, int) and each > 0 for each in shape):
            raise KernelError(f"a tile cannot have the shape {shape}")
        if math.prod(shape) > limits.REPLAY_ELEMENTS:
            raise UndecidedError(f"a tile passed replay's limit of {limits.REPLAY_ELEMENTS:,} elements")
        return shape

    def _tile(self, value: Value) -> Tile:
        return self.machine.tile(self.sure(value))

    def _option(self, operation: Operation | None, name: str) -> Held:
        given = operation.roles.get(name) if operation else None
        return self.sure(given) if isinstance(given, Value) else None

    def _asked_format(self, value: Value) -> Format | None:
        asked = self._option(value.operation, "dtype")
        return asked if isinstance(asked, Format) else None

    def _parameter(self, value: kinds.Parameter) -> Result:
        if value.name not in self.arguments:
            raise UndecidedError(f"nothing gives `{value}` a value. Give one with `--assume {value}=...`")
        return self.arguments[str(value.name)]

    def _type(self, value: kinds.Type) -> Result:
        held = self.sure(value.of) if value.of else self.machine.formats[str(value.element.known)]
        format = held if isinstance(held, Format) else self.machine.format_of(held)
        element = format.pointee or format
        return self.machine.pointer_to(element) if value.is_pointer else element

    def _size(self, value: kinds.Size) -> Result:
        return self.number(value.term)

    def _trips(self, value: kinds.Trips) -> Result:
        trips: Tile = self.values[value.loop]
        return int(trips.lanes.max()) if value.loop.unrolled else trips

    def _program_id(self, value: kinds.ProgramId) -> Result:
        integer = self.machine.integer
        if value.table is None:
            is_in_grid = isinstance(value.axis, int) and 0 <= value.axis < len(self.programs)
            return Tile(integer.holding(self.programs[int(value.axis)] if is_in_grid else np.zeros(1)), integer)
        rows: Any = self.sure(value.table)
        try:
            return Tile(np.array([rows[each][value.axis] for each in self.programs[0]], integer.storage), integer)
        except (LookupError, TypeError, ValueError):
            raise UndecidedError(f"no launch gives `{value.table}` a row for each program") from None

    def _program_count(self, value: kinds.ProgramCount) -> Result:
        is_in_grid = isinstance(value.axis, int) and 0 <= value.axis < len(self.grid)
        return self.machine.tile(self.grid[int(value.axis)] if is_in_grid else 1)

    def _lanes(self, value: kinds.Lanes) -> Result:
        start, (count,) = self.number(value.operands[0].term), self._shape(value.extents)
        return Tile(np.arange(start, start + count, dtype=self.machine.integer.storage)[:, None], self.machine.integer)

    def _elementwise(self, value: kinds.Elementwise) -> Result:
        function = value.function
        operands = [self.values.get(each, ABSENT) for each in value.operands]
        if Failed in map(type, operands):
            if function not in ("and", "or"):
                failed: Failed = next(each for each in operands if type(each) is Failed)
                return failed
            # The graph has both sides of a test that Triton cuts short.
            if operands[0] is (function == "or"):
                return function == "or"
            operands = [
                False if self.values.get(each, ABSENT) is ABSENT else self.sure(each) for each in value.operands
            ]
        if function == "invert" and type(operands[0]) is bool and type(value.operands[0]) is kinds.Parameter:
            return ~int(operands[0])
        if function == "bitcast":
            return self.machine.tile(operands[0])
        if function in _ON_LISTS:
            try:
                found: Held = _ON_LISTS[function](*operands)
            except (TypeError, LookupError):
                raise UndecidedError(f"`{value.node.text}` (line {value.node.line}) cannot be worked out") from None
            return found
        function = self.machine.function_of(value)
        if value.operation and function not in self.machine.tables["arithmetic"] and function not in OPERATORS:
            if any(isinstance(each, str) for each in operands):
                raise UndecidedError(f"replay cannot execute `{value.operation.name}` (line {value.node.line})")
            self.memory.stand_ins |= {function} if Tile in map(type, operands) else set()
        result = self.machine.apply(function, operands)
        if value.step and isinstance(result, Tile):
            return self.machine.converted(result, self.machine.common((operands[0], self.sure(value.step))))
        return result

    def _select(self, value: kinds.Select) -> Result:
        if not value.is_merge:
            return self.machine.select(*map(self.sure, value.operands))
        chosen, otherwise = (self.values.get(each, ABSENT) for each in value.operands[1:])
        return self.merged(None, self.sure(value.operands[0]), chosen, otherwise)

    def merged(self, carried: Value | None, test: Held, chosen: Result, otherwise: Result) -> Result:
        """What a name holds where programs have gone different ways."""
        if not isinstance(test, Tile):
            return chosen if test else otherwise
        if chosen is otherwise or otherwise is ABSENT or test.lanes.all():
            return chosen
        if chosen is ABSENT or not test.lanes.any():
            return otherwise
        if isinstance(chosen, Failed) or isinstance(otherwise, Failed):
            return chosen if isinstance(chosen, Failed) else otherwise
        result = self.machine.select(test, chosen, otherwise)
        if carried and self.tape is not None and isinstance(result, Tile):
            self.tape.append(Entry(carried, result, (test, chosen, otherwise)))
        return result

    def _cast(self, value: kinds.Cast) -> Result:
        held, format = self.sure(value.operands[0]), self.sure(value.to)
        if not isinstance(format, Format):
            raise UndecidedError(f"the type `{value.to}` is not known. Give it with `--assume {value.to}=fp32`")
        source = self.machine.format_of(held)
        if format.pointee and (source.pointee is None or source.pointee is not format.pointee):
            raise UndecidedError(f"replay cannot follow the pointer that line {value.node.line} makes from {source}")
        self.memory.coarsest = max(self.memory.coarsest, format.tolerance)
        if value.purpose == "reinterpret":
            return self.machine.reinterpreted(self.machine.tile(held), format)
        return self.machine.converted(held, format, self._option(value.operation, "fp_downcast_rounding") == "rtz")

    def _view(self, value: kinds.View) -> Result:
        tile = self._tile(value.operands[0])
        if value.operation and value.operation.kind == "reduce":
            format = self._asked_format(value) or self.machine.combined_in(value.operation, tile.format)
            tile = self.machine.converted(tile, format)
        if value.how == "rearrange":
            known(value.extents)
            return Tile(across_lanes.rearranged(tile.lanes, value.sources), tile.format)
        change = across_lanes.stretched if value.how == "broadcast" else across_lanes.reshaped
        return Tile(change(tile.lanes, self._shape(value.extents)), tile.format)

    def _combination(self, value: kinds.Reduce | kinds.Scan) -> Result:
        combiner = value.combiner

        def combine(left: Sequence[Tile], right: Sequence[Tile]) -> list[Tile]:
            assert combiner is not None
            self.values.update(zip((*combiner.left, *combiner.right), (*left, *right), strict=True))
            tape, self.tape = self.tape, None
            self.block(combiner.body, None)
            self.tape = tape
            parts = zip(map(self._tile, combiner.results), left, strict=True)
            return [Tile(across_lanes.stretched(new.lanes, old.shape), new.format) for new, old in parts]

        if combiner is None and value.combine not in self.machine.tables["combinations"]:
            raise UndecidedError(f"the combiner on line {value.node.line} cannot be followed")
        given = (list(map(self._tile, value.inputs)), self.machine, self._asked_format(value), combiner and combine)
        return (
            across_lanes.reduced(value, *given)
            if isinstance(value, kinds.Reduce)
            else across_lanes.scanned(value, *given)
        )

    def _dot(self, value: kinds.Dot) -> Result:
        if value.operation and "left" in value.operation.roles:
            raise UndecidedError(f"replay cannot execute `{value.operation.name}` (line {value.node.line})")
        left, right = map(self._tile, value.operands)
        added_to = self._option(value.operation, "acc")
        asked = self._asked_format(value) or (added_to.format if isinstance(added_to, Tile) else None)
        return across_lanes.product(left, right, self.machine, asked)

    def _opaque(self, value: kinds.Opaque) -> Result:
        operation = value.operation
        how = operation and self.machine.tables["movements"].get(operation.name)
        if not operation or not how:
            raise UndecidedError(f"replay cannot execute `{value.label}` (line {value.node.line})")
        arguments = {name: self._option(operation, name) for name in operation.spec["params"]}
        gives = self.machine.formats.get(operation.spec.get("type"))
        return across_lanes.moved(how, operation.name, value.part, arguments, gives, self.machine)

    def _final(self, value: kinds.Final) -> Result:
        result: Result = self.values.get(value.carried or value.operands[0], ABSENT)
        return result

    def _unfollowed(self, value: kinds.Unfollowed) -> Result:
        assert value.cause is not None
        raise UndecidedError(value.cause)

    def _addresses(self, access: Access, running: Array | None) -> tuple[Array, Array, Format]:
        """The address of each lane, whether it is touched, and the format that it points to."""
        described = access.descriptor or access.block_pointer
        pointer = self._tile(described.base if described else access.offsets[0])
        if pointer.format.pointee is None:
            raise KernelError(f"`{described.base if described else access.offsets[0]}` is no pointer")
        addresses, mask = pointer.lanes, self._everyone if running is None else running & self._everyone
        try:
            if described:
                addresses, mask = self._block(access, described, addresses, mask)
            elif access.mask and (given := self.sure(access.mask)) is not None:
                mask = mask & self.machine.lanes(given, self.machine.truth)
            if addresses.shape != mask.shape:
                addresses, mask = np.broadcast_arrays(addresses, mask)
        except ValueError:
            raise KernelError("the addresses and the mask of an access do not fit each other") from None
        return addresses, mask, pointer.format.pointee

    def _block(self, access: Access, described: Descriptor, addresses: Array, mask: Array) -> tuple[Array, Array]:
        def whole(value: Value) -> Array:
            held = self.sure(value)
            if self.machine.format_of(held).floating:
                raise KernelError(f"`{value}` is no whole number, and cannot place a block")
            return self.machine.lanes(held, self.machine.long)

        block = self._shape([each.term for each in known(described.block_values)])
        offsets = [whole(each) for each in described.offsets or access.offsets]
        extents, strides = known(described.shape_values), known(described.stride_values)
        if access.indices:
            rows = whole(access.indices)
            offsets = [rows.reshape(*rows.shape[:-1], *[1] * (len(block) - 1), -1), *offsets]
            offsets += [np.zeros(1, np.int64)] * (len(block) - len(offsets))
        if not len(block) == len(offsets) == len(extents) == len(strides) or addresses.ndim > 1:
            raise KernelError("the shape, strides, block and offsets of an access do not have one rank")
        checked = range(len(block)) if access.descriptor else _checked_axes(access)
        for axis, (place, lanes) in enumerate(zip(offsets, block, strict=True)):
            if axis or not access.indices:
                if place.ndim > 1:
                    raise KernelError("an offset of a block is a tile")
                place = place + np.arange(lanes).reshape(lanes, *[1] * (len(block) - axis))
            addresses = addresses + place * whole(strides[axis])
            if axis in checked:
                mask = mask & ((place >= 0) & (place < whole(extents[axis])))
        return addresses, mask

    def _load(self, value: kinds.Load, running: Array | None) -> Result:
        access = value.access
        assert access is not None
        addresses, mask, format = self._addresses(access, running)
        if value not in self.plan.needed:
            self.memory.note(access, addresses, mask, self.first)
            return ABSENT
        other = self.sure(access.other) if access.other else access.descriptor.fill if access.descriptor else 0
        if self._option(access.operation, "padding_option") == "nan":
            other = math.nan
        lanes = np.empty(mask.shape, format.storage)
        try:
            lanes[...] = self.machine.lanes(other or 0, format)
        except ValueError:
            raise KernelError("`other` does not fit the addresses of its load") from None
        self.memory.read(access, addresses, mask, self.first, lanes)
        result = Tile(lanes, format)
        if self.tape is not None:
            self.tape.append(Entry(value, result, [other], addresses, mask))
        return result

    def store(self, access: Access, running: Array | None) -> None:
        assert access.value is not None
        addresses, mask, format = self._addresses(access, running)
        held: Result = self.values.get(access.value, ABSENT)
        if isinstance(held, Failed) and isinstance(held.error, UndecidedError) and self.doubt is None:
            self.doubt = held.error.unknown
        if not self.plan.with_values or self.doubt is not None:
            self.memory.note(access, addresses, mask, self.first)
            if access.fetched and self.doubt is not None:
                self.values[access.fetched] = Failed(UndecidedError(self.doubt))
            return
        tile = self._tile(access.value)
        try:
            lanes = np.broadcast_to(self.machine.lanes(tile, format), mask.shape)
        except ValueError:
            raise KernelError(f"a tile of the shape {list(tile.shape)} is stored to {list(mask.shape[:-1])}") from None
        if self.tape is not None:
            self.tape.append(Entry(access, Tile(lanes, format), [tile], addresses, mask))
        row = self.machine.tables["combinations"].get(access.combine)
        combine: Any = row and function_named(row["computes"])
        if access.fetched in self.plan.needed or "cmp" in access.operation.roles:
            assert access.fetched is not None
            found = self.values[access.fetched] = Tile(np.zeros(mask.shape, format.storage), format)
            self.memory.read(access, addresses, mask, self.first, found.lanes)
            given = self._option(access.operation, "cmp")
            expected = None if given is None else self.machine.lanes(given, format)
            mask = across_lanes.in_turn(found, addresses, mask, lanes, combine, expected)
        self.memory.write(access, addresses, mask, self.first, lanes, combine)


def _checked_axes(access: Access) -> list[object]:
    given = access.operation.roles.get("boundary_check", ())
    return [each.constant for each in (given if isinstance(given, tuple) else [given]) if isinstance(each, Value)]


_ON_LISTS: dict[str, Callable[..., Any]] = {
    "length": len,
    "item": lambda items, index: items[index],
    "contains": lambda items, item: item in items,
}
_KINDS: dict[type, Callable[[Computing, Any], Result]] = {
    kinds.Parameter: Computing._parameter,
    kinds.Type: Computing._type,
    kinds.Size: Computing._size,
    kinds.Trips: Computing._trips,
    kinds.ProgramId: Computing._program_id,
    kinds.ProgramCount: Computing._program_count,
    kinds.Lanes: Computing._lanes,
    kinds.Elementwise: Computing._elementwise,
    kinds.Select: Computing._select,
    kinds.Cast: Computing._cast,
    kinds.View: Computing._view,
    kinds.Reduce: Computing._combination,
    kinds.Scan: Computing._combination,
    kinds.Dot: Computing._dot,
    kinds.Opaque: Computing._opaque,
    kinds.Final: Computing._final,
    kinds.Unfollowed: Computing._unfollowed,
}
