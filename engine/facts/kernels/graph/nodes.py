"""The parts of a kernel's graph: values, loops, descriptors, accesses and calls. `values` has the kinds of value."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from rulecheck.dsl.values import UndecidedError, Unknown
from rulecheck.dsl.vocabulary import fact, fact_type

from ...python.module import Module
from ...python.nodes import PythonNode, node_for
from ..dialect import UNTYPED, ElementType, Entry
from ..numbers.terms import Atom, Term, symbol

T = TypeVar("T")
Shape = tuple[Term, ...]
# Axes count from the right, as broadcasting does: -1 is the last.
Axes = tuple[int, ...]
Plain = int | float | str | None
ValueKind = Literal[
    "parameter", "constant", "type", "size", "program_id", "program_count", "counter", "lanes", "elementwise", "select",
    "cast", "view", "reduce", "dot", "opaque", "load", "carried", "final", "combined", "unknown",
]  # fmt: skip
AccessKind = Literal["load", "store", "gather", "scatter"]


def known(value: T | Unknown) -> T:
    if isinstance(value, Unknown):
        raise UndecidedError(value)
    return value


def sure(term: Term) -> Term:
    """The term, unless a part of it stands in for something that could not be worked out."""
    if term.doubt is not None:
        raise UndecidedError(term.doubt)
    return term


class Moment(NamedTuple):
    """Where and when the interpreter is."""

    trace: Trace
    module: Module
    tree: ast.AST
    time: int
    loops: tuple[Loop, ...]
    guards: tuple[Value, ...]
    # The calls of helpers that led here, outermost first.
    callers: tuple[Moment, ...]
    # What the left sides of `and` and `or` demand. Where one is a compile-time value, it acts as a guard.
    provisos: tuple[Value, ...] = ()
    # In code that Python runs at compile time: a module's, or a helper's that is no program.
    is_python: bool = False
    # The names that are surely bound when its statement starts.
    names: Mapping[str, Value] = {}


@fact_type
@dataclass(eq=False)
class Step:
    """Anything that happens at one place in a tile program."""

    at: Moment = field(repr=False)

    def __str__(self) -> str:
        return self.node.text

    @fact
    def node(self) -> PythonNode:
        """Its source."""
        return node_for(self.at.module, self.at.tree)

    @fact
    def loops(self) -> list[Loop]:
        """The loops around it, outermost first, also across helpers."""
        return list(self.at.loops)

    @fact
    def guards(self) -> list[Value]:
        """The conditions that hold where it runs."""
        return list(self.at.guards)

    @fact
    def callers(self) -> list[PythonNode]:
        """The calls of helpers that lead to it, outermost first."""
        return [node_for(caller.module, caller.tree) for caller in self.at.callers]


@fact_type
@dataclass(eq=False, repr=False, kw_only=True)
class Value(Step):
    """A scalar or a tile."""

    kind: Annotated[ValueKind, "How it is made."]
    operands: Annotated[tuple[Value, ...], "The values that it is made from."] = ()
    extents: Shape | Unknown = ()
    dtype: Annotated[ElementType, "Its element type."] = UNTYPED
    constant: Annotated[Any, "The one constant that every lane holds, or none."] = None
    name: Annotated[str | None, "The first variable that it is assigned to."] = None
    update: Annotated[Value | None, "For a value that a loop carries: what each iteration passes to the next."] = None
    access: Annotated[Access | None, "The load or gather that it is the result of."] = None
    function: Annotated[str | None, "For an elementwise value: what is computed, such as `add` or `exp`."] = None
    serial: int = 0
    # Its term, if it is a whole number that has one.
    exact: Term | None = None
    # The value that it overwrites, where a variable is assigned again.
    replaces: Value | None = None
    # Whether it is assigned to a variable that is not a compile-time one, or computed from such a constant.
    is_variable: bool = False
    # The call in the pack's table that made it.
    operation: Operation | None = None
    # Set if it, or anything that it is computed from, could not be worked out.
    cause: Unknown | None = None

    def __str__(self) -> str:
        return self.name or self.node.text

    @cached_property
    def stand_in(self) -> Atom:
        """The part that stands for it in terms, if it has no term of its own."""
        return Atom("loaded", self.serial, ref=self, label=self.name or "data")

    @fact
    def term(self) -> Term:
        """Its value as a whole number. Anything else is one part of the kind `loaded`."""
        value = self
        while value.exact is None and value.kind in ("view", "cast") and value.operands[0].exact is None:
            value = value.operands[0]
        return Term.of(value.stand_in) if value.exact is None else value.exact

    @fact
    def shape(self) -> list[Term]:
        """Its extents; an empty list for a scalar."""
        return [sure(extent) for extent in known(self.extents)]

    @fact
    def origins(self) -> list[Value]:
        """Itself, and every value that it is computed from. Addresses of loads are left out."""
        return list(cone([self], lambda value: value.kind != "load"))

    @fact
    def doubt(self) -> str | None:
        """Why it is unknown, if it depends on something that could not be worked out."""
        return None if self.cause is None else self.cause.reason

    @property
    def rank(self) -> int:
        return len(known(self.extents))

    @property
    def is_tile(self) -> bool:
        """Whether it is known to have an axis."""
        return not isinstance(self.extents, Unknown) and bool(self.extents)

    def extent(self, axis: int) -> Term | None:
        """None where the value is broadcast along the axis."""
        extents = known(self.extents)
        return None if -axis > len(extents) or extents[axis] == 1 else extents[axis]


def cone(roots: Iterable[Value], enter: Callable[[Value], bool] = lambda _: True) -> Iterator[Value]:
    """The roots and everything that they are computed from, each once."""
    seen: set[Value] = set()
    pending = list(roots)[::-1]
    while pending:
        value = pending.pop()
        if value not in seen:
            seen.add(value)
            yield value
            if enter(value):
                pending += [*([value.update] if value.update else []), *reversed(value.operands)]


def unwrapped(value: Value) -> Value:
    """Without casts and reshapes."""
    while value.kind in ("view", "cast"):
        value = value.operands[0]
    return value


@dataclass(frozen=True)
class Range:
    start: Value
    stop: Value
    step: Value
    unrolled: bool


@fact_type
@dataclass(eq=False, repr=False)
class Loop(Step):
    """A loop. Its variable is `start + step * counter`, where the counter runs from 0 to `trips`."""

    serial: int
    unrolled: Annotated[bool, "Whether the compiler unrolls it."] = False
    start: Annotated[Term | None, "The first value of its variable."] = None
    stop: Annotated[Term | None, "The bound of its variable."] = None
    step: Annotated[Term | None, "The step of its variable."] = None
    trips: Annotated[Term | None, "How often it runs."] = None
    carried: Annotated[list[Value], "The values that pass from one iteration to the next."] = field(
        default_factory=list
    )
    # A `for` has a range. A `while` has a test, which its header works out before each iteration.
    over: Range | None = None
    test: Value | None = None
    index: Value | None = None
    header: list[Step] = field(default_factory=list)
    body: list[Step] = field(default_factory=list)
    end_time: int = 0

    @fact
    def counter(self) -> Term:
        """The number of the iteration, from 0."""
        return Term.of(Atom("counter", self.serial, ref=self, label="i"))

    @property
    def controls(self) -> list[Value]:
        bounds = (self.over.start, self.over.stop, self.over.step) if self.over else ()
        return [each for each in (self.index, *bounds, self.test) if each]


@fact_type
@dataclass(eq=False, repr=False)
class Descriptor(Step):
    """A view of a tensor that is read and written in blocks."""

    base: Annotated[Value, "The pointer that it starts at."]
    tensor: Annotated[str | None, "The parameter that the pointer comes from."]
    shape_values: tuple[Value, ...] | Unknown
    stride_values: tuple[Value, ...] | Unknown
    block_values: tuple[Value, ...] | Unknown
    dtype: Annotated[ElementType, "The element type."]
    fill: float = 0.0
    name: Annotated[str | None, "The first variable that it is assigned to."] = None
    # A block pointer carries its own offsets, and is no descriptor to the rules.
    offsets: tuple[Value, ...] | None = None

    def __str__(self) -> str:
        return self.name or self.tensor or "the descriptor"

    @property
    def is_known(self) -> bool:
        lists = (self.shape_values, self.stride_values, self.block_values)
        return not any(isinstance(each, Unknown) or any(v.term.doubt is not None for v in each) for each in lists)

    @fact
    def shape(self) -> list[Term]:
        """The tensor's extents."""
        return [sure(each.term) for each in known(self.shape_values)]

    @fact
    def strides(self) -> list[Term]:
        """The tensor's strides."""
        return [sure(each.term) for each in known(self.stride_values)]

    @fact
    def block(self) -> list[Term]:
        """The block's extents."""
        return [sure(each.term) for each in known(self.block_values)]

    @fact
    def base_offset(self) -> Term:
        """What is added to the tensor's pointer."""
        return sure(self.base.term) - symbol(self.tensor or "")


