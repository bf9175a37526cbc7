"""Reads YAML from its events, which keep raw text, duplicates and positions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from . import limits
from .documents import Decimal, Mapping, Sequence, pasting_fault, too_deep
from .errors import Place, RulecheckError

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_DECIMAL = re.compile(r"[-+]?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.inf)")


def parse_yaml(text: str, path: str, *, strict: bool) -> Any:
    try:
        events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return _Reader(events, path, strict).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = Place(path, mark.line + 1, mark.column + 1) if mark else Place(path)
        lines = text.split("\n")
        # YAML notices a key that does not end only on a later line.
        for each in filter(None, (error.context_mark, error.problem_mark)):
            if fault := pasting_fault("".join(lines[each.line : each.line + 1])):
                raise RulecheckError(f"not valid YAML: {error.problem}. {fault}", Place(path, each.line + 1)) from None
        line = "".join(lines[place.line - 1 : place.line])
        raise RulecheckError(f"not valid YAML: {error.problem}.{_advice(error, line)}", place) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise RulecheckError(f"not valid YAML: {str(error).splitlines()[0]}", Place(path)) from None


def _advice(error: yaml.MarkedYAMLError, line: str) -> str:
    if re.match(r" *\t", line):
        return " YAML is indented with spaces, never tabs."
    if re.search(r""":\s+[`@{\["']""", line) or "mapping values" in (error.problem or ""):
        return " Text that holds `: `, or starts with a quote, a bracket or a backtick, goes in quotes or under `>-`."
    return ""


class _Reader:
    def __init__(self, events: Iterator[Any], path: str, strict: bool) -> None:
        self.events = events
        self.path = path
        self.strict = strict
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, 0)
                if found is None:
                    found = value
                elif value is not None and self.strict:
                    raise RulecheckError("a second YAML document starts here; a file holds one", self.place(event))
        return found

    def place(self, event: Any) -> Place:
        in_block = getattr(event, "style", None) in ("|", ">")
        return Place(self.path, event.start_mark.line + 1 + in_block, event.start_mark.column + 1)

    def value(self, event: Any, depth: int) -> Any:
        if depth > limits.DOCUMENT_DEPTH:
            raise too_deep(self.place(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise RulecheckError(f"the alias `*{event.anchor}` has no anchor before it", self.place(event))
            value, size = self.anchors[event.anchor]
            self.count(size, event)
            return value
        before = self.values
        self.count(1, event)
        if isinstance(event, yaml.ScalarEvent):
            value = _plain_scalar(event.value) if event.implicit[0] else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Sequence(self.place(event))
            while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
                value.put(self.value(item, depth + 1), self.place(item))
        else:
            value = self.mapping(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.values - before)
        return value

    def count(self, values: int, event: Any) -> None:
        self.values += values
        if self.values > limits.DOCUMENT_VALUES:
            message = f"with its aliases expanded, the file passes the limit of {limits.DOCUMENT_VALUES:,} values"
            raise RulecheckError(message, self.place(event))

    def mapping(self, start: Any, depth: int) -> Mapping:
        mapping = Mapping(self.place(start))
        merged: list[Any] = []
        while not isinstance(key := next(self.events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                message = "a key must be plain text. Put text that starts with `{` in quotes."
                raise RulecheckError(message, self.place(key))
            event = next(self.events)
            value = self.value(event, depth + 1)
            if key.value == "<<":
                merged += value if isinstance(value, list) else [value]
            elif key.value in mapping and self.strict:
                message = f"duplicate key `{key.value}`; it is also on line {mapping.at(key.value).line}"
                raise RulecheckError(message, self.place(key))
            else:
                mapping.put(key.value, value, self.place(event if isinstance(event, yaml.ScalarEvent) else key))
        for source in merged:
            if not isinstance(source, Mapping):
                raise RulecheckError("`<<` merges mappings only", mapping.place)
            for name in source:
                if name not in mapping:
                    mapping.put(name, source[name], source.at(name))
        return mapping


def _plain_scalar(text: str) -> Any:
    if len(text) < 6 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return Decimal(text) if _DECIMAL.fullmatch(text) else text
