"""Makes values, and works out each one's shape, element type and term."""

from __future__ import annotations

from typing import Any

from ..dialect import UNTYPED, Dialect, ElementType
from ..numbers import operators, terms
from ..numbers.terms import ONE, Atom, Term
from .nodes import Moment, Shape, Value

# For each axis of a view, counted from the left: the operand's axes that it is made of, counted from the right.
AxisSources = tuple[tuple[int, ...], ...]


def broadcast(shapes: list[Shape | None]) -> Shape | None:
    result: list[Term] = []
    for shape in shapes:
        if shape is None:
            return None
        result = [*[ONE] * (len(shape) - len(result)), *result]
        for axis in range(-len(shape), 0):
            if result[axis] == 1:
                result[axis] = shape[axis]
    return tuple(result)


def pointer_base(value: Value) -> str | None:
    """The parameter that a pointer is computed from: the leftmost one that is only added to."""
    pending = [value]
    while pending:
        value = pending.pop()
        if value.kind == "parameter" and not value.declared_compile_time:
            return value.name
        if value.kind == "load" and not pending and value.detail.tensor:
            return f"*{value.detail.tensor}"
        if value.kind in ("view", "cast", "carried", "final") or value.function in ("add", "sub"):
            pending += reversed(value.operands)
        elif value.kind == "select":
            pending += reversed(value.operands[1:])
    return None


class Builder:
    def __init__(self, dialect: Dialect, at: Moment) -> None:
        self.dialect = dialect
        self.at = at
        self.trace = at.trace
        self.boolean = dialect.sized(1, False)
        self.integer = dialect.sized(32, False)
        self.single = dialect.sized(32, True)

    def make(self, kind: str, *operands: Value, **fields: Any) -> Value:
        value = Value(self.at, kind, operands, serial=len(self.trace.values), **fields)
        self.trace.values.append(value)
        return value

    def constant(self, detail: Any) -> Value:
        exact = Term.of(detail) if isinstance(detail, int) else terms.literal(detail)
        return self.make("constant", detail=detail, exact=exact)

    def index(self, kind: str, atom: Atom, *operands: Value) -> Value:
        return self.make(kind, *operands, exact=Term.of(atom), dtype=self.integer)

    def unknown(self, reason: str, *operands: Any) -> Value:
        inputs = [each for each in operands if isinstance(each, Value)]
        return self.make(
            "unknown", *inputs, extents=None, detail=f"{reason} (line {getattr(self.at.tree, 'lineno', 1)})"
        )

    def value(self, thing: Any) -> Value:
        """Whatever an expression gave, where a scalar or a tile is needed."""
        if isinstance(thing, Value):
            return thing
        if thing is None or isinstance(thing, int | float | str):
            return self.constant(thing)
        if isinstance(thing, ElementType):
            return self.make(
                "type",
                exact=terms.symbol(f"type:{thing}") if thing.tensors else terms.literal(str(thing)),
                detail=thing,
            )
        return self.unknown(f"`{getattr(thing, 'dotted', 'this expression')}` is not a value that can be worked out")

    def elementwise(self, function: str, *things: Any) -> Value:
        operands = [self.value(thing) for thing in things]
        if function in operators.OPERATORS and all(each.kind == "constant" for each in operands):
            numbers = [each.detail for each in operands]
            if function == "invert" and type(numbers[0]) is int:
                return self.constant(~numbers[0])
            result = operators.on_lanes(function, numbers)
            whole = function == "pow" and all(isinstance(n, int) for n in numbers) and 1 <= result < 1e18
            return self.constant(int(result) if whole else result)
        dtype = self._promoted(operands)
        is_test = function in operators.COMPARISONS or function == "not"
        whole_numbers = not dtype.floating and not any(isinstance(each.constant, float) for each in operands)
        given = [terms.truth(each.term) if each.dtype == self.boolean else each.term for each in operands]
        meaning = "not" if function == "invert" and dtype == self.boolean else function
        exact = operators.on_terms(meaning, given) if whole_numbers else None
        exact = exact if isinstance(exact, Term) else None
        if not is_test and not whole_numbers and not dtype.tensors and not dtype.floating and dtype.known:
            dtype = self.single
        extents = broadcast([each.extents for each in operands])
        dtype = self.boolean if is_test else dtype
        return self.make("elementwise", *operands, extents=extents, dtype=dtype, detail=function, exact=exact)

    def _promoted(self, operands: list[Value]) -> ElementType:
        dtype = UNTYPED
        for operand in operands:
            dtype = dtype.promoted(operand.dtype)
        return dtype

    def select(self, test: Value, chosen: Value, otherwise: Value, *, branch: bool = False) -> Value:
        """`branch` marks the merge of an `if`, where only one side is ever computed."""
        if chosen is otherwise or (branch and test.kind == "constant"):
            return chosen if chosen is otherwise or test.detail else otherwise
        dtype = self._promoted([chosen, otherwise])
        whole = not dtype.floating and not any(isinstance(each.constant, float) for each in (chosen, otherwise))
        exact = terms.compute("select", terms.truth(test.term), chosen.term, otherwise.term) if whole else None
        extents = broadcast([each.extents for each in ((chosen, otherwise) if branch else (test, chosen, otherwise))])
        exact = exact if exact is not None and isinstance(operators.manageable(exact), Term) else None
        return self.make("select", test, chosen, otherwise, extents=extents, dtype=dtype, exact=exact, detail=branch)

    def cast(self, operand: Value, dtype: ElementType, detail: str | None = None) -> Value:
        exact = None if dtype.floating else operand.exact
        return self.make("cast", operand, extents=operand.extents, dtype=dtype, exact=exact, detail=detail)

    def view(self, operand: Value, extents: Shape | None, sources: AxisSources = ()) -> Value:
        exact = operand.exact if extents is not None else None
        if exact is not None and exact.uses("lane"):
            moved = {axes[0]: index - len(sources) for index, axes in enumerate(sources) if len(axes) == 1}
            regrouped = len(moved) != sum(map(len, sources))
            renamed = exact.substitute(
                lambda a: terms.lane(moved[a.ref]) if a.kind == "lane" and a.ref in moved else None
            )
            exact = None if regrouped else renamed
        return self.make("view", operand, extents=extents, dtype=operand.dtype, detail=sources, exact=exact)

    def rearranged(self, operand: Value, order: list[int | None]) -> Value:
        """`order` has, for each new axis, the old one counted from the left, or None for a new unit axis."""
        old = operand.extents
        if old is None or any(axis is not None and not -len(old) <= axis < len(old) for axis in order):
            return self.view(operand, None)
        extents = tuple(ONE if axis is None else old[axis] for axis in order)
        return self.view(operand, extents, tuple(() if a is None else (a % len(old) - len(old),) for a in order))

    def reshaped(self, operand: Value, extents: Shape | None) -> Value:
        """Axes that keep their extent at either end keep their identity. Those between are regrouped."""
        if operand.extents is None or extents is None:
            return (
                self.view(operand, None)
                if extents is None
                else self.make("opaque", operand, extents=extents, dtype=operand.dtype, detail="reshape")
            )
        old = [axis for axis in range(-len(operand.extents), 0) if operand.extents[axis] != 1]
        new = [index for index, extent in enumerate(extents) if extent != 1]
        sources: list[tuple[int, ...]] = [()] * len(extents)
        for end in (0, -1):
            while old and new and (operand.extents[old[end]] == extents[new[end]] or len(old) == len(new) == 1):
                sources[new.pop(end)] = (old.pop(end),)
        for index in new:
            sources[index] = tuple(old)
        return self.view(operand, extents, tuple(sources))
