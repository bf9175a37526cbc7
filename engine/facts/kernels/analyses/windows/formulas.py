"""Questions about terms that the reading of addresses asks."""

from __future__ import annotations

from collections.abc import Iterable

from ...graph.building import pointer_base
from ...graph.nodes import Loop, Value
from ...graph.values import Carried, Final
from ...numbers.terms import ONE, ZERO, Atom, Term, compute, conjuncts, literal, negation, symbol, truth

# The leaves that are the same throughout a launch. A `size` is a number that only the launcher has.
_FIXED = ("symbol", "literal", "size")


class NoWindowError(Exception):
    """The access is no block of a tensor, or a part of that cannot be put in the program's own words."""


def is_fixed(term: Term) -> bool:
    """Whether it is the same in every program, iteration and lane."""
    return all(atom.operands or atom.kind in _FIXED for atom in term.atoms)


def has_lanes(term: Term) -> bool:
    return any(atom.kind == "lane" for atom in term.atoms)


def loaded_tiles(term: Term) -> list[Value]:
    return [atom.ref for atom in term.atoms if atom.kind == "loaded" and atom.ref.extents != ()]


def total(terms: Iterable[Term]) -> Term:
    return sum(terms, ZERO)


def holds(whole: Term, part: Term) -> bool:
    """Whether each summand of the part is one of the whole's."""
    return all(whole.monomials.get(atoms) == factor for atoms, factor in part.monomials.items())


def subtracts(term: Term) -> bool:
    return any(factor < 0 for factor in term.monomials.values())


def length(stride: Term) -> tuple[int, int, str]:
    """Sorts strides so that one comes before its multiples."""
    return max(map(len, stride.monomials)), max(stride.monomials.values()), stride.key


def test_of(guard: Value) -> Term:
    """What a guard demands. A pointer that has been moved is absent just where its parameter is."""
    if guard.function == "not":
        return negation(test_of(guard.operands[0]))
    if guard.function in ("eq", "ne") and guard.operands[1].term == literal(None):
        tensor = pointer_base(guard.operands[0])
        if tensor in guard.at.trace.parameters:
            is_absent = compute("equal", symbol(tensor), literal(None))
            return is_absent if guard.function == "eq" else 1 - is_absent
    return truth(guard.term)


def under(guards: Iterable[Value], term: Term) -> Term:
    """With the fixed tests that the guards settle put in, as for a pointer that is moved under the flag of its use."""
    settled: dict[Atom, Term] = {}
    for test in filter(is_fixed, map(test_of, guards)):
        settled |= {each.atom: ONE for each in conjuncts(test) if each.atom}
        if denied := (1 - test).atom:
            settled[denied] = ZERO
    return term.substitute(settled.get) if settled.keys() & {*term.atoms} else term


def by_moving_factor(term: Term) -> dict[Term, Term]:
    """The term as a sum of products: for each factor that moves, the fixed one that goes with it."""
    found: dict[Term, Term] = {}
    for atoms, factor in term.monomials.items():
        fixed = tuple(atom for atom in atoms if is_fixed(Term.of(atom)))
        if moving := tuple(atom for atom in atoms if atom not in fixed):
            key = Term({moving: 1})
            found[key] = found.get(key, ZERO) + Term({fixed: factor})
    return found


def unrolled(term: Term) -> Term:
    """With each number that a loop raises by a steady step written as its start plus so many steps."""

    def closed_form(atom: Atom) -> Term | None:
        value = atom.ref if atom.kind == "loaded" else None
        carried = value.carried if isinstance(value, Final) else value
        if not isinstance(carried, Carried) or carried.update is None or carried.extents != ():
            return None
        loop = carried.loop
        times = loop.trips if isinstance(value, Final) else loop.counter
        step = carried.update.term - carried.term
        if times is None or not is_fixed(step) or carried.dtype.floating:
            return None
        if isinstance(value, Final) and step != 0 and not times.is_nonnegative:
            times = compute("max", times, ZERO)
        return unrolled(carried.operands[0].term + step * times)

    return term.substitute(closed_form) if any(atom.kind == "loaded" for atom in term.atoms) else term


def greatest(term: Term) -> Term | None:
    """An upper bound in the parameters and the numbers of programs, if the loops and the grid give one."""
    if loops := [atom.ref for pieces in term.monomials for atom in pieces if atom.kind == "counter"]:
        last = _in_last_iteration(term, max(loops, key=lambda loop: loop.serial))
        return None if last is None else greatest(last)
    bound = ZERO
    for atoms, factor in term.monomials.items():
        piece = Term({atoms: factor})
        if is_fixed(piece):
            bound += piece
        elif factor > 0:
            product = Term.of(factor)
            for atom in atoms:
                if (most := _greatest_of(atom)) is None:
                    return None
                product *= most
            bound += product
        elif not all(atom.is_nonnegative for atom in atoms):
            return None
    return bound


def _in_last_iteration(term: Term, loop: Loop) -> Term | None:
    slope, rest = term.split(loop.counter)
    if loop.start is None or loop.stop is None or loop.step is None or loop.trips is None:
        return None
    if not slope.is_nonnegative:
        return rest if (slope * -1).is_nonnegative else None
    start, stop = unrolled(loop.start), unrolled(loop.stop)
    scale, odd = slope.split(loop.step)
    if loop.over and not loop.step.is_nonnegative:
        return rest + slope * (compute("ceil", start - stop, loop.step * -1) - 1)
    if not loop.over or odd != 0 or (is_fixed(start) and is_fixed(stop)):
        return rest + slope * (unrolled(loop.trips) - 1)
    gap = loop.step if (stop - start).remainder(loop.step) == 0 else ONE
    return rest + scale * (stop - gap - start)


def _greatest_of(atom: Atom) -> Term | None:
    if is_fixed(Term.of(atom)) or atom.kind == "program_count":
        return Term.of(atom)
    if atom.kind == "program_id":
        axis, table = atom.ref
        return None if table else Term.of(Atom("program_count", axis, ref=(axis, None))) - 1
    if atom.kind == "min" and (fixed := [each for each in atom.operands if is_fixed(each)]):
        return fixed[0]
    match atom.kind, [greatest(each) for each in atom.operands]:
        case "min", bounds:
            return next((each for each in bounds if each is not None), None)
        case ("max", [Term() as left, Term() as right]) | ("select", [_, Term() as left, Term() as right]):
            return left if right == 0 else compute("max", left, right)
        case "mod", [_, Term() as divisor]:
            return divisor - 1
        case "floor", [Term() as dividend, _] if is_fixed(atom.operands[1]):
            return compute("ceil", dividend + 1, atom.operands[1]) - 1
        case "ceil", [Term() as dividend, _] if is_fixed(atom.operands[1]):
            return compute("ceil", dividend, atom.operands[1])
    return None
