"""Whether a Python function really does something."""

from __future__ import annotations

import ast

from rulecheck.dsl.standard import matches

from . import flow
from .module import Function, Module


def classify(module: Module, function: Function | ast.Lambda) -> tuple[str, ast.expr | None]:
    """The kind of body; and what is called, if the body only passes on to one function."""
    inert = module.file.target.pack.tables.get("python", {}).get("inert", ())

    def is_inert(statement: ast.stmt) -> bool:
        match statement:
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Delete() | ast.Expr(ast.Constant()):
                return True
            case ast.Return(None | ast.Constant(None)):
                return True
            case ast.Assert(test):
                return not isinstance(test, ast.Constant)
            case ast.Expr(ast.Call(callee)):
                return any(matches(module.name_of(callee), pattern) for pattern in inert)
        return False

    body: list[ast.stmt] = [ast.Return(function.body)] if isinstance(function, ast.Lambda) else function.body
    match [statement for statement in body if not is_inert(statement)]:
        case []:
            return "empty", None
        case [ast.Raise() | ast.Assert(), *_]:
            return "throws", None
        case [ast.Return(ast.Call(callee)) | ast.Expr(ast.Call(callee))]:
            return "real", callee
        case [ast.Return(ast.expr() as value)] if _is_fixed(module, value):
            return "constant", None
    return "real", None


def _is_fixed(module: Module, value: ast.expr) -> bool:
    """A global that some function rebinds is state, however it starts."""
    rebound = {name for node in module.parents if isinstance(node, ast.Global) for name in node.names}
    try:
        flow.constant(module, value)
    except flow.NotConstantError:
        return False
    return not any(isinstance(node, ast.Name) and node.id in rebound for node in ast.walk(value))
