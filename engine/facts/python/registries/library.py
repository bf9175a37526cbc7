"""What Python's own functions and methods do to texts, lists and tables."""

from __future__ import annotations

import ast

from rulecheck.dsl import limits

from .values import (
    GAP,
    OPAQUE,
    Constant,
    Items,
    Outside,
    Partial,
    Table,
    Value,
    is_settled,
    items_of,
    origin_of,
    spelling,
)

_TEXT_METHODS = frozenset(
    {"format", "lower", "upper", "strip", "lstrip", "rstrip", "replace", "removeprefix", "removesuffix"}
    | {"split", "rsplit", "partition", "rpartition", "startswith", "endswith"}
)
WRITING_METHODS = frozenset({"append", "add", "extend", "update", "setdefault", "insert"})


def joined_text(parts: list[Value]) -> Constant:
    """It is placed where its last computed part was written."""
    text = "".join(spelling(part) if isinstance(part, Constant | Outside) else GAP for part in parts)
    return Constant(text[:1000], next(filter(None, map(origin_of, reversed(parts))), None))


def entries_of(value: Value) -> dict[Value, Value]:
    if isinstance(value, Table):
        return dict(value.entries)
    pairs = [items_of(each) for each in items_of(value)]
    return {pair[0]: pair[-1] for pair in pairs}


def call_function(name: str, args: list[Value], keywords: dict[str, Value]) -> Value | None:
    """None if it is not one that is modelled."""
    match name, args:
        case "functools.partial", [callee, *rest]:
            return Partial(callee, rest, keywords)
        case "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "iter" | "itertools.chain", _:
            return Items([item for each in args for item in items_of(each)])
        case "dict" | "collections.OrderedDict", _:
            named: dict[Value, Value] = {Constant(key): value for key, value in keywords.items()}
            return Table((entries_of(args[0]) if args else {}) | named)
        case "collections.defaultdict", _:
            return Table({})
        case "dict.fromkeys", [keys, value]:
            return Table(dict.fromkeys(items_of(keys), value))
        case "zip", _:
            return Items([Items(list(row)) for row in zip(*map(items_of, args), strict=False)])
        case "enumerate", [listed, *_]:
            return Items([Items([OPAQUE, each]) for each in items_of(listed)])
        case "str", [Constant() | Outside() as value]:
            return joined_text([value])
        case "staticmethod" | "classmethod" | "typing.cast", [*_, value]:
            return value
        case "isinstance", [Items() | Constant(str()) as value, kinds]:
            names = set(map(spelling, items_of(kinds) if isinstance(kinds, Items) else [kinds]))
            own = {"list", "tuple", "set"} if isinstance(value, Items) else {"str"}
            return Constant(bool(names & own)) if names <= {"list", "tuple", "set", "str", "dict"} else OPAQUE
    return None


def call_method(owner: Value, name: str, args: list[Value]) -> Value:
    match owner, name, args:
        case Items(items), "append" | "add" | "insert", [*_, item]:
            items.append(item)
        case Items(items), "extend" | "update", [more]:
            items += items_of(more)
        case Table(entries), "update", [more]:
            entries |= entries_of(more)
        case Table(entries), "setdefault", [key, value]:
            return entries.setdefault(key, value)
        case Table(entries), "items", []:
            return Items([Items([key, value]) for key, value in entries.items()])
        case Table(entries), "keys", []:
            return Items(list(entries))
        case Table(entries), "values", []:
            return Items(list(entries.values()))
        case Table(entries), "get" | "pop", [key, *_]:
            return entries.get(key, OPAQUE)
        case Items() | Table(), "copy", []:
            return owner
        case Constant(str(between)), "join", [Items(items)]:
            return joined_text([part for item in items for part in (Constant(between), item)][1:])
        case Constant(str()), _, _ if name in _TEXT_METHODS and is_settled(owner):
            return _text_method(owner, name, args)
    return OPAQUE


def _text_method(text: Constant, name: str, args: list[Value]) -> Value:
    constants = [each.value for each in args if isinstance(each, Constant)]
    if len(constants) < len(args) or (name == "format" and ":" in str(text.value).replace("::", "")):
        return OPAQUE
    origin = origin_of(args[0]) if name == "format" and args else text.origin
    try:
        result = getattr(text.value, name)(*constants)
    except (TypeError, ValueError, LookupError, AttributeError):
        return OPAQUE
    if isinstance(result, list | tuple):
        return Items([Constant(each, origin) for each in result])
    return Constant(result[:1000] if isinstance(result, str) else result, origin)


def combined(left: Value, operator: ast.operator, right: Value) -> Value:
    match left, operator, right:
        case (Items(), ast.Add() | ast.BitOr(), _) | (_, ast.Add() | ast.BitOr(), Items()):
            return Items([*items_of(left), *items_of(right)][: limits.HOST_ITEMS])
        case Items(items), ast.Sub(), Items(removed):
            return Items([each for each in items if each not in removed])
        case Table(entries), ast.BitOr(), _:
            return Table(entries | entries_of(right))
        case (Constant(str()), ast.Add(), _) | (_, ast.Add(), Constant(str())):
            return joined_text([left, right])
        case Constant(str(text)), ast.Mod(), Constant() if text.count("%") == text.count("%s") == 1:
            before, _, after = text.partition("%s")
            return joined_text([Constant(before), right, Constant(after)])
    return OPAQUE


def item_at(owner: Value, key: Value) -> Value:
    match owner, key:
        case Table(entries), _:
            # A missing key is taken to be a `defaultdict`'s, whose item is about to be filled.
            return entries.setdefault(key, Items([])) if is_settled(key) else entries.get(key, OPAQUE)
        case Items(items), Constant(int(index)) if -len(items) <= index < len(items):
            return items[index]
    return OPAQUE
