"""What a tile's lanes hold where its block overhangs the tensor.

For one overhanging edge, the graph is evaluated under the assumption that the lane is past it. Loads of that edge
then give their fill, tests of that edge have a known result, and everything else is constant folding.
"""

from __future__ import annotations

import ast
import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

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
from ..numbers.terms import MOVING, Atom, Term, lane
from .lanes import Edge, distinct, edges, loads_along, own_axis, sources_of
from .memo import Memo

DATA = "data"
# What the same lane of another tile along the axis holds, as where a first or last tile is peeled off a loop.
ELSEWHERE = "another tile's data"
WILD = "infinite or NaN data"
# Against a number this large, loaded data is negligible: -1e9 masks a score as well as minus infinity does.
HUGE = 1e4


@fact_type
@dataclass(eq=False)
class Padding:
    """What lanes past one edge of a tensor hold."""

    axis: Annotated[Axis, "The load, and its axis, whose edge it is."]
    holds: Annotated[Any, "A number, `data`, `another tile's data`, or `infinite or NaN data`."]
    changed_by: Annotated[Value | None, "The value where the lanes stopped holding what was loaded or selected."]
    selected_by: Annotated[Value | None, "The select that tests this edge and sets the lanes, if one does."]
    missed_by: Annotated[Value | None, "A select on these lanes whose condition is not this edge."]

    @fact
    def tile(self) -> str:
        """The variable that holds what was loaded, perhaps after casts and reshapes; else the descriptor."""
        access = self.axis.access
        tile = access.value
        for value in access.at.trace.values:
            if tile and not tile.name and value.kind in ("view", "cast") and value.operands[0] is tile:
                tile = value
        return (tile and tile.name) or str(access.descriptor)


class Held(NamedTuple):
    content: Any
    changed_by: Value | None = None
    selected_by: Value | None = None
    missed_by: Value | None = None


@fact_of(Value)
def padding(value: Value, axis: int | None = None) -> list[Padding]:
    """What its lanes hold past each tensor edge that an axis (or any axis) can overhang."""
    rank = len(value.shape)
    axes = range(-rank, 0) if axis is None else [axis % rank - rank] if -rank <= axis < rank else []
    return [_padding(edge, PastEdge(edge).settled(value, each)) for each in axes for edge in edges(value, each)]


@fact_of(Operation, "padding")
def contributions(operation: Operation) -> list[Padding]:
    """What padded lanes contribute along the axes that it reduces; for a dot, their products."""
    if operation.kind != "dot":
        return [each for value, axes in operation.reduced for axis in known(axes) for each in padding(value, axis)]
    (left, _), (right, _) = operation.reduced
    found = []
    for edge in distinct([*edges(left, -1), *edges(right, -2)]):
        sides = [PastEdge(edge).settled(left, -1), PastEdge(edge).settled(right, -2)]
        found.append(_padding(edge, _inherit(_fold("mul", [side.content for side in sides], [True, True]), sides)))
    return found


def _padding(edge: Edge, held: Held) -> Padding:
    if edge.regrouped == "split" and held.content != 0:
        raise UndecidedError(f"a reshape splits an axis of `{edge.axis.access.value}` that may be padded")
    return Padding(edge.axis, *held)


class PastEdge:
    """Evaluates values for a lane past one edge."""

    def __init__(self, edge: Edge) -> None:
        self.edge = edge
        self.trace: Trace = edge.axis.at.trace
        self.has_other_tiles = any(map(self._is_another_tile, self._axes()))
        self.carried: dict[tuple[Value, int], Held] = {}
        self.memo: Memo[tuple[Value, int], Held] = Memo(lambda key: self._held(*key))

    def settled(self, value: Value, axis: int) -> Held:
        """Repeats until the values carried round loops stop changing."""
        while True:
            self.memo = Memo(lambda key: self._held(*key))
            result = self.held(value, axis)
            before = dict(self.carried)
            for (carried, along), held in before.items():
                assert carried.update is not None
                self.carried[carried, along] = _join(held, self.held(carried.update, along))
            if len(before) == len(self.carried) and all(_same(before[key], self.carried[key]) for key in before):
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
                return sources[0]
            case Final():
                return Held(DATA, value.operands[0]) if self._overwrites(value, sources[0]) else sources[0]
            case Carried(update=Value()):
                return self.carried.setdefault((value, axis), self.held(value.operands[0], axis))
            case Reduce():
                content = sources[0].content
                keeps = not value.gives_index and (content == 0 or value.combine in ("min", "max"))
                return _inherit(content if keeps else DATA, sources, value)
            case Dot():
                return _inherit(0 if any(each.content == 0 for each in sources) else DATA, sources, value)
            case Elementwise() if self._cancels(value, axis):
                return Held(0, selected_by=value.operands[0])
            case Elementwise():
                moving = [operand.extent(axis) is not None for operand in value.operands]
                return _inherit(_fold(value.function, [each.content for each in sources], moving), sources, value)
            case Opaque() if sources and all(each.content == 0 for each in sources):
                return sources[0]
        return _inherit(DATA, sources, value)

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
        found = (own_axis(load, along) for load, along, _ in loads_along(value, axis))
        return self._is_another_tile(next(found, None)) and all(map(self._is_another_tile, found))

    def _is_another_tile(self, own: Axis | None) -> bool:
        edge = self.edge.axis
        return own is not None and own.offset != edge.offset and (own.extent, own.block) == (edge.extent, edge.block)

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
        fill = access.descriptor.fill if access.descriptor else 0.0
        if indices:
            row = indices[0]
            outside = row.selected_by is not None and (row.content == DATA or row.content != 0)
            return row._replace(content=fill) if outside else _inherit(DATA, indices, load)
        own = own_axis(load, axis)
        if own and own.extent is not None and _surely_nonnegative(own.offset - own.extent - self.edge.overhang):
            return Held(fill)
        if access.mask and self.held(access.mask, axis).content == 0:
            return self.held(access.other, axis) if access.other else Held(0.0)
        return Held(DATA)

    def _selected(self, select: Select, axis: int, test: Held, chosen: Held, otherwise: Held) -> Held:
        if not isinstance(test.content, str):
            side = chosen if test.content else otherwise
            if test.selected_by is None or select.is_merge:
                return side
            if select.operands[1 if test.content else 2].kind == "parameter" and side.content == DATA:
                return Held("a parameter", selected_by=select)
            return side._replace(selected_by=select)
        joined = _join(chosen, otherwise)
        tests_lanes = lane(axis).atom in select.operands[0].term.atoms or (
            select.operands[0].term.uses("lane") and not select.is_merge
        )
        if self.edge.regrouped and tests_lanes and not _same(chosen, otherwise):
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
            # A stricter test would drop real elements, unless it is the edge of another load.
            return slack == 0 or (slack.value > 0 and claim - own in self._overhangs())
        return (
            _surely_nonnegative(slack) or self._is_shorter_length(slack) or self._follows_from_another_axis(slack, own)
        )

    def _axes(self) -> list[Axis]:
        return [
            axis
            for access in self.trace.accesses
            if access.descriptor and access.descriptor.is_known
            for axis in access.axes
        ]

    def _overhangs(self) -> list[Term]:
        return [Edge(axis).overhang for axis in self._axes()]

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


