"""Checks one expression before it runs: its names, attributes, functions and argument counts."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Collection
from typing import Any

from . import standard
from .errors import EvaluationError, Place, RulecheckError, suggestion
from .mentions import FactText, Literals, Meeting, Notes, fact_slots, merged
from .model import Expression, Pack, Syntax
from .vocabulary import FUNCTIONS, GLOBALS, METHODS, TYPES, Entry, members, signature_of

# A type is None (anything), a registered name, "str", "scalar", [item type], or {key: type} for a record.
Type = Any
Types = dict[str, Type]

_PATTERN_METHODS = ("matches", "find_all", "search")


def parse_type(annotation: str) -> Type:
    text = re.sub(r" \| (None|Unknown)\b", "", annotation.strip("'\""))
    if sequence := re.fullmatch(r"(?:list|Iterator)\[(.*)\]|tuple\[(.*), \.\.\.\]", text):
        return [parse_type(sequence[1] or sequence[2])]
    return text if text in TYPES or text == "str" else "scalar" if text in ("int", "float", "bool") else None


def type_of_value(value: Any) -> Type:
    return dict.fromkeys(value) if isinstance(value, dict) else None


def _keys_within(value: Any) -> set[str]:
    if isinstance(value, dict):
        return set(value).union(*map(_keys_within, value.values()))
    return set().union(*map(_keys_within, value)) if isinstance(value, list) else set()


def _key_read(syntax: Syntax) -> str | None:
    """The key in `record.key`, `record["key"]` or `record.get("key")`."""
    match syntax:
        case ["attribute", _, key] | ["index", _, ["constant", key]] | ["method", _, "get", [["constant", key], *_], _]:
            return str(key)
    return None


class ExpressionChecker:
    """Also records what each owner uses, for the search for cycles, and takes `notes` for the lint."""

    def __init__(self, pack: Pack, check_query: Callable[[str, str | None, Place], None]) -> None:
        self.pack = pack
        self.check_query = check_query
        self.uses: dict[str, set[str]] = {}
        self.providers: set[tuple[str, str]] = set()
        self.named_at: dict[Place, set[str]] = {}
        # While an `each` is checked: the names of the `let` beside it.
        self.later_lets: Collection[str] = ()
        self.notes = Notes()
        self.owner = ""
        self.place = Place("")
        self.results: Types = {}
        rules = pack.rules.values()
        self.record_keys = _keys_within([pack.tables, [rule.row for rule in rules], [rule.data for rule in rules]])
        self.record_keys |= {"id", "title", "section", "data"}
        self.record_keys |= {
            name for rule in rules for check in rule.checks for stage in check.stages for name in stage.lets
        }
        self.unplaced: list[tuple[str, Place]] = []
        self.attributes = {name for cls in TYPES.values() for name in members(cls)}
        self.methods = {*METHODS["str"], *METHODS["dict"]}
        self.methods |= {name for cls in TYPES.values() for name, entry in members(cls).items() if entry.run}

    def check(self, expression: Expression | None, scope: Types) -> Type:
        if expression is None:
            return None
        outer, self.place = self.place, expression.place
        result = self.infer(expression.syntax, scope)
        self.place = outer
        return result

    def with_lets(self, scope: Types, lets: dict[str, Expression]) -> Types:
        for name, expression in lets.items():
            scope = {**scope, name: self.check(expression, scope)}
        return scope

    def finish(self) -> None:
        """An attribute of a value of unknown type must at least exist somewhere."""
        known = self.attributes | self.record_keys
        for name, place in self.unplaced:
            if name not in known:
                advice = suggestion(name, known) or f' To read a key of the target\'s own data, write `["{name}"]`.'
                raise RulecheckError(f"nothing has an attribute `{name}`.{advice}", place)

    def fail(self, message: str) -> RulecheckError:
        return RulecheckError(message, self.place)

    def note_use(self, name: str) -> None:
        self.uses.setdefault(self.owner, set()).add(name)
        self.named_at.setdefault(self.place, set()).add(name)

    def definition(self, name: str) -> Type:
        self.note_use(name)
        if name not in self.results:
            self.results[name] = None
            defined = self.pack.definitions[name]
            outer, self.owner = self.owner, name
            scope = self.with_lets(dict.fromkeys(defined.parameters or ()), defined.lets)
            self.results[name] = self.check(defined.body, scope)
            self.owner = outer
        return self.results[name]

    def each(self, each: Expression, scope: Types, lets: Collection[str]) -> Types:
        self.place, self.later_lets = each.place, lets
        scope = self.bind(each.syntax[1], scope)
        self.later_lets = ()
        return scope

    def bind(self, clauses: list[Syntax], scope: Types) -> Types:
        for clause in clauses:
            source = self.infer(clause[-1], scope)
            if clause[0] == "loop":
                if isinstance(source, str):
                    raise self.fail(f"`for {', '.join(clause[1])} in` needs a list, but this is {_named(source)}")
                item = source[0] if isinstance(source, list) and len(clause[1]) == 1 else None
                scope = {**scope, **dict.fromkeys(clause[1], item)}
        return scope

    def infer(self, syntax: Syntax, scope: Types) -> Type:
        if syntax[1:2] == [["name", "tables"]] and "tables" not in scope and (table := _key_read(syntax)):
            self.note_use(f"tables.{table}")
        match syntax:
            case ["constant", value]:
                return None if value is None else Literals([value]) if isinstance(value, str) else "scalar"
            case ["name", name]:
                return scope[name] if name in scope else self.global_type(name, scope)
            case ["attribute", owner, name]:
                return self.attribute(self.infer(owner, scope), name)
            case ["call", name, positional, named]:
                return self.call(name, positional, named, scope)
            case ["method", owner, name, positional, named]:
                held = self.infer(owner, scope)
                if name == "startswith" and positional:
                    prefix = self.meeting(positional[0], self.infer(positional[0], scope), is_prefix=True)
                    self.notes.comparison(owner, held, prefix)
                return self.method(held, name, positional, named, scope)
            case ["comprehension" | "generator", element, clauses]:
                return [self.infer(element, self.bind(clauses, scope))]
            case ["record", pairs]:
                inferred = [(key, self.infer(key, scope), self.infer(value, scope)) for key, value in pairs]
                types = {key[1]: held for key, kind, held in inferred if kind == "str" and key[0] == "constant"}
                self.record_keys |= set(types)
                return types if len(types) == len(pairs) else None
            case ["list", items]:
                return [_common([self.infer(item, scope) for item in items])]
            case ["and" | "or", operands, _]:
                return _common([self.infer(operand, scope) for operand in operands])
            case ["conditional", chosen, test, otherwise]:
                self.infer(test, scope)
                types_ = [self.infer(part, scope) for part in (chosen, otherwise) if part != ["constant", None]]
                return _common(types_)
            case ["binary", word, left, right]:
                operands = [self.infer(left, scope), self.infer(right, scope)]
                result = _common(operands) if word == "+" else None
                return "str" if result == "str" else result
            case ["index" | "slice" as kind, owner, *parts]:
                held = self.infer(owner, scope)
                for part in filter(None, parts):
                    self.infer(part, scope)
                return (held if kind == "slice" else held[0]) if isinstance(held, list) else None
            case ["compare", first, words, rest]:
                compared = [(operand, self.infer(operand, scope)) for operand in (first, *rest)]
                for word, (one, left), (other, right) in zip(words, compared, compared[1:], strict=False):
                    is_among = "in" in word and isinstance(right, list)
                    item = right[0] if is_among else right
                    self.check_comparison(left, item)
                    if is_among or word in ("==", "!="):
                        self.notes.comparison(one, left, self.meeting(other, right))
                        self.notes.comparison(other, item, self.meeting(one, left))
                return "scalar"
        for operand in syntax[1] if syntax[0] == "template" else syntax[1:]:
            self.infer(operand, scope)
        return {"template": "str", "negative": None}.get(syntax[0], "scalar")

    def meeting(self, syntax: Syntax, inferred: Type, *, is_prefix: bool = False) -> Meeting:
        return Meeting(syntax, inferred, self.place, self.owner, is_prefix)

    def check_comparison(self, left: Type, right: Type) -> None:
        """A piece of source never equals a plain value, so the rule would pass without a word."""
        for placed, plain in ((left, right), (right, left)):
            offered = members(TYPES[placed]) if isinstance(placed, str) and placed in TYPES else {}
            if plain in ("str", "scalar") and "line" in offered:
                advice = " or ".join(f"`.{name}`" for name in ("value", "text") if name in offered)
                if advice:
                    raise self.fail(f"{_named(placed)} cannot be compared with {_named(plain)}. Compare its {advice}.")

    def global_type(self, name: str, scope: Types) -> Type:
        defined = self.pack.definitions.get(name)
        if not defined and name in GLOBALS:
            self.providers.add((name, GLOBALS[name].run.__module__))
        if defined and defined.parameters is None:
            return self.definition(name)
        if not defined and name in ("param", "tables"):
            tables = {key: type_of_value(table) for key, table in self.pack.tables.items()}
            return tables if name == "tables" else dict.fromkeys(self.pack.parameters)
        if not defined and name in GLOBALS:
            return parse_type(GLOBALS[name].result)
        if name in self.later_lets:
            raise self.fail(
                f"`{name}` is not visible in `each`: a `let` is worked out for each item, after `each` has chosen it. "
                f"Test `{name}` in `where`; or, if it does not depend on the item, move it to the pack's `define`."
            )
        if defined or name in FUNCTIONS:
            raise self.fail(f"`{name}` is a function: call it, as `{name}(...)`")
        advice = suggestion(name, [*scope, *self.pack.definitions, *GLOBALS])
        advice = advice or (f" Names here: {', '.join(scope)}." if scope else "")
        raise self.fail(f"unknown name `{name}`.{advice}")

    def member(self, owner: Type, name: str) -> Entry:
        if isinstance(owner, str) and owner in TYPES:
            family: list[Any] = [cls for cls in TYPES.values() if issubclass(cls, TYPES[owner])]
            offered = {key: entry for cls in reversed(family) for key, entry in members(cls).items()}
        else:
            offered = METHODS["dict"] if isinstance(owner, dict) else METHODS["str"] if owner == "str" else {}
        if name not in offered:
            advice = " Loop over it, or pick an item with `first(...)`." if isinstance(owner, list) else ""
            raise self.fail(f"{_named(owner)} has no `{name}`.{suggestion(name, offered) or advice}")
        return offered[name]

    def attribute(self, owner: Type, name: str) -> Type:
        if owner is None:
            self.unplaced.append((name, self.place))
            return None
        if isinstance(owner, dict):
            if name not in owner:
                raise self.fail(f"this record has no key `{name}`.{suggestion(name, owner)}")
            return owner[name]
        entry = self.member(owner, name)
        if entry.run:
            raise self.fail(f"`{name}` is a method: call it, as `.{name}(...)`")
        result = parse_type(entry.result)
        return FactText(fact_slots(owner, name)) if result == "str" and owner in TYPES else result

    def method(self, owner: Type, name: str, positional: list[Syntax], named: dict[str, Syntax], scope: Types) -> Type:
        arguments: list[tuple[int | str, Syntax]] = [*enumerate(positional), *named.items()]
        for key, argument in arguments:
            self.notes.argument(owner, name, key, self.meeting(argument, self.infer(argument, scope)))
        literal = _literal(positional)
        if literal is not None and name in _PATTERN_METHODS:
            try:
                standard.compile_pattern(literal)
            except EvaluationError as error:
                raise self.fail(str(error)) from None
        if literal is not None and name == "find":
            self.check_query(literal, owner if isinstance(owner, str) else None, self.place)
        if owner is None:
            if name not in self.methods:
                raise self.fail(f"nothing has a method `{name}`.{suggestion(name, self.methods)}")
            return None
        entry = self.member(owner, name)
        if not entry.run:
            raise self.fail(f"`{name}` is not a method: drop the parentheses")
        self.check_arguments(name, signature_of(entry.run), len(positional) + 1, named)
        return parse_type(entry.result)

    def call(self, name: str, positional: list[Syntax], named: dict[str, Syntax], scope: Types) -> Type:
        types = [self.infer(argument, scope) for argument in (*positional, *named.values())]
        defined = self.pack.definitions.get(name)
        if defined and defined.parameters is not None:
            if len(set(defined.parameters)) < len(defined.parameters):
                raise RulecheckError(f"`{name}` names a parameter twice", defined.body.place)
            given = [*defined.parameters[: len(positional)], *named]
            if len(types) != len(defined.parameters) or set(given) != set(defined.parameters):
                raise self.fail(f"`{name}` takes ({', '.join(defined.parameters)})")
            for parameter, inferred in zip(given, types, strict=True):
                self.notes.passed(name, parameter, inferred)
            return self.definition(name)
        entry = FUNCTIONS.get(name)
        if entry is None or entry.run is None:
            functions = [key for key, each in self.pack.definitions.items() if each.parameters is not None]
            raise self.fail(f"unknown function `{name}`.{suggestion(name, [*FUNCTIONS, *functions])}")
        self.providers.add((name, entry.run.__module__))
        self.notes.call(name, self.place, self.owner)
        self.check_arguments(name, signature_of(entry.run), len(positional) + entry.needs_context, named)
        if name == "rule" and (other := _literal(positional)) is not None:
            if other not in self.pack.rules:
                raise self.fail(f"unknown rule `{other}`.{suggestion(other, self.pack.rules)}")
            self.note_use(f"rule {other}")
        if name in standard.RETURNS_ITEM | standard.RETURNS_SAME and isinstance(types[0], list):
            return types[0] if name in standard.RETURNS_SAME else types[0][0]
        return parse_type(entry.result)

    def check_arguments(self, name: str, signature: inspect.Signature, count: int, named: dict[str, Syntax]) -> None:
        try:
            signature.bind(*range(count), **named)
        except TypeError as error:
            raise self.fail(f"wrong arguments for `{name}`: {error}") from None


def _literal(positional: list[Syntax]) -> str | None:
    match positional:
        case [["constant", str(text)], *_]:
            return text
    return None


def _common(types: list[Type]) -> Type:
    return merged(types) if types and all(other == types[0] for other in types) else None


def _named(owner: Type) -> str:
    if isinstance(owner, list | dict):
        return "a list" if isinstance(owner, list) else "a record"
    return {"str": "text", "scalar": "a number or a truth value"}.get(owner, f"a {owner}")
