"""The standard functions over lists. Each says what a missing or an unknown item does to its result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from .errors import EvaluationError
from .values import Incomplete, UndecidedError, Unknown, all_of, any_of, calculate, doubt_of, doubted, kind_of, show
from .vocabulary import attribute, function


def items_of(value: Any) -> Iterable[Any]:
    if value is None:
        return ()
    if isinstance(value, list | tuple | dict) or hasattr(value, "__next__"):
        iterable: Iterable[Any] = value
        return iterable
    raise EvaluationError(f"a list is needed, not {kind_of(value)}")


def _then_doubt(items: Any) -> Iterator[Any]:
    """The known items, and then one unknown item that stands for any others."""
    yield from items_of(items)
    if type(items) is Incomplete:
        yield items.cause


def _at_least(greatest: Any, floor: Any, cause: Unknown | None, by: str | None = None) -> Any:
    """The greatest of the known items. If some are missing, it is only a floor."""
    if cause is None:
        return greatest
    return Unknown(cause.reason, floor, by) if isinstance(floor, int | float) else cause


def _definite(items: Any) -> list[Any]:
    """The items that are not none. An unknown one makes the caller's result unknown."""
    found = [item for item in items_of(items) if item is not None]
    for item in found:
        if isinstance(item, Unknown):
            raise UndecidedError(item)
    return found


def _every(items: Any) -> list[Any]:
    """For a result that any missing item could change."""
    return _definite(_then_doubt(items))


def _field(item: Any, by: str | None) -> Any:
    return attribute(item, by) if by else item


def _definite_field(item: Any, by: str | None) -> Any:
    value = _field(item, by)
    if isinstance(value, Unknown):
        raise UndecidedError(value)
    return value


@function
def any_(items: Any) -> bool | Unknown:
    """True if some item is true; otherwise unknown if some item is unknown."""
    return any_of(_then_doubt(items))


@function
def all_(items: Any) -> bool | Unknown:
    """False if some item is false; otherwise unknown if some item is unknown."""
    return all_of(_then_doubt(items))


@function
def first(items: Any) -> Any:
    """The first item that is not none, or none. It stops there, so later items cost nothing."""
    undecided = None
    for item in _then_doubt(items):
        if isinstance(item, Unknown):
            undecided = item.derived
        elif item is not None:
            return item
    return undecided


@function
def last(items: Any) -> Any:
    """The last item that is not none, or none."""
    return items.cause if type(items) is Incomplete else first(list(items_of(items))[::-1])


@function
def known(value: Any) -> bool:
    """False if the value is unknown, or is a list that may lack items."""
    return doubt_of(value) is None


@function
def len_(value: Any) -> int | Unknown:
    """The length of a list, a record or text; 0 for none."""
    count = len(value if isinstance(value, str) else list(items_of(value)))
    return Unknown(value.cause.reason, count) if type(value) is Incomplete else count


@function
def sum_(items: Any) -> Any:
    """The sum of the items, skipping none."""
    total = 0
    for item in _every(items):
        total = calculate("+", total, item)
    return total


@function
def product(items: Any) -> Any:
    """The product of the items; none if one of them is none."""
    total = 1
    for item in _then_doubt(items):
        total = calculate("*", total, item)
    return total


@function
def min_(*values: Any) -> Any:
    """The least of a list or of several arguments, skipping none."""
    return min(_every(values[0] if len(values) == 1 else values), default=None)


@function
def max_(*values: Any) -> Any:
    """The greatest of a list or of several arguments, skipping none."""
    items = values[0] if len(values) == 1 else values
    greatest = max(_definite(items), default=None)
    return _at_least(greatest, greatest, doubt_of(items))


@function
def most(items: Any, by: str) -> Any:
    """The first item whose attribute `by` is greatest, or none."""
    keyed = [(_field(item, by), item) for item in _then_doubt(items) if item is not None]
    floor, greatest = max((pair for pair in keyed if known(pair[0])), key=lambda pair: pair[0], default=(None, None))
    return _at_least(greatest, floor, doubt_of(*(key for key, _ in keyed)), by)


@function
def sorted_(items: Any, by: str | None = None, reverse: bool = False) -> list[Any]:
    """The items in order, of their own or of the attribute `by`."""
    return doubted(sorted(_definite(items), key=lambda item: _definite_field(item, by), reverse=reverse), items)


@function
def unique(items: Any, by: str | None = None) -> list[Any]:
    """The items without repeats, of their own or of the attribute `by`."""
    kept: dict[Any, Any] = {}
    for item in items_of(items):
        key = _field(item, by)
        kept.setdefault(show(key) if isinstance(key, list | dict) else key, item)
    return doubted(kept.values(), items)


@function
def grouped(items: Any, by: str) -> dict[str, list[Any]]:
    """A record from each text of the attribute `by` to the items that have it. Looking in it is quick."""
    groups: dict[str, list[Any]] = {}
    for item in _every(items):
        groups.setdefault(show(_definite_field(item, by)), []).append(item)
    return groups


@function
def present(items: Any) -> list[Any]:
    """The items that are not none. An unknown item may be none, so it leaves the list incomplete."""
    found = [item for item in items_of(items) if item is not None]
    kept = [item for item in found if type(item) is not Unknown]
    return doubted(kept, items, *(item for item in found if type(item) is Unknown))
