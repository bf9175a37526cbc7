"""The interpreter's statements: assignments, branches and loops."""

from __future__ import annotations

import ast
import collections
from abc import ABC
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from rulecheck.dsl.values import Unknown

from ..numbers import terms
from .expressions import Expressions
from .nodes import Assertion, Descriptor, Loop, Moment, Range, Step, Value
from .notes import Rebinding
from .things import Choice, LoopLocal, Thing
from .values import Carried, Constant, Counter, Elementwise, Final, Trips

Names = dict[str, Thing | LoopLocal]
_LISTS = ("shape_values", "stride_values", "block_values", "offsets")
_MOST_WAYS = 8


class _End(NamedTuple):
    """Where one side of an `if` ends."""

    names: Names
    lacking: dict[str, tuple[Step, ...]]
    at: Moment

    def ways_without(self, name: str) -> list[Step]:
        if name not in self.names:
            return [Step(self.at)]
        # A way from before the `if` goes on through this side only under this side's conditions.
        ways = self.lacking.get(name, ())
        return [Step(way.at._replace(guards=tuple(dict.fromkeys((*way.at.guards, *self.at.guards))))) for way in ways]


def _stored_names(statement: ast.stmt) -> collections.Counter[str]:
    found = (each for each in ast.walk(statement) if isinstance(each, ast.Name))
    return collections.Counter(each.id for each in found if isinstance(each.ctx, ast.Store))


