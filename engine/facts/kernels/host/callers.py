"""Enters the functions of host code as their callers would: with their defaults, or with a test's parameters."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import chain, islice, product
from typing import NamedTuple

from rulecheck.dsl import limits

from ....source.files import File
from ...python.module import Function
from .effects import Effect, is_launch
from .evaluator import Evaluator
from .modules import Exploration, Host, host_of
from .objects import (
    Arguments,
    Closure,
    Entry,
    HostValue,
    Namespace,
    Opaque,
    Scope,
    Site,
    Table,
    is_immutable,
    is_plain,
    record,
)
from .paths import Findings, Path, Search, cause_at
from .slicing import Purpose
from .uses import is_outermost


class _Searched(NamedTuple):
    """What the search from one row of arguments found, and the samples that this depends on."""

    consulted: dict[str, int]
    steps: int
    sites: list[Site]


# By the arguments, apart from the values of their samples.
_Searches = dict[object, list[_Searched]]


def launchers_of(file: File) -> list[Closure]:
    """A file's functions and methods that may lead to a launch."""
    return file.derived(_find_launchers)


def _find_launchers(file: File) -> list[Closure]:
    host = host_of(file.target)
    scope = host.module_scope(file)
    module = scope.module
    trees = [node for node in module.scopes if isinstance(node, Function) and is_outermost(module, node)]
    functions = [Closure(module, tree, scope) for tree in trees if not host.dialect.marks(module, tree)]
    return [each for each in functions if Effect.LAUNCHES in host.effects.of_function(each)]


def possible_values(host: Host, node: ast.expr, scope: Scope, findings: Findings) -> list[HostValue]:
    """The values that an expression outside any function may have."""
    return host.values_of(node, scope, findings, lambda evaluator: evaluator.evaluate(node, scope))


def entered(host: Host, function: Closure, fixed: Arguments) -> Exploration:
    """The launches that a function reaches. A whole number that a caller may change stays a symbol, so that what
    follows from it shows."""
    findings = Findings()
    sliced, body = host.slice(function, Purpose.LAUNCHES), host.effects.body_of(function)
    tested = body.relatives.around(sliced.tested) & sliced.inputs
    rows = list(islice(_rows(host, function, findings, sliced.inputs - fixed.keys(), tested), limits.LAUNCHES + 1))
    if len(rows) > limits.LAUNCHES:
        words = f"the parameters of `{function.name}` passed the limit of {limits.LAUNCHES:,} combinations"
        findings.cut(cause_at(function.module, function.tree, words))
    earlier: _Searches = {}
    for row in rows[: limits.LAUNCHES]:
        _search(host, function, row | fixed, findings, earlier)
    missed = {call for call in body.uses.calls if is_launch(call, host.dialect)} - findings.evaluated
    freed: Arguments = {name: Opaque(name) for name, value in rows[0].items() if name in tested and is_plain(value)}
    if missed and freed:
        # The values that parameters are known to take do not prove that a launch is dead.
        usual = len(findings.sites)
        _search(host, function, rows[0] | freed | fixed, findings, {})
        findings.sites[usual:] = [site for site in findings.sites[usual:] if site.tree in missed]
    return Exploration(body, findings, [function, *fixed.values(), *(value for row in rows for value in row.values())])


def _search(host: Host, function: Closure, settings: Arguments, findings: Findings, earlier: _Searches) -> None:
    """A test's rows mostly differ in sizes that no branch looks at. Such rows reach the same sites in the same way."""
    numbers = {name: value for name, value in settings.items() if type(value) is int}
    samples = {Opaque(name).term.atoms[0].key: value for name, value in numbers.items()}
    arguments = Table((settings | {name: Opaque(name) for name in numbers}).items())
    search = Search(findings, Entry(function, settings), samples)
    key = tuple((name, repr(value) if is_immutable(value) else id(value)) for name, value in arguments.items())
    alike = earlier.setdefault((key, tuple(numbers)), [])
    for known in alike if search.is_repeatable else ():
        if known.consulted.items() <= samples.items() and findings.steps + known.steps <= limits.HOST_STEPS:
            findings.steps += known.steps
            findings.sites += [site._replace(samples=samples, entry=search.entry) for site in known.sites]
            return

    def run(path: Path) -> None:
        try:
            Evaluator(host, path, function.module).enter(function, arguments)
        finally:
            path.undo()

    steps, sites = findings.steps, len(findings.sites)
    host.search(search, function.module, function.tree, run)
    alike.append(_Searched(search.consulted, findings.steps - steps, findings.sites[sites:]))


