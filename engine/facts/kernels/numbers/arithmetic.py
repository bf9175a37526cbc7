"""The elementwise functions that the engine knows, on floating-point numbers. A pack maps its own names onto them."""

from __future__ import annotations

import ast
import math
import operator
import zlib
from collections.abc import Callable
from typing import Any

INF = math.inf
COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
LOGICAL = ("and", "or", "xor", "not", "invert")
OPERATOR_NAMES: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "shl",
    ast.RShift: "shr",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.And: "and",
    ast.Or: "or",
    ast.USub: "neg",
    ast.Not: "not",
    ast.Invert: "invert",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Is: "eq",
    ast.IsNot: "ne",
}


def _divide(left: float, right: float) -> float:
    return left / right if right else math.copysign(INF, left) if left else math.nan


def _bitwise(on_bits: Callable[[int, int], int]) -> Callable[[Any, Any], int]:
    def bits(number: Any) -> int:
        return int(number * 1024) if isinstance(number, float) and not number.is_integer() else int(number or 0)

    return lambda left, right: on_bits(bits(left), bits(right))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "floordiv", "mod", "abs", *COMPARISONS)},
    **{
        name: getattr(math, name)
        for name in ("exp", "sqrt", "sin", "cos", "tan", "tanh", "erf", "floor", "ceil", "pow")
    },
    "div": _divide,
    "ceildiv": lambda a, b: -(-a // b),
    "min": min,
    "max": max,
    "exp2": lambda a: math.pow(2, a),
    "log": lambda a: math.log(a) if a else -INF,
    "log2": lambda a: math.log2(a) if a else -INF,
    "round": round,
    "trunc": math.trunc,
    "and": _bitwise(operator.and_),
    "or": _bitwise(operator.or_),
    "xor": _bitwise(operator.xor),
    "shl": _bitwise(lambda a, b: a << b % 64),
    "shr": _bitwise(lambda a, b: a >> b % 64),
    "not": operator.not_,
    "invert": operator.not_,
    "power_of_two": lambda a: 1 << max(int(a) - 1, 0).bit_length(),
}


def calculate(function: str, *operands: Any) -> Any:
    """As hardware would: overflow gives infinity, and a domain error NaN."""
    try:
        result = FUNCTIONS[function](*operands)
    except OverflowError:
        return INF
    except (ArithmeticError, ValueError, TypeError):
        return math.nan
    return INF if isinstance(result, int) and result.bit_length() > 256 else result


def scatter(*seed: object) -> float:
    """A number in [0, 1) that depends only on the seed."""
    mixed = zlib.crc32(repr(seed).encode()) * 0x9E3779B97F4A7C15 % (1 << 64)
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % (1 << 64) / (1 << 64)
