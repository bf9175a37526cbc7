"""Enters the functions of host code as their callers would: with their defaults, or with a test's parameters."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from ....source.files import File
from ...python.module import parameters_of
from .evaluator import Host, host_of, report_cut_short
from .expressions import record, takes_owner
from .objects import Closure, Namespace, Opaque, Site

_MOST_SAMPLE_ROWS = 48
_MOST_SETTINGS = 8

Arguments = dict[str, Any]


def functions_of(file: File) -> list[Closure]:
    """A file's functions and methods that are no programs."""
    return file.derived(_find_functions)


def _find_functions(file: File) -> list[Closure]:
    host = host_of(file.target)
    scope = host.module_scope(file)
    tree = scope.module.tree
    holders: list[ast.Module | ast.ClassDef] = [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]
    found = [node for holder in holders for node in holder.body if isinstance(node, ast.FunctionDef)]
    return [Closure(scope.module, node, scope) for node in found if not host.dialect.marks(scope.module, node)]


def entered(host: Host, function: Closure, fixed: Arguments) -> list[Site]:
    """The launches that a function reaches. A whole number that a caller may change stays a symbol, so that what
    follows from it shows."""
    parameters = parameters_of(function.tree)
    defaults = {each.arg: host.evaluate(default, function.scope) for each, default in parameters if default}
    if takes_owner(function) and (owner := _class_of(function)):
        defaults[parameters[0][0].arg] = owner
    found = []
    for index, row in enumerate(_sample_rows(host, function)):
        if index and not host.is_thorough:
            report_cut_short(function, "steps")
            break
        arguments = defaults | row | fixed
        numbers = {name: value for name, value in arguments.items() if type(value) is int}
        samples = {Opaque(name).term.atoms[0].key: value for name, value in numbers.items()}
        found += host.explore(function, arguments | {name: Opaque(name) for name in numbers}, samples)
    return found


def other_settings(function: Closure) -> list[Arguments]:
    """Each switch flipped, and each text option set to another word that the function compares it with."""
    found: list[Arguments] = []
    for parameter, default in parameters_of(function.tree):
        match default:
            case ast.Constant(bool() as switch):
                found.append({parameter.arg: not switch})
            case ast.Constant(str() as usual):
                found += [{parameter.arg: word} for word in _words_for(parameter.arg, function) if word != usual]
    return found[:_MOST_SETTINGS]


def _words_for(name: str, function: Closure) -> Iterator[str]:
    for node in ast.walk(function.tree):
        match node:
            case ast.Compare(ast.Name(compared), _, [ast.Constant(str() as word)]) if compared == name:
                yield word


def _class_of(function: Closure) -> Namespace | None:
    holder = function.module.parents[function.tree]
    owner = function.scope.names.get(holder.name) if isinstance(holder, ast.ClassDef) else None
    return owner if isinstance(owner, Namespace) else None


def _parametrizers(host: Host, function: Closure, tree: ast.AST) -> list[ast.expr]:
    return [
        each
        for each in getattr(tree, "decorator_list", ())
        if function.module.name_of(each.func if isinstance(each, ast.Call) else each) in host.dialect.parametrizers
    ]


def _sample_rows(host: Host, function: Closure) -> list[Arguments]:
    """The first value of every parametrised name, and then each other value in turn."""
    host.steps = 0
    columns = [_provided(host, function, parameter.arg) for parameter, _ in parameters_of(function.tree)]
    for holder in (function.module.parents[function.tree], function.tree):
        for decorator in _parametrizers(host, function, holder):
            if isinstance(decorator, ast.Call):
                written = [*decorator.args, *(keyword.value for keyword in decorator.keywords)]
                owner = _class_of(function)
                columns.append(_rows_of(host.spread(written, owner.scope if owner else function.scope)))
    first = {name: value for rows in columns for row in rows[:1] for name, value in row.items()}
    return [first, *(first | row for rows in columns for row in rows[1:])][:_MOST_SAMPLE_ROWS]


def _provided(host: Host, function: Closure, name: str) -> list[Arguments]:
    """The values of a parameter that a test takes from a marked function of the same name."""
    provider = function.scope.names.get(name)
    if not isinstance(provider, Closure) or not (marks := _parametrizers(host, provider, provider.tree)):
        return []
    words = host.dialect.provider
    listed = [each.value for each in getattr(marks[0], "keywords", ()) if each.arg == words.get("keyword")]
    choices = host.items(host.evaluate(listed[0], provider.scope)) if listed else [None]
    parameter, attribute = words.get("parameter", ""), words.get("attribute", "")
    requests = [{parameter: record(provider.scope, {attribute: each})} for each in choices[:_MOST_SAMPLE_ROWS]]
    return [{name: value} for request in requests if (value := host.result_of(provider, request)) is not None]


def _rows_of(arguments: list[Any]) -> list[Arguments]:
    match arguments:
        case [str() | list() | tuple() as names, list() | tuple() as rows, *_]:
            keys = names.replace(",", " ").split() if isinstance(names, str) else list(map(str, names))
            rows = [[row] if len(keys) == 1 else row for row in rows]
            return [dict(zip(keys, row, strict=False)) for row in rows if isinstance(row, list | tuple)]
    return []
