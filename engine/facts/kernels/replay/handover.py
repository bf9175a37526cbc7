"""A problem as plain data, for something else to run: numbers, the bytes of each buffer, and where the results lie."""

from __future__ import annotations

import base64
import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ..dialect import Scalar
from ..graph.values import ProgramCount, ProgramId
from ..host.objects import Closure, HostValue
from ..launches.tensors import Buffer, Tensor, packed
from ..numbers.terms import Term
from .arguments import is_sized_by_programs
from .arithmetic import Machine
from .calls import in_terms_of
from .data import Data
from .describing import setting_of
from .executor import Budget
from .memory import offsets_of
from .observations import DataKind, Setting
from .outcomes import Result, counterparts, described, results
from .problems import Planner
from .roles import atoms_of
from .rounding import contested
from .runs import Problem, Run, Side
from .tiles import Array

Record = dict[str, Any]


def _encoded(array: Array) -> Record:
    return {"dtype": array.dtype.name, "bytes": base64.b64encode(array.tobytes()).decode()}


@dataclass(eq=False)
class Handover:
    problem: Problem
    planner: Planner
    machine: Machine
    # The same problem with the launch's own blocks, if these are shrunk.
    unshrunk: Callable[[], list[Handover]] = list

    def with_data(self, kind: DataKind) -> Handover:
        return replace(
            self,
            problem=replace(self.problem, data=Data(kind)),
            unshrunk=lambda: [each.with_data(kind) for each in self.unshrunk()],
        )

    @cached_property
    def setting(self) -> Setting:
        """With the sizes that a table or `inputs.yaml` fixes too."""
        side, roles = self.problem.ours, self.problem.ours.roles
        setting, sizes = setting_of(self._fresh_run(side)), (roles.wholes & roles.used) - roles.strides.keys()
        fixed = {name: each for name, each in side.arguments.items() if name in sizes and type(each) is int}
        given = fixed | setting.given
        return replace(setting, given={name: given[name] for name in roles.names if name in given})

    def _fresh_run(self, side: Side) -> Run:
        return Run(self.problem, side, self.machine)

    @cached_property
    def _runs(self) -> list[Run]:
        """The kernel's, then the original's."""
        runs = [self._fresh_run(side) for side in (self.problem.ours, self.problem.theirs) if side]
        for run in runs:
            # What runs elsewhere may do what replay cannot. Its tensors then have the sizes that the launcher gives.
            with suppress(UndecidedError):
                run.go(Budget(limits.REPLAY_WORK))
        return runs

    def record(self, *, with_original: bool) -> Record:
        sizes = self._sizes(self._runs)
        ours, theirs = self._runs[0], self._runs[-1 if with_original else 0]
        pairs = counterparts(ours, theirs) if with_original else [(each, each) for each in self._own_outputs(ours)]
        return {
            "kernel": self._launch(ours.side, sizes),
            "original": self._launch(theirs.side, sizes) if with_original else None,
            "outputs": [self._output(*results(ours, own, theirs, other)) for own, other in pairs],
        }

    def _own_outputs(self, run: Run) -> list[Buffer]:
        """Without those in which each program leaves a part that the launcher does not add up."""
        return [
            each
            for each in run.outputs
            if results(run, each, run, each)[0].offsets is None
            or not any(map(run.side.roles.is_per_program, run.side.names_of(each)))
        ]

    def _sizes(self, runs: list[Run]) -> dict[str, int]:
        """By the keys of buffers. The kernel under review has a say only in those that the original never touches."""
        sizes: dict[str, int] = {}
        for run in runs:
            for buffer, region in run.regions.items():
                touched = offsets_of([*region.reads, *region.writes])
                if len(touched):
                    sizes[buffer.key] = int(touched[touched < limits.REPLAY_ELEMENTS].max(initial=0)) + 1
        for buffer in {each.buffer for run in runs for each in run.side.tensors.values()}:
            whole = int(self.problem.offsets(buffer.whole).max(initial=0)) + 1
            sizes[buffer.key] = max(sizes.get(buffer.key, 0), whole)
        return sizes

    def _launch(self, side: Side, sizes: dict[str, int]) -> Record:
        untouched = self._fresh_run(side)
        regions = {each.buffer.key: untouched.region(each.buffer) for each in side.tensors.values()}
        return {
            "grid": list(side.grid),
            "arguments": {name: self._argument(side, name, each) for name, each in side.arguments.items()},
            "constants": sorted(side.roles.fixed),
            "buffers": {key: _encoded(each.reach(sizes[key])) for key, each in regions.items()},
        }

    def _argument(self, side: Side, name: str, argument: HostValue) -> object:
        value = self.problem.value(argument)
        if isinstance(value, Tensor):
            return {"buffer": value.buffer.key, "offset": self.problem.numbers(value.offset)}
        if isinstance(value, Scalar) or (isinstance(value, str) and name in side.roles.types):
            format = self.machine.formats.get(str(value))
            return {"dtype": format.storage.name} if format else str(value)
        if isinstance(value, Closure) and value.is_program:
            return {"file": os.path.abspath(value.module.file.location), "name": value.name}
        if isinstance(value, list | tuple):
            return [self._argument(side, name, each) for each in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, int | float | str):
            return value
        return {"missing": name} if name in side.roles.used else None

    def _output(self, got: Result, expected: Result) -> Record:
        run, buffer = got.run, got.buffer
        strides = packed(got.view.shape) if got.view else (described(run, buffer) or buffer.whole).strides
        names = [*run.side.names_of(buffer), *expected.run.side.names_of(expected.buffer), buffer.key]
        return {
            "tensor": next((name for name in names if name in run.side.roles.written), names[0]),
            "type": expected.region.format.name,
            "strides": [self.problem.numbers(each) for each in strides],
            "starts_empty": expected.buffer.state == "empty" and not expected.buffer.patches,
            "left_to_chance": np.flatnonzero(contested(expected)).tolist(),
            "got": self._place(got),
            "expected": self._place(expected),
        }

    def _place(self, result: Result) -> Record:
        """Each element is `scale` times the sum of the buffer's elements at `terms` offsets, plus `shift`."""
        if result.view is None:
            return {"buffer": result.buffer.key, "offsets": None}
        offsets, scale, shift = self._sources(result.view, result.buffer)
        form = {"terms": offsets.shape[-1], "scale": scale, "shift": shift}
        return {"buffer": result.buffer.key, "offsets": _encoded(offsets.astype(np.int32)), **form}

    def _sources(self, tensor: Tensor, buffer: Buffer) -> tuple[Array, float, float]:
        """Follows the launcher's copies and sums back to the buffer. -1 stands where it adds something of its own."""
        made, offsets = tensor.buffer, self.problem.offsets(tensor)
        if made is buffer or made.source is None:
            return offsets[..., None], 1.0, 0.0
        sources, scale, shift = self._sources(made.source, buffer)
        if made.summed:
            part, axes = self.problem.offsets(made.whole), made.summed[1]
            shift *= math.prod(sources.shape[axis] for axis in axes)
            sources = np.moveaxis(sources, axes, range(-len(axes), 0)).reshape(*part.shape, -1)
        else:
            patch = made.patches[0]
            part, scale, shift = (
                self.problem.offsets(patch.part),
                scale * patch.scale,
                shift * patch.scale + patch.shift,
            )
        table = np.full((int(max(part.max(initial=0), offsets.max(initial=0))) + 1, sources.shape[-1]), -1)
        table[part] = sources
        return table[offsets], scale, shift

    @cached_property
    def shared_axes(self) -> list[int]:
        side, roles = self.problem.ours, self.problem.ours.roles
        axes = [axis for axis in range(len(side.grid)) if roles.reads(ProgramCount, axis) or axis in roles.items]
        return [] if is_sized_by_programs(side) else axes

    def scaled(self, names: Sequence[str], factor: float) -> Record | None:
        """A number that the launcher takes from its caller changes with all that follows from it. Another changes
        alone, and only where nothing else in the launch may go with it."""
        problem, side = self.problem, self.problem.ours
        numbers, changed = problem.numbers.copy(), dict(side.changed)
        for name in names:
            given, before = side.arguments.get(name), problem.value(side.arguments.get(name))
            if type(before) is not int or before * factor % 1 or name in self.planner.launching.overrides.values:
                return None
            if isinstance(given, Term) and given.kind == "input" and self._is_followed(name, given):
                numbers.set(given.atoms[0], int(before * factor))
            elif self._stands_alone(name, grows=factor > 1):
                changed[name] = int(before * factor)
            else:
                return None
        other = replace(problem, ours=replace(side, changed=changed), numbers=numbers)
        if side.call.grid is None or not self._asks_the_same(other):
            return None
        after = {name: other.value(each) for name, each in other.ours.arguments.items()}
        return {
            "arguments": {name: each for name, each in after.items() if each != problem.value(side.arguments[name])},
            "grid": [numbers(each) for each in side.call.grid],
        }

    def _is_followed(self, name: str, given: Term) -> bool:
        call = self.problem.ours.call
        others = [*(each for other, each in call.arguments.items() if other != name), *(call.grid or ())]
        return any(isinstance(each, Term) and given.atoms[0] in each.atoms for each in others)

    def _stands_alone(self, name: str, *, grows: bool) -> bool:
        side, roles = self.problem.ours, self.problem.ours.roles
        blocks = self.planner.launched_blocks(side.call, self.problem.numbers)
        launched = blocks.get(name) or self.problem.value(side.arguments[name])
        if name not in roles.blocks or not isinstance(launched, int) or self.planner.is_tied(side.call, launched):
            return False
        tested = atoms_of([*side.call.demands, *side.call.consulted], "mod")
        return not (grows and any(each.operands[1] == launched for each in tested)) and all(
            axis in self.shared_axes or extent.kind == "measure" or not roles.reads(ProgramId, axis)
            for axis, extent in enumerate(side.call.grid or ())
        )

    def _asks_the_same(self, other: Problem) -> bool:
        """Whether its tensors and the launcher's path are the same, and every assertion that held still does."""
        before, side = self.problem.numbers, other.ours
        steady = [term for each in side.tensors.values() for term in (*each.shape, *each.strides, each.offset)]
        asserted = filter(None, (in_terms_of(each, side.arguments) for each in side.roles.assertions))
        return all(other.numbers(each) == before(each) for each in (*steady, *side.call.consulted)) and all(
            other.numbers(each) for each in (*filter(before, side.call.demands), *asserted)
        )
