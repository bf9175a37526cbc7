"""What the compiler knows of each value under one launch: its shape, its type, and whether it is a constant.

The graph merges both sides of every `if`. Here a compile-time test takes one side, and what it leaves open is none.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from typing import Annotated

from rulecheck.dsl.values import Unknown
from rulecheck.dsl.vocabulary import fact, fact_type

from ..dialect import Scalar
from ..graph.building import broadcast, pointer_base
from ..graph.nodes import Shape, Trace, Value
from ..graph.values import Carried, Cast, Counter, Elementwise, Final, Reduce, Select, Trips, Type
from ..launches.launch import Launch
from ..numbers import operators, terms
from .promotion import Promotion, Scalars

_TESTS = (*operators.COMPARISONS, "not")
# The functions whose result has the common type of their operands.
_ARITHMETIC = ("add", "sub", "mul", "div", "floordiv", "ceildiv", "mod", "neg", "abs", "min", "max")
_BITWISE = ("and", "or", "xor", "invert", "shl", "shr")


@fact_type
@dataclass(frozen=True)
class Form:
    """What the compiler knows of a value under one launch."""

    value: Annotated[Value, "The value."]
    shape: Annotated[Shape | None, "Its extents, with the launch's values put in; none if they are not sure."]
    scalars: Scalars
    is_constant: Annotated[bool | None, "Whether it is a compile-time value; none if that is not sure."]
    may_point: bool = False

    @fact
    def types(self) -> list[Scalar]:
        """Each element type that it may have."""
        return sorted(self.scalars, key=lambda each: (each.rank, each.name))

    @fact
    def size(self) -> int | None:
        """The number of its elements, if the launch settles it."""
        return None if self.shape is None else reduce(lambda a, b: a * b, self.shape, terms.ONE).value


class Forms:
    def __init__(self, trace: Trace, launch: Launch, types: Promotion) -> None:
        self.trace, self.launch, self.types = trace, launch, types
        # Any other function may be a helper of another file, whose parameters may be anything.
        self.is_kernel = launch.node is not None or (
            not trace.returns_value and any(each.kind == "program_id" for each in trace.operations)
        )
        self._tensors = {each.tensor for each in trace.accesses} | {each.tensor for each in trace.descriptors}
        self._known: dict[Value, Form] = {}
        # In order, so that no operand is far to seek.
        for value in trace.values:
            self.of(value)

    def of(self, value: Value) -> Form:
        if value not in self._known:
            form = self._form(value)
            if form.is_constant is not False and value.is_variable:
                form = self._as_variable(form)
            self._known[value] = replace(form, scalars=self.types.any) if form.may_point else form
        return self._known[value]

    def extents(self, extents: Shape | Unknown) -> Shape | None:
        if isinstance(extents, Unknown) or not self.is_kernel or any(each.doubt is not None for each in extents):
            return None
        return tuple(map(self.launch.settle, extents))

    def _anything(self, value: Value) -> Form:
        return Form(value, None, self.types.any, None, may_point=True)

    def _as_variable(self, form: Form) -> Form:
        """A plain assignment turns a number into a run-time value. Types and `None` stay as they are."""
        value = form.value
        if value.kind == "type" or (value.kind == "constant" and not isinstance(value.constant, int | float)):
            return form
        is_own = value.name is None or isinstance(value.at.module.parents.get(value.at.tree), ast.Assign)
        is_number = value.kind in ("constant", "size", "elementwise") and form.shape is not None
        return replace(form, is_constant=False if is_own and is_number else None)

    def _form(self, value: Value) -> Form:
        types = self.types
        match value:
            case Type():
                return Form(value, (), self._named_by(value), True)
            case Counter(loop=loop) | Trips(loop=loop):
                stop = self.of(loop.over.stop).scalars & types.whole if loop.over else types.whole
                return Form(value, (), types.common(types.integer, stop or types.whole), loop.unrolled)
            case Carried() | Final():
                return self._in_loop(value)
            case Select(is_merge=True):
                return self._merged(value)
            case Elementwise() | Select():
                return self._elementwise(value)
        match value.kind:
            case "parameter":
                return self._parameter(value)
            case "constant":
                return Form(value, None if value.constant is None else (), types.of_literal(value.constant), True)
            case "size":
                return Form(value, (), types.integer, True)
            case "program_id" | "program_count" | "lanes":
                return Form(value, self.extents(value.extents), types.integer, False)
            case "unknown" | "combined":
                return self._anything(value)
        is_block = value.access is not None and (value.access.descriptor or value.access.block_pointer) is not None
        is_sure = is_block or all(self.of(each).shape is not None for each in value.operands)
        shape = self.extents(value.extents) if is_sure else None
        if value.kind == "view" and shape is None and self.of(value.operands[0]).is_constant is not False:
            # It may be an item of a list.
            return self._anything(value)
        return Form(value, shape, self._scalars(value), False, self._may_point(value))

    def _may_point(self, value: Value) -> bool:
        if isinstance(value, Cast):
            return value.purpose == "pointer" or self.of(value.to).scalars == self.types.any
        return value.kind in ("view", "opaque") and self.of(value.operands[0]).may_point

    def _scalars(self, value: Value) -> Scalars:
        types, operation = self.types, value.operation
        if isinstance(value, Cast):
            return self.of(value.to).scalars
        if value.access:
            block = value.access.descriptor or value.access.block_pointer
            return self._pointee(block.base if block else value.access.offsets[0])
        first = self.of(value.operands[0]).scalars if value.operands else types.any
        if operation and operation.kind in ("reduce", "dot") and operation.roles.get("dtype") is not None:
            return types.any
        if isinstance(value, Reduce) and value.gives_index:
            return types.integer
        if operation and operation.kind == "reduce":
            row = types.combinations.get(operation.combine)
            return first | types.widened(first, row.get("widens", ())) if row else types.any
        if value.kind == "dot":
            return types.widened(first, [each.name for each in first if each.bits < 32])
        return first if value.kind == "view" else types.any

    def _pointee(self, pointer: Value) -> Scalars:
        scalar = self.launch.types.get(pointer_base(pointer) or "")
        if scalar is None or any(self._changes_target(each) for each in pointer.origins):
            return self.types.any
        return frozenset([scalar])

    def _changes_target(self, value: Value) -> bool:
        return isinstance(value, Cast | Select) and self._known.get(value, self._anything(value)).may_point

    def _named_by(self, named: Type) -> Scalars:
        if named.of is None:
            return frozenset([named.element.known]) if named.element.known else self.types.any
        model = self.of(named.of)
        return self._pointee(named.of) if model.may_point else model.scalars

    def _parameter(self, value: Value) -> Form:
        name, launch, types = value.name or "", self.launch, self.types
        given, number, listed = launch.given.get(name), launch.number(value.term), launch.types.get(name)
        if name in self.trace.compile_time or name in launch.constants:
            plain = given if isinstance(given, int | float) or number is None else number
            is_type = listed is not None and isinstance(given, str)
            return Form(value, (), frozenset([listed]) if listed and is_type else types.of_literal(plain), True)
        # The compiler makes a constant of a 1, and of whatever is no number or tensor.
        is_special = name in launch.given and (given is None or isinstance(given, str | tuple | list))
        if not self.is_kernel or (is_special and listed is None):
            return self._anything(value)
        is_constant = None if number == 1 else False
        if name in self._tensors or (listed and launch.variant is None):
            return Form(value, (), types.any, is_constant, may_point=True)
        if scalar := value.dtype.known or listed:
            return Form(value, (), frozenset([scalar]), is_constant)
        return Form(value, (), types.any - types.whole if isinstance(given, float) else types.any, is_constant)

    def _in_loop(self, value: Carried | Final) -> Form:
        first = self.of(value.operands[0])
        if value.loop.unrolled:
            # Each iteration is compiled anew, and may change anything.
            passed = value.update if isinstance(value, Carried) else value.carried
            is_steady = passed is None or passed.extents == value.extents
            return replace(self._anything(value), shape=first.shape if is_steady else None)
        if isinstance(value, Final) and value.carried:
            first = self.of(value.carried)
        return replace(first, value=value, is_constant=False if first.is_constant is False else None)

    def _merged(self, value: Value) -> Form:
        test, *sides = map(self.of, value.operands)
        if test.is_constant and (holds := self.launch.holds(test.value)) is not None:
            sides = sides[:1] if holds else sides[1:]
        shape = self.extents(value.extents)
        constants = {each.is_constant for each in sides}
        is_constant = constants.pop() if len(constants) == 1 and (test.is_constant or constants == {False}) else None
        return Form(
            value,
            shape if all(each.shape == shape for each in sides) else None,
            frozenset().union(*(each.scalars for each in sides)),
            is_constant,
            any(each.may_point for each in sides),
        )

    def _elementwise(self, value: Value) -> Form:
        forms, tree = [self.of(each) for each in value.operands], value.at.tree
        if isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.Is | ast.IsNot):
            return Form(value, (), self.types.boolean, True)
        if value.function in ("item", "length", "contains"):
            return self._anything(value)
        if isinstance(value, Elementwise) and value.step:
            forms = [forms[0], self.of(value.step)]
        constants = {each.is_constant for each in forms}
        is_constant = False if False in constants else None if None in constants else True
        shape = _broadcast(forms)
        if value.function in ("and", "or") and not isinstance(tree, ast.BinOp | ast.AugAssign):
            # A compile-time side may settle it alone.
            for each in (each for each in forms if each.is_constant is not False and is_constant is False):
                holds = self.launch.holds(each.value)
                if holds != (value.function == "and"):
                    is_constant, shape = True if each.is_constant and holds is not None else None, None
        if is_constant and (value.operation or getattr(value, "step", None)):
            # Only some of the library's functions give a constant of constants.
            is_constant = None
        may_point = value.function in ("add", "sub", None) and any(each.may_point for each in forms)
        return Form(value, shape, self._computed(value, forms), is_constant, may_point)

    def _computed(self, value: Value, forms: list[Form]) -> Scalars:
        types, function = self.types, value.function
        row = types.arithmetic.get(function, {})
        if function in _TESTS:
            return types.boolean
        if value.operation and value.operation.kind == "dot":
            return forms[0].scalars
        if value.operation and types.arithmetic.get(value.operation.name):
            return types.any
        if not (function is None or function in _ARITHMETIC or function in _BITWISE or row.get("floating")):
            return types.any
        sides = forms[1:] if function is None else forms
        scalars = reduce(types.common, (each.scalars for each in sides))
        if len(sides) == 2 and any(each.is_constant is not False for each in sides):
            scalars = self._beside_literal(value, sides, scalars)
        if row.get("floating") and scalars & types.whole:
            # On constants, Python's `**` keeps whole numbers whole.
            scalars = (scalars if function == "pow" else scalars - types.whole) | types.single
        if function in ("min", "max", "shl", "shr"):
            return scalars | sides[0].scalars | types.widened(scalars, [s.name for s in scalars if s.bits < 32])
        return types.widened(scalars, row.get("widens", ()))

    def _beside_literal(self, value: Value, sides: list[Form], strict: Scalars) -> Scalars:
        literal, typed = sorted((sides[0], sides[-1]), key=lambda each: each.is_constant is False)
        weak = self.types.with_literal(typed.scalars, literal.scalars)
        if literal.is_constant and typed.is_constant is False and value.operation is None:
            return weak
        return strict | weak | self.types.with_literal(literal.scalars, typed.scalars)


def _broadcast(forms: Sequence[Form]) -> Shape | None:
    """None also where two extents differ, so that one mismatch does not give rise to more."""
    shapes = [each.shape for each in forms if each.shape is not None]
    pairs = (pair for two in combinations(shapes, 2) for pair in zip(*map(reversed, two), strict=False))
    if len(shapes) < len(forms) or any(a != b and a != 1 and b != 1 for a, b in pairs):
        return None
    shape = broadcast(shapes)
    return None if isinstance(shape, Unknown) else shape
