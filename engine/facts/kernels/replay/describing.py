"""Turns what a run shows into an observation: the problem, the element, and where the kernels part."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..graph.nodes import Access
from ..launches.tensors import Buffer
from ..numbers.terms import Term
from .influence import Read, behind, first_unlike, reads
from .memory import offsets_of, programs_of
from .observations import Details, Observation, Parting, Seen, Setting
from .outcomes import Result, index_of
from .runs import Run
from .tiles import Array

_LARGEST_PICTURE = (48, 96)


def setting_of(run: Run) -> Setting:
    side, problem, roles = run.side, run.problem, run.side.roles
    given = {}
    for name, argument in side.arguments.items():
        value = problem.value(argument)
        is_size = (
            name in roles.wholes and name not in roles.strides and (name in roles.tiles or isinstance(argument, Term))
        )
        if name in roles.used and (is_size or name in roles.flags or (name in roles.optional and value is None)):
            given[name] = value
    padded = {atom.ref for atom, number in problem.numbers.given.items() if atom.kind == "padding" and number}
    names = [name for name, each in side.tensors.items() if each.buffer.key in padded]
    return Setting(given, list(side.grid), problem.data.kind, names)


def _name_of(run: Run, buffer: Buffer) -> str | None:
    names = run.side.names_of(buffer) or [name for name, each in run.side.tensors.items() if each.buffer is buffer]
    written = (name for name in names if name in run.side.roles.written)
    return next(written, names[0] if names else None)


def element_at(run: Run, buffer: Buffer, offset: int) -> str:
    name = _name_of(run, buffer)
    tensor = run.side.tensors[name] if name else buffer.whole
    return f"{name or buffer.key}{index_of(run, tensor, offset)}"


def _store_of(result: Result, offset: int | None) -> Access | None:
    """The last store of an element, or else any store of its tensor."""
    writes, side = result.region.writes, result.run.side
    stores = (each for name in side.names_of(result.buffer) for each in side.roles.accesses[name] if each.writes)
    last = (each.access for each in reversed(writes) if (each.offsets == offset).any())
    return next(last, writes[-1].access if writes else next(stores, None))


def _rounded(result: Result, position: int | None) -> float | None:
    if position is None or not result.writes.flat[position]:
        return None
    value = float(result.values.flat[position])
    return (
        value if not np.isfinite(value) else int(value) if not result.region.format.floating else float(f"{value:.5g}")
    )


def observed(
    kind: Seen,
    got: Result,
    expected: Result | None,
    is_marked: Array | None,
    *,
    offset: int | None = None,
    count: int = 0,
    retaped: Callable[[Run], Run] | None = None,
) -> Observation:
    """About the first marked element, or the one at `offset`."""
    run, buffer = got.run, got.buffer
    first = None if is_marked is None else int(is_marked.argmax())
    named = got if _name_of(run, buffer) or expected is None else expected
    offset = offset if first is None or got.offsets is None else int(got.offsets.flat[first])
    their_offset = (
        None if not expected or expected.offsets is None or first is None else int(expected.offsets.flat[first])
    )
    name = _name_of(named.run, named.buffer)
    if offset is None:
        element = f"returned_{name}{[int(each) for each in np.unravel_index(first or 0, got.values.shape)]}"
    else:
        element = element_at(named.run, named.buffer, offset)

    def parting() -> Parting | None:
        if not (retaped and expected and kind == "value" and offset is not None and their_offset is not None):
            return None
        return _parting(retaped(run), buffer, offset, retaped(expected.run), expected.buffer, their_offset)

    return Observation(
        kind,
        setting_of(run),
        _store_of(got, offset),
        name,
        element,
        count if is_marked is None else int(is_marked.sum()),
        _rounded(got, first),
        _rounded(expected, first) if expected else None,
        other=_store_of(expected, their_offset) if expected else None,
        origin="fresh" if buffer.is_fresh else "supplied",
        details=Details(parting, lambda: _picture(got, expected, is_marked)),
    )


def _only_in(ours: list[Read], theirs: list[Read], shared: set[str]) -> list[Read]:
    found = []
    for each in (each for each in ours if each.buffer.key in shared):
        others = [other.offsets for other in theirs if other.buffer.key == each.buffer.key]
        own = np.setdiff1d(each.offsets, np.concatenate(others)) if others else each.offsets
        found += [each._replace(offsets=own)] if len(own) else []
    return found


def _parting(
    ours: Run, buffer: Buffer, offset: int, theirs: Run, their_buffer: Buffer, their_offset: int
) -> Parting | None:
    their_lanes = behind(theirs, their_buffer, their_offset)
    own, others = reads(ours, behind(ours, buffer, offset)), reads(theirs, their_lanes)
    shared = {each.key for each in ours.regions} & {each.key for each in theirs.regions}
    surplus, lacking = _only_in(own, others, shared), _only_in(others, own, shared)
    extra = surplus[0] if surplus else None
    lacked = next(
        (each for each in lacking if extra and each.buffer.key == extra.buffer.key), lacking[0] if lacking else None
    )
    if not (extra or lacked):
        step = first_unlike(ours, buffer, offset, their_lanes)
        return Parting(step) if step else None
    sibling = next((each.load for each in own if lacked and each.buffer.key == lacked.buffer.key), None)
    return Parting(
        extra.load if extra else sibling,
        extra and element_at(ours, extra.buffer, int(extra.offsets[0])),
        lacked and lacked.load,
        lacked and element_at(theirs, lacked.buffer, int(lacked.offsets[0])),
    )


def _picture(got: Result, expected: Result | None, is_marked: Array | None) -> list[str]:
    run, region = got.run, got.region
    marks = np.where(got.writes > 0, ".", " ")
    if got.offsets is not None:
        plain = [each for each in region.writes if not each.access.combine]
        pairs = np.unique(np.stack([offsets_of(plain), programs_of(plain)]), axis=1)[0]
        marks[np.isin(got.offsets, pairs[1:][pairs[1:] == pairs[:-1]])] = "2"
    if is_marked is not None:
        marks = np.where(is_marked.reshape(marks.shape), np.where(got.writes > 0, "x", "-"), marks)
    if got.view is None:
        offsets = run.problem.offsets(got.buffer.whole)
        marks = np.append(marks, " ")[offsets.clip(0, len(marks))]
    marks = marks.squeeze()
    rows = marks.reshape(-1, marks.shape[-1] if marks.ndim else 1)
    return ["".join(row) for row in rows[: _LARGEST_PICTURE[0], : _LARGEST_PICTURE[1]]]
