"""The values of the expression language, and its three-valued logic."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, TypeVar

from . import limits
from .documents import Decimal
from .errors import EvaluationError

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Unknown:
    """Something that could not be worked out. Something that is merely absent is None.

    A count or a maximum over an incomplete list still has a floor, which can settle a comparison. `least` is the floor
    of the value itself, or of its attribute `by`. `so_far` holds the value that `tentative` was given.
    """

    __slots__ = ("by", "least", "reason", "so_far")

    def __init__(self, reason: str, least: float | None = None, by: str | None = None) -> None:
        self.reason = reason
        self.least = least
        self.by = by
        self.so_far: tuple[Any] | None = None

    @property
    def derived(self) -> Unknown:
        """The result of working with this value: it has the same cause, and nothing else."""
        return self if self.least is None and self.so_far is None else Unknown(self.reason)

    def __str__(self) -> str:
        return "unknown"

    def __bool__(self) -> NoReturn:
        raise UndecidedError(self)


class UndecidedError(Exception):
    """Raised where Python code needs a definite answer. The evaluator turns it back into the unknown value."""

    def __init__(self, cause: Unknown | str) -> None:
        self.unknown = cause.derived if isinstance(cause, Unknown) else Unknown(cause)
        super().__init__(self.unknown.reason)


class Incomplete(list[T]):
    """These items, and perhaps others. Python code that makes one list from another keeps the doubt with `doubted`."""

    __slots__ = ("cause",)

    def __init__(self, items: Iterable[T], cause: Unknown) -> None:
        super().__init__(items)
        self.cause = cause.derived


def doubt_of(*values: object) -> Unknown | None:
    """The cause of the first value that is unknown or incomplete."""
    for value in values:
        if isinstance(value, Incomplete):
            return value.cause
        if isinstance(value, Unknown):
            return value.derived
    return None


def doubted(items: Iterable[T], *sources: object) -> list[T]:
    """The items, which are incomplete if something that they were made from is unknown or incomplete."""
    cause = doubt_of(*sources)
    return list(items) if cause is None else Incomplete(items, cause)


def tentative(value: T, *sources: object) -> T | Unknown:
    """A fact that is unknown if a source is in doubt. Evidence and a row's points still use the value."""
    cause = doubt_of(*sources)
    if cause is None:
        return value
    unknown = Unknown(cause.reason)
    unknown.so_far = (value,)
    return unknown


def takes_incomplete(run: F) -> F:
    """Marks a function that keeps the doubt of its lists. What any other makes of an incomplete list is in doubt."""
    run.__dict__["takes_incomplete"] = True
    return run


def then_raise(items: Iterable[T], *sources: object) -> Iterator[T]:
    """The items as a lazy search, which ends in the doubt of the sources."""
    yield from items
    if (cause := doubt_of(*sources)) is not None:
        raise UndecidedError(cause)


def chained(searches: Iterable[Iterable[T]]) -> Iterator[T]:
    """One lazy search made of several. The doubt of one does not hide the items of the next."""
    causes: list[Unknown | None] = []
    for search in searches:
        try:
            yield from search
            causes.append(doubt_of(search))
        except UndecidedError as error:
            causes.append(error.unknown)
    yield from then_raise((), *causes)


def gathered(search: Iterable[T]) -> list[T]:
    """A lazy search says that it is incomplete by raising UndecidedError after the last item that it can give."""
    items: list[T] = []
    try:
        items.extend(search)
    except UndecidedError as error:
        return Incomplete(items, error.unknown)
    return doubted(items, search)


class Algebraic:
    """Marks a fact type that takes part in `+`, `-` and `*`."""

    __slots__ = ()


def truth(value: Any) -> bool | Unknown:
    """A value as a condition. An incomplete list with no known item may or may not be empty."""
    if type(value) is Unknown:
        return True if value.least is not None and (value.by or value.least > 0) else value.derived
    if type(value) is Incomplete and not value:
        return value.cause
    return bool(value)


def any_of(values: Iterable[Any]) -> bool | Unknown:
    result: bool | Unknown = False
    for value in map(truth, values):
        if type(value) is Unknown:
            result = value if result is False else result
        elif value:
            return True
    return result


def negate(value: Any) -> bool | Unknown:
    holds = truth(value)
    return holds if type(holds) is Unknown else not holds


def all_of(values: Iterable[Any]) -> bool | Unknown:
    return negate(any_of(map(negate, values)))


def equal(left: Any, right: Any) -> bool | Unknown:
    if type(left) is Unknown:
        return left.derived
    if type(right) is Unknown:
        return right.derived
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        if (cause := doubt_of(left, right)) is not None:
            longer, shorter = (left, right) if len(left) > len(right) else (right, left)
            return False if len(longer) > len(shorter) and type(shorter) is not Incomplete else cause
        return len(left) == len(right) and all_of(map(equal, left, right))
    return bool(left == right)


