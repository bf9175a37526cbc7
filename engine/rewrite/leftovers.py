"""Finds the Python that a deletion would leave unused."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import function

from ..facts.python.module import Function, Module, module_of, start_of
from ..facts.python.nodes import PythonNode, node_for
from ..facts.python.unused import Names, orphaned
from ..source.files import File

# Calls that are made for more than their result.
_CONSUMING = ("pop", "popitem", "popleft", "setdefault", "next")


@function
def needed_only_by(nodes: Any, keeping: Any = None) -> list[PythonNode]:
    """For a `rewrite` that deletes these nodes: the assignments, functions and imported names that nothing else in
    their files uses, directly or not, and each `if` that holds nothing else. `keeping` lists new texts, whose
    names stay."""
    kept = frozenset(word for text in keeping or () for word in re.findall(r"\w+", text))
    by_module: dict[Module, list[ast.AST]] = {}
    for node in nodes:
        if isinstance(node, PythonNode) and node.tree:
            by_module.setdefault(node.module, []).append(node.tree)
    return [node_for(module, tree) for module, trees in by_module.items() for tree in _leftovers(module, trees, kept)]


def _leftovers(module: Module, deleted: list[ast.AST], kept: Names) -> list[ast.AST]:
    """The findings in one function often share a cure."""
    known, key = module.file.derived(_known_leftovers), (frozenset(deleted), kept)
    if key not in known:
        known[key] = _find_leftovers(module, deleted, kept)
    return known[key]


def _known_leftovers(_: File) -> dict[tuple[frozenset[ast.AST], Names], list[ast.AST]]:
    return {}


def _find_leftovers(module: Module, deleted: list[ast.AST], kept: Names) -> list[ast.AST]:
    gone = {each for tree in deleted for each in ast.walk(tree)}
    found: list[Any] = []
    while unused := {*_emptied(module, gone), *_in_functions(module, gone, kept), *_at_top(module, gone, kept)} - gone:
        found += unused
        gone.update(each for tree in unused for each in ast.walk(tree))
    return sorted({tree for tree in found if module.parents[tree] not in gone}, key=start_of)


def _emptied(module: Module, gone: set[ast.AST]) -> Iterator[ast.AST]:
    for holder in (module.parents.get(tree) for tree in gone):
        if isinstance(holder, ast.If) and gone.issuperset([*holder.body, *holder.orelse]) and _is_inert(holder.test):
            yield holder


def _in_functions(module: Module, gone: set[ast.AST], kept: Names) -> Iterator[ast.AST]:
    owners = {owner for each in gone if isinstance(each, ast.Name) for owner in _owners(module, each)}
    for definition in (owner for owner in owners if owner not in gone):
        yield from orphaned(definition, {*filter(_acts, ast.walk(definition))} - gone, gone, kept)


def _at_top(module: Module, gone: set[ast.AST], kept: Names) -> Iterator[ast.AST]:
    """Any function may read a global at any time, so only a name that is never read is unused."""
    for name in {each.id for each in gone if isinstance(each, ast.Name) and not _owners(module, each)} - kept:
        if not _is_exported(module, name):
            yield from _bindings_if_unused(module, name, gone)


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
        case ast.Global(names):
            return names
    return []


def _bindings_if_unused(module: Module, name: str, gone: set[ast.AST]) -> list[ast.AST]:
    inside = [each for each in module.file.derived(_mentions).get(name, ()) if each not in gone]
    if any(isinstance(each, ast.Global) for each in inside):
        return []
    bindings = [each for each in inside if _only_binds(each) and _scope_around(module, each) is module.tree]
    own = {each for binding in bindings for each in ast.walk(binding)}
    others = (each for each in inside if isinstance(each, ast.Name) and each not in own)
    return bindings if all(_owners(module, each) for each in others) else []


def _scope_around(module: Module, tree: ast.AST) -> ast.AST:
    return next((each for each in module.ancestors(tree) if each in module.scopes), module.tree)


def _owners(module: Module, name: ast.Name) -> list[Function]:
    """The functions around a name that bind it. A default or a decorator is read outside its own function."""
    around = list(module.ancestors(name))
    owners = (each for each in around if isinstance(each, Function) and name.id in module.bindings(each))
    return [owner for owner in owners if any(each in owner.body for each in around)]


def _only_binds(mention: ast.AST) -> bool:
    match mention:
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
            return _is_inert(mention)
        case ast.FunctionDef(decorator_list=[]) | ast.alias():
            return True
    return False


def _is_inert(tree: ast.AST) -> bool:
    return not any(map(_acts, ast.walk(tree)))


def _acts(tree: ast.AST) -> bool:
    match tree:
        case ast.Call(ast.Name(called) | ast.Attribute(attr=called)):
            return called in _CONSUMING
        case ast.NamedExpr() | ast.Await() | ast.Yield() | ast.YieldFrom() | ast.Call(ast.Subscript()):
            return True
    return False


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
