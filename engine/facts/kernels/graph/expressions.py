"""The interpreter's expressions."""

from __future__ import annotations

import ast
import builtins
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rulecheck.dsl.values import Unknown

from ...python.module import Function, Module
from ...python.resolver import Definition, External, resolve
from ..dialect import ElementType
from ..numbers import terms
from ..numbers.operators import NAMES
from ..numbers.terms import ONE
from .building import Builder, pointer_base
from .nodes import Descriptor, Escape, Step, Value
from .notes import BranchRead, Construct, GlobalRead, ShapeRead
from .things import Choice, Helper, Imported, LoopLocal, Method, Thing
from .values import Constant, Type

_MATH_CONSTANTS = {"math.inf": math.inf, "math.pi": math.pi, "math.e": math.e}
_LONGEST_TUPLE = 64
_TESTING = (ast.If, ast.While, ast.Assert, ast.BoolOp, ast.UnaryOp)


@dataclass
class Frame:
    module: Module
    names: dict[str, Thing | LoopLocal]
    returns: list[tuple[tuple[Value, ...], Thing]] = field(default_factory=list)
    # How many loops were open when it was entered.
    depth: int = 0
    # A formula of the pack has no place of its own, and calls the table's functions by their short names.
    is_formula: bool = False
    function: Function | None = None
    # For each name that only some ways through the branches so far have bound: the other ways.
    lacking: dict[str, tuple[Step, ...]] = field(default_factory=dict)
    caller: Frame | None = None

    @property
    def values(self) -> dict[str, Value]:
        """The scalars and tiles that every way so far has bound."""
        return {name: each for name, each in self.names.items() if isinstance(each, Value) and name not in self.lacking}


