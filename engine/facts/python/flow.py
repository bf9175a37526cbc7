"""Def-use within one Python file: constants, and what an expression derives from."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.values import Incomplete, Unknown

from ..kernels.numbers.operators import NAMES, on_values
from .binder import Signature, bind_call, positional_arguments
from .module import Function, Module, within_scope
from .resolver import local_definitions


class NotConstantError(Exception):
    """The expression has no value that the source alone settles."""


def apply_operator(operation: ast.AST, *operands: Any) -> Any:
    """Python's own operator on plain values, refused where the result could be huge."""
    result = on_values(NAMES[type(operation)], operands)
    if isinstance(result, Unknown):
        raise NotConstantError
    return result


def constant(module: Module, node: ast.AST, budget: Iterator[int] | None = None) -> Any:
    """The one value of an expression, through names that have a single binding."""
    budget = budget or iter(range(400))
    if next(budget, None) is None:
        raise NotConstantError

    def value_of(part: ast.AST) -> Any:
        return constant(module, part, budget)

    match node:
        case ast.Constant(value) if value is None or isinstance(value, str | int | float):
            return value
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return [value_of(item) for item in items]
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            return {value_of(key): value_of(item) for key, item in zip(keys, values, strict=True) if key}
        case ast.UnaryOp(operation, operand):
            return apply_operator(operation, value_of(operand))
        case ast.BinOp(left, operation, right):
            return apply_operator(operation, value_of(left), value_of(right))
        case ast.JoinedStr(parts):
            return "".join(str(value_of(part)) for part in parts)
        case ast.FormattedValue(value, -1, None) | ast.keyword(_, value):
            return value_of(value)
        case ast.Call(ast.Name("float"), [ast.Constant(str(word))]) if word.lower().lstrip("+-") in ("inf", "nan"):
            return float(word)
        case ast.Name() if len(bindings := module.reaching(node)) == 1 and bindings[0].value:
            return value_of(bindings[0].value)
    raise NotConstantError


def origins(module: Module, start: ast.AST) -> list[ast.AST]:
    """Every expression and parameter whose value may flow into `start`, itself included."""
    seen: dict[ast.AST, None] = {}
    # Each node carries the calls that led into its function, so that a helper's parameter goes back to that call.
    visited: set[tuple[ast.AST, tuple[ast.Call, ...]]] = set()
    pending: list[tuple[ast.AST, tuple[ast.Call, ...]]] = [(start, ())]
    while pending:
        node, calls = state = pending.pop()
        if len(visited) >= limits.ANALYSIS_STEPS:
            return Incomplete(seen, Unknown(f"tracing a value passed the limit of {limits.ANALYSIS_STEPS:,} steps"))
        if state not in visited:
            visited.add(state)
            seen[node] = None
            pending += _inputs(module, node, calls)
    return list(seen)


def _inputs(
    module: Module, node: ast.AST, calls: tuple[ast.Call, ...]
) -> Iterator[tuple[ast.AST, tuple[ast.Call, ...]]]:
    if isinstance(node, ast.Name):
        for binding in module.reaching(node):
            if binding.source or isinstance(binding.site, ast.arg):
                yield binding.source or binding.site, calls
            if isinstance(binding.site, ast.AugAssign):
                yield binding.site.target, calls
    elif isinstance(node, ast.arg):
        function = module.parents[module.parents[node]]
        if isinstance(function, Function):
            signature = Signature.of(function)
            for call in calls[-1:] or callers(module, function):
                yield from ((given, calls[:-1]) for given in _passed_to(node.arg, signature, call))
    elif isinstance(node, ast.Call) and (helpers := _functions_called(module, node)):
        for helper in helpers if node not in calls else ():
            returns = (each.value for each in within_scope(helper) if isinstance(each, ast.Return) and each.value)
            yield from ((value, (*calls, node)) for value in returns)
    else:
        children = (child.value if isinstance(child, ast.keyword) else child for child in ast.iter_child_nodes(node))
        yield from ((child, calls) for child in children if isinstance(child, ast.expr))


def callers(module: Module, function: Function) -> list[ast.Call]:
    return [
        node for node in module.parents if isinstance(node, ast.Call) and function in _functions_called(module, node)
    ]


def _functions_called(module: Module, call: ast.Call) -> list[Function]:
    return [each for each in local_definitions(module, call.func) if isinstance(each, Function)]


def _passed_to(parameter: str, signature: Signature, call: ast.Call) -> list[ast.expr]:
    """The expressions that a parameter's value may be drawn from."""
    bound = bind_call(signature, call)
    if parameter in bound.arguments:
        return [bound.arguments[parameter]]
    unpacked = call.args[len(positional_arguments(call)) :] + [each.value for each in call.keywords if not each.arg]
    if parameter in (signature.rest, signature.rest_named):
        return [*(bound.rest if parameter == signature.rest else bound.rest_named.values()), *unpacked]
    default = signature.defaults.get(parameter)
    return [*([default] if default else []), *(unpacked if parameter in bound.undecided else [])]
