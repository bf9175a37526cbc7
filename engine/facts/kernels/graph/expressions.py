"""The expression half of the abstract interpreter."""

from __future__ import annotations

import ast
import math
from dataclasses import dataclass, field
from typing import Any

from ...python.imports import sibling_definition
from ...python.module import Function, Module
from ..dialect import ElementType, Entry
from ..numbers.operators import NAMES
from ..numbers.terms import Term
from .building import Builder, pointer_base
from .kinds import PointerType
from .nodes import Descriptor, Escape, Loop, Value

_MATH_CONSTANTS = {"math.inf": math.inf, "math.pi": math.pi, "math.e": math.e}


@dataclass(frozen=True)
class Helper:
    module: Module
    function: Function


@dataclass(frozen=True)
class Imported:
    dotted: str


@dataclass(frozen=True)
class Method:
    entry: Entry | None
    owner: Any
    name: str


@dataclass(frozen=True)
class LoopLocal:
    """What a name holds after the loop in which it was first bound."""

    thing: Any
    loop: Loop


@dataclass
class Frame:
    module: Module
    names: dict[str, Any]
    returns: list[tuple[tuple[Value, ...], Any]] = field(default_factory=list)
    # A formula of the pack has no place of its own, and calls the table's functions by their short names.
    is_formula: bool = False