@fact_type
@dataclass(eq=False, repr=False)
class Access(Step):
    """A read or a write of memory."""

    kind: Annotated[AccessKind, "`load`, `store`, `gather` or `scatter`."]
    tensor: Annotated[str | None, "The parameter that names the memory."]
    descriptor: Annotated[Descriptor | None, "None for an access through a pointer."]
    offsets: Annotated[tuple[Value, ...], "The offsets as written; for a pointer, the pointer."]
    operation: Operation
    indices: Annotated[Value | None, "The rows of a gather or a scatter."] = None
    value: Annotated[Value | None, "What is read or written."] = None
    mask: Annotated[Value | None, "The mask of an access through a pointer."] = None
    other: Annotated[Value | None, "What masked lanes read as."] = None
    block_pointer: Descriptor | None = None
    # How an atomic write combines with what is there, and the value that holds what was there.
    combine: str | None = None
    fetched: Value | None = None
    # For an access through a pointer: the names that are surely bound there; and in a helper, those at its call.
    names: Mapping[str, Value] = field(default_factory=dict)
    outer_names: Mapping[str, Value] = field(default_factory=dict)

    @fact
    def writes(self) -> bool:
        """Whether it is a store or a scatter."""
        return self.kind in ("store", "scatter")

    @property
    def address(self) -> list[Value]:
        base = [self.descriptor.base] if self.descriptor else []
        return [*base, *self.offsets, *filter(None, (self.indices,))]

    @fact
    def axes(self) -> list[Axis]:
        """Its position along each axis of the tensor, except a gather's rows. A pointer has one axis."""
        offsets = [sure(offset.term) for offset in self.offsets]
        if self.descriptor is None:
            return [Axis(self.at, self, 0, offset, None, None) for offset in offsets]
        first = int(self.indices is not None)
        extents, block = self.descriptor.shape, self.descriptor.block
        offsets += [Term.of(0)] * len(block) * first
        count = min(len(extents), len(block), len(offsets) + first)
        return [Axis(self.at, self, n, offsets[n - first], extents[n], block[n]) for n in range(first, count)]


