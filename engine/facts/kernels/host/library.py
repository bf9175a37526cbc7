"""What the evaluator of host code makes of calls into Python's own library, and of those that it cannot follow."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Callable
from typing import Any

from ..dialect import Scalar
from ..numbers.operators import OPERATORS
from ..numbers.terms import Term
from .expressions import LONGEST_LOOP, HostExpressions, opaque, record
from .objects import Bound, Closure, Members, Namespace, Opaque, Partial, Scope, Table, is_measured, is_plain

_PURE_METHODS = (
    "get",
    "items",
    "keys",
    "values",
    "pop",
    "setdefault",
    "append",
    "extend",
    "insert",
    "index",
    "issubset",
    "issuperset",
)
_TEXT_METHODS = ("lower", "upper", "strip", "split", "startswith", "endswith", "bit_length")
_CLASSES = {each.__name__: each for each in (dict, list, tuple, str, int, float, bool)}
_BUILTINS: dict[str, Callable[..., Any]] = {
    "len": len,
    "list": list,
    "tuple": tuple,
    "set": Members,
    "frozenset": Members,
    "sorted": sorted,
    "reversed": lambda items: list(reversed(items)),
    "enumerate": lambda *given: list(enumerate(*given)),
    "zip": lambda *given, strict=False: list(zip(*given, strict=False)),
    "range": lambda *given: list(range(*given)[:LONGEST_LOOP]),
    "sum": lambda items: sum(items),
    "any": any,
    "all": all,
    "abs": abs,
    "math.prod": math.prod,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
    "math.log2": math.log2,
    "itertools.product": lambda *given: list(itertools.islice(itertools.product(*given), LONGEST_LOOP)),
}


class HostLibrary(HostExpressions):
    def method(self, method: Bound, positional: list[Any], named: Table, node: ast.AST) -> Any:
        owner, name = method.owner, method.name
        if isinstance(owner, Table) and name == "update":
            for source in (*positional, named):
                owner.merge(_as_table(source) or {})
            return None
        if name == "copy" and isinstance(owner, Table | list):
            return type(owner)(owner)
        if isinstance(owner, Term):
            return Opaque(opaque(node).label, is_measured(owner))
        if name not in (_PURE_METHODS if isinstance(owner, dict | list) else _TEXT_METHODS):
            return opaque(node)
        try:
            result = getattr(owner, name)(*(self.concrete(each) for each in positional[:1]), *positional[1:])
        except (AttributeError, LookupError, TypeError, ValueError):
            return opaque(node)
        if isinstance(owner, list):
            del owner[LONGEST_LOOP:]
        return list(result) if name in ("items", "keys", "values") else result

    def library_call(self, callee: Opaque, positional: list[Any], named: Table, node: ast.Call, scope: Scope) -> Any:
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
                return record(scope, named)
            case "inspect.signature", [Closure() as function]:
                return function
            case "getattr" | "hasattr", [Closure() | Namespace() as owner, str() as attribute, *_]:
                found = self.attribute(owner, attribute)
                return found if name == "getattr" else not isinstance(found, Opaque)
            case _, [first, *others] if name in self.dialect.parametrizers:
                # One row of a test's parameters, wrapped so that it can carry a label.
                return tuple(positional) if others else first
        if positional and (entry := self.dialect.entry(name)):
            if entry.kind == "identity" or (entry.kind == "number" and not isinstance(positional[0], str | float)):
                return positional[0]
            if (row := OPERATORS.get(entry.spec.get("function", ""))) and row.symbolic:
                return self._arithmetic(entry.spec["function"], positional, node)
        given = [self.concrete(each) for each in positional] if name == "range" else positional
        if name in _BUILTINS and not any(isinstance(each, Opaque | Term) for each in given):
            try:
                return _BUILTINS[name](*given)
            except (TypeError, ValueError, ArithmeticError):
                return opaque(node)
        return self._unknown_result(callee, [*positional, *named.values()], node)

    def _arithmetic(self, function: str, operands: list[Any], node: ast.Call) -> Any:
        if function not in ("min", "max"):
            return self.symbolic(function, operands, node)
        is_listed = len(operands) == 1 and isinstance(operands[0], list | tuple) and operands[0]
        result, *others = operands[0] if is_listed else operands
        for other in others:
            result = self.symbolic(function, [result, other], node)
        return result

    def _unknown_result(self, callee: Opaque, given: list[Any], node: ast.Call) -> Opaque:
        """Keeps what can still be told: a tensor's element type, and whether a number follows a tensor's size."""
        if callee.label.endswith(".size") and len(given) == 1:
            return Opaque(f"{callee.label.removesuffix('size')}shape[{given[0]}]", measured=True)
        is_numeric = callee.label.startswith("math.") or callee.label in ("int", "round", "float")
        measured = callee.measured or callee.label == "len" or (is_numeric and any(map(is_measured, given)))
        words = [getattr(each, "label", each if is_plain(each) or isinstance(each, Term) else "…") for each in given]
        label = f"{callee.label}({', '.join(map(str, words))})"
        return Opaque(label[:200], measured, None if measured else self._element_type(callee, given, node))

    def _element_type(self, callee: Opaque, given: list[Any], node: ast.Call) -> Scalar | None:
        method = callee.label.rpartition(".")[2]
        if stated := next((each for each in given if isinstance(each, Scalar)), self.dialect.types.get(f".{method}")):
            return stated
        names_a_type = any(keyword.arg == "dtype" for keyword in node.keywords) or (
            method in ("to", "type", "astype") and any("dtype" in getattr(each, "label", "") for each in given)
        )
        if names_a_type or not method.endswith(tuple(self.dialect.keeps_type)):
            return None
        return callee.dtype or (given[0].dtype if given and isinstance(given[0], Opaque) else None)


def _as_table(value: Any) -> Table | None:
    """A copy of a dict, or a dict of a list of pairs."""
    match value:
        case dict():
            return Table(value)
        case [*pairs] if all(isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs):
            return Table(pairs)
    return None


def _deep_copy(value: Any) -> Any:
    if not isinstance(value, Table):
        return [_deep_copy(item) for item in value] if isinstance(value, list) else value
    return Table(value).merge({key: _deep_copy(item) for key, item in value.items()})
