"""Evaluates host code (launch tables, wrappers, tests) from its source, as far as the source settles it.

Nothing is imported or run. What is not known becomes a symbol, and a branch on a symbol is tried both ways.
"""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from rulecheck.dsl.values import UndecidedError

from ....source.files import File
from ....source.targets import Target
from ...python.imports import imported_file
from ...python.module import module_of, parameters_of
from ..dialect import Dialect
from ..numbers import terms
from ..numbers.terms import Term
from .expressions import GivenUpError, opaque
from .library import HostLibrary
from .objects import Bound, Closure, Gridded, Namespace, Opaque, Partial, Scope, Site, Table, as_term

_MOST_PATHS = 48
# After this many steps on one target, each function is followed along its first path, with its first sample.
_THOROUGH_STEPS = 300_000
_CALL_DEPTH = 16
_LONGEST_WHILE = 24
_MOST_LAUNCHES_IN_A_LOOP = 64


def report_cut_short(function: Closure, limit: str) -> None:
    cause = f"`{getattr(function.tree, 'name', 'lambda')}` was followed only in part: it passed the limit of {limit}"
    function.module.file.target.problems.setdefault(function.module.file.path, (function.tree.lineno, cause))


def launch_calls(function: Closure) -> dict[ast.Call, ast.Subscript]:
    """Each call of the form `program[grid](...)`, with its `program[grid]`."""
    calls = (node for node in ast.walk(function.tree) if isinstance(node, ast.Call))
    return {call: call.func for call in calls if isinstance(call.func, ast.Subscript)}


class _Return(Exception):
    """Leaves a function."""


class _Jump(Exception):
    """`break` or `continue`."""


class _DeadEndError(Exception):
    """The path raises."""


def host_of(target: Target) -> Host:
    return target.derived(_new_host)


def _new_host(target: Target) -> Host:
    return Host(target.derived(Dialect))


