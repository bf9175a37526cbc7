"""Tensors of truth values. They have no element size to count a block in, so they must be passed as bytes."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph.nodes import Trace, Value
from ...launches.launch import Launch
from .formulas import NoWindowError


def needs_bytes(tensor: str, trace: Trace, launches: list[Launch]) -> bool:
    """Whether it holds truth values, or is tested as if it might. It has no window if bytes act otherwise."""
    types = [launch.type_of(tensor) for launch in launches]
    accesses = [each for each in trace.accesses if each.tensor == tensor]
    uses = [use for each in accesses if each.value and not each.writes for use in _uses(each.value, trace)]
    is_safe = "other" not in uses and not any(each.writes for each in accesses)
    if any(each and each.bits == 1 for each in types):
        if not is_safe:
            raise NoWindowError
        return True
    return is_safe and None in types and "test" in uses


def _uses(value: Value, trace: Trace) -> Iterator[str]:
    for user in (each for each in trace.values if value in each.operands):
        if user.kind == "view":
            yield from _uses(user, trace)
        elif user.kind == "cast":
            yield "test" if user.dtype.known and user.dtype.known.bits == 1 else "conversion"
        elif user.kind == "select":
            yield "other" if value in user.operands[1:] else "test"
        else:
            yield "test" if user.function in ("eq", "ne") and user.operands[1].constant == 0 else "other"
    if any(value in (each.mask, each.value if each.writes else None) for each in trace.accesses):
        yield "other"
