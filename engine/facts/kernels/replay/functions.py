"""The functions that a row's `computes` can name, and what stands in for a function with no row."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rulecheck.dsl.values import UndecidedError

from .randomness import uniform
from .tiles import Array, noise


def _divide_toward_zero(dividend: Array, divisor: Array) -> Array:
    quotient: Array = (dividend - np.fmod(dividend, divisor)) // divisor
    return quotient


def _unsigned(lanes: Array) -> Array:
    return lanes.astype(f"u{lanes.itemsize}")


def _high_product(left: Array, right: Array) -> Array:
    product: Array = _unsigned(left).astype(object) * _unsigned(right).astype(object) >> left.itemsize * 8
    return product.astype(f"u{left.itemsize}")


def _leading_zeros(lanes: Array) -> Array:
    filled = _unsigned(lanes)
    for reach in (1, 2, 4, 8, 16, 32):
        filled = filled | filled >> reach
    count: Array = np.bitwise_count(~filled)
    return count


def _lane_by_lane(function: Callable[..., float], undefined: float = math.nan) -> Callable[..., Any]:
    def compute(*numbers: float) -> float:
        try:
            return function(*numbers)
        except OverflowError:
            return math.inf
        except ValueError:
            return undefined

    return np.vectorize(compute, otypes=[np.float64])


def _normal_quantile(share: float) -> float:
    from statistics import NormalDist

    return math.copysign(math.inf, share - 0.5) if share in (0, 1) else NormalDist().inv_cdf(share)


# NumPy's universal functions can be named too.
_OWN_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "divide_toward_zero": _divide_toward_zero,
    "divide_rounding_up": lambda a, b: _divide_toward_zero(a + b - a.dtype.type(1), b),
    "nearest_remainder": _lane_by_lane(math.remainder),
    "round_away_from_zero": lambda a: np.copysign(np.floor(abs(a.astype(np.float64)) + 0.5), a),
    "scale_by_power_of_two": lambda a, b: a * np.exp2(b.astype(np.float64)),
    "erf": _lane_by_lane(math.erf),
    "erfc": _lane_by_lane(math.erfc),
    "erfinv": _lane_by_lane(lambda a: _normal_quantile((a + 1) / 2) / math.sqrt(2)),
    "normal_quantile": _lane_by_lane(_normal_quantile),
    "gamma": _lane_by_lane(math.gamma),
    "log_gamma": _lane_by_lane(math.lgamma, undefined=math.inf),
    "high_product": _high_product,
    "count_ones": lambda a: np.bitwise_count(_unsigned(a)),
    "leading_zeros": _leading_zeros,
    "first_one": lambda a: np.bitwise_count(_unsigned(a ^ (a - 1))) * (a != 0),
    "uniform": uniform,
}


def function_named(name: str) -> Callable[..., Any]:
    found = _OWN_FUNCTIONS.get(name) or getattr(np, name, None)
    if name not in _OWN_FUNCTIONS and not isinstance(found, np.ufunc):
        raise UndecidedError(f"the pack's table says that something computes `{name}`, which is no known function")
    assert found is not None
    return found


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
