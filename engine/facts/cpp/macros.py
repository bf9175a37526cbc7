"""Expands the macros that a codebase defines, with `#` and `##`. Which headers a file includes is not known."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.standard import matches
from rulecheck.dsl.values import UndecidedError

from ...source.codebase import Codebase
from ...source.files import File
from .text import CppText, Define, text_of

STRING = r'"(?:[^"\\\n]|\\.)*"'
_DEFINED_NAME = re.compile(rb"define[ \t]+(\w+)")
_WORD = re.compile(rf"{STRING}|([A-Za-z_]\w*)")
_PARAMETER = re.compile(rf"{STRING}|(##\s*|#\s*)?\b(\w+)\b(\s*(?=##))?")
_PASTE = re.compile(rf"({STRING})|\s*##\s*")
_OPENING = re.compile(r"\s*\(")
_MACRO_STATEMENT = re.compile(r"(?:return )?([A-Z][A-Z0-9_]+)\b")
_WRAPPING = re.compile(r"(?:\s*(?:do\b|return\b|[{(]))*\s*")
_BRACKET = re.compile(rf"{STRING}|'(?:[^'\\]|\\.)'|[(){{}}\[\],]")

# A file, and an offset in it.
Place = tuple[File, int]


class Macro(NamedTuple):
    # None if it takes no brackets.
    parameters: tuple[str, ...] | None
    body: str


def split_bracket(text: str, opening: int) -> tuple[list[str], int]:
    """The comma-separated parts inside the bracket at `opening`, and the offset after its partner."""
    parts, start, depth = [], opening + 1, 0
    for found in _BRACKET.finditer(text, opening):
        depth += (found[0] in ("(", "{", "[")) - (found[0] in (")", "}", "]"))
        if depth == 0 or (depth == 1 and found[0] == ","):
            parts.append(text[start : found.start()].strip())
            start = found.end()
        if depth == 0:
            return ([] if parts == [""] else parts), found.end()
    return parts, len(text)


def substituted(text: str, given: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: given.get(word[1], word[0]), text)


def macro_of(text: CppText, define: Define) -> Macro:
    body = text.code[define.body_start : define.end].decode("utf-8", "replace")
    takes_brackets = text.code[define.body_start - 1] == ord(")")
    return Macro(define.parameters if takes_brackets else None, re.sub(r"\\\r?\n", " ", body).strip())


def definers(code: Codebase) -> dict[str, list[File]]:
    """The files that may define each macro."""
    return code.remembered("macro_definers", lambda: _definers(code))


def _definers(code: Codebase) -> dict[str, list[File]]:
    index: dict[str, list[File]] = {}
    for file in code.holding(("define",), "cpp"):
        for name in set(_DEFINED_NAME.findall(file.source)):
            index.setdefault(name.decode(), []).append(file)
    return index


def always_throws(code: Codebase, place: Place, statement: str) -> bool:
    """By the pack's `cpp` table: as it is written, or once the macro that begins it is expanded."""
    spellings = [" ".join(statement.split())]
    if (head := _MACRO_STATEMENT.match(spellings[0])) and (expander := Expander(code, (place,))).is_settled(head[1]):
        spellings.append(_WRAPPING.sub("", " ".join(expander.expand(spellings[0]).split()), count=1))
    patterns = (r"^throw\b", *place[0].target.pack.tables.get("cpp", {}).get("throws", ()))
    return any(matches(each, pattern) for each in spellings for pattern in patterns)


class Expander:
    """Expands text as it stands at a place. `places` are that place, and the `#include` lines that led to it."""

    def __init__(self, code: Codebase, places: tuple[Place, ...], keep: str = "") -> None:
        self._definers = definers(code)
        self._places = places
        self._keep = keep
        self._work = 0

    def is_settled(self, name: str) -> bool:
        """Whether it has just one definition, so that no setting of the build can choose another."""
        files = self._definers.get(name, ())
        return len(files) == 1 and sum(each.name == name for each in text_of(files[0]).defines) == 1

    def macro(self, name: str) -> Macro | None:
        """The latest definition before the place; or else the one in the nearest file."""
        files = self._definers.get(name)
        if not files or name == self._keep:
            return None
        folders = self._places[0][0].relative.split("/")
        nearest = sorted(files, key=lambda file: -sum(map(str.__eq__, file.relative.split("/"), folders)))
        elsewhere = [(file, len(file.source)) for file in nearest if file.name.endswith((".h", ".hpp", ".cuh", ".inc"))]
        for file, before in (*self._places, *elsewhere):
            text = text_of(file) if file in files else None
            for define in reversed(text.defines if text else ()):
                if text and define.name == name and define.start < before:
                    return macro_of(text, define)
        return None

    def expand(self, text: str, active: frozenset[str] = frozenset()) -> str:
        self._work += len(text) + 1
        if self._work > limits.VALUE_LENGTH or len(active) > limits.IMPORT_HOPS:
            raise UndecidedError(f"a macro in {self._places[0][0].relative} expands beyond the limits")
        pieces, position = [], 0
        for word in _WORD.finditer(text):
            if word.start() < position or not word[1] or word[1] in active or not (macro := self.macro(word[1])):
                continue
            body, end = macro.body, word.end()
            if macro.parameters is not None:
                if not (opening := _OPENING.match(text, end)):
                    continue
                arguments, end = split_bracket(text, opening.end() - 1)
                body = self._filled(macro, arguments, active)
            pieces += [text[position : word.start()], self.expand(body, active | {word[1]})]
            position = end
        return "".join([*pieces, text[position:]])

    def _filled(self, macro: Macro, arguments: list[str], active: frozenset[str]) -> str:
        named = [each for each in macro.parameters or () if each != "..."]
        given = dict(zip(named, [*arguments, *[""] * len(named)], strict=False))
        given["__VA_ARGS__"] = ", ".join(arguments[len(named) :])

        def fill(found: re.Match[str]) -> str:
            operator, name = (found[1] or "").strip(), found[2]
            if name not in given:
                return found[0]
            if operator == "#":
                return '"' + given[name].replace('"', "'") + '"'
            is_pasted = operator or found[3] is not None
            return operator + (given[name] if is_pasted else self.expand(given[name], active))

        return _PASTE.sub(lambda found: found[1] or "", _PARAMETER.sub(fill, macro.body))
