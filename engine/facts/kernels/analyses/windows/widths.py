"""Which indices are wider than 32 bits, and which are so only for the sake of pointer arithmetic."""

from __future__ import annotations

from collections.abc import Callable

from ...graph.nodes import Access, Trace, Value, cone
from ...graph.values import Cast, Counter


def widenings_for(accesses: list[Access], trace: Trace) -> list[Value]:
    """The conversions to 64 bits that nothing but the addresses and masks of these accesses needs."""
    others = [each for access in trace.accesses if access not in accesses for each in _inputs(access)]
    results = [access.value for access in trace.accesses if access.writes and access.value]
    needed = set(_sources([*others, *results], lambda value: value.access not in accesses))
    indices = _sources([each for access in accesses for each in _inputs(access)])
    return [each for each in indices if _is_widening(each) and each not in needed]


def may_be_wide(values: list[Value], widenings: list[Value]) -> bool:
    """Once the `widenings` are gone. Loaded numbers may have any width."""
    stated = (each for each in _sources(values) if each.kind in ("cast", "parameter", "load") and each not in widenings)
    return any(each.kind == "load" or (each.dtype.known is not None and each.dtype.known.bits > 32) for each in stated)


def _inputs(access: Access) -> list[Value]:
    return [*access.address, *filter(None, [access.mask])]


def _sources(roots: list[Value], enter: Callable[[Value], bool] = lambda each: each.kind != "load") -> list[Value]:
    """What the roots are computed from, the bounds of loops included."""
    found = list(cone(roots, enter))
    loops = dict.fromkeys(each.loop for each in found if isinstance(each, Counter))
    bounds = [each for loop in loops for each in loop.controls if each not in found]
    return _sources([*roots, *bounds], enter) if bounds else found


def _is_widening(value: Value) -> bool:
    """A conversion of a computed 32-bit whole number to a wider one, written as its method."""
    if not isinstance(value, Cast) or value.at.callers or not (value.operation and value.operation.receiver):
        return False
    before, after = value.operands[0].dtype.known, value.dtype.known
    if before is None or after is None or any(each.kind == "load" for each in value.origins):
        return False
    return before.rank == (False, 32) and after.rank == (False, 64)
