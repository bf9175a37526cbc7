"""What a search for a path gives, in a Python function or in a tile program."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeVar

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.values import UndecidedError, Unknown, doubt_of, kind_of
from rulecheck.dsl.vocabulary import fact_type

from ..source.nodes import Span

T = TypeVar("T")


@fact_type
@dataclass(eq=False)
class ControlPath:
    """One way that control may take. Tests that are not plainly related are taken to be independent."""

    node: Annotated[Span, "Where it ends: at one of `to`, at a `return`, or else at the function."]
    start: Annotated[Span | None, "The one of `after` that it starts at."]
    conditions: Annotated[list[str], "What holds on it, as Python. `not range(n)` is a loop that never runs."]


class Turn(NamedTuple):
    """A test, and how it comes out."""

    test: str
    holds: bool

    def __str__(self) -> str:
        is_one_word = self.test.isidentifier() or (self.test.endswith(")") and " " not in self.test.partition("(")[0])
        return self.test if self.holds else f"not {self.test}" if is_one_word else f"not ({self.test})"


def spelt(turns: Iterable[Turn]) -> list[str]:
    return list(dict.fromkeys(map(str, turns)))


def places(given: Any, kind: type[T], what: str) -> list[T]:
    """An argument of `find_path`, which is one place or a list of them."""
    items = [each for each in (given if isinstance(given, list | tuple) else [given]) if each is not None]
    for item in items:
        if isinstance(item, Unknown):
            raise UndecidedError(item)
        if not isinstance(item, kind):
            raise EvaluationError(f"this `find_path` takes {what}, and not {kind_of(item)}")
    return items


def settled(path: ControlPath | None, after: object, to: object, avoiding: object) -> ControlPath | None:
    """More things to avoid could close a path that was found, and more ends could open one."""
    doubt = doubt_of(avoiding) if path else doubt_of(after, to)
    if doubt is not None:
        raise UndecidedError(doubt)
    return path
