"""What calling a piece of host code may do, and which programs it can get at, without evaluating it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto
from functools import cached_property

from ...python.module import Function, children
from ..dialect import Dialect
from .objects import Closure, Doubted, HostValue, Namespace, Opaque, Scope, parts_of
from .uses import Dotted, Groups, Uses, assignments, dotted_of, roots_of, uses_of


class Effect(Flag):
    NONE = 0
    LAUNCHES = auto()
    # It changes an argument, or something outside itself.
    CHANGES = auto()
    # It asserts or raises.
    CHECKS = auto()
    ANY = LAUNCHES | CHANGES | CHECKS


def is_launch(call: ast.Call, dialect: Dialect) -> bool:
    """Whether a call is spelt as a launch: `f[grid](...)` or `f.run(..., grid=grid)`."""
    if isinstance(call.func, ast.Attribute) and call.func.attr == dialect.runner.get("method"):
        return any(keyword.arg in (dialect.runner.get("grid"), None) for keyword in call.keywords)
    return isinstance(call.func, ast.Subscript)


class Body:
    """The names of a function, or of one statement at the top of a module."""

    def __init__(self, statements: list[ast.stmt], parameters: set[str], scope: Scope) -> None:
        self.statements = statements
        self.parameters = parameters
        self.scope = scope
        self.uses = uses_of(statements)
        self.locals = (self.uses.binds | parameters) - self.uses.outer

    def is_variable(self, name: str) -> bool:
        """Whether its value is only known once this body, or one around it, runs."""
        holder = self.scope.holder(name)
        return name in self.locals or (holder is not None and holder.parent is not None)

    @cached_property
    def aliases(self) -> Groups:
        """Changing something through one name of a group may change what the others hold."""
        groups = Groups()
        for names, value in assignments(self.statements):
            groups.join(names | roots_of(value))
        return groups

    @cached_property
    def relatives(self) -> Groups:
        """The variables that are computed from one another."""
        groups = Groups()
        for names, value in assignments(self.statements):
            groups.join(names | (uses_of([value]).reads & self.locals))
        return groups


class Effects:
    def __init__(self, dialect: Dialect, peek: Callable[[Dotted, Scope], HostValue]) -> None:
        self.dialect = dialect
        self._peek = peek
        # The methods of every class so far, by name: the syntax of `a.f()` does not show the class of `a`.
        self.methods: dict[str, dict[Closure, None]] = {}
        self._bodies: dict[ast.AST, Body] = {}
        self._effects: dict[ast.AST, Effect] = {}
        self._uses: dict[ast.AST, Uses] = {}

    def uses_in(self, node: ast.AST) -> Uses:
        if node not in self._uses:
            self._uses[node] = uses_of([node])
        return self._uses[node]

    def body_of(self, function: Closure) -> Body:
        tree = function.tree
        if tree not in self._bodies:
            statements: list[ast.stmt] = [ast.Return(tree.body)] if isinstance(tree, ast.Lambda) else tree.body
            parameters = {each.arg for each in children(tree.args) if isinstance(each, ast.arg)}
            self._bodies[tree] = Body(statements, parameters, function.scope)
        return self._bodies[tree]

    def of_function(self, function: Closure) -> Effect:
        if function.tree not in self._effects:
            effect, reached, pending = Effect.NONE, {function}, [function]
            while pending:
                body = self.body_of(pending.pop())
                effect |= Effect.CHECKS if body.uses.checks else Effect.NONE
                effect |= Effect.CHANGES if self._changes_outside(body) else Effect.NONE
                for found in (each for call in body.uses.calls for each in self._callees(call, body)):
                    if isinstance(found, Effect):
                        effect |= found
                    elif found not in reached:
                        reached.add(found)
                        pending.append(found)
            self._effects[function.tree] = effect
        return self._effects[function.tree]

    def of_call(self, call: ast.Call, body: Body) -> Effect:
        effect = Effect.NONE
        for found in self._callees(call, body):
            effect |= found if isinstance(found, Effect) else self.of_function(found)
        return effect

    def launches_in(self, body: Body) -> list[ast.Call]:
        """The calls that are spelt as launches, outside any program."""
        module = body.scope.module
        return [
            call
            for call in body.uses.calls
            if is_launch(call, self.dialect)
            and not any(
                isinstance(each, Function) and self.dialect.marks(module, each) for each in module.ancestors(call)
            )
        ]

    def changed_by(self, uses: Uses, body: Body) -> set[str]:
        """The names whose values it may change in place, other than through the functions that it calls."""
        names = body.aliases.around(name for name in uses.changes if self._can_change(name, body))
        return {name for name in names if self._can_change(name, body)}

    def _can_change(self, name: str, body: Body) -> bool:
        return body.is_variable(name) or not isinstance(self._peek((name,), body.scope.top), Opaque | Closure)

    def _changes_outside(self, body: Body) -> bool:
        return bool(body.uses.outer) or not self.changed_by(body.uses, body) <= body.locals - body.parameters

    def _callees(self, call: ast.Call, body: Body) -> Iterator[Closure | Effect]:
        """The functions that a call may run, or else what it may do."""
        dotted = dotted_of(call.func)
        if is_launch(call, self.dialect):
            yield Effect.LAUNCHES
        elif dotted and not body.is_variable(dotted[0]):
            yield from self._run_by(self._peek(dotted, body.scope.top))
        if isinstance(call.func, ast.Attribute):
            yield from self.methods.get(call.func.attr, ())
            # An attribute or a name that was imported here may hold anything that can be called.
            if dotted and dotted[0] in (*body.parameters & {"self", "cls"}, *self._imported_in(body)):
                yield Effect.ANY
        elif not is_launch(call, self.dialect) and (not dotted or body.is_variable(dotted[0])):
            yield Effect.ANY
        for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
            is_gridded = isinstance(argument, ast.Subscript)
            passed = dotted_of(argument.value if isinstance(argument, ast.Subscript) else argument)
            value = self._peek(passed, body.scope.top) if passed and not body.is_variable(passed[0]) else None
            if isinstance(value, Closure) and value.is_program == is_gridded:
                yield Effect.LAUNCHES if is_gridded else value

    def _imported_in(self, body: Body) -> Iterator[str]:
        return (name for name, package in body.uses.imports.items() if package not in self.dialect.libraries)

    def _run_by(self, callee: HostValue) -> Iterator[Closure | Effect]:
        match callee:
            case Closure():
                yield from () if callee.is_program else [callee]
            case Namespace(scope):
                constructors = (scope.names.get(name) for name in ("__init__", "__call__"))
                yield from (each for each in constructors if isinstance(each, Closure))
            case Opaque():
                yield from [Effect.LAUNCHES] if callee.wraps else ()
            case _:
                yield Effect.ANY

    def programs_in_reach(self, body: Body, given: Iterable[HostValue] = ()) -> set[ast.AST] | None:
        """The programs that a body can get at through any chain of names. None if that could be any."""
        found: set[ast.AST] = set()
        # The values are kept, so that no id is used twice.
        seen: dict[int, HostValue] = {}
        pending = [*given, *self._mentioned(body)]
        while pending:
            if id(value := pending.pop()) in seen:
                continue
            seen[id(value)] = value
            match value:
                case Doubted():
                    return None
                case Closure(is_program=True):
                    found.add(value.tree)
                case Closure():
                    pending += self._mentioned(self.body_of(value), value.tree.args)
                case Namespace(scope):
                    pending += [self._peek((name,), scope) for name in list(scope.names)]
                case _:
                    pending += parts_of(value)
            if isinstance(value, Closure) and not value.is_program and any(self._imported_in(self.body_of(value))):
                return None
        return None if any(self._imported_in(body)) else found

    def _mentioned(self, body: Body, *more: ast.AST) -> list[HostValue]:
        return [self._peek(dotted, body.scope.top) for dotted in sorted(body.uses.mentions | uses_of(more).mentions)]
