"""Runs the kernels on one problem, and compares what they leave: with each other, and the kernel with itself."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulecheck.dsl.values import UndecidedError, Unknown

from ..graph.nodes import unwrapped
from ..graph.values import Load, ProgramCount, Select
from ..host.objects import HostValue
from ..launches.tensors import Buffer
from .arithmetic import Machine
from .calls import in_terms_of
from .describing import observed, setting_of
from .executor import Budget
from .observations import Observation, Seen
from .outcomes import Result, counterparts, differing, meetings, results
from .roles import Roles
from .rounding import wrong_elements
from .runs import Problem, Run, Side
from .sizes import Sizes, fewer_programs
from .tiles import Array, PreconditionError

# Where the number of work items is not known.
_FEW_PROGRAMS = {"small": 2, "ragged": 3, "divisible": 5}


class Machines(NamedTuple):
    rounding: Machine
    exact: Machine
    wide: Machine


class InvalidProblemError(Exception):
    """The original refuses the problem, or the kernel's own assertion does."""


def _selects_loads(roles: Roles) -> bool:
    selects = (each for each in roles.trace.values if isinstance(each, Select) and not each.is_merge)
    return any(isinstance(unwrapped(operand), Load) for each in selects for operand in each.operands[1:])


class Watch:
    def __init__(self, problem: Problem, machines: Machines, budget: Budget, *, with_values: bool = True) -> None:
        self.problem, self.machines, self.budget, self.with_values = problem, machines, budget, with_values
        # Why values could not be compared.
        self.doubt: Unknown | None = None
        # For each output that the original writes: the share of its elements that hold a number to compare with.
        self.compared: dict[str, float] = {}
        self._unrounded_runs: dict[Run, Run] = {}
        theirs = problem.theirs
        self.theirs = self.run(theirs, taped=theirs.roles.derived(_selects_loads)) if theirs else None
        if self.theirs and self.theirs.error:
            raise InvalidProblemError(f"the original cannot run: {self.theirs.error.placed}")
        self.ours = self.run(problem.ours)
        if isinstance(self.ours.error, PreconditionError):
            raise InvalidProblemError(self.ours.error.placed)
        if self.theirs and self.doubt is None and (odd := self.ours.memory.stand_ins ^ self.theirs.memory.stand_ins):
            self.doubt = Unknown(f"only one kernel uses `{min(odd)}`, and the pack's table has no formula for it")

    def run(
        self,
        side: Side,
        *,
        taped: bool = False,
        empty_as: float = math.nan,
        poisoned: Mapping[str, Array] | None = None,
    ) -> Run:
        run = Run(self.problem, side, self.machines.rounding, empty_as=empty_as, poisoned=poisoned)
        run.go(self.budget, with_values=self.with_values, taped=taped)
        self.doubt = run.doubt if self.doubt is None else self.doubt
        return run

    def _unrounded(self, run: Run) -> Run:
        if run not in self._unrounded_runs:
            again = Run(self.problem, run.side, self.machines.exact)
            self._unrounded_runs[run] = again.go(self.budget, with_values=self.with_values)
        return self._unrounded_runs[run]

    def _retaped(self, run: Run) -> Run:
        return Run(run.problem, run.side, run.machine).go(Budget(self.budget.whole), taped=True)

    @property
    def has_values(self) -> bool:
        return self.with_values and self.doubt is None and not self.ours.error

    @property
    def original_strays(self) -> bool:
        """Whether the original writes outside an output that the launcher makes, or over its own results."""
        run = self.theirs
        fresh = [Result(run, each, each.whole) for each in run.outputs if each.is_fresh] if run else []
        return any(len(each.strays) or any(met.kind == "write" for met in meetings(each.region)) for each in fresh)

    def counterpart(self, buffer: Buffer) -> Buffer | None:
        """The original's buffer for the same result."""
        pairs = counterparts(self.ours, self.theirs) if self.theirs else ()
        return next((other for own, other in pairs if own is buffer), None)

    def errors(self, run: Run | None = None) -> Iterator[Observation]:
        run = run or self.ours
        if run.error:
            yield Observation("error", setting_of(run), run.error.step, error=str(run.error))

    def differences(self, ours: Run | None = None) -> Iterator[Observation]:
        ours, theirs = ours or self.ours, self.theirs
        if theirs is None or ours.error:
            return
        for own, other in counterparts(ours, theirs):
            got, expected = results(ours, own, theirs, other)
            if got.values.size != expected.values.size:
                raise UndecidedError(
                    f"the launchers give `{theirs.side.names_of(other)[0]}` different shapes: "
                    f"{list(got.values.shape)} and {list(expected.values.shape)}"
                )
            if len(got.strays) and len(strays := np.setdiff1d(got.strays, expected.strays)):
                yield observed("extra", got, None, None, offset=int(strays[0]), count=len(strays))
                continue
            if expected.region.writes and expected.values.size:
                has_number = ~np.isnan(expected.values) & (expected.writes > 0)
                self.compared[theirs.side.names_of(other)[0]] = float(has_number.mean())
            if (is_wrong := self._wrong(got, expected)).any():
                first = int(is_wrong.argmax())
                kind: Seen = "value" if got.writes.flat[first] else "missing"
                kind = kind if expected.writes.flat[first] else "extra"
                yield observed(kind, got, expected, is_wrong, retaped=self._retaped)

    def _wrong(self, got: Result, expected: Result) -> Array:
        if self.doubt is None:
            return wrong_elements(got, expected, self._unrounded)
        return np.not_equal(got.writes.reshape(expected.writes.shape) > 0, expected.writes > 0)

    def against_itself(self, kind: Seen, other: Run) -> Iterator[Observation]:
        """What changes in another run of the kernel."""
        side, is_split_anew = other.side, kind in ("programs", "blocks")
        for buffer in self.ours.outputs if not other.error else ():
            got, expected = results(other, buffer, self.ours, buffer)
            if is_split_anew and got.offsets is not None and any(map(side.roles.is_per_program, side.names_of(buffer))):
                continue
            if is_split_anew or self.doubt is not None:
                is_wrong = self._wrong(got, expected) | (np.isnan(expected.values) & np.isfinite(got.values))
            else:
                is_wrong = differing(got, expected, self.ours.tolerance)
                is_wrong = (is_wrong | (np.isnan(got.values) != np.isnan(expected.values))) & (got.writes > 0)
            if is_wrong.any():
                yield replace(observed(kind, got, expected, is_wrong), baseline=setting_of(self.ours))

    def with_fewer_programs(self, sizes: Sizes, is_launched: bool) -> Run | None:
        """A run in which a program has several work items. Where no launch gives the grid, any grid must do."""
        side = self.problem.ours
        grid = list(side.grid) if is_launched else [1] * len(side.grid)
        counted = [axis for axis in range(len(grid)) if side.roles.reads(ProgramCount, axis)]
        # The axes get different numbers, falling on one problem and rising on another.
        most = None
        for axis in counted if sizes == "ragged" else reversed(counted):
            terms = (in_terms_of(each, side.arguments) for each in side.roles.items[axis])
            items = [self.problem.numbers(each) for each in terms if each is not None]
            count = fewer_programs(sizes, max(items)) if items else _FEW_PROGRAMS[sizes]
            grid[axis] = most = max(min(count, most - 1), 1) if most else count
        return self.run(replace(side, grid=tuple(grid))) if tuple(grid) != side.grid and not self.ours.error else None

    def with_blocks(self, blocks: Mapping[str, HostValue]) -> Run:
        side = self.problem.ours
        return self.run(replace(side, changed={**side.changed, **blocks}))

    def with_larger_blocks(self, factor: int) -> Run | None:
        side = self.problem.ours
        # A block that the caller gives may be part of the meaning, as the length of a chunk is.
        blocks = {name: side.arguments[name] for name in side.roles.blocks}
        larger = {name: each * factor for name, each in blocks.items() if isinstance(each, int)}
        return self.with_blocks(larger) if larger and self.has_values else None

    @cached_property
    def gives_nan(self) -> bool:
        outputs = (results(self.ours, buffer, self.ours, buffer)[0] for buffer in self.ours.outputs)
        stored = (each.values[each.writes > 0] for each in outputs)
        return self.has_values and any(np.isnan(each).any() for each in stored)
