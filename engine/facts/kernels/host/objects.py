"""What host code evaluates to."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import EllipsisType
from typing import NamedTuple, TypeAlias

from rulecheck.dsl.values import Unknown

from ...python.binder import Signature
from ...python.module import Function, Module
from ..dialect import Scalar
from ..numbers import terms
from ..numbers.terms import Atom, Term

# Stamps each thing that can be changed in place, so that a change to an older one can be told and undone.
CLOCK = itertools.count()


@dataclass(frozen=True)
class Opaque:
    """Something that source alone does not give: an argument, a tensor, the result of a library call."""

    label: str
    # True for what is read off a tensor, such as `x.shape[0]`: such a number follows the size of the problem.
    measured: bool = False
    dtype: Scalar | None = None
    imported: bool = False
    # For a package, the module that imports it: an attribute may lead to a file of the repository.
    importer: Module | None = field(default=None, repr=False)
    # The programs that were handed to the call that made it. It may launch them.
    wraps: tuple[Closure, ...] = ()

    @property
    def term(self) -> Term:
        return Term.of(Atom("measure" if self.measured else "input", self.label))


@dataclass(eq=False)
class Closure:
    module: Module
    tree: Function | ast.Lambda
    scope: Scope
    is_program: bool = False
    # What the derivers that were called on it were given.
    derivations: tuple[HostValue, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Closure) and other.tree is self.tree

    def __hash__(self) -> int:
        return hash(self.tree)

    @property
    def name(self) -> str:
        return "lambda" if isinstance(self.tree, ast.Lambda) else self.tree.name

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.tree)

    @property
    def takes_owner(self) -> bool:
        return self.signature.positional[:1] in (("self",), ("cls",))


@dataclass(frozen=True)
class Namespace:
    """A module of the repository, a class, or an instance of one."""

    scope: Scope
    definition: ast.ClassDef | None = None
    is_instance: bool = False

    @property
    def fields(self) -> list[str]:
        """A record's fields, in the order in which its constructor takes them."""
        body = self.definition.body if self.definition else []
        return [
            each.target.id for each in body if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
        ]


@dataclass(frozen=True)
class Partial:
    """Something to call, with some of its arguments given already."""

    callee: HostValue
    positional: list[HostValue]
    named: Table


@dataclass(frozen=True)
class Method:
    """A method of a plain value, or the one that launches a program."""

    owner: HostValue
    name: str


@dataclass(frozen=True)
class Gridded:
    """`program[grid]`, not yet called."""

    program: Closure
    grid: HostValue


@dataclass(frozen=True)
class Imported:
    """A name's import, which is followed when the name is first read."""

    dotted: str
    site: ast.AST


@dataclass(frozen=True)
class Choice:
    """A module's name that has one value for each way in which its tests can go."""

    options: list[tuple[list[Condition], HostValue]]


@dataclass(frozen=True)
class Doubted:
    """A module's name whose evaluation was cut short, and what was known of it by then."""

    value: HostValue
    cause: Unknown


@dataclass(eq=False, repr=False)
class Scope:
    module: Module
    parent: Scope | None = None
    names: dict[str, HostValue] = field(default_factory=dict)
    # Where the names that are declared `global` or `nonlocal` live.
    outer: dict[str, Scope] = field(default_factory=dict)
    born: int = field(default_factory=CLOCK.__next__)

    @property
    def top(self) -> Scope:
        return self.parent.top if self.parent else self

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


class Table(dict["HostValue", "HostValue"]):
    """A dict that knows where each key was set."""

    def __init__(self, entries: Iterable[tuple[HostValue, HostValue]] = ()) -> None:
        super().__init__(entries)
        self.sites: dict[HostValue, tuple[Module, ast.AST]] = {}
        # Whether something unknown was merged in, so that it may have other keys too.
        self.is_open = False
        self.born = next(CLOCK)

    def merge(self, other: Table) -> Table:
        self.update(other)
        self.sites.update(other.sites)
        self.is_open |= other.is_open
        return self

    def copy(self) -> Table:
        return Table().merge(self)

    @property
    def by_name(self) -> dict[str, HostValue]:
        return {str(key): value for key, value in self.items()}


class Items(list["HostValue"]):
    """A list that host code made."""

    def __init__(self, items: Iterable[HostValue] = ()) -> None:
        super().__init__(items)
        self.born = next(CLOCK)


class Row(tuple["HostValue", ...]):
    """A tuple that knows where it was written."""

    tree: ast.AST


class Members(Items):
    """A set. It keeps its order, and its items need no hash."""

    def __le__(self, other: list[HostValue]) -> bool:
        return all(item in other for item in self)

    def __ge__(self, other: list[HostValue]) -> bool:
        return all(item in self for item in other)

    issubset = __le__
    issuperset = __ge__


# Among arguments, `...` stands for a `*args` of unknown length.
_Simple: TypeAlias = int | float | complex | str | bytes | slice | range | EllipsisType | Term | Scalar | Opaque | None
_Callable: TypeAlias = Closure | Namespace | Partial | Method | Gridded
# Only a scope holds these. Reading the name settles them.
_Pending: TypeAlias = Imported | Choice | Doubted
HostValue: TypeAlias = _Simple | _Callable | _Pending | Table | list["HostValue"] | tuple["HostValue", ...]
Arguments: TypeAlias = dict[str, HostValue]


class Condition(NamedTuple):
    """Something that holds on a path: a branch went this way, or an assertion demands it."""

    test: Term
    holds: bool
    is_asserted: bool = False

    @property
    def term(self) -> Term:
        return self.test if self.holds else terms.negation(self.test)


class Entry(NamedTuple):
    """Where a path began: in a function that was entered with these arguments, or else at the top of a module."""

    function: Closure | None
    settings: Arguments


class Site(NamedTuple):
    """One launch, as one path through host code reaches it."""

    module: Module
    tree: ast.Call
    program: Closure
    grid: HostValue
    positional: list[HostValue]
    named: Table
    conditions: tuple[Condition, ...]
    samples: dict[str, int]
    grid_tree: ast.AST | None
    entry: Entry


def record(scope: Scope, fields: Arguments) -> Namespace:
    return Namespace(Scope(scope.module, names=fields))


@lru_cache(maxsize=1024)
def opaque(node: ast.AST) -> Opaque:
    return Opaque(ast.unparse(node)[:200])


def as_term(value: HostValue) -> Term | None:
    if isinstance(value, Opaque):
        return value.term
    if isinstance(value, int | Term):
        return Term.of(value)
    return terms.literal(value) if value is None or isinstance(value, str | float) else None


def is_measured(value: HostValue) -> bool:
    """Whether a number follows a tensor's size, with no constant to bound it."""
    term = as_term(value)
    return term is not None and term.uses("measure") and term.cap is None


def is_plain(value: HostValue) -> bool:
    if isinstance(value, dict):
        return all(map(is_plain, value.values()))
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return value is None or isinstance(value, str | int | float)


def is_immutable(value: HostValue) -> bool:
    if isinstance(value, tuple):
        return all(map(is_immutable, value))
    if isinstance(value, Opaque):
        return not value.wraps
    return value is None or isinstance(value, str | int | float | Term | Scalar)


def parts_of(value: HostValue) -> Iterator[HostValue]:
    """What a value holds directly."""
    match value:
        case dict():
            yield from (*value, *value.values())
        case list() | tuple():
            yield from value
        case Partial(callee, positional, named):
            yield from (callee, positional, named)
        case Method(inner) | Gridded(inner) | Doubted(inner):
            yield inner
        case Choice(options):
            yield from (option for _, option in options)
        case Opaque():
            yield from value.wraps
