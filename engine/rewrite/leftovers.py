"""Finds the Python that a deletion would leave unused."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import function

from ..facts.python.module import Function, Module, module_of, start_of
from ..facts.python.nodes import PythonNode, node_for
from ..source.files import File

# Calls that are made for more than their result.
_CONSUMING = ("pop", "popitem", "popleft", "setdefault", "next")


@function
def needed_only_by(nodes: Any) -> list[PythonNode]:
    """For a `rewrite` that deletes these nodes: the assignments, functions and imported names that nothing else in
    their files uses, directly or not, and each `if` that holds nothing else."""
    by_module: dict[Module, list[ast.AST]] = {}
    for node in nodes:
        if isinstance(node, PythonNode) and node.tree:
            by_module.setdefault(node.module, []).append(node.tree)
    return [node_for(module, tree) for module, trees in by_module.items() for tree in _leftovers(module, trees)]


def _leftovers(module: Module, deleted: list[ast.AST]) -> list[ast.AST]:
    gone = {each for tree in deleted for each in ast.walk(tree)}
    found: list[Any] = []
    while unused := [tree for tree in _unused(module, gone) if tree not in gone]:
        found += unused
        gone.update(each for tree in unused for each in ast.walk(tree))
    return sorted({tree for tree in found if module.parents[tree] not in gone}, key=start_of)


def _unused(module: Module, gone: set[ast.AST]) -> Iterator[ast.AST]:
    for tree in gone:
        holder = module.parents.get(tree)
        if isinstance(holder, ast.If) and gone.issuperset([*holder.body, *holder.orelse]) and _is_inert(holder.test):
            yield holder
    for scope, name in {(_owner(module, each), each.id) for each in gone if isinstance(each, ast.Name)}:
        if scope is not module.tree or not _is_exported(module, name):
            yield from _bindings_if_unused(module, scope, name, gone)


def _owner(module: Module, name: ast.Name) -> ast.AST:
    """The scope that binds a name."""
    scopes = (each for each in module.ancestors(name) if each in module.scopes)
    return next((scope for scope in scopes if name.id in module.bindings(scope)), module.tree)


def _mentions(file: File) -> dict[str, list[ast.AST]]:
    """For each name: the nodes that read, bind or declare it, and the strings that spell it."""
    found: dict[str, list[ast.AST]] = {}
    for tree in module_of(file).parents:
        for name in _names_in(tree):
            found.setdefault(name, []).append(tree)
    return found


def _names_in(tree: ast.AST) -> list[str]:
    match tree:
        case ast.Name(name) | ast.Constant(str(name)) | ast.FunctionDef(name):
            return [name]
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.alias(imported, alias):
            return [alias or imported]
        case ast.Global(names) | ast.Nonlocal(names):
            return names
    return []


def _bindings_if_unused(module: Module, scope: ast.AST, name: str, gone: set[ast.AST]) -> list[ast.AST]:
    mentions = module.file.derived(_mentions).get(name, ())
    inside = [each for each in mentions if each not in gone and (each is scope or scope in module.ancestors(each))]
    if any(isinstance(each, ast.Global | ast.Nonlocal) for each in inside):
        return []
    bindings = [each for each in inside if _only_binds(each) and _scope_around(module, each) is scope]
    own = {each for binding in bindings for each in ast.walk(binding)}
    others = (each for each in inside if isinstance(each, ast.Name) and each not in own)
    return [] if any(_scope_may_see(module, scope, each) for each in others) else bindings


def _scope_around(module: Module, tree: ast.AST) -> ast.AST:
    return next((each for each in module.ancestors(tree) if each in module.scopes), module.tree)


def _scope_may_see(module: Module, scope: ast.AST, name: ast.Name) -> bool:
    """A default or a decorator is read outside its function, whatever that binds."""
    owner = _owner(module, name)
    is_local = isinstance(owner, Function) and any(each in owner.body for each in module.ancestors(name))
    return owner is scope or not is_local


def _only_binds(mention: ast.AST) -> bool:
    match mention:
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
            return _is_inert(mention)
        case ast.FunctionDef(decorator_list=[]) | ast.alias():
            return True
    return False


def _is_inert(tree: ast.AST) -> bool:
    for each in ast.walk(tree):
        match each:
            case ast.NamedExpr() | ast.Await() | ast.Yield() | ast.YieldFrom() | ast.Call(ast.Subscript()):
                return False
            case ast.Call(ast.Name(called) | ast.Attribute(attr=called)) if called in _CONSUMING:
                return False
    return True


def _is_exported(module: Module, name: str) -> bool:
    """Whether a string names it, as in `__all__`, or another file of the target may take it from this one."""
    if any(isinstance(each, ast.Constant) for each in module.file.derived(_mentions).get(name, ())):
        return True
    stem = PurePath(module.file.name).stem
    for file in module.file.target.files("*.py"):
        with suppress(UndecidedError):
            if stem in file.text and any(_takes(each, stem, name) for each in module_of(file).parents):
                return True
    return False


def _takes(tree: ast.AST, stem: str, name: str) -> bool:
    match tree:
        case ast.ImportFrom(str(source), names):
            return source.rpartition(".")[2] == stem and any(each.name in (name, "*") for each in names)
        case ast.Attribute(attr=attribute):
            return attribute == name
    return False
