"""One way in which a tile program is launched."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from ....source.nodes import Span
from ..dialect import Dialect, ElementType, Scalar
from ..graph.nodes import Step, Value
from ..graph.notes import Unbound
from ..host.objects import Arguments, Condition, Entry, HostValue, Opaque, as_term, is_plain
from ..numbers import terms
from ..numbers.ceilings import Ceilings, ceilings
from ..numbers.terms import Atom, Term
from .variants import Variant


@fact_type
@dataclass(eq=False)
class Option:
    """A keyword at a launch that is no parameter of the program."""

    name: Annotated[str, "The keyword."]
    node: Annotated[Span, "Where it is set."]


@dataclass
class Shared:
    """What the launches of one program work out once. Most differ from another in only a few values."""

    # Each test, as a term that is 0 or 1.
    truths: dict[Value, Term] = field(default_factory=dict)
    # By a term and the values of its symbols.
    terms: dict[tuple[Term | None, ...], Term] = field(default_factory=dict)
    # By the conditions of a site, and the assertions of the program there.
    ceilings: dict[tuple[object, ...], Ceilings] = field(default_factory=dict)


@fact_type
@dataclass(eq=False)
class Launch:
    """Values for a program's parameters, and its grid. Anything may be missing."""

    dialect: Dialect
    origin: Annotated[str, "Where it comes from, in words."]
    node: Annotated[Span | None, "The entry of a table, or the launch site."] = None
    variant: Annotated[Variant | None, "The entry of a launch table that it comes from."] = None
    grid: Annotated[list[Term] | None, "The number of programs along each axis."] = None
    options: Annotated[list[Option], "Its keywords that are no parameters."] = field(default_factory=list)
    constants: Annotated[list[str], "The parameters that its table fixes at compile time."] = field(
        default_factory=list
    )
    unbound: Annotated[Unbound | None, "For a launch site: what does not pair off with the signature."] = None
    tuned: Annotated[dict[str, str | None], "What an autotuner adds: each value as Python, if it is plain."] = field(
        default_factory=dict
    )
    given: Arguments = field(default_factory=dict)
    # Each argument, as a formula in the launcher's own unknowns.
    values: dict[str, Term] = field(default_factory=dict)
    types: dict[str, Scalar] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    # The parameters that are sizes of tensors, and the program's own assertions. Asked late, because the program is
    # traced after its launches are found.
    sizes: Callable[[], list[str]] = list
    demands: Callable[[], list[Value]] = list
    # For a launch site: the function that it was reached from, and the assertions and branches on the way.
    entry: Entry | None = None
    conditions: tuple[Condition, ...] = ()
    samples: dict[str, int] = field(default_factory=dict)
    shared: Shared = field(default_factory=Shared)
    _holds: dict[Value, bool | None] = field(default_factory=dict, init=False)
    _terms: dict[Term, Term] = field(default_factory=dict, init=False)
    _caps: dict[Term, int | None] = field(default_factory=dict, init=False)
    _settled: dict[Term, Term] = field(default_factory=dict, init=False)

    def __str__(self) -> str:
        return self.origin

    @property
    def assertions(self) -> list[Term]:
        """All that is known to hold here."""
        return [each.term for each in self.conditions]

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """What is known as a plain value, under the keys of the program's symbols."""
        settled = {name: self.settle(terms.symbol(name)) for name in self.values}
        known = {name: term.evaluate({}) for name, term in settled.items() if term.kind in ("constant", "literal")}
        return {terms.symbol(name).atoms[0].key: number for name, number in known.items()}

    @fact_method
    def term(self, term: Term) -> Term:
        """A term of the program, in the launcher's terms. A size read off a tensor is a part of the kind `measure`."""
        if (found := self._terms.get(term)) is None:
            key = (term, *map(self.values.get, term.symbols))
            if (found := self.shared.terms.get(key)) is None:
                found = term.substitute(lambda atom: self.values.get(atom.label) if atom.kind == "symbol" else None)
            self._terms[term] = self.shared.terms[key] = found
        return found

    @fact_method
    def settle(self, term: Term) -> Term:
        """The same, with the launcher's default and sample values put in."""
        if (found := self._settled.get(term)) is None:
            found, samples = self.term(term), self.samples
            if any(atom.key in samples for atom in found.atoms):
                found = found.substitute(lambda atom: as_term(samples[atom.key]) if atom.key in samples else None)
            self._settled[term] = found
        return found

    @fact_method
    def number(self, term: Term) -> int | None:
        """A term's value, if the launch settles it."""
        return self.settle(term).value

    @fact_method
    def cap(self, term: Term) -> int | None:
        """The greatest value that a term can have here, if constants, the launcher's tests or assertions bound it."""
        if term not in self._caps:
            self._caps[term] = self.term(term).bound(self._sample, self._ceilings)
        return self._caps[term]

    def _sample(self, atom: Atom) -> int | None:
        return None if self._follows(atom) else self.samples.get(atom.key)

    @cached_property
    def _ceilings(self) -> Ceilings:
        """A bound on a parameter that the launch leaves open is left out: nothing shows that a launch comes near it."""
        demanded = [self.term(each.term) for each in self.demands() if self._is_certain(each)]
        key, known = (*self.conditions, *demanded), self.shared.ceilings
        if key not in known:
            found = ceilings([*self.assertions, *demanded])
            known[key] = {term: most for term, most in found.items() if not term.uses("symbol")}
        return known[key]

    def _is_certain(self, step: Step) -> bool:
        return all(map(self.holds, step.at.guards))

    def _follows(self, atom: Atom) -> bool:
        sizes = (self.values[name] for name in self.sizes() if name in self.values)
        return atom.kind == "measure" or any(atom in size.atoms for size in sizes)

    @fact_method
    def follows_size(self, term: Term) -> bool:
        """Whether the launcher computes it from a tensor's size, or from what it passes as another size."""
        others = [self.values[name] for name in self.sizes() if name in self.values and name not in term.symbols]
        leaves = [atom for atom in self.term(term).atoms if atom.kind in ("measure", "input")]
        return any(atom.kind == "measure" or any(atom in size.atoms for size in others) for atom in leaves)

    @fact_method
    def grows(self, term: Term) -> bool:
        """Whether it follows a size with nothing to hold it back: no constant, no test and no other argument."""
        if not self.follows_size(term) or self.cap(term) is not None:
            return False
        # A bound on a product holds each factor back, though it says nothing of what they are together.
        factors = {atom for each in self._ceilings if each.is_nonnegative for own in each.monomials for atom in own}
        held = dict.fromkeys(map(Term.of, factors), 1) | self._ceilings
        return self.term(term).bound(lambda atom: None if self._follows(atom) else 1, held) is None

    @fact_method
    def value(self, value: Any) -> Any:
        """The plain value (number, text, list or record) of a Value or a list of them, if the launch settles it."""
        if not isinstance(value, Value):
            return None if value is None else [self.value(item) for item in value]
        if value.kind == "parameter" and is_plain(given := self.given.get(value.name or "")):
            return given
        return self.number(value.term) if value.constant is None else value.constant

    @fact_method
    def scalar(self, dtype: ElementType) -> Scalar | None:
        """The element type, if the launch settles it."""
        parts = [self.types.get(tensor) for tensor in dtype.tensors] + ([dtype.known] if dtype.known else [])
        known = [part for part in parts if part]
        known += [self.dialect.at_least_32_bits(self.types[each]) for each in dtype.widened if each in self.types]
        return max(known, key=lambda scalar: scalar.rank) if known and all(parts) else None

    @fact_method
    def type_of(self, tensor: str) -> Scalar | None:
        """The element type of a tensor parameter, if the launch gives it."""
        return self.types.get(tensor)

    @fact_method
    def reaches(self, step: Step) -> bool:
        """False if the launch's values turn off a branch that the step is in."""
        return False not in map(self.holds, step.at.guards)

    def holds(self, test: Value) -> bool | None:
        """None if the launch leaves it open."""
        if test not in self._holds:
            truths = self.shared.truths
            if test not in truths:
                truths[test] = terms.truth(test.term)
            number = self.number(truths[test])
            self._holds[test] = None if number is None else bool(number)
        return self._holds[test]

    @fact_method
    def describe(self, names: list[str]) -> str:
        """The known values and types of these parameters, each with its origin."""
        by_origin: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            value = self.types.get(name) or (self.settle(terms.symbol(name)) if name in self.values else None)
            if isinstance(value, Scalar) or (value is not None and (value.kind != "input")):
                by_origin.setdefault(self.origins.get(name, self.origin), []).append(f"{name}={value}")
        return "; ".join(f"{', '.join(values)} from {origin}" for origin, values in by_origin.items())

    @fact
    def programs(self) -> Term | None:
        """The product of the grid."""
        total = terms.ONE
        for extent in self.grid or ():
            total *= extent
        return total if self.grid else None

    def programs_along(self, atom: Atom) -> int:
        """Raises UndecidedError if the launch does not say."""
        axis, table = atom.ref
        if table is not None:
            rows = self.given.get(table.name)
            listed = (
                [row[axis] for row in rows if isinstance(row, list | tuple)] if isinstance(rows, list | tuple) else []
            )
            count = max((each + 1 for each in listed if isinstance(each, int)), default=None)
        else:
            count = self.number(self.grid[axis]) if self.grid and axis < len(self.grid) else 1 if self.grid else None
        if count is None:
            raise UndecidedError(f"{self.origin} does not give the number of programs along axis {axis}")
        return count

    def set(self, name: str, value: HostValue, origin: str | None = None) -> None:
        scalar = value.dtype if isinstance(value, Opaque) else value if isinstance(value, Scalar) else None
        if scalar:
            self.types[name] = scalar
        self.given[name] = value.name if isinstance(value, Scalar) else value
        self.origins[name] = origin or self.origin
        self.values.pop(name, None)
        if (term := as_term(self.given[name])) is not None:
            self.values[name] = term


def grid_of(value: HostValue) -> list[Term] | None:
    extents = [as_term(each) for each in (value if isinstance(value, list | tuple) else [value])]
    known = [extent for extent in extents if extent is not None and extent.kind != "literal"]
    return known if known and len(known) == len(extents) else None
