"""The one table of what an expression may name.

Providers register facts here. The evaluator reaches nothing else, the load-time checks read their types from it,
and the reference is generated from it. A registered class offers its `Annotated[type, "doc"]` fields, its `@fact`
properties and its `@fact_method` methods. One whose type is a `Literal`, or an alias of one, is text with only those
values, and a rule that compares it with any other is warned.
"""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from .errors import EvaluationError, suggestion
from .values import UndecidedError, Unknown, kind_of

T = TypeVar("T", covariant=True)
C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[..., Any])

_ANNOTATED = re.compile(r"""Annotated\[(?P<type>.*?), (['"])(?P<doc>.*)\2\]""", re.DOTALL)
_OPTIONAL = re.compile(r" \| (?:None|Unknown)\b")


class Entry(NamedTuple):
    """One name. `run` is None for a field or a property."""

    name: str
    result: str
    doc: str
    run: Callable[..., Any] | None = None
    choices: tuple[str, ...] = ()

    @property
    def needs_context(self) -> bool:
        return self.run is not None and self.run.__code__.co_varnames[:1] == ("context",)

    def takes_none(self, position: int) -> bool:
        """Otherwise, a call with none in that position gives none."""
        assert self.run is not None
        code = self.run.__code__
        name = code.co_varnames[min(position, code.co_argcount)] if position < len(code.co_varnames) else ""
        annotation = str(self.run.__annotations__.get(name, "Any"))
        return "None" in annotation or annotation.startswith("Any")


class _Names(dict[str, Entry]):
    """Imports the provider of a promised name when a rule first reaches that name."""

    def __missing__(self, name: str) -> Entry:
        for module in sorted(module for promised, module in PROMISED if promised == name):
            import_module(module)
        if name not in self:
            raise KeyError(name)
        return self[name]


# Names, each with the module that will register it.
PROMISED: set[tuple[str, str]] = set()
TYPES: dict[str, type] = {}
FUNCTIONS = _Names()
GLOBALS = _Names()
METHODS: dict[str, dict[str, Entry]] = {"str": {}, "dict": {}}


class fact(cached_property[T]):
    """A lazy property that rules may read."""


def fact_method(method: F) -> F:
    method.__dict__["is_fact"] = True
    return method


def fact_of(owner: type, name: str | None = None) -> Callable[[F], F]:
    """Lets a later layer offer a fact on an earlier layer's type. With no further parameters, it is a property."""

    def attach(run: F) -> F:
        run.__name__ = name or run.__name__
        if run.__code__.co_argcount > 1:
            setattr(owner, run.__name__, fact_method(run))
        else:
            setattr(owner, run.__name__, member := fact(run))
            member.__set_name__(owner, run.__name__)
        members.cache_clear()
        return run

    return attach


def fact_type(cls: C) -> C:
    TYPES[cls.__name__] = cls
    return cls


def function(run: F) -> F:
    """Offer a function to rules. A first parameter named `context` receives the review in progress."""
    entry = _entry(run)
    FUNCTIONS[entry.name] = entry
    return run


def global_name(run: F) -> F:
    """Offer a value to rules, computed once for each target from the `context`."""
    entry = _entry(run)
    GLOBALS[entry.name] = entry
    return run


def method_of(owner: str) -> Callable[[F], F]:
    """Offer a method on text ("str") or on records ("dict")."""

    def register(run: F) -> F:
        entry = _entry(run)
        METHODS[owner][entry.name] = entry
        return run

    return register


def _entry(run: Callable[..., Any]) -> Entry:
    result = str(run.__annotations__.get("return", "Any"))
    return Entry(run.__name__.strip("_"), result, " ".join((run.__doc__ or "").split()), run)


def own_members(cls: type) -> dict[str, Entry]:
    found = {}
    for name, annotation in cls.__annotations__.items() if cls is not object else ():
        if field := _ANNOTATED.fullmatch(str(annotation)):
            found[name] = Entry(name, field["type"], field["doc"])
    for name, member in vars(cls).items():
        if isinstance(member, fact):
            found[name] = _entry(member.func)._replace(run=None)
        elif getattr(member, "is_fact", False):
            found[name] = _entry(member)
    namespace = vars(sys.modules[cls.__module__])
    for name, entry in found.items():
        if choices := literal_choices(entry.result, namespace):
            found[name] = entry._replace(result="str" + "".join(_OPTIONAL.findall(entry.result)), choices=choices)
    return found


def literal_choices(annotation: str, namespace: dict[str, Any]) -> tuple[str, ...]:
    """The texts that an annotation allows, or none if it allows any."""
    text = _OPTIONAL.sub("", annotation)
    if text.startswith("Literal["):
        return tuple(re.findall(r"'([^']*)'", text))
    alias = namespace.get(text)
    return get_args(alias) if get_origin(alias) is Literal else ()


@cache
def signature_of(run: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(run)


@cache
def members(cls: type) -> dict[str, Entry]:
    registered = [base for base in reversed(cls.__mro__) if TYPES.get(base.__name__) is base]
    return {name: entry for base in registered for name, entry in own_members(base).items()}


def attribute(owner: Any, name: str) -> Any:
    if owner is None:
        return None
    if type(owner) is Unknown:
        return Unknown(owner.reason, owner.least) if name == owner.by else owner.derived
    if isinstance(owner, dict):
        return owner.get(name)
    entry = members(owner.__class__).get(name)
    if entry is None or entry.run is not None:
        raise EvaluationError(
            f"{kind_of(owner)} has no attribute `{name}`.{suggestion(name, members(owner.__class__))}"
        )
    try:
        return getattr(owner, name)
    except UndecidedError as error:
        return error.unknown
