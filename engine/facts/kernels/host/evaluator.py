"""Evaluates host code (launch tables, wrappers, tests) along one path, as far as its source settles it.

Nothing is imported or run. What is not known becomes a symbol, and a branch on a symbol starts another path.
"""

from __future__ import annotations

import ast
from contextlib import suppress
from itertools import takewhile

from rulecheck.dsl import limits

from ...python.binder import Bound, Signature, bind
from ...python.module import Module
from .effects import Effect, is_launch
from .expressions import Surroundings
from .objects import (
    Arguments,
    Closure,
    Gridded,
    HostValue,
    Items,
    Method,
    Namespace,
    Opaque,
    Partial,
    Scope,
    Site,
    Table,
    opaque,
)
from .paths import Path, cause_at
from .slicing import Purpose, Slice
from .statements import HostStatements, Leaving, Raised, Returned


def bound_to(signature: Signature, positional: list[HostValue], named: Table) -> Bound[HostValue]:
    placed = list(takewhile(lambda each: each is not Ellipsis, positional))
    more_positional = len(placed) < len(positional)
    given = named.by_name | _after_the_last_star(signature, positional, named)
    return bind(signature, placed, given, more_positional=more_positional, more_named=named.is_open)


def _after_the_last_star(signature: Signature, positional: list[HostValue], named: Table) -> Arguments:
    """These arguments go to the last parameters that no keyword fills, if each of those must be given."""
    unnamed = [name for name in signature.positional if name not in named.by_name]
    stars = [position for position, each in enumerate(positional) if each is Ellipsis]
    if not stars or named.is_open or signature.rest or not signature.required.issuperset(unnamed):
        return {}
    return dict(zip(reversed(unnamed[stars[0] :]), reversed(positional[stars[-1] + 1 :]), strict=False))


