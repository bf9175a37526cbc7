"""Triton's arithmetic on tiles: promotion, conversion, and the rows of the pack's tables."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rulecheck.dsl.values import UndecidedError

from ..dialect import Dialect
from ..graph.nodes import Operation
from ..graph.things import Imported
from ..graph.values import Elementwise
from ..numbers import operators
from .functions import function_named, pseudo_random
from .tiles import Array, Format, Held, KernelError, Tile

_SINGLE_RANGE = 2.0**-126, (2 - 2.0**-23) * 2.0**127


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
        self.truth, self.integer, self.long, self.half, self.single, self.double = (
            self.formats[str(dialect.sized(*each))]
            for each in ((1, False), (32, False), (64, False), (16, True), (32, True), (64, True))
        )
        self._unsigned = {each.bits: each for each in self.formats.values() if each.unsigned}
        # A larger literal has the first of these that holds it.
        self._whole = [self._unsigned.get(32, self.long), self.long, self._unsigned.get(64, self.long)]
        self._rounding = Machine(dialect, treating) if is_exact or is_wide else self
        self._pointers: dict[Format, Format] = {}
        self._recipes: dict[tuple[object, ...], _Recipe] = {}
        self._functions: dict[Elementwise, str] = {}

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
            case int() if -(1 << 31) <= held < 1 << 31:
                return self.integer
            case int():
                return next((each for each in self._whole if each.holds(held)), self.double)
            case float():
                fits = not held or not math.isfinite(held) or _SINGLE_RANGE[0] <= abs(held) <= _SINGLE_RANGE[1]
                return self.single if fits else self.double
        raise KernelError(f"`{held}` is used as a number")

    def lanes(self, held: Held, format: Format) -> Array:
        if isinstance(held, Tile):
            return held.lanes if held.format is format else format.holding(held.lanes)
        if self.format_of(held) is self.double and isinstance(held, int):
            held = float(held) if held.bit_length() < 1024 else math.inf if held > 0 else -math.inf
        return format.holding(np.array([held]))

    def tile(self, held: Held) -> Tile:
        return held if isinstance(held, Tile) else self.converted(held, self.format_of(held))

    def argument(self, number: float) -> Tile:
        """A number that a launch passes. Its type is chosen from fewer than a literal's."""
        format = self.single if isinstance(number, float) else self.format_of(number)
        return self.converted(number, self.long if format.unsigned and format.bits == 32 else format)

    def assigned(self, held: Held) -> Held:
        """A number in a variable no longer yields to a tile's type, as a literal does."""
        return self.tile(held) if type(held) in (int, float) else held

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
        literals = [each for each in operands if not isinstance(each, Tile)]
        highest = max(tiles, key=lambda each: (each.kind, each.bits), default=None)
        result, *others = tiles + [
            self.format_of(each)
            for each in literals
            if highest is None or self.format_of(each).kind > highest.kind or not highest.holds(each)
        ]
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
            is_unsigned = format.unsigned and not row.get("signed")
            return self.single if format.floating else self._unsigned[32] if is_unsigned else self.integer
        return self.single if row.get("floating") and not format.floating else format

    def combined_in(self, operation: Operation | None, format: Format) -> Format:
        """The format in which a reduction or a scan works, where none is asked for."""
        row = operation and self.tables["combinations"].get(operation.spec.get("combine"))
        if not operation or not row:
            return format
        with_position = operation.spec.get("index") or getattr(operation.roles.get("return_indices"), "constant", None)
        return format if with_position else self.widened(format, row)

    def function_of(self, value: Elementwise) -> str:
        """The name under which the table may have a row for it."""
        if value not in self._functions:
            name, rows = value.function, self.tables["arithmetic"]
            if operation := value.operation:
                name = operation.name if operation.name in rows else name
                options = (each.dotted for each in operation.arguments.values() if isinstance(each, Imported))
                given = rows.get(name, {}).get("given", {})
                name = next((given[each] for each in options if each in given), name)
            self._functions[value] = name
        return self._functions[value]

    def apply(self, function: str, operands: Sequence[Held]) -> Held:
        if Tile not in map(type, operands) and (function in operators.OPERATORS or isinstance(operands[0], Format)):
            return self._at_compile_time(function, operands)
        key = (function, *[each.format if type(each) is Tile else repr(each) for each in operands])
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
        if (
            function == "shr"
            and works_in.unsigned
            and isinstance(operands[0], Tile)
            and not operands[0].format.unsigned
        ):
            # The left side alone says whether the sign is kept.
            return _Recipe(compute, self.long, gives)
        return _Recipe(compute, works_in, gives)

    def _at_compile_time(self, function: str, operands: Sequence[Held]) -> Held:
        first = operands[0]
        if function == "ne" and operands[1] is False:
            # How the graph asks whether something is true, which `None` is not.
            return bool(first)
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
