"""Splits an address into axes, each with a stride, an offset and a block, and its mask into bounds and a rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ...graph.nodes import Access, Descriptor, Shape, Value, cone, known
from ...graph.values import Opaque, Scan
from ...numbers.terms import ONE, ZERO, Atom, Term, compute, lane, symbol, truth
from ..lanes import loads_along
from .formulas import (
    NoWindowError,
    by_moving_factor,
    has_lanes,
    holds,
    is_fixed,
    length,
    loaded_tiles,
    subtracts,
    total,
    under,
    unrolled,
)


@dataclass(eq=False)
class Span:
    """Where an access lies along one axis of its tensor."""

    stride: Term
    offset: Term = ZERO
    block: Term = ONE
    # The tile's axis that runs along it, counted from the right. None where one index picks a slice.
    along: int | None = None
    # None where no mask gives it.
    extent: Term | None = None
    # Whether the offset is a tile of indices, one for each row.
    is_lookup: bool = False

    @property
    def position(self) -> Term:
        return self.offset if self.along is None or self.is_lookup else self.offset + lane(self.along)


@dataclass(eq=False)
class Address:
    """An access through a pointer, as a block of the tensor that one parameter points to."""

    access: Access
    tensor: str
    shape: Shape
    spans: list[Span] = field(default_factory=list)
    # What the mask demands beside the extents.
    rest: Term = ONE

    @property
    def lookup(self) -> Span | None:
        return next((span for span in self.spans if span.is_lookup), None)


def address_of(access: Access, is_named: Callable[[Term], bool]) -> Address:
    """`is_named` says whether the author has a name for a term, which marks it as one index."""
    if access.tensor is None or access.tensor not in access.at.trace.parameters or access.combine:
        raise NoWindowError
    shape, pointer, mask = _as_written(access)
    pointer, mask = (under(access.at.guards, each) for each in (pointer, mask))
    address = Address(access, access.tensor, shape)
    offset, mask, wrapped = _without_wrapping(access, pointer - symbol(access.tensor), mask)
    if not shape or offset.doubt is not None or mask.doubt is not None or access.tensor in offset.symbols:
        raise NoWindowError
    margins, address.rest = _factored(mask)
    margins += wrapped
    offset = _take_lanes(address, _take_lookup(address, offset), margins)
    _place_fixed(address, _take_slices(address, offset, is_named), margins)
    for margin in margins:
        if not _is_edge(address, margin) and not (address.lookup and _is_ignored(access, margin)):
            address.rest *= compute("nonnegative", margin)
    # Only the mask can stretch a load beyond its pointers.
    if not access.writes and access.value and access.value.extents != shape and address.rest == 1:
        raise NoWindowError
    return address


def _as_written(access: Access) -> tuple[Shape, Term, Term]:
    """The shape of the lanes, their addresses, and the mask."""
    if access.block_pointer is not None:
        return _of_block_pointer(access, access.block_pointer)
    pointer = access.offsets[0]
    if any(getattr(each, "purpose", None) == "pointer" for each in pointer.origins):
        raise NoWindowError
    if access.mask and any(each.kind == "constant" and each.constant is None for each in _sides(access.mask)):
        raise NoWindowError
    return known(pointer.extents), unrolled(pointer.term), unrolled(truth(access.mask.term)) if access.mask else ONE


def _sides(value: Value) -> Iterator[Value]:
    """What it may be, after branches."""
    return cone([value], lambda each: each.kind == "select")


def _of_block_pointer(access: Access, pointer: Descriptor) -> tuple[Shape, Term, Term]:
    padding = access.operation.roles.get("padding_option")
    lists = (pointer.shape, pointer.strides, pointer.block, pointer.offsets or ())
    if len({len(each) for each in lists}) != 1 or getattr(padding, "constant", None) == "nan":
        raise NoWindowError
    address, mask = pointer.base.term, ONE
    for axis, (extent, stride, block, offset) in enumerate(zip(*lists, strict=True), start=-len(pointer.block)):
        position = offset.term if block == 1 else offset.term + lane(axis)
        address += stride * position
        mask *= compute("nonnegative", extent - position - 1)
    return tuple(pointer.block), unrolled(address), unrolled(mask)


def _factored(mask: Term) -> tuple[list[Term], Term]:
    """The margins that must not be negative for the mask to hold, and its other factor."""
    products = list(mask.monomials) or [()]
    common = [a for a in dict.fromkeys(products[0]) if a.kind == "nonnegative" and all(a in each for each in products)]
    rest = total(Term({tuple(a for a in atoms if a not in common): n}) for atoms, n in mask.monomials.items())
    return [margin for atom in common for margin in _each_side(atom.operands[0])], rest


def _each_side(margin: Term) -> Iterator[Term]:
    """To be below the least of two numbers is to be below both."""
    for piece in margin.pieces():
        if piece.kind == "min" and not is_fixed(piece):
            for side in piece.operands:
                yield from _each_side(margin - piece + side)
            return
    yield margin


def _without_wrapping(access: Access, offset: Term, mask: Term) -> tuple[Term, Term, list[Term]]:
    """An index that is wrapped or clamped to stay inside is the plain one under a bound, if the lanes past that bound
    do not count."""
    plain: dict[Atom, Term] = {}
    margins = []
    for atom in offset.atoms:
        for index, extent in _kept_inside(atom):
            margin = extent - index - 1
            if atom not in plain and is_fixed(extent) and _is_ignored(access, margin):
                plain[atom] = index
                margins.append(margin)
    return offset.substitute(plain.get), mask.substitute(plain.get), margins


def _kept_inside(atom: Atom) -> list[tuple[Term, Term]]:
    """Each index and extent such that the atom is the index wherever that is below the extent."""
    match atom.kind, atom.operands:
        case "mod", (index, extent):
            return [(index, extent)]
        case "min", (left, right):
            return [(left, right + 1), (right, left + 1), (left, right), (right, left)]
        case "select", (test, index, _) if test.kind == "nonnegative":
            return [(index, test.operands[0] + index + 1)]
    return []


def _bounded_axis(margin: Term) -> int | None:
    """The tile's axis on whose lanes a margin is an upper bound."""
    axes = [atom.ref for atom in margin.atoms if atom.kind == "lane"]
    return axes[0] if len(axes) == 1 and not has_lanes(margin + lane(axes[0])) and not loaded_tiles(margin) else None


