"""Launches the original on a problem that was built for its conversion."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, permutations, product
from typing import Any

from .formulas import CannotRunError, Facts, evaluate, names_in, next_power_of_2, require
from .interpreter import Kernel, OutOfBoundsError
from .problems import Problem
from .supplied import Supplied
from .tensors import Memory

_MOST_PAIRINGS = 8
_MOST_PROGRAMS = 1 << 13
_DEFAULT_BLOCK = 64


@dataclass
class Pairing:
    """For each parameter of the original, a tensor of the conversion or a formula in its parameters."""

    tensors: dict[str, str]
    guesses: dict[str, str]
    # The parameters for which another guess was possible.
    doubtful: list[str]


def _stem(name: str) -> str:
    return re.sub(r"_?(ptr|pointer)$|^p_", "", name.lower())


class Counterpart:
    def __init__(self, facts: Facts, supplied: Supplied, kernel: Kernel) -> None:
        self.ours, self.theirs, self.supplied, self.kernel = facts["kernel"], facts["original"], supplied, kernel
        self.launch: Facts = self.theirs["launches"][0]

    def pairings(self, problem: Problem) -> list[Pairing]:
        """Parameters are paired by name or through the wrapper. What is left over is tried in each way."""
        known = self._values(problem)
        loose = [name for name in self.theirs["parameters"] if name not in (*known, *self.theirs["tensors"])]
        found = []
        for tensors in self._tensor_pairings(problem):
            choices = {name: self._guesses(name, tensors, problem) for name in loose}
            self._settle_row_length(choices)
            doubtful = [name for name, guesses in choices.items() if guesses[1:] or not self._is_new(guesses[0])]
            for guesses in islice(product(*choices.values()), _MOST_PAIRINGS):
                found.append(Pairing(tensors, dict(zip(loose, guesses, strict=True)), doubtful))
        return found

    def _is_new(self, name: str) -> bool:
        return name in self.ours["parameters"] and name not in self.theirs["parameters"]

    def _settle_row_length(self, choices: dict[str, list[str]]) -> None:
        """Where an original steps by strides, its one unpaired size is the one that is not shared out."""
        addressing = {name for names in self.theirs["addressed_by"].values() for name in names}
        strides = addressing - {*self.theirs["tensors"], *self.theirs["compile_time"]}
        sizes = [name for name in choices if name not in strides]
        if strides and len(sizes) == 1 and sizes[0] in self.theirs["bounds"]:
            extents = [extent for view in self.ours["views"] for extent in view["shape"]]
            inner = {each for each in extents if self._is_new(each) and each not in self.ours["shared_sizes"]}
            if len(inner) == 1:
                choices[sizes[0]] = list(inner)

    def _tensor_pairings(self, problem: Problem) -> Iterator[dict[str, str]]:
        by_stem = {_stem(name): name for name in problem.tensors}
        by_formula = {text: name for name, text in problem.launch["formulas"].items() if name in problem.tensors}
        paired = {}
        for name in self.theirs["tensors"]:
            given = self.supplied.original_values.get(name, name)
            same_argument = by_formula.get(self.launch["formulas"].get(name))
            if match := given if given in problem.tensors else same_argument or by_stem.get(_stem(name)):
                paired[name] = match
        loose = [name for name in self.theirs["tensors"] if name not in paired]
        spare = [name for name in problem.tensors if name not in paired.values()]
        orders = [
            dict(zip(loose, order, strict=True))
            for order in islice(permutations(spare, len(loose)), 720)
            if all(
                (theirs in self.theirs["writes"]) == (ours in self.ours["writes"])
                for theirs, ours in zip(loose, order, strict=True)
            )
        ]
        if not orders or len(orders) > _MOST_PAIRINGS:
            raise self._unpaired(loose[0])
        return (paired | order for order in orders)

    def _unpaired(self, name: str) -> CannotRunError:
        return CannotRunError(f"the original's `{name}` has no clear counterpart. Add `original.values` to inputs.yaml")

    def _guesses(self, name: str, tensors: dict[str, str], problem: Problem) -> list[str]:
        addressed = [tensors[tensor] for tensor, names in self.theirs["addressed_by"].items() if name in names]
        views = [view for view in self.ours["views"] if not addressed or view["tensor"] in addressed]
        strides = [stride for view in views for stride in view["strides"][:-1]] if addressed else []
        extents = [extent for view in views for extent in reversed(view["shape"])]
        scalars = [each for each in problem.shown if each not in self.theirs["parameters"] + self.ours["blocks"]]
        guesses = list(dict.fromkeys(strides or [each for each in scalars if each not in extents] + extents))
        if not guesses or name in self.theirs["compile_time"]:
            raise self._unpaired(name)
        return guesses

    def _values(self, problem: Problem) -> dict[str, Any]:
        """The original's scalars that need no guess."""
        values: dict[str, Any] = {}
        extents = [extent for view in self.ours["views"] for extent in view["shape"]]
        for name in [name for name in self.theirs["parameters"] if name not in self.theirs["tensors"]]:
            launched = evaluate(self.launch["formulas"].get(name), problem.launcher_values())
            if launched is None:
                launched = self.kernel.tuned.get(name, self.launch["values"].get(name))
            if name in self.supplied.original_values:
                given = self.supplied.original_values[name]
                values[name] = problem.values.get(given, given)
                if isinstance(values[name], str):
                    values[name] = require(given, problem.values)
            elif name in self.theirs["tile_extents"] and name not in names_in(*extents):
                values[name] = self._block(name, launched, problem)
            elif name in problem.shown + self.ours["addressing"] or (
                name in self.theirs["compile_time"] and problem.values.get(name) is not None
            ):
                values[name] = problem.values[name]
            elif launched is not None or name in self.theirs["unused"] or name in self.kernel.heuristics:
                values[name] = launched
            elif name in problem.values and name not in self.theirs["bounds"]:
                values[name] = problem.values[name]
        return values

    def _block(self, name: str, launched: int | None, problem: Problem) -> int:
        if name in self.theirs["addressing"]:
            # Sizes follow the conversion's blocks, so a much smaller one here would take very many steps.
            ours = (evaluate(block, problem.values) or 1 for view in self.ours["views"] for block in view["block"])
            return launched or problem.values.get(name) or next_power_of_2(max(ours, default=_DEFAULT_BLOCK))
        # Nothing steps by this block, so it has to span its axis.
        if launched and name in self.launch["follow_sizes"]:
            return launched
        extents = (require(extent, problem.values) for view in self.ours["views"] for extent in view["shape"])
        return max(launched or 1, next_power_of_2(max(extents, default=_DEFAULT_BLOCK)))

    def run(self, problem: Problem, pairing: Pairing, memory: Memory) -> Memory:
        """The tensors afterwards, under the conversion's names."""
        values = self._values(problem)
        for name, guess in pairing.guesses.items():
            values[name] = problem.values[guess] if guess in problem.values else require(guess, problem.values)
        given = {theirs: memory[ours] for theirs, ours in pairing.tensors.items()}
        run = self.kernel.run(self._grid(problem, values, given), values, given)
        return memory | {pairing.tensors[name]: tensor for name, tensor in run.memory.items()}

    def _grid(self, problem: Problem, values: dict[str, Any], memory: Memory) -> list[int]:
        if self.supplied.original_grid:
            return [require(extent, problem.values | values) for extent in self.supplied.original_grid]
        launched = [evaluate(extent, problem.launcher_values()) or 0 for extent in self.launch["grid"]]
        if launched and all(launched):
            return launched
        axes = range(self.theirs["grid_axes"])
        if self.theirs["counts_programs"]:
            if not self.theirs["shares_work"]:
                raise CannotRunError("the original's grid cannot be derived. Give `original.grid` in inputs.yaml")
            return [4 for _ in axes]
        # An inner axis found first runs on into the next row, and leaves nothing for the outer one.
        grids = [self._explore(order, values, memory) for order in dict.fromkeys((tuple(axes), tuple(axes)[::-1]))]
        return min(grids, key=lambda grid: grid.count(1))

    def _explore(self, axes: tuple[int, ...], values: dict[str, Any], memory: Memory) -> list[int]:
        """Along each axis, bisects for the last program that stores something and stays within the tensors."""
        last = [0] * len(axes)

        def works(axis: int, id_: int) -> bool:
            try:
                return self.kernel.run([1], values, memory, only=[*last[:axis], id_, *last[axis + 1 :]]).stored
            except OutOfBoundsError:
                return False

        for axis in axes:
            beyond = 1
            while works(axis, beyond):
                last[axis], beyond = beyond, 2 * beyond
                if beyond > _MOST_PROGRAMS:
                    raise CannotRunError("the original's grid has no end in sight. Give `original.grid` in inputs.yaml")
            while beyond - last[axis] > 1:
                middle = (last[axis] + beyond) // 2
                last[axis], beyond = (middle, beyond) if works(axis, middle) else (last[axis], middle)
        return [id_ + 1 for id_ in last]
