"""What the interpreter notes about a kernel's source, beside its graph: syntax, scopes and calls."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.vocabulary import fact, fact_type

from ...python.binder import Bound
from .nodes import Loop, Step, Value


@fact_type
@dataclass(eq=False, repr=False)
class Construct(Step):
    """A statement, or an expression of a form that has no place in the graph."""

    form: Annotated[
        str,
        "Python's name for it, such as `Break` or `Lambda`; or `ChainedCompare`, `ChainedAssign`, `SubscriptAssign`, "
        "`AttributeAssign`, `LoopElse`, or `PlainCall` for a call of an undecorated function of its file.",
    ]
    test: Annotated[Value | None, "For an `If`: its condition."] = None

    @fact
    def loop(self) -> Loop | None:
        """The innermost loop of its own function that holds it and is not unrolled."""
        own = (each for each in reversed(self.at.loops) if len(each.at.callers) == len(self.at.callers))
        return next((each for each in own if not each.unrolled), None)


@fact_type
@dataclass(eq=False, repr=False)
class BranchRead(Step):
    """A read of a name that one way through the earlier branches does not bind."""

    name: Annotated[str, "The name."]
    way: Annotated[Step, "A step on that way. It stands at the `if`."]


@dataclass(eq=False, repr=False)
class GlobalRead(Step):
    """A read of a module's number, text or list that is not marked as a compile-time value."""


@dataclass(eq=False, repr=False)
class ShapeRead(Step):
    """A read of a value's shape or size. What follows it is only as sure as that shape."""

    value: Value


@dataclass(eq=False, repr=False)
class Rebinding(Step):
    """A name's value on both sides of an `if` with this test; or with no test, before and after a loop's body."""

    name: str
    first: Value
    second: Value
    test: Value | None = None


@fact_type
@dataclass(frozen=True)
class Unbound:
    """The arguments and parameters of a call that found no partner."""

    missing: Annotated[tuple[str, ...], "The required parameters that get no argument."]
    surplus: Annotated[int, "How many positional arguments are left over."]
    repeated: Annotated[tuple[str, ...], "The parameters that get two arguments."]
    unknown: Annotated[tuple[str, ...], "The keywords that name no parameter."]

    @staticmethod
    def of(bound: Bound[Any], missing: Iterable[str]) -> Unbound | None:
        found = Unbound(tuple(missing), len(bound.surplus), tuple(bound.repeated), tuple(bound.unknown_keywords))
        return found if found.missing or found.surplus or found.repeated or found.unknown else None


@fact_type
@dataclass(eq=False, repr=False)
class Misfit(Step):
    """A call of a helper, or of a row with `required`, whose arguments and parameters do not pair off."""

    unbound: Annotated[Unbound, "What is left."]
