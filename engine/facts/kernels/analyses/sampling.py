"""Evaluates a data path at seeded points, on a problem so small that each reduced axis has a few elements.

An element's value depends only on its stream and on the sum of its indices along reduced axes. So two programs that
reduce over the same things read the same numbers, however they address them.
"""

# mypy: disable-error-code="attr-defined, union-attr, arg-type, index, misc"

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from itertools import product
from typing import Any, NamedTuple

from ..graph.nodes import Access, Loop, Value, cone
from ..numbers import operators
from ..numbers.terms import Atom, Term
from .datapath import DataPath, Stream, asks_type, label_of, moves
from .padding import HUGE

# The first points hold ordinary data. The rest look for what ordinary data never shows: `>` for `>=`, a lost test for a
# special value, and an exponential that is no longer kept in range.
TIED, SPECIAL, TIED_ACROSS_TENSORS, EXTREME = range(24, 26), range(26, 32), range(32, 34), range(34, 42)
POINTS = EXTREME.stop
# Small data shows up a changed epsilon, and large data a changed threshold.
_SCALES = (1.0, 1.0, 1e-3, 1.0, 6.0, 1e-3)
# Where a position that no reduction runs over is taken to be.
_FREE_POSITION = 2

Row = list[Any]
Lanes = tuple[int | None, ...]
Iterations = tuple[tuple[Loop, int], ...]


class Model(NamedTuple):
    """`elements` lie along each reduced axis. With `looped`, they are shared between lanes and iterations."""

    elements: int
    looped: bool = False
    # The iteration at which to take a store that depends on earlier iterations of its loop.
    iteration: int = 0


SCALAR, TILE, LOOPED = Model(1), Model(2), Model(4, looped=True)
# Only the third iteration tells a running total from the previous tile's.
RUNNING = Model(4, looped=True, iteration=2)


class Inputs(NamedTuple):
    """Names under which both programs see the same numbers."""

    streams: Mapping[Access, Stream]
    symbols: Mapping[str, Row]
    # Functions to evaluate as others.
    treating: Mapping[str, str]
    # For a stream: the constants that its elements are compared with.
    specials: Mapping[Stream, list[float]]


