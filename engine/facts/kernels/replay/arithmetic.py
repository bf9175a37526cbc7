"""Triton's arithmetic on tiles: promotion, conversion, and the functions that the pack's tables name."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rulecheck.dsl.values import UndecidedError

from ..dialect import Dialect
from ..numbers import operators
from .tiles import Array, Format, Held, KernelError, Tile, noise


def _divide_toward_zero(dividend: Array, divisor: Array) -> Array:
    quotient: Array = (dividend - np.fmod(dividend, divisor)) // divisor
    return quotient


def _high_product(left: Array, right: Array) -> Array:
    bits, unsigned = left.dtype.itemsize * 8, f"u{left.dtype.itemsize}"
    product: Array = left.astype(unsigned).astype(object) * right.astype(unsigned).astype(object) >> bits
    return product.astype(unsigned)


# A row's `computes` names one of these, or one of NumPy's universal functions.
_OWN_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "divide_toward_zero": _divide_toward_zero,
    "divide_rounding_up": lambda a, b: _divide_toward_zero(a + b - a.dtype.type(1), b),
    "round_away_from_zero": lambda a: np.copysign(np.floor(abs(a.astype(np.float64)) + 0.5), a),
    "erf": np.vectorize(math.erf, otypes=[np.float64]),
    "high_product": _high_product,
}


def function_named(name: str) -> Callable[..., Any]:
    found = _OWN_FUNCTIONS.get(name) or getattr(np, name, None)
    if name not in _OWN_FUNCTIONS and not isinstance(found, np.ufunc):
        raise UndecidedError(f"the pack's table says that something computes `{name}`, which is no known function")
    assert found is not None
    return found


class _Recipe(NamedTuple):
    compute: Callable[..., Any]
    works_in: Format
    gives: Format


class Machine:
    """With `is_exact`, every float is kept in 64 bits. With `is_wide`, every whole number is."""

    def __init__(
        self, dialect: Dialect, treating: Mapping[str, str], *, is_exact: bool = False, is_wide: bool = False
    ) -> None:
        self.tables = dialect.replay_tables
        # Functions to evaluate as others.
        self.treating = treating
        self.formats = {
            scalar.name: _format(scalar.name, scalar.bits, scalar.floating, self.tables["formats"], is_exact, is_wide)
            for scalar in dialect.types.values()
        }
        self.truth, self.integer, self.long, self.single, self.half = (
            self.formats[str(dialect.sized(*each))]
            for each in ((1, False), (32, False), (64, False), (32, True), (16, True))
        )
        self._rounding = Machine(dialect, treating) if is_exact or is_wide else self
        self._pointers: dict[Format, Format] = {}
        self._recipes: dict[tuple[object, ...], _Recipe] = {}

    def pointer_to(self, pointee: Format) -> Format:
        if pointee not in self._pointers:
            self._pointers[pointee] = Format(f"*{pointee}", 64, np.dtype(np.int64), pointee=pointee)
        return self._pointers[pointee]

    def format_of(self, held: Held) -> Format:
        match held:
            case Tile():
                return held.format
            case bool():
                return self.truth
            case int():
                return self.integer if -(1 << 31) <= held < 1 << 31 else self.long
            case float():
                return self.single
        raise KernelError(f"`{held}` is used as a number")

    def lanes(self, held: Held, format: Format) -> Array:
        if isinstance(held, Tile):
            return held.lanes if held.format is format else format.holding(held.lanes)
        self.format_of(held)
        return format.holding(np.array([held]))

    def tile(self, held: Held) -> Tile:
        return held if isinstance(held, Tile) else self.converted(held, self.format_of(held))

    def converted(self, held: Held, format: Format, toward_zero: bool = False) -> Tile:
        if isinstance(held, Tile) and toward_zero:
            return Tile(format.holding(held.lanes, toward_zero), format)
        return held if isinstance(held, Tile) and held.format is format else Tile(self.lanes(held, format), format)

    def reinterpreted(self, tile: Tile, format: Format) -> Tile:
        source, target = (self._rounding.formats.get(each.name, each) for each in (tile.format, format))
        if source.bits != target.bits:
            raise KernelError(f"{source} cannot be reinterpreted as {target}, which has another width")
        if any(each.emulated and each.bits < 16 for each in (source, target)):
            raise UndecidedError(f"replay cannot reinterpret {source} as {target}")
        lanes = np.ascontiguousarray(source.holding(tile.lanes))
        # An emulated 16-bit float is the upper half of its storage.
        if source.emulated:
            lanes = (lanes.view(np.uint32) >> 16).astype(np.uint16)
        if target.emulated:
            lanes = lanes.view(np.uint16).astype(np.uint32) << 16
        return Tile(format.holding(lanes.view(target.storage)), format)

    def common(self, operands: Sequence[Held]) -> Format:
        """The format in which operands meet."""
        tiles = [each.format for each in operands if isinstance(each, Tile)]
        literals = [self.format_of(each) for each in operands if not isinstance(each, Tile)]
        highest = max((each.kind for each in tiles), default=-1)
        result, *others = tiles + [each for each in literals if each.kind > highest]
        for other in others:
            result = self._promoted(result, other)
        return result

    def _promoted(self, left: Format, right: Format) -> Format:
        if left is right or left.pointee or right.pointee:
            return right if right.pointee else left
        if not (left.floating or right.floating):
            return max(left, right, key=lambda each: (each.bits, each.unsigned))
        floats = [each for each in (left, right) if each.floating]
        widest = max(floats, key=lambda each: (each.bits, each is self.half))
        if widest.bits > 16 or widest is self.half:
            return widest
        return self.half if widest.bits == 8 and len(floats) == 2 else self.single

    def widened(self, format: Format, row: dict[str, Any]) -> Format:
        if format.name in row.get("widens", ()):
            unsigned = (each for each in self.formats.values() if each.unsigned and each.bits == 32)
            return self.single if format.floating else next(unsigned) if format.unsigned else self.integer
        return self.single if row.get("floating") and not format.floating else format

    def apply(self, function: str, operands: Sequence[Held]) -> Held:
        if Tile not in map(type, operands) and (function in operators.OPERATORS or isinstance(operands[0], Format)):
            return self._at_compile_time(function, operands)
        key = (function, *[each.format if type(each) is Tile else type(each) for each in operands])
        recipe = self._recipes.get(key)
        if recipe is None:
            if function in ("eq", "ne") and any(each is None for each in operands):
                return function == "ne"
            recipe = self._recipes[key] = self._recipe(function, operands)
        compute, works_in, gives = recipe
        try:
            return Tile(gives.holding(compute(*[self.lanes(each, works_in) for each in operands])), gives)
        except ValueError:
            shapes = " and ".join(str(list(each.shape)) for each in operands if isinstance(each, Tile))
            raise KernelError(f"tiles of the shapes {shapes} do not fit each other") from None
        except TypeError:
            raise KernelError(f"`{function}` does not work on {works_in}") from None

    def _recipe(self, function: str, operands: Sequence[Held]) -> _Recipe:
        row = self.tables["arithmetic"].get(self.treating.get(function, function))
        common = self.common(operands)
        if row is None:
            return _Recipe(lambda *lanes: pseudo_random(function, lanes), common, self.widened(common, _FLOATING))
        works_in = self.widened(common, row)
        gives = self.formats[row["gives"]] if "gives" in row else works_in
        compute = function_named(row["computes"])
        if works_in.bits == 1 and function in ("add", "sub", "neg"):
            # One bit wraps like any other width.
            return _Recipe(lambda *lanes: compute(*lanes) & 1, self.integer, gives)
        return _Recipe(compute, works_in, gives)

    def _at_compile_time(self, function: str, operands: Sequence[Held]) -> Held:
        first = operands[0]
        if function in ("eq", "ne"):
            return (first == operands[1]) == (function == "eq")
        if not isinstance(first, Format):
            if function != "not" and None in operands:
                raise KernelError("`None` is used as a number")
            result: Held = operators.on_lanes(function, operands)
            return result
        if function.endswith("bitwidth"):
            return first.bits
        if function not in self.tables["type_questions"]:
            raise UndecidedError(f"the pack's table does not say what `{function}` asks of a type")
        return first.name in self.tables["type_questions"][function]

    def select(self, test: Held, chosen: Held, otherwise: Held) -> Held:
        if Tile not in (type(test), type(chosen), type(otherwise)):
            return chosen if test else otherwise
        format = self.common((chosen, otherwise))
        try:
            lanes = np.where(self.lanes(test, self.truth), self.lanes(chosen, format), self.lanes(otherwise, format))
        except ValueError:
            shapes = " and ".join(str(list(each.shape)) for each in (test, chosen, otherwise) if isinstance(each, Tile))
            raise KernelError(f"tiles of the shapes {shapes} do not fit each other") from None
        return Tile(lanes, format)


_FLOATING = {"floating": True}


def pseudo_random(name: str, operands: Sequence[Array]) -> Array:
    """From 0 up to 1. It is smooth in floats, so that rounding in an operand does not make two kernels differ."""
    total = np.zeros(1)
    for position, lanes in enumerate(operands):
        seed = f"{name} {position}"
        if lanes.dtype.kind == "f":
            total = total + np.arctan(lanes) * (0.5 + noise(np.zeros(1), seed))
        else:
            total = total + noise(lanes, seed) * 1e3
    result: Array = np.arccos(np.cos(total + 1.0)) / math.pi * (1 - 1e-6)
    return result


def _format(name: str, bits: int, floating: bool, rows: dict[str, Any], is_exact: bool, is_wide: bool) -> Format:
    row = rows.get(name, {})
    if not floating:
        unsigned = row.get("unsigned", False)
        storage = "?" if bits == 1 else "i8" if is_wide else f"{'u' if unsigned else 'i'}{bits // 8}"
        return Format(name, bits, np.dtype(storage), unsigned=unsigned)
    format = Format(name, bits, np.dtype("f8"), floating=True, tolerance=row.get("tolerance", 0.0))
    native = np.finfo(f"f{max(bits // 8, 2)}")
    if is_exact:
        return format
    if row.get("fraction", native.nmant) == native.nmant:
        format.storage = native.dtype
    else:
        bias = row.get("bias", (1 << row["exponent"] - 1) - 1)
        format.storage, format.emulated = np.dtype("f4"), (row["fraction"], 1 - bias, row.get("largest"))
    return format
