"""Walks a file once, and notes each use of an imported name with the guards around it."""

from __future__ import annotations

import ast
import builtins
from collections import deque
from collections.abc import Iterable

from ....source.files import File
from ..locating import absolute
from ..module import Function, children, parameters_of, transient_tree
from .records import Action, Attempt, Bound, Either, Guards, Outcome, Reference, Scan, Scope, Test, Use

LOOKUP_ERRORS = frozenset({"ImportError", "ModuleNotFoundError", "AttributeError"})
IMPORTERS = ("importlib.import_module", "__import__")
_EVERY_ERROR = frozenset({"Exception", "BaseException"})
_BUILTINS = frozenset(dir(builtins))
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
Meanings = list[tuple[Reference, Guards]]


def scan(file: File) -> Scan:
    return _Scanner(file).run(transient_tree(file))


def _error_names(types: Iterable[ast.expr | None]) -> frozenset[str]:
    parts = (part for each in types for part in getattr(each, "elts", [each]))
    return frozenset(getattr(part, "id", "") if part else "BaseException" for part in parts)


def _recovered(names: frozenset[str]) -> frozenset[str]:
    if names & _EVERY_ERROR:
        return LOOKUP_ERRORS
    return (names | {"ModuleNotFoundError"} if "ImportError" in names else names) & LOOKUP_ERRORS


