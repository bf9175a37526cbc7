"""The upper bounds that tests put on terms."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd

from .terms import Atom, Term

Ceilings = dict[Term, int]


def ceilings(tests: Iterable[Term]) -> Ceilings:
    """The greatest value of each term that the tests bound, given that all of them hold."""
    return _tightest(map(_of_test, tests))


def _tightest(several: Iterable[Ceilings]) -> Ceilings:
    found: Ceilings = {}
    for each in several:
        found |= {term: min(most, found.get(term, most)) for term, most in each.items()}
    return found


def _of_test(test: Term) -> Ceilings:
    for atom in (atom for atoms in test.monomials for atom in atoms if atom.kind == "equal" and atom.operands[1] == 0):
        factor, rest = test.split(Term.of(atom))
        # The test is `x != 0 and rest`.
        if factor + rest == 0:
            return ceilings([atom.operands[0], rest])
    # A sum is not zero only if one of its products is not, and then each factor of that product holds.
    cases = [_tightest(map(_of_comparison, atoms)) for atoms in test.monomials] or [{}]
    return {term: max(case[term] for case in cases) for term in cases[0] if all(term in case for case in cases)}


def _of_comparison(atom: Atom) -> Ceilings:
    if atom.kind == "equal":
        left, right = atom.operands
        return _of_margin(left - right) | _of_margin(right - left)
    return _of_margin(atom.operands[0]) if atom.kind == "nonnegative" else {}


def _of_margin(margin: Term) -> Ceilings:
    """What follows from `margin >= 0`."""
    constant = margin.monomials.get((), 0)
    subject = constant - margin
    if not subject.monomials or any(atom.kind == "literal" for atom in subject.atoms):
        return {}
    found = {}
    for part in [subject, *(subject.pieces() if subject.is_nonnegative else ())]:
        scale = gcd(*part.monomials.values())
        term = part.split(Term.of(scale))[0]
        found[term] = constant // scale
        if term.kind == "power_of_two":
            found[term.operands[0]] = constant // scale
        elif term.kind == "max":
            found |= dict.fromkeys(term.operands, constant // scale)
    return found
