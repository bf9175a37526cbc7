"""What host code evaluates to, besides plain Python values and terms."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...python.module import Function, Module
from ..dialect import Scalar
from ..numbers import terms
from ..numbers.terms import Atom, Term


@dataclass(frozen=True)
class Opaque:
    """Something that source alone does not give: an argument, a tensor, the result of a library call."""

    label: str
    # True for what is read off a tensor, such as `x.shape[0]`: such a number follows the size of the problem.
    measured: bool = False
    dtype: Scalar | None = None
    imported: bool = False

    @property
    def term(self) -> Term:
        return Term.of(Atom("measure" if self.measured else "input", self.label))


@dataclass(eq=False)
class Closure:
    module: Module
    tree: Function | ast.Lambda
    scope: Scope
    is_program: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Closure) and other.tree is self.tree

    def __hash__(self) -> int:
        return hash(self.tree)


@dataclass(frozen=True)
class Namespace:
    """A module of the repository, a class, or an instance of one."""

    scope: Scope
    definition: ast.ClassDef | None = None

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

    callee: Any
    positional: list[Any]
    named: Table


@dataclass(frozen=True)
class Bound:
    """A method of a plain value."""

    owner: Any
    name: str


@dataclass(frozen=True)
class Gridded:
    """`program[grid]`, not yet called."""

    program: Closure
    grid: Any


@dataclass(eq=False, repr=False)
class Scope:
    module: Module
    parent: Scope | None = None
    names: dict[str, Any] = field(default_factory=dict)


class Table(dict[Any, Any]):
    """A dict that knows where each key was set."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.sites: dict[Any, tuple[Module, ast.AST]] = dict(getattr(arguments[0], "sites", {})) if arguments else {}

    def merge(self, other: dict[Any, Any]) -> Table:
        self.update(other)
        self.sites.update(getattr(other, "sites", {}))
        return self


class Row(tuple[Any, ...]):
    """A tuple that knows where it was written."""

    tree: ast.AST


class Members(list[Any]):
    """A set. It keeps its order, and its items need no hash."""

    def __le__(self, other: list[Any]) -> bool:
        return all(item in other for item in self)

    def __ge__(self, other: list[Any]) -> bool:
        return all(item in self for item in other)

    issubset = __le__
    issuperset = __ge__


class Site(NamedTuple):
    """One launch, as one path through host code reaches it."""

    module: Module
    tree: ast.Call
    program: Closure
    grid: Any
    positional: list[Any]
    named: Table
    assertions: tuple[Term, ...]
    samples: dict[str, Any]
    grid_tree: ast.AST | None


def as_term(value: Any) -> Term | None:
    if isinstance(value, Opaque):
        return value.term
    if isinstance(value, int | Term):
        return Term.of(value)
    return terms.literal(value) if value is None or isinstance(value, str | float) else None


def is_measured(value: Any) -> bool:
    """Whether a number follows a tensor's size, with no constant to bound it."""
    term = as_term(value)
    return term is not None and term.uses("measure") and term.cap is None


def is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(is_plain, value.values()))
    return (
        all(map(is_plain, value))
        if isinstance(value, list | tuple)
        else value is None or isinstance(value, str | int | float)
    )
