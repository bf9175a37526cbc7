"""Launch sites: the places in host code where `program[grid](...)` is called."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ...source.files import File
from ..python.module import parameters_of
from ..python.nodes import node_for
from .host import Host, host_of
from .launch import Launch, Option, grid_of
from .objects import Closure, Opaque, Scope, Site, Table

if TYPE_CHECKING:
    from ..tiles.program import Program

_MOST_SAMPLE_ROWS = 24


def site_launches(file: File, program: Program) -> Iterator[Launch]:
    for site in (*file.derived(_plain_sites), *_substituted_sites(file, program)):
        if site.program.tree is program.definition:
            yield _launch(site, program)


def _functions(file: File) -> list[Closure]:
    host = host_of(file.target)
    scope = host.module_scope(file)
    holders: list[ast.Module | ast.ClassDef] = [
        scope.module.tree,
        *(node for node in scope.module.tree.body if isinstance(node, ast.ClassDef)),
    ]
    found = [node for holder in holders for node in holder.body if isinstance(node, ast.FunctionDef)]
    return [Closure(scope.module, node, scope) for node in found if not host.dialect.marks(scope.module, node)]


def _plain_sites(file: File) -> list[Site]:
    """Each function is entered as a caller would, with its defaults."""
    host = host_of(file.target)
    found = [site for function in _functions(file) for site in _entered(host, function, {})]
    return [*(site for site in host.sites if site.module.file is file), *found]


def _entered(host: Host, function: Closure, fixed: dict[str, Any]) -> list[Site]:
    """A whole number that a caller may change stays a symbol, so that what follows from it shows."""
    defaults = {
        each.arg: host.evaluate(default, function.scope) for each, default in parameters_of(function.tree) if default
    }
    found = []
    for row in _sample_rows(host, function):
        arguments: dict[str, Any] = {}
        samples: dict[str, Any] = {}
        for name, value in (defaults | row | fixed).items():
            arguments[name] = Opaque(name) if type(value) is int else value
            samples |= {Opaque(name).term.atoms[0].key: value} if type(value) is int else {}
        found += host.explore(function, arguments, samples)
    return found


def _sample_rows(host: Host, function: Closure) -> list[dict[str, Any]]:
    """The first value of every parametrised name, and then each other value in turn."""
    columns = []
    for decorator in getattr(function.tree, "decorator_list", ()):
        if isinstance(decorator, ast.Call) and function.module.name_of(decorator.func) in host.dialect.parametrizers:
            columns.append(_rows_of(host.spread(decorator.args, function.scope)))
    first = {name: value for rows in columns for row in rows[:1] for name, value in row.items()}
    return [first, *(first | row for rows in columns for row in rows[1:])][:_MOST_SAMPLE_ROWS]


def _rows_of(arguments: list[Any]) -> list[dict[str, Any]]:
    match arguments:
        case [str() | list() | tuple() as names, list() | tuple() as rows, *_]:
            keys = names.replace(",", " ").split() if isinstance(names, str) else list(map(str, names))
            rows = [[row] if len(keys) == 1 else row for row in rows]
            return [dict(zip(keys, row, strict=False)) for row in rows if isinstance(row, list | tuple)]
    return []


def _substituted_sites(file: File, program: Program) -> Iterator[Site]:
    """A launcher that takes the program as an argument launches this one only if it tells it from its default."""
    host = host_of(file.target)
    ours = Closure(program.module, program.definition, Scope(program.module), is_program=True)
    for function in _functions(file):
        for parameter, default in parameters_of(function.tree):
            usual = host.evaluate(default, function.scope) if default else None
            is_program = isinstance(usual, Closure) and usual.is_program
            if getattr(usual, "tree", None) is program.definition or not (
                is_program or _is_launched(function, parameter.arg)
            ):
                continue
            usual_sites = _entered(host, function, {})
            host.program_tests = 0
            for site in _entered(host, function, {parameter.arg: ours}):
                if not _fits(site, program) or (usual_sites and not host.program_tests):
                    continue
                if not usual_sites and not host.program_tests and file.target.file(host.dialect.counterpart):
                    continue
                twins = [other for other in usual_sites if other.tree is site.tree]
                if not any(
                    len(o.positional) == len(site.positional)
                    and list(o.named) == list(site.named)
                    and str(o.grid) == str(site.grid)
                    for o in twins
                ):
                    yield site


def _is_launched(function: Closure, name: str) -> bool:
    calls = (node.func for node in ast.walk(function.tree) if isinstance(node, ast.Call))
    return any(isinstance(each, ast.Subscript) and getattr(each.value, "id", None) == name for each in calls)


def _fits(site: Site, program: Program) -> bool:
    """Whether the arguments could be meant for this program."""
    if any(each is Ellipsis for each in site.positional):
        return True
    parameters = parameters_of(program.definition)
    by_position = [parameter.arg for parameter, _ in parameters[: len(site.positional)]]
    missing = [
        each for each, default in parameters[len(site.positional) :] if not default and each.arg not in site.named
    ]
    return (
        len(site.positional) <= len(parameters) and not missing and not any(name in site.named for name in by_position)
    )


def _launch(site: Site, program: Program) -> Launch:
    node = node_for(site.module, site.tree)
    launch = Launch(program.dialect, f"{node.file.name}:{node.line}", node, None, grid_of(site.grid))
    launch.assertions, launch.samples = site.assertions, site.samples
    order = [parameter.arg for parameter, _ in parameters_of(program.definition)]
    for name, value in zip(order, site.positional, strict=False):
        if value is Ellipsis:
            break
        launch.set(name, value)
    for name, value in site.named.items():
        if name in order:
            launch.set(name, value)
        else:
            set_at = site.named.sites.get(name) if isinstance(site.named, Table) else None
            launch.options.append(Option(name, node_for(*set_at) if set_at else node))
    return launch