def _is_ignored(access: Access, margin: Term) -> bool:
    """Whether the lanes of a load that lie past a margin reach only lanes that no write keeps."""
    load, axis, trace = access.value, _bounded_axis(margin), access.at.trace
    if access.writes or load is None or axis is None:
        return False

    def axes_along(value: Value) -> list[int]:
        axes = range(-value.rank, 0)
        return [own for own in axes if (load, axis, None) in loads_along(value, own)]

    def is_reached(value: Value | None) -> bool:
        return value is not None and load in cone([value])

    if any(isinstance(each, Opaque | Scan) and is_reached(each) for each in trace.values):
        return False
    for value, axes in (each for operation in trace.operations for each in operation.reduced):
        if is_reached(value) and (not (own := axes_along(value)) or {*own} & {*known(axes)}):
            return False
    room = margin + lane(axis)
    for other in trace.accesses:
        if any(map(is_reached, [*other.address, other.mask])):
            return False
        if other.writes and other.value and is_reached(other.value):
            own, edges = axes_along(other.value), _write_margins(other)
            if not own or any(room - lane(each) not in edges for each in own):
                return False
    return True


def _write_margins(write: Access) -> list[Term]:
    if write.descriptor is None:
        return _factored(_as_written(write)[2])[0]
    rank = len(write.descriptor.block)
    return [a.extent - a.offset - lane(a.position - rank) - 1 for a in write.axes if a.extent is not None]


def _take_lookup(address: Address, offset: Term) -> Term:
    """Takes out the rows that are not consecutive: those that a tile of loaded or computed indices picks."""
    factors = by_moving_factor(offset)
    odd = [moving for moving, fixed in factors.items() if _is_irregular(moving, fixed)]
    if not odd:
        return offset
    loaded = [axis for axis in range(-len(address.shape), 0) if any(loads_along(address.access.offsets[0], axis))]
    axes = {*loaded, *(atom.ref for moving in odd for atom in moving.atoms if atom.kind == "lane")}
    stride = _shortest(factors[each] for each in odd)
    index, rest = offset.split(stride)
    if len(axes) != 1 or len(address.shape) != 2 or subtracts(stride) or stride == 1:
        raise NoWindowError
    lanes = {atom.ref for atom in index.atoms if atom.kind == "lane"}
    if not lanes <= axes or any(_is_irregular(*each) for each in by_moving_factor(rest).items()):
        raise NoWindowError
    address.spans.append(Span(stride, index, ONE, axes.pop(), is_lookup=True))
    return rest


