"""What a tile's lanes hold where its block overhangs the tensor, or a bound in its load's mask.

For one overhanging edge, the graph is evaluated under the assumption that the lane is past it. Loads of that edge
then give their fill, tests of that edge have a known result, and everything else is constant folding.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_of, fact_type

from ..graph.nodes import Axis, Operation, Trace, Value, cone, known
from ..graph.values import (
    Carried,
    Cast,
    Dot,
    Elementwise,
    Final,
    Load,
    Opaque,
    Reduce,
    Select,
    Unfollowed,
    View,
    cancelled_side,
)
from ..numbers import operators
from ..numbers.terms import MOVING, Atom, Term, lane, negation, truth
from .contents import DATA, ELSEWHERE, HUGE, Held, fold, hazard_of, inherit, join, same, slopes
from .lanes import Edge, bounded_axes, distinct, edges, loads_along, masked_axes, own_axis, sources_of
from .memo import Memo


@fact_type
@dataclass(eq=False)
class Padding:
    """What lanes past one edge of a tensor hold."""

    axis: Annotated[Axis, "The load, and its axis, whose edge it is."]
    holds: Annotated[Any, "A number, `data`, `another tile's data`, or `infinite or NaN data`."]
    changed_by: Annotated[Value | None, "The value where the lanes stopped holding what was loaded or selected."]
    selected_by: Annotated[
        Value | None, "The select that tests this edge and sets the lanes, or the load whose `other` does."
    ]
    missed_by: Annotated[Value | None, "A select on these lanes whose condition is not this edge."]
    hazard: Annotated[
        Value | None,
        "What may make them infinite or NaN instead: a load that leaves them undefined, or a power that can overflow.",
    ]
    order: Annotated[
        int, "-1 if they are known to be no greater than any real lane, 1 if no less, and otherwise 0."
    ] = 0

    @fact
    def tile(self) -> str:
        """The variable that holds what was loaded, perhaps after casts and reshapes; else its source."""
        access = self.axis.access
        tile = access.value
        for value in access.at.trace.values:
            if tile and not tile.name and value.kind in ("view", "cast") and value.operands[0] is tile:
                tile = value
        return (tile and tile.name) or str(access.descriptor or access.tensor or access)


@fact_of(Value)
def padding(value: Value, axis: int | None = None, unfilled: bool = False) -> list[Padding]:
    """What its lanes hold past each tensor edge that an axis (or any axis) can overhang. With `unfilled`, descriptors
    load arbitrary data there."""
    rank = len(value.shape)
    axes = range(-rank, 0) if axis is None else [axis % rank - rank] if -rank <= axis < rank else []
    views = [(PastEdge(edge, unfilled), each) for each in axes for edge in edges(value, each)]
    return [_padding(past.edge, past.settled(value, each), past.order((value, each))) for past, each in views]


@fact_of(Operation, "padding")
def contributions(operation: Operation) -> list[Padding]:
    """What padded lanes contribute along the axes that it reduces; for a dot, their products."""
    return _contributions(operation, unfilled=False)


@fact_of(Operation)
def unfilled_padding(operation: Operation) -> list[Padding]:
    """As `padding`, if descriptors load arbitrary data past an edge."""
    return _contributions(operation, unfilled=True)


def _contributions(operation: Operation, unfilled: bool) -> list[Padding]:
    if operation.kind != "dot":
        reduced = ((value, axis) for value, axes in operation.reduced for axis in known(axes))
        return [each for value, axis in reduced for each in padding(value, axis, unfilled)]
    (left, _), (right, _) = operation.reduced
    found = []
    for edge in distinct([*edges(left, -1), *edges(right, -2)]):
        sides = [PastEdge(edge, unfilled).settled(left, -1), PastEdge(edge, unfilled).settled(right, -2)]
        found.append(_padding(edge, inherit(fold("mul", [side.content for side in sides], [True, True]), sides)))
    return found


def _padding(edge: Edge, held: Held, order: int = 0) -> Padding:
    if edge.regrouped == "split" and held.content != 0:
        raise UndecidedError(f"a reshape splits an axis of `{edge.axis.access.value}` that may be padded")
    return Padding(edge.axis, *held, order)


class PastEdge:
    """Evaluates values for a lane past one edge."""

    def __init__(self, edge: Edge, unfilled: bool = False) -> None:
        self.edge = edge
        self.unfilled = unfilled
        self.trace: Trace = edge.axis.at.trace
        self.axes = self._axes()
        self.has_other_tiles = any(map(self._is_another_tile, self.axes))
        self.carried: dict[tuple[Value, int], Held] = {}
        self.memo: Memo[tuple[Value, int], Held] = Memo(lambda key: self._held(*key))
        # To be asked once the contents have settled.
        self.order: Memo[tuple[Value, int], int] = Memo(lambda key: self._order(*key))

    def settled(self, value: Value, axis: int) -> Held:
        """Repeats until the values carried round loops stop changing."""
        while True:
            self.memo = Memo(lambda key: self._held(*key))
            result = self.held(value, axis)
            before = dict(self.carried)
            for (carried, along), held in before.items():
                assert carried.update is not None
                self.carried[carried, along] = join(held, self.held(carried.update, along))
            changes = ((held, self.carried[key]) for key, held in before.items())
            if len(before) == len(self.carried) and all(same(a, b) and a.hazard is b.hazard for a, b in changes):
                return result

    def held(self, value: Value, axis: int) -> Held:
        return self.memo((value, axis))

    def _held(self, value: Value, axis: int) -> Held:
        if isinstance(value.constant, int | float):
            return Held(value.constant)
        if isinstance(value, Unfollowed):
            known(value.extents)
        if value.function in operators.COMPARISONS and (decided := self._test(value, axis)) is not None:
            return Held(decided, selected_by=value)
        varies = value.extent(axis) is not None
        if not varies and value.kind != "view" and value.function not in operators.LOGICAL:
            return Held(self._flag(value) if value.kind == "parameter" else DATA)
        if self.has_other_tiles and self._is_elsewhere(value, axis):
            return Held(ELSEWHERE)
        sources = [self.held(*source) for source in sources_of(value, axis)] if value.kind != "carried" else []
        match value:
            case Load():
                return self._loaded(value, axis, sources)
            case Select():
                return self._selected(value, axis, *sources)
            case View():
                return sources[0] if len(sources) == 1 else self._regrouped(value, sources)
            case Cast():
                is_whole = value.dtype.known is not None and not value.dtype.floating
                return sources[0]._replace(hazard=None) if is_whole else sources[0]
            case Final():
                return Held(DATA, value.operands[0]) if self._overwrites(value, sources[0]) else sources[0]
            case Carried(update=Value()):
                return self.carried.setdefault((value, axis), self.held(value.operands[0], axis))
            case Reduce():
                content = sources[0].content
                keeps = not value.gives_index and (content == 0 or value.combine in ("min", "max"))
                return inherit(content if keeps else DATA, sources, value)
            case Dot():
                return inherit(0 if any(each.content == 0 for each in sources) else DATA, sources, value)
            case Elementwise() if self._cancels(value, axis):
                return Held(0, selected_by=value.operands[0])
            case Elementwise():
                moving = [operand.extent(axis) is not None for operand in value.operands]
                content = fold(value.function, [each.content for each in sources], moving)
                return inherit(content, sources, value)._replace(hazard=hazard_of(value, axis, sources))
            case Opaque() if sources and all(each.content == 0 for each in sources):
                return sources[0]
        return inherit(DATA, sources, value)

    def _order(self, value: Value, axis: int) -> int:
        """An infinity is beyond every real lane, and stays so through whatever keeps the lanes in order."""
        content = self.held(value, axis).content
        if not isinstance(content, str) and abs(content) >= HUGE:
            return 1 if content > 0 else -1
        sources = list(sources_of(value, axis))
        if isinstance(value, View | Cast) and len(sources) == 1:
            return self.order(sources[0])
        if not isinstance(value, Elementwise):
            return 0
        varying = (pair for pair in zip(value.operands, slopes(value), strict=True) if pair[0].extent(axis))
        orders = {slope and slope * self.order((each, axis)) for each, slope in varying if each.constant is None}
        return orders.pop() if len(orders) == 1 else 0

    def _cancels(self, value: Value, axis: int) -> bool:
        """Whether a select fills the lanes with the very value that is then subtracted, such as a mean."""
        side = cancelled_side(value)
        if side is None:
            return False
        test, chosen, otherwise = value.operands[0].operands
        passes = self.held(test, axis).content
        return not isinstance(passes, str) and side is (chosen if passes else otherwise)

    def _is_elsewhere(self, value: Value, axis: int) -> bool:
        """Whether, along the axis, it is made only of other tiles than the one that overhangs."""
        loads = loads_along(value, axis)
        found = (any(map(self._is_another_tile, bounded_axes(load, along))) for load, along, _ in loads)
        return next(found, False) and all(found)

    def _is_another_tile(self, own: Axis) -> bool:
        edge = self.edge.axis
        return own.offset != edge.offset and (own.extent, own.block) == (edge.extent, edge.block)

    def _overwrites(self, final: Final, held: Held) -> bool:
        """Whether a select that ends a loop's body wipes out what earlier tiles left in the lanes that it rejects."""
        select = final.operands[0]
        if select.kind != "select" or held.selected_by is not select or held.content == DATA:
            return False
        keeps = any(side.kind == "carried" for side in select.operands[1:])
        return not keeps and final.loop.counter.atom in self.edge.overhang.atoms

    def _regrouped(self, view: Value, sources: list[Held]) -> Held:
        operand = view.operands[0]
        if not sources:
            return self.held(operand, -operand.rank - 1)
        return next((each for each in sources if each.content != DATA), sources[0])

    def _flag(self, parameter: Value) -> Any:
        """A flag that launches set to "the block divides this size" is false past the edge."""
        return False if (parameter.name, self.edge.axis.extent) in self.trace.even_flags else DATA

    def _loaded(self, load: Value, axis: int, indices: list[Held]) -> Held:
        access = load.access
        assert access is not None
        fill = (DATA if self.unfilled else access.descriptor.fill) if access.descriptor else 0.0
        if indices:
            row = indices[0]
            outside = row.selected_by is not None and (row.content == DATA or row.content != 0)
            return row._replace(content=fill) if outside else inherit(DATA, indices, load)
        own = own_axis(load, axis)
        if own and own.extent is not None and _surely_nonnegative(own.offset - own.extent - self.edge.overhang):
            return Held(fill)
        if access.mask and self.held(access.mask, axis).content == 0:
            return self._filled(load, access.other, axis) if access.other else Held(DATA, hazard=load)
        return Held(DATA)

    def _filled(self, chooser: Value, fill: Value, axis: int) -> Held:
        """What a select or a masked load leaves in the lanes that it turns off."""
        held = self.held(fill, axis)
        if fill.kind == "parameter" and held.content == DATA:
            return Held("a parameter", selected_by=chooser)
        return held._replace(selected_by=chooser)

    def _selected(self, select: Select, axis: int, test: Held, chosen: Held, otherwise: Held) -> Held:
        condition = truth(select.operands[0].term)
        for premise in map(truth, self.edge.premises):
            if condition in (premise, negation(premise)):
                return chosen if condition == premise else otherwise
        if not isinstance(test.content, str):
            side = chosen if test.content else otherwise
            if test.selected_by is None or select.is_merge:
                return side
            return self._filled(select, select.operands[1 if test.content else 2], axis)
        joined = join(chosen, otherwise)
        tests_lanes = lane(axis).atom in select.operands[0].term.atoms or (
            select.operands[0].term.uses("lane") and not select.is_merge
        )
        if self.edge.regrouped and tests_lanes and not same(chosen, otherwise):
            raise UndecidedError(f"a reshape comes between a padded load and the select on line {select.node.line}")
        return joined._replace(missed_by=select) if tests_lanes else joined

    def _test(self, test: Value, axis: int) -> bool | None:
        """The result of a comparison of whole numbers, if being past the edge settles it."""
        term = test.exact
        if term is None or (self.edge.regrouped and term.uses("lane")):
            return None
        if test.function in ("eq", "ne") and _singles_out(test, axis):
            return test.function == "ne"
        extent, block = self.edge.axis.extent, self.edge.axis.block
        assert extent is not None and block is not None
        for atom in term.atoms:
            if atom.kind == "mod" and list(atom.operands) == [extent, block] and not term.uses("lane"):
                return _with_remainder(term, atom)
        if term.kind != "nonnegative":
            return None
        if self._proves(term.operands[0], axis):
            return True
        return False if self._proves(term.operands[0] * -1 - 1, axis) else None

    def _proves(self, claim: Term, axis: int, depth: int = 0) -> bool:
        """Whether `claim >= 0` follows from being past the edge."""
        for atoms, factor in claim.monomials.items():
            if len(atoms) == 1 and atoms[0].kind in ("min", "max") and depth < 4:
                rest = claim - Term({atoms: factor})
                either = (atoms[0].kind == "min") == (factor < 0)
                cases = (self._proves(rest + side * factor, axis, depth + 1) for side in atoms[0].operands)
                if any(cases) if either else all(cases):
                    return True
        own = lane(axis)
        if own.atom not in claim.atoms:
            assert self.edge.axis.block is not None
            return (claim - self.edge.overhang - self.edge.axis.block + 1).value in (0, 1)
        slack = claim - own - self.edge.overhang
        if slack.value is not None:
            # A stricter test would drop real elements of a tensor, unless it is the edge of another load.
            return slack == 0 or (slack.value > 0 and (self.edge.is_masked or claim - own in self._overhangs()))
        return (
            _surely_nonnegative(slack) or self._is_shorter_length(slack) or self._follows_from_another_axis(slack, own)
        )

    def _axes(self) -> list[Axis]:
        described = [each for each in self.trace.accesses if each.descriptor and each.descriptor.is_known]
        return [*(axis for access in described for axis in access.axes), *masked_axes(self.trace)]

    def _overhangs(self) -> list[Term]:
        return [Edge(axis).overhang for axis in self.axes]

    def _is_shorter_length(self, slack: Term) -> bool:
        """A test against a length that describes no tensor (a sequence's, say) is taken to lie within the tensor."""
        described = {
            name
            for descriptor in self.trace.known_descriptors
            for term in (*descriptor.shape, *descriptor.strides, *descriptor.block)
            for name in term.symbols
        }

        def is_length(atom: Atom) -> bool:
            return atom.kind == "loaded" or (atom.kind == "symbol" and atom.label not in described)

        own = [atom for atom in self.edge.overhang.atoms if atom.kind == "counter"]
        limits = Term({atoms: factor for atoms, factor in slack.monomials.items() if factor < 0})
        innermost = max(own, key=lambda atom: atom.ref.serial, default=None)
        unbalanced = [atoms for atoms in slack.monomials if any(a == innermost or a.kind == "lane" for a in atoms)]
        return not unbalanced and any(map(is_length, limits.atoms)) and slack.monomials.get((), 0) >= 0

    def _follows_from_another_axis(self, slack: Term, own: Term) -> bool:
        """As with a causal mask: a column past the edge is past every row that is inside it."""
        others = [Term.of(atom) for atom in slack.atoms if atom.kind == "lane" and atom != own.atom] or [Term.of(0)]
        inside = ((overhang + other) * -1 - 1 for overhang in self._overhangs() for other in others)
        moving = any(atom.kind in MOVING for atom in slack.atoms)
        return moving and any(_surely_nonnegative(slack - fact) for fact in inside)


