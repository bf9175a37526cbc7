"""The expressions of host code, along one path."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from rulecheck.dsl import limits
from rulecheck.dsl.values import Unknown

from ...python.module import Module
from ..dialect import Dialect, Scalar
from ..numbers import operators, terms
from ..numbers.terms import Term
from .effects import Effects
from .objects import (
    Choice,
    Closure,
    Doubted,
    Gridded,
    HostValue,
    Items,
    Members,
    Method,
    Namespace,
    Opaque,
    Partial,
    Row,
    Scope,
    Table,
    as_term,
    is_measured,
    opaque,
    record,
)
from .paths import Path, cause_at
from .slicing import Purpose, Slice
from .uses import is_outermost


class Surroundings(Protocol):
    """What a path needs to know of the target around it."""

    dialect: Dialect
    effects: Effects

    def named(self, name: str, scope: Scope) -> HostValue: ...

    def member(self, owner: Namespace | Opaque, name: str) -> HostValue: ...

    def slice(self, function: Closure, purpose: Purpose) -> Slice: ...


class HostExpressions(ABC):
    def __init__(self, surroundings: Surroundings, path: Path, module: Module) -> None:
        self.surroundings = surroundings
        self.dialect = surroundings.dialect
        self.path = path
        self.findings = path.findings
        # The module whose code is running.
        self.module = module
        # The functions that this path has defined, and not yet called.
        self.uncalled: dict[Closure, Closure] = {}
        self.yielded = Items()

    @abstractmethod
    def call(self, node: ast.Call, scope: Scope) -> HostValue: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: HostValue, scope: Scope) -> None: ...

    def cut(self, node: ast.AST, words: str) -> None:
        self.findings.cut(cause_at(self.module, node, words))

    def concrete(self, value: HostValue) -> HostValue:
        """The plain value, where samples settle it."""
        samples = self.path.search.samples
        if not samples or not isinstance(value, Opaque | Term):
            return value
        term = value.term if isinstance(value, Opaque) else value
        consulted = {atom.key: samples[atom.key] for atom in term.atoms if atom.key in samples}
        if not consulted:
            return value
        self.path.search.consulted |= consulted
        number = term.substitute(lambda atom: Term.of(samples[atom.key]) if atom.key in samples else None).value
        return value if number is None else number

    def decide(self, value: HostValue) -> bool:
        value = self.concrete(value)
        if not isinstance(value, Opaque | Term):
            return bool(value)
        test = value.term if isinstance(value, Opaque) else value
        return self.path.decide(test) if test.value is None else bool(test.value)

    def pick(self, options: Sequence[HostValue], index: HostValue) -> HostValue:
        """Each of the options, on a path of its own."""
        label = index.label if isinstance(index, Opaque) else index
        picks = (n for n in range(len(options) - 1) if self.decide(Opaque(f"{label!s} picks {n} of {len(options)}")))
        return options[next(picks, -1)]

    def settled(self, value: HostValue) -> HostValue:
        """What a name that holds this value gives on this path."""
        if isinstance(value, Doubted):
            self.findings.cut(value.cause)
            return self.settled(value.value)
        if not isinstance(value, Choice):
            return value
        *others, (_, last) = value.options
        for conditions, option in others:
            if all(self.path.decide(each.test) == each.holds for each in conditions):
                return self.settled(option)
        return self.settled(last)

    def define(self, tree: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, scope: Scope) -> Closure:
        is_program = not isinstance(tree, ast.Lambda) and self.dialect.marks(scope.module, tree)
        function = Closure(scope.module, tree, scope, is_program)
        # A module's own functions are each entered anyway.
        is_nested = isinstance(tree, ast.Lambda) or not is_outermost(scope.module, tree)
        if is_nested and not is_program:
            self.uncalled[function] = function
            self.path.defined.append(function)
        return function

    def evaluate(self, node: ast.expr, scope: Scope) -> HostValue:
        self.path.step()
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.settled(self.surroundings.named(name, scope))
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner, scope), name)
            case ast.Call():
                return self.call(node, scope)
            case ast.BinOp(left, operation, right):
                return self.operate(operation, [self.evaluate(left, scope), self.evaluate(right, scope)], node)
            case ast.UnaryOp(operation, operand):
                return self.operate(operation, [self.evaluate(operand, scope)], node)
            case ast.Compare():
                return self._comparisons(node, scope)
            case ast.Tuple(items):
                row = Row(self.spread(items, scope))
                row.tree = node
                return row
            case ast.List(items):
                return Items(self.spread(items, scope))
            case ast.Set(items):
                return Members(self.spread(items, scope))
            case ast.Dict(keys, values):
                return self._table(keys, values, scope)
            case ast.Subscript(owner, index):
                return self._subscript(self.evaluate(owner, scope), self.evaluate(index, scope), node)
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.concrete(self.evaluate(part, scope)) for part in (lower, upper, step)))
            case ast.Lambda():
                return self.define(node, scope)
            case ast.BoolOp(operation, [*operands, last]):
                self.findings.passed_by.add(node)
                for operand in operands:
                    if self.decide(result := self.evaluate(operand, scope)) != isinstance(operation, ast.And):
                        return result
                return self.evaluate(last, scope)
            case ast.IfExp(test, chosen, otherwise):
                if not self.decide(self.evaluate(test, scope)):
                    chosen, otherwise = otherwise, chosen
                self.findings.passed_by.add(otherwise)
                return self.evaluate(chosen, scope)
            case ast.NamedExpr(target, assigned):
                self.assign(target, result := self.evaluate(assigned, scope), scope)
                return result
            case ast.Await(awaited):
                return self.evaluate(awaited, scope)
            case ast.Yield(item):
                self.path.change(self.yielded)
                self.yielded.append(self.evaluate(item, scope) if item else None)
            case ast.YieldFrom(source):
                self.path.change(self.yielded)
                self.yielded += self.items(self.evaluate(source, scope), node)
            case ast.JoinedStr(parts):
                return "".join(str(self.evaluate(part, scope))[:1000] for part in parts)
            case ast.FormattedValue(shown):
                return self.concrete(self.evaluate(shown, scope))
            case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses) | ast.SetComp(item, clauses):
                self.findings.passed_by.add(node)
                return Items(self.evaluate(item, inner) for inner in self._scopes(clauses, Scope(scope.module, scope)))
            case ast.DictComp(key, item, clauses):
                self.findings.passed_by.add(node)
                table = Table()
                for inner in self._scopes(clauses, Scope(scope.module, scope)):
                    self.put(table, self.evaluate(key, inner), self.evaluate(item, inner), key)
                return table
        return opaque(node)

    def spread(self, items: list[ast.expr], scope: Scope) -> list[HostValue]:
        values: list[HostValue] = []
        for item in items:
            if not isinstance(item, ast.Starred):
                values.append(self.evaluate(item, scope))
            elif isinstance(value := self.evaluate(item.value, scope), list | tuple | range):
                values += self.items(value, item)
            else:
                values.append(Ellipsis)
        return values

    def put(self, table: Table, key: HostValue, value: HostValue, node: ast.AST) -> None:
        key = self.concrete(key)
        if _is_key(key):
            table[key] = value
            table.sites[key] = (self.module, node)
        else:
            table.is_open = True

    def _table(self, keys: list[ast.expr | None], values: list[ast.expr], scope: Scope) -> Table:
        table = Table()
        for key, item in zip(keys, values, strict=True):
            value = self.evaluate(item, scope)
            if key:
                self.put(table, self.evaluate(key, scope), value, key)
            elif isinstance(value, Table):
                table.merge(value)
            else:
                table.is_open = True
        return table

    def items(self, value: HostValue, node: ast.AST) -> list[HostValue]:
        """What a loop over the value sees. Of something unknown, it sees one unknown item."""
        if not isinstance(value, list | tuple | dict | str | range):
            label, wraps = (value.label, value.wraps) if isinstance(value, Opaque) else ("a list", ())
            return [Opaque(f"an item of {label}", wraps=wraps)]
        found: list[HostValue] = list(value[: limits.HOST_ITEMS + 1] if isinstance(value, range) else value)
        if len(found) > limits.HOST_ITEMS:
            self.cut(node, f"a loop or a list passed the limit of {limits.HOST_ITEMS:,} items")
        return found[: limits.HOST_ITEMS]

    def _scopes(self, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not clauses:
            yield scope
            return
        for item in self.items(self.evaluate(clauses[0].iter, scope), clauses[0].iter):
            self.path.step()
            self.assign(clauses[0].target, item, scope)
            if all(self.decide(self.evaluate(test, scope)) for test in clauses[0].ifs):
                yield from self._scopes(clauses[1:], scope)

    def attribute(self, owner: HostValue, name: str) -> HostValue:
        if isinstance(owner, Namespace) or (isinstance(owner, Opaque) and owner.imported):
            member = self.settled(self.surroundings.member(owner, name))
            is_method = isinstance(member, Closure) and not member.is_program and member.takes_owner
            is_object = isinstance(owner, Namespace) and owner.definition is not None
            return Partial(member, [owner], Table()) if is_method and is_object else member
        if isinstance(owner, Closure):
            if owner.is_program and name == self.dialect.runner.get("method"):
                return Method(owner, name)
            self.findings.tells_programs_apart |= owner.is_program
            return _function_attribute(owner, self.dialect.program_attributes.get(name, name))
        if isinstance(owner, Opaque):
            if name == "dtype" and owner.dtype:
                return owner.dtype
            measured = owner.measured or name in self.dialect.measures
            return replace(owner, label=f"{owner.label}.{name}", measured=measured)
        return Method(owner, name) if isinstance(owner, dict | list | str | int | Term) else Opaque(name)

    def _subscript(self, owner: HostValue, index: HostValue, node: ast.expr) -> HostValue:
        if isinstance(owner, Closure) and owner.is_program:
            return Gridded(owner, index)
        if isinstance(owner, Opaque):
            label = f"{owner.label}[{_spelt(index)}]"
            return Opaque(label[:200], owner.measured, owner.dtype, wraps=owner.wraps)
        key = self.concrete(index)
        if isinstance(owner, dict | list | tuple) and owner and not isinstance(key, slice) and not _is_key(key):
            return self.pick(list(owner.values()) if isinstance(owner, dict) else owner, key)
        if isinstance(owner, dict):
            return owner[key] if _is_key(key) and key in owner else opaque(node)
        if isinstance(owner, list | tuple | str | range):
            if isinstance(key, int) and -len(owner) <= key < len(owner):
                return owner[key]
            if isinstance(key, slice) and key.step != 0:
                is_known = all(isinstance(part, int | None) for part in (key.start, key.stop, key.step))
                return owner[key] if is_known else opaque(node)
        return opaque(node)

    def operate(self, operation: ast.AST, operands: list[HostValue], node: ast.expr | ast.stmt) -> HostValue:
        if isinstance(operation, ast.Not):
            if isinstance(operands[0], Term) and terms.is_truth(operands[0]):
                return terms.negation(operands[0])
            return not self.decide(operands[0])
        match operation, operands:
            case ast.BitOr(), [Table() as left, Table() as right]:
                return left.copy().merge(right)
        return self.calculate(operators.NAMES[type(operation)], operands, node)

    def calculate(self, function: str, operands: list[HostValue], node: ast.expr | ast.stmt) -> HostValue:
        if not any(isinstance(each, Opaque | Term) for each in operands):
            plain: HostValue | Unknown = operators.on_values(function, operands)
            return opaque(node) if isinstance(plain, Unknown) else Items(plain) if isinstance(plain, list) else plain
        found = [term for each in operands if (term := as_term(each)) is not None]
        are_numbers = function in ("eq", "ne") or not any(term.kind == "literal" for term in found)
        result = operators.on_terms(function, found) if are_numbers and len(found) == len(operands) else None
        if isinstance(result, Term):
            return result if result.value is None else result.value
        if isinstance(result, Unknown):
            self.cut(node, result.reason)
        dtype = next((each.dtype for each in operands if isinstance(each, Opaque)), None)
        return Opaque(opaque(node).label, any(map(is_measured, found)), dtype)

    def _comparisons(self, node: ast.Compare, scope: Scope) -> HostValue:
        """`a < b < c` is `a < b and b < c`."""
        left = self.evaluate(node.left, scope)
        if len(node.ops) == 1:
            return self.compare(node.ops[0], left, self.evaluate(node.comparators[0], scope), node)
        result = terms.ONE
        for operation, comparator in zip(node.ops, node.comparators, strict=True):
            right = self.evaluate(comparator, scope)
            result *= truth_of(self.compare(operation, left, right, node))
            left = right
        return result if result.value is None else bool(result.value)

    def compare(self, operation: ast.cmpop, left: HostValue, right: HostValue, node: ast.expr) -> HostValue:
        self.findings.tells_programs_apart |= isinstance(left, Closure) and left.is_program and right is not None
        left, right = (self.concrete(each) if isinstance(each, Opaque) else each for each in (left, right))
        if isinstance(operation, ast.In | ast.NotIn):
            if isinstance(left, Opaque | Term) and (member := _membership(left, right)) is not None:
                return member if isinstance(operation, ast.In) else terms.negation(member)
            if isinstance(left, Opaque | Term) or not isinstance(right, list | tuple | dict | str | range):
                return opaque(node)
            found = str(left) in right if isinstance(right, str) else left in self.items(right, node)
            return found == isinstance(operation, ast.In)
        function = operators.NAMES[type(operation)]
        if isinstance(left, Closure) or isinstance(right, Closure):
            return (left == right) == (function == "eq")
        return self.calculate(function, [left, right], node)


def truth_of(value: HostValue) -> Term:
    term = as_term(value) if isinstance(value, Opaque | Term) else None
    return Term.of(bool(value)) if term is None else terms.truth(term)


def _membership(value: Opaque | Term, options: HostValue) -> Term | None:
    """`value in options`, where those are whole numbers."""
    if not isinstance(options, list | tuple) or (term := as_term(value)) is None:
        return None
    tests = [terms.compute("equal", term, Term.of(each)) for each in options if type(each) is int]
    return terms.truth(sum(tests, terms.ZERO)) if tests and len(tests) == len(options) else None


def _spelt(index: object) -> str:
    if isinstance(index, slice):
        bounds = (index.start, index.stop, index.step)
        return ":".join("" if each is None else _spelt(each) for each in bounds).removesuffix(":")
    if isinstance(index, tuple | list):
        return ", ".join(map(_spelt, index))
    return index.label if isinstance(index, Opaque) else str(index)


def _is_key(value: HostValue) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_key, value))
    return value is None or isinstance(value, str | int | float | Closure | Scalar)


def _function_attribute(function: Closure, name: str) -> HostValue:
    """What a launcher can ask of a function to tell it from another."""
    parameters = function.signature.names
    file = function.module.file
    match name:
        case "parameter names":
            return Items(parameters)
        case "parameter records":
            return Items(record(function.scope, {"name": each}) for each in parameters)
        case "parameters":
            return Table((each, None) for each in parameters)
        case "itself":
            return function
        case "__name__":
            return function.name
        case "__module__":
            return f"{file.target.name}.{file.name.removesuffix('.py')}"
    return Opaque(name, wraps=(function,) if function.is_program else ())
