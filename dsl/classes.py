"""`dataclass`, for the modules that every review imports.

The standard one compiles source for each method of each class, which is a seventh of a small review. This one leaves it
the constructor and freezing, and gives the same `repr`, `==` and `hash` with nothing to compile.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def dataclass(cls: type[T], /) -> type[T]: ...
@overload
def dataclass(
    *, eq: bool = True, repr: bool = True, frozen: bool = False, kw_only: bool = False, slots: bool = False
) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def dataclass(cls: Any = None, /, *, eq: bool = True, repr: bool = True, **options: bool) -> Any:
    def decorate(cls: Any) -> Any:
        # Otherwise it gets one from its signature, which is slow to work out.
        cls.__doc__ = cls.__doc__ or f"{cls.__name__}(...)"
        cls = dataclasses.dataclass(cls, eq=False, repr=False, **options)
        fields, own = dataclasses.fields(cls), dict(vars(cls))
        if repr and "__repr__" not in own:
            cls.__repr__ = _repr_by([each.name for each in fields if each.repr])
        if eq and "__eq__" not in own:
            cls.__eq__ = _equality_by([each.name for each in fields if each.compare])
        if eq and own.get("__hash__") is None:
            hashed = [each.name for each in fields if (each.compare if each.hash is None else each.hash)]
            cls.__hash__ = _hash_by(hashed) if options.get("frozen") else None
        return cls

    return decorate if cls is None else decorate(cls)


def _repr_by(names: list[str]) -> Callable[[object], str]:
    @recursive_repr()
    def shown(self: object) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{self.__class__.__qualname__}({values})"

    return shown


def _equality_by(names: list[str]) -> Callable[[object, object], object]:
    values = _tuple_of(names)
    return lambda self, other: values(self) == values(other) if other.__class__ is self.__class__ else NotImplemented


def _hash_by(names: list[str]) -> Callable[[object], int]:
    values = _tuple_of(names)
    return lambda self: hash(values(self))


def _tuple_of(names: list[str]) -> Callable[[object], tuple[object, ...]]:
    # `attrgetter` gives a tuple only for several names.
    return attrgetter(*names) if len(names) > 1 else lambda self: tuple([getattr(self, name) for name in names])
