"""The kinds of value. Each class holds what an analysis or an execution needs beyond the operands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rulecheck.dsl.vocabulary import fact_of

from ..dialect import ElementType
from .nodes import Axes, Descriptor, Loop, Operation, Step, Value, ValueKind, cone, unwrapped

# For each axis of a view, counted from the left: the operand's axes that it is made of.
AxisSources = tuple[Axes, ...]


@dataclass(eq=False, repr=False, kw_only=True)
class Parameter(Value):
    kind: ValueKind = "parameter"


@dataclass(eq=False, repr=False, kw_only=True)
class Constant(Value):
    kind: ValueKind = "constant"


@dataclass(eq=False, repr=False, kw_only=True)
class Type(Value):
    """An element type as a compile-time value: a named one, or the type `of` another value."""

    kind: ValueKind = "type"
    element: ElementType
    of: Value | None = None
    is_pointer: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class Size(Value):
    """A number that its term gives, such as a tile's extent."""

    kind: ValueKind = "size"


@dataclass(eq=False, repr=False, kw_only=True)
class Trips(Value):
    """How often a loop has run."""

    kind: ValueKind = "size"
    loop: Loop


@dataclass(eq=False, repr=False, kw_only=True)
class ProgramId(Value):
    kind: ValueKind = "program_id"
    axis: int | str
    # The parameter that lists each program's position, where the grid does not give it.
    table: Value | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class ProgramCount(Value):
    kind: ValueKind = "program_count"
    axis: int | str


@dataclass(eq=False, repr=False, kw_only=True)
class Counter(Value):
    kind: ValueKind = "counter"
    loop: Loop


@dataclass(eq=False, repr=False, kw_only=True)
class Lanes(Value):
    """Consecutive whole numbers, from its operand on."""

    kind: ValueKind = "lanes"


@dataclass(eq=False, repr=False, kw_only=True)
class Elementwise(Value):
    kind: ValueKind = "elementwise"
    function: str
    # For a name that grows in a loop: what each iteration adds. The type follows that, and not the counter.
    step: Value | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Select(Value):
    """Its operands are the test, the chosen side and the other."""

    kind: ValueKind = "select"
    # The merge of an `if`, where only one side is ever computed.
    is_merge: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class Cast(Value):
    kind: ValueKind = "cast"
    # The value that gives the type.
    to: Value
    purpose: Literal["convert", "reinterpret", "fill", "pointer"] = "convert"


@dataclass(eq=False, repr=False, kw_only=True)
class View(Value):
    """The same elements under other extents."""

    kind: ValueKind = "view"
    how: Literal["broadcast", "rearrange", "reshape"]
    sources: AxisSources = ()


class Combiner(NamedTuple):
    """A user's function of two accumulated values, each of which may have several parts."""

    left: tuple[Value, ...]
    right: tuple[Value, ...]
    body: list[Step]
    results: tuple[Value, ...]


@dataclass(eq=False, repr=False, kw_only=True)
class Combined(Value):
    """An input of a combiner."""

    kind: ValueKind = "combined"


@dataclass(eq=False, repr=False, kw_only=True)
class Combination(Value):
    """Lanes combined along some axes. A combiner takes all of `inputs` together, and this is its result at `part`."""

    combine: str
    axes: Axes
    inputs: tuple[Value, ...]
    part: int = 0
    combiner: Combiner | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Reduce(Combination):
    kind: ValueKind = "reduce"
    keep_dims: bool = False
    gives_index: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class Scan(Combination):
    kind: ValueKind = "opaque"
    reverse: bool = False

    @property
    def label(self) -> str:
        return f"{'reversed ' * self.reverse}running {self.combine}"


@dataclass(eq=False, repr=False, kw_only=True)
class Dot(Value):
    kind: ValueKind = "dot"


@dataclass(eq=False, repr=False, kw_only=True)
class Opaque(Value):
    """One result of an operation that the analyses do not see through."""

    kind: ValueKind = "opaque"
    label: str
    part: int = 0


@dataclass(eq=False, repr=False, kw_only=True)
class Load(Value):
    kind: ValueKind = "load"


@dataclass(eq=False, repr=False, kw_only=True)
class Carried(Value):
    """Its operand in a loop's first iteration, and its `update` in each later one."""

    kind: ValueKind = "carried"
    loop: Loop


@dataclass(eq=False, repr=False, kw_only=True)
class Final(Value):
    """What a name holds after a loop. Its operand is what the last iteration left, if there was one."""

    kind: ValueKind = "final"
    loop: Loop
    # None for a name that was first bound inside the loop.
    carried: Carried | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Unfollowed(Value):
    """Something that could not be worked out. Its `cause` says why."""

    kind: ValueKind = "unknown"


def element_type(value: Value) -> ElementType | None:
    """The type that a compile-time value names, if it can name one."""
    if isinstance(value, Type):
        return value.element
    if isinstance(value, Carried | Final) or (isinstance(value, Select) and value.is_merge):
        named = cone([value], lambda each: isinstance(each, Carried | Final | Select))
        sides = [each.element for each in named if isinstance(each, Type)]
        for side in sides[1:]:
            sides[0] = sides[0].promoted(side)
        if sides:
            return sides[0]
    return None if isinstance(value, Constant | Unfollowed) else ElementType(None, (str(value),))


def cancelled_side(difference: Value) -> Value | None:
    """For `where(test, x, m) - m`: the side `m`, whose lanes come to zero."""
    select = difference.operands[0] if difference.function == "sub" else None
    if not isinstance(select, Select):
        return None
    taken = difference.operands[1]
    alike = (side for side in select.operands[1:] if side.extents == taken.extents and side.dtype == taken.dtype)
    return next((side for side in alike if unwrapped(side) is unwrapped(taken)), None)


def for_rules(thing: object) -> Any:
    """What rules see of an argument or a result."""
    if isinstance(thing, tuple):
        return [for_rules(item) for item in thing]
    if isinstance(thing, Type):
        return None if thing.is_pointer else thing.element
    return thing if isinstance(thing, Value | Descriptor) else None


@fact_of(Operation)
def arg(operation: Operation, name: str) -> Any:
    """An argument by name, however it was passed: a Value, a Descriptor, a list of them, or none."""
    return for_rules(operation.arguments.get(name))
