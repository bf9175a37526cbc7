"""A set of files that providers search by name. A file that lacks the name is skipped without being parsed."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Annotated, Any, TypeVar

from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.values import UndecidedError, chained, doubted, takes_incomplete, then_raise
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from .files import File
from .targets import as_words

T = TypeVar("T")
_BYTES_WORTH_RE2 = 500_000
_LENGTHS_FOR_RE2 = range(2, 1000)
_SHORTEST_TAIL = 6
# The bytes that are common in source code. Any other is rarer still.
_RAREST_FIRST = b'wkvx:b="ygh()\nf,.mu_dpcliaonrste '


class _Shelf:
    """The files of one language, as one buffer, so that a search is a single scan."""

    def __init__(self, files: list[File]) -> None:
        self.files = readable(files)
        self.text = b"\0".join(file.source for file in self.files)
        self.ends = list(accumulate(len(file.source) + 1 for file in self.files))
        self.found: dict[str, list[int]] = {}

    def holding(self, word: str) -> Iterator[int]:
        """The numbers of the files that hold the word. The scan goes only as far as the caller reads."""
        if word in self.found:
            yield from self.found[word]
            return
        numbers: list[int] = []
        find, position = _finder(self.text, word.encode()), 0
        while self.files and (position := find(position)) >= 0:
            numbers.append(bisect.bisect_right(self.ends, position))
            yield numbers[-1]
            position = self.ends[numbers[-1]]
        self.found[word] = numbers


def _finder(text: bytes, needle: bytes) -> Callable[[int], int]:
    """As `text.find` from a position. RE2 takes longer to start, and then scans two or three times as fast."""
    if len(text) < _BYTES_WORTH_RE2 or len(needle) not in _LENGTHS_FOR_RE2 or not shortcuts_allowed():
        return partial(text.find, needle)
    import re2

    # It skips from one occurrence of its first byte to the next, so it is given the needle from a rare one on.
    lead = min(range(max(len(needle) - _SHORTEST_TAIL, 0) + 1), key=lambda index: _RAREST_FIRST.find(needle[index]))
    search = re2.compile(re2.escape(needle[lead:])).search

    def find(position: int) -> int:
        while position < len(text) and (found := search(text, position + lead)):
            start: int = found.start() - lead
            if text.startswith(needle, start):
                return start
            position = start + 1
        return -1

    return find


def readable(files: list[File]) -> list[File]:
    """Incomplete if a source file is left out."""
    found, causes = [], []
    for file in files:
        try:
            if file.source is not None:
                found.append(file)
        except UndecidedError as error:
            if file.language is None:  # An image or a binary: nothing was expected of it.
                file.target.problems.pop(file.path, None)
            else:
                causes.append(error.unknown)
    return doubted(found, files, *causes)


@fact_type
class Codebase:
    """Files to search by name, with functions such as `cpp_calls` and `python_subclasses`."""

    files: Annotated[list[File], "The files."]

    def __init__(self, files: list[File]) -> None:
        self.files = files
        self._shelves: dict[str | None, _Shelf] = {}
        self._remembered: dict[Any, Any] = {}

    def remembered(self, key: Any, compute: Callable[[], T]) -> T:
        if key not in self._remembered:
            self._remembered[key] = compute()
        result: T = self._remembered[key]
        return result

    def _shelf(self, language: str | None) -> _Shelf:
        if language not in self._shelves:
            files = (file for file in self.files if file.language == language)
            self._shelves[language] = _Shelf(doubted(files, self.files))
        return self._shelves[language]

    @fact_method
    def containing(self, words: Any, language: str | None = None) -> Iterator[File]:
        """The files of a language (none: of no known language) that hold any of the words, even in a comment."""
        return then_raise(self.holding(as_words(words), language), self._shelf(language).files)

    def holding(self, words: tuple[str, ...], language: str | None) -> Iterator[File]:
        """As `containing`, for a caller that keeps the doubt of `readable` itself."""
        shelf = self._shelf(language)
        numbers = shelf.holding(words[0]) if len(words) == 1 else sorted({n for w in words for n in shelf.holding(w)})
        return (shelf.files[number] for number in numbers)

    def search(self, words: Iterable[str], language: str | None, find: Callable[[File], Iterable[T]]) -> Iterator[T]:
        """What `find` gives in each file. It must give nothing in a file that holds none of the words.

        The search ends in UndecidedError if it may have missed something, so list it with `gathered`.
        """

        def found_in(file: File) -> Iterator[T]:
            found = find(file)
            yield from then_raise(found, found)

        def searches() -> Iterator[Iterator[T]]:
            shelf = self._shelf(language)
            files = self.holding(tuple(words), language)
            if not shortcuts_allowed():
                needed = set(files)
                files = (file for file in shelf.files if file in needed or file.is_valid())
            yield from map(found_in, files)
            yield then_raise((), shelf.files)

        return chained(searches())

    @fact
    def bytes(self) -> int:
        """The total size of the files that are in a known language."""
        return sum(len(self._shelf(language).text) for language in {file.language for file in self.files} - {None})


@function
@takes_incomplete
def codebase(files: list[File]) -> Codebase:
    """Makes files searchable by name. Define it once under a name of the pack, so that rules share its searches."""
    return Codebase(doubted(files, files))
