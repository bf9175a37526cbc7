"""The errors that a user can cause, and the places they point at."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Place(NamedTuple):
    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class RulecheckError(Exception):
    """Bad input. The message names the cause and, where there is one, the place."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class EvaluationError(Exception):
    """An expression went wrong while it ran. Its rule becomes ERROR, and the other rules still run."""


def suggestion(word: object, known: Iterable[object]) -> str:
    """A sentence to append to "unknown X": the nearest valid words, or all of them if they are few."""
    import difflib

    choices = sorted({str(choice) for choice in known})
    if near := difflib.get_close_matches(str(word), choices, n=3, cutoff=0.6):
        return " Did you mean " + " or ".join(f"`{choice}`" for choice in near) + "?"
    return " Known: " + ", ".join(choices) + "." if 0 < len(choices) <= 24 else ""
