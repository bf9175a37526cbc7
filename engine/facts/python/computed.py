"""Attributes whose names are computed, as by `setattr` in a loop, where literal tables settle the names."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from .module import Module

# What each loop variable stands for in one round.
Round = dict[str, ast.expr]


class Computed(NamedTuple):
    name: str
    value: ast.expr
    variables: Round


def sets_computed_name(node: ast.AST, variables: set[str]) -> bool:
    """`variables` spell the object; `globals()` among them stands for a module's own namespace."""
    match node:
        case ast.Call(ast.Name("setattr"), [subject, name, _]):
            return not isinstance(name, ast.Constant) and ast.unparse(subject) in variables
        case ast.Call(ast.Attribute(table, "update" | "setdefault")) | ast.Subscript(table, _, ast.Store()):
            match table:
                case ast.Attribute(subject, "__dict__") | ast.Call(ast.Name("vars"), [subject]):
                    return ast.unparse(subject) in variables
                case ast.Call(ast.Name("globals"), []):
                    return "globals()" in variables
    return False


def names_set_by(module: Module, setter: ast.AST) -> Iterator[Computed]:
    loops = [each for each in module.ancestors(setter) if isinstance(each, ast.For)]
    for variables in _rounds(module, loops[::-1], {}):
        for key, value, inner in _pairs_set(module, setter, variables):
            if name := text_in(key, inner):
                yield Computed(name, value, inner)


def text_in(node: ast.expr, variables: Round) -> str | None:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name) if name in variables:
            return text_in(variables[name], {})
        case ast.FormattedValue(value):
            return text_in(value, variables)
        case ast.BinOp(left, ast.Add(), right):
            return text_in(ast.JoinedStr([left, right]), variables)
        case ast.JoinedStr(parts):
            texts = [text_in(each, variables) for each in parts]
            return None if None in texts else "".join(filter(None, texts))
    return None


def _pairs_set(module: Module, setter: ast.AST, variables: Round) -> Iterator[tuple[ast.expr, ast.expr, Round]]:
    match setter, module.parents[setter]:
        case (ast.Call(ast.Name("setattr"), [_, key, value]), _) | (ast.Call(_, [key, value]), _):
            yield key, value, variables
        case ast.Subscript(_, key), ast.Assign(_, value):
            yield key, value, variables
        case ast.Call(_, args, keywords), _:
            yield from ((ast.Constant(each.arg), each.value, variables) for each in keywords if each.arg)
            for table in (_written(module, each) for each in args):
                if isinstance(table, ast.DictComp):
                    yield from ((table.key, table.value, each) for each in _rounds(module, table.generators, variables))
                yield from ((key, value, variables) for key, value in _entries(table))


def _written(module: Module, node: ast.expr) -> ast.expr:
    """What a name is bound to, if it is bound once."""
    bindings = module.reaching(node) if isinstance(node, ast.Name) else []
    return bindings[0].value or node if len(bindings) == 1 else node


def _entries(table: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    match table:
        case ast.Dict(keys, values):
            return [(key, value) for key, value in zip(keys, values, strict=True) if key]
        case ast.Call(ast.Name("dict"), [], keywords):
            return [(ast.Constant(each.arg), each.value) for each in keywords if each.arg]
    return []


def _items(module: Module, iterated: ast.expr) -> list[ast.expr]:
    match written := _written(module, iterated):
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return items
        case ast.Call(ast.Attribute(table, "items"), []):
            return [ast.Tuple(list(pair)) for pair in _entries(_written(module, table))]
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
            return [ast.Constant(word) for word in text.split()]
    return [key for key, _ in _entries(written)]


def _bound(target: ast.expr, item: ast.expr) -> Round:
    match target, item:
        case ast.Name(name), _:
            return {name: item}
        case ast.Tuple(targets), ast.Tuple(items) | ast.List(items):
            return {name: each for pair in zip(targets, items, strict=False) for name, each in _bound(*pair).items()}
    return {}


def _rounds(module: Module, loops: list[ast.For] | list[ast.comprehension], outer: Round) -> Iterator[Round]:
    if not loops:
        yield outer
        return
    for item in _items(module, loops[0].iter):
        yield from _rounds(module, loops[1:], outer | _bound(loops[0].target, item))
