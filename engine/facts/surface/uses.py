"""The headers and C++ names of a library that a codebase uses. A file is lexed only when its places are asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

from rulecheck.dsl.standard import matches
from rulecheck.dsl.values import doubted, gathered
from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.codebase import Codebase, readable
from ...source.files import File
from ...source.nodes import Span
from ..cpp.calls import is_live
from ..cpp.macros import definers
from ..cpp.text import text_of
from .surface import Surface, SurfaceEntry
from .table import Part
from .type_names import declarations_of

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([\w./+-]+)[">]')
_ONLY_WORDS = bytes(byte if chr(byte).isascii() and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256))
_QUALIFIERS = re.compile(rb"(?:\b\w+::)*\Z")
_NAMED_PARTS: tuple[Part, ...] = ("macros", "functions", "types")


@fact_type
class IncludedHeader:
    """A header in one of a library's folders that a codebase includes."""

    name: Annotated[str, "Its path, as the `#include` spells it."]
    entry: Annotated[SurfaceEntry, "What the surface has there."]

    def __init__(self, entry: SurfaceEntry, lines: list[tuple[File, re.Match[bytes]]]) -> None:
        self.name, self.entry, self._lines = entry.name, entry, lines

    def __str__(self) -> str:
        return self.name

    @fact
    def places(self) -> list[Span]:
        """The paths in its `#include` lines, under any condition. Those in comments are left out."""
        return gathered(
            Span(file, *line.span(1))
            for file, line in self._lines
            if any(start <= line.start() < end for start, end in text_of(file).directives)
        )

    @fact
    def is_in_known_folder(self) -> bool:
        """Whether the surface, or any release of the table, has a header in its folder."""
        surface, folder = self.entry.surface, self.name.rpartition("/")[0]
        folders = [folder, *(f"{inner}/{folder}" for inner in surface.layout.inner_include_folders)]
        return any(each.contents.group("headers", path) for each in (surface, *surface.releases) for path in folders)


@function
def included_headers(code: Codebase, surface: Surface) -> list[IncludedHeader]:
    """The headers that the code includes from the library's folders. Any file that is not C++ is read as a template of
    C++, and in Python the lines of its strings are."""
    lines: dict[bytes, list[tuple[File, re.Match[bytes]]]] = {}
    files = readable(code.files)
    for file in files:
        source = file.source
        for line in _INCLUDE.finditer(source):
            if not source[source.rfind(b"\n", 0, line.start()) + 1 : line.start()].strip():
                lines.setdefault(line[1], []).append((file, line))
    entries = ((surface.header(path.decode()), found) for path, found in lines.items())
    return doubted((IncludedHeader(entry, found) for entry, found in entries if entry), files)


@fact_type
class CppNameUse(Span):
    """A place where a name is used, with its qualifiers."""

    entry: Annotated[SurfaceEntry, "What the surface has under the name as it is written."]


@fact_type
class UsedCppName:
    """A word of a codebase's C++ that is the name of a macro, a function or a type in some release of a library."""

    name: Annotated[str, "The name, without qualifiers."]

    def __init__(self, code: Codebase, surface: Surface, name: str) -> None:
        self.code, self.surface, self.name = code, surface, name

    def __str__(self) -> str:
        return self.name

    @cached_property
    def _files(self) -> list[File]:
        whole = re.compile(rb"%s\b(?<!\w%s)" % (self.name.encode(), self.name.encode()))
        return [file for file in self.code.holding((self.name,), "cpp") if whole.search(file.source)]

    @fact
    def is_own(self) -> bool:
        """Whether the codebase defines a macro of that name, or declares a function, a method or a type."""
        macros = (each.name for file in definers(self.code).get(self.name, ()) for each in text_of(file).defines)
        return self.name in macros or any(self.name in _declared_in(file) for file in self._files)

    @fact
    def uses(self) -> list[CppNameUse]:
        """Outside comments, strings, conditions and macros that nothing uses. A member of an object is no use."""
        return gathered(self._uses(self._files, rb""))

    @fact
    def qualified_uses(self) -> list[CppNameUse]:
        """Those that have a qualifier. For a common word, they are much quicker to find."""
        written = re.compile(rb"::%s\b" % self.name.encode())
        files = [file for file in self.code.holding((f"::{self.name}",), "cpp") if written.search(file.source)]
        return gathered(self._uses(files, rb"(?<=\w::%s)" % self.name.encode()))

    def _uses(self, files: list[File], condition: bytes) -> Iterator[CppNameUse]:
        word = re.compile(rb"%s\b(?<!\w%s)%s" % (self.name.encode(), self.name.encode(), condition))
        for file in files:
            # Most common words are the codebase's own or another library's, which the raw text shows.
            if not any(self._entry(file.source, found) for found in word.finditer(file.source)):
                continue
            text = text_of(file)
            for found in word.finditer(text.bare):
                is_directive = any(start <= found.start() < end for start, end in text.directives)
                define = text.define_at(found.start())
                if is_directive and (define is None or found.start() < define.body_start):
                    continue
                if (entry := self._entry(text.bare, found)) and is_live(self.code, file, found.start()):
                    use = CppNameUse(file, found.end() - len(entry.name), found.end())
                    use.entry = entry
                    yield use

    def _entry(self, text: bytes, word: re.Match[bytes]) -> SurfaceEntry | None:
        """None for a member of an object, and for a name that no release has under the qualifiers."""
        before = text[max(word.start() - 100, 0) : word.start()]
        qualifiers = _QUALIFIERS.search(before) if before.endswith(b"::") else None
        if before[: qualifiers.start() if qualifiers else None].rstrip().endswith((b".", b"->", b">::")):
            return None
        written = (qualifiers[0].decode() if qualifiers else "") + self.name

        def look_up() -> SurfaceEntry | None:
            entry = self.surface.cpp_name(written)
            return entry if entry.found.details is not None or entry.releases else None

        return self.code.remembered((self.surface, "cpp_name", written), look_up)


def _declared_in(file: File) -> set[str]:
    declared = declarations_of(file)
    functions = [*declared.functions, *(method for each in declared.types for method in each.methods)]
    return {each.name for each in functions} | {each.path[-1] for each in declared.types}


def _cpp_files(code: Codebase) -> list[File]:
    return readable(doubted((file for file in code.files if file.language == "cpp"), code.files))


def _words(code: Codebase) -> set[str]:
    words: set[bytes] = set()
    for file in _cpp_files(code):
        words.update(file.source.translate(_ONLY_WORDS).split())
    return {word.decode() for word in words}


def _used(code: Codebase, surface: Surface, names: set[str]) -> list[UsedCppName]:
    used = sorted(names & code.remembered("cpp_words", lambda: _words(code)))
    files = _cpp_files(code)
    return doubted((UsedCppName(code, surface, name) for name in used), files)


@function
def used_cpp_names(code: Codebase, surface: Surface, pattern: str) -> list[UsedCppName]:
    """The words of the code that match a regular expression, and name something in a release of the table."""
    names = {
        name for release in surface.releases[-1:] for part in _NAMED_PARTS for name in release.contents.groups(part)
    }
    used = _used(code, surface, names)
    return doubted((each for each in used if matches(each.name, pattern)), used)


@function
def marked_cpp_names(code: Codebase, surface: Surface) -> list[UsedCppName]:
    """The words of the code that name something which may bear a mark of deprecation. Each use's `entry` says."""
    return _used(
        code, surface, {name for part in _NAMED_PARTS for name in surface.contents.holders(part, "deprecated")}
    )
