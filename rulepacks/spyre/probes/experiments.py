"""The three probes. Each runs a kernel in two ways on several problems, and reports how far the results are apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

from . import supplied
from .counterpart import Counterpart, Pairing
from .formulas import CannotRunError, Facts, evaluate
from .interpreter import Kernel
from .loading import folder_of
from .problems import Builder, Problem, plans
from .tensors import Memory, difference

_SMALLEST_BLOCK = 4
# Rounding stays well below this, so a pairing that comes closer is the right one.
_CLOSE = 0.01


class Experiment:
    def __init__(self, facts: Facts, load: Callable[[str, str], Any]) -> None:
        self.facts, self.load, self.about = facts, load, facts["kernel"]
        self.supplied = supplied.read(facts)
        self.kernel = Kernel(load(self.about["file"], self.about["name"]))
        self.comparisons: list[Facts] = []
        self.obstacles: list[str] = []

    def each_problem(self, step: Callable[[Problem], None]) -> None:
        seen = set()
        for problem in plans(self.facts):
            try:
                Builder(self.facts, self.supplied, problem).build(self.kernel.tuned)
                if (key := (str(problem), problem.recipe.data, repr(problem.launch["types"]))) not in seen:
                    seen.add(key)
                    step(problem)
            except CannotRunError as error:
                self.obstacles.append(str(error))

    def grid(self, problem: Problem) -> list[int]:
        launched = [evaluate(extent, problem.launcher_values()) or 0 for extent in problem.launch["grid"]]
        if launched and all(launched):
            return launched
        if not self.about["shares_work"] and self.about["reads_program_id"]:
            raise CannotRunError("it has no distribution loop, and no launch gives its grid")
        return _spread(4, self.about["grid_axes"]) if self.about["reads_program_id"] else [1]

    def compare(self, problem: Problem, change: str, baseline: str, got: Memory, expected: Memory) -> list[Facts]:
        setting = {"given": str(problem), "data": problem.recipe.data, "seed": problem.seed}
        setting |= {"change": change, "baseline": baseline}
        return [
            setting | difference(name, tensor, got[name], expected[name])
            for name, tensor in problem.tensors.items()
            if name in self.about["writes"] or not got[name].equal(expected[name])
        ]

    def vary(self, problem: Problem, runs: list[tuple[str, list[int], dict[str, Any]]]) -> None:
        """Compares each of the runs with the first."""
        memory = problem.memory()
        (baseline, grid, values), *others = runs
        expected = self.kernel.run(grid, problem.values | values, memory).memory
        for change, grid, values in others:
            try:
                got = self.kernel.run(grid, problem.values | values, memory).memory
                self.comparisons += self.compare(problem, change, baseline, got, expected)
            except CannotRunError as error:
                self.obstacles.append(str(error))

    def with_programs(self, problem: Problem) -> None:
        if problem.launch["parallel"] and problem.recipe.data == "mixed":
            axes = self.about["grid_axes"]
            grids = [_spread(count, axes) for count in self.facts["program_counts"]]
            # Lopsided grids show one axis taken for another.
            grids += [[4 if axis == long else 1 for axis in range(axes)] for long in range(axes) if axes > 1]
            self.vary(problem, [(_programs(grid), grid, {}) for grid in grids])

    def with_blocks(self, problem: Problem) -> None:
        if derived := [name for name in self.about["trip_counts"] if name in problem.launch["formulas"]]:
            raise CannotRunError(f"the launcher computes `{derived[0]}`, which may depend on a block size")
        # One program, where that is allowed, keeps a fault in the distribution out of this comparison.
        grid = [1] if self.about["counts_programs"] and self.about["shares_work"] else self.grid(problem)
        blocks = {name: problem.values[name] for name in self.about["free_blocks"]}
        choices = [blocks, *_other_blocks(blocks)]
        allowed = [each for each in choices if each is blocks or self._meets_demands(problem.values | each)]
        self.vary(problem, [(", ".join(f"{n}={v}" for n, v in each.items()), grid, each) for each in allowed])

    def _meets_demands(self, values: dict[str, Any]) -> bool:
        tests = {"multiple": "({size}) % ({bound}) == 0", "at_most": "({size}) <= ({bound})"}
        return all(evaluate(tests[each["relation"]].format(**each), values) != 0 for each in self.about["demands"])

    def with_original(self, problem: Problem) -> None:
        about = self.facts["original"]
        counterpart = Counterpart(self.facts, self.supplied, Kernel(self.load(about["file"], about["name"])))
        memory, grid = problem.memory(), self.grid(problem)
        got = self.kernel.run(grid, problem.values, memory).memory
        outcomes: list[tuple[float, list[Facts], Pairing]] = []
        failures = []
        for pairing in counterpart.pairings(problem):
            try:
                expected = counterpart.run(problem, pairing, memory)
            except CannotRunError as error:
                failures.append(error)
                continue
            found = self.compare(problem, _programs(grid), "the original", got, expected)
            outcomes.append((max((each["error"] for each in found), default=0.0), found, pairing))
            if outcomes[-1][0] < _CLOSE:
                break
        if not outcomes:
            raise failures[0]
        _, found, pairing = min(outcomes, key=lambda outcome: outcome[0])
        guessed = [f"{name}={pairing.guesses[name]}" for name in pairing.doubtful]
        self.comparisons += [each | {"guessed": guessed} for each in found]


def _spread(count: int, axes: int) -> list[int]:
    """A grid of that many programs, as even as factors of two make it."""
    grid = [1] * axes
    for axis in range(count.bit_length()):
        if count % 2 == 0:
            grid[axis % axes] *= 2
            count //= 2
    grid[0] *= count
    return grid


def _programs(grid: list[int]) -> str:
    return f"{'×'.join(map(str, grid))} program{'s' * (prod(grid) != 1)}"


def _other_blocks(blocks: dict[str, int]) -> Iterator[dict[str, int]]:
    """All halved; then each doubled alone, which shows one block written for another."""
    halved = {name: size // 2 if size > _SMALLEST_BLOCK else size for name, size in blocks.items()}
    if halved != blocks:
        yield halved
    yield from (blocks | {name: 2 * size} for name, size in blocks.items())


def _observe(facts: Facts, step: Callable[[Experiment, Problem], None]) -> Facts:
    for about in filter(None, (facts["kernel"], facts["original"])):
        about["addressed_by"] = dict(about["addressed_by"])
        for launch in about["launches"]:
            launch.update({key: dict(launch[key]) for key in ("values", "formulas", "defaults", "types")})
    with folder_of(facts["kernel"]["file"]) as load:
        try:
            experiment = Experiment(facts, load)
        except CannotRunError as error:
            return {"comparisons": [], "obstacles": [str(error)]}
        experiment.each_problem(lambda problem: step(experiment, problem))
    return {"comparisons": experiment.comparisons, "obstacles": list(dict.fromkeys(experiment.obstacles))}


def programs(facts: Facts) -> Facts:
    return _observe(facts, Experiment.with_programs)


def blocks(facts: Facts) -> Facts:
    return _observe(facts, Experiment.with_blocks)


def original(facts: Facts) -> Facts:
    return _observe(facts, Experiment.with_original)
