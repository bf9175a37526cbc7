"""What a launcher leaves to its caller, and the numbers and choices that one problem gives to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ..dialect import Scalar
from ..numbers.parts import PARTS
from ..numbers.terms import Atom, Term

_HIGHEST_RANK = 6


class Restart(Exception):
    """The launcher has shown something about a tensor that was taken otherwise."""


@dataclass
class Caller:
    """What launchers have shown about the tensors that they are given. Both kernels' launchers share it."""

    ranks: dict[str, int] = field(default_factory=dict)
    # Those whose rank is certain.
    pinned: set[str] = field(default_factory=set)
    types: dict[str, Scalar] = field(default_factory=dict)
    packed: set[str] = field(default_factory=set)
    # Unknown numbers that name an axis.
    axes: set[str] = field(default_factory=set)
    # The launchers' defaults for their numbers.
    defaults: dict[str, float] = field(default_factory=dict)
    _read: dict[tuple[str, str], set[int]] = field(default_factory=lambda: defaultdict(set))

    def rank(self, key: str) -> int:
        return self.ranks.setdefault(key, 2)

    def pin(self, key: str, rank: int) -> None:
        if key not in self.pinned and 0 <= rank <= _HIGHEST_RANK:
            self.pinned.add(key)
            self._set(key, rank)

    def need(self, key: str, rank: int) -> None:
        if key not in self.pinned and self.rank(key) < rank <= _HIGHEST_RANK:
            self._set(key, rank)

    def note(self, key: str, what: str, axis: int) -> None:
        """Axes that are counted from both ends are different ones. With none counted from the right, there is one
        more than was read, whose extent comes to 1 if the kernel has no use for it."""
        read = self._read[key, what]
        read.add(axis)
        from_the_right = any(each < 0 for kind in ("shape", "strides") for each in self._read[key, kind])
        self.need(key, max(max(read) + 1, 0) + max(-min(read), 0 if from_the_right else 1))

    def drop_spare_axes(self, keys: Iterable[str]) -> None:
        """Takes each of these tensors to have only the axes that were read."""
        for key in keys:
            read = [axis for kind in ("shape", "strides") for axis in self._read[key, kind]]
            if read and max(read) + 1 < self.rank(key):
                self.pin(key, self.rank(key) - 1)

    def _set(self, key: str, rank: int) -> None:
        if self.ranks.get(key) != rank:
            self.ranks[key] = rank
            raise Restart


class Numbers:
    """A number for each unknown. `fresh` gives one to an unknown that has none yet."""

    def __init__(self, fresh: Callable[[Atom], Any], given: dict[Atom, Any] | None = None) -> None:
        self.fresh = fresh
        self.given: dict[Atom, Any] = dict(given or {})
        # Unknowns that the launcher demands to be equal have one number.
        self._same: dict[Atom, Atom] = {}
        self.fixed: set[Atom] = set()

    def copy(self) -> Numbers:
        copy = Numbers(self.fresh, self.given)
        copy._same, copy.fixed = dict(self._same), set(self.fixed)
        return copy

    def root(self, atom: Atom) -> Atom:
        while atom in self._same:
            atom = self._same[atom]
        return atom

    def tie(self, first: Atom, second: Atom) -> None:
        first, second = self.root(first), self.root(second)
        if first != second and second not in self.fixed:
            self._same[second] = first
            self.given.pop(second, None)

    def set(self, atom: Atom, number: Any) -> None:
        if self.root(atom) not in self.fixed:
            self.given[self.root(atom)] = number

    def fix(self, atom: Atom, number: Any) -> None:
        self.set(atom, number)
        self.fixed.add(self.root(atom))

    def __call__(self, term: Term) -> Any:
        if term.atom:
            return self.of(term.atom)
        total = 0
        for atoms, factor in term.monomials.items():
            for atom in atoms:
                factor *= self.of(atom)
            total += factor
        return total

    def of(self, atom: Atom) -> Any:
        if atom in self.given:
            return self.given[atom]
        if atom in self._same:
            return self.of(self._same[atom])
        if atom.operands:
            try:
                return PARTS[atom.kind].value(*map(self, atom.operands))
            except ZeroDivisionError:
                # As in the executor, whose run then shows the harm.
                return 0
        if atom.kind in ("literal", "stride"):
            return atom.ref if atom.kind == "literal" else self(atom.ref.formula)
        if atom.kind == "power":
            return max(self(atom.ref[0]), 1) ** atom.ref[1]
        if atom.kind in ("rank", "found"):
            return self.fresh(atom)
        return 0 if atom.kind == "padding" else self.given.setdefault(atom, self.fresh(atom))


def unknowns_in(term: Term, *, through_strides: bool = False) -> list[Atom]:
    found = [atom for atom in term.atoms if atom.kind in ("measure", "input")]
    for stride in (atom for atom in term.atoms if atom.kind == "stride" and through_strides):
        found += unknowns_in(stride.ref.formula)
    return found
