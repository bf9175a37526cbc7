"""The search through host code. Each path runs from the start, and a script says which way its branches go.

Up to its last branch, a script repeats the path that it was taken from. So it takes over what statements did there.
"""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.values import Unknown

from ...python.module import Module
from ..numbers.terms import Term
from .objects import CLOCK, Arguments, Closure, Condition, Entry, HostValue, Scope, Site, Table, is_immutable


class OutOfStepsError(Exception):
    """The evaluation passed its limit of steps."""


class Merged(Exception):
    """Another path has gone on from the same state, so this one ends."""


def cause_at(module: Module, node: ast.AST, words: str) -> Unknown:
    return Unknown(f"{module.file.path}:{getattr(node, 'lineno', 1)}: {words}")


@dataclass
class Findings:
    """What has been found from one way into host code."""

    sites: list[Site] = field(default_factory=list)
    # Why some of what it does was not followed.
    cause: Unknown | None = None
    # Launches of particular programs that were seen, but could not be followed.
    unfollowed: list[tuple[ast.AST, Unknown]] = field(default_factory=list)
    evaluated: set[ast.Call] = field(default_factory=set)
    # Code that some path passed by for a reason: a branch, a jump or an empty loop.
    passed_by: set[ast.AST] = field(default_factory=set)
    tells_programs_apart: bool = False
    steps: int = 0

    def cut(self, cause: Unknown) -> None:
        if self.cause is None:
            self.cause = cause


class Mark(NamedTuple):
    """A point on a path."""

    taken: int
    conditions: int
    changes: int
    steps: int
    time: int
    defined: int


class Outcome(NamedTuple):
    """What a statement bound, and the state of the path after it."""

    bound: Arguments
    taken: int
    steps: int
    conditions: list[Condition]
    decided: dict[str, bool]
    called: set[Closure]


# By the step of the path at which each statement began.
Outcomes = dict[int, Outcome]


class Search:
    """All paths from one entry. Those that differ from the first in fewest branches come first."""

    def __init__(self, findings: Findings, entry: Entry, samples: dict[str, int]) -> None:
        self.findings = findings
        self.entry = entry
        # Numbers that some inputs are known to take: a parameter's default, or a test's parameter.
        self.samples = samples
        # Those that some path has looked at.
        self.consulted: dict[str, int] = {}
        self.gone_on: set[Hashable] = set()
        # Each with the outcomes of the path that it was taken from.
        self.scripts: deque[tuple[list[bool], Outcomes]] = deque([([], {})])
        # Whether each path starts from the same state, so that one can take over another's outcomes.
        self.is_repeatable = shortcuts_allowed()

    def paths(self) -> Iterator[Path]:
        """Afterwards, `scripts` holds the paths that the limit left out."""
        whole = 0
        while self.scripts and whole < limits.HOST_PATHS:
            path = Path(self, *self.scripts.popleft())
            yield path
            whole += not path.has_merged
            for index in range(len(path.script), len(path.taken)):
                self.scripts.append(([*path.taken[:index], False], path.outcomes))


