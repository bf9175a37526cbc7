"""Gives numbers to a launcher's unknowns: small, all different, and such that what it demands holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, permutations
from typing import Literal, NamedTuple

from ..launches.unknowns import Numbers, unknowns_in
from ..numbers.terms import Atom, Term

Sizes = Literal["ragged", "divisible", "small"]
_LARGEST = 1 << 24
# With several untiled sizes there are enough work items. One alone must be larger.
_UNTILED = {"ragged": (3, 5, 2, 6), "divisible": (4, 2, 6, 2), "small": (2, 3, 5, 4)}
_ALONE = {"ragged": 7, "divisible": 8, "small": 3}
# Counts with a common factor show what coprime ones hide, and the other way round.
_TILES = {"ragged": (3, 4, 5), "divisible": (2, 4, 6)}
_FEW_TILES = (2, 3, 4)
# Programs run side by side, so items cost time only where one program has many.
_ITEMS_EACH, _ITEMS_ALONE = 4, 10


class Demand(NamedTuple):
    test: Term
    # Otherwise it is only a wish.
    is_binding: bool = True


def grow(numbers: Numbers, atom: Atom, term: Term, target: int, least: int = 1) -> bool:
    """Sets an unknown to the least number at which a term reaches a target, if there is one."""
    before = numbers.of(atom)

    def reaches(number: int) -> bool:
        numbers.set(atom, number)
        return _value(numbers, term) >= target

    low, high = least - 1, least
    while not reaches(high):
        low, high = high, 2 * high
        if high > _LARGEST:
            numbers.set(atom, before)
            return False
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    numbers.set(atom, high)
    return True


def fewer_programs(sizes: Sizes, items: int) -> int:
    """On the small problem one program has all items. On the ragged one, two programs halve a few items, and the
    shares of many leave exactly one over."""
    about = max(items // _ITEMS_EACH, 3)
    if items < 3 or (sizes == "small" and items <= _ITEMS_ALONE):
        return 1
    if sizes == "ragged" and items <= _ITEMS_ALONE:
        return 2
    left_over = (1,) if sizes == "ragged" else range(2, items)
    return min(range(2, items), key=lambda count: (items % count not in left_over, abs(count - about)))


def _value(numbers: Numbers, term: Term) -> int:
    try:
        value: int = numbers(term)
    except (ArithmeticError, TypeError):
        return 0
    return value


def _untiled_numbers(sizes: Sizes, count: int) -> list[int]:
    if count <= len(_UNTILED[sizes]):
        return [_ALONE[sizes]] if count == 1 else sorted(_UNTILED[sizes][:count])
    # So many different numbers would make a large problem. Any two of these differ on one problem or another.
    steps = {"ragged": (1, 0), "divisible": (0, 1), "small": (2, 1)}[sizes]
    return [2 + (steps[0] * position + steps[1] * (position // 3)) % 3 for position in range(count)]


def spread_out(
    numbers: Numbers, sizes: Sizes, unknowns: Sequence[Atom], tiled: Sequence[tuple[Term, int]], *, is_shrunk: bool
) -> None:
    """`unknowns` come in the order in which they should grow. `tiled` has each extent with its block."""
    extents: dict[Atom, tuple[Term, int]] = {}
    for extent, block in sorted(tiled if sizes != "small" else (), key=lambda each: len(each[0].key)):
        own = [atom for atom in map(numbers.root, unknowns_in(extent)) if atom in unknowns]
        own.sort(key=lambda atom: atom.kind == "measure")
        if own and (own[-1] not in extents or (extents[own[-1]][0] == extent and extents[own[-1]][1] < block)):
            extents[own[-1]] = (extent, block)
    untiled = [atom for atom in unknowns if atom not in extents]
    for atom, number in zip(untiled, _untiled_numbers(sizes, len(untiled)), strict=True):
        numbers.set(atom, number)
    if not extents:
        return
    is_cheap = is_shrunk and (len(extents) < 3 or sizes == "divisible")
    counts = (_ALONE[sizes],) if len(unknowns) == 1 else _TILES[sizes] if is_cheap else _FEW_TILES
    in_order = sorted(extents, key=lambda atom: (extents[atom][1] if sizes == "ragged" else 0, unknowns.index(atom)))
    for position, (atom, count) in enumerate(zip(in_order, cycle(counts), strict=False)):
        extent, block = extents[atom]
        # One past a multiple is where a count of tiles is most often one short.
        target = count * block if sizes == "divisible" else (count - 1) * block + 1
        while target in (numbers.of(each) for each in in_order[:position]):
            target += block
        grow(numbers, atom, extent, target, least=2)


def satisfy(numbers: Numbers, demands: Sequence[Demand], can_change: Callable[[Atom], bool]) -> Term | None:
    """Meets each demand in turn with the smallest change that keeps the earlier ones. Returns a binding one that
    cannot be met."""
    kept: list[Term] = []
    for demand in demands:
        if _repaired(numbers, demand.test, kept, can_change, depth=2 if demand.is_binding else 1) or (
            demand.is_binding and _solved(numbers, demand.test, kept, can_change)
        ):
            kept.append(demand.test)
        elif demand.is_binding:
            return demand.test
    return None


def _repaired(numbers: Numbers, test: Term, kept: list[Term], can_change: Callable[[Atom], bool], depth: int) -> bool:
    if _value(numbers, test):
        return True
    atoms = [
        atom for atom in dict.fromkeys(map(numbers.root, unknowns_in(test, through_strides=True))) if can_change(atom)
    ]
    changes = sorted(
        (
            (cost, position, atom, number)
            for position, atom in enumerate(atoms)
            for cost, number in _near(numbers, atom, test)
        ),
        key=lambda change: change[:2],
    )
    breaking = []
    for *_, atom, number in changes:
        before = numbers.of(atom)
        numbers.set(atom, number)
        if _value(numbers, test):
            if all(_value(numbers, each) for each in kept):
                return True
            breaking.append((atom, number))
        numbers.set(atom, before)
    for atom, number in breaking[:4] if depth > 0 else ():
        before = dict(numbers.given)
        numbers.set(atom, number)
        held = [test, *(each for each in kept if _value(numbers, each))]
        for broken in (each for each in kept if each not in held):
            if not _repaired(numbers, broken, held, _except(atom, can_change), depth - 1):
                numbers.given = before
                break
            held.append(broken)
        else:
            return True
    return False


def _solved(numbers: Numbers, test: Term, kept: list[Term], can_change: Callable[[Atom], bool]) -> bool:
    """Makes two products equal, as a reshape demands: one unknown of a side takes all, and its others are 1."""
    before = dict(numbers.given)
    for own, other in permutations(test.operands) if test.kind == "equal" else ():
        foreign = set(map(numbers.root, unknowns_in(other)))
        atoms = [atom for atom in map(numbers.root, unknowns_in(own)) if can_change(atom) and atom not in foreign]
        for chosen in atoms:
            for atom in atoms:
                numbers.set(atom, 1)
            if grow(numbers, chosen, own, _value(numbers, other)) and all(_value(numbers, e) for e in (test, *kept)):
                return True
            numbers.given = dict(before)
    return False


def _except(atom: Atom, can_change: Callable[[Atom], bool]) -> Callable[[Atom], bool]:
    return lambda other: other != atom and can_change(other)


def _near(numbers: Numbers, atom: Atom, test: Term) -> Iterator[tuple[float, int | float]]:
    """Other numbers for an unknown, each with how unwelcome it is."""
    now = numbers.of(atom)
    if isinstance(now, float):
        yield from enumerate((0.25, 0.0, 1.0, 2.5))
        return
    operands = [each for part in test.atoms for each in part.operands]
    marks = {
        abs(n) for each in operands for n in (*each.monomials.values(), _value(numbers, each)) if isinstance(n, int)
    }
    found = {*range(max(now - 8, 0), now + 9), *(1 << n for n in range(9)), *(now * n for n in (2, 3, 4))}
    for mark in filter(None, marks):
        found |= {
            mark,
            mark - 1,
            mark + 1,
            2 * mark,
            3 * mark,
            mark // 2,
            -(-now // mark) * mark,
            now + mark,
            abs(now - mark),
        }
    taken = {number for other, number in numbers.given.items() if other != atom}
    for number in found - {now} - ({0} if atom.kind == "measure" else set()):
        ratio = (max(number, now) + 1) / (min(number, now) + 1) if now >= 0 else number
        # Sizes that are equal, or 1, hide mistakes. So does one that shrinks to a single tile.
        yield ratio * (1.5 if number in taken else 1) * (20 if number < 2 else 1) * (1.3 if number < now else 1), number
