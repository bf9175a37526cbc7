"""Completes a problem from what a survey of the original shows: its grid, the ranges of indices, and the extents
that no launcher reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from ..launches.unknowns import Numbers, unknowns_in
from ..numbers.terms import Atom, Term
from .arithmetic import Machine
from .calls import found, in_terms_of
from .data import Index, Spread, indices_of
from .executor import Budget
from .launching import Launching
from .overrides import formula
from .runs import Problem, Side
from .sizes import Demand, grow, satisfy
from .survey import Reach, Survey, least_grid

_LONGEST = 11
# An index this large comes from an address that did not decode.
_FAR = 1 << 20


class Fitting:
    """With no original, the kernel itself is surveyed. `refreshed` gives the problem again for other numbers."""

    def __init__(
        self,
        launching: Launching,
        machine: Machine,
        budget: Budget,
        refreshed: Callable[[Numbers], Problem | None],
        demands: list[Demand],
    ) -> None:
        self.launching, self.machine, self.budget = launching, machine, budget
        self.refreshed, self.demands = refreshed, demands

    def fitted(self, draft: Problem) -> Problem:
        if self.launching.is_fixed:
            return self._with_grids(replace(draft, spreads=self._spreads(draft, is_least=False)))
        problem, reaches = self._round(draft)
        # Two unknowns may be related in a way that only the original's addresses show.
        for misfits in (self._overruns, self._shortfalls):
            trial, trial_reaches = problem, reaches
            for _ in range(2 if misfits == self._overruns else 1):
                if changed := self._resized(trial, misfits(trial, trial_reaches)):
                    trial, trial_reaches = self._round(changed)
            if not misfits(trial, trial_reaches) and len(self._overruns(trial, trial_reaches)) <= len(
                self._overruns(problem, reaches)
            ):
                problem, reaches = trial if trial is problem else replace(trial, is_resized=True), trial_reaches
        extents = ((each.count, each.level.extent) for each in reaches)
        return replace(problem, is_loose=any(extent and count < problem.numbers(extent) for count, extent in extents))

    def _side(self, problem: Problem) -> Side:
        return problem.theirs or problem.ours

    def _atoms(self, problem: Problem, terms: Iterable[object]) -> set[Atom]:
        return {problem.numbers.root(atom) for each in terms if isinstance(each, Term) for atom in unknowns_in(each)}

    def _read_by(self, problem: Problem, side: Side) -> set[Atom]:
        call = side.call
        demands = (
            each
            for each in call.demands
            if not (each.kind == "equal" and all(part.atom and not part.operands for part in each.operands))
        )
        return (
            self._atoms(problem, [*call.arguments.values(), *(call.grid or ()), *call.bounds.values(), *demands])
            | problem.numbers.fixed
        )

    def _known(self, problem: Problem) -> set[Atom]:
        """The unknowns that have their numbers before the survey."""
        lends = problem.theirs and problem.theirs.call.grid is None and self.launching.ours
        return self._read_by(problem, self._side(problem)) | (self._read_by(problem, problem.ours) if lends else set())

    def _indices(self, problem: Problem) -> dict[str, Index]:
        """By the keys of buffers."""
        side, own = self._side(problem), dict[str, Index]()
        for name, index in side.roles.derived(indices_of).items():
            if name in side.tensors:
                buffer = side.tensors[name].buffer.root
                scalar = buffer.type or problem.types.get(buffer.key)
                own |= {} if getattr(scalar, "floating", False) else {buffer.key: index}
        return own

    def _longest(self, problem: Problem) -> int:
        """The greatest length that data gives: some blocks, or what the launcher is told that it is."""
        side, ours, numbers = self._side(problem), problem.ours, problem.numbers
        blocks = [value for name in ours.roles.blocks if isinstance(value := problem.value(ours.arguments[name]), int)]
        longest = max([_LONGEST, *(2 * each + 3 for each in blocks)])
        terms = [*(side.call.grid or ()), *(each for name, each in side.arguments.items() if name in side.roles.tiles)]
        rounded = [
            part.operands[0]
            for term in terms
            if isinstance(term, Term)
            for part in term.atoms
            if part.kind in ("ceil", "power_of_two")
        ]
        rounded += filter(None, (in_terms_of(each.extent, ours.arguments) for each in ours.roles.tilings))
        told = [numbers(each) for each in rounded if each.kind == "input" and self.launching.ours]
        tiles = (in_terms_of(block, side.arguments) for extent, block in side.roles.covers if extent.uses("loaded"))
        return int(min([longest, *told, *(numbers(each) for each in tiles if each and each.kind != "found")]))

    def _spreads(self, problem: Problem, *, is_least: bool, counts: dict[str, int] | None = None) -> dict[str, Spread]:
        side, numbers, spreads = self._side(problem), problem.numbers, {}
        sizes = [
            each for atom, each in numbers.given.items() if atom.kind in ("measure", "input") and isinstance(each, int)
        ]
        sizes += [
            each
            for name, each in side.arguments.items()
            if type(each) is int and name in side.roles.wholes and name not in side.roles.tiles and each < 300
        ]
        for key, index in self._indices(problem).items():
            is_length = index.use in ("length", "boundaries")
            count = self._longest(problem) if is_length else max([*sizes, 3]) + 2
            count = max(count, (counts or {}).get(key, 0) + 3) if index.is_unique else count
            bounds = filter(None, (in_terms_of(each, side.arguments) for each in index.bounds))
            count = min([count, *map(numbers, bounds)])
            terms = (in_terms_of(each, side.arguments) for each in index.sentinels)
            sentinels = tuple(dict.fromkeys(int(numbers(each)) for each in terms if each is not None))
            if index.use == "index" and index.is_unique:
                sentinels = tuple(each for each in sentinels if each < 0)
            spreads[key] = Spread(index.use, 1 if is_least else count, sentinels, int(is_length))
        for name, stated in self.launching.overrides.tensors.items():
            if "range" in stated and name in problem.ours.tensors:
                key = problem.ours.tensors[name].buffer.root.key
                low, high = (
                    each if isinstance(each, float) else numbers(formula(each, problem.ours.arguments))
                    for each in stated["range"]
                )
                is_whole = key in spreads or not getattr(problem.types.get(key), "floating", True)
                spreads[key] = Spread("stated", int(high - low), (), int(low), None if is_whole else (low, high))
        return spreads

    def _with_grids(self, problem: Problem) -> Problem:
        def grid(side: Side) -> Side:
            if side.call.grid is not None:
                return replace(side, grid=tuple(max(int(problem.numbers(each)), 0) for each in side.call.grid))
            has_lengths = any(each.use in ("length", "boundaries") for each in problem.spreads.values())
            known, longest = self._known(problem), self._longest(problem) if has_lengths else 0

            def is_known(atom: Atom) -> bool:
                return problem.numbers.root(atom) in known

            bounds = {axis: problem.numbers(each) for axis, each in side.call.bounds.items()}
            least = least_grid(problem, side, self.machine, self.budget, is_known, longest, bounds)
            if side is problem.theirs:
                self.launching.open_axes |= {axis for axis, each in enumerate(least) if each is None}
            return replace(side, grid=tuple(each or 1 for each in least))

        return replace(problem, ours=grid(problem.ours), theirs=problem.theirs and grid(problem.theirs))

    def _survey(self, problem: Problem) -> list[Reach]:
        return Survey(problem, self._side(problem), self.machine, self.budget).reaches()

    def _round(self, draft: Problem) -> tuple[Problem, list[Reach]]:
        """The problem, and what the original reaches whatever the data."""
        draft.numbers.set(found("longest").atoms[0], 1 << (self._longest(draft) - 1).bit_length())
        problem = self._with_grids(replace(draft, spreads=self._spreads(draft, is_least=True)))
        least = reaches = self._survey(problem)
        fixed = self._known(problem)
        if problem.spreads:
            side = self._side(problem)
            counts = {side.tensors[each.tensor].buffer.root.key: 1 for each in least}
            for each in least:
                counts[side.tensors[each.tensor].buffer.root.key] *= each.count
            wanted = self._spreads(problem, is_least=False, counts=counts)
            reaches = self._survey(replace(problem, spreads=wanted))
            # What only the kernel under review reads may follow the data.
            steady = [each for each in reaches if each in least or each.steadily > 1]
            fixed = self._read_by(problem, side) | (
                fixed & self._atoms(problem, (each.level.extent for each in steady))
            )
            problem, reaches = self._within_bounds(problem, wanted, least, reaches, fixed)
        self._fill_in(problem, reaches, fixed)
        return self._again(problem) or problem, [each for each in reaches if each in least]

    def _again(self, problem: Problem) -> Problem | None:
        calls = [side.call for side in (problem.ours, problem.theirs) if side]
        if all(problem.numbers(term) == number for call in calls for term, number in call.consulted.items()):
            ours = problem.ours
            if ours.call.grid is None:
                return self._with_grids(problem)
            grid = tuple(max(int(problem.numbers(each)), 0) for each in ours.call.grid)
            return replace(problem, ours=replace(ours, grid=grid))
        fresh = self.refreshed(problem.numbers)
        return fresh and self._with_grids(replace(fresh, spreads=problem.spreads))

    def _within_bounds(
        self, problem: Problem, wanted: dict[str, Spread], least: list[Reach], reaches: list[Reach], fixed: set[Atom]
    ) -> tuple[Problem, list[Reach]]:
        """Each range in turn is as wide as keeps the original within its tensors."""
        before = {(each.tensor, each.level): each.count for each in least}

        def fits(reaches: list[Reach]) -> bool:
            for each in reaches:
                extent = each.level.extent
                is_fixed = extent is not None and self._atoms(problem, [extent]) <= fixed
                bound = (
                    problem.numbers(extent)
                    if extent is not None and is_fixed
                    else each.steadily
                    if each.steadily > 1
                    else each.count
                )
                if each.count > max(bound, before.get((each.tensor, each.level), 0)):
                    return False
            return True

        if fits(reaches):
            return replace(problem, spreads=wanted), reaches
        reaches = least
        for key in sorted(wanted, key=lambda key: wanted[key].use == "index"):
            low, high = 1, wanted[key].count + 1
            problem = replace(problem, spreads={**problem.spreads, key: replace(wanted[key], count=1)})
            middle = high - 1
            while high - low > 1:
                trial = replace(problem, spreads={**problem.spreads, key: replace(wanted[key], count=middle)})
                if wanted[key].use == "stated" or fits(found_reaches := self._survey(trial)):
                    low, problem, reaches = middle, trial, reaches if wanted[key].use == "stated" else found_reaches
                else:
                    high = middle
                middle = (low + high) // 2
        return problem, reaches

    def _fill_in(self, problem: Problem, reaches: list[Reach], fixed: set[Atom]) -> None:
        """An extent that nothing else settles is what the original reaches."""
        numbers, needs = problem.numbers, []
        for each in reaches:
            if each.level.extent is not None and each.count < _FAR:
                free = [atom for atom in map(numbers.root, unknowns_in(each.level.extent)) if atom not in fixed]
                needs += [(free, each.level.extent, each.count)] if free else []
        for atom in (atom for free, _, _ in needs for atom in free):
            numbers.set(atom, 1)
        for free, extent, count in sorted(needs, key=lambda need: len(need[0])):
            grow(numbers, free[0], extent, count, least=numbers.of(free[0]))

    def _overruns(self, problem: Problem, reaches: list[Reach]) -> list[Reach]:
        return [
            each
            for each in reaches
            if (extent := each.level.extent) is not None and problem.numbers(extent) < each.count < _FAR
        ]

    def _shortfalls(self, problem: Problem, reaches: list[Reach]) -> list[Reach]:
        """Where the original leaves a part of a fresh output alone."""
        side = problem.theirs
        return [
            each
            for each in reaches
            if side and each.tensor in side.roles.written and side.tensors[each.tensor].buffer.state == "empty"
            if (extent := each.level.extent) is not None
            and not extent.uses("ceil")
            and each.count < problem.numbers(extent)
        ]

    def _resized(self, problem: Problem, misfits: list[Reach]) -> Problem | None:
        numbers, changed = problem.numbers.copy(), set[Atom]()
        for each in misfits:
            extent = each.level.extent
            assert extent is not None
            for atom in reversed([numbers.root(atom) for atom in unknowns_in(extent)]):
                before = numbers.of(atom)
                if grow(numbers, atom, extent, each.count) and (
                    numbers(extent) == each.count or numbers.of(atom) > before
                ):
                    changed.add(atom)
                    break
                numbers.set(atom, before)
        binding = [each for each in self.demands if each.is_binding or problem.numbers(each.test)]
        if not changed or satisfy(numbers, binding, lambda atom: atom not in changed | numbers.fixed) is not None:
            return None
        return self.refreshed(numbers)
