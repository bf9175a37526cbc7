"""Pairs parameters whose names differ by the words that they share, as `q_ptr` and `query` do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

# Words that many names have, and what each counts for.
_COMMON = dict.fromkeys(("n", "num", "size", "dim", "block", "tile", "len", "is", "has", "use", "cache", "shape"), 0.2)


def _words(name: str) -> list[str]:
    words = (each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+", name))
    return [each for each in words if each not in ("ptr", "ptrs", "pointer", "p", "desc")]


def _match(word: str, others: list[str]) -> float:
    fits = (min(len(word), len(each), 3) / 6 + 0.4 for each in others if each.startswith(word) or word.startswith(each))
    return _COMMON.get(word, 1) * (1 if word in others else max(fits, default=0))


def likeness(one: str, other: str) -> float:
    """From 0 to 1. A word matches itself, and less well a word that starts with it."""
    ones, others = _words(one), _words(other)
    matched = sum(_match(each, others) for each in ones) + sum(_match(each, ones) for each in others)
    return matched / max(sum(_COMMON.get(each, 1) for each in (*ones, *others)), 1)


def kin(
    names: Iterable[str], aliases: Mapping[str, list[str]], suits: Callable[[str, str], bool], least: float = 0.3
) -> dict[str, str]:
    """For as many names as can be, a key of `aliases` of its own. The closest pairs are taken first."""
    scored = [
        (max(likeness(name, each) for each in spellings), name, other)
        for name in names
        for other, spellings in aliases.items()
        if suits(name, other)
    ]
    pairs: dict[str, str] = {}
    for score, name, other in sorted(scored, key=lambda each: -each[0]):
        if score >= least and name not in pairs and other not in pairs.values():
            pairs[name] = other
    return pairs
