"""Launchers of which one is a copy of the other, made to launch another program."""

from __future__ import annotations

import ast

from ....source.files import File
from ...python.module import Module, module_of, start_of
from ..host.objects import Closure


def full_name(function: Closure) -> str:
    """With the names of the classes and functions that hold it."""
    holders = [function.tree, *function.module.ancestors(function.tree)]
    return ".".join(each.name for each in reversed(holders) if isinstance(each, ast.FunctionDef | ast.ClassDef))


def are_twins(one: Closure, other: Closure) -> bool:
    """Whether they take the same parameters, and one's name is the other's with an ending."""
    shorter, longer = sorted((one.name, other.name), key=len)
    return longer.startswith(f"{shorter}_") and one.signature.names == other.signature.names


def first_alike(module: Module, node: ast.AST) -> ast.AST:
    """The file's first expression that is written as this one is, and assigned to the same names.

    A tensor is known by the place that makes it, so this gives a launcher and its twin the same tensors."""
    return module.file.derived(_firsts).get(node, node)


def _firsts(file: File) -> dict[ast.AST, ast.AST]:
    module = module_of(file)
    by_wording: dict[tuple[str, ...], ast.AST] = {}
    firsts: dict[ast.AST, ast.AST] = {}
    makers = (each for each in module.parents if isinstance(each, ast.Call | ast.BinOp | ast.UnaryOp | ast.AugAssign))
    for node in sorted(makers, key=start_of):
        targets = next((each.targets for each in module.ancestors(node) if isinstance(each, ast.Assign)), [])
        wording = (file.source[start:end].decode() for start, end in map(module.span, (node, *targets)))
        firsts[node] = by_wording.setdefault(tuple(wording), node)
    return firsts
