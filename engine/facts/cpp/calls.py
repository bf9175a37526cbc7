"""Calls and macro uses in C++, found by their brackets, so that code which the parser rejects still counts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Annotated, Any

from rulecheck.dsl.standard import search_all
from rulecheck.dsl.values import Incomplete, Unknown, chained, doubted, gathered
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.codebase import Codebase, readable
from ...source.files import File
from ...source.languages import CPP_FRAGMENTS, language_for
from ...source.nodes import Span
from ...source.targets import as_words
from .text import Define, text_of

_CALL = re.compile(rb"\b([A-Za-z_]\w*)\s*(?:<[^;(){}]{0,200}>\s*)?\(")
_QUALIFIER = re.compile(rb"(?:\w+\s*(?:::|\.|->)\s*|::)*\Z")
_TYPE_BEFORE = re.compile(
    rb"(?:\b(?!(?:return|else|new|throw|do|case|co_return)\b)[A-Za-z_]\w*[ \t]*[*&]?|\w>)[ \t]+\Z"
)
_BLOCK = re.compile(rb"[\s\\]*\{")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.M)


@fact_type
class CppCode(Span):
    """A stretch of C++, such as an argument or a block."""

    codebase: Codebase

    @classmethod
    def at(cls, codebase: Codebase, file: File, start: int, end: int) -> Any:
        found = cls(file, start, end)
        found.codebase = codebase
        return found

    @fact
    def code(self) -> str:
        """The text on one line, without comments."""
        return " ".join(
            text_of(self.file).code[self.start : self.end].decode("utf-8", "replace").replace("\\\n", " ").split()
        )

    @fact
    def words(self) -> list[str]:
        """The identifiers in it, outside comments and strings."""
        return list(
            dict.fromkeys(
                re.findall(r"[A-Za-z_]\w*", text_of(self.file).bare[self.start : self.end].decode("utf-8", "replace"))
            )
        )

    @fact
    def strings(self) -> list[str]:
        """The contents of its string literals."""
        return _STRING.findall(self.code)

    @fact_method
    def calls(self, names: Any = None) -> list[CppCall]:
        """The calls and macro uses inside it and in the files that it includes: all, or those with one of the names."""
        wanted = as_words(names)
        pattern = _pattern(wanted) if wanted else _CALL
        found = _calls_between(self.codebase, self.file, self.start, self.end, pattern)
        own = [call for call in found if call.start > self.start or not isinstance(self, CppCall)]
        included = self._included()
        pasted = [
            call
            for file in included
            for call in _calls_between(self.codebase, file, 0, len(file.source), pattern)
            if is_live(self.codebase, file, call.start)
        ]
        return doubted(own + pasted, included)

    def _included(self) -> list[File]:
        """The files that an `#include` pastes into it, directly or not. Their calls are inside it too."""
        searches = [_includes_between(self.codebase, self.file, self.start, self.end)]
        found = list(searches[0])
        for file in found:
            # A fragment's own headers declare things; only further fragments continue it.
            searches.append(_includes_between(self.codebase, file, 0, len(file.source), fragments_only=True))
            found += [each for each in searches[-1] if each not in found]
        return doubted(found, *searches)


@fact_type
class CppCall(CppCode):
    """A call of a function, or a use of a macro. Declarations, comments and unused `#define` bodies do not count."""

    name: Annotated[str, "The name, without qualifiers."]
    qualifier: Annotated[str, "What stands before the name, such as `std::` or `m.`."]
    arguments: Annotated[list[CppCode], "The arguments as written."]

    @fact
    def block(self) -> CppCode | None:
        """The braces that follow a macro which opens a block. If it ends a `#define`, those after that macro's use."""
        openers = [self]
        for each in openers:
            if found := each._own_block():
                return found
            if each.define and not text_of(each.file).bare[each.end : each.define.end].strip():
                openers += [use for use in each.uses if use not in openers]
        return None

    def _own_block(self) -> CppCode | None:
        text = text_of(self.file)
        opening = _BLOCK.match(text.bare, self.end)
        return (
            CppCode.at(self.codebase, self.file, opening.end() - 1, text.bracketed(opening.end() - 1)[1])
            if opening
            else None
        )

    @property
    def define(self) -> Define | None:
        return text_of(self.file).define_at(self.start)

    @fact
    def uses(self) -> list[CppCall]:
        """If it stands in a `#define`: the uses of that macro."""
        return _uses(self.codebase, self.define.name) if self.define else []

    @fact
    def args(self) -> list[str]:
        """The arguments as text. In a `#define`, its parameters are replaced by those of its first use."""
        written = [argument.code for argument in self.arguments]
        if not self.define or not self.uses or self.uses[0].define == self.define:
            return written
        given = dict(zip(self.define.parameters, self.uses[0].args, strict=False))

        def substituted(word: re.Match[str]) -> str:
            return word[0] if word[2] not in given else f'"{given[word[2]]}"' if word[1] else given[word[2]]

        return [re.sub(r"\s*##\s*", "", re.sub(r"((?<!#)#)?\b(\w+)\b", substituted, each)) for each in written]


def _pattern(names: tuple[str, ...]) -> re.Pattern[bytes]:
    """`*` in a name stands for any run of letters."""
    choices = "|".join(re.escape(name).replace(r"\*", r"\w*") for name in names)
    return re.compile(rf"\b({choices})\s*(?:<[^;(){{}}]{{0,200}}>\s*)?\(".encode())


