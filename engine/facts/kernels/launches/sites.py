"""Launch sites: the places in host code where `program[grid](...)` is called."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress

from rulecheck.dsl.values import UndecidedError, Unknown, doubted

from ....source.files import File
from ...python.module import Module
from ...python.nodes import node_for
from ...python.resolver import decorators_of, written_names
from ..dialect import Dialect
from ..graph.notes import Unbound
from ..host.callers import entered, launchers_of, possible_values
from ..host.effects import is_launch
from ..host.evaluator import bound_to
from ..host.modules import Exploration, Host, host_of
from ..host.objects import Closure, HostValue, Namespace, Site
from ..host.paths import Findings, cause_at
from .launch import Launch, Option, grid_of
from .twins import are_twins


def site_launches(file: File, program: Closure) -> list[Launch]:
    """Incomplete if host code that can get at the program was not followed in full."""
    host = host_of(file.target)
    explorations = [*file.derived(_plain_explorations), *_substituted(file, program)]
    sites = [site for each in explorations for site in each.findings.sites if site.program == program]
    launches = [_launch(_without_what_is_shared(site), host.dialect) for site in sites]
    return doubted(launches, next(_doubts(host, program, explorations, sites), None))


def _doubts(host: Host, program: Closure, explorations: list[Exploration], sites: list[Site]) -> Iterator[Unknown]:
    evaluated = {call for each in explorations for call in each.findings.evaluated}
    passed_by = {node for each in explorations for node in each.findings.passed_by}
    # A limit that was hit says more than the launches that it left unreached.
    for body, findings, given in sorted(explorations, key=lambda each: each.findings.cause is None):
        yield from (cause for tree, cause in findings.unfollowed if tree is program.tree)
        causes = [] if findings.cause is None else [findings.cause]
        module = body.scope.module
        for call in host.effects.launches_in(body):
            if call not in evaluated and passed_by.isdisjoint((call, *module.ancestors(call))):
                causes.append(cause_at(module, call, "this launch was never reached, and is not known to be dead"))
        if causes and ((reach := host.effects.programs_in_reach(body, given)) is None or program.tree in reach):
            yield from causes
    for site in sites:
        yield from _ambiguities(site)


def _ambiguities(site: Site) -> Iterator[Unknown]:
    """An unknown `*args` or `**kwargs` leaves values open, which is no doubt, unless it hides one that is known."""
    signature = site.program.signature
    bound = bound_to(signature, site.positional, site.named)
    placed = [each for name, each in bound.arguments.items() if name not in site.named]
    numbers = [sum(isinstance(each, int) for each in given) for given in (site.positional, placed)]
    if bound.is_open and numbers[0] > numbers[1]:
        yield cause_at(site.module, site.tree, "an unknown `*` hides which parameters the later arguments go to")
    for name in bound.undecided:
        if name in signature.defaults and name not in site.module.file.target.settings.assumptions:
            yield cause_at(site.module, site.tree, f"an unknown `*` or `**` may replace the default of `{name}`")


def _plain_explorations(file: File) -> list[Exploration]:
    host = host_of(file.target)
    return [*host.top_level(file), *file.derived(_usual_entries).values()]


def _usual_entries(file: File) -> dict[Closure, Exploration]:
    return {function: entered(host_of(file.target), function, {}) for function in launchers_of(file)}


def _program_parameters(file: File) -> list[tuple[Closure, str, list[HostValue]]]:
    """Each launcher that takes a program as an argument, with the parameter's name and default."""
    host = host_of(file.target)
    found = []
    for function in launchers_of(file):
        launched = {
            name for call in host.effects.body_of(function).uses.calls for name in _launched(call, host.dialect)
        }
        for name in function.signature.names:
            default = function.signature.defaults.get(name)
            usual = possible_values(host, default, function.scope, Findings()) if default else []
            if name in launched or any(isinstance(each, Closure) and each.is_program for each in usual):
                found.append((function, name, usual))
    return found


def _launched(call: ast.Call, dialect: Dialect) -> Iterator[str]:
    """The name in `name[grid](...)`, `name.run(...)` or `wrapper(name)[grid](...)`."""
    if isinstance(call.func, ast.Subscript | ast.Attribute) and is_launch(call, dialect):
        subject = call.func.value
        parts = subject.args if isinstance(subject, ast.Call) else [subject]
        yield from (each.id for each in parts if isinstance(each, ast.Name))


