"""Makes values, and works out each one's shape, element type and term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ..dialect import UNTYPED, Dialect, ElementType
from ..numbers import operators, terms
from ..numbers.terms import ONE, Term
from .nodes import Moment, Operation, Plain, Shape, Skipped, Step, Value
from .things import Choice, Imported, Thing
from .values import (
    AxisSources,
    Cast,
    Constant,
    Elementwise,
    Opaque,
    Parameter,
    Select,
    Size,
    Type,
    Unfollowed,
    View,
    element_type,
)

V = TypeVar("V", bound=Value)


def broadcast(shapes: Sequence[Shape | Unknown]) -> Shape | Unknown:
    result: list[Term] = []
    for shape in shapes:
        if isinstance(shape, Unknown):
            return shape
        result = [*[ONE] * (len(shape) - len(result)), *result]
        for axis in range(-len(shape), 0):
            if result[axis] == 1:
                result[axis] = shape[axis]
    return tuple(result)


def pointer_base(value: Value) -> str | None:
    """The parameter that a pointer is computed from: the leftmost one that is only added to."""
    pending, seen = [value], set()
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Parameter) and value.name not in value.at.trace.compile_time:
            return value.name
        if value.access and not pending and value.access.tensor:
            return f"*{value.access.tensor}"
        if value.kind in ("view", "cast", "carried", "final") or value.function in ("add", "sub"):
            pending += reversed(value.operands)
        elif isinstance(value, Select):
            pending += reversed(value.operands[1:])
    return None


class Builder:
    def __init__(self, dialect: Dialect, at: Moment) -> None:
        self.dialect = dialect
        self.at = at
        self.trace = at.trace
        self.body = at.trace.body
        self.operation: Operation | None = None
        self.boolean = dialect.sized(1, False)
        self.integer = dialect.sized(32, False)
        self.single = dialect.sized(32, True)

    @contextmanager
    def writing_to(self, body: list[Step]) -> Iterator[None]:
        outer, self.body = self.body, body
        yield
        self.body = outer

    @contextmanager
    def guarded_by(self, guard: Value) -> Iterator[None]:
        guards = self.at.guards
        self.at = self.at._replace(guards=(*guards, guard))
        yield
        self.at = self.at._replace(guards=guards)

    def make(self, cls: type[V], *operands: Value, exact: Term | Unknown | None = None, **fields: Any) -> V:
        if len(self.trace.values) + self.at.time > limits.ANALYSIS_STEPS:
            raise UndecidedError(f"following the program passed the limit of {limits.ANALYSIS_STEPS:,} steps")
        value = cls(self.at, operands=operands, serial=len(self.trace.values), operation=self.operation, **fields)
        if isinstance(exact, Unknown):
            value.stand_in.doubt = self.doubt(exact.reason)
        else:
            value.exact = exact
        self.trace.values.append(value)
        self.body.append(value)
        return value

    def constant(self, constant: Plain) -> Constant:
        exact = Term.of(int(constant)) if isinstance(constant, int) else terms.literal(constant)
        return self.make(Constant, constant=constant, exact=exact)

    def size(self, term: Term) -> Value:
        return self.make(Size, exact=term) if term.value is None else self.constant(term.value)

    def type(self, element: ElementType, of: Value | None = None, *, is_pointer: bool = False) -> Type:
        exact = terms.symbol(f"type:{element}") if element.tensors else terms.literal(str(element))
        return self.make(Type, element=element, of=of, is_pointer=is_pointer, exact=exact)

    def doubt(self, reason: str) -> Unknown:
        return Unknown(f"{reason} (line {getattr(self.at.tree, 'lineno', 1)})")

    def unknown(self, why: str | Unknown, *operands: Thing) -> Value:
        cause = why if isinstance(why, Unknown) else self.doubt(why)
        return self.make(
            Unfollowed, *(each for each in operands if isinstance(each, Value)), extents=cause, cause=cause
        )

    def skip(self, why: str | Unknown) -> None:
        self.trace.skipped.append(Skipped(self.at, why if isinstance(why, Unknown) else self.doubt(why)))
        self.body.append(self.trace.skipped[-1])

    def value(self, thing: Thing | Plain) -> Value:
        """Whatever an expression gave, where a scalar or a tile is needed."""
        if isinstance(thing, Value):
            return thing
        if thing is None or isinstance(thing, int | float | str):
            return self.constant(thing)
        spelling = f"`{thing.dotted}`" if isinstance(thing, Imported) else "this expression"
        return self.unknown(f"{spelling} is not a value that can be worked out")

    def elementwise(self, function: str, *things: Thing | Plain) -> Value:
        operands = [self.value(thing) for thing in things]
        if function in operators.OPERATORS and all(isinstance(each, Constant) for each in operands):
            constants, is_variable = [each.constant for each in operands], any(each.is_variable for each in operands)
            # Python would round down, and the hardware rounds toward zero.
            is_negative = any(isinstance(each, int | float) and each < 0 for each in constants)
            if not (is_variable and is_negative and function in ("floordiv", "mod")):
                folded = self.constant(operators.on_lanes(function, constants))
                folded.is_variable = is_variable
                return folded
        dtype = self._promoted(operands)
        is_test = function in operators.COMPARISONS or function == "not"
        is_whole = _are_whole(operands, dtype)
        meaning = "not" if function == "invert" and dtype == self.boolean else function
        exact = operators.on_terms(meaning, [self._term(each) for each in operands]) if is_whole else None
        if not is_test and not is_whole and not dtype.tensors and not dtype.floating and dtype.known:
            dtype = self.single
        # A run-time number is a 32-bit integer or float, and the quotient of either is a 32-bit float.
        if function == "div" and dtype == UNTYPED and any(map(_is_passed_at_run_time, operands)):
            dtype = self.single
        extents = broadcast([each.extents for each in operands])
        dtype = self.boolean if is_test else dtype
        return self.make(Elementwise, *operands, extents=extents, dtype=dtype, function=function, exact=exact)

    def _term(self, value: Value) -> Term:
        return terms.truth(value.term) if value.dtype == self.boolean else value.term

    def _promoted(self, operands: Sequence[Value]) -> ElementType:
        dtype = UNTYPED
        for operand in operands:
            dtype = dtype.promoted(operand.dtype)
        return dtype

    def all_of(self, tests: Sequence[Value]) -> Value:
        result = tests[0] if tests else self.constant(True)
        for test in tests[1:]:
            result = self.elementwise("and", self.as_test(result), self.as_test(test))
        return result

    def as_test(self, value: Value) -> Value:
        if isinstance(value, Constant):
            return self.constant(bool(value.constant))
        return value if value.dtype == self.boolean else self.elementwise("ne", value, False)

    def select(self, test: Value, chosen: Value, otherwise: Value, *, is_merge: bool = False) -> Value:
        if is_merge and (chosen is otherwise or isinstance(test, Constant)):
            return chosen if chosen is otherwise or test.constant else otherwise
        sides, holds = (chosen, otherwise), terms.truth(test.term)
        dtype = self._promoted(sides)
        exact = None
        if _are_whole(sides, dtype):
            exact = operators.manageable(terms.compute("select", holds, *map(self._term, sides)))
        if is_merge:
            extents = _either(holds, chosen.extents, otherwise.extents)
        else:
            extents = broadcast([each.extents for each in (test, *sides)])
        return self.make(Select, test, *sides, extents=extents, dtype=dtype, exact=exact, is_merge=is_merge)

    def merged(self, test: Value, chosen: Thing, otherwise: Thing) -> Thing:
        """What a name holds after an `if`. One that a side leaves unbound holds what the other side gave it."""
        if chosen is otherwise or chosen is None or otherwise is None:
            return otherwise if chosen is None else chosen
        if isinstance(chosen, Value) and isinstance(otherwise, Value):
            return self.select(test, chosen, otherwise, is_merge=True)
        if isinstance(chosen, tuple) and isinstance(otherwise, tuple) and len(chosen) == len(otherwise):
            return tuple(self.merged(test, *pair) for pair in zip(chosen, otherwise, strict=True))
        conditions: dict[Thing, Value] = {}
        for guard, side in ((test, chosen), (self.elementwise("not", test), otherwise)):
            options = side.options if isinstance(side, Choice) else ((guard, side),)
            for inner, option in options:
                condition = guard if inner is guard else self.all_of([guard, inner])
                if option in conditions:
                    condition = self.elementwise("or", self.as_test(conditions[option]), self.as_test(condition))
                conditions[option] = condition
        return chosen if len(conditions) == 1 else Choice(tuple((when, each) for each, when in conditions.items()))

    def cast(
        self, operand: Value, to: Value, purpose: Literal["convert", "reinterpret", "fill", "pointer"] = "convert"
    ) -> Value:
        dtype = element_type(to)
        if dtype is None:
            return self.unknown("a cast's type cannot be worked out", operand)
        exact = None if dtype.floating else operand.exact
        fields = {"extents": operand.extents, "dtype": dtype, "constant": operand.constant}
        return self.make(Cast, operand, to=to, purpose=purpose, exact=exact, **fields)

    def view(
        self,
        how: Literal["broadcast", "rearrange", "reshape"],
        operand: Value,
        extents: Shape | Unknown,
        sources: AxisSources = (),
    ) -> Value:
        exact = None if isinstance(extents, Unknown) else operand.exact
        if exact is not None and exact.uses("lane"):
            moved = {axes[0]: index - len(sources) for index, axes in enumerate(sources) if len(axes) == 1}
            regrouped = len(moved) != sum(map(len, sources))
            renamed = exact.substitute(
                lambda a: terms.lane(moved[a.ref]) if a.kind == "lane" and a.ref in moved else None
            )
            exact = None if regrouped else renamed
        fields = {"extents": extents, "dtype": operand.dtype, "constant": operand.constant}
        return self.make(View, operand, how=how, sources=sources, exact=exact, **fields)

    def rearranged(self, operand: Value, order: Sequence[int | None]) -> Value:
        """`order` has, for each new axis, the old one counted from the left, or None for a new unit axis."""
        old = operand.extents
        if isinstance(old, Unknown):
            return self.view("rearrange", operand, old)
        if any(axis is not None and not -len(old) <= axis < len(old) for axis in order):
            return self.view("rearrange", operand, self.doubt(f"`{operand}` has no such axis"))
        extents = tuple(ONE if axis is None else old[axis] for axis in order)
        sources = tuple(() if axis is None else (axis % len(old) - len(old),) for axis in order)
        return self.view("rearrange", operand, extents, sources)

    def reshaped(self, operand: Value, extents: Shape | Unknown) -> Value:
        """Axes that keep their extent at either end keep their identity. Those between are regrouped."""
        if isinstance(extents, Unknown):
            return self.view("reshape", operand, extents)
        if isinstance(operand.extents, Unknown):
            return self.make(Opaque, operand, extents=extents, dtype=operand.dtype, label="reshape")
        old = [axis for axis in range(-len(operand.extents), 0) if operand.extents[axis] != 1]
        new = [index for index, extent in enumerate(extents) if extent != 1]
        sources: list[tuple[int, ...]] = [()] * len(extents)
        for end in (0, -1):
            while old and new and (operand.extents[old[end]] == extents[new[end]] or len(old) == len(new) == 1):
                sources[new.pop(end)] = (old.pop(end),)
        for index in new:
            sources[index] = tuple(old)
        return self.view("reshape", operand, extents, tuple(sources))


def _is_passed_at_run_time(value: Value) -> bool:
    trace = value.at.trace
    return any(name in trace.parameters and name not in trace.compile_time for name in value.term.symbols)


def _are_whole(operands: Sequence[Value], dtype: ElementType) -> bool:
    return not dtype.floating and not any(isinstance(each.constant, float) for each in operands)


def _either(test: Term, chosen: Shape | Unknown, otherwise: Shape | Unknown) -> Shape | Unknown:
    """The extents after an `if`. A scalar on one side, such as `0.0` or `None`, stands for a tile like the other."""
    if isinstance(chosen, Unknown) or isinstance(otherwise, Unknown) or len(chosen) != len(otherwise):
        return broadcast([chosen, otherwise])
    extents = []
    for pair in zip(chosen, otherwise, strict=True):
        extent = operators.manageable(terms.compute("select", test, *pair))
        if isinstance(extent, Unknown):
            return extent
        # A side that is broadcast along the axis has no lanes of its own there.
        extents.append(pair[0] * pair[1] if ONE in pair else extent)
    return tuple(extents)