class Host(HostLibrary):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.modules: dict[File, Scope] = {}
        self.sites: list[Site] = []
        self.assertions: list[Term] = []
        self.script: list[bool] = []
        self.decisions: dict[str, bool] = {}
        self.depth = 0
        self.effort = 0

    @property
    def is_thorough(self) -> bool:
        return self.effort < _THOROUGH_STEPS

    def module_scope(self, file: File) -> Scope:
        if file not in self.modules:
            module = module_of(file)
            scope = self.modules[file] = Scope(module, names={"__name__": "__main__"})
            outer = self.script, self.decisions, self.steps
            self.script, self.decisions, self.steps = [], {}, 0
            for statement in module.tree.body:
                try:
                    self._statement(statement, scope)
                except (_DeadEndError, _Return, _Jump):
                    continue
                except (GivenUpError, RecursionError):
                    file.give_up("evaluating it passed the limit of steps", statement.lineno)
            self.script, self.decisions, self.steps = outer
        return self.modules[file]

    def explore(self, function: Closure, arguments: dict[str, Any], samples: dict[str, Any]) -> list[Site]:
        """The launches on every path through a function."""
        found: list[Site] = []
        scripts: list[list[bool]] = [[]]
        kept = self.sites
        for _ in range(_MOST_PATHS):
            self.script = scripts.pop(0)
            self.decisions, self.assertions, self.sites, self.samples = {}, [], [], dict(samples)
            self.steps = self.depth = 0
            try:
                self.invoke(function, [], dict(arguments))
            except _DeadEndError:
                pass
            except (GivenUpError, RecursionError):
                report_cut_short(function, "steps")
            found += self.sites
            self.effort += self.steps
            taken = list(self.decisions.values())
            scripts += [[*taken[:index], False] for index in range(len(self.script), len(taken))]
            if not scripts or not self.is_thorough:
                break
        if scripts and not self.is_thorough:
            report_cut_short(function, "steps")
        elif scripts and launch_calls(function).keys() - {site.tree for site in found}:
            report_cut_short(function, "paths")
        self.sites, self.samples, self.script, self.assertions = kept, {}, [], []
        return found

    def result_of(self, function: Closure, arguments: dict[str, Any]) -> Any:
        """What a function returns on its first path, or None if it does not."""
        self.decisions, self.steps = {}, 0
        with contextlib.suppress(_DeadEndError, GivenUpError, RecursionError):
            return self.invoke(function, [], arguments)
        return None

    def decide(self, value: Any) -> bool:
        value = self.concrete(value)
        if not isinstance(value, Opaque | Term):
            return bool(value)
        test = value.term if isinstance(value, Opaque) else value
        key = test.key
        if key not in self.decisions:
            position = len(self.decisions)
            self.decisions[key] = self.script[position] if position < len(self.script) else True
            self.assertions.append(test if self.decisions[key] else terms.negation(test))
        return self.decisions[key]

    def lookup(self, name: str, scope: Scope | None) -> Any:
        while scope and name not in scope.names:
            scope = scope.parent
        if scope is None:
            return Opaque(name, imported=True)
        value = scope.names[name]
        if isinstance(value, Opaque) and value.imported and not value.measured:
            value = scope.names[name] = self._resolved(value, scope)
        return value

    def _resolved(self, name: Opaque, scope: Scope) -> Any:
        if name.label in self.dialect.types and "." in name.label:
            return self.dialect.types[name.label]
        if name.label.partition(".")[0] in self.dialect.libraries:
            return name
        try:
            found = imported_file(scope.module.file, name.label)
            if found is None or not self._has_code(found[0]):
                return name
            value: Any = Namespace(self.module_scope(found[0]))
        except UndecidedError:
            return name
        for part in found[1]:
            value = self.attribute(value, part)
        return value

    @staticmethod
    def _has_code(file: File) -> bool:
        """An empty package marker says nothing about the names below it."""
        return file.name != "__init__.py" or bool(file.source.strip())

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, list | tuple) and len(value) == len(target.elts)
            label, measured = getattr(value, "label", ast.unparse(target)), getattr(value, "measured", False)
            for index, element in enumerate(target.elts):
                self.assign(element, value[index] if fits else Opaque(f"{label}[{index}]", measured), scope)
        elif isinstance(target, ast.Attribute):
            if isinstance(holder := self.evaluate(target.value, scope), Namespace) and holder.definition:
                holder.scope.names[target.attr] = value
        elif isinstance(target, ast.Subscript):
            owner, key = self.evaluate(target.value, scope), self.evaluate(target.slice, scope)
            if isinstance(owner, Table):
                self.put(owner, key, value, scope, target)
            elif isinstance(owner, list) and isinstance(key, int) and -len(owner) <= key < len(owner):
                owner[key] = value

    def _block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self._statement(statement, scope)

    def _statement(self, statement: ast.stmt, scope: Scope) -> None:
        self.step()
        match statement:
            case ast.Assign(targets, value):
                result = self.evaluate(value, scope)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.evaluate(value, scope), scope)
            case ast.AugAssign(target, operation, value):
                operands = [self.evaluate(target, scope), self.evaluate(value, scope)]
                self.assign(target, self.operate(operation, operands, statement), scope)
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    scope.names[alias.asname or top] = Opaque(alias.name if alias.asname else top, imported=True)
            case ast.ImportFrom(module, names, level):
                prefix = "." * level + (f"{module}." if module else "")
                scope.names |= {each.asname or each.name: Opaque(prefix + each.name, imported=True) for each in names}
            case ast.FunctionDef(name):
                scope.names[name] = Closure(scope.module, statement, scope, self.dialect.marks(scope.module, statement))
            case ast.If(test, [ast.Raise()], []):
                self._assume(self.operate(ast.Not(), [self._test(test, scope)], test))
            case ast.If(test, body, otherwise):
                self._block(body if self.decide(self.evaluate(test, scope)) else otherwise, scope)
            case ast.Assert(test):
                self._assume(self._test(test, scope))
            case ast.For():
                self._for(statement, scope)
            case ast.While():
                self._while(statement, scope)
            case ast.ClassDef(name):
                scope.names[name] = self._class(statement, scope)
            case ast.With(items) if any(map(_expects_an_error, items)):
                pass
            case ast.With(_, body) | ast.Try(body):
                self._block(body, scope)
            case ast.Delete([ast.Subscript(owner, key)]) if isinstance(table := self.evaluate(owner, scope), Table):
                self.method(Bound(table, "pop"), [self.evaluate(key, scope), None], Table(), statement)
            case ast.Return(value):
                raise _Return(self.evaluate(value, scope) if value else None)
            case ast.Break() | ast.Continue():
                raise _Jump(statement)
            case ast.Raise():
                raise _DeadEndError

    def _test(self, test: ast.expr, scope: Scope) -> Term:
        """A condition as one term, without branching on its parts."""
        if not isinstance(test, ast.BoolOp):
            return terms.truth(term) if (term := as_term(self.evaluate(test, scope))) is not None else terms.ONE
        result, *others = (self._test(each, scope) for each in test.values)
        for other in others:
            result = result * other if isinstance(test.op, ast.And) else result + other - result * other
        return result

    def _assume(self, test: Any) -> None:
        if isinstance(test, Term):
            self.assertions.append(test)

    def _for(self, statement: ast.For, scope: Scope) -> None:
        launched = len(self.sites)
        for item in self.items(self.evaluate(statement.iter, scope)):
            self.assign(statement.target, item, scope)
            if not self._iteration(statement.body, scope) or len(self.sites) - launched > _MOST_LAUNCHES_IN_A_LOOP:
                break

    def _while(self, statement: ast.While, scope: Scope) -> None:
        """Runs for as long as the test may hold. If constants never end it, what it changes is not known."""
        before = dict(scope.names)
        for _ in range(_LONGEST_WHILE):
            test = self._test(statement.test, scope)
            if test == 0 or not self._iteration(statement.body, scope):
                return
        for name, old in before.items():
            if (new := scope.names[name]) is not old:
                grew = isinstance(old, int) and isinstance(new, int) and new > old
                scope.names[name] = Opaque(name, grew and test.uses("measure"))

    def _iteration(self, body: list[ast.stmt], scope: Scope) -> bool:
        """Returns whether the loop goes on."""
        try:
            self._block(body, scope)
        except _Jump as jump:
            return not isinstance(jump.args[0], ast.Break)
        return True

    def _class(self, definition: ast.ClassDef, scope: Scope) -> Namespace:
        inner = Scope(scope.module, scope)
        for base in reversed(self.spread(definition.bases, scope)):
            inner.names |= base.scope.names if isinstance(base, Namespace) else {}
        self._block(definition.body, inner)
        return Namespace(inner, definition)

    def call(self, node: ast.Call, scope: Scope) -> Any:
        callee = self.evaluate(node.func, scope)
        positional = self.spread(node.args, scope)
        named = Table()
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, scope)
            if keyword.arg:
                self.put(named, keyword.arg, value, scope, keyword)
            elif isinstance(value, Table):
                named.merge(value)
        while isinstance(callee, Partial):
            callee, positional, named = callee.callee, callee.positional + positional, Table(callee.named).merge(named)
        match callee:
            case Gridded():
                return self._launch(callee, positional, named, node, scope)
            case Closure(is_program=False) if self.depth < _CALL_DEPTH:
                return self.invoke(callee, positional, named)
            case Namespace(definition=ast.ClassDef()) if self.depth < _CALL_DEPTH:
                return self._instance(callee, positional, named)
            case Bound():
                return self.method(callee, positional, named, node)
            case Opaque():
                return self.library_call(callee, positional, named, node, scope)
        return opaque(node)

    def _instance(self, owner: Namespace, positional: list[Any], named: Table) -> Namespace:
        instance = Namespace(Scope(owner.scope.module, names=dict(owner.scope.names)), owner.definition)
        if isinstance(constructor := owner.scope.names.get("__init__"), Closure):
            self.invoke(constructor, [instance, *positional], named)
        else:
            instance.scope.names |= dict(zip(owner.fields, positional, strict=False)) | named
        return instance

    def _launch(self, gridded: Gridded, positional: list[Any], named: Table, node: ast.Call, scope: Scope) -> None:
        program, grid = gridded.program, gridded.grid
        order = [parameter.arg for parameter, _ in parameters_of(program.tree)]
        by_position = dict(zip(order, positional, strict=False))
        for name, function in self._derived_arguments(program):
            named[name] = self.invoke(function, [Table(by_position | named)], {})
        if isinstance(grid, Closure):
            grid = self.invoke(grid, [Table(by_position | named)], {})
        known = tuple(self.assertions)
        written = getattr(grid, "tree", None)
        self.sites.append(Site(scope.module, node, program, grid, positional, named, known, self.samples, written))

    def _derived_arguments(self, program: Closure) -> list[tuple[str, Closure]]:
        """The arguments that the program's decorators compute at each launch."""
        written = [
            argument
            for each in getattr(program.tree, "decorator_list", ())
            if isinstance(each, ast.Call) and program.module.name_of(each.func) in self.dialect.derivers
            for argument in (*each.args, *(keyword.value for keyword in each.keywords))
        ]
        tables = [table for each in written if isinstance(table := self.evaluate(each, program.scope), Table)]
        return [(name, value) for table in tables for name, value in table.items() if isinstance(value, Closure)]

    def invoke(self, function: Closure, positional: list[Any], named: dict[str, Any]) -> Any:
        spec, scope = function.tree.args, Scope(function.module, function.scope)
        order = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        known = positional[: positional.index(Ellipsis)] if any(each is Ellipsis for each in positional) else positional
        scope.names = dict(zip(order, known, strict=False))
        rest = Table(named)
        for parameter, default in parameters_of(function.tree):
            if parameter.arg in rest:
                scope.names[parameter.arg] = rest.pop(parameter.arg)
            elif parameter.arg not in scope.names:
                scope.names[parameter.arg] = (
                    self.evaluate(default, function.scope) if default else Opaque(parameter.arg)
                )
        for extra, value in ((spec.vararg, tuple(positional[len(order) :])), (spec.kwarg, rest)):
            scope.names |= {extra.arg: value} if extra else {}
        self.depth += 1
        try:
            if isinstance(function.tree, ast.Lambda):
                return self.evaluate(function.tree.body, scope)
            self._block(function.tree.body, scope)
        except _Return as returned:
            return returned.args[0]
        except _Jump:
            pass
        finally:
            self.depth -= 1
        return None


def _expects_an_error(item: ast.withitem) -> bool:
    """A test that demands an exception launches with values that are wrong on purpose."""
    match item.context_expr:
        case ast.Call(function, [ast.Name(error) | ast.Attribute(_, error), *_]):
            return error.endswith(("Error", "Exception")) and not ast.unparse(function).endswith("suppress")
    return False
