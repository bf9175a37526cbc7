"""Reads the log of a run: what it left in memory, what it never wrote, and where its programs met."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulecheck.dsl import limits

from ..graph.nodes import Access
from ..launches.tensors import Buffer, Tensor
from .calls import by_name, in_terms_of
from .memory import Region, offsets_of, programs_of
from .observations import Seen
from .runs import Run
from .tiles import Array


def returned_view(run: Run, buffer: Buffer) -> Tensor | None:
    """What the launcher returns of a buffer that it made."""

    def comes_from(tensor: Tensor | None) -> bool:
        return tensor is not None and (
            tensor.buffer is buffer or comes_from(tensor.buffer.source if tensor.buffer.source is not tensor else None)
        )

    found = [each for each in run.side.call.returned if comes_from(each)]
    return found[0] if len(found) == 1 and buffer.state != "supplied" else None


@dataclass(eq=False)
class Result:
    """What a run left in one buffer: as the tensor `view`, or with none as plain memory of this `size`."""

    run: Run
    buffer: Buffer
    view: Tensor | None
    size: int = 0

    @cached_property
    def region(self) -> Region:
        return self.run.region(self.buffer)

    @cached_property
    def values(self) -> Array:
        return (self.run.values(self.view) if self.view else self.region.reach(self.size)).astype(np.float64)

    @cached_property
    def offsets(self) -> Array | None:
        """Where each element lies in the buffer. None where the launcher computes the result from it."""
        if self.view is None:
            return np.arange(self.size)
        return self.run.problem.offsets(self.view) if self.view.buffer is self.buffer else None

    @cached_property
    def writes(self) -> Array:
        """How often each element is written."""
        if self.offsets is None:
            return np.ones(self.values.shape, int)
        size = int(self.offsets.max(initial=0)) + 1
        written = offsets_of(self.region.writes)
        counts: Array = np.bincount(written[(written >= 0) & (written < size)], minlength=size)[self.offsets]
        return counts

    @cached_property
    def strays(self) -> Array:
        """What is written outside the buffer."""
        written = offsets_of(self.region.writes)
        size = self.size if self.view is None else int(self.run.problem.offsets(self.buffer.whole).max(initial=0)) + 1
        return written[(written < 0) | (written >= size)]


def end_of(region: Region) -> int:
    written = offsets_of(region.writes)
    return int(written[written < limits.REPLAY_ELEMENTS].max(initial=0)) + 1


def counterparts(ours: Run, theirs: Run) -> list[tuple[Buffer, Buffer]]:
    """Each buffer that either run can write, with the other's buffer for the same result."""
    sides = [{each.buffer.key: each.buffer for each in run.side.tensors.values()} for run in (ours, theirs)]
    pairs = []
    unpaired: list[list[Buffer]] = [[], []]
    for position, run in enumerate((ours, theirs)):
        for buffer in run.outputs:
            other = sides[1 - position].get(buffer.key) or (buffer if buffer.state == "supplied" else None)
            if other is None:
                unpaired[position].append(buffer)
            else:
                pairs.append((other, buffer) if position else (buffer, other))
    spare = [each for key, each in sides[0].items() if key not in sides[1] and each.state != "supplied"]
    for buffer in unpaired[1]:
        view = returned_view(theirs, buffer)
        place = theirs.side.call.returned.index(view) if view else None
        returned = (
            each for each in spare if (own := returned_view(ours, each)) and ours.side.call.returned.index(own) == place
        )
        names = by_name(theirs.side.names_of(buffer), list(ours.side.tensors)).values()
        named = (ours.side.tensors[name].buffer for name in names if ours.side.tensors[name].buffer in spare)
        other = next(returned, None) or next(named, None) or next((each for each in spare if each in unpaired[0]), None)
        spare = [each for each in spare if each is not other]
        if other or view or not theirs.side.call.returned:
            pairs.append((other or buffer, buffer))
    return list({(ours.key, theirs.key): (ours, theirs) for ours, theirs in pairs}.values())


def _is_summed(buffer: Buffer) -> bool:
    source = buffer.source.buffer if buffer.source else buffer
    return buffer.summed is not None or (source is not buffer and _is_summed(source))


def results(ours: Run, own: Buffer, theirs: Run, other: Buffer) -> tuple[Result, Result]:
    """In one form, so that they can be compared element by element."""
    views = returned_view(ours, own), returned_view(theirs, other)
    are_copies = all(each and each.buffer is not each.buffer.root and not _is_summed(each.buffer) for each in views)
    if None in views or (are_copies and own.key == other.key):
        views = (own.whole, other.whole) if own.key != other.key or own.is_fresh else (None, None)
    size = max(end_of(ours.region(own)), end_of(theirs.region(other)))
    return Result(ours, own, views[0], size), Result(theirs, other, views[1], size)


