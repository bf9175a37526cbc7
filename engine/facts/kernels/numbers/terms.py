"""Symbolic integers: polynomials over atoms, in a normal form, so that equal spellings compare equal.

A term means what Python's integers do, given that no leaf is negative.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Annotated, Any

from rulecheck.dsl.values import Algebraic, UndecidedError, Unknown
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from .parts import PARTS
from .spelling import enclosed, filled

MOVING = ("counter", "program_id", "lane")
_TESTS = ("equal", "nonnegative")
# A sum of more comparisons than this is not tried out to see whether it is itself 0 or 1.
_MOST_TESTS_TRIED = 6


class Atom:
    """A leaf (a symbol, a counter, a lane, a program id, loaded data) or a computed part that does not expand."""

    __slots__ = ("doubt", "key", "kind", "label", "operands", "ref")

    def __init__(
        self, kind: str, identity: object = "", operands: tuple[Term, ...] = (), ref: Any = None, label: str = ""
    ) -> None:
        self.kind = kind
        self.operands = operands
        # What a leaf stands for, in the layer that made it: a loop, a value, an axis.
        self.ref = ref
        # Set on a leaf that stands in for something that could not be worked out.
        self.doubt: Unknown | None = None
        self.label = label or str(identity)
        self.key = f"{kind}({','.join(operand.key for operand in operands) if operands else identity})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Atom) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        if not self.operands:
            return self.label
        return filled(PARTS[self.kind].spelling, [str(each) for each in self.operands])

    def evaluate(self, numbers: Mapping[str, Any]) -> Any:
        if self.operands:
            return PARTS[self.kind].value(*[operand.evaluate(numbers) for operand in self.operands])
        if self.kind == "literal":
            return self.ref
        if self.key not in numbers:
            raise UndecidedError(self.doubt if self.doubt is not None else f"nothing gives `{self}` a value")
        return numbers[self.key]

    @property
    def is_nonnegative(self) -> bool:
        signs = [operand.is_nonnegative for operand in self.operands]
        match self.kind:
            case "power_of_two" | "equal" | "nonnegative":
                return True
            case "max" | "and":
                return any(signs)
            case "mod":
                return signs[1]
            case "select":
                return signs[1] and signs[2]
        return all(signs)


Monomial = tuple[Atom, ...]


@fact_type
class Term(Algebraic):
    """A whole number in terms of parameters, loop counters and program ids. Terms take `+`, `-`, `*` and `==`."""

    value: Annotated[int | None, "The number, if it is a constant."]

    def __init__(self, monomials: dict[Monomial, int]) -> None:
        if 0 in monomials.values():
            monomials = {atoms: factor for atoms, factor in monomials.items() if factor}
        self.monomials = monomials
        self.value = None if monomials else 0
        # The atom, if that is all there is.
        self.atom: Atom | None = None
        if len(monomials) == 1:
            ((atoms, factor),) = monomials.items()
            self.value = None if atoms else factor
            self.atom = atoms[0] if len(atoms) == 1 and factor == 1 else None

    @staticmethod
    def of(value: Term | Atom | int) -> Term:
        if isinstance(value, Term):
            return value
        return Term({(value,): 1}) if isinstance(value, Atom) else _constant(int(value))

    @cached_property
    def key(self) -> str:
        return "+".join(sorted(f"{n}*{'*'.join(a.key for a in atoms)}" for atoms, n in self.monomials.items()))

    def __eq__(self, other: object) -> bool:
        return (
            self.monomials == other.monomials if isinstance(other, Term) else other is not None and self.value == other
        )

    def __hash__(self) -> int:
        return hash(self.key if self.value is None else self.value)

    def __add__(self, other: Term | int) -> Term:
        total = dict(self.monomials)
        for atoms, factor in Term.of(other).monomials.items():
            total[atoms] = total.get(atoms, 0) + factor
        return Term(total)

    def __mul__(self, other: Term | int) -> Term:
        other = Term.of(other)
        if other.value is not None:
            return Term({atoms: factor * other.value for atoms, factor in self.monomials.items()})
        total: dict[Monomial, int] = {}
        for left, m in self.monomials.items():
            for right, n in other.monomials.items():
                atoms = tuple(sorted(left + right, key=lambda atom: atom.key)) if left and right else left + right
                total[atoms] = total.get(atoms, 0) + m * n
        return Term(total)

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: Term | int) -> Term:
        return self + Term.of(other) * -1

    def __rsub__(self, other: int) -> Term:
        return self * -1 + other

    def __str__(self) -> str:
        if self.atom:
            return str(self.atom)
        text = ""
        for atoms, factor in sorted(self.monomials.items(), key=lambda item: (item[1] < 0, -len(item[0]))):
            words = [str(abs(factor))] * (abs(factor) != 1 or not atoms) + [enclosed(str(atom)) for atom in atoms]
            text += (" - " if factor < 0 else " + ") + " * ".join(words)
        return text[3:] if text.startswith(" + ") else f"-{text[3:]}" if text else "0"

    @cached_property
    def varying(self) -> frozenset[tuple[Monomial, int]]:
        """Equal for terms that differ by a constant."""
        return frozenset(each for each in self.monomials.items() if each[0])

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """At any depth."""
        found: dict[Atom, None] = {}
        for atom in (atom for atoms in self.monomials for atom in atoms):
            found[atom] = None
            for operand in atom.operands:
                found.update(dict.fromkeys(operand.atoms))
        return tuple(found)

    @cached_property
    def reach(self) -> tuple[Atom, ...]:
        """Its atoms, and those that bound the loops whose counters it uses."""
        found = dict.fromkeys(self.atoms)
        for atom in self.atoms:
            if atom.kind == "counter" and atom.ref.trips is not None:
                found.update(dict.fromkeys(atom.ref.trips.reach))
        return tuple(found)

    @cached_property
    def doubt(self) -> Unknown | None:
        """Why a part of it could not be worked out."""
        return next((atom.doubt for atom in self.atoms if atom.doubt is not None), None)

    @cached_property
    def is_nonnegative(self) -> bool:
        """Whether its form shows that."""
        positive = all(n > 0 and all(atom.is_nonnegative for atom in atoms) for atoms, n in self.monomials.items())
        return positive or is_truth(self)

    def evaluate(self, numbers: Mapping[str, Any]) -> Any:
        """`numbers` holds the leaves, by key. Raises UndecidedError for one that it lacks."""
        if self.value is not None:
            return self.value
        if self.atom:
            return self.atom.evaluate(numbers)
        total = 0
        for atoms, factor in self.monomials.items():
            for atom in atoms:
                factor *= atom.evaluate(numbers)
            total += factor
        return total

    def substitute(self, replace: Callable[[Atom], Term | None]) -> Term:
        def replaced(atom: Atom) -> Term:
            if (new := replace(atom)) is not None:
                return new
            return (
                compute(atom.kind, *(each.substitute(replace) for each in atom.operands))
                if atom.operands
                else Term.of(atom)
            )

        if self.value is not None:
            return self
        if self.atom:
            return replaced(self.atom)
        return sum((prod(map(replaced, atoms), start=Term.of(n)) for atoms, n in self.monomials.items()), ZERO)

    def split(self, divisor: Term) -> tuple[Term, Term]:
        """The quotient of the monomials that the divisor divides, and the other monomials."""
        if len(divisor.monomials) != 1:
            return (ONE, ZERO) if self == divisor else (ZERO, self)
        ((needed, scale),) = divisor.monomials.items()
        quotient, rest = {}, {}
        for atoms, factor in self.monomials.items():
            left = list(atoms)
            for atom in needed:
                if atom in left:
                    left.remove(atom)
            if len(left) == len(atoms) - len(needed) and factor % scale == 0:
                quotient[tuple(left)] = factor // scale
            else:
                rest[atoms] = factor
        return Term(quotient), Term(rest)

    def pieces(self) -> Iterator[Term]:
        return (Term({atoms: factor}) for atoms, factor in self.monomials.items())

    @fact
    def kind(self) -> str:
        """`constant`, `sum`, or the kind of its one part: `symbol`, `counter`, `program_id`, `program_count`,
        `loaded`, `floor`, `ceil`, `mod`, `min`, `max`, `power_of_two`, `select`, `and`, `or` or `xor`."""
        return self.atom.kind if self.atom else "sum" if self.value is None else "constant"

    @fact
    def operands(self) -> list[Term]:
        """What its one part is computed from: for a `floor`, the dividend and the divisor."""
        return list(self.atom.operands) if self.atom else []

    @fact
    def symbols(self) -> list[str]:
        """The names of the parameters in it."""
        return [atom.label for atom in self.atoms if atom.kind == "symbol"]

    @fact_method
    def parts(self, kind: str) -> list[Term]:
        """Its parts of one kind, at any depth, also in the bounds of the loops whose counters it uses."""
        return [Term.of(atom) for atom in self.reach if atom.kind == kind]

    @fact_method
    def uses(self, kind: str) -> bool:
        """Whether it has such a part."""
        return any(atom.kind == kind for atom in self.reach)

    @fact_method
    def remainder(self, divisor: Term | int) -> Term:
        """What is left after taking away the multiples of the divisor: 0 for a multiple."""

        def is_multiple(atom: Atom) -> bool:
            choices = atom.operands[-2:] if atom.kind in ("min", "max", "select") else ()
            return bool(choices) and all(choice.remainder(divisor) == 0 for choice in choices)

        rest = self.split(Term.of(divisor))[1].monomials
        return Term({atoms: factor for atoms, factor in rest.items() if not any(map(is_multiple, atoms))})

    @fact
    def cap(self) -> int | None:
        """The greatest value that it can have, if constants alone bound it."""
        return self.bound(lambda _: None)

    def bound(self, leaf: Callable[[Atom], int | None], known: Mapping[Term, int] | None = None) -> int | None:
        """An upper bound, given one for each leaf, and those that are `known` for any terms."""

        def least(term: Term, computed: int | None) -> int | None:
            alike = (each for each in (known or {}).items() if each[0].varying == term.varying)
            shown = [most + term.monomials.get((), 0) - each.monomials.get((), 0) for each, most in alike]
            return min(shown if computed is None else [*shown, computed], default=None)

        def of_atom(atom: Atom) -> int | None:
            caps = [operand.bound(leaf, known) for operand in atom.operands]
            match atom.kind, caps:
                case _, []:
                    return leaf(atom)
                case "min", _:
                    return min((cap for cap in caps if cap is not None), default=None)
                case ("max", [int(a), int(b)]) | ("select", [_, int(a), int(b)]):
                    return max(a, b)
                case "select", _:
                    return None
                case "power_of_two", [int(a)]:
                    return int(PARTS["power_of_two"].value(a))
                case "floor" | "ceil", [int(a), _] if atom.operands[1].is_nonnegative:
                    return int(PARTS[atom.kind].value(max(a, 0), atom.operands[1].value or 1))
                case "ceil", _ if atom.operands[1].kind == "ceil" and atom.operands[1].operands[0] == atom.operands[0]:
                    # Work cut into k shares of equal size fills at most k of them.
                    return atom.operands[1].operands[1].bound(leaf, known)
                case "mod", [_, int(b)]:
                    return max(b - 1, 0)
                case "and", _:
                    masks = zip(caps, atom.operands, strict=True)
                    return min((cap for cap, mask in masks if cap is not None and mask.is_nonnegative), default=None)
            return 1 if atom.kind in _TESTS else None

        total = 0
        for atoms, factor in self.monomials.items():
            caps = [least(Term.of(atom), of_atom(atom)) for atom in atoms] if factor > 0 else [0] * len(atoms)
            # Two negative factors make a product that no upper bound limits.
            if None in caps or sum(not atom.is_nonnegative for atom in atoms) + (factor < 0) > 1:
                return least(self, None)
            total += factor * prod(max(cap or 0, 0) for cap in caps)
        return least(self, total)


@lru_cache(maxsize=4096)
def _constant(number: int) -> Term:
    return Term({(): number})


ZERO = Term.of(0)
ONE = Term.of(1)


def symbol(name: str) -> Term:
    return Term.of(Atom("symbol", name))


def literal(value: object) -> Term:
    """A constant that is no whole number, such as a string. It can only be compared."""
    return Term.of(Atom("literal", repr(value), ref=value))


def lane(axis: int) -> Term:
    """The position along a tile's axis. Axes count from the right, as broadcasting does: -1 is the last."""
    return Term.of(Atom("lane", axis, ref=axis, label="lane"))


