"""Notes where a pack's literal text meets a fact, while its expressions are checked. The lint judges the notes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .errors import Place
from .lint import Mention, Slot
from .model import Syntax
from .vocabulary import TYPES, literal_choices, members, signature_of


class Literals(str):
    """The type of text, for a value that is one of some literals."""

    texts: tuple[str, ...]

    def __new__(cls, texts: Iterable[str]) -> Literals:
        made = super().__new__(cls, "str")
        made.texts = tuple(texts)
        return made


class FactText(str):
    """The type of text, for the value of a fact."""

    slots: tuple[Slot, ...]

    def __new__(cls, slots: Iterable[Slot]) -> FactText:
        made = super().__new__(cls, "str")
        made.slots = tuple(slots)
        return made


class Meeting(NamedTuple):
    """Where some text is written."""

    syntax: Syntax
    inferred: Any
    place: Place
    owner: str
    is_prefix: bool = False


class Notes:
    def __init__(self) -> None:
        self._mentions: list[Mention] = []
        # A definition is checked once, without types. Its parameters get theirs from its calls.
        self._passed: dict[tuple[str, str], list[Any]] = {}
        self._untyped: list[tuple[Syntax, str, Meeting]] = []

    def call(self, function: str, place: Place, owner: str) -> None:
        self._mentions.append(Mention((Slot(f"{function}()"),), ("",), place, owner))

    def passed(self, definition: str, parameter: str, inferred: Any) -> None:
        self._passed.setdefault((definition, parameter), []).append(inferred)

    def argument(self, receiver: Any, method: str, key: int | str, text: Meeting) -> None:
        if receiver is None or _is_registered(receiver):
            self._mentions += _mentions(_argument_slots(receiver, method, key), text)

    def comparison(self, syntax: Syntax, inferred: Any, text: Meeting) -> None:
        if isinstance(inferred, FactText):
            self._mentions += _mentions(inferred.slots, text)
        elif inferred is None and syntax[0] == "attribute":
            self._untyped.append((syntax[1], syntax[2], text))

    def mentions(self) -> list[Mention]:
        found = list(self._mentions)
        for holder, name, text in self._untyped:
            types = self._passed.get((text.owner, holder[1]), []) if holder[0] == "name" else []
            if types and all(map(_is_registered, types)):
                found += _mentions(tuple(slot for each in types for slot in fact_slots(each, name)), text)
            else:
                found += _mentions((Slot(f".{name}"),), text)
        return found


def _is_registered(inferred: Any) -> bool:
    return isinstance(inferred, str) and inferred in TYPES


def _mentions(slots: tuple[Slot, ...], text: Meeting) -> list[Mention]:
    groups = _literal_groups(text.syntax, text.inferred) if slots else []
    return [Mention(slots, texts, text.place, text.owner, text.is_prefix) for texts in groups]


def merged(types: list[Any]) -> Any:
    """Of types that are equal, what is known of a value that may have any of them."""
    first = types[0]
    if isinstance(first, list):
        return [merged([each[0] for each in types])]
    if isinstance(first, dict):
        return {key: merged([each[key] for each in types]) for key in first}
    if all(isinstance(each, Literals) for each in types):
        return Literals(text for each in types for text in each.texts)
    if all(isinstance(each, FactText) for each in types):
        return FactText(slot for each in types for slot in each.slots)
    return "str" if first == "str" else first


def _owners(owner: str | None, name: str) -> Iterator[type]:
    """The types that a value may have, given that it has this member. The declared one comes first."""
    family = [cls for cls in TYPES.values() if owner is None or issubclass(cls, TYPES[owner])]
    return (cls for cls in sorted(family, key=lambda cls: cls.__name__ != owner) if name in members(cls))


def fact_slots(owner: str, name: str) -> tuple[Slot, ...]:
    return tuple(Slot(f"{cls.__name__}.{name}", members(cls)[name].choices) for cls in _owners(owner, name))


def _argument_slots(owner: str | None, method: str, key: int | str) -> tuple[Slot, ...]:
    """For the argument of a method at a position, or with a name."""
    slots = []
    for cls in _owners(owner, method):
        run = members(cls)[method].run
        parameters = dict(list(signature_of(run).parameters.items())[1:]) if run else {}
        name = key if isinstance(key, str) else next(iter(list(parameters)[key:]), "")
        if run and name in parameters:
            choices = literal_choices(str(parameters[name].annotation), run.__globals__)
            slots.append(Slot(f"{cls.__name__}.{method}({name})", choices))
    return tuple(slots)


def _literal_groups(syntax: Syntax, inferred: Any) -> list[tuple[str, ...]]:
    """Each literal that is written in place stands alone. Those that come from elsewhere stand together."""
    match syntax:
        case ["list", items]:
            return [(item[1],) for item in items if item[0] == "constant" and isinstance(item[1], str)]
    held = inferred[0] if isinstance(inferred, list) else inferred
    return [held.texts] if isinstance(held, Literals) else []
