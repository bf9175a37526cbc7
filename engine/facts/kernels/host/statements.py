"""The statements of host code, along one path. Only those of the slice are run."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Sequence

from rulecheck.dsl import limits

from ..numbers import terms
from ..numbers.terms import Term
from .expressions import truth_of
from .library import HostLibrary
from .objects import Closure, HostValue, Imported, Items, Method, Namespace, Opaque, Scope, Table, opaque
from .slicing import Slice
from .uses import uses_of

# A loop whose end is not known is followed for this many turns: enough to double a block up to any cap that fits a
# core. After that its variables are unknown, which covers every later turn.
_TURNS_BEFORE_WIDENING = 24


class Leaving(Exception):
    """Leaves the statements around it."""


class Returned(Leaving):
    def __init__(self, value: HostValue) -> None:
        self.value = value


class Broke(Leaving):
    pass


class Continued(Leaving):
    pass


class Raised(Leaving):
    pass


class HostStatements(HostLibrary):
    def assign(self, target: ast.expr, value: HostValue, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                if name in scope.outer:
                    scope = scope.outer[name]
                    self.path.change(scope, overwrites=True)
                scope.names[name] = value
            case ast.Tuple(elements) | ast.List(elements):
                for element, item in zip(elements, _unpacked(value, elements, target), strict=True):
                    self.assign(element.value if isinstance(element, ast.Starred) else element, item, scope)
            case ast.Attribute(owner, name):
                if isinstance(holder := self.evaluate(owner, scope), Namespace):
                    self.path.change(holder.scope, overwrites=name in holder.scope.names)
                    holder.scope.names[name] = value
            case ast.Subscript(owner, index):
                holder, key = self.evaluate(owner, scope), self.concrete(self.evaluate(index, scope))
                if isinstance(holder, Table):
                    self.path.change(holder, overwrites=isinstance(key, str | int) and key in holder)
                    self.put(holder, key, value, target)
                elif isinstance(holder, list) and isinstance(key, int) and -len(holder) <= key < len(holder):
                    self.path.change(holder, overwrites=True)
                    holder[key] = value

    def block(self, statements: Sequence[ast.stmt], scope: Scope, sliced: Slice) -> None:
        for index, statement in enumerate(statements):
            if statement not in sliced.kept:
                continue
            mark = self.path.mark()
            try:
                if not self.path.recall(scope):
                    self._statement(statement, scope, sliced)
                    if not (uses := self.surroundings.effects.uses_in(statement)).outer:
                        self.path.remember(mark, uses.binds, scope)
            except Leaving:
                self.findings.passed_by.update(statements[index + 1 :])
                raise
            if statement in sliced.merging and len(self.path.taken) > mark.taken:
                state = _tensors(tuple(scope.names.get(name) for name in sorted(sliced.merging[statement])))
                if state is not None:
                    self.path.merge(mark, state)

    def _statement(self, statement: ast.stmt, scope: Scope, sliced: Slice) -> None:
        self.path.step()
        match statement:
            case ast.Assign(targets, value):
                result = self.evaluate(value, scope)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.evaluate(value, scope), scope)
            case ast.AugAssign(target, operation, value):
                old, operand = self.evaluate(target, scope), self.evaluate(value, scope)
                if isinstance(old, Table | list) and isinstance(operation, ast.BitOr | ast.Add):
                    self.method(
                        Method(old, "update" if isinstance(old, Table) else "extend"), [operand], Table(), value
                    )
                else:
                    self.assign(target, self.operate(operation, [old, operand], statement), scope)
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.If():
                self._if(statement, scope, sliced)
            case ast.Match():
                self._match(statement, scope, sliced)
            case ast.Assert(test):
                self._assume(self._test(test, scope))
            case ast.For() | ast.AsyncFor():
                self._for(statement, scope, sliced)
            case ast.While():
                self._while(statement, scope, sliced)
            case ast.With() | ast.AsyncWith():
                self._with(statement, scope, sliced)
            case ast.Try() | ast.TryStar():
                self._try(statement, scope, sliced)
            case ast.Delete(targets):
                for each in targets:
                    if isinstance(each, ast.Subscript) and isinstance(table := self.evaluate(each.value, scope), Table):
                        self.method(Method(table, "pop"), [self.evaluate(each.slice, scope), None], Table(), each)
            case ast.Return(returned):
                raise Returned(self.evaluate(returned, scope) if returned and returned in sliced.kept else None)
            case ast.Break():
                raise Broke
            case ast.Continue():
                raise Continued
            case ast.Raise():
                raise Raised
            case _:
                self._declaration(statement, scope)

    def _declaration(self, statement: ast.stmt, scope: Scope) -> None:
        match statement:
            case ast.Import(aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    scope.names[alias.asname or top] = Imported(alias.name if alias.asname else top, statement)
            case ast.ImportFrom(module, aliases, level):
                prefix = "." * level + (f"{module}." if module else "")
                scope.names |= {each.asname or each.name: Imported(prefix + each.name, statement) for each in aliases}
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                scope.names[name] = self.define(statement, scope)
            case ast.ClassDef(name):
                scope.names[name] = self._class(statement, scope)
            case ast.Global(names):
                scope.outer |= dict.fromkeys(names, scope.top)
            case ast.Nonlocal(names) if scope.parent:
                scope.outer |= {name: scope.parent.holder(name) or scope.parent for name in names}

    def _class(self, definition: ast.ClassDef, scope: Scope) -> Namespace:
        inner = Scope(scope.module, scope)
        for base in reversed(self.spread(definition.bases, scope)):
            inner.names |= base.scope.names if isinstance(base, Namespace) else {}
        self.block(definition.body, inner, Slice(kept=set(ast.walk(definition))))
        for name, member in inner.names.items():
            if isinstance(member, Closure) and member.scope is inner:
                # A method does not see the names of its class.
                member.scope = scope
                if not member.is_program:
                    self.surroundings.effects.methods.setdefault(name, {})[member] = None
        return Namespace(inner, definition)

    def _if(self, statement: ast.If, scope: Scope, sliced: Slice) -> None:
        tests, body = _guard(statement, sliced)
        if body is None:
            holds = self.decide(self.evaluate(statement.test, scope))
            self.findings.passed_by.update(statement.orelse if holds else statement.body)
            self.block(statement.body if holds else statement.orelse, scope, sliced)
            return
        # However many tests lead to an early exit, only one path goes past it.
        leaves = self._test(ast.BoolOp(ast.And(), tests), scope)
        if leaves.value is None and isinstance(body, ast.Raise):
            self._assume(terms.negation(leaves))
        elif self.decide(leaves):
            self._statement(body, scope, sliced)

    def _test(self, test: ast.expr, scope: Scope) -> Term:
        """A condition as one term, without branching on its parts."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return terms.negation(self._test(operand, scope))
            case ast.BoolOp(operation, operands):
                self.findings.passed_by.update(operands)
                is_and = isinstance(operation, ast.And)
                result = terms.ONE
                for operand in operands:
                    part = self._test(operand, scope)
                    result *= part if is_and else terms.negation(part)
                    if result == 0:
                        break
                return result if is_and else terms.negation(result)
        return truth_of(self.evaluate(test, scope))

    def _assume(self, test: Term) -> None:
        if test.value is None:
            self.path.assume(test)

    def _match(self, statement: ast.Match, scope: Scope, sliced: Slice) -> None:
        subject = self.evaluate(statement.subject, scope)
        self.findings.passed_by.update(statement.cases)
        for case in statement.cases:
            if self._matches(case.pattern, subject, scope) and (
                case.guard is None or self.decide(self.evaluate(case.guard, scope))
            ):
                self.block(case.body, scope, sliced)
                return

    def _matches(self, pattern: ast.pattern, value: HostValue, scope: Scope) -> bool:
        match pattern:
            case ast.MatchValue(expected):
                test = ast.Compare(ast.Name(str(getattr(value, "label", value))), [ast.Eq()], [expected])
                return self.decide(self.compare(ast.Eq(), value, self.evaluate(expected, scope), test))
            case ast.MatchSingleton(constant):
                return self._matches(ast.MatchValue(ast.Constant(constant)), value, scope)
            case ast.MatchOr(patterns):
                return any(self._matches(each, value, scope) for each in patterns)
            case ast.MatchAs(inner, name):
                scope.names |= {name: value} if name else {}
                return inner is None or self._matches(inner, value, scope)
            case ast.MatchSequence(parts) if isinstance(value, list | tuple) and len(value) == len(parts):
                return all(self._matches(part, item, scope) for part, item in zip(parts, value, strict=True))
        scope.names |= {name: Opaque(name) for name in uses_of([pattern]).binds}
        return self.decide(Opaque(f"{getattr(value, 'label', value)} matches {ast.unparse(pattern)}"))

    def _with(self, statement: ast.With | ast.AsyncWith, scope: Scope, sliced: Slice) -> None:
        if any(map(_expects_an_error, statement.items)):
            self.findings.passed_by.add(statement)
            return
        for item in statement.items:
            if item in sliced.kept:
                self.evaluate(item.context_expr, scope)
                if item.optional_vars:
                    self.assign(item.optional_vars, opaque(item.optional_vars), scope)
        self.block(statement.body, scope, sliced)

    def _try(self, statement: ast.Try | ast.TryStar, scope: Scope, sliced: Slice) -> None:
        try:
            self._guarded(statement, scope, sliced)
        except Leaving:
            self.block(statement.finalbody, scope, sliced)
            raise
        self.block(statement.finalbody, scope, sliced)

    def _guarded(self, statement: ast.Try | ast.TryStar, scope: Scope, sliced: Slice) -> None:
        """Any handler may run, since the body may call something that raises. It finds the names as they were."""
        handlers = [each for each in statement.handlers if _recovers(each, sliced)]
        self.findings.passed_by.update(statement.orelse)
        before, conditions = dict(scope.names), len(self.path.conditions)
        leaving = None
        try:
            self.block(statement.body, scope, sliced)
        except Leaving as error:
            leaving = error
        place = f"{scope.module.file.name}:{statement.lineno}"
        if not handlers or (not isinstance(leaving, Raised) and self.decide(Opaque(f"{place} succeeds"))):
            if leaving:
                raise leaving
            self.block(statement.orelse, scope, sliced)
            return
        self.path.forget_assertions(conditions)
        scope.names |= before
        index = self.pick(range(len(handlers)), Opaque(f"the error at {place}"))
        assert isinstance(index, int)
        self.block(handlers[index].body, scope, sliced)

    def _for(self, loop: ast.For | ast.AsyncFor, scope: Scope, sliced: Slice) -> None:
        source = self.evaluate(loop.iter, scope)
        self.findings.passed_by.update((*loop.body, *loop.orelse))
        if loop not in sliced.carried:
            return
        carried, before = sliced.carried[loop], dict(scope.names)
        targets = self.surroundings.effects.uses_in(loop.target).binds
        if carried.isdisjoint(targets) and isinstance(source, list | tuple | range) and source:
            self.assign(loop.target, source[-1], scope)
            if not self._repeat(source, loop, scope, sliced):
                return
        else:
            for item in self.items(source, loop):
                self.assign(loop.target, item, scope)
                if not self._turn(loop, scope, sliced):
                    return
        if isinstance(source, Opaque):
            self._widen(carried - targets, before, scope, source.measured)
        self.block(loop.orelse, scope, sliced)

    def _repeat(self, turns: Iterable[HostValue], loop: ast.For | ast.AsyncFor, scope: Scope, sliced: Slice) -> bool:
        """Runs turns that read no item, until one changes nothing. Returns whether the loop ran to its end."""
        for _ in turns:
            mark, state = self.path.mark(), [scope.names.get(name) for name in sliced.carried[loop]]
            if not self._turn(loop, scope, sliced):
                return False
            if state == [scope.names.get(name) for name in sliced.carried[loop]] and not self.path.has_changed_since(
                mark
            ):
                break
        return True

    def _while(self, loop: ast.While, scope: Scope, sliced: Slice) -> None:
        """Runs for as long as the test may hold. If constants never end it, what it changes is not known."""
        self.findings.passed_by.update((*loop.body, *loop.orelse))
        before, uncertain = dict(scope.names), 0
        for turn in range(limits.HOST_ITEMS):
            test, mark = self._test(loop.test, scope), self.path.mark()
            if test == 0 or loop not in sliced.carried or (turn == 0 and not self.decide(test)):
                self.block(loop.orelse, scope, sliced)
                return
            if not self._turn(loop, scope, sliced):
                return
            if not sliced.carried[loop] and not self.path.has_changed_since(mark):
                return
            uncertain += test.value is None or len(self.path.taken) > mark.taken
            if uncertain == _TURNS_BEFORE_WIDENING:
                self._widen(sliced.carried[loop], before, scope, test.uses("measure"))
                widened = dict(scope.names)
                if self._turn(loop, scope, sliced):
                    scope.names |= widened
                    self.block(loop.orelse, scope, sliced)
                return
        self.cut(loop, f"a loop passed the limit of {limits.HOST_ITEMS:,} turns")

    def _widen(self, names: Iterable[str], before: dict[str, HostValue], scope: Scope, by_size: bool) -> None:
        """Makes unknown the numbers that a loop of unknown length changes."""
        for name in names:
            old, new = before.get(name), scope.names.get(name)
            if isinstance(new, int | Term) and new != old:
                grew = isinstance(old, int) and isinstance(new, int) and new > old
                scope.names[name] = Opaque(name, grew and by_size)

    def _turn(self, loop: ast.For | ast.AsyncFor | ast.While, scope: Scope, sliced: Slice) -> bool:
        """Returns whether the loop goes on."""
        self.path.step()
        mark = self.path.mark()
        try:
            self.block(loop.body, scope, sliced)
        except Broke:
            return False
        except Continued:
            pass
        if loop in sliced.merging_turns:
            self.path.merge(mark, ())
        return True


