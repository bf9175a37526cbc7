"""Remembers a recursive function of a graph, however long the graph's chains are."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_NESTING = 40


class _TooDeepError(Exception):
    """Unwinds Python's stack, so that the key in `args` is worked out first."""


class Memo(Generic[K, V]):
    """`compute` may call the memo again, for keys that do not lead back to its own."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute
        self._results: dict[K, V] = {}
        self._depth = 0

    def __call__(self, key: K) -> V:
        if key in self._results or self._depth:
            return self._nested(key)
        pending = [key]
        while pending:
            try:
                self._nested(pending[-1])
                pending.pop()
            except _TooDeepError as deeper:
                pending.append(deeper.args[0])
        return self._results[key]

    def _nested(self, key: K) -> V:
        if key not in self._results:
            if self._depth >= _NESTING:
                raise _TooDeepError(key)
            self._depth += 1
            try:
                self._results[key] = self._compute(key)
            finally:
                self._depth -= 1
        return self._results[key]