def _same(left: Held, right: Held) -> bool:
    return bool(left.content == right.content) or str(left.content) == str(right.content) == "nan"


def _is_wild(content: Any) -> bool:
    return content == WILD or (isinstance(content, float) and math.isnan(content))


def _join(left: Held, right: Held) -> Held:
    if _same(left, right):
        return left if left.changed_by or left.selected_by else right
    if ELSEWHERE in (left.content, right.content):
        return right if left.content == ELSEWHERE else left
    numbers = [each.content for each in (left, right) if not isinstance(each.content, str)]
    if len(numbers) == 2 and max(numbers) <= -HUGE:
        return left._replace(content=max(numbers))
    return _inherit(WILD if _is_wild(left.content) or _is_wild(right.content) else DATA, [left, right])


def _inherit(content: Any, sources: list[Held], at: Value | None = None) -> Held:
    def first(field: str) -> Any:
        return next(filter(None, (getattr(source, field) for source in sources)), None)

    was = next((each.content for each in sources if not isinstance(each.content, str)), content)
    earlier = first("changed_by")
    disturbs = at is not None and (_continues(at, earlier) if earlier else content != was)
    changed_by = at if disturbs else earlier
    return Held(content, None if content == 0 else changed_by, first("selected_by"), first("missed_by"))


def _continues(value: Value, earlier: Value) -> bool:
    """Whether it goes on with the expression that first disturbed the lanes: `exp(x - m)` after `x - m`."""
    accumulates = any(operand.kind == "carried" and operand.extents == value.extents for operand in value.operands)
    is_part = earlier in value.operands and earlier.name is None
    return is_part and isinstance(value.at.tree, ast.expr) and not accumulates


def _fold(function: str, contents: list[Any], moving: list[bool]) -> Any:
    numbers = [each for each in contents if not isinstance(each, str)]
    if len(numbers) == len(contents):
        return operators.on_lanes(function, numbers) if function in operators.OPERATORS else DATA
    if function in operators.COMPARISONS:
        huge = [index for index, each in enumerate(contents) if not isinstance(each, str) and math.isinf(each)]
        return operators.on_lanes(function, [contents[i] if i in huge else 0 for i in (0, 1)]) if huge else DATA
    if any(map(_is_wild, contents)):
        return WILD
    if ELSEWHERE in contents and len(contents) == 2:
        other = 1 - contents.index(ELSEWHERE)
        if not moving[other]:
            return ELSEWHERE
        if function in ("add", "min", "max"):
            return contents[other]
    if not numbers or len(contents) != 2:
        return DATA
    (number,), number_is_first = numbers, not isinstance(contents[0], str)
    is_huge = abs(number) >= HUGE
    match function:
        case "and" | "mul" if number == 0:
            return 0
        case "or" if number:
            return number
        case "div" | "floordiv" | "mod" if number == 0:
            return 0 if number_is_first else WILD
        case "add" | "sub" if is_huge:
            return -number if function == "sub" and not number_is_first else number
        # A scale that is the same in every lane is taken to be positive.
        case "mul" | "div" if is_huge and (number_is_first or function == "mul") and not moving[number_is_first]:
            return number if moving[not number_is_first] else DATA
        case "max" | "min" if is_huge and (number > 0) == (function == "max"):
            return number
        case "mul" if math.isinf(number):
            return WILD
    return DATA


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
                lanes[0] + edge.overhang in (margin, margin * -1 - 1)
                and PastEdge(edge).settled(select, axis).selected_by is select
            ):
                return bool(PastEdge(edge).settled(kept, axis).content == fill)
    return False
