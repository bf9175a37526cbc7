"""A problem, and one run of one kernel on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from ..dialect import Scalar
from ..graph.values import ProgramId
from ..host.objects import HostValue
from ..launches.call import Call
from ..launches.tensors import Buffer, Tensor
from ..launches.unknowns import Numbers
from ..numbers.terms import Term
from . import data as contents
from .arithmetic import Machine
from .computing import Tape
from .data import Data, Spread
from .executor import Budget, Job, execute
from .memory import Memory, Region
from .roles import Roles
from .tiles import Array, Format, Held, KernelError, Tile, noise

# What memory holds that the launcher left empty, where it cannot be NaN.
_GARBAGE = 0x5A5A5A5A


@dataclass(frozen=True)
class Side:
    """One kernel, and how it is launched on a problem."""

    roles: Roles
    call: Call
    grid: tuple[int, ...]
    # Arguments that take the place of the launch's own.
    changed: Mapping[str, HostValue] = field(default_factory=dict)

    @cached_property
    def arguments(self) -> dict[str, HostValue]:
        return {**self.call.arguments, **self.changed}

    @cached_property
    def tensors(self) -> dict[str, Tensor]:
        return {name: each for name, each in self.arguments.items() if isinstance(each, Tensor)}

    @property
    def sizes(self) -> list[Term]:
        """The formulas among its whole numbers, other than strides."""
        wholes = self.roles.wholes - self.roles.strides.keys()
        given = [each for name, each in self.arguments.items() if name in wholes and isinstance(each, Term)]
        return [*given, *self.call.bounds.values()]

    def names_of(self, buffer: Buffer) -> list[str]:
        return [name for name, each in self.tensors.items() if each.buffer is buffer and name in self.roles.accesses]


@dataclass(frozen=True)
class Problem:
    ours: Side
    theirs: Side | None
    numbers: Numbers
    # By the keys of buffers.
    types: Mapping[str, Scalar]
    spreads: Mapping[str, Spread]
    data: Data = field(default_factory=Data)
    # Whether sizes had to change for the original to fit its tensors.
    is_resized: bool = False
    # Whether the original stops short of the end of some tensor.
    is_loose: bool = False

    def value(self, argument: HostValue) -> HostValue:
        value: HostValue = self.numbers(argument) if isinstance(argument, Term) else argument
        return value

    def offsets(self, tensor: Tensor) -> Array:
        """Where each element lies in its buffer."""
        shape = [max(self.numbers(each), 0) for each in tensor.shape]
        if math.prod(shape) > limits.REPLAY_ELEMENTS:
            raise UndecidedError(
                f"a tensor of the shape {shape} passed replay's limit of {limits.REPLAY_ELEMENTS:,} elements"
            )
        offsets = np.array(self.numbers(tensor.offset))
        for extent, stride in zip(shape, tensor.strides, strict=True):
            offsets = offsets[..., None] + np.arange(extent) * self.numbers(stride)
        return offsets


class Run:
    """`error` is set if the kernel went wrong, and `doubt` if some values that it wrote are not known."""

    def __init__(
        self,
        problem: Problem,
        side: Side,
        machine: Machine,
        *,
        empty_as: float = math.nan,
        poisoned: Mapping[str, Array] | None = None,
    ) -> None:
        self.problem, self.side, self.machine = problem, side, machine
        self._empty_as, self._poisoned = empty_as, poisoned or {}
        self.memory = Memory()
        self.regions: dict[Buffer, Region] = {}
        self.tape: Tape | None = None
        self.error: KernelError | None = None
        self.doubt: Unknown | None = None

    def go(self, budget: Budget, *, with_values: bool = True, taped: bool = False) -> Run:
        roles = self.side.roles
        # Without values, only the accesses of buffers that are written can matter.
        outputs = {each.buffer for name, each in self.side.tensors.items() if name in roles.written}
        logged = frozenset(name for name, each in self.side.tensors.items() if each.buffer in outputs)
        plan = roles.plan(with_values=with_values, only=None if with_values else logged)
        self.tape = [] if taped else None
        try:
            job = Job(roles.trace, plan, self.held(self.side.arguments, self.pointer), self.side.grid, self._programs())
            self.doubt = execute(job, self.machine, self.memory, budget, self.tape)
        except KernelError as error:
            self.error = error
        return self

    def _programs(self) -> Array | None:
        """Where all programs do the same, two show as much as any number, unless they add up by atomics."""
        roles, grid = self.side.roles, self.side.grid
        are_alike = not any(isinstance(each, ProgramId) for each in roles.plan(with_values=True).needed)
        if are_alike and len(grid) == 1 and grid[0] > 2 and not any(each.combine for each in roles.trace.accesses):
            return np.arange(2)[None]
        return None

    def held(self, arguments: Mapping[str, HostValue], pointer: Callable[[str, Tensor], Tile]) -> dict[str, Held]:
        found: dict[str, Held] = {}
        for name, argument in arguments.items():
            value = self.problem.value(argument)
            if isinstance(value, Tensor):
                found[name] = pointer(name, value)
            elif isinstance(value, Scalar) or (isinstance(value, str) and name in self.side.roles.types):
                found[name] = self.machine.formats.get(str(value), str(value))
            elif isinstance(value, int | float) and name not in self.side.roles.fixed:
                found[name] = self.machine.argument(value)
            elif isinstance(value, list | tuple):
                found[name] = tuple(map(self.problem.value, value))
            elif value is None or isinstance(value, int | float | str):
                found[name] = value
        return found

    def pointer(self, name: str, tensor: Tensor) -> Tile:
        region = self.region(tensor.buffer)
        start = region.start + self.problem.numbers(tensor.offset)
        return Tile(np.array([start]), self.machine.pointer_to(region.format))

    def format_of(self, buffer: Buffer) -> Format:
        while isinstance(buffer.type, Buffer):
            buffer = buffer.type
        if scalar := buffer.type or self.problem.types.get(buffer.key):
            return self.machine.formats[str(scalar)]
        spread = self.problem.spreads.get(buffer.root.key)
        if spread is None or spread.reals:
            return self.machine.single
        return self.machine.truth if spread.use == "switch" else self.machine.integer

    def region(self, buffer: Buffer) -> Region:
        if buffer not in self.regions:
            format = self.format_of(buffer)
            region = self.regions[buffer] = self.memory.add(format, self.first_contents(buffer, format))
            self._prepare(buffer, region)
        return self.regions[buffer]

    def first_contents(self, buffer: Buffer, format: Format) -> Callable[[Array], Array]:
        key, spread = buffer.root.key, self.problem.spreads.get(buffer.root.key)
        if buffer.state == "filled" or (buffer.state == "empty" and not buffer.patches):
            fill = buffer.fill if buffer.state == "filled" else self._empty_as
            fill = fill if format.floating or math.isfinite(fill) else _GARBAGE
            return lambda offsets: np.full(offsets.shape, fill)
        if spread and spread.reals:
            low, high = spread.reals
            return lambda offsets: low + noise(offsets, key) * (high - low)
        if spread:
            return lambda offsets: contents.whole_numbers(key, offsets, spread)
        return lambda offsets: contents.numbers(key, offsets, self.problem.data, format)

    def _prepare(self, buffer: Buffer, region: Region) -> None:
        """What host code writes into a buffer."""
        if buffer.summed:
            summed, axes = buffer.summed
            self._put(region, self.problem.offsets(buffer.whole), self.values(summed).sum(axes, dtype=np.float64))
        for part, source, scale, shift in buffer.patches:
            offsets = self.problem.offsets(part)
            values = self.values(source) if source else np.zeros(())
            if source and values.shape != offsets.shape[offsets.ndim - values.ndim :]:
                # The launcher does not show the source's own shape.
                values = self.region(source.buffer).contents(np.arange(offsets.size)).reshape(offsets.shape)
            self._put(region, offsets, values if (scale, shift) == (1, 0) else values * scale + shift)
        if (poisoned := self._poisoned.get(buffer.key)) is not None:
            self._put(region, poisoned, np.array(math.nan))

    def _put(self, region: Region, offsets: Array, values: Array) -> None:
        with np.errstate(all="ignore"):
            region.reach(int(offsets.max(initial=0)) + 1)[offsets] = region.format.holding(np.asarray(values))

    def values(self, tensor: Tensor) -> Array:
        offsets = self.problem.offsets(tensor)
        values: Array = self.region(tensor.buffer).reach(int(offsets.max(initial=0)) + 1)[offsets]
        return values

    @property
    def outputs(self) -> list[Buffer]:
        """The buffers that it can write."""
        written = self.side.roles.written
        return list(dict.fromkeys(each.buffer for name, each in self.side.tensors.items() if name in written))

    @property
    def written(self) -> int:
        """How many elements it has stored, each as often as it did."""
        return sum(len(touch.offsets) for region in self.memory.regions for touch in region.writes)

    @property
    def tolerance(self) -> float:
        """A result is no more exact than the narrowest type that it has passed through."""
        touched = (each.format.tolerance for each in self.memory.regions if each.reads or each.writes)
        return max(self.memory.coarsest, self.machine.single.tolerance, *touched)