def _guard(statement: ast.If, sliced: Slice) -> tuple[list[ast.expr], ast.stmt | None]:
    """The tests, and the jump, of nested `if`s that do nothing but leave."""
    kept = [each for each in statement.body if each in sliced.kept]
    if len(kept) == 1 and not any(each in sliced.kept for each in statement.orelse):
        match kept[0]:
            case ast.If() as inner:
                tests, jump = _guard(inner, sliced)
                return [statement.test, *tests], jump
            case ast.Return(value) if value not in sliced.kept:
                return [statement.test], kept[0]
            case ast.Raise() | ast.Break() | ast.Continue():
                return [statement.test], kept[0]
    return [], None


def _recovers(handler: ast.ExceptHandler, sliced: Slice) -> bool:
    kept = [each for each in handler.body if each in sliced.kept]
    return not (kept and isinstance(kept[0], ast.Raise))


def _tensors(value: HostValue) -> Hashable | None:
    """What tells values apart, if none is a number: a test on the way to a number may be what bounds it."""
    if isinstance(value, tuple):
        parts = tuple(map(_tensors, value))
        return None if None in parts else parts
    if isinstance(value, Opaque):
        return None if value.measured else value
    return "none" if value is None else None


def _unpacked(value: HostValue, elements: list[ast.expr], target: ast.expr) -> list[HostValue]:
    if isinstance(value, list | tuple):
        star = next((index for index, each in enumerate(elements) if isinstance(each, ast.Starred)), None)
        if star is None and len(value) == len(elements):
            return list(value)
        if star is not None and (end := len(value) - len(elements) + star + 1) >= star:
            return [*value[:star], Items(value[star:end]), *value[end:]]
    whole = value if isinstance(value, Opaque) else opaque(target)
    return [Opaque(f"{whole.label}[{index}]", whole.measured, wraps=whole.wraps) for index in range(len(elements))]


def _expects_an_error(item: ast.withitem) -> bool:
    """A test that demands an exception launches with values that are wrong on purpose."""
    match item.context_expr:
        case ast.Call(function, [ast.Name(error) | ast.Attribute(_, error), *_]):
            return error.endswith(("Error", "Exception")) and not ast.unparse(function).endswith("suppress")
    return False