def _text(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _module(name: str) -> Reference:
    return Reference(name, name.count(".") + 1)


class _Scanner:
    def __init__(self, file: File) -> None:
        self.file = file
        self.scope = Scope(file)
        self.found = Scan(self.scope, scopes=[self.scope])
        self.guards: Guards = ()
        self.outer_names: set[str] = set()
        self.postpones_annotations = False
        # A body is read after the scope around it, whose later names it sees.
        self.pending: deque[tuple[Function, Scope, Guards]] = deque()

    def run(self, tree: ast.Module) -> Scan:
        self.block(tree.body, ())
        while self.pending:
            function, outer, guards = self.pending.popleft()
            self.scope, self.outer_names = Scope(self.file, outer, outer.function or function), set()
            self.guards = guards
            self.found.scopes.append(self.scope)
            self.bind_parameters(function)
            self.block(function.body, guards)
        return self.found

    def bind_parameters(self, function: Function | ast.Lambda) -> None:
        spec = function.args
        for each in filter(None, (*spec.posonlyargs, *spec.args, *spec.kwonlyargs, spec.vararg, spec.kwarg)):
            self.scope.names[each.arg] = [Bound(0, self.guards)]

    def bind(self, name: str, bound: Bound) -> None:
        scope = self.scope
        if name in self.outer_names:
            scope = (scope.parent and scope.parent.holder(name)) or self.found.top
            bound = bound._replace(value=None)  # It is not known when the function runs.
        scope.names.setdefault(name, []).append(bound)
        if scope.function is None and bound.reference is None:
            self.found.words.add(name)

    def note(self, reference: Reference, action: Action, node: ast.expr | ast.stmt | ast.alias, guards: Guards) -> None:
        use = Use(reference, action, node, guards, self.scope)
        self.found.uses.append(use)
        for guard in reversed(self.guards):
            if type(guard) is Attempt:
                guard.uses.append(use)
                break

    def block(self, body: list[ast.stmt], guards: Guards) -> Guards | None:
        """The guards of what follows the block. None if it always leaves."""
        for statement in body:
            self.guards = guards
            self.found.statements.append((statement, guards, self.scope))
            following = self.statement(statement, guards)
            if following is None:
                return None
            guards = following
        return guards

    def statement(self, node: ast.stmt, guards: Guards) -> Guards | None:
        match node:
            case ast.Expr(value):
                self.expression(value)
            case ast.Assign(targets, value):
                self.expression(value)
                for target in targets:
                    self.assign(target, value)
            case ast.If(test, body, orelse):
                self.expression(test)
                starts = [(*guards, Test(test, wanted, self.scope, guards)) for wanted in (True, False)]
                ends = [self.block(body, starts[0]), self.block(orelse, starts[1])]
                return guards if ends == starts else _joined(guards, ends)
            case ast.Return() | ast.Raise() | ast.Continue() | ast.Break():
                self.expressions(children(node))
                # A module that refuses a release will be let to accept it, and what follows must then work.
                return guards if isinstance(node, ast.Raise) and self.scope.function is None else None
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.define(node, guards)
            case ast.ClassDef():
                self.expressions([*node.decorator_list, *node.bases, *node.keywords])
                outer, self.scope = self.scope, Scope(self.file, self.scope, self.scope.function, is_class=True)
                self.block(node.body, guards)
                self.scope = outer
                self.bind(node.name, Bound(node.lineno, guards))
            case ast.Import() | ast.ImportFrom():
                self.import_names(node, guards)
            case ast.AnnAssign(target, annotation, assigned):
                is_evaluated = not self.postpones_annotations and (self.scope.is_class or not self.scope.function)
                self.expressions([annotation if is_evaluated else None, assigned])
                if assigned:
                    self.assign(target, assigned)
            case ast.Try() | ast.TryStar():
                return self.attempt(node, guards)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                self.expressions(items)
                calls = (each.context_expr for each in items if isinstance(each.context_expr, ast.Call))
                errors = [error for call in calls if self.callee(call) == "contextlib.suppress" for error in call.args]
                if not errors:
                    return self.block(body, guards)
                self.block(body, (*guards, Attempt(_recovered(_error_names(errors)))))
            case ast.For() | ast.AsyncFor() | ast.While():
                self.expressions([node.test] if isinstance(node, ast.While) else [node.iter, node.target])
                self.block(node.body, guards)
                self.block(node.orelse, guards)
            case ast.Match(subject, cases):
                self.expression(subject)
                for case in cases:
                    self.guards = guards
                    self.expressions([case.pattern, case.guard])
                    self.block(case.body, guards)
            case ast.Global(names) | ast.Nonlocal(names):
                self.outer_names.update(names)
            case _:
                self.expressions(children(node))
        return guards

    def define(self, node: Function, guards: Guards) -> None:
        parameters = parameters_of(node)
        self.expressions([*node.decorator_list, *(default for _, default in parameters)])
        if not self.postpones_annotations:
            self.expressions([node.returns, *(each.annotation for each, _ in parameters)])
        self.bind(node.name, Bound(node.lineno, guards, value=node))
        # The body runs later, when the `try` around its definition is over.
        later = tuple(Outcome(each, failed=False) if isinstance(each, Attempt) else each for each in guards)
        self.pending.append((node, self.scope, later))

    def import_names(self, node: ast.Import | ast.ImportFrom, guards: Guards) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                imported = _module(alias.name)
                name = alias.asname or alias.name.partition(".")[0]
                meant = imported if alias.asname else Reference(name)
            else:
                origin = _module(absolute(self.file, "." * node.level + (node.module or "")))
                name = alias.asname or alias.name
                imported = meant = origin if name == "*" else origin.member(alias.name)
                self.postpones_annotations |= imported.dotted == "__future__.annotations"
            self.note(imported, "import", alias, guards)
            if name == "*":
                self.found.stars.append(imported.dotted)
            else:
                self.bind(name, Bound(node.lineno, guards, meant.as_alias()))

    def attempt(self, node: ast.Try | ast.TryStar, guards: Guards) -> Guards | None:
        recovering = (each.type for each in node.handlers if not isinstance(each.body[-1], ast.Raise))
        attempt = Attempt(_recovered(_error_names(recovering)))
        succeeded = (*guards, Outcome(attempt, failed=False))
        body_ends = self.block(node.body, (*guards, attempt)) is not None
        ends = [self.block(node.orelse, succeeded) if body_ends else None]
        only_looks_up = all(map(_only_looks_up, node.body))
        for handler in node.handlers:
            self.guards = guards
            self.expressions([handler.type])
            if handler.name:
                self.bind(handler.name, Bound(handler.lineno, guards))
            names = _error_names([handler.type])
            is_fallback = names <= LOOKUP_ERRORS or (only_looks_up and _recovered(names))
            end = self.block(handler.body, (*guards, Outcome(attempt, failed=True)) if is_fallback else guards)
            ends.append(end)
        self.block(node.finalbody, guards)
        return guards if None not in ends or not attempt.caught else _joined(guards, ends)

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                line = value.end_lineno or value.lineno
                meanings = self.meanings(value)
                for reference, guards in meanings:
                    self.bind(name, Bound(line, guards, reference.as_alias(), value))
                if not meanings:
                    self.bind(name, Bound(line, self.guards, value=value))
            case ast.Tuple(parts) | ast.List(parts):
                is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(parts)
                for index, part in enumerate(parts):
                    item = ast.copy_location(ast.Subscript(value, ast.Constant(index), ast.Load()), value)
                    self.assign(part, value.elts[index] if is_paired and isinstance(value, ast.Tuple) else item)
            case _:
                self.expression(target)

    def meanings(self, node: ast.expr) -> Meanings:
        """The imported things that an expression may stand for, each with the guards under which it does."""
        if type(node) is ast.Name:
            return self.meanings_of_name(node.id)
        if type(node) is ast.Attribute:
            owners = self.meanings(node.value)
            return owners and [(reference.member(node.attr), guards) for reference, guards in owners]
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                return [(reference.member(name), guards) for reference, guards in self.meanings(owner)]
            case ast.Call(_, [ast.Constant(str(name))]) if self.callee(node) == IMPORTERS[0]:
                return [(_module(name).as_alias(), self.guards)]
            case ast.Subscript(ast.Attribute(_, "modules") as table, ast.Constant(str(name))):
                return [(_module(name), self.guards)] if self.dotted(table) == "sys.modules" else []
        return []

    def meanings_of_name(self, name: str) -> Meanings:
        holder = self.scope.holder(name)
        if holder is None:
            return [(Reference(f"*.{name}"), self.guards)] if self.found.stars and name not in _BUILTINS else []
        found = []
        for bound in reversed(holder.names[name]):
            is_certain = self.guards[: len(bound.guards)] == bound.guards
            if bound.reference:
                # The `try` around an import does not catch what a later use of it raises.
                own = (Outcome(each, failed=False) if type(each) is Attempt else each for each in bound.guards)
                found.append((bound.reference, self.guards if is_certain else (*self.guards, *own)))
            if is_certain:
                break
        return found

    def dotted(self, node: ast.expr) -> str:
        meanings = self.meanings(node)
        return meanings[0][0].dotted if meanings else getattr(node, "id", "")

    def callee(self, call: ast.Call) -> str:
        return self.dotted(call.func)

    def expressions(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self.expression(node)

    def expression(self, node: ast.AST) -> None:
        if type(node) is ast.Name:
            self.name(node)
        elif type(node) is ast.Constant:
            if type(node.value) is str and node.value.isidentifier():
                self.found.words.add(node.value)
        elif type(node) is ast.Attribute:
            for reference, guards in self.meanings(node):
                self.note(reference, "write" if type(node.ctx) is ast.Store else "read", node, guards)
            start = node.value
            while type(start) is ast.Attribute:
                start = start.value
            if type(start) is not ast.Name:
                self.expression(start)
        elif type(node) is ast.Call:
            self.call(node)
        elif type(node) is ast.BoolOp:
            before = self.guards
            for value in node.values:
                self.expression(value)
                self.guards = (*self.guards, Test(value, type(node.op) is ast.And, self.scope, before))
            self.guards = before
        elif type(node) is ast.IfExp:
            before = self.guards
            self.expression(node.test)
            for wanted, value in ((True, node.body), (False, node.orelse)):
                self.guards = (*before, Test(node.test, wanted, self.scope, before))
                self.expression(value)
            self.guards = before
        elif isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            self.inner_scope(node)
        else:
            if type(node) is ast.Subscript:
                for reference, guards in self.meanings(node):
                    self.note(reference, "register" if type(node.ctx) is ast.Store else "read", node, guards)
            for child in children(node):
                self.expression(child)

    def name(self, node: ast.Name) -> None:
        if type(node.ctx) is ast.Store:
            self.bind(node.id, Bound(node.lineno, self.guards))
            return
        for reference, guards in self.meanings_of_name(node.id):
            self.note(reference, "read", node, guards)
        bindings = self.found.top.names.get(node.id)
        if bindings and isinstance(bindings[-1].value, Function):
            self.found.uses.append(Use(Reference(f".{node.id}"), "read", node, self.guards, self.scope))

    def inner_scope(self, node: ast.Lambda | ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> None:
        outer, before = self.scope, self.guards
        self.scope = Scope(self.file, outer, outer.function)
        if isinstance(node, ast.Lambda):
            self.expression(node.args)
            self.bind_parameters(node)
            self.expression(node.body)
        else:
            for loop in node.generators:
                self.expressions([loop.iter, loop.target])
                for test in loop.ifs:
                    self.expression(test)
                    self.guards = (*self.guards, Test(test, True, self.scope, before))
            self.expressions([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.scope, self.guards = outer, before

    def call(self, node: ast.Call) -> None:
        self.expression(node.func)
        for argument in node.args:
            self.expression(argument)
        for keyword in node.keywords:
            self.expression(keyword.value)
        if node.args and (first := _text(node.args[0])):
            self.call_with_a_path(node, first)
        elif len(node.args) > 1 and (name := _text(node.args[1])):
            callee = self.callee(node)
            must_exist = (callee in ("getattr", "delattr") and len(node.args) == 2) or _patches(node, callee, ".object")
            if must_exist or callee == "setattr":
                for reference, guards in self.meanings(node.args[0]):
                    self.note(reference.member(name), "read" if must_exist else "write", node, guards)

    def call_with_a_path(self, node: ast.Call, path: str) -> None:
        callee = self.callee(node)
        if callee in IMPORTERS:
            self.note(_module(absolute(self.file, path)), "import", node, self.guards)
        elif callee == "sys.modules.setdefault":
            self.note(_module(path), "register", node, self.guards)
        elif _patches(node, callee, ""):
            self.note(Reference(path), "read", node, self.guards)


def _patches(call: ast.Call, callee: str, variant: str) -> bool:
    return callee.endswith(f"mock.patch{variant}") and not any(each.arg == "create" for each in call.keywords)


def _only_looks_up(statement: ast.stmt) -> bool:
    plain_values = (ast.Name, ast.Attribute, ast.Constant)
    is_plain = isinstance(statement, ast.Assign | ast.Expr | ast.Return) and isinstance(statement.value, plain_values)
    return is_plain or isinstance(statement, ast.Import | ast.ImportFrom)


def _joined(guards: Guards, ends: list[Guards | None]) -> Guards | None:
    paths = [end[len(guards) :] for end in ends if end is not None]
    return None if not paths else (*guards, *paths[0]) if len(paths) == 1 else (*guards, Either(paths))
