"""The parts of a term that are computed, with the value and the spelling of each."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple


class Part(NamedTuple):
    """A kind of atom that is computed from terms, and does not expand into a polynomial."""

    value: Callable[..., Any]
    spelling: str


PARTS = {
    "floor": Part(operator.floordiv, "{} // {}"),
    "ceil": Part(lambda a, b: -(-a // b), "cdiv({}, {})"),
    "mod": Part(operator.mod, "{} % {}"),
    "min": Part(min, "min({}, {})"),
    "max": Part(max, "max({}, {})"),
    "power_of_two": Part(lambda a: 1 << max(int(a) - 1, 0).bit_length(), "next_power_of_2({})"),
    "select": Part(lambda test, a, b: a if test else b, "{1} if {0} else {2}"),
    "equal": Part(lambda a, b: int(a == b), "{} == {}"),
    "nonnegative": Part(lambda a: int(a >= 0), "{} >= 0"),
    "and": Part(operator.and_, "{} & {}"),
    "or": Part(operator.or_, "{} | {}"),
    "xor": Part(operator.xor, "{} ^ {}"),
}