def differing(got: Result, expected: Result, tolerance: float) -> Array:
    """Where the first is wrong. Where the second has no number, anything is right, unless it is left unwritten."""
    values, wanted = got.values.reshape(expected.values.shape), expected.values
    is_written, is_wanted = got.writes.reshape(wanted.shape) > 0, expected.writes > 0
    sizes = abs(wanted[is_wanted & np.isfinite(wanted)])
    margin = tolerance * (abs(wanted) + (sizes.mean() if len(sizes) else 0)) if expected.region.format.floating else 0
    with np.errstate(all="ignore"):
        is_wrong = ~((values == wanted) | (abs(values - wanted) <= np.nan_to_num(margin, posinf=0))) & ~np.isnan(wanted)
    if expected.buffer.state == "empty" and not expected.buffer.patches:
        is_wrong |= is_written != is_wanted
    result: Array = is_wrong
    return result


class Meeting(NamedTuple):
    """Two programs at one element."""

    kind: Seen
    offsets: Array
    programs: tuple[int, int]
    write: Access
    other: Access


def meetings(region: Region) -> list[Meeting]:
    """The gravest kinds first: a `read` of another's write, a `write` of another value, and one of the `same`."""
    plain = [each for each in region.writes if not each.access.combine]
    written, writers = offsets_of(plain), programs_of(plain)
    if not len(written) or written.min() < 0 or written.max() >= 16 * limits.REPLAY_ELEMENTS:
        return []
    owners = np.full(int(written.max()) + 2, -1, np.int32)
    owners[written] = writers
    is_shared = owners[written] != writers
    # Where two programs write, each reads another's.
    rivals = owners.copy()
    rivals[written[is_shared]] = writers[is_shared]
    found = []

    def writer_of(offset: int, program: int) -> Access:
        return next(
            each.access for each in reversed(plain) if ((each.offsets == offset) & (each.programs == program)).any()
        )

    for touch in (*region.reads, *(each for each in region.writes if each.access.combine)):
        places, readers = touch.offsets.clip(-1, len(owners) - 1), touch.programs
        others = np.where(owners[places] == readers, rivals[places], owners[places])
        if (meets := (others >= 0) & (others != readers)).any():
            first = int(meets.argmax())
            write = writer_of(touch.offsets[first], others[first])
            found.append(
                Meeting("read", touch.offsets[meets], (int(others[first]), int(readers[first])), write, touch.access)
            )
            break
    if is_shared.any():
        kind: Seen = "same"
        chosen = np.flatnonzero(is_shared)
        if all(each.values is not None for each in plain):
            values = np.concatenate([each.values for each in plain]).astype(np.float64)
            # Each program's last word on each element.
            _, last = np.unique((written * (int(writers.max()) + 1) + writers)[::-1], return_index=True)
            last = len(written) - 1 - last
            left = region.reach(len(owners))[written[last]].astype(np.float64)
            if (disagree := ~np.isclose(values[last], left, rtol=1e-3, atol=0, equal_nan=True)).any():
                kind, chosen = "write", last[disagree]
        offset, program = written[chosen[0]], int(writers[chosen[0]])
        other = int(writers[(written == offset) & (writers != program)][-1])
        found.append(
            Meeting(kind, written[chosen], (program, other), writer_of(offset, program), writer_of(offset, other))
        )
    return found


def described(run: Run, buffer: Buffer) -> Tensor | None:
    """A buffer as the kernel's own stores describe it."""
    for name in run.side.names_of(buffer):
        for access in run.side.roles.accesses[name]:
            view = access.descriptor
            if (
                access.writes
                and view
                and view.is_known
                and view.base.kind == "parameter"
                and len(view.shape) == len(view.strides)
            ):
                found = (in_terms_of(each, run.side.arguments) for each in (*view.shape, *view.strides))
                terms, rank = [each for each in found if each is not None], len(view.shape)
                if len(terms) == 2 * rank:
                    return run.side.tensors[name].view(terms[:rank], terms[rank:])
    return None


def index_of(run: Run, tensor: Tensor, offset: int) -> list[int]:
    """The index of the element at an offset. Past the tensor's edge, an index is as large as it has to be."""
    numbers = run.problem.numbers
    rest, index = offset - numbers(tensor.offset), [0] * len(tensor.shape)
    axes = [axis for axis in range(len(index)) if numbers(tensor.shape[axis]) > 1 or axis == 0]
    for axis in sorted(axes, key=lambda axis: -numbers(tensor.strides[axis])):
        if stride := numbers(tensor.strides[axis]):
            index[axis], rest = divmod(rest, stride)
    return [*(index[: axes[-1] + 1] if axes else ()), *([rest] if rest else ())]