class Evaluator(HostStatements):
    def __init__(self, surroundings: Surroundings, path: Path, module: Module, sliced: Slice | None = None) -> None:
        super().__init__(surroundings, path, module)
        # The slices of the bodies that are running, innermost last.
        self._running = [sliced or Slice()]

    def call(self, node: ast.Call, scope: Scope) -> HostValue:
        self.findings.evaluated.add(node)
        callee = self.evaluate(node.func, scope)
        positional = self.spread(node.args, scope)
        named = Table()
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, scope)
            if keyword.arg:
                self.put(named, keyword.arg, value, keyword)
            elif isinstance(value, Table):
                named.merge(value)
            else:
                named.is_open = True
        if isinstance(callee, Namespace) and callee.is_instance:
            callee = self.attribute(callee, "__call__")
        while isinstance(callee, Partial):
            positional, named = callee.positional + positional, callee.named.copy().merge(named)
            callee = callee.callee
        match callee:
            case Gridded(program, grid):
                self._launch(program, grid, positional, named, node)
                return None
            case Method(Closure() as program):
                grid, _ = (named.pop(self.dialect.runner.get(role), None) for role in ("grid", "warmup"))
                self._launch(program, grid, positional, named, node)
                return None
            case Closure(is_program=False):
                return self.invoke(callee, positional, named, node not in self._running[-1].unread)
            case Namespace(definition=ast.ClassDef()):
                return self._instance(callee, positional, named)
            case Method():
                return self.method(callee, positional, named, node)
            case Opaque():
                return self._outside_call(callee, positional, named, node, scope)
        return opaque(node)

    def _outside_call(
        self, callee: Opaque, positional: list[HostValue], named: Table, node: ast.Call, scope: Scope
    ) -> HostValue:
        result = self.library_call(callee, positional, named, node, scope)
        if not isinstance(result, Opaque):
            return result
        unfollowed = list(callee.wraps) if is_launch(node, self.dialect) else []
        for argument in (*positional, *named.values()):
            # What is handed to code outside the repository may be called there, with any arguments.
            while isinstance(argument, Partial):
                argument = argument.callee
            if isinstance(argument, Gridded):
                unfollowed.append(argument.program)
            elif isinstance(argument, Closure):
                self._try_out(argument)
        for program in unfollowed:
            words = f"`{program.name}` may be launched through `{ast.unparse(node.func)}`, which cannot be followed"
            self.findings.unfollowed.append((program.tree, cause_at(self.module, node, words)))
        return result

    def _instance(self, owner: Namespace, positional: list[HostValue], named: Table) -> Namespace:
        instance = Namespace(Scope(owner.scope.module, names=dict(owner.scope.names)), owner.definition, True)
        if isinstance(constructor := owner.scope.names.get("__init__"), Closure):
            self.invoke(constructor, [instance, *positional], named, wants_result=False)
        else:
            fields = Signature(tuple(owner.fields), rest_named="inherited")
            bound = bound_to(fields, positional, named)
            instance.scope.names |= bound.arguments | bound.rest_named
        return instance

    def _launch(
        self, program: Closure, grid: HostValue, positional: list[HostValue], named: Table, node: ast.Call
    ) -> None:
        def arguments() -> Table:
            return Table(bound_to(program.signature, positional, named).arguments.items()).merge(named)

        for name, function in self._derived_arguments(program):
            named[name] = self.invoke(function, [arguments()], Table())
        if isinstance(grid, Closure):
            grid = self.invoke(grid, [arguments()], Table())
        if self.path.is_new:
            search, conditions, written = self.path.search, tuple(self.path.conditions), getattr(grid, "tree", None)
            self.findings.sites.append(
                Site(
                    self.module,
                    node,
                    program,
                    grid,
                    positional,
                    named,
                    conditions,
                    search.samples,
                    written,
                    search.entry,
                )
            )

    def _derived_arguments(self, program: Closure) -> list[tuple[HostValue, Closure]]:
        """The arguments that the program's decorators, and the calls that wrapped it, compute at each launch."""
        if isinstance(program.tree, ast.Lambda):
            return []
        written = [
            argument
            for each in program.tree.decorator_list
            if isinstance(each, ast.Call) and program.module.name_of(each.func) in self.dialect.derivers
            for argument in (*each.args, *(keyword.value for keyword in each.keywords))
        ]
        given = (*program.derivations, *(self.evaluate(each, program.scope) for each in written))
        tables = [table for table in given if isinstance(table, Table)]
        return [(name, value) for table in tables for name, value in table.items() if isinstance(value, Closure)]

    def invoke(
        self, function: Closure, positional: list[HostValue], named: Table, wants_result: bool = True
    ) -> HostValue:
        if len(self._running) > limits.HOST_CALL_DEPTH:
            words = f"calls to `{function.name}` passed the limit of {limits.HOST_CALL_DEPTH} levels"
            self.findings.cut(cause_at(function.module, function.tree, words))
            return Opaque(f"{function.name}()")
        effects = self.surroundings.effects
        purpose = Purpose.RESULT
        if not wants_result:
            purpose = Purpose.LAUNCHES if Effect.LAUNCHES in effects.of_function(function) else Purpose.EFFECTS
        body, sliced = effects.body_of(function), self.surroundings.slice(function, purpose)
        self.path.called.add(function)
        outer = self.module, self.yielded
        self.module, self.yielded = function.module, Items()
        self._running.append(sliced)
        try:
            self.block(body.statements, self._scope_of(function, positional, named, sliced), sliced)
        except Returned as returned:
            return self.yielded if body.uses.yields else returned.value
        else:
            return self.yielded if body.uses.yields else None
        finally:
            self._running.pop()
            self.module, self.yielded = outer

    def _scope_of(self, function: Closure, positional: list[HostValue], named: Table, sliced: Slice) -> Scope:
        signature = function.signature
        bound = bound_to(signature, positional, named)
        names = dict(bound.arguments)
        for name in signature.names:
            if name not in names and name in sliced.inputs:
                default = signature.defaults.get(name)
                names[name] = self.evaluate(default, function.scope) if default else Opaque(name)
        if signature.rest:
            names[signature.rest] = tuple(positional[len(signature.positional) :] or [...] * (... in positional))
        if signature.rest_named:
            names[signature.rest_named] = rest = named.copy()
            for name in bound.arguments:
                rest.pop(name, None)
        return Scope(function.module, function.scope, names)

    def _try_out(self, function: Closure) -> None:
        """Calls a function that may launch, with its defaults."""
        if not function.is_program and Effect.LAUNCHES in self.surroundings.effects.of_function(function):
            mark = self.path.mark()
            with suppress(Raised):
                self.invoke(function, [], Table(), wants_result=False)
            self.path.merge(mark, ())

    def enter(self, function: Closure, arguments: Table) -> None:
        with suppress(Leaving):
            self.invoke(function, [], arguments, wants_result=False)
        self.call_the_rest()

    def call_the_rest(self) -> None:
        """A function that was defined on this path and never called is there to be called later."""
        while self.uncalled:
            function = self.uncalled.pop(next(iter(self.uncalled)))
            if function not in self.path.called:
                self._try_out(function)
