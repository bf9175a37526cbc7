"""Solves the parameters that no name settles: it tries their candidates until the kernels agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations, islice, starmap

from ..host.objects import HostValue
from ..launches.unknowns import Numbers
from ..numbers.terms import Term

# Which candidate each parameter takes. One that is not listed takes its first.
Picks = dict[str, int]
Candidates = Mapping[str, list[HostValue]]
_MOST_GUESSES, _MOST_LIKELY = 80, 8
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


def picks_by_work(candidates: Candidates, numbers: Numbers, ours: int, theirs: int) -> Iterator[Picks]:
    """Where one kernel writes more elements than the other: each change of a size by just that factor."""
    for name, (first, *others) in candidates.items() if ours != theirs else ():
        for index, other in enumerate(others, 1):
            if isinstance(first, Term) and isinstance(other, Term):
                old, new = numbers(first), numbers(other)
                if old * ours == new * theirs or old * theirs == new * ours:
                    yield {name: index}


def best_picks(
    candidates: Candidates, problems: list[Numbers], likeliest: Iterable[Picks], misfit: Callable[[Picks], float]
) -> Picks:
    """Climbs towards the picks with no misfit. `problems` are those of the first picks."""

    def is_new(name: str, index: int) -> bool:
        """Another formula for the same number could only agree by changing the problem."""
        first, other = candidates[name][0], candidates[name][index]
        if index and problems and isinstance(first, Term) and isinstance(other, Term):
            return any(numbers(first) != numbers(other) for numbers in problems)
        return True

    least, start = misfit({}), Picks()
    for picks in islice(filter(None, likeliest), _MOST_LIKELY):
        if least and (found := misfit(picks)) < least:
            least, start = found, picks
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