def _substituted(file: File, program: Closure) -> Iterator[Exploration]:
    """A launcher that takes the program as an argument launches this one only if it tells it from its default."""
    host = host_of(file.target)
    takers = file.derived(_program_parameters)
    # A launcher whose twin has this program for its default leaves the program to that twin.
    own = [function for function, _, usual in takers if usual == [program]]
    for function, name, _ in takers:
        if any(function == other or are_twins(function, other) for other in own):
            continue
        usual_sites = file.derived(_usual_entries)[function].findings.sites
        exploration = entered(host, function, {name: program})
        findings = exploration.findings
        if findings.tells_programs_apart or not (usual_sites or file.target.file(host.dialect.counterpart)):
            twins = set(map(_form, usual_sites))
            findings.sites = [site for site in findings.sites if _fits(site) and _form(site) not in twins]
            yield exploration


def _form(site: Site) -> tuple[ast.Call, int, tuple[HostValue, ...], str]:
    return site.tree, len(site.positional), tuple(site.named), str(site.grid)


def _fits(site: Site) -> bool:
    """Whether the arguments could be meant for the site's program."""
    bound = bound_to(site.program.signature, site.positional, site.named)
    return not (bound.surplus or bound.repeated or bound.missing)


def _without_what_is_shared(site: Site) -> Site:
    """A launcher that never names this program was written for others. The grid and the options that it gives them
    too are theirs."""
    file, program = site.module.file, site.program
    if not file.derived(_mentioned).isdisjoint((program.tree, program.module)):
        return site
    served = file.derived(_served_sites)
    others = [other for other in served if other.program.module is not program.module]
    parameters = program.signature.names
    named = site.named.copy()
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
    values = [host.named(name, scope) for name in sorted(used & scope.names.keys())]
    functions: set[ast.AST | Module] = {each.tree for each in values if isinstance(each, Closure)}
    return functions | {each.scope.module for each in values if isinstance(each, Namespace) and not each.definition}


def _served_sites(file: File) -> list[Site]:
    """How a file's launchers would launch their defaults, and each program that lies beside the target's main file."""
    host = host_of(file.target)
    beside = []
    for each in (each for each in file.target.files() if each.path.endswith(".py")):
        with suppress(UndecidedError):
            beside += [value for value in host.module_scope(each).names.values() if isinstance(value, Closure)]
    substituted = [
        site
        for function, name, _ in file.derived(_program_parameters)
        for other in dict.fromkeys(each for each in beside if each.is_program)
        for site in entered(host, function, {name: other}).findings.sites
    ]
    plain = [site for each in file.derived(_plain_explorations) for site in each.findings.sites]
    return [*plain, *filter(_fits, substituted)]


def _is_bare(site: Site, dialect: Dialect) -> bool:
    """Whether nothing stands between the site and the program that could supply arguments, as a tuner does."""
    module, tree = site.program.module, site.program.tree
    if isinstance(tree, ast.Lambda) or not {*decorators_of(module, tree)} <= {*dialect.decorators}:
        return False
    decorators = {each for scope in site.module.scopes for each in getattr(scope, "decorator_list", ())}
    calls = (node for node in site.module.parents if isinstance(node, ast.Call) and node not in decorators)
    return not any(name in dialect.wrappers for call in calls for name in written_names(site.module, call.func))


def _placeable(site: Site, dialect: Dialect) -> list[HostValue]:
    """What follows an unknown `*` is counted from the end, unless a decorator may supply the last parameter."""
    stars = [position for position, each in enumerate(site.positional) if each is Ellipsis]
    unnamed = [each for each in site.program.tree.args.args if each.arg not in site.named.by_name]
    if stars and unnamed and unnamed[-1].annotation and not _is_bare(site, dialect):
        return site.positional[: stars[0] + 1]
    return site.positional


def _launch(site: Site, dialect: Dialect) -> Launch:
    node = node_for(site.module, site.tree)
    launch = Launch(dialect, f"{node.file.name}:{node.line}", node, None, grid_of(site.grid))
    launch.entry, launch.conditions, launch.samples = site.entry, site.conditions, site.samples
    bound = bound_to(site.program.signature, _placeable(site, dialect), site.named)
    launch.unbound = Unbound.of(bound, bound.missing if bound.missing and _is_bare(site, dialect) else ())
    for name, value in (bound.arguments | {name: site.named[name] for name in bound.repeated}).items():
        launch.set(name, value)
    for name in bound.unknown_keywords | bound.rest_named:
        set_at = site.named.sites.get(name)
        launch.options.append(Option(name, node_for(*set_at) if set_at else node))
    return launch
