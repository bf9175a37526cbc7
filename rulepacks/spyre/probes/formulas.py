"""Evaluates the terms that rules send as text, such as `cdiv(n, BLOCK)`."""

from __future__ import annotations

import re
from typing import Any

Facts = dict[str, Any]


class CannotRunError(Exception):
    """Says why an experiment cannot be made. It is no verdict on the kernel."""


def cdiv(a: int, b: int) -> int:
    return -(-a // b)


def next_power_of_2(n: int) -> int:
    return 1 << max(n - 1, 0).bit_length()


_FUNCTIONS = {"cdiv": cdiv, "next_power_of_2": next_power_of_2, "min": min, "max": max}


def names_in(*formulas: str | int) -> list[str]:
    found = (name for formula in formulas for name in re.findall(r"[^\W\d]\w*", str(formula)))
    return [name for name in dict.fromkeys(found) if name not in _FUNCTIONS]


def evaluate(formula: str | int | None, known: dict[str, Any]) -> int | None:
    """None if something is missing. A key of `known` is a name, or a launcher's expression such as `x.shape[0]`."""
    text = str(formula)
    spellings = sorted((key for key, value in known.items() if isinstance(value, int)), key=len, reverse=True)
    if spellings:
        pattern = rf"(?<![\w.])({'|'.join(map(re.escape, spellings))})(?![\w.\[(])"
        text = re.sub(pattern, lambda match: f"({known[match[1]]})", text)
    try:
        value = eval(text, {"__builtins__": {}}, _FUNCTIONS)
    except (SyntaxError, NameError, TypeError, AttributeError, ArithmeticError):
        return None
    return value if isinstance(value, int) else None


def require(formula: str | int, known: dict[str, Any]) -> int:
    value = evaluate(formula, known)
    if value is None:
        raise CannotRunError(f"`{formula}` cannot be worked out before the kernel runs")
    return value
