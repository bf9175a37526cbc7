"""The one binder: which argument of a call goes to which parameter."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...] = ()
    keyword_only: tuple[str, ...] = ()
    # The names of `*args` and `**kwargs`.
    rest: str | None = None
    rest_named: str | None = None
    positional_only: frozenset[str] = frozenset()
    required: frozenset[str] = frozenset()
    defaults: Mapping[str, ast.expr] = field(default_factory=dict)

    @classmethod
    def of(cls, function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Signature:
        spec = function.args
        positional = tuple(each.arg for each in (*spec.posonlyargs, *spec.args))
        keyword_only = tuple(each.arg for each in spec.kwonlyargs)
        defaults = dict(zip(positional[len(positional) - len(spec.defaults) :], spec.defaults, strict=True))
        defaults |= {name: default for name, default in zip(keyword_only, spec.kw_defaults, strict=True) if default}
        return cls(
            positional,
            keyword_only,
            rest=spec.vararg.arg if spec.vararg else None,
            rest_named=spec.kwarg.arg if spec.kwarg else None,
            positional_only=frozenset(each.arg for each in spec.posonlyargs),
            required=frozenset({*positional, *keyword_only} - set(defaults)),
            defaults=defaults,
        )

    @classmethod
    def from_params(cls, params: Sequence[str]) -> Signature:
        """From a table's row, where `*name` gathers the rest. A row does not say what is required."""
        star = next((index for index, name in enumerate(params) if name.startswith("*")), None)
        if star is None:
            return cls(tuple(params))
        return cls(tuple(params[:star]), tuple(params[star + 1 :]), rest=params[star][1:] or None)

    @property
    def names(self) -> tuple[str, ...]:
        """The parameters that take one argument each."""
        return (*self.positional, *self.keyword_only)


@dataclass(frozen=True)
class Bound(Generic[T]):
    """A call's arguments, sorted. Defaults are not filled in: they are in `Signature.defaults`."""

    arguments: dict[str, T]
    # What `*args` and `**kwargs` gather.
    rest: list[T]
    rest_named: dict[str, T]
    # What does not fit.
    missing: list[str]
    surplus: list[T]
    repeated: list[str]
    unknown_keywords: dict[str, T]
    # The parameters that an unpacked argument may or may not fill. Their defaults cannot be relied on.
    undecided: list[str]
    is_open: bool

    @property
    def misfit(self) -> str | None:
        """Why Python would refuse the call, if it would."""
        if self.surplus:
            return f"it is given {len(self.surplus)} more positional argument(s) than it takes"
        if self.repeated:
            return f"`{self.repeated[0]}` is given twice"
        if self.unknown_keywords:
            return f"it has no parameter `{next(iter(self.unknown_keywords))}`"
        return f"`{self.missing[0]}` is not given" if self.missing else None


def bind(
    signature: Signature,
    positional: Sequence[T],
    named: Mapping[str, T] | Iterable[tuple[str, T]] = (),
    *,
    more_positional: bool = False,
    more_named: bool = False,
) -> Bound[T]:
    """Binds as Python does. `more_positional` says that a `*args` of unknown content follows `positional` (leave out
    whatever comes after it), and `more_named` that there is such a `**kwargs`."""
    arguments = dict(zip(signature.positional, positional, strict=False))
    beyond = list(positional[len(signature.positional) :])
    others: dict[str, T] = {}
    repeated = []
    for name, value in named.items() if isinstance(named, Mapping) else named:
        into = arguments if name in signature.names and name not in signature.positional_only else others
        if name in into:
            repeated.append(name)
        else:
            into[name] = value
    unfilled = [name for name in signature.names if name not in arguments]
    undecided = [
        name
        for name in unfilled
        if (more_positional and name in signature.positional) or (more_named and name not in signature.positional_only)
    ]
    return Bound(
        arguments,
        rest=beyond if signature.rest else [],
        rest_named=others if signature.rest_named else {},
        missing=[name for name in unfilled if name in signature.required and name not in undecided],
        surplus=[] if signature.rest else beyond,
        repeated=repeated,
        unknown_keywords={} if signature.rest_named else others,
        undecided=undecided,
        is_open=more_positional or more_named,
    )


def positional_arguments(call: ast.Call) -> list[ast.expr]:
    """Those whose position is known: the ones before any `*args`."""
    return list(takewhile(lambda each: not isinstance(each, ast.Starred), call.args))


def bind_call(signature: Signature, call: ast.Call) -> Bound[ast.expr]:
    """Binds a call's expressions as they are written."""
    positional = positional_arguments(call)
    named = [(each.arg, each.value) for each in call.keywords if each.arg]
    more_positional, more_named = len(positional) < len(call.args), len(named) < len(call.keywords)
    return bind(signature, positional, named, more_positional=more_positional, more_named=more_named)


def row_signature(operations: dict[str, Any], name: str) -> Signature | None:
    """The signature that a row of a pack's `operations` table gives a function."""
    row = operations.get(name, {})
    params = row.get("params", operations.get(row.get("same_as"), {}).get("params"))
    return None if params is None else Signature.from_params(params)