def _is_irregular(moving: Term, fixed: Term) -> bool:
    """Whether a summand of an address varies along the tile, other than by steps forward."""
    return bool(loaded_tiles(moving)) or (has_lanes(moving) and (moving.kind != "lane" or subtracts(fixed)))


def _take_lanes(address: Address, offset: Term, margins: list[Term]) -> Term:
    """Takes out each axis of the tile, with the part of its offset that a bound on it shows."""
    for axis in range(-len(address.shape), 0):
        stride, offset = offset.split(lane(axis))
        if address.shape[axis] == 1 or (stride == 0 and address.lookup and address.lookup.along == axis):
            continue
        if stride == 0 or not is_fixed(stride) or subtracts(stride):
            raise NoWindowError
        span = Span(stride, ZERO, address.shape[axis], axis)
        starts = ((margin + lane(axis)) * -1 for margin in margins if _bounded_axis(margin) == axis)
        shown = (
            total(each for each in start.pieces() if not is_fixed(each) and holds(offset, each * stride))
            for start in starts
        )
        span.offset = max(shown, key=lambda each: len(each.monomials), default=ZERO)
        span.extent = next(_extents(span, margins), None)
        offset -= span.offset * stride
        address.spans.append(span)
    if has_lanes(offset) or not address.spans:
        raise NoWindowError
    return offset


def _extents(span: Span, margins: list[Term]) -> Iterator[Term]:
    if span.along is not None or not is_fixed(span.offset):
        yield from filter(is_fixed, (margin + span.position + 1 for margin in margins))


def _shortest(strides: Iterable[Term]) -> Term:
    return min((each * -1 if subtracts(each) else each for each in strides), key=length)


def _take_slices(address: Address, offset: Term, is_named: Callable[[Term], bool]) -> Term:
    """Gives each index that still moves to an axis of the tile that steps by its stride, or to an axis of its own."""
    while factors := by_moving_factor(offset):
        stride = _shortest(factors.values())
        if subtracts(stride):
            raise NoWindowError
        whole = offset.split(stride)[0]
        parts = (moving * sign for moving, fixed in factors.items() for sign in (1, -1) if fixed == stride * sign)
        index = whole if whole != 0 and stride.value is None and is_named(whole) else total(parts)
        span = _span_for(address, stride)
        span.offset += index * (stride.split(span.stride)[0] if span.stride != stride else ONE)
        offset -= index * stride
    return offset


def _span_for(address: Address, stride: Term) -> Span:
    for span in address.spans:
        counts_tiles = span.extent is None and not span.is_lookup and stride == span.stride * span.block
        if counts_tiles or span.stride == stride:
            return span
    address.spans.append(Span(stride))
    return address.spans[-1]


def _place_fixed(address: Address, offset: Term, margins: list[Term]) -> None:
    """Gives each fixed summand to the axis of the longest stride that divides it, or to one of its own."""
    for span in sorted(address.spans, key=lambda each: (-max(map(len, each.stride.monomials)), each.stride == 1)):
        steps, offset = offset.split(span.stride)
        span.offset += steps
    if offset != 0:
        raise NoWindowError
    for span in address.spans:
        # Only the author's own index, the whole of what a stride multiplies, is known not to be negative.
        is_whole = span.stride.value is None or len(address.spans) == 1
        if subtracts(span.offset) and not is_whole and span.position not in margins:
            raise NoWindowError
        span.extent = None
        for extent in _extents(span, margins):
            span.extent = extent if span.extent is None else compute("min", span.extent, extent)
        if span.extent is None and span.offset.kind == "floor":
            index, group = span.offset.operands
            sizes = (margin + index + 1 for margin in margins if is_fixed(group) and span.is_lookup)
            span.extent = next((compute("ceil", size, group) for size in sizes if is_fixed(size)), None)
        if span.extent is None and span.along is None:
            guarded = [margin for guard in address.access.at.guards for margin in _factored(truth(guard.term))[0]]
            span.extent = next(_extents(span, guarded), None)


def _is_edge(address: Address, margin: Term) -> bool:
    """Whether an axis's own bounds say the same. A write may not start before the tensor."""
    return any(
        (span.extent is not None and any(_extents(span, [margin])))
        or (margin == span.position and not (address.access.writes and subtracts(span.offset)))
        for span in address.spans
    )
