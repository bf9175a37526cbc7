"""What an expression may stand for while a module sets itself up."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from ....source.files import File
from ...reach import Reach
from ..module import Function, Module

Origin = tuple[Module, ast.AST]
# Stands in a spelling for what only a run settles.
GAP = "?"


class Value:
    """On its own: something that only a run settles."""


OPAQUE = Value()


@dataclass(frozen=True)
class Constant(Value):
    value: object
    origin: Origin | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Outside(Value):
    """A dotted name from outside the repository, or an attribute of something that is not known."""

    name: str
    origin: Origin | None = field(default=None, compare=False)
    owner: Value | None = field(default=None, compare=False)


@dataclass(eq=False)
class Made(Value):
    """The result of a call that is not followed. If that is called in turn, the later arguments are added."""

    callee: Outside
    given: list[Value]
    origin: Origin
    keywords: dict[str, Value]


@dataclass(eq=False)
class Items(Value):
    """A list, a tuple or a set."""

    items: list[Value]


@dataclass(eq=False)
class Table(Value):
    entries: dict[Value, Value]


@dataclass(eq=False)
class Scope:
    module: Module
    parent: Scope | None = None
    names: dict[str, Value] = field(default_factory=dict)
    declared_global: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Closure(Value):
    node: Function | ast.Lambda
    scope: Scope
    # Kept once it is worked out.
    reach: Reach | None = None


@dataclass(eq=False)
class Partial(Value):
    """Also a bound method."""

    callee: Value
    args: list[Value]
    keywords: dict[str, Value]


@dataclass(eq=False)
class Object(Value):
    """A class of the repository, or an instance, whose only base is its class."""

    attributes: dict[str, Value]
    bases: list[Object]
    is_class: bool = False
    instances: list[Object] = field(default_factory=list)
    subclasses: list[Object] = field(default_factory=list)
    metaclass: Object | None = None

    def find(self, name: str) -> Value | None:
        inherited = (base.find(name) for base in self.bases)
        return self.attributes.get(name) or next(filter(None, inherited), None)


@dataclass(frozen=True)
class Imported(Value):
    """A name that is looked up only when it is used, so that the module behind it is not read in vain."""

    module: Module
    dotted: str
    site: ast.AST


@dataclass(frozen=True)
class Namespace(Value):
    file: File


def spelling(value: Value) -> str:
    match value:
        case Constant(constant):
            return str(constant)
        case Outside(name):
            return name
        case Made(callee):
            return f"{callee.name}()"
        case Closure(node):
            return getattr(node, "name", "lambda")
    return GAP


def is_settled(value: Value) -> bool:
    return isinstance(value, Constant | Outside) and GAP not in spelling(value)


def origin_of(value: Value) -> Origin | None:
    if isinstance(value, Closure):
        return value.scope.module, value.node
    return value.origin if isinstance(value, Constant | Outside | Made) else None


def items_of(value: Value) -> list[Value]:
    """What a loop over it gives."""
    match value:
        case Items(items):
            return list(items)
        case Table(entries):
            return list(entries)
    return [OPAQUE]


def parts_of(value: Value) -> list[Value]:
    """What it holds, or was made from."""
    match value:
        case Items(parts) | Made(_, parts):
            return parts
        case Partial(callee, args, keywords):
            return [callee, *args, *keywords.values()]
        case Object(attributes):
            return list(attributes.values())
    return []