def contains(item: Any, container: Any) -> bool | Unknown:
    if container is None:
        return False
    if isinstance(container, list | tuple):
        found = any_of(equal(item, other) for other in container)
        return container.cause if found is False and type(container) is Incomplete else found
    if isinstance(container, str | dict):
        return isinstance(item, str | int) and (item if isinstance(container, dict) else str(item)) in container
    raise EvaluationError(f"`in` needs a list, a record or text, not {kind_of(container)}")


_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}


def compare(word: str, left: Any, right: Any) -> bool | Unknown:
    if type(left) is Unknown:
        return _compare_floor(word, left, right)
    if type(right) is Unknown:
        return _compare_floor(_MIRRORED.get(word, word), right, left)
    if word in ("==", "!="):
        return equal(left, right) if word == "==" else negate(equal(left, right))
    if word in ("in", "not in"):
        return contains(left, right) if word == "in" else negate(contains(left, right))
    if left is None or right is None:
        return False
    if (cause := doubt_of(left, right)) is not None:
        return cause
    try:
        return bool(_ORDERINGS[word](left, right))
    except TypeError:
        raise EvaluationError(f"cannot compare {kind_of(left)} with {kind_of(right)} by `{word}`") from None


def _compare_floor(word: str, unknown: Unknown, other: Any) -> bool | Unknown:
    """Once the floor is past the other number, every greater value compares as the floor does."""
    if unknown.least is None or unknown.by or not isinstance(other, int | float):
        return unknown.derived
    is_past = unknown.least >= other if word in ("<", ">=") else unknown.least > other
    return compare(word, unknown.least, other) if is_past else unknown.derived


def calculate(word: str, left: Any, right: Any) -> Any:
    for operand in (left, right):
        if type(operand) is Unknown:
            return operand.derived
    if left is None or right is None:
        return None
    if word == "+" and isinstance(left, str) and isinstance(right, str):
        return bounded(left + right)
    if word == "+" and isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return bounded(doubted([*left, *right], left, right))
    allowed = (int, float, Algebraic) if word in ("+", "-", "*") else (int, float)
    if not (isinstance(left, allowed) and isinstance(right, allowed)):
        raise EvaluationError(f"cannot apply `{word}` to {kind_of(left)} and {kind_of(right)}")
    if word == "**" and isinstance(right, int) and abs(right) > limits.INTEGER_BITS:
        raise EvaluationError(f"a number passed the limit of {limits.INTEGER_BITS} bits")
    try:
        return bounded(_ARITHMETIC[word](left, right))
    except ArithmeticError as error:
        raise EvaluationError(f"`{word}`: {error}") from None


def bounded(value: Any) -> Any:
    if isinstance(value, complex):
        raise EvaluationError("a negative number has no fractional power")
    if isinstance(value, str | list):
        require_length(len(value))
    elif isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        raise EvaluationError(f"a number passed the limit of {limits.INTEGER_BITS} bits")
    return value


def require_length(length: int) -> None:
    if length > limits.VALUE_LENGTH:
        raise EvaluationError(f"a value passed the limit of {limits.VALUE_LENGTH:,} items")


def joined(separator: str, values: Iterable[Any]) -> str:
    parts, length = [], 0
    for value in values:
        parts.append(show(value))
        length += len(parts[-1]) + len(separator)
        require_length(length)
    return separator.join(parts)


def kind_of(value: Any) -> str:
    kinds = ((type(None), "none"), (bool, "a truth value"), (int | float, "a number"), (str, "text"))
    for kind, word in (*kinds, (list | tuple, "a list"), (dict, "a record")):
        if isinstance(value, kind):
            return word
    return f"a {type(value).__name__}"


def show(value: Any) -> str:
    """A value as evidence prints it."""
    if type(value) is str:
        return value
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and not isinstance(value, Decimal):
        return f"{value + 0.0:.10g}"
    if isinstance(value, list | tuple):
        return joined(", ", map(_nested, value))
    if isinstance(value, dict):
        return joined(", ", (f"{key}={_nested(item)}" for key, item in value.items()))
    # Python's default spelling holds an address, which would differ from run to run.
    has_spelling = isinstance(value, int) or any("__str__" in vars(cls) for cls in type(value).__mro__[:-1])
    return str(value) if has_spelling else f"<{type(value).__name__}>"


def _nested(value: Any) -> str:
    return f"({show(value)})" if isinstance(value, list | tuple | dict) else show(value)


def plain(value: Any) -> Any:
    """A value as JSON can hold it. Unknown becomes none, and a fact its spelling."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {show(key): plain(item) for key, item in value.items()}
    if isinstance(value, Unknown):
        return None
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    return value if value is None or isinstance(value, int) else show(value)
