"""Whether a Python function really does something."""

from __future__ import annotations

import ast
import builtins
from typing import Literal

from rulecheck.dsl.standard import matches

from . import flow
from .module import Function, Module
from .resolver import written_names

BodyKind = Literal["real", "constant", "empty", "throws"]


def classify(module: Module, function: Function | ast.Lambda) -> tuple[BodyKind, ast.expr | None]:
    """The kind of body; and what is called, if the body only passes on to one function."""

    def is_inert(statement: ast.stmt) -> bool:
        match statement:
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Delete() | ast.Expr(ast.Constant()):
                return True
            case ast.Return(None | ast.Constant(None)):
                return True
            case ast.Assert(test):
                return not isinstance(test, ast.Constant)
            case ast.If(_, body, otherwise):
                return (
                    all(is_inert(each) or isinstance(each, ast.Raise) for each in body)
                    and all(map(is_inert, otherwise))
                    and not _acts(statement.test)
                )
            case ast.With(items, body):
                return all(map(is_inert, body)) and not any(_acts(item.context_expr) for item in items)
            case ast.Expr(ast.Call(callee)):
                return _is_inert_call(module, callee)
        return False

    body: list[ast.stmt] = [ast.Return(function.body)] if isinstance(function, ast.Lambda) else function.body
    match [statement for statement in body if not is_inert(statement)]:
        case []:
            return "empty", None
        case [ast.Raise() | ast.Assert(), *_]:
            return "throws", None
        case [ast.Return(ast.expr() as value) | ast.Expr(value)] if call := _sole_call(value):
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            return "real", None if any(map(_acts, arguments)) else call.func
        case [ast.Expr(ast.Yield(None))]:
            return "empty", None
        case [ast.Return(ast.expr() as value)] if _is_fixed(module, value):
            return "constant", None
    return "real", None


def _sole_call(value: ast.expr) -> ast.Call | None:
    """The call whose result is the value: as it is, converted, or compared with a literal."""
    match value:
        case ast.Call(ast.Name("bool" | "int" | "float"), [inner], []) | ast.Compare(inner, [_], [ast.Constant()]):
            return _sole_call(inner)
        case ast.Call():
            return value
    return None


def _acts(expression: ast.expr) -> bool:
    return any(isinstance(node, ast.Call) and not _is_builtin(node.func) for node in ast.walk(expression))


def _is_builtin(callee: ast.expr) -> bool:
    return isinstance(callee, ast.Name) and hasattr(builtins, callee.id)


def _is_fixed(module: Module, value: ast.expr) -> bool:
    """A global that some function rebinds is state, however it starts; so is a named list or dictionary."""
    try:
        fixed = flow.constant(module, value)
    except flow.NotConstantError:
        return False
    names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
    if names and isinstance(fixed, list | dict):
        return False
    return not names or not any(isinstance(node, ast.Global) and names & set(node.names) for node in module.parents)


def _nodes_of(function: Function | ast.Lambda) -> list[ast.AST]:
    if isinstance(function, ast.Lambda):
        return list(ast.walk(function.body))
    statements = function.body[1:] if ast.get_docstring(function) is not None else function.body
    return [node for statement in statements for node in ast.walk(statement)]


def words_in(function: Function | ast.Lambda) -> list[str]:
    words = (getattr(node, key, None) for node in _nodes_of(function) for key in ("id", "attr", "value"))
    return list(dict.fromkeys(word for word in words if isinstance(word, str)))


def optional_callees(module: Module, function: Function | ast.Lambda) -> list[str]:
    """The attributes that the function calls if they exist, provided that it calls nothing else outside conditions."""

    def sought(node: ast.AST | None) -> str | None:
        match node:
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), _]):
                return name
            case ast.Call(ast.Name("hasattr"), [_, ast.Constant(str(name))]):
                return name
        return None

    nodes = _nodes_of(function)
    optional = set(filter(None, map(sought, nodes)))
    conditions = {each for node in nodes if isinstance(node, ast.If) for each in ast.walk(node.test)}
    found = []
    for node in nodes if optional else ():
        if not isinstance(node, ast.Call) or node in conditions or _is_builtin(node.func):
            continue
        values = [each.value for each in module.reaching(node.func)] if isinstance(node.func, ast.Name) else [node.func]
        name = next(filter(None, map(sought, values)), None) or getattr(node.func, "attr", "")
        if name in optional:
            found.append(name)
        elif not _is_inert_call(module, node.func):
            return []
    return list(dict.fromkeys(found))


def _is_inert_call(module: Module, callee: ast.expr) -> bool:
    patterns = module.file.target.pack.tables.get("python", {}).get("inert", ())
    return all(any(matches(name, pattern) for pattern in patterns) for name in written_names(module, callee))
