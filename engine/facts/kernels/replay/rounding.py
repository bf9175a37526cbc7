"""Tells a wrong result from one that is only rounded in another way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .memory import offsets_of
from .outcomes import Result, differing, meetings
from .runs import Run
from .tiles import Array

# A rounding error counts only if it is this many tolerances, in this share of the elements.
_GROSS_ERROR, _GROSS_SHARE = 8, 0.05
# Above this tolerance, rounding could hide a mistake.
_COARSE = 0.01


def wrong_elements(got: Result, expected: Result, unrounded: Callable[[Run], Run]) -> Array:
    """A difference counts if it is still there without rounding, or if rounding alone makes it gross."""
    run = expected.run
    tolerance, is_ordinary = run.tolerance, run.problem.data.kind == "ordinary"
    is_off = differing(got, expected, tolerance)
    if not is_off.any() and (tolerance < _COARSE or not is_ordinary):
        return is_off
    is_sure = ~contested(expected)
    truth = replace(expected, run=unrounded(run))
    is_still_off: Array = is_sure & differing(replace(got, run=unrounded(got.run)), truth, run.machine.single.tolerance)
    if (is_plainly_off := is_still_off & is_off).any():
        return np.asarray(is_plainly_off)
    if is_still_off.any() and tolerance >= _COARSE:
        return is_still_off
    is_gross: Array = is_sure & is_off & differing(got, truth, _GROSS_ERROR * tolerance)
    is_gross &= ~differing(expected, truth, tolerance)
    overflows = (is_gross & ~np.isfinite(got.values.reshape(is_gross.shape))).any()
    is_widespread = is_gross.sum() > _GROSS_SHARE * (expected.writes > 0).sum()
    counts = overflows or (is_ordinary and is_widespread and expected.region.format.floating)
    return is_gross if counts else np.zeros_like(is_gross)


def contested(expected: Result) -> Array:
    """The elements that are left to chance, since the data, or the original itself, sends two writes there."""
    side, region = expected.run.side, expected.region
    roles, names = side.roles, side.names_of(expected.buffer)
    if expected.offsets is None or (side is not expected.run.problem.theirs and not any(map(roles.is_steered, names))):
        return np.zeros(expected.values.shape, bool)
    found = [np.zeros(0, int), *(each.offsets for each in meetings(region) if each.kind == "write")]
    if not region.reads and any(not roles.steered.isdisjoint(roles.accesses[name]) for name in names):
        for access in {each.access for each in region.writes if not each.access.combine}:
            own = offsets_of([each for each in region.writes if each.access is access])
            offsets, counts = np.unique(own, return_counts=True)
            found.append(offsets[counts > 1])
    return np.isin(expected.offsets, np.concatenate(found))
