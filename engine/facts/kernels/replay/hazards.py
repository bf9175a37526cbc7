"""What one problem's log shows with no comparison of results: holes, programs that meet, and memory that should not
matter."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rulecheck.dsl import limits

from ..graph.values import Load
from ..launches.tensors import Buffer, Tensor
from ..numbers.terms import ONE, Term
from .describing import observed
from .executor import OverBudgetError
from .influence import influence, reads
from .memory import offsets_of
from .observations import Observation
from .outcomes import Meeting, Result, described, end_of, meetings, returned_view
from .runs import Run
from .tiles import Array
from .watching import Watch


def _to_be_filled(watch: Watch, buffer: Buffer) -> Tensor | None:
    """The part of a buffer that this launch alone is there to write."""
    run, returned = watch.ours, returned_view(watch.ours, buffer)
    if buffer.launches > 1:
        return None
    if buffer.is_fresh and buffer.state == "empty":
        is_workspace = run.region(buffer).reads and returned is None and run.side.call.returned
        return None if is_workspace else returned if returned and returned.buffer is buffer else buffer.whole
    return described(run, buffer) if buffer.state == "supplied" and not buffer.patches and not watch.theirs else None


def unwritten(watch: Watch) -> Iterator[Observation]:
    run, side = watch.ours, watch.ours.side
    for buffer in run.outputs if not run.error else ():
        names, view, other = side.names_of(buffer), _to_be_filled(watch, buffer), watch.counterpart(buffer)
        theirs = watch.theirs.region(other).writes if watch.theirs and other else []
        is_unconditional = any(each.writes and not each.at.guards for n in names for each in side.roles.accesses[n])
        if view is None or not (run.region(buffer).writes or is_unconditional or theirs):
            continue
        size, written = run.problem.numbers(view.count), len(offsets_of(run.region(buffer).writes))
        # With fewer writes than elements, a huge tensor has a hole near its start.
        is_clipped = written < limits.REPLAY_ELEMENTS < size and view.is_packed
        view = view.view([Term.of(written + 1)], [ONE]) if is_clipped else view
        result = Result(run, buffer, view)
        is_missed = result.writes == 0
        is_rounded_up = buffer.is_fresh and any(each.uses("ceil") or each.uses("power_of_two") for each in view.shape)
        if is_rounded_up or any(map(side.roles.is_steered, names)):
            is_missed &= np.isin(run.problem.offsets(view), offsets_of(theirs))
        if is_missed.any():
            seen = observed("unwritten", result, None, is_missed)
            yield replace(seen, count=size - written) if is_clipped else seen


def races(watch: Watch, *, is_launched: bool) -> Iterator[Observation]:
    run, roles = watch.ours, watch.ours.side.roles
    # Programs that wait for each other's atomics order their own accesses.
    for buffer in run.outputs if not run.error and not roles.plan(with_values=True).takes_turns else ():
        found = _meetings(watch, buffer)
        if not found:
            continue
        is_steered = any(each in roles.steered for name in run.side.names_of(buffer) for each in roles.accesses[name])
        other = watch.counterpart(buffer)
        is_inherited = watch.theirs and other and any(e.kind != "same" for e in meetings(watch.theirs.region(other)))
        is_made_up = not is_launched or any(each.uses("input") for each in run.side.sizes)
        if (is_steered and (is_inherited or not watch.theirs)) or (is_inherited and is_made_up):
            # The problem may be one that no caller would pose.
            continue
        first, result = found[0], Result(run, buffer, None, end_of(run.region(buffer)))
        seen = observed(first.kind, result, None, None, offset=int(first.offsets[0]), count=len(set(first.offsets)))
        yield replace(seen, node=first.write, other=first.other, programs=list(first.programs))


def _meetings(watch: Watch, buffer: Buffer) -> list[Meeting]:
    found = meetings(watch.ours.region(buffer))
    if found and not watch.with_values:
        with suppress(OverBudgetError):
            valued = Run(watch.problem, watch.problem.ours, watch.machines.rounding).go(watch.budget)
            return found if valued.error else meetings(valued.region(buffer))
    return found


def on_empty_memory(watch: Watch) -> Iterator[Observation]:
    regions = watch.ours.regions
    read = [each for each, region in regions.items() if each.is_fresh and each.state == "empty" and region.reads]
    is_left_empty = watch.theirs is None or all(each.launches == 1 for each in read)
    if read and is_left_empty and watch.has_values:
        for seen in watch.against_itself("empty", watch.run(watch.ours.side, empty_as=0.0)):
            yield replace(seen, other=regions[read[0]].reads[0].access)


def _let_through(run: Run) -> dict[str, Array]:
    """By the keys of buffers: the elements whose values can reach a result."""
    if not run.tape:
        return {buffer.key: offsets_of(region.reads) for buffer, region in run.regions.items()}
    found = reads(run, list(influence(run, lambda entry: entry.touched)))
    return {
        buffer.key: np.concatenate([np.zeros(0, int), *(each.offsets for each in found if each.buffer is buffer)])
        for buffer in run.regions
    }


def on_unread_memory(watch: Watch) -> Iterator[Observation]:
    if watch.theirs is None or not watch.has_values:
        return
    passed, poisoned, loads = _let_through(watch.theirs), {}, []
    for buffer, region in watch.ours.regions.items():
        if region.reads and region.format.floating and not region.writes and buffer.key in passed:
            size = len(region.cells)
            is_unread = np.zeros(size + 1, bool)
            is_unread[offsets_of(region.reads).clip(-1, size)] = True
            is_unread[passed[buffer.key].clip(-1, size)] = False
            if is_unread[:size].any():
                poisoned[buffer.key] = np.flatnonzero(is_unread[:size])
                loads.append(region.reads[0].access)
    if not poisoned:
        return
    run = watch.run(watch.ours.side, poisoned=poisoned, taped=True)
    for seen in watch.against_itself("unread", run):
        carrying = influence(
            run,
            lambda entry: entry.touched & np.isnan(entry.result.lanes),
            stops_at=lambda tile: ~np.isnan(tile.lanes),
        )
        yield replace(
            seen, other=next((each.step.access for each, _ in carrying if isinstance(each.step, Load)), loads[0])
        )
