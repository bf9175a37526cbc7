"""Solves the parameters that no name settles: it tries their candidates until the kernels agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, starmap

from ..host.objects import HostValue
from ..launches.unknowns import Numbers
from ..numbers.terms import Term

# Which candidate each parameter takes. One that is not listed takes its first.
Picks = dict[str, int]
Candidates = Mapping[str, list[HostValue]]
_MOST_GUESSES = 80
# Where no choice removes the difference, an odd one would only confuse the witness.
_CLEAR_GAIN = 4


def picks_by_role(candidates: Candidates, extents: Mapping[str, list[Term]], numbers: Numbers) -> Picks:
    """Sizes are all different, so the extent that a parameter most often stands for tells which candidate it is."""
    picks: Picks = {}
    for name in extents.keys() & candidates.keys():
        number = Counter(map(numbers, extents[name])).most_common()[0][0]
        fits = [isinstance(each, Term) and numbers(each) == number for each in candidates[name]]
        picks |= {name: fits.index(True)} if any(fits) and not fits[0] else {}
    return picks


def best_picks(
    candidates: Candidates, problems: list[Numbers], likeliest: Picks, misfit: Callable[[Picks], float]
) -> Picks:
    """Climbs towards the picks with no misfit. `problems` are those of the first picks."""

    def is_new(name: str, index: int) -> bool:
        """Another formula for the same number could only agree by changing the problem."""
        first, other = candidates[name][0], candidates[name][index]
        if index and problems and isinstance(first, Term) and isinstance(other, Term):
            return any(numbers(first) != numbers(other) for numbers in problems)
        return True

    least, start = misfit({}), Picks()
    if least and likeliest and (found := misfit(likeliest)) < least:
        least, start = found, likeliest
    best, at_first = start, least
    tried, has_improved = [best], True
    while least and has_improved:
        has_improved = False
        for picks in _neighbours(candidates, best):
            if least and picks not in tried and len(tried) < _MOST_GUESSES and all(starmap(is_new, picks.items())):
                tried.append(picks)
                if (found := misfit(picks)) < least:
                    best, least, has_improved = picks, found, True
    is_clear = least < 1 <= at_first or least - (least >= 1) <= (at_first - (least >= 1)) / _CLEAR_GAIN
    return best if is_clear else start


def _neighbours(candidates: Candidates, picks: Picks) -> Iterator[Picks]:
    """Two parameters swapped, then each with its next likeliest candidate, and so on."""
    chosen = {name: each[min(picks.get(name, 0), len(each) - 1)] for name, each in candidates.items()}
    for first, second in combinations(candidates, 2):
        ones, others = candidates[first], candidates[second]
        if chosen[first] != chosen[second] and chosen[second] in ones and chosen[first] in others:
            yield picks | {first: ones.index(chosen[second]), second: others.index(chosen[first])}
    for index in range(max(map(len, candidates.values()))):
        for name, each in candidates.items():
            if index < len(each) and index != picks.get(name, 0):
                yield picks | {name: index}