def element(stream: Stream, index: int, specials: list[float]) -> Row:
    def at(point: int) -> float:
        draw, heads = scatter(stream, index, point), scatter(stream, index, point, "sign") < 0.5
        if point in TIED or point in TIED_ACROSS_TENSORS:
            return 0.5 + int(8 * scatter(stream.tensor if point in TIED else "", point)) / 8
        if point in SPECIAL and specials and heads == (point % 2 == 0):
            return specials[point // 2 % len(specials)]
        if point in EXTREME:
            return (800 + 400 * draw) * (-1 if heads or point < EXTREME.start + 2 else 1)
        return (0.3 + 1.7 * draw) * _SCALES[point % len(_SCALES)] * (-1 if point % 4 > 1 and heads else 1)

    return [at(point) for point in range(POINTS)]


class Sampler:
    def __init__(self, shape: LoopShape, model: Model, inputs: Inputs, elements: dict[Any, Row]) -> None:
        self.path, self.shape, self.model, self.inputs, self.elements = shape.path, shape, model, inputs, elements
        self.touched: set[tuple[Stream, int]] = set()
        # Points at which a mask hides every lane of a maximum. The small problem has them; a real one does not.
        self.hidden: set[int] = set()
        self.memo: dict[Any, Row] = {}

    def stored(self, access: Access) -> Row:
        """None at the points where a compile-time flag turns the store off."""
        assert access.value is not None
        # Earlier iterations count as having read their data, even if their results are lost.
        for number in range(self.model.iteration + 1):
            row = self.row(access.value, (), tuple((loop, number) for loop in self.shape.recurs[access]))
        for flag in self.path.flags_of(access):
            row = [value if on else None for value, on in zip(row, self.row(flag, (), ()), strict=True)]
        return row

    def row(self, value: Value, lanes: Lanes, iterations: Iterations) -> Row:
        rank = value.rank
        lanes = tuple(lanes[a] if -a <= len(lanes) and value.extent(a) else None for a in range(-rank, 0))
        iterations = tuple(pair for pair in iterations if pair[0] in value.at.loops)
        key = (value, lanes, iterations)
        if key not in self.memo:
            self.memo[key] = self._row(value, lanes, iterations)
        return self.memo[key]

    def _row(self, value: Value, lanes: Lanes, iterations: Iterations) -> Row:
        def operand(index: int, at: Lanes = lanes) -> Row:
            return self.row(value.operands[index], at, iterations)

        if self.path.is_position(value):
            return self._position(value.term, lanes, iterations)
        match value.kind:
            case "constant":
                return [value.constant] * POINTS
            case "parameter" | "size":
                return self._static(value.term)
            case "load":
                return self._loaded(value, lanes, iterations)
            case "view":
                placed = {
                    axes[-1]: lane
                    for axes, lane in zip(value.sources, lanes, strict=False)
                    if axes and lane is not None
                }
                return operand(0, tuple(map(placed.get, range(min(placed, default=0), 0))))
            case "cast":
                return self._cast(value, operand(0))
            case "select":
                if self.path.test_kind(value.operands[0]) == "bound" and (side := self.path.working_side(value)):
                    return self.row(side, lanes, iterations)
                return list(map(_choose, operand(0), operand(1), operand(2)))
            case "carried" | "final":
                return self._round_loop(value, lanes, iterations)
            case "reduce":
                if tile := self.path.picked(value):
                    return self.row(tile, _lanes_before(value, lanes), iterations)
                return self._reduced(value, lanes, operand)
            case "dot":
                *batch, row, column = lanes
                pairs = ((operand(0, (*batch, row, k)), operand(1, (*batch, k, column))) for k in self._lanes_of(value))
                return _combine("add", [_apply("mul", list(pair)) for pair in pairs])
            case "elementwise" if value.function in operators.COMPARISONS and self.path.test_kind(value) != "data":
                return self._position_test(value, lanes, iterations)
            case "elementwise" if asks_type(value):
                return [scatter(value.function, point) < 0.5 for point in range(POINTS)]
            case "elementwise" | "opaque":
                function = self.inputs.treating.get(label_of(value), label_of(value))
                return _apply(function, [operand(index) for index in range(len(value.operands))])
        return [0.5] * POINTS

    def _static(self, term: Term) -> Row:
        def at(point: int) -> Any:
            numbers = {atom.key: self._symbol(atom)[point] for atom in term.atoms if not atom.operands}
            try:
                return term.evaluate(numbers)
            except (ArithmeticError, TypeError, AttributeError):
                return float("nan")

        return [at(point) for point in range(POINTS)]

    def _symbol(self, atom: Atom) -> Row:
        return self.inputs.symbols.get(atom.label) or [1] * POINTS

    def _loaded(self, load: Value, lanes: Lanes, iterations: Iterations) -> Row:
        access = load.access
        moving = self.shape.moves_with[load]
        index = sum(filter(None, lanes)) + sum(n * self._stride(loop) for loop, n in iterations if loop in moving)
        key = (self.inputs.streams[access], index)
        self.touched.add(key)
        if key not in self.elements:
            self.elements[key] = element(*key, self.inputs.specials.get(key[0], []))
        if not self.path.inputs(load):
            return self.elements[key]
        other = self.row(access.other, lanes, iterations) if access.other else [0.0] * POINTS
        return list(map(_choose, self.row(access.mask, lanes, iterations), self.elements[key], other))

    def _cast(self, cast: Value, row: Row) -> Row:
        source, wanted = cast.operands[0].dtype, cast.dtype.known
        truncates = source.floating and wanted is not None and not wanted.floating and not cast.dtype.tensors
        return _apply("trunc", [row]) if truncates and cast not in self.shape.stored else row

    def _stride(self, loop: Loop) -> int:
        return 2 if loop in self.shape.tiled else 1

    def _round_loop(self, value: Value, lanes: Lanes, iterations: Iterations) -> Row:
        loop = value.loop
        others = tuple(pair for pair in iterations if pair[0] is not loop)
        if value.kind == "final":
            count = self.model.elements // self._stride(loop) if self.model.looped else 1
            # Every iteration is evaluated, so that one whose result is lost still counts as having read its data.
            return [self.row(value.operands[0], lanes, (*others, (loop, n))) for n in range(count)][-1]
        number = dict(iterations).get(loop, 0)
        if number == 0 or value.update is None:
            return self.row(value.operands[0], lanes, others)
        return self.row(value.update, lanes, (*others, (loop, number - 1)))

    def _lanes_of(self, reduction: Value) -> range:
        return range(2 if self.model.looped and reduction in self.shape.looped else self.model.elements)

    def _reduced(self, value: Value, lanes: Lanes, operand: Callable[[int, Lanes], Row]) -> Row:
        combine, axes, wants_index = value.combine, value.axes, value.gives_index
        source = value.operands[0]
        choices = [
            self._lanes_of(value) if axis in axes and source.extent(axis) else [outer]
            for axis, outer in enumerate(_lanes_before(value, lanes), -len(source.shape))
        ]
        rows = [operand(0, at) for at in product(*choices)]
        total = _combine(combine, rows)
        if combine == "max":
            self.hidden |= {n for n, top in enumerate(total) if isinstance(top, float) and -math.inf < top <= -HUGE}
        if not wants_index:
            return total
        return [next((n for n, row in enumerate(rows) if row[point] == total[point]), 0) for point in range(POINTS)]

    def _position(self, term: Term, lanes: Lanes, iterations: Iterations) -> Row:
        reduced, free = 0, set()
        numbers = {loop.counter.atom: n * self._stride(loop) for loop, n in iterations}
        for atoms, factor in term.monomials.items():
            if moves(atoms):
                sign = 1 if factor > 0 else -1
                found = [lanes[a.ref] if a.kind == "lane" and -a.ref <= len(lanes) else numbers.get(a) for a in atoms]
                known = [number for number in found if number is not None]
                reduced += sign * sum(known)
                free |= set() if known else {sign}
        fixed = Term({a: n for a, n in term.monomials.items() if not moves(a) and not Term({a: 1}).uses("loaded")})
        return _apply("add", [self._static(fixed), [reduced + _FREE_POSITION * sum(free)] * POINTS])

    def _position_test(self, test: Value, lanes: Lanes, iterations: Iterations) -> Row:
        if self.path.test_kind(test) == "bound":
            return [self.path.inside(test)] * POINTS
        difference = self._position(test.operands[0].term - test.operands[1].term, lanes, iterations)
        return _apply(test.function, [difference, [0] * POINTS])


class LoopShape:
    """How a program shares its reduced axes between loops and lanes."""

    def __init__(self, path: DataPath) -> None:
        self.path = path
        self.moves_with = {load: self._loops_in(load) for load in path.loads}
        self.tiled = {loop for loop in path.loops if self._is_tiled(loop)}
        self.reductions = path.reducing
        self.looped = {value for value in self.reductions if self._runs_with_a_loop(value)}
        self.recurs = {store: self._recurrences(store) for store in path.stores}
        self.stored = {
            value for a in path.stores if a.value for value in cone([a.value], lambda v: v.kind in ("view", "cast"))
        }

    @staticmethod
    def _loops_in(load: Value) -> set[Loop]:
        return {value.loop for value in cone(load.access.address) if value.kind in ("counter", "carried")}

    def _recurrences(self, store: Access) -> list[Loop]:
        """The loops round the store whose earlier iterations reach what it writes."""
        origins = store.value.origins if store.value else []
        return [loop for loop in store.at.loops if any(v.loop is loop and v in origins for v in self.path.carried)]

    def _is_tiled(self, loop: Loop) -> bool:
        moving = cone(load for load, loops in self.moves_with.items() if loop in loops)
        return any(_steps_by_tiles(value, loop) for value in moving if value.kind == "load")

    def _runs_with_a_loop(self, reduction: Value) -> bool:
        inputs = cone(reduction.operands, lambda value: value.kind != "load")
        return any(self.moves_with.get(value, set()) & self.tiled for value in inputs)

    @cached_property
    def signature(self) -> tuple[int, int] | None:
        """None where every reduced axis plainly gets all of the model's elements."""
        chains_dots = any(each.kind == "dot" for each in self.reductions[1:])
        plain = len(self.looped) in (0, len(self.reductions)) and not chains_dots
        return None if plain else (len(self.looped), len(self.reductions))


def _lanes_before(reduction: Value, lanes: Lanes) -> Lanes:
    """The lanes of a reduction's result, as lanes of its operand."""
    axes, keep_dims = reduction.axes, reduction.keep_dims
    kept = iter(lanes)
    return tuple(
        next(kept) if keep_dims or a not in axes else None for a in range(-len(reduction.operands[0].shape), 0)
    )


def _steps_by_tiles(load: Value, loop: Loop) -> bool:
    """Whether the loop moves the load along an axis that its lanes run along too."""
    access = load.access
    if access.descriptor and access.descriptor.is_known:
        return any(loop.counter.atom in axis.offset.atoms and axis.block != 1 for axis in access.axes)
    for offset in access.offsets:
        step = offset.term.split(loop.counter)[0]
        lanes = [atom for atom in offset.term.atoms if atom.kind == "lane"]
        spans = [offset.term.split(Term.of(atom))[0] * (load.extent(atom.ref) or 0) for atom in lanes]
        moves_a_block = not lanes and load.is_tile and step != 1
        if step != 0 and (step in spans or offset.kind == "counter" or moves_a_block):
            return True
    return False


def _choose(test: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen if test else otherwise


def _apply(function: str, rows: list[Row]) -> Row:
    if function not in operators.OPERATORS:
        return [_uninterpreted(function, operands) for operands in zip(*rows, strict=True)]
    if function in ("and", "or", "xor", "shl", "shr", "invert"):
        rows = [[int(n * 1024) if isinstance(n, float) and math.isfinite(n) else n for n in row] for row in rows]
    return [operators.on_lanes(function, operands) for operands in zip(*rows, strict=True)]


def _uninterpreted(function: str, operands: tuple[Any, ...]) -> float:
    """Smooth, and different for each name: equal calls agree, and that is all that is known."""
    numbers = [each for each in operands if isinstance(each, int | float)]
    weighted = sum((0.5 + scatter(function, index)) * each for index, each in enumerate(numbers))
    return float(1.5 + operators.on_lanes("sin", [weighted + scatter(function)]))


def _combine(function: str, rows: list[Row]) -> Row:
    return reduce(lambda left, right: _apply(function, [left, right]), rows)


def scatter(*seed: object) -> float:
    """A number in [0, 1) that depends only on the seed."""
    mixed = zlib.crc32(repr(seed).encode()) * 0x9E3779B97F4A7C15 % (1 << 64)
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % (1 << 64) / (1 << 64)
