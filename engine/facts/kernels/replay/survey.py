"""Finds out what a kernel takes its tensors to be, from where it reads and writes.

The kernel runs on addresses alone, with its strides spaced so far apart that each address decodes into indices.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..graph.values import ProgramCount, ProgramId
from ..launches.tensors import Tensor
from ..launches.unknowns import unknowns_in
from ..numbers.terms import ONE, Atom, Term
from . import data as contents
from .arithmetic import Machine
from .executor import Budget, Job, execute
from .memory import Memory, Region, Touch, offsets_of
from .roles import atoms_of
from .runs import Problem, Run, Side
from .tiles import Array, Tile

_ADDRESS_BITS = 52
_PROBES = (32, 256, 2048, 16384)


class Level(NamedTuple):
    """The axes of a tensor that one stride steps along, or those after its last stride."""

    shift: int
    # None where the tensor's own shape says nothing about it.
    extent: Term | None


@dataclass(frozen=True)
class Reach:
    """How many elements of a level are reached: by any access, and by those that no data steers."""

    tensor: str
    level: Level
    count: int
    steadily: int


def spaced_strides(side: Side) -> dict[Atom, int]:
    """The strides that serve only to find elements, each with the bit at which its index starts."""
    terms = {name: each for name, each in side.arguments.items() if isinstance(each, Term)}
    others = atoms_of(
        (each for name, each in terms.items() if name not in side.roles.addressed_by and name in side.roles.used),
        "stride",
    )
    atoms = [
        atom
        for atom in atoms_of((terms[n] for n in terms if n in side.roles.addressed_by), "stride")
        if atom not in others
    ]
    levels = {
        atom: sum(
            other.ref.tensor.buffer is atom.ref.tensor.buffer and other.ref.axis >= atom.ref.axis for other in atoms
        )
        for atom in atoms
    }
    bits = _ADDRESS_BITS // (max(levels.values(), default=0) + 1)
    return {atom: level * bits for atom, level in levels.items()}


def _levels(side: Side, name: str, spaced: Mapping[Atom, int]) -> list[Level]:
    """Outermost first."""
    tensor = side.tensors[name]
    given = (side.arguments.get(each) for each, tensors in side.roles.addressed_by.items() if name in tensors)
    atoms = [atom for atom in atoms_of((each for each in given if isinstance(each, Term)), "stride") if atom in spaced]
    axes = {spaced[atom]: atom.ref for atom in atoms}
    fits = all(len(each.tensor.shape) == len(tensor.shape) for each in axes.values())
    levels, start = [], 0
    for shift in (*sorted(axes, reverse=True), 0):
        stop = axes[shift].axis + 1 if shift else len(tensor.shape)
        levels.append(Level(shift, math.prod(tensor.shape[start:stop], start=ONE) if fits else None))
        start = stop
    return levels


def _indices(offsets: Array, levels: list[Level]) -> Iterator[Array]:
    for level in levels:
        # Rounding lets an inner index be negative.
        index = (offsets + (1 << level.shift >> 1)) >> level.shift
        offsets = offsets - (index << level.shift)
        yield index


class Survey:
    """Every tensor of whole numbers holds its greatest value throughout. Raises KernelError if the kernel does."""

    def __init__(
        self, problem: Problem, side: Side, machine: Machine, budget: Budget, programs: Array | None = None
    ) -> None:
        self.problem, self.side = problem, side
        spaced = spaced_strides(side)
        numbers = problem.numbers.copy()
        numbers.given |= {atom: 1 << shift for atom, shift in spaced.items()}
        self._run = Run(replace(problem, numbers=numbers), side, machine)
        self._memory = Memory(limit=0)
        self.regions: dict[str, Region] = {}
        arguments = self._run.held(side.arguments, self._pointer)
        job = Job(side.roles.trace, side.roles.plan(with_values=False), arguments, side.grid, programs)
        execute(job, machine, self._memory, budget)
        self.levels = {name: _levels(side, name, spaced) for name in self.regions}

    def _pointer(self, name: str, tensor: Tensor) -> Tile:
        format, key = self._run.format_of(tensor.buffer), tensor.buffer.root.key
        first, spread = self._run.first_contents(tensor.buffer, format), self.problem.spreads.get(key)
        if spread and not spread.reals and not tensor.buffer.is_fresh:
            first = partial(contents.whole_numbers, key, spread=spread, all_greatest=True)
        region = self.regions[name] = self._memory.add(format, first)
        return Tile(np.array([region.start]), self._run.machine.pointer_to(format))

    def reaches(self) -> list[Reach]:
        found = []
        for name, region in self.regions.items():
            touches, levels = [*region.reads, *region.writes], self.levels[name]
            steady = [each for each in touches if each.access not in self.side.roles.steered]
            counts = self._counts(touches, levels)
            steadily = counts if len(steady) == len(touches) else self._counts(steady, levels)
            found += [Reach(name, *each) for each in zip(levels, counts, steadily, strict=True) if touches]
        return found

    def _counts(self, touches: list[Touch], levels: list[Level]) -> list[int]:
        return [int(each.max(initial=-1)) + 1 for each in _indices(offsets_of(touches), levels)]

    def overrunning(self, count: int, is_known: Callable[[Atom], bool]) -> Array:
        """For each program, whether it goes past a known extent: of an output, and in a second row of an input."""
        found: dict[bool, Array] = defaultdict(lambda: np.zeros(count, bool))
        outputs = {
            atom
            for name in self.side.roles.written & self.regions.keys()
            for each in self.side.tensors[name].shape
            for atom in unknowns_in(each)
        }
        for name, region in self.regions.items():
            touches, levels = [*region.reads, *region.writes], self.levels[name]
            programs = np.concatenate([each.programs for each in touches] or [np.zeros(0, int)])
            for level, index in zip(levels, _indices(offsets_of(touches), levels), strict=True):
                atoms = unknowns_in(level.extent) if level.extent is not None else None
                if level.extent is None or atoms is None or not all(map(is_known, atoms)):
                    continue
                past = programs[index >= self.problem.numbers(level.extent)]
                if len(past) and past.min() > 0:
                    found[(outputs.issuperset(atoms) and bool(atoms)) or name in self.side.roles.written][past] = True
        return np.stack([found[True], found[False]])

    def within_masks(self, axis: int, count: int) -> Array:
        """For each program, whether the accesses that a size limits along an axis still touch anything."""
        limited = self.side.roles.limited_along(axis)
        is_within = np.full(count, not limited)
        for touch in (each for region in self.regions.values() for each in (*region.reads, *region.writes)):
            is_within[touch.programs] |= touch.access in limited
        return is_within

    def signatures(self, count: int) -> list[tuple[int, ...] | None]:
        """What tells each program's work from another's. None for a program that writes nothing."""
        writes = [each for region in self.regions.values() for each in region.writes]
        steered = self.side.roles.steered
        telling = [each for each in writes if not each.access.combine and each.access not in steered]
        telling = telling or [each for region in self.regions.values() for each in (*region.reads, *region.writes)]
        firsts: dict[object, Array] = defaultdict(lambda: np.full(count, 1 << 62))
        for touch in telling:
            np.minimum.at(firsts[touch.access], touch.programs, touch.offsets)
        is_busy = np.zeros(count, bool)
        for touch in writes:
            is_busy[touch.programs] = True
        rows = zip(*(each.tolist() for each in firsts.values()), strict=True) if firsts else [()] * count
        return [row if busy else None for row, busy in zip(rows, is_busy.tolist(), strict=True)]


def least_grid(
    problem: Problem,
    side: Side,
    machine: Machine,
    budget: Budget,
    is_known: Callable[[Atom], bool],
    longest: int,
    bounds: Mapping[int, int],
) -> list[int | None]:
    """Along each axis, the programs up to the last that does new work within the tensors. None for an axis that
    nothing bounds. `longest` is the greatest length that data can give."""
    roles = side.roles
    grid: list[int | None] = [3 if roles.reads(ProgramCount, axis) else 1 for axis in range(roles.grid_axes)]
    axes = [axis for axis in range(len(grid)) if roles.reads(ProgramId, axis) and not roles.reads(ProgramCount, axis)]
    # An axis whose bound is given is still probed, since another axis ends where it repeats that one's work.
    sought = [axis for axis in axes if axis not in bounds]
    grid = [bounds.get(axis, each) for axis, each in enumerate(grid)]
    side = replace(side, grid=tuple(each or 1 for each in grid))
    earlier: dict[tuple[int, ...], tuple[int, int]] = {}
    for length in _PROBES:
        if not sought:
            break
        programs = np.zeros((len(grid), len(axes) * length), int)
        for position, axis in enumerate(axes):
            programs[axis, position * length : (position + 1) * length] = np.arange(length)
        survey = Survey(problem, side, machine, budget, programs)
        signatures, past = survey.signatures(programs.shape[1]), survey.overrunning(programs.shape[1], is_known)
        for step in reversed(range(length)):
            for position, axis in enumerate(axes):
                if (signature := signatures[position * length + step]) is not None:
                    earlier[signature] = min((step, axis), earlier.get(signature, (step, axis)))
        for axis in sought:
            own = slice(axes.index(axis) * length, (axes.index(axis) + 1) * length)
            repeats = [each is not None and earlier[each] < (step, axis) for step, each in enumerate(signatures[own])]
            is_within = survey.within_masks(axis, programs.shape[1])[own]
            working = [each if within else None for each, within in zip(signatures[own], is_within, strict=True)]
            grid[axis] = _count(working, past[:, own], repeats, longest)
        sizes = [
            problem.numbers(each.count) for each in side.tensors.values() if all(map(is_known, unknowns_in(each.count)))
        ]
        sizes += [
            value
            for each in side.arguments.values()
            if isinstance(value := problem.value(each), int) and value < 1 << 12
        ]
        may_be_longer = max(sizes, default=0) >= length // 2
        sought = [axis for axis in sought if grid[axis] is None and (may_be_longer or roles.limited_along(axis))]
    return grid


def _count(signatures: list[tuple[int, ...] | None], past: Array, repeats: list[bool], longest: int) -> int | None:
    overrun = next((int(each.argmax()) for each in past if each.any()), len(signatures))
    repeat = next((step for step in range(1, len(repeats)) if repeats[step]), overrun)
    end = min(overrun, repeat)
    last = max((step for step, each in enumerate(signatures[:end]) if each is not None), default=0)
    if end == len(signatures) and last >= end * 3 // 4:
        return None
    # Programs that are idle here may have work where a sequence is longer.
    return max(last + 1, min(longest, end) if last + 1 < end else 0)