def _singles_out(test: Value, axis: int) -> bool:
    """Whether it compares the lane with one index: a loaded one, which is taken to be valid, or the first."""
    along = [side for side in test.operands if side.extent(axis) is not None]
    if len(along) != 1 or lane(axis).atom not in along[0].term.atoms:
        return False
    difference = test.operands[0].term - test.operands[1].term
    return difference.uses("loaded") or difference in (lane(axis), lane(axis) * -1)


def _with_remainder(test: Term, remainder: Atom) -> bool | None:
    result = test.substitute(lambda atom: Term.of(1) if atom == remainder else None).value
    return None if result is None else bool(result)


def _surely_nonnegative(term: Term) -> bool:
    return all(factor > 0 and all(a.kind not in MOVING for a in atoms) for atoms, factor in term.monomials.items())


def redundant_selects(trace: Trace) -> list[Value]:
    """The selects that test only tensor edges, and write there the constant that those lanes hold already."""
    found: list[Value] = []
    for select in (
        value for value in trace.values if isinstance(value, Select) and not value.is_merge and value.is_tile
    ):
        test, *sides = select.operands
        fills = [side for side in sides if isinstance(side.constant, int | float)]
        tests = [
            each
            for each in cone([test], lambda v: v.function not in operators.COMPARISONS)
            if each.function in operators.COMPARISONS
        ]
        if len(fills) == 1 and tests and not select.doubt:
            kept = next(side for side in sides if side is not fills[0])
            if all(_repeats_an_edge(each, select, kept, fills[0].constant) for each in tests):
                found.append(select)
    return found


def _repeats_an_edge(test: Value, select: Value, kept: Value, fill: float) -> bool:
    if test.term.kind != "nonnegative":
        return False
    lanes = [Term.of(atom) for atom in test.term.atoms if atom.kind == "lane"]
    margin = test.term.operands[0]
    for axis in range(-len(kept.shape), 0) if len(lanes) == 1 else ():
        for edge in edges(kept, axis):
            if (
                not edge.is_masked
                and lanes[0] + edge.overhang in (margin, margin * -1 - 1)
                and PastEdge(edge).settled(select, axis).selected_by is select
            ):
                return bool(PastEdge(edge).settled(kept, axis).content == fill)
    return False
