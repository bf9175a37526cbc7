"""Values in YAML, TOML and JSON files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from rulecheck.dsl.documents import Mapping, Sequence
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.reading import parse_document
from rulecheck.dsl.values import UndecidedError, show
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File, shown_path
from ...source.nodes import Span

if TYPE_CHECKING:
    from ...evaluate.review import Review


@fact_type
@dataclass(eq=False)
class Datum:
    """A value in a data file, with its place."""

    file: Annotated[File, "The file that holds it."]
    value: Annotated[Any, 'The plain value. Read the keys of a record as `value["key"]`.']
    keys: Annotated[list[Any], "The keys and list positions that lead to it."]
    line: Annotated[int, "Its line."]

    def __str__(self) -> str:
        return show(self.value)

    @fact
    def node(self) -> Span:
        """Its line, as a place for a finding."""
        return self.file.at_line(self.line)

    @fact
    def key(self) -> Any:
        """The last of its keys."""
        return self.keys[-1] if self.keys else None

    @fact
    def children(self) -> list[Datum]:
        """The values directly inside a record or a list."""
        keys = self.value if isinstance(self.value, dict) else range(len(self.value)) if self._is_list else ()
        return [self._child(key) for key in keys]

    @fact
    def descendants(self) -> list[Datum]:
        """Every value inside, at any depth."""
        return list(self._walk())

    @fact_method
    def get(self, *keys: Any) -> Datum | None:
        """The value that the keys lead to, or none."""
        found = self
        for key in keys:
            in_list = found._is_list and isinstance(key, int) and 0 <= key < len(found.value)
            if not in_list and not (isinstance(found.value, dict) and key in found.value):
                return None
            found = found._child(key)
        return found

    @property
    def _is_list(self) -> bool:
        return isinstance(self.value, list)

    def _child(self, key: Any) -> Datum:
        line = self.value.at(key).line if isinstance(self.value, Mapping | Sequence) else self.line
        return Datum(self.file, self.value[key], [*self.keys, key], line)

    def _walk(self) -> Iterator[Datum]:
        for child in self.children:
            yield child
            yield from child._walk()


@function
def data(file: File | None) -> Datum | None:
    """The contents of a YAML, TOML or JSON file."""
    return file.derived(_read) if file else None


@function
def named_data(context: Review, path: str) -> Datum:
    """As `data`, for a file that the user named as a parameter. A bad file is an error."""
    file = File(context.target, os.path.abspath(path))
    file.relative = shown_path(path)
    try:
        return _read(file)
    except UndecidedError as error:
        raise RulecheckError(error.unknown.reason) from None


def _read(file: File) -> Datum:
    try:
        return Datum(file, parse_document(file.text, file.name, strict=False), [], 1)
    except RulecheckError as error:
        try:  # JSON is YAML, except that it may be indented with tabs.
            return Datum(file, json.loads(file.text), [], 1)
        except (ValueError, RecursionError) as fault:
            if isinstance(fault, json.JSONDecodeError) and file.name.lower().endswith(".json"):
                file.give_up(f"not valid JSON: {fault}", fault.lineno)
            file.give_up(error.message, error.place.line if error.place else 1)
