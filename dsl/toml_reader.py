"""Reads TOML with tomllib, and recovers the lines that tomllib drops."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from . import limits
from .documents import Decimal, Mapping, Sequence, pasting_fault, too_deep
from .errors import Place, RulecheckError

Keys = tuple[str | int, ...]

_PART = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_KEY = rf"{_PART}(?:[ \t]*\.[ \t]*{_PART})*"
_STRING_OR_COMMENT = r"""\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*"""
_IN_ARRAY = re.compile(rf"{_STRING_OR_COMMENT}|\S", re.DOTALL)
_TOKEN = re.compile(
    rf"""^[ \t]*(?P<brackets>\[\[?)[ \t]*(?P<header>{_KEY})[ \t]*\]\]?[ \t]*(?=\#|$)"""
    rf"""|^[ \t]*(?P<key>{_KEY})[ \t]*=[ \t]*(?P<block>(?=(?:\"\"\"|''')\n))?"""
    rf"|{_STRING_OR_COMMENT}",
    re.MULTILINE | re.DOTALL,
)


def parse_toml(text: str, path: str) -> Any:
    try:
        plain = tomllib.loads(text, parse_float=Decimal)
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = re.sub(r" \(at .*", "", str(error)).replace("Cannot overwrite a value", "duplicate key")
        place = Place(path, int(line[1]) if line else text.count("\n") + 1)
        if fault := pasting_fault(text.split("\n")[place.line - 1]):
            cause += f". {fault}"
        raise RulecheckError(f"not valid TOML: {cause}", place) from None
    return _located(plain, (), Place(path), _key_lines(text))


def _key_lines(text: str) -> dict[Keys, int]:
    lines: dict[Keys, int] = {}
    array_lengths: dict[Keys, int] = {}
    table: Keys = ()
    line, position = 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        parts = [part.strip("\"'") for part in re.findall(_PART, token["header"] or token["key"] or "")]
        if token["key"]:
            for length in range(1, len(parts) + 1):
                lines.setdefault((*table, *parts[:length]), line + (token["block"] is not None))
            if text.startswith("[", token.end()):
                for index, item_line in enumerate(_item_lines(text, token.end() + 1, line)):
                    lines.setdefault((*table, *parts, index), item_line)
        elif token["header"]:
            table = ()
            for index, part in enumerate(parts):
                table += (part,)
                lines.setdefault(table, line)
                if token["brackets"] == "[[" and index == len(parts) - 1:
                    array_lengths[table] = array_lengths.get(table, 0) + 1
                if table in array_lengths:
                    table += (array_lengths[table] - 1,)
                    lines.setdefault(table, line)
    return lines


def _item_lines(text: str, position: int, line: int) -> Iterator[int]:
    """The line of each item of the array whose contents start at `position`."""
    depth, item_is_due = 0, True
    for token in _IN_ARRAY.finditer(text, position):
        word = token[0]
        if word == "]" and depth == 0:
            return
        if word.startswith("#"):
            continue
        if item_is_due:
            line += text.count("\n", position, token.start())
            position = token.start()
            yield line
        depth += (word in ("[", "{")) - (word in ("]", "}"))
        item_is_due = word == "," and depth == 0


def _located(value: Any, keys: Keys, place: Place, lines: dict[Keys, int]) -> Any:
    if len(keys) > limits.DOCUMENT_DEPTH:
        raise too_deep(place)

    def child(key: str | int) -> tuple[Any, Place]:
        inner = Place(place.path, lines.get((*keys, key), place.line))
        return _located(value[key], (*keys, key), inner, lines), inner

    if isinstance(value, dict):
        mapping = Mapping(place)
        for key in value:
            mapping.put(key, *child(key))
        return mapping
    if isinstance(value, list):
        sequence = Sequence(place)
        for index in range(len(value)):
            sequence.put(*child(index))
        return sequence
    if isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        raise RulecheckError(f"a number passed the limit of {limits.INTEGER_BITS} bits", place)
    return value if isinstance(value, str | int | float) else str(value)