def _form(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([_, _, *_]):
            return "ChainedAssign"
        case ast.Assign([target]) | ast.AugAssign(target) if isinstance(target, ast.Subscript | ast.Attribute):
            return f"{type(target).__name__}Assign"
        case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
            return "LoopElse"
    return type(statement).__name__


def _lists(descriptor: Descriptor) -> list[tuple[Value, ...] | None]:
    return [getattr(descriptor, name) for name in _LISTS]


def _parts(thing: Thing) -> list[Value] | None:
    """The values that a thing consists of, if it is only values."""
    if isinstance(thing, Value):
        return [thing]
    if isinstance(thing, Descriptor):
        if isinstance(thing.shape_values, Unknown) or isinstance(thing.stride_values, Unknown):
            return None
        return [thing.base, *thing.shape_values, *thing.stride_values, *(thing.offsets or ())]
    nested = [_parts(item) for item in thing] if isinstance(thing, tuple) else [None]
    return None if None in nested else [value for values in nested for value in values or ()]


def _rebuilt(thing: Thing, renewed: Callable[[Value], Value]) -> Thing:
    """The same thing, with each of its `_parts` renewed in turn."""
    if isinstance(thing, tuple):
        return tuple(_rebuilt(item, renewed) for item in thing)
    if isinstance(thing, Descriptor):
        assert not isinstance(thing.shape_values, Unknown) and not isinstance(thing.stride_values, Unknown)
        return replace(
            thing,
            base=renewed(thing.base),
            shape_values=tuple(map(renewed, thing.shape_values)),
            stride_values=tuple(map(renewed, thing.stride_values)),
            offsets=thing.offsets and tuple(map(renewed, thing.offsets)),
        )
    return renewed(thing) if isinstance(thing, Value) else thing


class Statements(Expressions, ABC):
    def block(self, statements: list[ast.stmt]) -> bool:
        """Returns whether control reaches the end."""
        for statement in statements:
            self.at = self.at._replace(tree=statement, time=self.at.time + 1, names=self.frame.values)
            if not self._statement(statement):
                return False
        return True

    def _statement(self, statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.If):
            self.note(_form(statement))
        match statement:
            case ast.Assign(targets, value):
                thing = self.evaluate(value)
                for target in targets:
                    self._assign(target, thing, is_variable=True)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.evaluate(value))
            case ast.AugAssign(target, operation, value):
                self._assign(target, self.binary(operation, self.evaluate(target), self.evaluate(value)))
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assert(test):
                self.demand(self.value(self.evaluate(test)))
            case ast.If():
                return self._branch(statement)
            case ast.For(orelse=[]):
                self.with_each(self.evaluate(statement.iter), lambda source: self._for(statement, source))
            case ast.While(orelse=[]):
                self._loop(statement, None)
            case ast.With(_, body):
                return self.block(body)
            case ast.Return(value) if len(self.at.loops) == self.frame.depth:
                self.frame.returns.append((self.at.guards, self.evaluate(value) if value else None))
                return False
            case ast.Return() | ast.Continue() | ast.Break():
                self.skip(f"`{type(statement).__name__.lower()}` in a loop is not modelled")
                return False
            case ast.Raise():
                self.demand(self.constant(False))
                return False
            case ast.Pass() | ast.AnnAssign() | ast.Import() | ast.ImportFrom():
                pass
            case _:
                self.skip(f"this form of `{type(statement).__name__.lower()}` statement is not modelled")
        return True

    def demand(self, test: Value) -> None:
        self.trace.assertions.append(test)
        self.body.append(Assertion(self.at, test))

    def _assign(self, target: ast.expr, thing: Thing, *, is_variable: bool = False) -> None:
        if isinstance(target, ast.Name):
            previous = self.frame.names.get(target.id)
            if isinstance(thing, Value | Descriptor) and thing.name is None:
                thing.name = target.id
                if isinstance(thing, Value):
                    thing.is_variable |= is_variable and not self.at.is_python
                    thing.replaces = previous if isinstance(previous, Value) else None
            if isinstance(thing, Value):
                self.trace.meanings.append((target, thing))
            self.frame.names[target.id] = thing
            self.frame.lacking.pop(target.id, None)
        elif not isinstance(target, ast.Tuple | ast.List):
            self.skip(f"an assignment to `{ast.unparse(target)}` is not modelled")
        elif isinstance(thing, tuple) and len(thing) == len(target.elts):
            for element, item in zip(target.elts, thing, strict=True):
                self._assign(element, item, is_variable=is_variable)
        else:
            cause = thing.extents if isinstance(thing, Value) else None
            for element in target.elts:
                why = cause if isinstance(cause, Unknown) else "a value cannot be unpacked"
                self._assign(element, self.unknown(why, thing))

    def _branch(self, statement: ast.If) -> bool:
        test = self.value(self.evaluate(statement.test))
        if isinstance(test, Constant):
            return self.block(statement.body if test.constant else statement.orelse)
        self.note("If", test)
        before, lacking, guards = self.frame.names, self.frame.lacking, self.at.guards
        ends: list[_End] = []
        # For each side that reaches its end: its names, and the conditions under which it does.
        survivors: list[tuple[Names, tuple[Value, ...]]] = []
        for guard, body in ((test, statement.body), (self.elementwise("not", test), statement.orelse)):
            self.frame.names, self.frame.lacking = dict(before), dict(lacking)
            self.at = self.at._replace(guards=(*guards, guard))
            if self.block(body):
                survivors.append((self.frame.names, self.at.guards[len(guards) :]))
                ends.append(_End(self.frame.names, self.frame.lacking, self.at._replace(tree=statement)))
        self.at = self.at._replace(tree=statement, guards=guards)
        self._note_scopes(test, ends)
        match survivors:
            case [(names, conditions)]:
                self.frame.names, self.at = names, self.at._replace(guards=(*guards, *conditions))
            case [(names, conditions), (others, other_conditions)]:
                self.frame.names = others | {n: self._joined(test, each, others.get(n)) for n, each in names.items()}
                if len(conditions) + len(other_conditions) > 2:
                    ways = (self.as_test(self.all_of(each)) for each in (conditions, other_conditions))
                    self.at = self.at._replace(guards=(*guards, self.elementwise("or", *ways)))
        return bool(survivors)

    def _note_scopes(self, test: Value, ends: list[_End]) -> None:
        lacking = self.frame.lacking = {}
        for name in {name: None for end in ends for name in end.names}:
            held = [end.names.get(name) for end in ends]
            if len(ends) == 1 or held[0] is held[1]:
                ways = [way for end in ends[:1] for way in end.lacking.get(name, ())]
            else:
                ways = [way for end in ends for way in end.ways_without(name)]
            if ways and not self.is_global(name):
                lacking[name] = tuple(ways[:_MOST_WAYS])
            match held:
                case [Value() as first, Value() as second] if first is not second and not ways:
                    self.trace.notes.append(Rebinding(self.at, name, first, second, test))

    def _joined(self, test: Value, chosen: Thing | LoopLocal, otherwise: Thing | LoopLocal) -> Thing | LoopLocal:
        if not (isinstance(chosen, LoopLocal) or isinstance(otherwise, LoopLocal)):
            return self.merged(test, chosen, otherwise)
        local = chosen if isinstance(chosen, LoopLocal) else otherwise
        assert isinstance(local, LoopLocal)
        sides = (each.thing if isinstance(each, LoopLocal) else each for each in (chosen, otherwise))
        return LoopLocal(self.merged(test, *sides), local.loop)

    def _for(self, statement: ast.For, source: Thing) -> None:
        if not isinstance(source, tuple):
            self._loop(statement, source)
            return
        for item in source:
            self._assign(statement.target, item)
            self.block(statement.body)

    def _loop(self, statement: ast.For | ast.While, source: Thing) -> None:
        loop = Loop(self.at, len(self.trace.loops))
        self.trace.loops.append(loop)
        stored = _stored_names(statement)
        steps = self._inductions(statement, stored)
        before = dict(self.frame.names)
        fresh = {*self.frame.lacking, getattr(getattr(statement, "target", None), "id", None)}
        # What an unrolled loop binds is in scope after it.
        starts = {name: self._as_one(_in_scope(before.get(name))) for name in stored}
        self.body.append(loop)
        with self.writing_to([]):
            counter = loop.index = self.make(Counter, loop=loop, exact=loop.counter, dtype=self.integer)
            self.at = self.at._replace(loops=(*self.at.loops, loop))
            carried = {name: self._carry(name, start, loop) for name, start in starts.items() if name not in steps}
        with self.writing_to(loop.header):
            for name, step in steps.items():
                self.frame.names[name] = self._grown(starts[name], step, counter)
            if isinstance(statement, ast.While):
                self._bound_while(loop, self.value(self.evaluate(statement.test)))
        with self.writing_to(loop.body):
            if isinstance(statement, ast.For):
                self._bound_for(loop, statement.target, source, counter)
            self.block(statement.body)
            for name in carried:
                if isinstance(last := self.frame.names.get(name), Choice):
                    self.frame.names[name] = self._as_one(last)
        loop.end_time = self.at.time
        self.at = loop.at._replace(time=self.at.time + 1)
        for name, parts in carried.items():
            self._leave(loop, name, parts, is_local=starts[name] is None)
            if name not in fresh and not loop.unrolled:
                self.trace.notes += [Rebinding(loop.at, name, each, each.update) for each in parts if each.update]
        for name, step in steps.items():
            trips = self.make(Trips, loop=loop, exact=loop.trips)
            self.frame.names[name] = self._grown(starts[name], step, trips)

    def _grown(self, start: Thing, step: Value, times: Value) -> Value:
        grown = self.elementwise("add", start, self.elementwise("mul", step, times))
        assert isinstance(grown, Elementwise)
        grown.step = step
        return grown

    def _as_one(self, thing: Thing) -> Thing:
        """A choice among descriptors of one tensor, as a single descriptor that a loop can carry."""
        options = thing.options if isinstance(thing, Choice) else ()
        described = [each for _, each in options if isinstance(each, Descriptor) and each.is_known]
        forms = {(each.tensor, each.fill, *(len(own or ()) for own in _lists(each))) for each in described}
        if len(described) < len(options) or len(forms) != 1:
            return thing
        sides = [(when, (each.base, *_lists(each))) for (when, _), each in zip(options, described, strict=True)]
        merged: Any = self.first_that_holds(sides)
        return replace(described[0], **dict(zip(("base", *_LISTS), merged, strict=True)))

    def _carry(self, name: str, start: Thing, loop: Loop) -> list[Carried]:
        parts: list[Carried] = []

        def carried(value: Value) -> Value:
            parts.append(self.make(Carried, value, extents=value.extents, dtype=value.dtype, loop=loop, name=name))
            return parts[-1]

        if _parts(start) is not None:
            self.frame.names[name] = _rebuilt(start, carried)
        elif start is not None:
            with self.writing_to(loop.header):
                self.frame.names[name] = self.unknown(f"what `{name}` carries round a loop cannot be worked out")
        return parts

    def _leave(self, loop: Loop, name: str, carried: list[Carried], *, is_local: bool) -> None:
        held = self.frame.names.get(name)
        last = held.thing if isinstance(held, LoopLocal) else held
        updates = _parts(last)
        if updates is None or len(updates) != len(carried):
            with self.writing_to(loop.body):
                for each in carried:
                    each.update = self.unknown(f"`{name}` changes its form in a loop")
            loop.carried += carried
            carried = []
        remaining = iter(carried)

        def final(update: Value) -> Value:
            own = next(remaining, None)
            if own is not None:
                own.update = update
                loop.carried.append(own)
                if update is own:
                    return own.operands[0]
            return self.make(
                Final, update, loop=loop, carried=own, extents=update.extents, dtype=update.dtype, name=name
            )

        if held is not None:
            after = last if updates is None or (is_local and not isinstance(last, Value)) else _rebuilt(last, final)
            inner = held.loop if isinstance(held, LoopLocal) and loop.unrolled else loop
            self.frame.names[name] = LoopLocal(after, inner) if is_local else after

    def _inductions(self, statement: ast.For | ast.While, stored: collections.Counter[str]) -> dict[str, Value]:
        """The whole numbers and pointers that grow by the same step in every iteration, with that step."""
        steps = {}
        for inner in statement.body:
            match inner:
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as operation, change):
                    pass
                case ast.Assign(
                    [ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.Sub() as operation, change)
                ) if same == name:
                    pass
                case _:
                    continue
            start = self.frame.names.get(name)
            is_whole = isinstance(start, Value) and not start.dtype.floating and not isinstance(start.constant, float)
            is_steady = stored[name] == 1 and not any(getattr(each, "id", None) in stored for each in ast.walk(change))
            if is_whole and is_steady and (step := self._step(change)):
                steps[name] = self.elementwise("neg", step) if isinstance(operation, ast.Sub) else step
        return steps

    def _step(self, change: ast.expr) -> Value | None:
        """The change, evaluated ahead of its loop, if it is a whole number and touches no memory."""
        trace, ahead = self.trace, list[Step]()
        values, accesses, operations = len(trace.values), len(trace.accesses), len(trace.operations)
        with self.writing_to(ahead):
            step = self.value(self.evaluate(change))
        # The body evaluates it again, and each call is recorded once.
        del trace.operations[operations:]
        if len(trace.accesses) > accesses or step.exact is None:
            del trace.values[values:], trace.accesses[accesses:]
            return None
        self.body += ahead
        return step

    def _bound_for(self, loop: Loop, target: ast.expr, source: Thing, counter: Value) -> None:
        if not isinstance(source, Range):
            self.skip("a loop is not over a range")
            self._assign(target, self.unknown("a loop is not over a range", counter))
            return
        loop.over, loop.unrolled = source, source.unrolled
        loop.start, loop.stop, loop.step = source.start.term, source.stop.term, source.step.term
        loop.trips = terms.compute("ceil", loop.stop - loop.start, loop.step)
        if not source.stop.dtype.floating and not source.stop.dtype.tensors:
            counter.dtype = counter.dtype.promoted(source.stop.dtype)
        self._assign(target, self.elementwise("add", source.start, self.elementwise("mul", source.step, counter)))

    def _bound_while(self, loop: Loop, test: Value) -> None:
        loop.test = test
        if test.term.kind != "nonnegative" or test.function not in ("lt", "le", "gt", "ge"):
            return
        slope, room = test.term.operands[0].split(loop.counter)
        if slope != 0 and loop.counter.atom not in (*room.atoms, *slope.atoms):
            moving = next(each.term for each in test.operands if loop.counter.atom in each.term.atoms)
            loop.step, loop.start = moving.split(loop.counter)
            loop.stop = loop.start + room + 1
            loop.trips = terms.compute("ceil", room + 1, slope * -1)


def _in_scope(held: Thing | LoopLocal) -> Thing:
    if isinstance(held, LoopLocal):
        return held.thing if held.loop.unrolled else None
    return held
