"""Evaluates expression trees. It reaches only what the vocabulary lists, and has no side effects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from types import GeneratorType
from typing import Any

from . import limits, lists, standard
from .errors import EvaluationError
from .model import Definition, Expression, Syntax
from .values import (
    Incomplete,
    UndecidedError,
    Unknown,
    all_of,
    calculate,
    compare,
    doubt_of,
    doubted,
    gathered,
    joined,
    kind_of,
    negate,
    tentative,
    truth,
)
from .vocabulary import FUNCTIONS, GLOBALS, METHODS, Entry, attribute, members

Scope = dict[str, Any]
# Values by key and by the reading that gave them. One that rests on no doubtful fact holds for both readings.
Memory = dict[tuple[Any, bool | None], Any]
# What a function raises when a rule gives it values of the wrong kind.
_MISUSE = (TypeError, AttributeError, ValueError, ArithmeticError)
# A union written in a test of type is built anew each time, which the busiest paths cannot afford.
_CONTAINERS = (list, tuple, dict)
_WITH_METHODS = (str, dict)


class Deferred:
    """A `let` value. It is worked out on first use, so a guard earlier in `where` protects it."""

    __slots__ = ("expression", "scope", "values")

    def __init__(self, expression: Expression, scope: Scope) -> None:
        self.expression = expression
        self.scope = scope
        self.values: Memory = {}


def with_lets(scope: Scope, lets: Mapping[str, Expression]) -> Scope:
    """Each name sees the names before it."""
    for name, expression in lets.items():
        scope = {**scope, name: Deferred(expression, scope)}
    return scope


class Evaluator:
    """Evaluates for one target. `context` is handed to the functions that ask for it.

    Facts that are incomplete or tentative have two readings. The strict one decides verdicts. The reading "so far"
    takes what is known for the whole, and gives evidence, metrics and a row's points.
    """

    def __init__(self, definitions: Mapping[str, Definition], context: object) -> None:
        self.definitions = definitions
        self.context = context
        self._steps = 0
        self._remembered: Memory = {}
        self._so_far = False
        # How often a doubtful fact has been read, directly or through a remembered value.
        self.doubts_met = 0

    @contextmanager
    def budget(self) -> Iterator[None]:
        """Gives the work inside its own allowance of steps. A rule that consults another keeps its count."""
        outer, self._steps = self._steps, 0
        try:
            with self.reading(so_far=False):
                yield
        finally:
            self._steps = outer

    @contextmanager
    def reading(self, *, so_far: bool) -> Iterator[None]:
        outer, self._so_far = self._so_far, so_far
        try:
            yield
        finally:
            self._so_far = outer

    def value(self, expression: Expression, scope: Scope) -> Any:
        return self.run(expression.syntax, scope)

    def holds(self, expression: Expression, scope: Scope) -> bool | Unknown:
        return truth(self.value(expression, scope))

    def value_so_far(self, expression: Expression, scope: Scope) -> Any:
        with self.reading(so_far=True):
            return self.value(expression, scope)

    def _observed(self, fact: Any) -> Any:
        """Every fact passes through here."""
        if type(fact) is Incomplete:
            self.doubts_met += 1
            return list(fact) if self._so_far else fact
        if type(fact) is Unknown and fact.so_far is not None:
            self.doubts_met += 1
            return fact.so_far[0] if self._so_far else fact.derived
        return fact

    def _once(self, memory: Memory, key: Any, compute: Callable[..., Any], *arguments: Any) -> Any:
        if (key, None) in memory:
            return memory[key, None]
        if (key, self._so_far) in memory:
            self.doubts_met += 1
            return memory[key, self._so_far]
        earlier = self.doubts_met
        value = compute(*arguments)
        memory[key, self._so_far if self.doubts_met > earlier else None] = value
        return value

    def run(self, syntax: Syntax, scope: Scope) -> Any:
        self._steps += 1
        return _HANDLERS[syntax[0]](self, syntax, scope)

    def bindings(self, clauses: list[Syntax], scope: Scope) -> Iterator[Scope | Unknown]:
        """One scope for each combination that `for` and `if` clauses let through."""
        if not clauses:
            yield scope
            return
        clause, rest = clauses[0], clauses[1:]
        source = self._source(clause[-1], scope) if clause[0] == "loop" else truth(self.run(clause[-1], scope))
        if type(source) is Unknown:
            yield source.derived
        elif clause[0] == "condition":
            if source:
                yield from self.bindings(rest, scope)
        else:
            try:
                for item in lists.items_of(source):
                    self._step()
                    yield from self.bindings(rest, {**scope, **_unpacked(clause[1], item)})
            except UndecidedError as error:
                source = self._observed(Incomplete([], error.unknown))
            if type(source) is Incomplete:
                yield source.cause

    def _source(self, syntax: Syntax, scope: Scope) -> Any:
        """A search that is looped over directly stays lazy, so that `first` and `any` can stop it early."""
        if syntax[0] == "call":
            return self._called(syntax, scope)
        return self._method_called(syntax, scope) if syntax[0] == "method" else self.run(syntax, scope)

    def _call(self, syntax: Syntax, scope: Scope) -> Any:
        return self._listed(self._called(syntax, scope))

    def _method(self, syntax: Syntax, scope: Scope) -> Any:
        return self._listed(self._method_called(syntax, scope))

    def _listed(self, value: Any) -> Any:
        return self._observed(gathered(value)) if hasattr(value, "__next__") else value

    def _step(self) -> None:
        self._steps += 1
        if self._steps > limits.EXPRESSION_STEPS:
            raise EvaluationError(f"it passed the limit of {limits.EXPRESSION_STEPS:,} expression steps")

    def _constant(self, syntax: Syntax, scope: Scope) -> Any:
        return syntax[1]

    def _name(self, syntax: Syntax, scope: Scope) -> Any:
        name = syntax[1]
        if name not in scope:
            return self._once(self._remembered, name, self._global, name)
        value = scope[name]
        if type(value) is not Deferred:
            return value
        return self._once(value.values, name, self.value, value.expression, value.scope)

    def _global(self, name: str) -> Any:
        defined = self.definitions.get(name)
        return self._defined(defined, {}) if defined else self._invoke(GLOBALS[name], [], {})

    def _defined(self, definition: Definition, arguments: Scope) -> Any:
        self._step()
        return self.value(definition.body, with_lets(arguments, definition.lets))

    def _attribute(self, syntax: Syntax, scope: Scope) -> Any:
        owner = self.run(syntax[1], scope)
        return owner.get(syntax[2]) if type(owner) is dict else self._observed(attribute(owner, syntax[2]))

    def _index(self, syntax: Syntax, scope: Scope) -> Any:
        owner, key = self.run(syntax[1], scope), self.run(syntax[2], scope)
        for operand in (owner, key):
            if operand is None or type(operand) in (Unknown, Incomplete):
                return doubt_of(operand)
        if isinstance(owner, dict) and isinstance(key, str | int):
            return owner.get(key)
        if isinstance(owner, list | tuple | str) and isinstance(key, int):
            return owner[key] if -len(owner) <= key < len(owner) else None
        raise EvaluationError(f"cannot index {kind_of(owner)} with {kind_of(key)}")

    def _slice(self, syntax: Syntax, scope: Scope) -> Any:
        owner, start, stop = (part and self.run(part, scope) for part in syntax[1:])
        undecided = [operand for operand in (owner, start, stop) if type(operand) is Unknown]
        if undecided or owner is None:
            return undecided[0].derived if undecided else None
        if not isinstance(owner, list | tuple | str):
            raise EvaluationError(f"cannot slice {kind_of(owner)}")
        if not all(bound is None or isinstance(bound, int) for bound in (start, stop)):
            raise EvaluationError(f"a slice takes whole numbers, not {kind_of(start)} and {kind_of(stop)}")
        return doubted(owner[start:stop], owner) if type(owner) is Incomplete else owner[start:stop]

    def _list(self, syntax: Syntax, scope: Scope) -> Any:
        return [self.run(item, scope) for item in syntax[1]]

    def _record(self, syntax: Syntax, scope: Scope) -> Any:
        record = {}
        for key_syntax, value in syntax[1]:
            key = self.run(key_syntax, scope)
            if not isinstance(key, Hashable):
                raise EvaluationError(f"{kind_of(key)} cannot be the key of a record")
            record[key] = self.run(value, scope)
        return record

    def _template(self, syntax: Syntax, scope: Scope) -> Any:
        return joined("", (self.run(part, scope) for part in syntax[1]))

    def _not(self, syntax: Syntax, scope: Scope) -> Any:
        return negate(self.run(syntax[1], scope))

    def _negative(self, syntax: Syntax, scope: Scope) -> Any:
        return calculate("-", 0, self.run(syntax[1], scope))

    def _and(self, syntax: Syntax, scope: Scope) -> Any:
        deciding = syntax[0] == "or"
        undecided = value = None
        for operand in syntax[1]:
            value = self.run(operand, scope)
            holds = truth(value)
            if type(holds) is Unknown:
                undecided = holds if undecided is None else undecided
            elif holds is deciding:
                return value
        return value if undecided is None else undecided

    _or = _and

    def _conditional(self, syntax: Syntax, scope: Scope) -> Any:
        test = truth(self.run(syntax[2], scope))
        return test if type(test) is Unknown else self.run(syntax[1] if test else syntax[3], scope)

    def _compare(self, syntax: Syntax, scope: Scope) -> Any:
        _, first, words, rest = syntax
        if len(words) == 1:
            return compare(words[0], self.run(first, scope), self.run(rest[0], scope))
        operands = [self.run(operand, scope) for operand in (first, *rest)]
        return all_of(map(compare, words, operands, operands[1:]))

    def _binary(self, syntax: Syntax, scope: Scope) -> Any:
        return calculate(syntax[1], self.run(syntax[2], scope), self.run(syntax[3], scope))

    def _comprehension(self, syntax: Syntax, scope: Scope) -> Any:
        items, doubts = [], []
        for inner in self.bindings(syntax[2], scope):
            if isinstance(inner, Unknown):
                doubts.append(inner)
            else:
                items.append(self.run(syntax[1], inner))
        return Incomplete(items, doubts[0]) if doubts else items

    _generator = _comprehension

    def _called(self, syntax: Syntax, scope: Scope) -> Any:
        _, name, positional, named = syntax
        definition = self.definitions.get(name)
        if definition and definition.parameters is None:
            definition = None
        if not definition and name in standard.LAZY and positional and positional[0][0] == "generator":
            _, element, clauses = positional[0]
            scopes = self.bindings(clauses, scope)
            items = (inner if isinstance(inner, Unknown) else self.run(element, inner) for inner in scopes)
            return self._invoke(FUNCTIONS[name], [items], {})
        arguments = [self.run(argument, scope) for argument in positional]
        keywords = {key: self.run(argument, scope) for key, argument in named.items()} if named else {}
        if not definition:
            return self._invoke(FUNCTIONS[name], arguments, keywords)
        bound = dict(zip(definition.parameters or (), arguments, strict=False)) | keywords
        for value in bound.values():
            if isinstance(value, _CONTAINERS):
                return self._defined(definition, bound)
        key = (name, *zip(bound, map(type, bound.values()), bound.values(), strict=True))
        return self._once(self._remembered, key, self._defined, definition, bound)

    def _method_called(self, syntax: Syntax, scope: Scope) -> Any:
        _, receiver, name, positional, named = syntax
        owner = self.run(receiver, scope)
        if owner is None or type(owner) is Unknown:
            return doubt_of(owner)
        arguments = [self.run(argument, scope) for argument in positional]
        keywords = {key: self.run(argument, scope) for key, argument in named.items()} if named else {}
        if isinstance(owner, _WITH_METHODS):
            entry = METHODS["str" if isinstance(owner, str) else "dict"].get(name)
        else:
            entry = members(owner.__class__).get(name)
        if entry is None or entry.run is None:
            raise EvaluationError(f"{kind_of(owner)} has no method `{name}`")
        return self._invoke(entry, [owner, *arguments], keywords)

    def _invoke(self, entry: Entry, arguments: list[Any], keywords: Scope) -> Any:
        assert entry.run is not None
        if entry.name not in standard.ACCEPTS_UNKNOWN:
            for argument in (*arguments, *keywords.values()):
                if type(argument) is Unknown:
                    return argument.derived
        arguments = [self.context, *arguments] if entry.needs_context else arguments
        for position, argument in enumerate(arguments):
            if argument is None and not entry.takes_none(position):
                return None
        given = (*arguments, *keywords.values())
        try:
            result = entry.run(*arguments, **keywords)
        except UndecidedError as error:
            return error.unknown
        except _MISUSE as error:
            raise _misused(entry, given, error) from error
        if entry.run.__module__ == lists.__name__:
            return result
        if type(result) is GeneratorType:
            result = _guarded(result, entry, given)
        if Incomplete in map(type, given) and not hasattr(entry.run, "takes_incomplete"):
            is_list = isinstance(result, list | GeneratorType)
            result = doubted(gathered(result), *given) if is_list else tentative(result, *given)
        return self._observed(result)


def _guarded(search: Iterator[Any], entry: Entry, given: tuple[Any, ...]) -> Iterator[Any]:
    """A lazy search meets its wrong arguments only when it is read."""
    try:
        yield from search
    except _MISUSE as error:
        raise _misused(entry, given, error) from error


def _misused(entry: Entry, given: tuple[Any, ...], error: Exception) -> EvaluationError:
    return EvaluationError(f"`{entry.name}` cannot work on ({', '.join(map(kind_of, given))}): {error}")


def _unpacked(names: list[str], item: Any) -> Scope:
    if len(names) == 1:
        return {names[0]: item}
    if not isinstance(item, list | tuple) or len(item) != len(names):
        raise EvaluationError(f"cannot unpack {kind_of(item)} into {', '.join(names)}")
    return dict(zip(names, item, strict=True))


_KINDS = (
    *("constant", "name", "attribute", "index", "slice", "list", "record", "template", "not", "negative"),
    *("and", "or", "conditional", "compare", "binary", "comprehension", "generator", "call", "method"),
)
_HANDLERS: dict[str, Callable[[Evaluator, Syntax, Scope], Any]] = {
    kind: getattr(Evaluator, f"_{kind}") for kind in _KINDS
}
