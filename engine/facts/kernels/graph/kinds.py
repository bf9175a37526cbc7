"""The kinds of operation. A pack's table says which of its functions has which kind.

This module has the call as a kind sees it, and the kinds that steer a program. `tile_kinds`, `shape_kinds` and
`memory_kinds` have the rest. A kind raises UndecidedError where it cannot tell what a call gives.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from rulecheck.dsl.values import UndecidedError, Unknown

from ..dialect import ElementType
from ..numbers.terms import Atom, Term
from .nodes import Descriptor, Operation, Plain, Range, Shape, Value
from .statements import Statements
from .things import Imported, Thing
from .values import Combiner, Constant, ProgramCount, ProgramId, element_type


class Run(Statements, ABC):
    """What kinds need of the interpreter."""

    @abstractmethod
    def formula(self, text: str, arguments: Mapping[str, Thing]) -> Thing: ...

    @abstractmethod
    def combiner(self, function: Thing, parts: int) -> tuple[str, Combiner | None]: ...


def _is_absent(given: Thing) -> bool:
    return given is None or (isinstance(given, Constant) and given.constant is None)


class Call:
    """One call's arguments, by position and under the names that kinds use."""

    def __init__(self, run: Run, operation: Operation, arguments: Mapping[str, Thing]) -> None:
        self.run = run
        self.operation = operation
        self.spec = operation.entry.spec
        self.arguments = dict(arguments)
        for name, default in self.spec.get("defaults", {}).items():
            if _is_absent(arguments.get(name)):
                self.arguments[name] = run.constant(default)
        roles = self.spec.get("roles", {})
        self.named = operation.roles = {roles.get(name, name): given for name, given in self.arguments.items()}
        self.ordered = [self.arguments.get(name.lstrip("*")) for name in self.spec.get("params", ())]

    def undecided(self, what: str) -> UndecidedError:
        return UndecidedError(self.run.doubt(f"{what} of `{self.operation.name}` cannot be worked out"))

    def at(self, position: int) -> Thing:
        return self.ordered[position] if position < len(self.ordered) else None

    def value(self, position: int) -> Value:
        return self.run.value(self.at(position))

    def optional(self, name: str) -> Value | None:
        given = self.named.get(name)
        return None if _is_absent(given) else self.run.value(given)

    def constant(self, name: str, default: Plain = None) -> Plain:
        given = self.optional(name)
        if given is not None and given.constant is None:
            raise self.undecided(f"the `{name}`")
        return default if given is None else given.constant

    def values(self, given: Thing) -> tuple[Value, ...] | None:
        """A list, however it is spelt: `f(x, [a, b])` or `f(x, a, b)`. None if it is no list."""
        while isinstance(given, tuple) and len(given) == 1 and isinstance(given[0], tuple):
            given = given[0]
        return tuple(map(self.run.value, given)) if isinstance(given, tuple) else None

    def listed(self, name: str) -> tuple[Value, ...] | Unknown:
        values = self.values(self.named.get(name))
        if values is None:
            return self.run.doubt(f"the `{name}` of `{self.operation.name}` is not written as a list")
        return values

    def shape(self) -> Shape | Unknown:
        values = self.listed("shape")
        return values if isinstance(values, Unknown) else tuple(value.term for value in values)

    def dtype(self) -> ElementType | None:
        given = self.optional("dtype")
        return element_type(given) if given else None


KINDS: dict[str, Callable[[Call], Thing]] = {}


def kind(handler: Callable[[Call], Thing]) -> Callable[[Call], Thing]:
    KINDS[handler.__name__.strip("_")] = handler
    return handler


@kind
def _formula(call: Call) -> Thing:
    """Stands for its `formula`, written over the table's other functions."""
    return call.run.formula(call.spec["formula"], call.arguments)


@kind
def _identity(call: Call) -> Thing:
    """Returns its first argument: a hint, or a marker."""
    return call.at(0)


@kind
def _effect(call: Call) -> None:
    """Returns nothing and changes no data."""


@kind
def _assertion(call: Call) -> None:
    """Demands that its first argument holds."""
    call.run.demand(call.value(0))


def _grid_axis(call: Call) -> int | str:
    axis = call.constant("axis", 0)
    if not isinstance(axis, int | str):
        raise call.undecided("the axis")
    return axis


@kind
def _program_id(call: Call) -> Value:
    """This program's position along `axis`. With `table`, that argument lists each program's position."""
    axis, table = _grid_axis(call), call.optional("table")
    atom = Atom("program_id", axis, ref=(axis, table), label=f"program_id({axis})")
    return call.run.make(ProgramId, axis=axis, table=table, exact=Term.of(atom), dtype=call.run.integer)


@kind
def _program_count(call: Call) -> Value:
    """The number of programs along `axis`."""
    axis = _grid_axis(call)
    atom = Atom("program_count", axis, ref=(axis, None), label=f"num_programs({axis})")
    return call.run.make(ProgramCount, axis=axis, exact=Term.of(atom), dtype=call.run.integer)


@kind
def _loop(call: Call) -> Range:
    """A range to loop over. `unrolled: true` marks one that the compiler unrolls."""
    run = call.run
    start, stop = (call.value(0), call.value(1)) if call.at(1) is not None else (run.constant(0), call.value(0))
    return Range(start, stop, run.value(1 if call.at(2) is None else call.at(2)), call.spec.get("unrolled", False))


@kind
def _number(call: Call) -> Value:
    """Python's `float` of a compile-time value; with `whole: true`, its `int`."""
    value, is_whole = call.value(0), call.spec.get("whole")
    if value.constant is None:
        return call.run.elementwise("trunc", value) if is_whole and value.exact is None else value
    try:
        return call.run.constant((int if is_whole else float)(value.constant))
    except (ValueError, OverflowError):
        raise call.undecided("the argument") from None


@kind
def _length(call: Call) -> Value:
    """The length of a list."""
    items = call.at(0)
    return call.run.constant(len(items)) if isinstance(items, tuple) else call.run.elementwise("length", items)


@kind
def _instance(call: Call) -> Value:
    """Whether its first argument is of a class. `classes` says which one is `tile`, `descriptor` or `list`."""
    subject, named = call.at(0), call.at(1)
    asked = call.spec.get("classes", {}).get(named.dotted) if isinstance(named, Imported) else None
    if asked and isinstance(subject, Descriptor | tuple):
        return call.run.constant(asked == ("list" if isinstance(subject, tuple) else "descriptor"))
    if asked and isinstance(subject, Value) and (subject.is_tile or subject.access):
        return call.run.constant(asked == "tile")
    raise call.undecided("the answer")
