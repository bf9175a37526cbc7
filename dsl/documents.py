"""YAML, TOML and JSON, read into plain values that remember their file and line."""

from __future__ import annotations

from typing import Any

from . import limits
from .errors import Place, RulecheckError

RULE_SUFFIXES = (".yaml", ".yml", ".toml")


class Mapping(dict[str, Any]):
    """A dict that knows where it, and each of its values, was written."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self.places: dict[str, Place] = {}

    def put(self, key: str, value: Any, place: Place) -> None:
        self[key] = value
        self.places[key] = place

    def at(self, key: str) -> Place:
        return self.places.get(key, self.place)


class Sequence(list[Any]):
    """A list that knows where each of its items was written."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self.places: list[Place] = []

    def put(self, value: Any, place: Place) -> None:
        self.append(value)
        self.places.append(place)

    def at(self, index: int) -> Place:
        return self.places[index]


class Decimal(float):
    """A number that prints as it was written, so that the id or version `2.10` is not `2.1`."""

    spelling: str

    def __new__(cls, spelling: str) -> Decimal:
        # Only YAML writes `.inf`, and evidence is not YAML.
        spelling = spelling.replace(".inf", "inf")
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number

    def __str__(self) -> str:
        return self.spelling

    def __reduce__(self) -> tuple[type[Decimal], tuple[str]]:
        return Decimal, (self.spelling,)


def pasting_fault(line: str) -> str | None:
    """What a copy from a web page left on a line that does not parse, and that its author may not see."""
    if "\xa0" in line:
        return "This line holds a no-break space (U+00A0); type an ordinary one."
    return "Remove the Markdown fence (```) around the file." if line.startswith("```") else None


def too_deep(place: Place) -> RulecheckError:
    return RulecheckError(f"values are nested deeper than the limit of {limits.DOCUMENT_DEPTH}", place)


def place_of(document: Any, keys: list[Any], fallback: Place) -> Place:
    """The place of the value that `keys` lead to."""
    place = document.place if isinstance(document, Mapping | Sequence) else fallback
    for key in keys:
        if isinstance(document, Mapping | Sequence):
            place = document.at(key)
        document = document[key]
    return place
