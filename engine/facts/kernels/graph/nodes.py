"""The graph that the interpreter builds: values, loops, descriptors, accesses and calls."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from ...python.module import Module
from ...python.nodes import PythonNode, node_for
from ..dialect import UNTYPED, ElementType, Entry
from ..numbers.terms import Atom, Term

if TYPE_CHECKING:
    from ..analyses.padding import Padding
    from ..analyses.sweep import Sweep
    from ..launches.launch import Launch

Shape = tuple[Term, ...]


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
@dataclass(eq=False, repr=False)
class Value(Step):
    """A scalar or a tile."""

    kind: Annotated[str, "How it is made: `parameter`, `constant`, `load`, `elementwise`, `select`, `reduce`, `dot`..."]
    operands: Annotated[tuple[Value, ...], "The values that it is made from."] = ()
    extents: Shape | None = ()
    dtype: Annotated[ElementType, "Its element type."] = UNTYPED
    # By kind: the constant, the function, the axes, the Access, the Loop, or why it is unknown.
    detail: Any = None
    name: Annotated[str | None, "The first variable that it is assigned to."] = None
    serial: int = 0
    exact: Term | None = None
    # For a value carried round a loop: what the body leaves in it.
    update: Annotated[Value | None, "For a value that a loop carries: what each iteration passes to the next."] = None
    # The value that it overwrites, where a variable is assigned again.
    replaces: Value | None = None
    declared_compile_time: bool = False

    def __str__(self) -> str:
        return self.name or self.node.text

    @fact
    def term(self) -> Term:
        """Its value as a whole number. Anything else is one part of the kind `loaded`."""
        if self.exact is not None:
            return self.exact
        if self.kind in ("view", "cast") and self.operands[0].exact is None:
            return self.operands[0].term
        return Term.of(Atom("loaded", self.serial, ref=self, label=self.name or "data"))

    @fact
    def shape(self) -> list[Term]:
        """Its extents; an empty list for a scalar."""
        if self.extents is None:
            raise UndecidedError(self.doubt or f"the shape of `{self}` cannot be worked out")
        return list(self.extents)

    @fact
    def constant(self) -> Any:
        """The one constant that every lane holds, or none."""
        if self.kind in ("view", "cast"):
            return self.operands[0].constant
        return self.detail if self.kind == "constant" else None

    @fact
    def origins(self) -> list[Value]:
        """Itself, and every value that it is computed from. Addresses of loads are left out."""
        return list(cone([self], lambda value: value.kind != "load"))

    @fact
    def access(self) -> Access | None:
        """The load or gather that it is the result of."""
        return self.detail if self.kind == "load" else None

    @fact
    def function(self) -> str | None:
        """For an elementwise value: what is computed, such as `add` or `exp`."""
        return self.detail if self.kind == "elementwise" else None

    @fact
    def doubt(self) -> str | None:
        """Why it is unknown, if it depends on something that could not be worked out."""
        return next((value.detail for value in self.origins if value.kind == "unknown"), None)

    @fact
    def nonnegative(self) -> bool:
        """Whether its form shows that no lane is negative."""
        return _is_nonnegative(self, set())

    @fact_method
    def padding(self, axis: int | None = None) -> list[Padding]:
        """What its lanes hold past each tensor edge that an axis (or any axis) can overhang."""
        from ..analyses.padding import padding_of

        return padding_of(self, axis)

    def extent(self, axis: int) -> Term | None:
        """Along an axis counted from the right; None where the value is broadcast."""
        if self.extents is None or -axis > len(self.extents) or self.extents[axis] == 1:
            return None
        return self.extents[axis]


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


def cancelled_side(difference: Value) -> Value | None:
    """For `where(test, x, m) - m`: the side `m`, whose lanes come to zero."""
    select = difference.operands[0] if difference.function == "sub" else None
    if select is None or select.kind != "select":
        return None
    taken = difference.operands[1]
    alike = (side for side in select.operands[1:] if side.extents == taken.extents and side.dtype == taken.dtype)
    return next((side for side in alike if unwrapped(side) is unwrapped(taken)), None)


def _is_nonnegative(value: Value, assumed: set[Value]) -> bool:
    if value in assumed:
        return True
    operands = value.operands
    if value.kind == "constant":
        return isinstance(value.detail, int | float) and value.detail >= 0
    if value.kind == "carried" and value.update:
        start_is_neutral = operands[0].constant == -float("inf")
        return all(_is_nonnegative(each, assumed | {value}) for each in (*operands[start_is_neutral:], value.update))
    if value.function in ("abs", "exp", "exp2", "sqrt") or (value.function == "mul" and operands[0] is operands[1]):
        return True
    if value.function == "max":
        return any(_is_nonnegative(each, assumed) for each in operands if each not in assumed)
    if value.kind in ("view", "cast", "final", "reduce", "select") or value.function in ("add", "mul", "div", "min"):
        return all(_is_nonnegative(each, assumed) for each in operands[value.kind == "select" :])
    return False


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
    controls: tuple[Value, ...] = ()
    end_time: int = 0

    @fact
    def counter(self) -> Term:
        """The number of the iteration, from 0."""
        return Term.of(Atom("counter", self.serial, ref=self, label="i"))


@fact_type
@dataclass(eq=False, repr=False)
class Descriptor(Step):
    """A view of a tensor that is read and written in blocks."""

    base: Annotated[Value, "The pointer that it starts at."]
    tensor: Annotated[str | None, "The parameter that the pointer comes from."]
    extents: Shape | None
    stride_terms: Shape | None
    block_values: tuple[Value, ...] | None
    fill: float = 0.0
    name: Annotated[str | None, "The first variable that it is assigned to."] = None
    # A block pointer carries its own offsets, and is no descriptor to the rules.
    offsets: tuple[Value, ...] | None = None

    def __str__(self) -> str:
        return self.name or self.tensor or "the descriptor"

    def _known(self, what: str, terms: Iterable[Term] | None) -> list[Term]:
        if terms is None:
            raise UndecidedError(f"the {what} of `{self}` cannot be worked out: build it in the kernel, from lists")
        return list(terms)

    @fact
    def shape(self) -> list[Term]:
        """The tensor's extents."""
        return self._known("shape", self.extents)

    @fact
    def strides(self) -> list[Term]:
        """The tensor's strides."""
        return self._known("strides", self.stride_terms)

    @fact
    def block(self) -> list[Term]:
        """The block's extents."""
        return self._known("block", None if self.block_values is None else [each.term for each in self.block_values])

    @fact
    def dtype(self) -> ElementType:
        """The element type."""
        cast = next((each for each in self.base.origins if each.kind == "cast" and each.detail == "pointer"), None)
        return cast.dtype if cast else ElementType(None, (self.tensor or "?",))

    @fact
    def base_offset(self) -> Term:
        """What is added to the tensor's pointer."""
        return self.base.term - Term.of(Atom("symbol", self.tensor or ""))