class Expressions(Builder, ABC):
    frame: Frame

    @abstractmethod
    def call(self, node: ast.Call) -> Thing: ...

    def evaluate(self, node: ast.expr) -> Thing:
        outer = self.at.tree
        if not self.frame.is_formula:
            self.at = self.at._replace(tree=node)
        result = self._evaluate(node)
        if isinstance(result, Value):
            self.trace.meanings.append((node, result))
        self.at = self.at._replace(tree=outer)
        return result

    def _evaluate(self, node: ast.expr) -> Thing:
        match node:
            case ast.Constant(value):
                return self.constant(value if isinstance(value, int | float | str) else None)
            case ast.Name():
                return self._name(node)
            case ast.Tuple(items) | ast.List(items):
                return tuple(self.spread(items))
            case ast.Attribute(owner, name):
                return self.with_each(self.evaluate(owner), lambda each: self._attribute(node, each, name))
            case ast.Subscript(owner, index):
                return self.with_each(self.evaluate(owner), lambda each: self._subscript(each, index))
            case ast.Call():
                return self.call(node)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.evaluate(operand)
            case ast.UnaryOp(operation, operand):
                return self.elementwise(NAMES[type(operation)], self.evaluate(operand))
            case ast.BinOp(left, operation, right):
                return self.binary(operation, self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(_, operands):
                result = self.evaluate(operands[0])
                for operand in operands[1:]:
                    result = self._logical(node, self.value(result), operand)
                return result
            case ast.Compare(left, operations, rights):
                if len(rights) > 1:
                    self.note("ChainedCompare")
                things = [self.evaluate(operand) for operand in (left, *rights)]
                return self.all_of(list(map(self._compared, operations, things, things[1:])))
            case ast.IfExp(test, chosen, otherwise):
                return self._conditional(self.value(self.evaluate(test)), chosen, otherwise)
            case ast.JoinedStr():
                return self.constant("")
        self.note(type(node).__name__)
        return self.unknown(f"a {type(node).__name__} expression is not modelled")

    def note(self, form: str, test: Value | None = None) -> None:
        self.trace.notes.append(Construct(self.at, form, test))

    def spread(self, items: list[ast.expr]) -> list[Thing]:
        things: list[Thing] = []
        for item in items:
            if isinstance(item, ast.Starred):
                thing = self.evaluate(item.value)
                things += thing if isinstance(thing, tuple) else [self.unknown("`*` unpacks what is not a known list")]
            else:
                things.append(self.evaluate(item))
        return things

    def with_each(self, thing: Thing, use: Callable[[Thing], Thing]) -> Thing:
        """Uses a thing; or each option of a choice, under its condition. Using `None` would not compile."""
        if not isinstance(thing, Choice):
            return use(thing)
        usable = [pair for pair in thing.options if not (isinstance(pair[1], Constant) and pair[1].constant is None)]
        return self._with_options([pair for pair in usable if not self._is_ruled_out(pair[0])] or thing.options, use)

    def _with_options(self, options: Sequence[tuple[Value, Thing]], use: Callable[[Thing], Thing]) -> Thing:
        if len(options) == 1:
            return use(options[0][1])
        results = []
        for condition, option in options:
            with self.guarded_by(condition):
                results.append((condition, use(option)))
        return self.first_that_holds(results)

    def first_that_holds(self, results: Sequence[tuple[Value, Thing]]) -> Thing:
        """The last result is taken where no earlier condition holds."""
        merged = results[-1][1]
        for condition, result in reversed(results[:-1]):
            merged = self.merged(condition, result, merged)
        return merged

    def _is_ruled_out(self, condition: Value) -> bool:
        opposite = terms.negation(terms.truth(condition.term))
        return any(terms.truth(guard.term) == opposite for guard in self.at.guards)

    def binary(self, operation: ast.operator, left: Thing, right: Thing) -> Thing:
        if isinstance(left, tuple) and isinstance(right, tuple) and isinstance(operation, ast.Add):
            return (*left, *right) if len(left) + len(right) <= _LONGEST_TUPLE else self.unknown("a list is too long")
        return self.elementwise(NAMES[type(operation)], left, right)

    def _logical(self, node: ast.BoolOp, left: Value, right: ast.expr) -> Thing:
        is_and = isinstance(node.op, ast.And)
        if isinstance(left, Constant):
            return self.evaluate(right) if bool(left.constant) == is_and else left
        provisos = self.at.provisos
        self.at = self.at._replace(provisos=(*provisos, left if is_and else self._aside("not", left)))
        other = self.value(self.evaluate(right))
        self.at = self.at._replace(provisos=provisos)
        is_fixed = left.exact is not None and {*left.exact.symbols} & self.trace.compile_time and not left.is_tile
        is_tested = isinstance(self.frame.module.parents.get(node), _TESTING) or self.boolean in (
            left.dtype,
            other.dtype,
        )
        if is_fixed and not is_tested:
            # As in Python, `WINDOW or n` is one of its sides.
            return self.merged(left, *((other, left) if is_and else (left, other)))
        return self.elementwise("and" if is_and else "or", self.as_test(left), self.as_test(other))

    def _aside(self, function: str, operand: Value) -> Value:
        """A value that is no part of the program."""
        with self.writing_to([]):
            value = self.elementwise(function, operand)
        self.trace.values.pop()
        return value

    def _compared(self, operation: ast.cmpop, left: Thing, right: Thing) -> Value:
        if isinstance(left, Choice):
            return self.value(self._with_options(left.options, lambda each: self._compared(operation, each, right)))
        if isinstance(operation, ast.In | ast.NotIn):
            found = self.constant(False) if isinstance(right, tuple) else self.elementwise("contains", right, left)
            for item in right if isinstance(right, tuple) else ():
                found = self.elementwise("or", found, self.elementwise("eq", left, item))
            return found if isinstance(operation, ast.In) else self.elementwise("not", found)
        function = NAMES[type(operation)]
        if isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
            same = self.all_of([self._compared(ast.Eq(), *pair) for pair in zip(left, right, strict=True)])
            return same if function == "eq" else self.elementwise("not", same)
        if any(isinstance(each, Descriptor | Helper | tuple) for each in (left, right)):
            return self.constant((left == right) == (function == "eq"))
        return self.elementwise(function, left, right)

    def _conditional(self, test: Value, chosen: ast.expr, otherwise: ast.expr) -> Thing:
        if isinstance(test, Constant):
            return self.evaluate(chosen if test.constant else otherwise)
        sides = []
        for guard, side in ((test, chosen), (self.elementwise("not", test), otherwise)):
            with self.guarded_by(guard):
                sides.append(self.evaluate(side))
        return self.merged(test, *sides)

    def _name(self, node: ast.Name) -> Thing:
        if node.id not in self.frame.names:
            is_formula = self.frame.is_formula
            return self._imported(f"{self.dialect.namespace}.{node.id}") if is_formula else self._global(node)
        thing = self.frame.names[node.id]
        if not isinstance(thing, LoopLocal):
            self.trace.notes += [BranchRead(self.at, node.id, way) for way in self.frame.lacking.get(node.id, ())]
            return thing
        if not thing.loop.unrolled:
            self.trace.escapes.append(Escape(self.at, node.id, thing.loop))
        self.frame.names[node.id] = thing.thing
        return thing.thing

    def _global(self, node: ast.expr) -> Thing:
        if isinstance(node, ast.Name) and self._is_unbound(node):
            self.trace.undefined.append(Step(self.at))
            return self.unknown(f"`{node.id}` is not defined")
        match resolve(self.frame.module, node):
            case Unknown(reason=reason):
                return self.unknown(reason)
            case External(name):
                return self._imported(name)
            case Definition(module, definition) if isinstance(definition, Function):
                return Helper(module, definition)
            case Definition(module, ast.expr() as expression):
                return self._assigned_global(node, module, expression)
        return Imported(ast.unparse(node), is_own=True)

    def _assigned_global(self, node: ast.expr, module: Module, expression: ast.expr) -> Thing:
        earlier = len(self.trace.operations)
        thing = self.in_module(module, expression)
        is_marked = any(each.name in self.dialect.compile_time for each in self.trace.operations[earlier:])
        is_plain = isinstance(thing, tuple) or (isinstance(thing, Constant) and thing.constant is not None)
        if is_plain and not is_marked and isinstance(node, ast.Name) and self.frame.function:
            self.trace.notes.append(GlobalRead(self.at))
        return thing

    def _is_unbound(self, name: ast.Name) -> bool:
        """What the running function itself binds, only a later statement or a later iteration does."""
        module, function = self.frame.module, self.frame.function
        own = module.bindings(function).get(name.id, []) if function else []
        if own and not any(isinstance(each.site, ast.Import | ast.ImportFrom | ast.alias) for each in own):
            return not self.is_global(name.id)
        if module.reaching(name) or not isinstance(resolve(module, name), Unknown):
            return False
        return not any(isinstance(each, ast.alias) and each.name == "*" for each in module.parents)

    def is_global(self, name: str) -> bool:
        return name in self.frame.module.bindings(self.frame.module.tree) or hasattr(builtins, name)

    def in_module(self, module: Module, node: ast.expr) -> Thing:
        frame, at = self.frame, self.at
        self.frame, self.at = Frame(module, {}), at._replace(module=module, is_python=True)
        thing = self.evaluate(node)
        self.frame, self.at = frame, at
        return thing

    def _imported(self, dotted: str) -> Thing:
        if scalar := self.dialect.types.get(dotted) if "." in dotted else None:
            return self.type(ElementType(scalar))
        return self.constant(_MATH_CONSTANTS[dotted]) if dotted in _MATH_CONSTANTS else Imported(dotted)

    def _attribute(self, node: ast.Attribute, owner: Thing, name: str) -> Thing:
        if isinstance(owner, Imported):
            if owner.is_own:
                return self._global(node)
            return self._imported(self.frame.module.canonical(f"{owner.dotted}.{name}"))
        if isinstance(owner, Descriptor):
            return self._descriptor_attribute(owner, name)
        value = self.value(owner)
        if isinstance(value, Type):
            if name in ("element_ty", "scalar"):
                return self.type(value.element, value.of) if value.is_pointer else value
            return self.elementwise(name, value)
        if name in ("dtype", "type"):
            base = None if value.dtype.tensors or value.dtype.floating else pointer_base(value)
            return self.type(ElementType(None, (base,)) if base else value.dtype, value)
        if name in ("shape", "numel", "T"):
            return self._measured(value, name)
        if name == "value":
            return value
        # A parameter may be a descriptor that the host built.
        described = self.dialect.method("descriptor", name) if value.kind == "parameter" else None
        return Method(described or self.dialect.method("tile", name), value, name)

    def _measured(self, value: Value, name: str) -> Thing:
        if isinstance(value.extents, Unknown):
            return self.unknown(value.extents, value)
        if name == "T":
            return self.rearranged(value, range(value.rank)[::-1])
        self.trace.notes.append(ShapeRead(self.at, value))
        return (
            tuple(map(self.size, value.extents)) if name == "shape" else self.size(math.prod(value.extents, start=ONE))
        )

    def _descriptor_attribute(self, owner: Descriptor, name: str) -> Thing:
        if name in ("dtype", "type"):
            return self.type(owner.dtype, owner.base)
        listed = {"shape": owner.shape_values, "strides": owner.stride_values, "block_shape": owner.block_values}
        if name in listed:
            values = listed[name]
            return self.unknown(values) if isinstance(values, Unknown) else values
        method = self.dialect.method("descriptor", name)
        return Method(method or self.dialect.method("tile", name), owner, name)

    def _subscript(self, owner: Thing, index: ast.expr) -> Thing:
        if isinstance(owner, tuple):
            return self._item(owner, index)
        value = self.value(owner)
        if isinstance(value.extents, Unknown):
            return self.rearranged(value, ())
        order: list[int | None] = []
        kept = 0
        for item in index.elts if isinstance(index, ast.Tuple) else [index]:
            if isinstance(item, ast.Constant) and item.value is None:
                order.append(None)
            elif isinstance(item, ast.Slice) and not (item.lower or item.upper or item.step):
                order.append(kept)
                kept += 1
            else:
                return self.elementwise("item", value, self.evaluate(item))
        return self.rearranged(value, [*order, *range(kept, value.rank)])

    def _item(self, items: tuple[Thing, ...], index: ast.expr) -> Thing:
        if isinstance(index, ast.Slice):
            parts = (index.lower, index.upper, index.step)
            ends = [self.value(self.evaluate(part) if part else None) for part in parts]
            is_plain = all(isinstance(end, Constant) and isinstance(end.constant, int | None) for end in ends)
            if is_plain and ends[2].constant != 0:
                return items[slice(*(end.constant for end in ends))]
        elif not isinstance(position := self.value(self.evaluate(index)), Constant) and items:
            return self.first_that_holds([(self.elementwise("eq", position, n), each) for n, each in enumerate(items)])
        elif isinstance(position.constant, int) and -len(items) <= position.constant < len(items):
            return items[position.constant]
        return self.unknown("an item of a list cannot be worked out", *items)
