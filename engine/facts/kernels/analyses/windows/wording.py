"""Spells a term in the names that hold at one place of a program."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping

from ....python.marks import to_spell
from ...dialect import Dialect
from ...graph.nodes import Value
from ...numbers.spelling import enclosed
from ...numbers.terms import Atom, Term, symbol
from .formulas import NoWindowError, by_moving_factor, holds, is_fixed, total, unrolled

_OPERATORS = {"floor": "//", "mod": "%"}
_FUNCTIONS = {"ceil": "ceildiv", "min": "min", "max": "max"}


class Wording:
    def __init__(self, dialect: Dialect, names: Mapping[str, Value], rank: int = 0, *, is_helper: bool = False) -> None:
        """With a `rank`, tiles of that rank count too. A helper is told its place in the grid, and does not ask;
        and it may read an extent off one of its tiles."""
        self._is_helper = is_helper
        self._dialect = dialect
        self._values = {name: each for name, each in names.items() if self._is_index(each, rank)}
        self._terms = {name: unrolled(each.term) for name, each in self._values.items()}
        tiles = {name: each.extents for name, each in names.items() if is_helper and isinstance(each.extents, tuple)}
        self._extents = {own: f"{name}.shape[{n}]" for name in reversed(tiles) for n, own in enumerate(tiles[name])}
        # The values whose names it has used.
        self.used: list[Value] = []

    @staticmethod
    def _is_index(value: Value, rank: int) -> bool:
        scalar = value.dtype.known
        is_exact = scalar is None or (not scalar.floating and (scalar.bits >= 32 or scalar.bits == 1))
        tensors = {access.tensor for access in value.at.trace.accesses}
        has_rank = isinstance(value.extents, tuple) and len(value.extents) in (0, rank)
        return is_exact and has_rank and tensors.isdisjoint(value.term.symbols)

    def name_of(self, term: Term) -> str | None:
        if term.value is not None:
            return None
        held = [name for name, own in self._terms.items() if own == term]
        return next((name for name in held if symbol(name) == term), held[0] if held else None)

    def __call__(self, term: Term) -> str:
        if name := self.name_of(term):
            return self._use(name)
        if term.value is None and term in self._extents:
            return self._extents[term]
        if not is_fixed(term):
            term = self._with_names(term)
        text = ""
        for atoms, factor in sorted(term.monomials.items(), key=lambda item: (item[1] < 0, not item[0])):
            words = [self._atom(atom) for atom in sorted(atoms, key=self._order)]
            if abs(factor) != 1 or not words:
                words.insert(0, str(abs(factor)))
            is_alone = len(words) == 1 and factor > 0
            text += (" - " if factor < 0 else " + ") + " * ".join(words if is_alone else map(enclosed, words))
        return text[3:] if text.startswith(" + ") else f"-{text[3:]}" if text else "0"

    def each(self, terms: Iterable[Term]) -> list[str]:
        return [self(term) for term in terms]

    def _use(self, name: str) -> str:
        self.used.append(self._values[name])
        return name

    def _order(self, atom: Atom) -> tuple[bool, bool]:
        """As people write a product: what moves comes first, and compile-time values last."""
        is_constant = atom.kind == "symbol" and any(
            atom.label in v.at.trace.compile_time for v in self._values.values()
        )
        return is_fixed(Term.of(atom)), is_constant

    def _with_names(self, term: Term) -> Term:
        """Puts in the names that stand for most of what moves."""

        def size(name: str) -> tuple[int, int]:
            own = self._terms[name]
            return len(own.monomials), len(own.atoms)

        for name in sorted(self._terms, key=size, reverse=True):
            own = self._terms[name]
            moving = total(piece for piece in own.pieces() if not is_fixed(piece))
            first = next(moving.pieces(), None)
            for scale in [piece.split(first)[0] for piece in term.pieces()] if first is not None else ():
                if scale != 0 and is_fixed(scale) and holds(term, moving * scale):
                    named = term + scale * (Term.of(Atom("name", name)) - own)
                    if len(named.monomials) <= len(term.monomials) + moving.uses("counter"):
                        term = named
        return term

    def _atom(self, atom: Atom) -> str:
        if atom.kind == "size":
            return str(atom.ref.name)
        if name := atom.label if atom.kind == "name" else self.name_of(Term.of(atom)):
            return self._use(name)
        if atom.kind in _OPERATORS:
            return f" {_OPERATORS[atom.kind]} ".join(enclosed(self(each)) for each in atom.operands)
        if atom.kind in _FUNCTIONS:
            return f"{self.function('function', _FUNCTIONS[atom.kind])}({', '.join(map(self, atom.operands))})"
        if atom.kind in ("program_id", "program_count") and atom.ref[1] is None and not self._is_helper:
            return f"{self.function('kind', atom.kind)}({atom.ref[0]})"
        if atom.kind == "nonnegative":
            above = total(piece for piece in (atom.operands[0] + 1).pieces() if min(piece.monomials.values()) > 0)
            return f"{self(above - atom.operands[0] - 1)} < {self(above)}"
        if atom.kind == "counter":
            return self._counter(atom)
        raise NoWindowError

    def _counter(self, atom: Atom) -> str:
        """How often a loop has run, from its variable."""
        loop = atom.ref
        variable = loop.at.tree.target if isinstance(loop.at.tree, ast.For) else None
        name = variable.id if isinstance(variable, ast.Name) else ""
        if name not in self._terms or Term.of(atom) not in by_moving_factor(self._terms[name]):
            raise NoWindowError
        step, start = self._terms[name].split(Term.of(atom))
        run = self._use(name) if start == 0 else f"({self._use(name)} - {enclosed(self(start))})"
        return run if step == 1 else f"{run} // {enclosed(self(step))}"

    def function(self, key: str, meaning: str) -> str:
        """The dialect's own function of that meaning, as the file imports it."""
        rows = self._dialect.operations.items()
        own = (name for name, row in rows if row.get(key) == meaning and name.startswith(self._dialect.namespace))
        if (name := next(own, None)) is None:
            raise NoWindowError
        return to_spell(name)
