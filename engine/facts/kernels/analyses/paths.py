"""Searches the paths through a tile program. A step runs where its guards hold, so a path settles them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ...control import ControlPath, Turn, spelt
from ...python.module import end_of
from ...python.nodes import PythonNode, node_for
from ..graph.nodes import Assertion, Loop, Step, Trace, Value
from ..graph.notes import Construct
from ..launches.launch import Launch
from ..numbers import terms
from ..numbers.terms import Atom, Term

# Three iterations stand for all: a test may single out the first or the last.
FIRST, MIDDLE, LAST = range(3)
_LEAST_TRIPS = {FIRST: 1, LAST: 2, MIDDLE: 3}
_THE_END: list[tuple[float, ...]] = [(math.inf,)]


class Test(NamedTuple):
    """That a term is not zero, or that it is."""

    term: Term
    turn: Turn
    is_shown: bool = True


class Group(NamedTuple):
    kind: Literal["all", "any"]
    parts: tuple[Formula, ...]


Formula = Test | Group


class Range(NamedTuple):
    """What is known of one whole number."""

    least: float = -math.inf
    most: float = math.inf
    without: frozenset[int] = frozenset()


Ranges = dict[Term, Range]


class Event(NamedTuple):
    """A step, in one iteration of each loop around it."""

    step: Step
    iterations: tuple[int, ...]

    @property
    def order(self) -> list[tuple[float, ...]]:
        loops = zip(self.step.at.loops, self.iterations, strict=True)
        return [*((*_moment(loop), iteration) for loop, iteration in loops), _moment(self.step)]


def _moment(step: Step) -> tuple[int, ...]:
    """Within one statement, what ends first runs first."""
    return step.at.time, -len(step.at.callers), *end_of(step.at.tree)


def _events(steps: Sequence[Step]) -> list[Event]:
    return [Event(step, each) for step in steps for each in product((FIRST, LAST, MIDDLE), repeat=len(step.at.loops))]


def _assertions(body: Sequence[Step]) -> Iterator[Assertion]:
    for step in body:
        if isinstance(step, Assertion):
            yield step
        elif isinstance(step, Loop):
            yield from _assertions(step.body)


def _negated(formula: Formula) -> Formula:
    if isinstance(formula, Test):
        return formula._replace(turn=formula.turn._replace(holds=not formula.turn.holds))
    return Group("any" if formula.kind == "all" else "all", tuple(map(_negated, formula.parts)))


def _hidden(formula: Formula) -> Formula:
    if isinstance(formula, Test):
        return formula._replace(is_shown=False)
    return formula._replace(parts=tuple(map(_hidden, formula.parts)))


def _narrowed(ranges: Ranges, atom: Atom, holds: bool) -> Ranges | None:
    """What is known once a comparison comes out so, or None if it cannot."""
    number = atom.operands[0] - atom.operands[1] if atom.kind == "equal" else atom.operands[0]
    offset = number.monomials.get((), 0)
    subject, sign = min((number - offset, 1), ((number - offset) * -1, -1), key=lambda each: each[0].key)
    least, most, without = ranges.get(subject, Range(0, 0) if subject == 0 else Range())
    edge = -offset * sign
    if atom.kind == "equal" and holds:
        least, most = max(least, edge), min(most, edge)
    elif atom.kind == "equal":
        without |= {edge}
    elif (sign > 0) == holds:
        least = max(least, edge if holds else edge + 1)
    else:
        most = min(most, edge if holds else edge - 1)
    has_room = most - least + 1 > sum(least <= each <= most for each in without)
    return {**ranges, subject: Range(least, most, without)} if has_room else None


class Search:
    def __init__(self, trace: Trace, function: PythonNode, launch: Launch | None) -> None:
        self.trace, self.function, self.launch = trace, function, launch
        self.steps = 0

    def path(self, after: list[Step] | None, to: list[Step] | None, avoiding: list[Step]) -> ControlPath | None:
        if self.trace.doubt is not None:
            raise UndecidedError(self.trace.doubt)
        # What has the fewest ways round it is tried first.
        avoided = sorted(_events(avoiding), key=lambda each: len(each.step.at.guards) + len(each.iterations))
        starts: Sequence[Event | None] = [None] if after is None else _events(after)
        ends: Sequence[Event | None] = [None] if to is None else _events(to)
        shunned = [(each.order, _negated(self._runs(each))) for each in avoided]
        assumed = list(self._assumptions())
        for start, end in product(starts, ends):
            first, last = start.order if start else [], end.order if end else _THE_END
            if first >= last:
                continue
            between = [formula for order, formula in shunned if first < order < last]
            taken = [self._runs(each) for each in (start, end) if each]
            if found := self._solve([*taken, *between, *assumed]):
                node = end.step.node if end else self._exit(found[0])
                return ControlPath(node, start.step.node if start else None, spelt(found[1]))
        return None

    def _exit(self, ranges: Ranges) -> PythonNode:
        """The `return` that must be taken, or else the function."""
        returns = (each for each in self.trace.notes if isinstance(each, Construct) and each.form == "Return")
        for note in (each for each in returns if not each.at.callers and not each.at.loops):
            if not self._solve([_negated(self._runs(Event(note, ())))], ranges):
                return note.node
        return self.function

    def _assumptions(self) -> Iterator[Formula]:
        """A run that breaks an assertion is no path."""
        for event in _events(list(_assertions(self.trace.body))):
            assert isinstance(event.step, Assertion)
            yield _hidden(Group("any", (self._holds(event.step.test, event), _negated(self._runs(event)))))
        for term in self.launch.assertions if self.launch else ():
            yield Test(term, Turn(str(term), True), is_shown=False)

    def _runs(self, event: Event) -> Formula:
        loops = zip(event.step.at.loops, event.iterations, strict=True)
        reached = (self._reaches(loop, iteration, event) for loop, iteration in loops)
        return Group("all", (*(self._holds(guard, event) for guard in event.step.at.guards), *reached))

    def _holds(self, test: Value, event: Event) -> Formula:
        if test.function == "not":
            return _negated(self._holds(test.operands[0], event))
        if test.function == "ne" and test.operands[1].constant is False:
            return self._holds(test.operands[0], event)
        if test.function in ("and", "or") and all(
            each.dtype.known and each.dtype.known.bits == 1 for each in test.operands
        ):
            parts = tuple(self._holds(each, event) for each in test.operands)
            return Group("all" if test.function == "and" else "any", parts)
        return self._test(test.term, str(test), event)

    def _reaches(self, loop: Loop, iteration: int, event: Event) -> Formula:
        """That a loop runs often enough to have the iteration."""
        least = _LEAST_TRIPS[iteration]
        counts_down = loop.step is not None and all(factor < 0 for factor in loop.step.monomials.values())
        if loop.start is None or loop.stop is None or loop.step is None or (counts_down and loop.over is None):
            room = (terms.symbol(f"trips of {loop.serial}") if loop.trips is None else loop.trips) - least
        else:
            # In the bounds, and not in `trips`, so that it can be related to a test such as `n > 0`.
            room = (loop.stop - loop.start - loop.step * (least - 1)) * (-1 if counts_down else 1) - 1
        tree = loop.at.tree
        header = node_for(loop.at.module, getattr(tree, "iter", None) or getattr(tree, "test", tree))
        test = self._test(terms.compute("nonnegative", room), header.text, event)
        if iteration == FIRST:
            return test
        fewer = FIRST if iteration == LAST else LAST
        return Group("all", (self._reaches(loop, fewer, event), test._replace(is_shown=False)))

    def _test(self, term: Term, text: str, event: Event) -> Test:
        own, turn = self._term(term, event), Turn(" ".join(text.split()), True)
        return Test(self.launch.term(own) if self.launch else own, turn, is_shown=own.value is None)

    def _term(self, term: Term, event: Event) -> Term:
        """The term in the event's own iterations."""
        iterations = dict(zip(event.step.at.loops, event.iterations, strict=True))

        def own(atom: Atom) -> Term | None:
            if atom.kind == "counter" and atom.ref in iterations:
                loop = atom.ref
                if iterations[loop] == FIRST:
                    return terms.ZERO
                if iterations[loop] == LAST and loop.trips is not None:
                    return self._term(loop.trips, event) - 1
                return terms.symbol(f"{atom.key} in {iterations[loop]}")
            if atom.kind == "loaded" and atom.ref.at.loops:
                return terms.symbol(f"{atom.key} in {[iterations.get(loop) for loop in atom.ref.at.loops]}")
            return None

        return term.substitute(own)

    def _solve(self, formulas: list[Formula], known: Ranges | None = None) -> tuple[Ranges, tuple[Turn, ...]] | None:
        """A way to make them all hold, if there is one."""
        ways: list[tuple[tuple[Formula, ...], Ranges, tuple[Turn, ...]]] = [(tuple(formulas), known or {}, ())]
        while ways:
            pending, ranges, turns = ways.pop()
            self.steps += 1
            if self.steps > limits.ANALYSIS_STEPS:
                raise UndecidedError(f"the search for a path passed the limit of {limits.ANALYSIS_STEPS:,} steps")
            if not pending:
                return ranges, turns
            first, rest = pending[0], pending[1:]
            if isinstance(first, Test):
                shown = (*turns, first.turn) if first.is_shown else turns
                ways += [(rest, each, shown) for each in _settling(terms.truth(first.term), first.turn.holds, ranges)]
            elif first.kind == "all":
                ways.append(((*first.parts, *rest), ranges, turns))
            else:
                # Each way rules out those before it, so that no case is tried twice.
                earlier = [_hidden(_negated(each)) for each in first.parts]
                options = [((*earlier[:n], each, *rest), ranges, turns) for n, each in enumerate(first.parts)]
                ways += reversed(options)
        return None


def _settling(test: Term, holds: bool, ranges: Ranges) -> Iterator[Ranges]:
    """Each way for a test's comparisons to come out, such that it holds, or such that it does not."""
    if test.value is not None:
        yield from [ranges] if bool(test.value) == holds else []
        return
    atom = next(atom for atoms in test.monomials for atom in atoms)
    for outcome in (True, False):
        if (narrowed := _narrowed(ranges, atom, outcome)) is not None:
            yield from _settling(_given(test, atom, outcome), holds, narrowed)


def _given(test: Term, atom: Atom, outcome: bool) -> Term:
    return test.substitute(lambda each: Term.of(int(outcome)) if each == atom else Term.of(each))
