"""Executes a kernel's graph with NumPy. A batch of programs runs in lockstep, each step for all of them at once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ..graph.nodes import Access, Assertion, Loop, Skipped, Step, Trace, Value
from ..numbers.terms import symbol
from .arithmetic import Machine
from .computing import ABSENT, Computing, Failed, Tape
from .memory import Memory
from .plans import Plan
from .tiles import Array, Held, KernelError, PreconditionError, Tile

# What one step costs before it touches a lane, in the time that a lane takes.
_STEP_COST = 4000
_BATCH_LANES = 1 << 17


class OverBudgetError(UndecidedError):
    pass


class Budget:
    """The work that is left, in lanes."""

    def __init__(self, work: int) -> None:
        self.whole = self.left = work

    def spend(self, work: int, at: Step | None = None) -> None:
        if work > self.left:
            place = f" at line {at.node.line}" if at else ""
            raise OverBudgetError(
                f"replay passed the limit of {limits.REPLAY_WORK:,} lanes of work{place}. Give smaller `values` "
                "in inputs.yaml"
            )
        self.left -= work


class Job(NamedTuple):
    """One launch, as the executor needs it."""

    trace: Trace
    plan: Plan
    arguments: Mapping[str, Held]
    grid: Sequence[int]
    # Each program's position along each axis, where not the whole grid runs.
    programs: Array | None = None


def execute(job: Job, machine: Machine, memory: Memory, budget: Budget, tape: Tape | None = None) -> Unknown | None:
    """Returns why some values that were written are not known. Raises KernelError if the kernel goes wrong, and
    UndecidedError if even its addresses cannot be worked out."""
    count = math.prod(job.grid) if job.programs is None else job.programs.shape[1]
    lanes = _largest_tile(job)
    if lanes > limits.REPLAY_ELEMENTS or count > limits.REPLAY_ELEMENTS:
        raise OverBudgetError(
            f"a tile or the grid passed replay's limit of {limits.REPLAY_ELEMENTS:,} elements. Give smaller `values` "
            "in inputs.yaml"
        )
    programs = np.indices(job.grid[::-1]).reshape(len(job.grid), -1)[::-1] if job.programs is None else job.programs
    size = 1 if job.plan.takes_turns else max(_BATCH_LANES // lanes, 1)
    doubt = None
    with np.errstate(all="ignore"):
        for first in range(0, count, size):
            batch = Execution(job, machine, memory, budget, programs[:, first : first + size], first, lanes, tape)
            batch.block(job.trace.body, None)
            doubt = batch.doubt if doubt is None else doubt
    return doubt


def _largest_tile(job: Job) -> int:
    numbers = {symbol(name).atoms[0].key: each for name, each in job.arguments.items() if isinstance(each, int)}
    sizes = [1]
    for shape in job.plan.shapes:
        try:
            sizes.append(math.prod(abs(extent.evaluate(numbers)) for extent in shape))
        except (UndecidedError, ArithmeticError, TypeError):
            # The tile is measured when it is made.
            continue
    return max(sizes)


_NOBODY = np.zeros(0, bool)


class Execution(Computing):
    """`running` says which programs take part in a step. None stands for all of them."""

    def __init__(
        self,
        job: Job,
        machine: Machine,
        memory: Memory,
        budget: Budget,
        programs: Array,
        first: int,
        lanes: int,
        tape: Tape | None,
    ) -> None:
        super().__init__(job.plan, job.arguments, job.grid, machine, memory, programs, first, tape)
        self.budget = budget
        self._lane_cost = lanes * programs.shape[1] // 2

    def block(self, body: list[Step], running: Array | None) -> None:
        steps, values, steady = self.plan.bodies[id(body)], self.values, self.plan.steady
        self.budget.spend(
            self.plan.costs[id(body)] * _STEP_COST + len(steps) * self._lane_cost, steps[0] if steps else None
        )
        guards: tuple[Value, ...] = ()
        taking_part: Array | Failed | None = running
        for step in steps:
            if step in values and step in steady:
                continue
            if step.at.guards is not guards:
                guards = step.at.guards
                taking_part = self._under(guards, running)
            if taking_part is _NOBODY:
                values[step] = ABSENT
            elif isinstance(step, Value):
                values[step] = taking_part if isinstance(taking_part, Failed) else self.compute(step, taking_part)
            elif isinstance(taking_part, Failed):
                raise taking_part.error
            else:
                self._act(step, taking_part)

    def _under(self, guards: Sequence[Value], running: Array | None) -> Array | Failed | None:
        for guard in guards:
            test = self.values.get(guard, ABSENT)
            if isinstance(test, Tile):
                holds = test.lanes.astype(bool, copy=False)
                running = holds if running is None else running & holds
                if not running.any():
                    return _NOBODY
            elif test is not ABSENT and isinstance(test, Failed):
                return test
            elif test is ABSENT or not test:
                return _NOBODY
        return running

    def _act(self, step: Step, running: Array | None) -> None:
        try:
            match step:
                case Access():
                    self.store(step, running)
                case Loop():
                    self._loop(step, running)
                case Assertion():
                    self._check(step, running)
                case Skipped():
                    raise UndecidedError(step.cause)
        except KernelError as error:
            error.step = error.step or step
            raise

    def _check(self, assertion: Assertion, running: Array | None) -> None:
        test = self.values.get(assertion.test, ABSENT)
        if not isinstance(test, Failed):
            fails = ~self.machine.lanes(test if isinstance(test, Tile) else bool(test), self.machine.truth)
            if (fails if running is None else fails & running).any():
                raise PreconditionError("an assertion does not hold")

    def _loop(self, loop: Loop, running: Array | None) -> None:
        values = self.values
        carried = [each for each in loop.carried if each in self.plan.needed]
        values.update({each: values.get(each.operands[0], ABSENT) for each in carried})
        for taking_part in self._turns(loop, running):
            self.block(loop.body, taking_part)
            updates = [values.get(each.update, ABSENT) if each.update else ABSENT for each in carried]
            if taking_part is not None and taking_part is not running:
                test = Tile(taking_part, self.machine.truth)
                updates = [
                    self.merged(each, test, new, values[each]) for each, new in zip(carried, updates, strict=True)
                ]
            values.update(zip(carried, updates, strict=True))

    def _turns(self, loop: Loop, running: Array | None) -> Iterator[Array | None]:
        """The programs that take part in each iteration."""
        assert loop.index is not None
        if loop.over is None and loop.test is None:
            raise UndecidedError(f"the loop on line {loop.node.line} is not over a range")
        integer = self.machine.integer
        if loop.over:
            integer = self.machine.common([self.machine.tile(0), *map(self.sure, loop.controls[1:])])
        trips = self._count_trips(loop, running) if loop.over else np.zeros(self.count, integer.storage)
        most, fewest = int(trips.max()), int((trips if running is None else trips[running]).min())
        work = most * (self.plan.costs[id(loop.body)] * _STEP_COST + self._lane_cost)
        self.budget.spend(work, loop)
        self.budget.left += work
        turn = 0
        while loop.test or turn < most:
            self.values[loop.index] = turn if loop.unrolled else Tile(np.array([turn], integer.storage), integer)
            taking_part = running if turn < fewest else trips > turn if loop.over else running
            self.block(loop.header, taking_part)
            if loop.test:
                self.budget.spend(_STEP_COST, loop)
                going_on = self._under([loop.test], (trips == turn) & (True if running is None else running))
                if isinstance(going_on, Failed):
                    raise going_on.error
                if going_on is _NOBODY:
                    break
                taking_part, trips = going_on, trips + (True if going_on is None else going_on)
            yield taking_part
            turn += 1
        self.values[loop] = Tile(trips.astype(integer.storage), integer)

    def _count_trips(self, loop: Loop, running: Array | None) -> Array:
        assert loop.over is not None
        bounds = [self.sure(each) for each in (loop.over.start, loop.over.stop, loop.over.step)]
        if any((isinstance(each, Tile) and each.shape) or self.machine.format_of(each).floating for each in bounds):
            raise KernelError("a loop's bounds are not single whole numbers")
        start, stop, step = (self.machine.lanes(each, self.machine.long) for each in bounds)
        taking_part = True if running is None else running
        if ((step == 0) & (start < stop) & taking_part).any():
            raise KernelError("a loop has the step 0, and never ends")
        trips: Array = np.maximum(-((start - stop) // np.where(step == 0, 1, step)), 0) * taking_part
        return trips
