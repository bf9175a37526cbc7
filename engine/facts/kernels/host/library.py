"""What the evaluator of host code makes of calls into Python's own library, and of those that it cannot follow."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from rulecheck.dsl import limits

from ..dialect import Scalar
from ..numbers import operators
from ..numbers.terms import Term
from .expressions import HostExpressions
from .objects import (
    Closure,
    HostValue,
    Items,
    Members,
    Method,
    Namespace,
    Opaque,
    Partial,
    Scope,
    Table,
    is_immutable,
    is_measured,
    is_plain,
    opaque,
    parts_of,
    record,
)
from .uses import MUTATORS

_CONTAINER_METHODS = MUTATORS | {"get", "items", "keys", "values", "index", "issubset", "issuperset"}
_TEXT_METHODS = ("lower", "upper", "strip", "split", "startswith", "endswith", "bit_length")
_CLASSES = {each.__name__: each for each in (dict, list, tuple, str, int, float, bool)}
# Each gives a value, or an iterator over the items of a list.
_BUILTINS: dict[str, Callable[..., HostValue | Iterator[HostValue]]] = {
    "len": len,
    "list": iter,
    "tuple": tuple,
    "set": Members,
    "frozenset": Members,
    "sorted": sorted,
    "reversed": reversed,
    "enumerate": enumerate,
    "zip": zip,
    "range": range,
    "sum": sum,
    "any": any,
    "all": all,
    "abs": abs,
    "math.prod": math.prod,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
    "math.log2": math.log2,
    "itertools.product": itertools.product,
}


class HostLibrary(HostExpressions):
    def method(self, method: Method, positional: list[HostValue], named: Table, node: ast.AST) -> HostValue:
        owner, name = method.owner, method.name
        given = positional if name == "append" else [*map(self.concrete, positional[:1]), *positional[1:]]
        if isinstance(owner, Table | list) and name in MUTATORS:
            adds = name in ("append", "extend", "insert", "add", "setdefault")
            self.path.change(owner, overwrites=not adds and name != "update")
        match owner, name, given:
            case Table(), "update", _:
                for source in (*positional, named):
                    table = _as_table(source)
                    self.path.change(owner, overwrites=table is None or not owner.keys().isdisjoint(table))
                    owner.merge(table or Table()).is_open |= table is None
                return None
            case Table(), "copy", []:
                return owner.copy()
            case list(), "copy", []:
                return type(owner)(owner)
            case Members(), "add", [item]:
                owner.append(item)
                return None
            case Table(), "get", [Opaque() | Term() as key, *default]:
                return self.pick([*owner.values(), *(default or [None])], key)
            case list(), "extend", [source]:
                given = [self.items(source, node)]
            case Term(), _, _:
                return Opaque(opaque(node).label, is_measured(owner))
        if name not in (_CONTAINER_METHODS if isinstance(owner, dict | list) else _TEXT_METHODS):
            return opaque(node)
        try:
            result: HostValue = getattr(owner, name)(*given)
        except (AttributeError, LookupError, TypeError, ValueError):
            return opaque(node)
        return Items(getattr(owner, name)()) if name in ("items", "keys", "values") else result

    def library_call(
        self, callee: Opaque, positional: list[HostValue], named: Table, node: ast.Call, scope: Scope
    ) -> HostValue:
        name = callee.label if callee.imported else ""
        match name, positional:
            case "dict", []:
                return named
            case "dict" | "copy.copy", [source] if (table := _as_table(source)) is not None:
                return table.merge(named)
            case "copy.deepcopy", [source]:
                return _deep_copy(source)
            case "isinstance", [value, Opaque(label)] if label in _CLASSES and not isinstance(value, Opaque | Term):
                return isinstance(value, _CLASSES[label])
            case "functools.partial", [function, *given]:
                return Partial(function, given, named)
            case "types.SimpleNamespace", []:
                return record(scope, named.by_name)
            case "inspect.signature", [Closure() as function]:
                return function
            case "getattr" | "hasattr", [Closure() | Namespace() as owner, str() as attribute, *_]:
                found = self.attribute(owner, attribute)
                return found if name == "getattr" else not isinstance(found, Opaque)
            case "getattr", [Namespace(members), *_]:
                named_programs = (self.attribute(positional[0], each) for each in list(members.names))
                return Opaque(opaque(node).label, wraps=_programs_in(list(named_programs)))
            case _, [*_, Closure() as function] if name in self.dialect.decorators:
                return Closure(function.module, function.tree, function.scope, is_program=True)
            case _, [*given, Closure() as function] if name in self.dialect.derivers:
                return replace(function, derivations=(*given, *named.values(), *function.derivations))
            case _ if name == self.dialect.tuner.get("choice"):
                return positional[0] if positional else named.get(self.dialect.tuner["values"])
            case _, [*_, Closure() as function] if name in self.dialect.wrappers:
                return function
            case _ if name in self.dialect.decorators or name in self.dialect.wrappers:
                return Partial(callee, positional, named)
            case _, [first, *others] if name in self.dialect.parametrizers:
                # One row of a test's parameters, wrapped so that it can carry a label.
                return tuple(positional) if others else first
        if positional and (entry := self.dialect.entry(name)):
            if entry.kind == "identity" or (entry.kind == "number" and not isinstance(positional[0], str | float)):
                return positional[0]
            if (row := operators.OPERATORS.get(entry.spec.get("function", ""))) and row.symbolic:
                return self._arithmetic(entry.spec["function"], positional, node)
        given = [self.concrete(each) for each in positional] if name == "range" else positional
        if name in _BUILTINS and not any(isinstance(each, Opaque | Term) for each in given):
            return self._builtin(name, given, node)
        return self._unknown_result(callee, [*positional, *named.values()], node)

    def _builtin(self, name: str, given: list[HostValue], node: ast.Call) -> HostValue:
        if name != "len":
            given = [self.items(each, node) if isinstance(each, range) else each for each in given]
        try:
            result = _BUILTINS[name](*given)
            if isinstance(result, Iterator):
                return Items(self.items(list(itertools.islice(result, limits.HOST_ITEMS + 1)), node))
        except (TypeError, ValueError, ArithmeticError):
            return Opaque(opaque(node).label, wraps=_programs_in(given))
        return result

    def _arithmetic(self, function: str, operands: list[HostValue], node: ast.Call) -> HostValue:
        if function not in ("min", "max"):
            return self.calculate(function, operands, node)
        listed = operands[0] if len(operands) == 1 and isinstance(operands[0], list | tuple) else None
        result, *others = listed or operands
        for other in others:
            result = self.calculate(function, [result, other], node)
        return result

    def _unknown_result(self, callee: Opaque, given: list[HostValue], node: ast.Call) -> Opaque:
        """Keeps what can still be told: a tensor's element type, and whether a number follows a tensor's size."""
        if callee.label.endswith(".size") and len(given) == 1:
            return Opaque(f"{callee.label.removesuffix('size')}shape[{given[0]}]", measured=True)
        is_numeric = callee.label.startswith("math.") or callee.label in ("int", "round", "float")
        measured = callee.measured or callee.label == "len" or (is_numeric and any(map(is_measured, given)))
        words = [getattr(each, "label", each if is_plain(each) or isinstance(each, Term) else "…") for each in given]
        label = f"{callee.label}({', '.join(map(str, words))})"
        dtype = None if measured else self._element_type(callee, given, node)
        return Opaque(label[:200], measured, dtype, wraps=_programs_in([callee, *given]))

    def _element_type(self, callee: Opaque, given: list[HostValue], node: ast.Call) -> Scalar | None:
        method = callee.label.rpartition(".")[2]
        if stated := next((each for each in given if isinstance(each, Scalar)), self.dialect.types.get(f".{method}")):
            return stated
        names_a_type = any(keyword.arg == "dtype" for keyword in node.keywords) or (
            method in ("to", "type", "astype") and any("dtype" in getattr(each, "label", "") for each in given)
        )
        if names_a_type or not method.endswith(tuple(self.dialect.keeps_type)):
            return None
        return callee.dtype or (given[0].dtype if given and isinstance(given[0], Opaque) else None)


def _programs_in(values: list[HostValue]) -> tuple[Closure, ...]:
    found: dict[Closure, None] = {}
    for value in values:
        if isinstance(value, Closure):
            found |= {value: None} if value.is_program else {}
        elif not is_immutable(value):
            found |= dict.fromkeys(_programs_in(list(parts_of(value))))
    return tuple(found)


def _as_table(value: HostValue) -> Table | None:
    """A copy of a dict, or a dict of a list of pairs."""
    if not isinstance(value, list | tuple):
        return value.copy() if isinstance(value, Table) else None
    pairs = [(each[0], each[1]) for each in value if isinstance(each, tuple) and len(each) == 2]
    return Table(pairs) if len(pairs) == len(value) and all(isinstance(key, str) for key, _ in pairs) else None


def _deep_copy(value: HostValue) -> HostValue:
    if isinstance(value, Table):
        return value.copy().merge(Table((key, _deep_copy(item)) for key, item in value.items()))
    return Items(map(_deep_copy, value)) if isinstance(value, list) else value
