"""Plays a program's loops through with numbers, to see what one access reaches along one axis.

Work can be shared in many ways. All of the sound ones reach the same elements with several programs as with one,
so this comparison does not depend on how the share is spelt.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact_of, fact_type

from ..graph.nodes import Axis, Loop, Trace
from ..numbers.terms import Atom, Term, symbol

if TYPE_CHECKING:
    from ..launches.launch import Launch

_MOST_POSITIONS = 70_000
# No program count divides a product of the tile counts.
_TILE_COUNTS = (11, 7, 5)
_PROGRAM_COUNTS = ((3, 4, 6), (6, 4, 3))
_BLOCK, _WHOLE_AXIS, _OTHER_CONSTANT, _OTHER_SIZE = 4, 8, 2, 11

Numbers = dict[str, Any]


@fact_type
@dataclass(frozen=True)
class Sweep:
    """The outcome of playing one access through for every program and iteration."""

    given: Annotated[Any, "The numbers used, as a record."]
    extent: Annotated[int, "The tensor's extent with those numbers."]
    missed: Annotated[int | None, "The first element of the tensor that is never reached."]
    dropped: Annotated[int | None, "The first element that one program alone reaches, but several together do not."]
    surplus: Annotated[int | None, "The first offset that only several programs reach, past the end of the work."]


class _TooLongError(Exception):
    pass


@fact_of(Axis)
def sweep(axis: Axis, launch: Launch | None = None) -> Sweep | None:
    """What all programs together reach along this axis: with a launch's numbers, or else with small sizes that
    nothing divides. None if that cannot be played through."""
    if axis.extent is None or axis.block is None:
        return None
    moving = {atom for atom in axis.offset.reach if atom.kind in ("counter", "program_id")}
    guards = [guard.term for guard in axis.at.guards if _speaks_of(guard.term, moving)]
    key = (axis.offset, axis.extent, axis.block, tuple(guards), launch)
    memo = vars(axis.at.trace).setdefault("sweeps", {})
    if key not in memo:
        try:
            memo[key] = _Player(axis, axis.extent, axis.block, guards).outcome(launch)
        except (KeyError, UndecidedError, ArithmeticError, TypeError):
            memo[key] = None
        except _TooLongError:
            raise UndecidedError("playing the loops through passed the limit") from None
    result: Sweep | None = memo[key]
    return result


def _speaks_of(guard: Term, moving: set[Atom]) -> bool:
    own = {atom for atom in guard.atoms if atom.kind in ("counter", "program_id", "loaded", "lane")}
    return bool(own) and own <= moving


def _sample_numbers(trace: Trace, atoms: list[Atom], own_block: Term) -> Numbers:
    """Small blocks, and sizes one past a multiple of their block."""
    pairs = [pair for each in trace.known_descriptors for pair in zip(each.shape, each.block, strict=False)]
    sizes = {name for extent, _ in pairs for name in extent.symbols}
    numbers = {_key(name): _WHOLE_AXIS if name in sizes else _BLOCK for _, block in pairs for name in block.symbols}
    # Other blocks are larger, so that counting tiles by the wrong block falls short.
    numbers |= {key: 2 * _BLOCK for key in numbers if key not in [atom.key for atom in own_block.atoms]}
    fresh = 0
    for atom in atoms:
        if atom.kind == "symbol" and atom.label in sizes and atom.key not in numbers:
            # A factor of an extent that is whole blocks anyway counts tiles itself.
            cut = [block for extent, block in pairs if atom.label in extent.symbols and extent.remainder(block) != 0]
            block = max((each.evaluate(numbers) for each in cut), default=1)
            numbers[atom.key] = block * (_TILE_COUNTS[fresh % len(_TILE_COUNTS)] - 1) + 1
            fresh += 1
        elif atom.kind == "symbol":
            is_constant = atom.label in trace.compile_time
            numbers.setdefault(atom.key, _OTHER_CONSTANT if is_constant else _OTHER_SIZE)
        elif atom.kind == "loaded" and atom.ref.kind not in ("carried", "unknown"):
            numbers[atom.key] = _OTHER_SIZE
    return numbers


def _key(name: str) -> str:
    return symbol(name).atoms[0].key


class _Player:
    def __init__(self, axis: Axis, extent: Term, block: Term, guards: list[Term]) -> None:
        self.axis, self.extent, self.block, self.guards = axis, extent, block, guards
        self.atoms = list(dict.fromkeys(atom for term in (extent, block, axis.offset, *guards) for atom in term.reach))
        self.loops: list[Loop] = sorted(
            (a.ref for a in self.atoms if a.kind == "counter"), key=lambda loop: loop.serial
        )
        self.grid = {atom.ref[0]: atom for atom in self.atoms if atom.kind in ("program_count", "program_id")}
        self.positions = 0

    def outcome(self, launch: Launch | None) -> Sweep:
        if launch:
            numbers = {atom.key: launch.numbers[atom.key] for atom in self.atoms if atom.kind == "symbol"}
            trials = [{name: launch.programs_along(atom) for name, atom in self.grid.items()}]
        else:
            numbers = _sample_numbers(self.axis.at.trace, self.atoms, self.block)
            trials = [{name: counts[i % 3] for i, name in enumerate(self.grid)} for counts in _PROGRAM_COUNTS]
        extent, block = self.extent.evaluate(numbers), self.block.evaluate(numbers)
        alone = self._offsets(numbers, dict.fromkeys(self.grid, 1))
        outcomes = []
        for counts in trials if self.grid else trials[:1]:
            together = self._offsets(numbers, counts) if self.grid else alone
            gaps = list(_gaps(together, block, extent))
            dropped = (max(start, o) for start, stop in gaps for o in alone if o < stop and start < o + block)
            surplus = [offset for offset in together if alone and offset >= max(alone) + block]
            given = {atom.label: numbers[atom.key] for atom in self.atoms if atom.kind == "symbol"}
            given |= {"programs": "×".join(map(str, counts.values()))} if counts else {}
            outcomes.append(
                Sweep(given, extent, gaps[0][0] if gaps else None, next(dropped, None), min(surplus, default=None))
            )
        return next((each for each in outcomes if each.dropped is not None or each.surplus is not None), outcomes[0])

    def _offsets(self, numbers: Numbers, counts: dict[Any, int]) -> list[int]:
        numbers = numbers | {f"program_count({name})": count for name, count in counts.items()}
        # What is the same at every position is worked out once.
        fixed = {key: Term.of(number) for key, number in numbers.items() if type(number) is int and number > 0}

        def folded(term: Term) -> Term:
            return term.substitute(lambda atom: fixed.get(atom.key))

        loops = [(each.counter.atoms[0].key, each.trips and folded(each.trips)) for each in self.loops]
        offset, guards = folded(self.axis.offset), list(map(folded, self.guards))
        found: set[int] = set()
        for ids in product(*map(range, counts.values())):
            numbers.update({f"program_id({name})": id_ for name, id_ in zip(counts, ids, strict=True)})
            for _ in self._positions(loops, numbers):
                if all(guard.evaluate(numbers) for guard in guards):
                    found.add(offset.evaluate(numbers))
        return sorted(found)

    def _positions(self, loops: list[tuple[str, Term | None]], numbers: Numbers) -> Iterator[None]:
        """Sets the counters among the numbers to each iteration in turn. A loop is its counter's key and its trips."""
        self.positions += 1
        if self.positions > _MOST_POSITIONS:
            raise _TooLongError
        if not loops:
            yield
            return
        key, trips = loops[0]
        if trips is None:
            raise KeyError
        for numbers[key] in range(trips.evaluate(numbers)):  # noqa: B020
            yield from self._positions(loops[1:], numbers)


def _gaps(offsets: list[int], block: int, extent: int) -> Iterator[tuple[int, int]]:
    reached = 0
    for offset in (*offsets, extent):
        if reached < min(offset, extent):
            yield reached, min(offset, extent)
        reached = max(reached, offset + block)