class Path:
    def __init__(self, search: Search, script: list[bool], earlier: Outcomes | None = None) -> None:
        self.search = search
        self.findings = search.findings
        self.script = script
        self.taken: list[bool] = []
        self.conditions: list[Condition] = []
        self.has_merged = False
        # The nested functions that it has defined, and the functions that it has called.
        self.defined: list[Closure] = []
        self.called: set[Closure] = set()
        self.outcomes: Outcomes = {}
        # None for a path that is part of no search.
        self._earlier = earlier if search.is_repeatable else None
        # Whether it has replaced or removed anything in an object that is older than itself.
        self.has_overwritten = False
        self._decided: dict[str, bool] = {}
        self._steps = 0
        self._born = next(CLOCK)
        # When each object that it changed was made.
        self._changes: list[int] = []
        # Each object older than itself that it changed, with what it held, by id.
        self.originals: dict[int, tuple[Scope | Table | list[HostValue], Table]] = {}

    @property
    def is_new(self) -> bool:
        """Whether it has parted from the path that its script was taken from."""
        return len(self.taken) >= len(self.script)

    def step(self, count: int = 1) -> None:
        self._steps += count
        self.findings.steps += count
        if self.findings.steps > limits.HOST_STEPS:
            raise OutOfStepsError

    def decide(self, test: Term) -> bool:
        if test.key not in self._decided:
            holds = self.script[len(self.taken)] if len(self.taken) < len(self.script) else True
            self._decided[test.key] = holds
            self.taken.append(holds)
            self.conditions.append(Condition(test, holds))
        return self._decided[test.key]

    def assume(self, test: Term) -> None:
        self.conditions.append(Condition(test, True, is_asserted=True))

    def forget_assertions(self, start: int) -> None:
        self.conditions[start:] = [each for each in self.conditions[start:] if not each.is_asserted]

    def _forget(self, start: int) -> None:
        for condition in self.conditions[start:]:
            if not condition.is_asserted:
                self._decided.pop(condition.test.key, None)
        del self.conditions[start:]

    def mark(self) -> Mark:
        return Mark(
            len(self.taken), len(self.conditions), len(self._changes), self._steps, next(CLOCK), len(self.defined)
        )

    def remember(self, mark: Mark, names: Iterable[str], scope: Scope) -> None:
        """Keeps the outcome of the statement that began at the mark, unless it left an object of this path's behind."""
        if self._earlier is None or self.has_changed_since(mark):
            return
        bound = {name: scope.names[name] for name in names if name in scope.names}
        if all(map(is_immutable, bound.values())) and self.called.issuperset(self.defined[mark.defined :]):
            self.outcomes[mark.steps] = Outcome(
                bound, len(self.taken), self._steps, self.conditions.copy(), self._decided.copy(), self.called.copy()
            )

    def recall(self, scope: Scope) -> bool:
        """Takes over the outcome of the statement that begins here, if it ends before the paths part. Its steps count
        all the same, so that a limit is met at the same place."""
        outcome = self._earlier.get(self._steps) if self._earlier else None
        if outcome is None or outcome.taken >= len(self.script):
            return False
        self.outcomes[self._steps] = outcome
        self.step(outcome.steps - self._steps)
        self.taken = self.script[: outcome.taken]
        self.conditions, self._decided = outcome.conditions.copy(), outcome.decided.copy()
        self.called = outcome.called.copy()
        scope.names |= outcome.bound
        return True

    def has_changed_since(self, mark: Mark) -> bool:
        return any(born < mark.time for born in self._changes[mark.changes :])

    def merge(self, mark: Mark, state: Hashable) -> None:
        """Says that, of all that the branches since the mark decided, only `state` matters from here on."""
        if len(self.taken) == mark.taken or self.has_changed_since(mark):
            return
        key = (tuple(self.taken[: mark.taken]), mark.steps, state)
        if mark.taken < len(self.script) <= len(self.taken) and key in self.search.gone_on:
            self.has_merged = True
            raise Merged
        self.search.gone_on.add(key)
        branches = (i for i in range(mark.conditions, len(self.conditions)) if not self.conditions[i].is_asserted)
        self._forget(next(branches, len(self.conditions)))

    def change(self, changed: Scope | Table | list[HostValue], overwrites: bool = False) -> None:
        """To be called before an object is changed in place."""
        born = getattr(changed, "born", -1)
        self._changes.append(born)
        if born < self._born:
            self.has_overwritten |= overwrites
            if id(changed) not in self.originals:
                self.originals[id(changed)] = (changed, _contents(changed))

    def undo(self) -> None:
        """Puts back what it changed in a module's objects, for the next path."""
        for changed, contents in self.originals.values():
            if isinstance(changed, Scope):
                changed.names = contents.by_name
            elif isinstance(changed, Table):
                changed.clear()
                changed.merge(contents)
            else:
                changed[:] = contents.values()


def _contents(holder: Scope | Table | list[HostValue]) -> Table:
    if isinstance(holder, Table):
        return holder.copy()
    return Table(holder.names.items() if isinstance(holder, Scope) else enumerate(holder))
