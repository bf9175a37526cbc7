"""The host code of a target: the names of its modules, and the search of all paths from one entry."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ....source.files import File
from ....source.targets import Target
from ...python import following
from ...python.locating import in_repository
from ...python.module import Function, Module, module_of
from ..dialect import Dialect
from .effects import Body, Effects
from .evaluator import Evaluator
from .objects import (
    Arguments,
    Choice,
    Closure,
    Condition,
    Doubted,
    Entry,
    HostValue,
    Imported,
    Namespace,
    Opaque,
    Scope,
    parts_of,
)
from .paths import Findings, Merged, OutOfStepsError, Path, Search, cause_at
from .slicing import Purpose, Slice, slice_of
from .statements import Leaving
from .uses import Dotted, uses_of

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_Outcome = tuple[list[Condition], Arguments]


class Exploration(NamedTuple):
    """What was found from a function, or from one statement at the top of a module."""

    body: Body
    findings: Findings
    # What it was given, besides what it names.
    given: list[HostValue]


def host_of(target: Target) -> Host:
    return target.derived(Host)


class Host:
    def __init__(self, target: Target) -> None:
        self.dialect = target.derived(Dialect)
        self.effects = Effects(self.dialect, self.peek)
        self._scopes: dict[File, Scope] = {}
        self._top_level: dict[File, list[Exploration]] = {}
        self._imports: dict[tuple[Module, str], HostValue] = {}
        self._slices: dict[tuple[ast.AST, Purpose], Slice] = {}

    def module_scope(self, file: File) -> Scope:
        if file not in self._scopes:
            module = module_of(file)
            scope = self._scopes[file] = Scope(module, names={"__name__": "__main__"})
            self._top_level[file] = []
            readers = Counter(name for statement in module.tree.body for name in uses_of([statement]).reads)
            for statement in module.tree.body:
                self._top_level[file].append(self._run_at_top(statement, scope, readers))
        return self._scopes[file]

    def top_level(self, file: File) -> list[Exploration]:
        self.module_scope(file)
        return self._top_level[file]

    def slice(self, function: Closure, purpose: Purpose) -> Slice:
        if (function.tree, purpose) not in self._slices:
            self._slices[function.tree, purpose] = slice_of(self.effects.body_of(function), purpose, self.effects)
        return self._slices[function.tree, purpose]

    def named(self, name: str, scope: Scope) -> HostValue:
        holder = scope.holder(name)
        if holder is not None:
            return self._followed(holder.names[name], holder.module)
        module = scope.module
        if "*" in scope.top.names:
            for dotted, _ in following.Follower(module, in_repository).from_stars(module, (name,))[:1]:
                return self._followed(Imported(dotted, module.tree), module)
        return Opaque(name, imported=True)

    def member(self, owner: Namespace | Opaque, name: str) -> HostValue:
        if isinstance(owner, Opaque):
            dotted = f"{owner.label}.{name}"
            if owner.importer:
                return self._followed(Imported(dotted, owner.importer.tree), owner.importer)
            return Opaque(dotted, imported=True)
        module = owner.scope.module
        if owner.scope is not self._scopes.get(module.file):
            return self._followed(owner.scope.names.get(name, Opaque(f"self.{name}")), module)
        if name not in owner.scope.names and module.file.name == "__init__.py":
            return self._followed(Imported(f".{name}", module.tree), module)
        return self.named(name, owner.scope)

    def peek(self, dotted: Dotted, scope: Scope) -> HostValue:
        """What a name stands for, as far along its attributes as that takes no evaluation."""
        value = self.named(dotted[0], scope)
        for name in dotted[1:]:
            if not (isinstance(value, Namespace) or (isinstance(value, Opaque) and value.imported)):
                break
            value = self.member(value, name)
        return value

    def _followed(self, value: HostValue, module: Module) -> HostValue:
        match value:
            case Choice(options):
                return Choice([(conditions, self._followed(option, module)) for conditions, option in options])
            case Doubted(inner, cause):
                return Doubted(self._followed(inner, module), cause)
            case Imported(dotted, site):
                if (module, dotted) not in self._imports:
                    # In a cycle of imports, this is what the inner one sees.
                    self._imports[module, dotted] = Opaque(dotted, imported=True)
                    self._imports[module, dotted] = self._imported(dotted, site, module)
                return self._imports[module, dotted]
        return value

    def _imported(self, dotted: str, site: ast.AST, module: Module) -> HostValue:
        try:
            end = following.Follower(module, in_repository).follow(module, dotted, site)[0]
            if isinstance(end, following.ModuleFile):
                return Namespace(self.module_scope(end.file))
            if isinstance(end, following.Bound):
                return self.peek((end.binding.name, *end.rest), self.module_scope(end.module.file))
        except UndecidedError as error:
            return Doubted(Opaque(dotted, imported=True), error.unknown)
        name = end.module.canonical(end.dotted)
        scalar = self.dialect.types.get(name) if "." in name else None
        return scalar or Opaque(name, imported=True, importer=end.module)

    def search(self, search: Search, module: Module, start: ast.AST, run: Callable[[Path], None]) -> None:
        """Runs every path, and says in the findings if that was cut short."""
        what = f"`{start.name}`" if isinstance(start, Function) else "this statement"
        try:
            for path in search.paths():
                with suppress(Merged, Leaving):
                    run(path)
        except OutOfStepsError:
            words = f"following {what} passed the limit of {limits.HOST_STEPS:,} steps"
        except RecursionError:
            words = f"{what} is nested too deeply to follow"
        else:
            words = f"following {what} passed the limit of {limits.HOST_PATHS:,} paths" if search.scripts else ""
        if words:
            search.findings.cut(cause_at(module, start, words))

    def values_of(
        self, node: ast.AST, scope: Scope, findings: Findings, ask: Callable[[Evaluator], HostValue]
    ) -> list[HostValue]:
        """What `ask` gives on each path."""
        found: list[HostValue] = []

        def run(path: Path) -> None:
            try:
                found.append(ask(Evaluator(self, path, scope.module)))
            finally:
                path.undo()

        self.search(Search(findings, Entry(None, {}), {}), scope.module, node, run)
        return found

    def _run_at_top(self, statement: ast.stmt, scope: Scope, readers: Counter[str]) -> Exploration:
        """Each statement is searched by itself, so that the branches of one do not multiply those of the next."""
        body, findings = Body([statement], set(), scope), Findings()
        if isinstance(statement, _DEFINITIONS):
            sliced = Slice(kept={statement})
        else:
            sliced = slice_of(body, Purpose.LAUNCHES, self.effects, _lasting(statement, body, readers))
        if statement not in sliced.kept:
            return Exploration(body, findings, [])
        bound = body.uses.binds
        before = {name: scope.names[name] for name in bound if name in scope.names}
        outcomes: list[_Outcome] = []
        paths: list[Path] = []

        def run(path: Path) -> None:
            paths.append(path)
            scope.names |= before
            evaluator = Evaluator(self, path, scope.module, sliced)
            try:
                evaluator.block([statement], scope, sliced)
                decisions = [each for each in path.conditions if not each.is_asserted]
                outcomes.append((decisions, {name: scope.names[name] for name in bound if name in scope.names}))
                evaluator.call_the_rest()
            finally:
                # What it changed in the module stays changed for the next path.
                path.search.is_repeatable &= not path.originals

        self.search(Search(findings, Entry(None, {}), {}), scope.module, statement, run)
        for name in bound:
            if options := [(conditions, names[name]) for conditions, names in outcomes if name in names]:
                scope.names[name] = _one_of(options)
        if findings.cause is not None:
            containers = {name for name in body.uses.reads if isinstance(scope.names.get(name), dict | list | Choice)}
            _doubt(scope, bound | containers | _holders(scope, paths), findings.cause)
        elif len(paths) > 1 and any(path.has_overwritten for path in paths):
            cause = cause_at(scope.module, statement, "what this changes depends on a test that only a run settles")
            _doubt(scope, _holders(scope, paths), cause)
        return Exploration(body, findings, [])


def _doubt(scope: Scope, names: set[str], cause: Unknown) -> None:
    scope.names |= {name: Doubted(scope.names.get(name, Opaque(name)), cause) for name in names}


def _holders(scope: Scope, paths: list[Path]) -> set[str]:
    """The names of a module whose values the paths changed."""
    originals = {key: contents for path in reversed(paths) for key, (_, contents) in path.originals.items()}
    before = originals.get(id(scope), scope.names)

    def holds(value: HostValue) -> bool:
        return id(value.scope if isinstance(value, Namespace) else value) in originals or any(
            map(holds, parts_of(value))
        )

    return {name for name, value in scope.names.items() if holds(value) or value is not before.get(name)}


def _lasting(statement: ast.stmt, body: Body, readers: Counter[str]) -> frozenset[str]:
    """The names that matter after a statement at the top of a module. Those of a loop, or of what runs only as a
    script, matter only if another statement reads them."""
    is_script = isinstance(statement, ast.If) and "__name__" in uses_of([statement.test]).reads
    if is_script or isinstance(statement, ast.For | ast.While):
        return frozenset(name for name in body.uses.binds if readers[name] > (name in body.uses.reads))
    return frozenset(body.uses.binds)


def _one_of(options: list[tuple[list[Condition], HostValue]]) -> HostValue:
    # `None` beside an import stands in for a library that is missing, and no launch can run then.
    if any(isinstance(value, Imported) for _, value in options):
        options = [(conditions, value) for conditions, value in options if value is not None]
    first = options[0][1]
    return first if all(type(value) is type(first) and value == first for _, value in options) else Choice(options)