@fact_type
@dataclass(eq=False, repr=False)
class Access(Step):
    """A read or a write of memory."""

    kind: Annotated[str, "`load`, `store`, `gather` or `scatter`."]
    tensor: Annotated[str | None, "The parameter that names the memory."]
    descriptor: Annotated[Descriptor | None, "None for an access through a pointer."]
    offsets: Annotated[tuple[Value, ...], "The offsets as written; for a pointer, the pointer."]
    indices: Annotated[Value | None, "The rows of a gather or a scatter."] = None
    value: Annotated[Value | None, "What is read or written."] = None
    mask: Annotated[Value | None, "The mask of an access through a pointer."] = None
    other: Annotated[Value | None, "What masked lanes read as."] = None
    # How an atomic write combines with what is there.
    combine: str | None = None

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
        descriptor = self.descriptor
        if descriptor is None:
            return [Axis(self.at, self, 0, offset.term, None, None) for offset in self.offsets]
        first = int(self.indices is not None)
        extents, block = descriptor.shape, descriptor.block
        offsets = [offset.term for offset in self.offsets] + [Term.of(0)] * len(block) * first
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

    @fact_method
    def sweep(self, launch: Launch | None = None) -> Sweep | None:
        """What all programs together reach along this axis: with a launch's numbers, or else with small sizes that
        nothing divides. None if that cannot be played through."""
        from ..analyses.sweep import sweep

        return sweep(self, launch)


@fact_type
@dataclass(eq=False, repr=False)
class Operation(Step):
    """One call of something in the pack's `operations` table."""

    entry: Entry
    arguments: dict[str, Any]
    result: Annotated[Any, "What it returns: a Value, a Descriptor, a list of them, or none."] = None
    # The values whose axes it reduces or contracts, each with those axes.
    reduced: list[tuple[Value, tuple[int, ...] | None]] = field(default_factory=list)
    # The same for the axes that a scan runs along.
    scanned: list[tuple[Value, tuple[int, ...] | None]] = field(default_factory=list)
    combine: Annotated[str | None, "For a reduction: `add`, `max`, ..., or `custom`."] = None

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

    @fact_method
    def arg(self, name: str) -> Any:
        """An argument by name, however it was passed: a Value, a Descriptor, a list of them, or none."""
        return only_facts(self.arguments.get(name))

    @fact
    def input(self) -> Value | None:
        """The value that it reduces; for a dot, the first."""
        return self.reduced[0][0] if self.reduced else None

    @fact
    def padding(self) -> list[Padding]:
        """What padded lanes contribute along the axes that it reduces; for a dot, their products."""
        from ..analyses.padding import contributions

        return contributions(self)


def only_facts(value: Any) -> Any:
    if isinstance(value, tuple) and type(value) is tuple:
        return [only_facts(item) for item in value]
    return value if isinstance(value, Value | Descriptor | ElementType) else None


@fact_type
@dataclass(eq=False, repr=False)
class Escape(Step):
    """A read, after a loop, of a name that was first bound inside it."""

    name: Annotated[str, "The name."]
    loop: Annotated[Loop, "The loop."]


@dataclass
class Trace:
    """Everything that one run of the interpreter saw, in order."""

    parameters: dict[str, Value] = field(default_factory=dict)
    values: list[Value] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    descriptors: list[Descriptor] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    assertions: list[Value] = field(default_factory=list)
    escapes: list[Escape] = field(default_factory=list)
    # Parameters that launches set to "the block divides this size", each with that size.
    even_flags: set[tuple[str | None, Term | None]] = field(default_factory=set)
    sweeps: dict[Any, Any] = field(default_factory=dict)
