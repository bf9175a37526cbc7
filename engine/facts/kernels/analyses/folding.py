"""A program as a compiler holds it under one launch: without the steps that do nothing, or that nothing needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from rulecheck.dsl.values import Unknown

from ..graph.nodes import Step, Trace, Value
from ..graph.values import Cast, Combination, Elementwise, Select, Unfollowed, View
from ..launches.launch import Launch
from ..numbers.terms import MOVING, Term

T = TypeVar("T")

# The number that leaves the other operand as it is, and the places where it may stand.
_NEUTRAL = {"add": (0, (0, 1)), "sub": (0, (1,)), "mul": (1, (0, 1)), "floordiv": (1, (1,))}


class Folding:
    def __init__(self, trace: Trace, launch: Launch, is_compile_time: Callable[[Term], bool]) -> None:
        self.trace = trace
        self.launch = launch
        self.is_compile_time = is_compile_time
        # All that it has learnt of the launch, by the question and what that was about.
        self._answers: dict[tuple[Callable[..., object], tuple[object, ...]], Any] = {}

    def _ask(self, question: Callable[..., T], *about: object) -> T:
        if (question, about) not in self._answers:
            self._answers[question, about] = question(self.launch, *about)
        answer: T = self._answers[question, about]
        return answer

    def suits(self, launch: Launch) -> bool:
        """Whether what it has worked out so far holds for another launch too."""
        return all(question(launch, *about) == answer for (question, about), answer in self._answers.items())

    def forms(self, value: Value, untyped: bool = False) -> list[Value]:
        found, pending, seen = [], [value], {value}
        while pending:
            value = pending.pop()
            passed = self._passed_on(value, untyped)
            found += [] if passed else [value]
            pending += [each for each in passed if each not in seen]
            seen.update(passed)
        return found

    @cached_property
    def readers(self) -> dict[Value, list[Step]]:
        found: dict[Value, list[Step]] = defaultdict(list)
        pending = [(step, read) for step, read in self._roots() if self._reaches(step)]
        while pending:
            step, read = pending.pop()
            for value in self.forms(read):
                if value not in found:
                    pending += [(value, each) for each in _inputs(value)]
                found[value].append(step)
        return dict(found)

    def _reaches(self, step: Step) -> bool:
        """A compiler drops a branch only for what it knows at compile time."""
        return not any(self._is_fixed(each) and self._ask(Launch.holds, each) is False for each in step.at.guards)

    def _roots(self) -> Iterator[tuple[Step, Value]]:
        """What is read whether or not a result needs it: by a write, by control flow, or by what may have an effect."""
        trace = self.trace
        for access in trace.accesses:
            if access.writes:
                yield from ((access, each) for each in (*access.address, access.value, access.mask) if each)
        for loop in trace.loops:
            yield from ((loop, each) for each in loop.controls)
        for made in trace.descriptors:
            lists = (own for own in (made.shape_values, made.stride_values) if not isinstance(own, Unknown))
            yield from ((made, each) for own in lists for each in own)
        for operation in trace.operations:
            if operation.kind == "effect":
                yield from ((operation, each) for each in operation.arguments.values() if isinstance(each, Value))
        yield from ((guard, guard) for guard in dict.fromkeys(g for each in trace.operations for g in each.at.guards))
        yield from ((value, value) for value in trace.values if isinstance(value, Unfollowed))

    def _passed_on(self, value: Value, untyped: bool) -> list[Value]:
        """What a step hands on unchanged, if that is all that it does."""
        match value:
            case Select(is_merge=True, operands=(test, chosen, otherwise)) if self._is_fixed(test):
                holds = self._ask(Launch.holds, test)
                return [chosen, otherwise] if holds is None else [chosen if holds else otherwise]
            case Cast(purpose="convert"):
                return self._before_casts(value, untyped)
            case View(how="reshape" | "broadcast", operands=(operand,)) if self._same_extents(value, operand):
                return [operand]
            case Elementwise(operands=(_, _)) if value.function in _NEUTRAL:
                neutral, places = _NEUTRAL[value.function]
                idle = (at for at in places if self._is_fixed_at(value.operands[at], neutral))
                return [value.operands[1 - at] for at in idle if self._keeps(value, value.operands[1 - at])][:1]
        return []

    def _before_casts(self, cast: Value, untyped: bool) -> list[Value]:
        """A cast to the type that its operand has, or had before it was widened."""
        wanted, source = self._ask(Launch.scalar, cast.dtype), cast.operands[0]
        while True:
            held = self._ask(Launch.scalar, source.dtype)
            if source.dtype == cast.dtype or (held == wanted if held and wanted else untyped):
                return [source]
            is_wider = held and wanted and held.floating == wanted.floating and held.bits > wanted.bits
            if not (is_wider and isinstance(source, Cast) and source.purpose == "convert"):
                return []
            source = source.operands[0]

    def _is_fixed(self, value: Value) -> bool:
        return not value.doubt and not value.is_tile and self.is_compile_time(value.term)

    def _is_fixed_at(self, value: Value, number: int) -> bool:
        # Settling a term is slow, and only a formula in compile-time parameters is worth it.
        term = value.exact
        if term is None or term.value is not None:
            return term == number and value.kind == "constant"
        return (
            not any(atom.kind in MOVING for atom in term.atoms)
            and self._is_fixed(value)
            and self._ask(_are_equal, term, Term.of(number))
        )

    def _keeps(self, result: Value, operand: Value) -> bool:
        """Adding zero to a float is not idle: it changes the sign of minus zero."""
        scalar = self._ask(Launch.scalar, operand.dtype)
        return not (result.function == "add" and scalar and scalar.floating) and self._same_extents(result, operand)

    def _same_extents(self, left: Value, right: Value) -> bool:
        if isinstance(left.extents, Unknown) or isinstance(right.extents, Unknown):
            return False
        pairs = zip(left.extents, right.extents, strict=True)
        return len(left.extents) == len(right.extents) and all(a == b or self._ask(_are_equal, a, b) for a, b in pairs)


def _are_equal(launch: Launch, left: Term, right: Term) -> bool:
    return launch.settle(left) == launch.settle(right)


def _inputs(value: Value) -> list[Value]:
    together = value.inputs if isinstance(value, Combination) else ()
    return list(dict.fromkeys([*value.operands, *together, *filter(None, [value.update])]))
