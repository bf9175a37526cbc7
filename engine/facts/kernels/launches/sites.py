"""Launch sites: the places in host code where `program[grid](...)` is called."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rulecheck.dsl.values import UndecidedError

from ....source.files import File
from ...python.module import Module, parameters_of
from ...python.nodes import node_for
from ..host.callers import entered, functions_of, other_settings
from ..host.evaluator import host_of, launch_calls
from ..host.objects import Closure, Namespace, Scope, Site, Table
from .launch import Launch, Option, grid_of

if TYPE_CHECKING:
    from ..program import Program


def site_launches(file: File, program: Program) -> Iterator[Launch]:
    for site in (*file.derived(_plain_sites), *_substituted_sites(file, program)):
        if site.program.tree is program.definition:
            yield _launch(_without_what_is_shared(site, program), program)


def _plain_sites(file: File) -> list[Site]:
    """Each function is entered with its defaults, and with other settings for the launches that only those reach."""
    host = host_of(file.target)
    found = []
    for function in functions_of(file):
        usual = entered(host, function, {})
        reached = {(site.tree, site.program) for site in usual}
        others = [site for setting in other_settings(function) for site in entered(host, function, setting)]
        found += usual + [site for site in others if (site.tree, site.program) not in reached]
    return [*(site for site in host.sites if site.module.file is file), *found]


def _program_parameters(file: File) -> list[tuple[Closure, str, Any]]:
    """Each launcher that takes a program as an argument, with the parameter's name and default."""
    host = host_of(file.target)
    found = []
    for function in functions_of(file):
        launched = {getattr(each.value, "id", None) for each in launch_calls(function).values()}
        for parameter, default in parameters_of(function.tree):
            usual = host.evaluate(default, function.scope) if default else None
            if (isinstance(usual, Closure) and usual.is_program) or parameter.arg in launched:
                found.append((function, parameter.arg, usual))
    return found


def _substituted_sites(file: File, program: Program) -> Iterator[Site]:
    """A launcher that takes the program as an argument launches this one only if it tells it from its default."""
    host = host_of(file.target)
    ours = Closure(program.module, program.definition, Scope(program.module), is_program=True)
    for function, name, usual in file.derived(_program_parameters):
        if usual == ours:
            continue
        usual_sites = entered(host, function, {})
        host.program_tests = 0
        sites = entered(host, function, {name: ours})
        if host.program_tests or not (usual_sites or file.target.file(host.dialect.counterpart)):
            yield from (s for s in sites if _fits(s) and not any(_is_twin(s, other) for other in usual_sites))


def _is_twin(site: Site, other: Site) -> bool:
    same_arguments = len(site.positional) == len(other.positional) and list(site.named) == list(other.named)
    return site.tree is other.tree and same_arguments and str(site.grid) == str(other.grid)


def _fits(site: Site) -> bool:
    """Whether the arguments could be meant for the site's program."""
    if any(each is Ellipsis for each in site.positional):
        return True
    parameters, count = parameters_of(site.program.tree), len(site.positional)
    twice = any(each.arg in site.named for each, _ in parameters[:count])
    missing = any(not default and each.arg not in site.named for each, default in parameters[count:])
    return count <= len(parameters) and not twice and not missing


def _without_what_is_shared(site: Site, program: Program) -> Site:
    """A launcher that never names this program was written for others. The grid and the options that it gives them
    too are theirs."""
    file = site.module.file
    if not file.derived(_mentioned).isdisjoint((program.definition, program.module)):
        return site
    served = file.derived(_served_sites)
    others = [other for other in served if other.program.module is not program.module]
    parameters = [parameter.arg for parameter, _ in parameters_of(program.definition)]
    named = Table(site.named)
    for name, written in site.named.sites.items():
        if name not in parameters and any(other.named.sites.get(name) == written for other in others):
            named.pop(name, None)
    grids = {str(each.grid) for each in served if each.program == site.program and each.tree is site.tree}
    is_shared = any(other.grid_tree is site.grid_tree and str(other.grid) in grids for other in others)
    return site._replace(named=named, grid=None if is_shared else site.grid)


def _mentioned(file: File) -> set[ast.AST | Module]:
    """The functions and the modules that a file's code refers to."""
    host = host_of(file.target)
    scope = host.module_scope(file)
    used = {node.id for node in scope.module.parents if isinstance(node, ast.Name)}
    values = [host.lookup(name, scope) for name in sorted(used & scope.names.keys())]
    functions: set[ast.AST | Module] = {each.tree for each in values if isinstance(each, Closure)}
    return functions | {each.scope.module for each in values if isinstance(each, Namespace) and not each.definition}


def _served_sites(file: File) -> list[Site]:
    """How a file's launchers would launch their defaults, and each program that lies beside the target's main file."""
    host = host_of(file.target)
    beside = []
    for each in file.target.files("*.py"):
        with suppress(UndecidedError):
            beside += [value for value in host.module_scope(each).names.values() if isinstance(value, Closure)]
    substituted = [
        site
        for function, name, _ in file.derived(_program_parameters)
        for other in dict.fromkeys(each for each in beside if each.is_program)
        for site in entered(host, function, {name: other})
    ]
    return [*file.derived(_plain_sites), *filter(_fits, substituted)]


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
            set_at = site.named.sites.get(name)
            launch.options.append(Option(name, node_for(*set_at) if set_at else node))
    return launch