def compute(kind: str, *operands: Term) -> Term:
    """A computed part, folded, and rewritten where it has several usual spellings."""
    if all(each.value is not None or each.kind == "literal" for each in operands):
        try:
            result = PARTS[kind].value(*(each.evaluate({}) for each in operands))
            if isinstance(result, int):
                return Term.of(result)
        except (ArithmeticError, TypeError, ValueError):
            pass
    simpler = _REWRITES[kind](*operands) if kind in _REWRITES else None
    if simpler is not None:
        return simpler
    if kind in ("min", "max", "equal", "and", "or", "xor"):
        operands = tuple(sorted(operands, key=lambda each: (each.value is not None, each.key)))
    return Term.of(Atom(kind, operands=operands))


def _floor(dividend: Term, divisor: Term) -> Term | None:
    quotient, rest = dividend.split(divisor)
    if rest == 0:
        return quotient
    if all(factor < 0 for factor in dividend.monomials.values()):
        return compute("ceil", dividend * -1, divisor) * -1
    if not divisor.is_nonnegative:
        return None
    constant = dividend.monomials.get((), 0)
    if constant == -1 and quotient.monomials.get((), 0) == 0 and len(divisor.monomials) == 1:
        return compute("ceil", dividend + 1, divisor) - 1
    rounded_up = dividend - divisor + 1
    if len(rounded_up.monomials) < len(dividend.monomials) and rounded_up != 0:
        return compute("ceil", rounded_up, divisor)
    return None