def _calls_between(
    codebase: Codebase, file: File, start: int, end: int, pattern: re.Pattern[bytes]
) -> Iterator[CppCall]:
    text = text_of(file)
    for found in pattern.finditer(text.bare, start, end):
        line_start = text.bare.rfind(b"\n", max(found.start() - 300, 0), found.start()) + 1 or max(
            found.start() - 300, 0
        )
        before = text.bare[line_start : found.start()]
        qualifier = _QUALIFIER.search(before)
        lead = before[: qualifier.start()] if qualifier else before
        is_macro = found[1].isupper() and not re.search(rb"#\s*define\s+\Z", lead)
        if _TYPE_BEFORE.search(lead) and not is_macro and not re.fullmatch(rb"\s*#\s*define\s+\w+\s+", lead):
            continue
        parts, after = text.bracketed(found.end() - 1)
        if not is_macro and re.match(rb"\s*(const\b|noexcept\b|override\b|\{)", text.bare[after : after + 40]):
            continue
        call: CppCall = CppCall.at(codebase, file, found.start(), after)
        call.name, call.qualifier = found[1].decode(), (qualifier[0] if qualifier else b"").decode()
        call.arguments = [CppCode.at(codebase, file, *part) for part in parts if text.bare[part[0] : part[1]].strip()]
        yield call


def _includes_between(codebase: Codebase, file: File, start: int, end: int, fragments_only: bool = False) -> list[File]:
    names = [name.decode("utf-8", "replace") for name in _INCLUDE.findall(text_of(file).code, start, end)]
    if fragments_only:
        names = [name for name in names if name.endswith(CPP_FRAGMENTS) or not language_for(name)]
    named = [included_file(codebase, file, name) for name in names]
    return doubted(dict.fromkeys(each for files in named for each in files if each != file), *named)


def included_file(codebase: Codebase, includer: File, name: str) -> list[File]:
    """The file beside the includer, or else the only one whose path ends so: the build's search path is not known."""
    last = posixpath.basename(name)

    def candidates() -> list[File]:
        named = readable([file for file in codebase.files if file.name == last])
        return doubted((file for file in named if b"(" in file.source), named)

    named = codebase.remembered(("included", last), candidates)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer.relative), name))
    if found := [file for file in named if file.relative == beside]:
        return found
    found = [file for file in named if f"/{file.relative}".endswith(f"/{name}")]
    if len(found) > 1:
        return Incomplete([], Unknown(f"{includer.relative} includes `{name}`, which may be any of {len(found)} files"))
    return doubted(found, named)


def _written_uses(codebase: Codebase, macro: str) -> list[CppCall]:
    def find(file: File) -> Iterator[CppCall]:
        text = text_of(file)
        yield from _calls_between(codebase, file, 0, len(text.bare), _pattern((macro,)))
        # A macro with no parameters is used by its bare name.
        for word in re.finditer(rb"(?m)^[ \t]*(%s)\b(?!\s*\()" % macro.encode(), text.bare):
            call: CppCall = CppCall.at(codebase, file, *word.span(1))
            call.name, call.qualifier, call.arguments = macro, "", []
            yield call

    return codebase.remembered(("uses", macro), lambda: gathered(codebase.search([macro], "cpp", find)))


def _uses(codebase: Codebase, macro: str) -> list[CppCall]:
    written = _written_uses(codebase, macro)
    return doubted((use for use in written if is_live(codebase, use.file, use.start)), written)


def _is_used(codebase: Codebase, macro: str) -> bool:
    """Whether a chain of macros, however long, leads from it to a use outside any `#define`."""
    macros = [macro]
    for each in macros:
        for use in _written_uses(codebase, each):
            if use.define is None:
                return True
            if use.define.name not in macros:
                macros.append(use.define.name)
    return False


def is_live(codebase: Codebase, file: File, offset: int) -> bool:
    """False inside a `#define` that nothing uses. What a template's macros are used by cannot be seen."""
    define = text_of(file).define_at(offset)
    if define is None or file.language != "cpp":
        return True
    return codebase.remembered(("is_used", define.name), lambda: _is_used(codebase, define.name))


def _languages(templates: bool) -> tuple[str | None, ...]:
    return ("cpp", None, "python") if templates else ("cpp",)


@function
def cpp_calls(code: Codebase, names: Any, templates: bool = False) -> list[CppCall]:
    """Calls and macro uses by name, in which `*` is any run of letters. With `templates`, also those in Python's
    strings and in files of no known language."""
    wanted = as_words(names)
    words = [max(name.split("*"), key=len) for name in wanted]

    def find(file: File) -> Iterator[CppCall]:
        found = _calls_between(code, file, 0, len(file.source), _pattern(wanted))
        return (call for call in found if is_live(code, file, call.start))

    def compute() -> list[CppCall]:
        return gathered(chained(code.search(words, language, find) for language in _languages(templates)))

    return code.remembered(("cpp_calls", wanted, templates), compute) if wanted else []


@function
def cpp_mentions(code: Codebase, words: Any, pattern: str | None = None, templates: bool = False) -> Iterator[CppCode]:
    """Whole words outside comments, strings and unused `#define` bodies; or, in files that hold one of the words,
    the matches of a regular expression outside comments."""
    wanted = as_words(words)

    def find(file: File) -> Iterator[CppCode]:
        text = text_of(file)
        if not any(word.encode() in file.source for word in wanted):
            return
        whole_words = r"\b(?:" + "|".join(map(re.escape, wanted)) + r")\b"
        # Latin-1 has one character for each byte, so offsets carry over.
        for found in search_all(pattern or whole_words, (text.code if pattern else text.bare).decode("latin-1")):
            if is_live(code, file, found.start()):
                yield CppCode.at(code, file, *found.span())

    return chained(code.search(wanted, language, find) for language in _languages(templates))
