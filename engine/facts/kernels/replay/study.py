"""Chooses the problems that a kernel is replayed on, and keeps the first of each thing that they show.

Shrunk blocks make problems small, but a launch may rely on its own. So what they show counts only if the launch's own
blocks show it too.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ..host.modules import Host
from ..launches.tensors import Tensor
from ..numbers.terms import Term
from . import hazards
from .arguments import blind_spots, can_change_programs, dropped, passed_strides
from .arithmetic import Machine
from .calls import Kernel, by_name
from .data import Data, indices_of, kinds_of_data
from .describing import setting_of
from .executor import Budget, OverBudgetError
from .guessing import Candidates, Picks, best_picks, picks_by_role, picks_by_work
from .handover import Handover
from .launching import Launching, launchings
from .observations import Observation, PassedStride, Setting
from .overrides import Overrides
from .problems import Planner, Recipe
from .roles import Roles
from .runs import Problem
from .tiles import KernelError
from .watching import InvalidProblemError, Machines, Watch

DIFFERENCES = ("value", "missing", "extra")
# What a problem can show without showing that the kernel is wrong.
_HARMLESS = ("same", "unread")
_DIVISIBLE = Recipe("divisible")
_MOST_VARIATIONS = 24
_LARGEST_CHEAP_TILE = 4096
# Once the kernel is known to be wrong, further problems get one part in this many of the budget.
_PARTS_AFTER_FAILURE = 10
_PARTS_FOR_A_GUESS = 25


@dataclass
class Findings:
    seen: list[Observation] = field(default_factory=list)
    # The differences that only padding shows, in a stride that the kernel no longer takes.
    given_up: list[Observation] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    problems: list[Handover] = field(default_factory=list)
    strides: list[PassedStride] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    launches_both: bool = False
    # Why something may not have been seen: of addresses, and of values.
    doubt: Unknown | None = None
    value_doubt: Unknown | None = None

    def cut(self, cause: Unknown) -> None:
        self.doubt = cause if self.doubt is None else self.doubt

    @property
    def has_failed(self) -> bool:
        return any(each.kind in (*DIFFERENCES, "error") for each in self.seen)


def replay(
    host: Host,
    kernel: Kernel,
    original: Kernel | None,
    overrides: Overrides,
    treating: Mapping[str, str],
    *,
    is_fixed: bool,
) -> Findings:
    findings, budget = Findings(), Budget(limits.REPLAY_WORK)
    machines = Machines(
        Machine(host.dialect, treating),
        Machine(host.dialect, treating, is_exact=True),
        Machine(host.dialect, treating, is_exact=True, is_wide=True),
    )
    for position, launching in enumerate(launchings(host, kernel, original, overrides, is_fixed=is_fixed)):
        try:
            Study(launching, machines, budget, findings).carry_out(is_brief=position > 0)
        except UndecidedError as error:
            findings.cut(error.unknown)
    return findings


def _family(seen: Observation) -> tuple[str, str | None]:
    return "value" if seen.kind in DIFFERENCES else seen.kind, seen.tensor


class Study:
    def __init__(self, launching: Launching, machines: Machines, budget: Budget, findings: Findings) -> None:
        self.launching, self.machines, self.budget, self.findings = launching, machines, budget, findings
        self.planner = Planner(launching, machines.wide, budget)
        self.roles, self.original = self.planner.roles, self.planner.original
        self._problems: dict[Recipe, Problem | None] = {}
        self._refusal = "no choice of the launcher's switches leads to the launch"
        # While guessing: the elements that each kernel wrote last, and the work that is left.
        self._written, self._left_for_guesses = (0, 0), 0
        self._has_run = self._gave_nan = False
        # For each output of the original: whether it held a number on any problem.
        self._compared: dict[str, bool] = {}

    def carry_out(self, *, is_brief: bool) -> None:
        launching, findings = self.launching, self.findings
        usual = self._usual()
        if any(len(each) > 1 for each in launching.candidates.values()):
            usual = self._guessed(usual)
        if launching.is_fixed or is_brief:
            self._try(Recipe())
        else:
            self._vary(usual)
        if usual and launching.ours:
            findings.strides += passed_strides(usual, launching.caller.packed)
        if usual and usual.theirs:
            findings.dropped = findings.dropped or dropped(usual.ours, usual.theirs)
        findings.launches_both |= bool(launching.ours and launching.theirs)
        if not self._has_run:
            findings.cut(Unknown(f"no problem could be replayed: {self._refusal}. Give `values` in inputs.yaml"))
        elif self.original and findings.value_doubt is None and not findings.has_failed:
            blank = [f" in `{name}`" for name, was_compared in self._compared.items() if not was_compared]
            if blank or not self._compared:
                findings.value_doubt = Unknown(
                    f"the original writes no number{next(iter(blank), '')} on any problem. Give its tensors a `range` "
                    "in inputs.yaml"
                )

    def _usual(self) -> Problem | None:
        return self._problem(Recipe()) or self._problem(Recipe(blocks="launched"))

    def _problem(self, recipe: Recipe) -> Problem | None:
        if recipe.padding:
            packed = self._problem(replace(recipe, padding=None))
            return self.planner.padded(packed, recipe.padding) if packed else None
        if recipe not in self._problems:
            try:
                self._problems[recipe] = self.planner.problem(recipe)
            except KernelError as error:
                self._problems[recipe] = None
                self._refusal = f"the {'original' if self.original else 'kernel'} cannot run: {error.placed}"
        return self._problems[recipe]

    def _guessed(self, first: Problem | None) -> Problem | None:
        """The search has a budget of its own, and each guess a small part of it: a wrong one can be huge."""
        candidates, left = dict(self.launching.candidates), self.budget.left
        numbers = [each.numbers for each in (first, self._problem(_DIVISIBLE)) if each]
        self._left_for_guesses = self.budget.whole
        misfit = partial(self._misfit, blind_spots(first) if first else 0)
        picks = best_picks(candidates, numbers, self._likeliest(candidates, first) if first else (), misfit)
        self.budget.left = left
        self._pick(picks)
        return self._usual()

    def _likeliest(self, candidates: Candidates, first: Problem) -> Iterator[Picks]:
        written = self._written
        yield picks_by_role(candidates, self.launching.extents, first.numbers)
        yield from picks_by_work(candidates, first.numbers, *written)

    def _pick(self, picks: Picks) -> None:
        if picks != self.launching.picks:
            self.launching.picks, self._problems = picks, {}

    def _misfit(self, most_blind_spots: int, picks: Picks) -> float:
        """Under 1 for the share of results that differ, and 1 more if the sizes do not fit the tensors as they are.
        Picks that agree by making the problem blinder do not count."""
        self._pick(picks)
        allowed = self.budget.left = min(self.budget.whole // _PARTS_FOR_A_GUESS, self._left_for_guesses)
        try:
            problem = self._problem(Recipe())
            if problem and blind_spots(problem) <= most_blind_spots:
                # Two numbers may be equal by chance on one problem.
                share = self._share_wrong(problem) or self._share_wrong(self._problem(_DIVISIBLE) or problem) / 2
                fits_badly = problem.is_resized or (problem.is_loose and share > 0)
                return fits_badly + share / (1 + share) if share < math.inf else share
        except (InvalidProblemError, UndecidedError):
            pass
        finally:
            self._left_for_guesses -= allowed - self.budget.left
        return math.inf

    def _share_wrong(self, problem: Problem) -> float:
        watch = Watch(problem, self.machines, self.budget)
        theirs = watch.theirs.written if watch.theirs else 0
        self._written = watch.ours.written, theirs
        wrong = sum(each.count for each in watch.differences())
        # Where the original leaves no number, anything would agree.
        is_blank = not all(watch.compared.values()) and not watch.gives_nan
        return wrong / theirs if theirs and not watch.ours.error and not is_blank else math.inf

    def _vary(self, usual: Problem | None) -> None:
        tile = math.prod(self.planner.launched_blocks(usual.ours.call, usual.numbers).values()) if usual else 1
        self._try(Recipe("small", "launched" if tile <= _LARGEST_CHEAP_TILE else "shrunk"))
        self._try(Recipe())
        at_whole_tiles = set(map(_family, self._try(replace(_DIVISIBLE, padding="kept"))))
        for each in self.findings.seen:
            each.is_at_edges = _family(each) not in at_whole_tiles
        if usual is None:
            return
        if self._has_lone_program(usual) and tile <= _LARGEST_CHEAP_TILE:
            self._try(Recipe(blocks="launched"))
        if len(usual.ours.grid) > 1 or not can_change_programs(usual.ours):
            self._try(Recipe(is_crowded=True))
        variations = self._variations(usual)
        for recipe in islice(variations, _MOST_VARIATIONS):
            self._try(recipe)
        if next(variations, None):
            self.findings.cut(Unknown(f"the flags have more than {_MOST_VARIATIONS} other settings to replay"))
        if self.original and not self.findings.has_failed:
            kinds = kinds_of_data([self.original, self.roles], self.original.derived(indices_of))
            for data in [*([Data("positive")] if self._gave_nan else []), *kinds]:
                self._try(Recipe(), data)
            if not all(self.planner.paddable(usual).values()):
                padded = self._confirmed(Recipe(padding="all"), Data())
                self.findings.given_up += [each for each in padded if each.kind in DIFFERENCES]

    def _has_lone_program(self, problem: Problem) -> bool:
        """A launcher counts programs by its own blocks, so sizes that suit shrunk ones may leave just one."""
        side = problem.ours
        counts = zip(side.call.grid or (), side.grid, strict=False)
        is_lone = any(formula.uses("ceil") and count == 1 for formula, count in counts)
        return is_lone and self.roles.has_a_program_per_tile and not side.changed.keys().isdisjoint(self.roles.blocks)

    def _variations(self, usual: Problem) -> Iterator[Recipe]:
        """Each switch of a launcher the other way, and each flag that no switch reaches."""
        launchers = filter(None, (self.launching.ours, self.launching.theirs))
        steering = {question for each in launchers for question in each.steering}
        reached = [usual]
        for question, answer in ((usual.theirs.call.choices if usual.theirs else {}) | usual.ours.call.choices).items():
            recipe = Recipe(choices=((question, not answer),))
            is_the_callers = re.fullmatch(r"[\w.]+( is given| is '.*')?", question)
            if question not in steering and is_the_callers and (problem := self._problem(recipe)):
                reached.append(problem)
                yield recipe
        if self.original:
            yield from self._flips(self.original, reached)

    def _flips(self, original: Roles, reached: list[Problem]) -> Iterator[Recipe]:
        own = by_name(original.names, self.roles.names)
        for name, values in (original.flags | {name: [None] for name in original.optional}).items():
            given = [each.theirs.arguments[name] for each in reached if each.theirs]
            ours = reached[0].ours.arguments.get(own.get(name, ""), given[0])
            is_alike = isinstance(ours, Tensor) or ours == given[0]
            is_paired = name in own or name in self.launching.lacking or self.launching.theirs
            if is_alike and is_paired and not any(isinstance(each, Term) for each in given):
                for value in (value for value in values if value not in given):
                    yield Recipe("divisible" if name in original.promises else "ragged", flips=((name, value),))

    def _try(self, recipe: Recipe, data: Data | None = None) -> list[Observation]:
        findings = self.findings
        try:
            found = self._confirmed(recipe, data or Data())
        except UndecidedError as error:
            findings.cut(error.unknown)
            return []
        for each in found:
            if _family(each) not in map(_family, findings.seen):
                findings.seen.append(each)
        if findings.has_failed:
            self.budget.left = min(self.budget.left, self.budget.whole // _PARTS_AFTER_FAILURE)
        return found

    def _confirmed(self, recipe: Recipe, data: Data) -> list[Observation]:
        found = self._watched(recipe, data)
        problem = self._problem(recipe)
        if problem is None or recipe.blocks != "shrunk" or problem.ours.changed.keys().isdisjoint(self.roles.blocks):
            return found or []
        if found is None:
            return self._watched(replace(recipe, blocks="launched"), data) or []
        known = set(map(_family, self.findings.seen))
        unsure = {_family(each) for each in found if each.kind not in _HARMLESS} - known
        with suppress(OverBudgetError):
            for again in (replace(recipe, blocks="kept"), replace(recipe, blocks="launched")):
                if unsure:
                    unsure -= set(map(_family, self._watched(again, data, is_counted=False) or ()))
            if unsure:
                return [each for each in found if _family(each) not in unsure] + self._by_block(recipe)
        return found

    def _by_block(self, recipe: Recipe) -> list[Observation]:
        """What changes when all blocks are halved, if nothing else in the launch may go with them."""
        launched, halved = (
            self._problem(replace(recipe, blocks="launched")),
            self._problem(replace(recipe, blocks="halved")),
        )
        if launched is None or halved is None:
            return []
        side = launched.ours
        others = self.roles.wholes - self.planner.launched_blocks(side.call, launched.numbers).keys()
        has_literals = any(type(each) is int and each > 1 for name, each in side.arguments.items() if name in others)
        if has_literals or any(each.uses("ceil") for each in side.call.grid or ()):
            return []
        with suppress(InvalidProblemError, OverBudgetError):
            if self._original_ignores_blocks():
                watch = Watch(launched, self.machines, self.budget)
                return list(watch.against_itself("blocks", watch.with_blocks(halved.ours.changed)))
        return []

    def _original_ignores_blocks(self) -> bool:
        """An original may give one result for each of its blocks. If it does, the two agree when both are halved."""
        if self.original is None or not by_name(list(self.original.tiles), self.roles.blocks):
            return True
        if self.launching.theirs or not self.launching.ours:
            return False
        halved = self._watched(Recipe(blocks="halved"), Data(), is_counted=False)
        return any(each.kind in DIFFERENCES for each in halved or ())

    def _watched(self, recipe: Recipe, data: Data, *, is_counted: bool = True) -> list[Observation] | None:
        """None if the problem is no valid one."""
        problem, findings = self._problem(recipe), self.findings
        if problem is None:
            return None
        problem, with_values = replace(problem, data=data), bool(self.original) or not self.launching.is_fixed
        try:
            watch = Watch(problem, self.machines, self.budget, with_values=with_values)
        except InvalidProblemError as error:
            self._refusal = str(error)
            return None
        except UndecidedError as error:
            # What replay cannot execute, something else may.
            if is_counted and not isinstance(error, OverBudgetError):
                self._hand_over(problem, recipe)
            raise
        if recipe.flips and watch.original_strays:
            # The launcher makes its outputs for the other setting.
            return None
        found = [*watch.errors(), *watch.differences()]
        if recipe.flips and not found and can_change_programs(problem.ours):
            found += watch.differences(watch.with_fewer_programs(recipe.sizes, self.launching.has_own_grid))
        if data == Data() and not recipe.flips and recipe.padding != "all":
            found += self._of_the_launch(watch, recipe, differs=bool(found))
        findings.value_doubt = watch.doubt if findings.value_doubt is None else findings.value_doubt
        self._compared |= {name: share > 0 or self._compared.get(name, False) for name, share in watch.compared.items()}
        if is_counted:
            self._has_run = True
            findings.settings.append(setting_of(watch.ours))
            self._hand_over(problem, recipe)
        return found

    def _hand_over(self, problem: Problem, recipe: Recipe) -> None:
        def unshrunk() -> list[Handover]:
            if recipe.blocks != "shrunk" or problem.ours.changed.keys().isdisjoint(self.roles.blocks):
                return []
            self.budget.left = self.budget.whole
            again = (self._problem(replace(recipe, blocks=each)) for each in ("kept", "launched"))
            return [Handover(replace(each, data=problem.data), self.planner, machine) for each in again if each]

        machine = self.machines.rounding
        if recipe.padding != "all":
            self.findings.problems.append(Handover(problem, self.planner, machine, unshrunk))

    def _of_the_launch(self, watch: Watch, recipe: Recipe, *, differs: bool) -> Iterator[Observation]:
        if self.launching.has_own_grid:
            yield from hazards.unwritten(watch)
        if self.launching.has_own_grid or self.roles.suits_any_grid:
            yield from hazards.races(watch, is_launched=self.launching.has_own_grid)
        if self.launching.is_fixed:
            return
        yield from hazards.on_empty_memory(watch)
        if not differs:
            yield from hazards.on_unread_memory(watch)
        side = watch.problem.ours
        if can_change_programs(side) and (
            fewer := watch.with_fewer_programs(recipe.sizes, self.launching.has_own_grid)
        ):
            differences = [*watch.errors(fewer), *watch.differences(fewer)]
            yield from differences
            if differences or differs or not watch.theirs:
                yield from watch.against_itself("programs", fewer)
        self._gave_nan |= watch.gives_nan
        if (
            watch.gives_nan
            and (side.changed or recipe.blocks == "launched")
            and (larger := watch.with_larger_blocks(4))
        ):
            yield from (each for each in watch.against_itself("blocks", larger) if math.isnan(each.expected or 0))
        elif not watch.theirs and recipe == Recipe() and side.changed and (larger := watch.with_larger_blocks(2)):
            yield from watch.against_itself("blocks", larger)