def _ceil(dividend: Term, divisor: Term) -> Term | None:
    quotient, rest = dividend.split(divisor)
    return quotient if rest == 0 else None


def _select(test: Term, chosen: Term, otherwise: Term) -> Term | None:
    if test.value is not None or chosen == otherwise:
        return chosen if test != 0 else otherwise
    if test.kind == "nonnegative":
        for kind, difference in (("min", otherwise - chosen), ("max", chosen - otherwise)):
            if (difference - test.operands[0]).value in (0, 1):
                return compute(kind, chosen, otherwise)
    if (chosen - otherwise).value is not None and is_truth(test):
        return otherwise + test * (chosen - otherwise)
    return None


def _extreme(pick: Callable[[int, int], int]) -> Callable[[Term, Term], Term | None]:
    def rewrite(left: Term, right: Term) -> Term | None:
        difference = (left - right).value
        return None if difference is None else right + pick(difference, 0)

    return rewrite


_REWRITES: dict[str, Callable[..., Term | None]] = {
    "floor": _floor,
    "ceil": _ceil,
    "mod": lambda dividend, divisor: ZERO if dividend.split(divisor)[1] == 0 else None,
    "select": _select,
    "min": _extreme(min),
    "max": _extreme(max),
    "equal": lambda left, right: ONE if left == right else None,
}


def is_truth(term: Term) -> bool:
    """Whether it is built of comparisons alone, and can be only 0 or 1."""
    if term.atom:
        return term.atom.kind in _TESTS
    tests = list(dict.fromkeys(atom for atoms in term.monomials for atom in atoms))
    if any(atom.kind not in _TESTS for atom in tests):
        return False
    if len(term.monomials) == 1 or len(tests) > _MOST_TESTS_TRIED:
        return list(term.monomials.values()) == [1]
    for outcomes in product((False, True), repeat=len(tests)):
        holds = dict(zip(tests, outcomes, strict=True))
        if sum(n for atoms, n in term.monomials.items() if all(holds[atom] for atom in atoms)) not in (0, 1):
            return False
    return True


def truth(term: Term) -> Term:
    return term if is_truth(term) else 1 - compute("equal", term, ZERO)


def negation(test: Term) -> Term:
    return compute("nonnegative", test.operands[0] * -1 - 1) if test.kind == "nonnegative" else 1 - truth(test)


def conjuncts(test: Term) -> list[Term]:
    """The comparisons that must all hold for the test to."""
    return [Term.of(atom) for atoms in test.monomials for atom in atoms] if len(test.monomials) == 1 else []