class Expressions(Builder):
    frame: Frame

    def call(self, node: ast.Call) -> Any:
        raise NotImplementedError

    def merged(self, test: Value, chosen: Any, otherwise: Any) -> Any:
        if isinstance(chosen, Value) and isinstance(otherwise, Value):
            return self.select(test, chosen, otherwise, branch=True)
        if type(chosen) is type(otherwise) is tuple and len(chosen) == len(otherwise):
            return tuple(self.merged(test, *pair) for pair in zip(chosen, otherwise, strict=True))
        if isinstance(chosen, ElementType) and isinstance(otherwise, ElementType):
            return chosen.promoted(otherwise)
        return (
            otherwise if chosen is None or (isinstance(chosen, Value | LoopLocal) and otherwise is not None) else chosen
        )

    def evaluate(self, node: ast.expr) -> Any:
        outer = self.at.tree
        if not self.frame.is_formula:
            self.at = self.at._replace(tree=node)
        result = self._evaluate(node)
        self.at = self.at._replace(tree=outer)
        return result

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return self.constant(value if isinstance(value, int | float | str) else None)
            case ast.Name():
                return self._name(node)
            case ast.Tuple(items) | ast.List(items):
                return tuple(self.spread(items))
            case ast.Attribute(owner, name):
                return self._attribute(node, self.evaluate(owner), name)
            case ast.Subscript(owner, index):
                return self._subscript(self.evaluate(owner), index)
            case ast.Call():
                return self.call(node)
            case ast.UnaryOp(operation, operand):
                inner = self.evaluate(operand)
                return inner if isinstance(operation, ast.UAdd) else self.elementwise(NAMES[type(operation)], inner)
            case ast.BinOp(left, operation, right):
                return self.binary(operation, self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(operation, operands):
                result = self.evaluate(operands[0])
                for operand in operands[1:]:
                    result = self._logical(
                        "and" if isinstance(operation, ast.And) else "or", self.value(result), operand
                    )
                return result
            case ast.Compare(left, operations, rights):
                things = [self.evaluate(operand) for operand in (left, *rights)]
                result, *others = map(self._compared, operations, things, things[1:])
                for other in others:
                    result = self.elementwise("and", result, other)
                return result
            case ast.IfExp(test, chosen, otherwise):
                return self._conditional(self.value(self.evaluate(test)), chosen, otherwise)
            case ast.JoinedStr():
                return self.constant("")
        return self.unknown(f"a {type(node).__name__} expression is not modelled")

    def spread(self, items: list[ast.expr]) -> list[Any]:
        things: list[Any] = []
        for item in items:
            thing = self.evaluate(item.value if isinstance(item, ast.Starred) else item)
            things += thing if isinstance(item, ast.Starred) and type(thing) is tuple else [thing]
        return things

    def binary(self, operation: ast.operator, left: Any, right: Any) -> Any:
        if type(left) is type(right) is tuple and isinstance(operation, ast.Add):
            return (*left, *right)[:64]
        return self.elementwise(NAMES.get(type(operation), "matmul"), left, right)

    def _logical(self, function: str, left: Value, right: ast.expr) -> Any:
        if left.kind == "constant":
            return self.evaluate(right) if bool(left.detail) == (function == "and") else left
        return self.elementwise(function, self._as_test(left), self._as_test(self.value(self.evaluate(right))))

    def _as_test(self, value: Value) -> Value:
        return value if value.dtype == self.boolean else self.elementwise("ne", value, 0)

    def _compared(self, operation: ast.cmpop, left: Any, right: Any) -> Value:
        if isinstance(operation, ast.In | ast.NotIn):
            found = self.constant(False) if type(right) is tuple else self.elementwise("contains", right, left)
            for item in right if type(right) is tuple else ():
                found = self.elementwise("or", found, self.elementwise("eq", left, item))
            return found if isinstance(operation, ast.In) else self.elementwise("not", found)
        function = NAMES[type(operation)]
        if any(isinstance(each, Descriptor | Helper | tuple) for each in (left, right)):
            return self.constant((left == right) == (function == "eq"))
        return self.elementwise(function, left, right)

    def _conditional(self, test: Value, chosen: ast.expr, otherwise: ast.expr) -> Any:
        if test.kind == "constant":
            return self.evaluate(chosen if test.detail else otherwise)
        guards, sides = self.at.guards, []
        for guard, side in ((test, chosen), (self.elementwise("not", test), otherwise)):
            self.at = self.at._replace(guards=(*guards, guard))
            sides.append(self.evaluate(side))
        self.at = self.at._replace(guards=guards)
        return self.merged(test, *sides)

    def _name(self, node: ast.Name) -> Any:
        if node.id in self.frame.names:
            thing = self.frame.names[node.id]
            if not isinstance(thing, LoopLocal):
                return thing
            if not thing.loop.unrolled:
                self.trace.escapes.append(Escape(self.at, node.id, thing.loop))
            self.frame.names[node.id] = thing.thing
            return thing.thing
        if self.frame.is_formula:
            return self._imported(f"{self.dialect.namespace}.{node.id}")
        module = self.frame.module
        if found := sibling_definition(module, node):
            module, definition = found
            if isinstance(definition, Function):
                return Helper(module, definition)
            return self._in_module(module, definition)
        if module.dotted(node) or not (bindings := module.reaching(node)):
            return self._imported(module.name_of(node))
        if isinstance(bindings[0].site, Function):
            return Helper(module, bindings[0].site)
        if bindings[0].value and len(bindings) == 1:
            return self._in_module(module, bindings[0].value)
        return self.unknown(f"the global `{node.id}` has no single value")

    def _in_module(self, module: Module, node: ast.expr) -> Any:
        frame, at = self.frame, self.at
        self.frame, self.at = Frame(module, {}), at._replace(module=module)
        thing = self.evaluate(node)
        self.frame, self.at = frame, at
        return thing

    def _imported(self, dotted: str) -> Any:
        if scalar := self.dialect.types.get(dotted) if "." in dotted else None:
            return ElementType(scalar)
        return self.constant(_MATH_CONSTANTS[dotted]) if dotted in _MATH_CONSTANTS else Imported(dotted)

    def _attribute(self, node: ast.Attribute, owner: Any, name: str) -> Any:
        if isinstance(owner, Imported):
            if not self.frame.is_formula and (found := sibling_definition(self.frame.module, node)):
                return (
                    Helper(found[0], found[1])
                    if isinstance(found[1], Function)
                    else self._in_module(found[0], found[1])
                )
            return self._imported(self.frame.module.canonical(f"{owner.dotted}.{name}"))
        if isinstance(owner, ElementType | PointerType):
            element = owner.element if isinstance(owner, PointerType) else owner
            if name in ("element_ty", "scalar"):
                return element
            return self.elementwise(name, element)
        if isinstance(owner, Descriptor):
            if name in ("dtype", "type"):
                return owner.dtype
            if name == "block_shape" and owner.block_values is not None:
                return owner.block_values
            if (found_terms := {"shape": owner.extents, "strides": owner.stride_terms}.get(name)) is not None:
                return self._as_values(found_terms)
            return Method(self.dialect.method("descriptor", name), owner, name)
        value = self.value(owner)
        if name in ("dtype", "type"):
            base = None if value.dtype.tensors or value.dtype.floating else pointer_base(value)
            return ElementType(None, (base,)) if base else value.dtype
        if name == "shape" and value.extents is not None:
            return self._as_values(value.extents)
        if name == "T" and value.extents is not None:
            return self.rearranged(value, list(reversed(range(len(value.extents)))))
        if name == "value":
            return value
        # A parameter may be a descriptor that the host built.
        described = self.dialect.method("descriptor", name) if value.kind == "parameter" else None
        return Method(described or self.dialect.method("tile", name), value, name)

    def _as_values(self, extents: tuple[Term, ...]) -> tuple[Value, ...]:
        return tuple(
            self.make("size", exact=each) if each.value is None else self.constant(each.value) for each in extents
        )

    def _subscript(self, owner: Any, index: ast.expr) -> Any:
        if type(owner) is tuple:
            parts = (index.lower, index.upper, index.step) if isinstance(index, ast.Slice) else (index,)
            bounds: list[Any] = [part and self.value(self.evaluate(part)).constant for part in parts]
            try:
                return owner[slice(*bounds)] if isinstance(index, ast.Slice) else owner[bounds[0]]
            except (TypeError, IndexError, ValueError):
                return self.unknown("an item of a list cannot be worked out", *owner)
        value = self.value(owner)
        order: list[int | None] = []
        kept = 0
        for item in index.elts if isinstance(index, ast.Tuple) else [index]:
            if isinstance(item, ast.Constant) and item.value is None:
                order.append(None)
            elif isinstance(item, ast.Slice):
                order.append(kept)
                kept += 1
            else:
                return self.elementwise("item", value, self.evaluate(item))
        return self.rearranged(value, [*order, *range(kept, len(value.extents or ()))])
