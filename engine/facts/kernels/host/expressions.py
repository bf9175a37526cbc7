"""The expression half of the evaluator of host code."""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ...python.flow import NotConstantError, apply_operator
from ...python.module import parameters_of
from ..dialect import Dialect, Scalar
from ..numbers import terms
from ..numbers.operators import NAMES, on_terms
from ..numbers.terms import Term
from .objects import (
    Bound,
    Closure,
    Gridded,
    Members,
    Namespace,
    Opaque,
    Partial,
    Row,
    Scope,
    Table,
    as_term,
    is_measured,
)

LONGEST_LOOP = 4096


class GivenUpError(Exception):
    """The evaluation passed its limit of steps."""


class HostExpressions:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.steps = 0
        # Numbers that some inputs are known to take: a parameter's default, or a test's parameter.
        self.samples: dict[str, Any] = {}
        self.program_tests = 0

    def call(self, node: ast.Call, scope: Scope) -> Any:
        raise NotImplementedError

    def decide(self, value: Any) -> bool:
        raise NotImplementedError

    def lookup(self, name: str, scope: Scope | None) -> Any:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        raise NotImplementedError

    def step(self) -> None:
        self.steps += 1
        if self.steps > limits.ANALYSIS_STEPS:
            raise GivenUpError

    def concrete(self, value: Any) -> Any:
        """The plain value, where samples settle it."""
        term = as_term(value) if isinstance(value, Opaque | Term) else None
        try:
            return value if term is None else term.evaluate(self.samples)
        except (UndecidedError, ArithmeticError, TypeError, AttributeError):
            return value

    def evaluate(self, node: ast.expr, scope: Scope) -> Any:
        self.step()
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.lookup(name, scope)
            case ast.Tuple(items):
                row = Row(self.spread(items, scope))
                row.tree = node
                return row
            case ast.List(items):
                return self.spread(items, scope)
            case ast.Set(items):
                return Members(self.spread(items, scope))
            case ast.Dict(keys, values):
                return self._table(keys, values, scope)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner, scope), name)
            case ast.Subscript(owner, index):
                return self._subscript(self.evaluate(owner, scope), self.evaluate(index, scope), node)
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.concrete(self.evaluate(part, scope)) for part in (lower, upper, step)))
            case ast.Call():
                return self.call(node, scope)
            case ast.Lambda():
                return Closure(scope.module, node, scope)
            case ast.UnaryOp(operation, operand):
                return self.operate(operation, [self.evaluate(operand, scope)], node)
            case ast.BinOp(left, operation, right):
                return self.operate(operation, [self.evaluate(left, scope), self.evaluate(right, scope)], node)
            case ast.BoolOp(operation, [*operands, last]):
                for operand in operands:
                    if self.decide(value := self.evaluate(operand, scope)) != isinstance(operation, ast.And):
                        return value
                return self.evaluate(last, scope)
            case ast.Compare(left, [operation], [right]):
                return self._compare(operation, self.evaluate(left, scope), self.evaluate(right, scope), node)
            case ast.IfExp(test, chosen, otherwise):
                return self.evaluate(chosen if self.decide(self.evaluate(test, scope)) else otherwise, scope)
            case ast.NamedExpr(target, value):
                self.assign(target, result := self.evaluate(value, scope), scope)
                return result
            case ast.JoinedStr(parts):
                return "".join(str(self.evaluate(part, scope))[:1000] for part in parts)
            case ast.FormattedValue(value):
                return self.concrete(self.evaluate(value, scope))
            case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses) | ast.SetComp(item, clauses):
                return [self.evaluate(item, inner) for inner in self._scopes(clauses, Scope(scope.module, scope))]
            case ast.DictComp(key, value, clauses):
                table = Table()
                for inner in self._scopes(clauses, Scope(scope.module, scope)):
                    self.put(table, self.evaluate(key, inner), self.evaluate(value, inner), scope, key)
                return table
        return opaque(node)

    def spread(self, items: list[ast.expr], scope: Scope) -> list[Any]:
        values: list[Any] = []
        for item in items:
            starred = isinstance(item, ast.Starred)
            value = self.evaluate(item.value if isinstance(item, ast.Starred) else item, scope)
            values += (value if isinstance(value, list | tuple) else [Ellipsis]) if starred else [value]
        return values[:LONGEST_LOOP]

    def put(self, table: Table, key: Any, value: Any, scope: Scope, node: ast.AST) -> None:
        key = self.concrete(key)
        if key is None or isinstance(key, str | int | Closure | Scalar):
            table[key] = value
            table.sites[key] = (scope.module, node)

    def _table(self, keys: list[ast.expr | None], values: list[ast.expr], scope: Scope) -> Table:
        table = Table()
        for key, item in zip(keys, values, strict=True):
            value = self.evaluate(item, scope)
            if key:
                self.put(table, self.evaluate(key, scope), value, scope, key)
            elif isinstance(value, Table):
                table.merge(value)
        return table

    def items(self, value: Any) -> list[Any]:
        """What a loop over the value sees. Of something unknown, it sees one unknown item."""
        if isinstance(value, list | tuple | dict | str):
            return list(value)[:LONGEST_LOOP]
        return [Opaque(f"an item of {getattr(value, 'label', 'a list')}")]

    def _scopes(self, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not clauses:
            yield scope
            return
        for item in self.items(self.evaluate(clauses[0].iter, scope)):
            self.step()
            self.assign(clauses[0].target, item, scope)
            if all(self.decide(self.evaluate(test, scope)) for test in clauses[0].ifs):
                yield from self._scopes(clauses[1:], scope)

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Namespace):
            return self._member(owner, name) if owner.definition else self.lookup(name, owner.scope)
        if isinstance(owner, Closure) and isinstance(owner.tree, ast.FunctionDef):
            self.program_tests += owner.is_program
            return _function_attribute(owner, owner.tree, self.dialect.program_attributes.get(name, name))
        if isinstance(owner, Opaque):
            dotted = f"{owner.label}.{name}"
            if owner.imported:
                return self.dialect.types.get(dotted) or Opaque(dotted, imported=True)
            if name == "dtype" and owner.dtype:
                return owner.dtype
            return Opaque(dotted, owner.measured or name in self.dialect.measures, owner.dtype)
        return Bound(owner, name) if isinstance(owner, dict | list | str | int | Term) else Opaque(name)

    def _member(self, owner: Namespace, name: str) -> Any:
        member = owner.scope.names.get(name, Opaque(f"self.{name}"))
        if isinstance(member, Closure) and not member.is_program and takes_owner(member):
            return Partial(member, [owner], Table())
        return member

    def _subscript(self, owner: Any, index: Any, node: ast.expr) -> Any:
        if isinstance(owner, Closure) and owner.is_program:
            return Gridded(owner, index)
        if isinstance(owner, Opaque):
            return Opaque(f"{owner.label}[{getattr(index, 'label', index)}]"[:200], owner.measured, owner.dtype)
        key = self.concrete(index)
        if isinstance(owner, dict) and isinstance(key, Opaque | Term) and owner:
            *others, last = owner.values()
            return next((value for value in others if self.decide(Opaque(f"{key} picks {id(value)}"))), last)
        try:
            return owner[key] if isinstance(owner, dict | list | tuple | str) else opaque(node)
        except (LookupError, TypeError, ValueError):
            return opaque(node)

    def operate(self, operation: ast.AST, operands: list[Any], node: ast.expr | ast.stmt) -> Any:
        if isinstance(operation, ast.Not):
            if isinstance(operands[0], Term) and terms.is_truth(operands[0]):
                return terms.negation(operands[0])
            return not self.decide(operands[0])
        if any(isinstance(each, Opaque | Term) for each in operands):
            return self.symbolic(NAMES.get(type(operation), ""), operands, node)
        if isinstance(operation, ast.BitOr) and all(isinstance(each, Table) for each in operands):
            return Table(operands[0]).merge(operands[1])
        try:
            return apply_operator(operation, *(tuple(each) if isinstance(each, Row) else each for each in operands))
        except NotConstantError:
            return opaque(node)

    def symbolic(self, function: str, operands: list[Any], node: ast.expr | ast.stmt) -> Any:
        found = [term for each in operands if (term := as_term(each)) is not None]
        whole = len(found) == len(operands) and (
            function in ("eq", "ne") or not any(t.kind == "literal" for t in found)
        )
        result = on_terms(function, found) if whole else None
        if not isinstance(result, Term):
            dtype = next((each.dtype for each in operands if isinstance(each, Opaque)), None)
            return Opaque(opaque(node).label, any(map(is_measured, found)), dtype)
        return result if result.value is None else result.value

    def _compare(self, operation: ast.cmpop, left: Any, right: Any, node: ast.expr) -> Any:
        self.program_tests += isinstance(left, Closure) and left.is_program and right is not None
        left, right = (self.concrete(each) if isinstance(each, Opaque) else each for each in (left, right))
        if isinstance(operation, ast.In | ast.NotIn):
            if isinstance(left, Opaque | Term) or not isinstance(right, list | tuple | dict | str):
                return opaque(node)
            found = str(left) in right if isinstance(right, str) else any(left == each for each in right)
            return found == isinstance(operation, ast.In)
        function = NAMES[type(operation)]
        if isinstance(left, Closure) or isinstance(right, Closure):
            return (left == right) == (function == "eq")
        if any(isinstance(each, Opaque | Term) for each in (left, right)):
            return self.symbolic(function, [left, right], node)
        try:
            return getattr(operator, function)(left, right)
        except TypeError:
            return opaque(node)


def takes_owner(method: Closure) -> bool:
    return [parameter.arg for parameter in method.tree.args.args[:1]] in (["self"], ["cls"])


def _function_attribute(function: Closure, tree: ast.FunctionDef, name: str) -> Any:
    """What a launcher can ask of a function to tell it from another."""
    parameters = [parameter.arg for parameter, _ in parameters_of(tree)]
    answers = {
        "parameter names": parameters,
        "parameter records": [record(function.scope, {"name": each}) for each in parameters],
        "parameters": Table(dict.fromkeys(parameters)),
        "itself": function,
        "__name__": tree.name,
        "__module__": f"{function.module.file.target.name}.{function.module.file.name.removesuffix('.py')}",
    }
    return answers.get(name, Opaque(name))


def record(scope: Scope, fields: dict[str, Any]) -> Namespace:
    return Namespace(Scope(scope.module, names=fields))


def opaque(node: ast.AST) -> Opaque:
    return Opaque(ast.unparse(node)[:200])
