"""The strings of a JSON file that name tests. Such lists run to megabytes, and few names are asked about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rulecheck.dsl.cache import shortcuts_allowed

from ...source.files import File

_TEST_WORD = re.compile(r"test\w*")
_SCANS_WORTH_AN_INDEX = 30


class SkipList:
    def __init__(self, file: File) -> None:
        self._text = file.text
        self._words = set(_TEST_WORD.findall(self._text))
        self._scanned: dict[str, Sequence[str]] = {}
        self._most_scans = _SCANS_WORTH_AN_INDEX if shortcuts_allowed() else 0

    def scopes_of(self, name: str) -> Sequence[str]:
        """What stands beside the name in each string that names it: a module, a class, a path, or nothing."""
        if self._most_scans and name not in self._words and _TEST_WORD.fullmatch(name):
            return ()
        if name not in self._scanned:
            is_worth_an_index = len(self._scanned) >= self._most_scans
            entries = self._index if is_worth_an_index else _entries(self._strings_holding(name))
            self._scanned[name] = entries.get(name, ())
        return self._scanned[name]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        return _entries(self._text.split('"'))

    def _strings_holding(self, name: str) -> Iterator[str]:
        text, end = self._text, -1
        while (found := text.find(name, end + 1)) >= 0:
            end = text.find('"', found)
            end = len(text) if end < 0 else end
            yield text[text.rfind('"', 0, found) + 1 : end]


def _entries(strings: Iterable[str]) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for text in strings:
        if "test" not in text:
            continue
        name, bracket, scope = text.partition(" (")
        if not bracket:
            scope, _, name = text.rpartition("::" if "::" in text else ".")
        entries.setdefault(name, []).append(scope)
    return entries
