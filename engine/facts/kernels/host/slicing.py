"""Finds the statements of a body that decide its launches, by walking back from them."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from .effects import Body, Effect, Effects
from .uses import roots_of, uses_of

Names = frozenset[str]


class Purpose(Enum):
    """Why a body is run."""

    LAUNCHES = auto()
    # Its assertions, and what it changes.
    EFFECTS = auto()
    RESULT = auto()


@dataclass
class Slice:
    kept: set[ast.AST] = field(default_factory=set)
    # The names that are read before they are bound.
    inputs: Names = frozenset()
    # The names that choose between branches.
    tested: set[str] = field(default_factory=set)
    # Calls whose result nothing reads.
    unread: set[ast.AST] = field(default_factory=set)
    # Statements after which it does not matter which way their branches went, so long as they changed nothing in
    # place. Each has the names that it binds for later ones.
    merging: dict[ast.AST, Names] = field(default_factory=dict)
    # The same for one turn of a loop.
    merging_turns: set[ast.AST] = field(default_factory=set)
    # For each loop, the names that a turn takes from the one before, or from the loop's target.
    carried: dict[ast.AST, Names] = field(default_factory=dict)


@dataclass(frozen=True)
class _Needs:
    """What the code from some point on asks of the code before it."""

    names: Names
    # Whether anything that is kept can still run.
    goes_on: bool

    def __or__(self, other: _Needs) -> _Needs:
        return _Needs(self.names | other.names, self.goes_on or other.goes_on)


@dataclass
class _Summary:
    """What the kept statements of a block do."""

    binds: set[str] = field(default_factory=set)
    is_kept: bool = False
    # It asserts or raises, so what follows relies on its branches.
    constrains: bool = False
    returns: bool = False
    breaks: bool = False
    continues: bool = False

    def add(self, other: _Summary) -> None:
        self.binds |= other.binds
        self.is_kept |= other.is_kept
        self.constrains |= other.constrains
        self.returns |= other.returns
        self.breaks |= other.breaks
        self.continues |= other.continues


def slice_of(body: Body, purpose: Purpose, effects: Effects, wanted: Names = frozenset()) -> Slice:
    """`wanted` are the names whose last values are read from outside."""
    always = frozenset(body.uses.outer)
    while True:
        slicer = _Slicer(body, purpose, effects, wanted, always)
        if slicer.captured <= always:
            return slicer.slice
        always |= slicer.captured


class _Slicer:
    def __init__(self, body: Body, purpose: Purpose, effects: Effects, wanted: Names, always: Names) -> None:
        self.body = body
        self.purpose = purpose
        self.effects = effects
        # A nested function reads its names at any later time, so no assignment ends the need for them.
        self.always = always
        self.captured: set[str] = set()
        self.slice = Slice()
        self.at_end = _Needs(wanted | always, purpose is not Purpose.LAUNCHES)
        self._loops: list[tuple[_Needs, _Needs]] = []
        self._sliced_loops: dict[ast.AST, tuple[_Needs, _Needs, _Summary]] = {}
        self.slice.inputs = self._block(body.statements, self.at_end)[0].names

    def _block(self, statements: Sequence[ast.stmt], needs: _Needs) -> tuple[_Needs, _Summary]:
        total = _Summary()
        for statement in reversed(statements):
            before, summary = self._statement(statement, needs)
            if summary.is_kept:
                self._keep(statement, summary, needs)
                total.add(summary)
                needs = before
        return needs, total

    def _keep(self, statement: ast.stmt, summary: _Summary, after: _Needs) -> None:
        self.slice.kept.add(statement)
        self.slice.merging.pop(statement, None)
        passed_on = after.names & summary.binds
        is_call = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call)
        leaves = summary.constrains or summary.returns or summary.breaks or summary.continues
        if not leaves and (is_call or not passed_on):
            self.slice.merging[statement] = passed_on

    def _statement(self, statement: ast.stmt, after: _Needs) -> tuple[_Needs, _Summary]:
        match statement:
            case ast.If(test, body, otherwise):
                return self._branches([test], [body, otherwise], after)
            case ast.Match(subject, cases):
                heads = [subject, *(part for case in cases for part in (case.pattern, case.guard) if part)]
                return self._branches(heads, [*(case.body for case in cases), []], after)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                before, summary = self._block(body, after)
                before, head = self._plain(items, before)
                summary.add(head)
                return before, summary
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._loop(statement, after)
            case ast.Try() | ast.TryStar():
                return self._try(statement, after)
            case ast.Return(value):
                is_wanted = self.purpose is Purpose.RESULT
                before, summary = self._plain([value] if value else [], self.at_end, forced=is_wanted)
                self._note_unread(value, not is_wanted)
                if summary.is_kept:
                    self.slice.kept.add(value or statement)
                summary.is_kept |= after.goes_on
                summary.returns = True
                return before, summary
            case ast.Break() | ast.Continue() if self._loops:
                is_break = isinstance(statement, ast.Break)
                at_top, at_exit = self._loops[-1]
                summary = _Summary(is_kept=after.goes_on, breaks=is_break, continues=not is_break)
                return at_exit if is_break else at_top, summary
            case ast.Raise():
                return after, _Summary(is_kept=after.goes_on, constrains=True)
            case ast.Assert(test):
                before, summary = self._plain([test], after, forced=after.goes_on and self._bears_on([test], after))
                summary.constrains = True
                return before, summary
            case ast.Global() | ast.Nonlocal():
                return after, _Summary(is_kept=True)
        before, summary = self._plain([statement], after)
        if isinstance(statement, ast.Expr | ast.Assign):
            targets = statement.targets if isinstance(statement, ast.Assign) else []
            is_unread = all(isinstance(each, ast.Name) and each.id not in after.names for each in targets)
            self._note_unread(statement.value, is_unread)
        return before, summary

    def _note_unread(self, value: ast.expr | None, is_unread: bool) -> None:
        call = value.value if isinstance(value, ast.Await) else value
        if isinstance(call, ast.Call):
            (self.slice.unread.add if is_unread else self.slice.unread.discard)(call)

    def _plain(self, nodes: Sequence[ast.AST], after: _Needs, forced: bool = False) -> tuple[_Needs, _Summary]:
        """Code that runs straight through."""
        uses = uses_of(nodes)
        summary, changes = _Summary(set(uses.binds)), self.effects.changed_by(uses, self.body)
        acts = uses.yields and self.purpose is Purpose.RESULT
        for call in uses.calls:
            effect = self.effects.of_call(call, self.body)
            acts |= Effect.LAUNCHES in effect or Effect.CHANGES in effect
            if Effect.CHANGES in effect:
                given = (call.func, *call.args, *(keyword.value for keyword in call.keywords))
                changes |= self.body.aliases.around(set().union(*map(roots_of, given)))
            if Effect.CHECKS in effect and Effect.LAUNCHES not in effect:
                summary.constrains = True
                acts |= after.goes_on and self._bears_on([call], after)
        is_seen_outside = not changes <= self.body.locals - self.body.parameters
        is_needed = not (after.names.isdisjoint(uses.binds) and after.names.isdisjoint(changes))
        if not (forced or acts or is_needed or is_seen_outside):
            return after, _Summary()
        summary.is_kept = True
        self.slice.kept.update(nodes)
        self.slice.tested |= uses.tests
        self.captured |= uses.captures & self.body.locals
        return _Needs(after.names - (uses.binds - self.always) | uses.reads, True), summary

    def _bears_on(self, tests: Iterable[ast.AST], after: _Needs) -> bool:
        """Whether a check can say something about a value that is needed, or costs nothing more to evaluate."""
        computed = uses_of(tests).reads & self.body.uses.binds
        needed = after.names | self.body.parameters if self.at_end.goes_on else after.names
        return not computed or not needed.isdisjoint(self.body.relatives.around(computed))

    def _branches(
        self, heads: Sequence[ast.AST], blocks: list[list[ast.stmt]], after: _Needs
    ) -> tuple[_Needs, _Summary]:
        only_raises = all(isinstance(each, ast.Raise) for block in blocks for each in block)
        if only_raises and not self._bears_on(heads, after):
            return self._plain(heads, after)
        total, before = _Summary(), _Needs(frozenset(), False)
        for block in blocks:
            needs, summary = self._block(block, after)
            before |= needs
            total.add(summary)
        # A pattern or `:=` may not bind at all, so the need for its names stays.
        needs, head = self._plain(heads, before, forced=total.is_kept)
        total.add(head)
        self.slice.tested |= uses_of(heads).reads if total.is_kept else set()
        return needs | before, total

    def _loop(self, loop: ast.For | ast.AsyncFor | ast.While, after: _Needs) -> tuple[_Needs, _Summary]:
        # An outer loop asks again until its needs stop growing. Without this, the cost would double at each level.
        if (known := self._sliced_loops.get(loop)) and known[0] == after:
            return known[1], known[2]
        head = loop.test if isinstance(loop, ast.While) else loop.iter
        targets = uses_of([] if isinstance(loop, ast.While) else [loop.target]).binds
        tested = uses_of([head]).reads if isinstance(loop, ast.While) else set()
        at_top, total = self._block(loop.orelse, after)
        at_top |= known[1] if known else at_top
        while True:
            self._loops.append((at_top, after))
            at_start, turn = self._block(loop.body, at_top)
            self._loops.pop()
            is_kept = turn.is_kept or total.is_kept or not targets.isdisjoint(after.names)
            needs, heading = self._plain([head], at_top | _Needs(at_start.names - targets, False), forced=is_kept)
            if (grown := at_top | needs) == at_top:
                break
            at_top = grown
        # Leaving a loop that does nothing else changes nothing.
        does_something = any(self._does_something(each) for each in (*loop.body, *loop.orelse))
        if not (does_something or turn.returns or not targets.isdisjoint(after.names)):
            result = self._plain([head], after)
        else:
            self.slice.carried[loop] = (at_start.names | tested) & (targets | turn.binds)
            is_merging = not (turn.constrains or turn.returns or turn.breaks or at_top.names & turn.binds)
            (self.slice.merging_turns.add if is_merging else self.slice.merging_turns.discard)(loop)
            total.add(heading)
            total.add(_Summary(turn.binds | targets, True, turn.constrains, turn.returns))
            result = at_top, total
        self._sliced_loops[loop] = (after, *result)
        return result

    def _does_something(self, statement: ast.stmt) -> bool:
        if statement not in self.slice.kept or isinstance(statement, ast.Break | ast.Continue):
            return False
        return not isinstance(statement, ast.If) or any(map(self._does_something, statement.body + statement.orelse))

    def _try(self, statement: ast.Try | ast.TryStar, after: _Needs) -> tuple[_Needs, _Summary]:
        leaving, total = self._block(statement.finalbody, after)
        if total.is_kept:
            # It also runs on the way out of a `return`.
            self.captured |= uses_of(statement.finalbody).reads & self.body.locals
        unharmed, summary = self._block(statement.orelse, leaving)
        total.add(summary)
        handling = _Needs(frozenset(), False)
        for handler in statement.handlers:
            needs, summary = self._block(handler.body, leaving)
            # What a handler raises is no condition on the path that does not enter it.
            summary.is_kept &= any(each in self.slice.kept and not isinstance(each, ast.Raise) for each in handler.body)
            handling |= needs
            total.add(summary if summary.is_kept else _Summary())
        before, summary = self._block(statement.body, unharmed | handling)
        total.add(summary)
        return before | handling, total
