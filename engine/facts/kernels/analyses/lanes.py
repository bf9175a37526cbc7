"""Follows one axis of a tile back to the loads that it runs along."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecheck.dsl.values import Unknown
from rulecheck.dsl.vocabulary import fact_of

from ..graph.nodes import Axis, Trace, Value
from ..graph.values import Dot, Opaque, Reduce, Scan, View
from ..numbers.terms import MOVING, Term, lane


class Edge(NamedTuple):
    axis: Axis
    # "merged" or "split", where a reshape has regrouped the axis.
    regrouped: str | None = None

    @property
    def overhang(self) -> Term:
        """A lane is past the edge when `lane + overhang >= 0`."""
        assert self.axis.extent is not None
        return self.axis.offset - self.axis.extent

    @property
    def is_masked(self) -> bool:
        """Whether a load's mask draws it, and no descriptor."""
        return self.axis.access.descriptor is None

    @property
    def premises(self) -> tuple[Term, ...]:
        """What holds wherever it exists. A mask is often used only in the branch for ragged sizes."""
        return tuple(guard.term for guard in self.axis.at.guards) if self.is_masked else ()


def sources_of(value: Value, axis: int) -> Iterator[tuple[Value, int]]:
    """The operands, with their axes, that an axis of the value runs along."""
    operands = value.operands
    if isinstance(value, View):
        sources = value.sources[axis] if -axis <= len(value.sources) else ()
        yield from ((operands[0], source) for source in sources)
    elif isinstance(value, Reduce):
        kept = [each for each in range(-operands[0].rank, 0) if value.keep_dims or each not in value.axes]
        if -axis <= len(kept):
            yield operands[0], kept[axis]
    elif isinstance(value, Dot):
        yield from ((each, axis) for each, skipped in zip(operands, (-1, -2), strict=True) if axis != skipped)
    elif value.access:
        if (indices := value.access.indices) and -axis > (trailing := value.rank - indices.rank):
            yield indices, axis + trailing
    elif isinstance(value, Opaque | Scan):
        shift = operands[0].rank - value.rank
        yield from ((each, axis - shift) for each in operands if axis - shift < 0)
    else:
        yield from ((each, axis) for each in (*operands, *filter(None, [value.update])))


def own_axis(load: Value, axis: int) -> Axis | None:
    access = load.access
    if access is None or access.descriptor is None or (access.indices and -axis >= len(access.descriptor.block)):
        return None
    return next((each for each in access.axes if each.position == len(access.descriptor.block) + axis), None)


def bounded_axes(load: Value, axis: int) -> list[Axis]:
    """Where a load stands against each limit along an axis: its descriptor's extent, or the bounds in its mask."""
    access = load.access
    if access is None or access.mask is None or isinstance(load.extents, Unknown):
        return [*filter(None, [own_axis(load, axis)])]
    block, found = load.extent(axis), []
    for margin in _required_margins(access.mask.term):
        room = margin + lane(axis) + 1
        if block is not None and not any(atom.kind == "lane" for atom in room.atoms):
            taken = (piece for piece in (room * -1).pieces() if piece.is_nonnegative)
            offset = sum((each for each in taken if _moves(each) or each.remainder(block) == 0), Term.of(0))
            found.append(Axis(access.at, access, load.rank + axis, offset, room + offset, block))
    return found


def masked_axes(trace: Trace) -> list[Axis]:
    """The bounds in the masks of all loads."""
    loads = [each for each in trace.values if each.access and each.access.mask and each.is_tile]
    return [own for load in loads for axis in range(-load.rank, 0) for own in bounded_axes(load, axis)]


def _required_margins(mask: Term) -> list[Term]:
    """What must not be negative for a mask to hold: the comparisons that are a factor of it."""
    products = list(mask.monomials) or [()]
    factors = (atom for atom in products[0] if all(atom in product for product in products))
    return [atom.operands[0] for atom in factors if atom.kind == "nonnegative"]


def _moves(term: Term) -> bool:
    return any(atom.kind in MOVING for atom in term.atoms)


def loads_along(value: Value, axis: int) -> Iterator[tuple[Value, int, str | None]]:
    """Each load with its own axis, and how a reshape on the way regrouped that."""
    seen = set()
    pending: list[tuple[Value, int, str | None]] = [(value, axis, None)]
    while pending:
        value, axis, regrouped = state = pending.pop()
        if state in seen or value.extent(axis) is None:
            continue
        seen.add(state)
        if value.kind == "load":
            yield state
        if isinstance(value, View) and -axis <= len(value.sources) and (sources := value.sources[axis]):
            regrouped = "split" if value.sources.count(sources) > 1 else "merged" if len(sources) > 1 else regrouped
        pending += [(*source, regrouped) for source in sources_of(value, axis)][::-1]


@fact_of(Value)
def runs_along(value: Value, axis: int) -> list[Axis]:
    """The axes of descriptor loads that one of its own axes is computed from, lane for lane."""
    loads = loads_along(value, axis % value.rank - value.rank) if value.rank else ()
    return [own for load, along, regrouped in loads if not regrouped and (own := own_axis(load, along))]


def edges(value: Value, axis: int) -> list[Edge]:
    """The tensor edges that the axis can overhang."""
    loads = loads_along(value, axis)
    found = (Edge(own, regrouped) for load, along, regrouped in loads for own in bounded_axes(load, along))
    return distinct([edge for edge in found if edge.axis.can_overhang])


def distinct(found: list[Edge]) -> list[Edge]:
    kept: dict[tuple[Term, ...], Edge] = {}
    for edge in found:
        kept.setdefault((edge.overhang, *edge.premises), edge)
    return list(kept.values())