@fact_type
@dataclass(eq=False, repr=False)
class Axis(Step):
    """Where one access stands along one axis of its tensor."""

    access: Annotated[Access, "The access."]
    position: Annotated[int, "The axis's number, from 0."]
    offset: Annotated[Term, "Where the block starts."]
    extent: Annotated[Term | None, "The tensor's extent; none for a pointer."]
    block: Annotated[Term | None, "The block's extent; none for a pointer."]

    @fact
    def can_overhang(self) -> bool:
        """Whether, for some sizes, the block reaches past the tensor's edge."""
        extent, block = self.extent, self.block
        if extent is None or block is None or block == 1:
            return False
        if self.offset.remainder(block) == 0 and extent.remainder(block) == 0:
            return False
        room = extent - self.offset - block
        if all(factor > 0 for factor in room.monomials.values()) and (
            room.value is not None or extent.remainder(block) == 0
        ):
            return False
        # A loop over whole blocks only.
        whole = [loop for loop in self.at.loops if self.offset == loop.counter * block and loop.trips is not None]
        return not any(
            loop.trips and loop.trips.kind == "floor" and loop.trips.operands == [extent, block] for loop in whole
        )


@fact_type
@dataclass(eq=False, repr=False)
class Operation(Step):
    """One call of something in the pack's `operations` table."""

    entry: Entry
    # By the names of the row's parameters.
    arguments: Mapping[str, object]
    result: Annotated[object, "What it returns: a Value, a Descriptor, a list of them, or none."] = None
    # The same arguments, with the row's `defaults`, under the names that its `roles` gives them.
    roles: Mapping[str, object] = field(default_factory=dict)
    # The values whose axes it reduces or contracts, each with those axes.
    reduced: list[tuple[Value, Axes | Unknown]] = field(default_factory=list)
    combine: Annotated[str | None, "For a reduction: `add`, `max`, ..., or `custom`."] = None
    receiver: Annotated[Value | None, "The value that it is a method of, if it is written as one."] = None

    @fact
    def name(self) -> str:
        """Its key in the table."""
        return self.entry.name

    @fact
    def kind(self) -> str:
        """Its kind in the table."""
        return self.entry.kind

    @fact
    def spec(self) -> Any:
        """Its whole row of the table."""
        return self.entry.spec

    @fact
    def input(self) -> Value | None:
        """The value that it reduces; for a dot, the first."""
        return self.reduced[0][0] if self.reduced else None


@fact_type
@dataclass(eq=False, repr=False)
class Escape(Step):
    """A read, after a loop, of a name that was first bound inside it."""

    name: Annotated[str, "The name."]
    loop: Annotated[Loop, "The loop."]


@dataclass(eq=False, repr=False)
class Assertion(Step):
    test: Value


@dataclass(eq=False, repr=False)
class Skipped(Step):
    """A statement that could not be followed. It may do anything."""

    cause: Unknown


@dataclass
class Trace:
    """Everything that one run of the interpreter saw, in order."""

    # The program itself. Each step runs where its guards hold, and a loop holds the steps of its own body.
    body: list[Step] = field(default_factory=list)
    parameters: dict[str, Value] = field(default_factory=dict)
    compile_time: set[str] = field(default_factory=set)
    values: list[Value] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    descriptors: list[Descriptor] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    assertions: list[Value] = field(default_factory=list)
    escapes: list[Escape] = field(default_factory=list)
    undefined: list[Step] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # The steps of `notes.py`.
    notes: list[Step] = field(default_factory=list)
    # What each expression, and each name that is bound, stood for. A helper's have one for each call.
    meanings: list[tuple[ast.AST, Value]] = field(default_factory=list)
    returns_value: bool = False
    # Parameters that launches set to "the block divides this size", each with that size.
    even_flags: set[tuple[str | None, Term | None]] = field(default_factory=set)

    @property
    def doubt(self) -> Unknown | None:
        """Why its lists may lack something."""
        return self.skipped[0].cause if self.skipped else None

    @property
    def known_descriptors(self) -> Sequence[Descriptor]:
        return [each for each in self.descriptors if each.is_known]