def _other_settings(name: str, function: Closure) -> list[HostValue]:
    """A switch flipped, or each other word that the function compares a text option with."""
    match function.signature.defaults[name]:
        case ast.Constant(bool() as switch):
            return [not switch]
        case ast.Constant(str() as usual):
            return [word for word in dict.fromkeys(_words_for(name, function)) if word != usual]
    return []


def _words_for(name: str, function: Closure) -> Iterator[str]:
    for node in ast.walk(function.tree):
        match node:
            case ast.Compare(ast.Name(compared), _, [words]) if compared == name:
                yield from _words_in(words)
            case ast.Match(ast.Name(compared), cases) if compared == name:
                yield from (word for case in cases for word in _words_in(case.pattern))


def _words_in(node: ast.AST) -> Iterator[str]:
    return (each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str))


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


def _rows(
    host: Host, function: Closure, findings: Findings, needed: frozenset[str], tested: set[str]
) -> Iterator[Arguments]:
    """Every combination of the values that the needed parameters are known to take. Each value comes once before
    the other combinations do."""
    signature, owner = function.signature, _class_of(function)
    columns: list[list[Arguments]] = [[{signature.positional[0]: owner}]] if owner and function.takes_owner else []
    for holder in (function.module.parents[function.tree], function.tree):
        for decorator in _parametrizers(host, function, holder):
            if isinstance(decorator, ast.Call):
                columns.append(_listed(host, decorator, owner.scope if owner else function.scope, findings, needed))
    listed = {name for column in columns for row in column for name in row}
    for name in (name for name in signature.names if name in needed - listed):
        values = _provided(host, function, name, findings)
        if not values and name in signature.defaults:
            values = possible_values(host, signature.defaults[name], function.scope, findings)
            values += _other_settings(name, function) if name in tested else []
        columns.append([{name: value} for value in values])
    columns = list(filter(None, columns))
    first = [0] * len(columns)
    one_changed = (
        (*first[:at], index, *first[at + 1 :]) for at, column in enumerate(columns) for index in range(1, len(column))
    )
    others = (each for each in product(*(range(len(column)) for column in columns)) if sum(map(bool, each)) > 1)
    for indices in chain([tuple(first)], one_changed, others):
        yield {
            name: value for column, index in zip(columns, indices, strict=True) for name, value in column[index].items()
        }


def _listed(host: Host, mark: ast.Call, scope: Scope, findings: Findings, needed: frozenset[str]) -> list[Arguments]:
    """The rows of a test's parameters that differ in what is needed."""
    written = [*mark.args, *(keyword.value for keyword in mark.keywords)][:2]
    if isinstance(first := written[0] if written else None, ast.Constant) and needed.isdisjoint(_names_in(first.value)):
        return []

    def table(evaluator: Evaluator) -> HostValue:
        values = evaluator.spread(written, scope)
        return [evaluator.items(each, mark) if isinstance(each, range) else each for each in values]

    found: dict[str, Arguments] = {}
    for arguments in host.values_of(mark, scope, findings, table):
        match arguments:
            case [names, list() | tuple() as rows]:
                keys = _names_in(names)
                for row in ([each] if len(keys) == 1 else each for each in rows):
                    pairs = zip(keys, row, strict=False) if isinstance(row, list | tuple) else ()
                    kept = {name: value for name, value in pairs if name in needed}
                    found.setdefault(repr(kept), kept)
    return list(found.values())


def _names_in(names: HostValue) -> list[str]:
    return list(map(str, names)) if isinstance(names, list | tuple) else str(names).replace(",", " ").split()


def _provided(host: Host, function: Closure, name: str, findings: Findings) -> list[HostValue]:
    """The values of a parameter that a test takes from a marked function of the same name."""
    provider = function.scope.names.get(name)
    if not isinstance(provider, Closure) or not (marks := _parametrizers(host, provider, provider.tree)):
        return []
    words = host.dialect.provider
    listed = [each.value for each in getattr(marks[0], "keywords", ()) if each.arg == words.get("keyword")]

    def result(evaluator: Evaluator) -> HostValue:
        choices = evaluator.items(evaluator.evaluate(listed[0], provider.scope), listed[0]) if listed else [None]
        choice = evaluator.pick(choices, Opaque(name)) if choices else None
        request = record(provider.scope, {words.get("attribute", ""): choice})
        value = evaluator.invoke(provider, [], Table([(words.get("parameter", ""), request)]))
        return value[0] if host.effects.body_of(provider).uses.yields and isinstance(value, list) and value else value

    return [value for value in host.values_of(provider.tree, provider.scope, findings, result) if value is not None]
