"""Folds the lines of Python that an edit made too long, in the manner of ruff's formatter."""

from __future__ import annotations

import ast
import io
import keyword
import tokenize
import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .indenting import indent_unit

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
# What a bracket's contents are split at, the loosest first. A comma ends a line, and the others start one.
_DELIMITERS = (
    ("for",),
    (",",),
    ("if", "else"),
    ("or",),
    ("and",),
    ("<", ">", "<=", ">=", "==", "!="),
    ("|",),
    ("^",),
    ("&",),
    ("<<", ">>"),
    ("+", "-"),
    ("*", "/", "//", "%", "@"),
)
_ASSIGNING = ("=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=", "@=", "<<=", ">>=", "**=")
_LAYOUT = (tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


class _Word(NamedTuple):
    text: str
    is_spaced: bool = False
    line: int = 0


_Words = list[_Word]


def folded(before: str, after: str, width: int) -> str:
    """`after`, with each long line that `before` lacks folded. Text that does not parse is left to be refused."""
    known, lines = set(before.split("\n")), after.split("\n")
    long = {n for n, line in enumerate(lines, 1) if len(line.expandtabs(4)) > width and line not in known}
    if not long or (meaning := _meaning(after)) is None:
        return after
    folder = _Folder(width, indent_unit(after))
    for words, is_inside in reversed([piece for each in _statements(after) for piece in _pieces(each)]):
        first, last = words[0].line, words[-1].line
        if long.isdisjoint(range(first, last + 1)):
            continue
        comment = f"  {words.pop().text}" if words[-1].text.startswith("#") else ""
        indent = lines[first - 1][: len(lines[first - 1]) - len(lines[first - 1].lstrip())]
        new = list(folder.inside(words, indent) if is_inside else folder.statement(words, indent))
        attempt = [*lines[: first - 1], *new[:-1], new[-1] + comment, *lines[last:]]
        if _meaning("\n".join(attempt)) == meaning:
            lines = attempt
    return "\n".join(lines)


def _meaning(text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return None


def _statements(text: str) -> Iterator[_Words]:
    """The words of each logical line. An f-string is one word."""
    lines = text.split("\n")
    words: _Words = []
    depth, start, previous = 0, (0, 0), (0, 0)
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        start = start if depth else token.start
        depth += kind.endswith("STRING_START") - kind.endswith("STRING_END")
        if depth or token.type in _LAYOUT or (token.type == tokenize.COMMENT and not words):
            continue
        if token.type == tokenize.NEWLINE:
            yield from [words] if words else []
            words = []
            continue
        spelling = lines[start[0] - 1][start[1] : token.end[1]] if start[0] == token.end[0] else "\n"
        is_joined = start[0] != previous[0] and words and (words[-1].text in _OPENING or spelling in (*_CLOSING, "."))
        words.append(_Word(spelling, start != previous and not is_joined, start[0]))
        previous = token.end


def _pieces(words: _Words) -> Iterator[tuple[_Words, bool]]:
    """What can be laid out anew: the statement; or, where comments pin its lines, those that hold whole items."""
    if any(word.text == "\n" for word in words):
        return
    if not any(word.text.startswith("#") for word in words[:-1]):
        yield words, False
        return
    for _, group in groupby(words, lambda word: word.line):
        line = list(group)
        code = [word.text for word in line if not word.text.startswith("#")]
        is_balanced = sum(map(code.count, _OPENING)) == sum(map(code.count, _CLOSING))
        if code and code[-1] == "," and code[0] not in _CLOSING and is_balanced:
            yield line, True


def _outermost(words: _Words) -> Iterator[tuple[int, int]]:
    """The first and last position of each word outside brackets, and of each pair of brackets."""
    depth = start = 0
    for position, word in enumerate(words):
        start = start if depth else position
        depth += (word.text in _OPENING) - (word.text in _CLOSING)
        if not depth:
            yield start, position


def _follows_value(words: _Words, position: int) -> bool:
    previous = words[position - 1].text if position else ","
    is_keyword = keyword.iskeyword(previous) and previous not in ("True", "False", "None")
    return not is_keyword and (previous[-1].isalnum() or previous[-1] in "_)]}'\"" or previous[0].isdigit())


def _delimiters(words: _Words) -> list[int]:
    """The positions of the loosest ones."""
    free = [start for start, end in _outermost(words) if start == end and _follows_value(words, start)]
    for texts in _DELIMITERS:
        if found := [position for position in free if words[position].text in texts]:
            conditions = [each for each in free if each > found[0] and words[each].text == "if"]
            return sorted(found + conditions) if texts == ("for",) else found
    return []


class _Folder:
    def __init__(self, width: int, unit: str) -> None:
        self.width = width
        self.unit = unit

    def _line(self, words: _Words, indent: str) -> str:
        return indent + "".join(" " * word.is_spaced + word.text for word in words).lstrip()

    def _fits(self, words: _Words, indent: str) -> bool:
        """A trailing comma keeps its list on separate lines, unless it makes a tuple of one."""
        for position in range(1, len(words)):
            ends_list = words[position - 1].text == "," and words[position].text in _CLOSING
            if ends_list and words[position - 1].line != words[position].line:
                return False
        return len(self._line(words, indent).expandtabs(4)) <= self.width

    def statement(self, words: _Words, indent: str) -> Iterator[str]:
        """A value with several operators, or with no bracket to open, gets parentheses."""
        signs = [start for start, _ in _outermost(words) if words[start].text in _ASSIGNING]
        is_header = words[0].text in ("if", "elif", "while") and words[-1].text == ":"
        start = signs[-1] + 1 if signs else int(is_header or words[0].text == "return")
        end = len(words) - is_header
        value = words[start:end]
        if start and value and not self._fits(words, indent):
            delimiters = _delimiters(value)
            opening = self._bracket(words, indent)
            opens_last = opening is not None and opening[1] == end - 1 and self._fits(words[: opening[0] + 1], indent)
            is_plain = not delimiters and opening is None and self._fits(value, indent + self.unit)
            if len(delimiters) > 1 or (delimiters and not opens_last) or is_plain:
                yield self._line([*words[:start], _Word("(", is_spaced=True)], indent)
                yield from self.inside(value, indent + self.unit)
                yield self._line([_Word(")"), *words[end:]], indent)
                return
        yield from self._opened(words, indent)

    def inside(self, words: _Words, indent: str, *, is_list: bool = False) -> Iterator[str]:
        """The contents of a bracket. With `is_list`, they do not share a line even if they could."""
        ending = [words[-1]] if words[-1].text == "," else []
        bare = words[: len(words) - len(ending)]
        delimiters = _delimiters(bare)
        if not delimiters or (self._fits(words, indent) and not is_list):
            yield from self._opened(words, indent)
        elif bare[delimiters[0]].text == ",":
            for start, end in zip([-1, *delimiters], [*delimiters, len(bare)], strict=True):
                yield from self.inside([*bare[start + 1 : end], _Word(",")], indent)
        else:
            for start, end in zip([0, *delimiters], [*delimiters, len(words)], strict=True):
                yield from self.inside(words[start:end], indent)

    def _bracket(self, words: _Words, indent: str) -> tuple[int, int] | None:
        """The one to open: a function's parameters, or else the last one that the line has room to reach."""
        pairs = [(start, end) for start, end in _outermost(words) if end > start + 1]
        if "def" in (word.text for word in words[:2]):
            return next((pair for pair in pairs if words[pair[0]].text == "("), None)
        reachable = [pair for pair in pairs if self._fits(words[: pair[0] + 1], indent)]
        return reachable[-1] if reachable else next(iter(pairs), None)

    def _opened(self, words: _Words, indent: str) -> Iterator[str]:
        bracket = None if self._fits(words, indent) else self._bracket(words, indent)
        if bracket is None:
            yield self._line(words, indent)
            return
        start, end = bracket
        body = words[start + 1 : end]
        has_commas = any(body[position].text == "," for position in _delimiters(body))
        is_list = has_commas and (body[-1].text == "," or not _follows_value(words, start))
        yield self._line(words[: start + 1], indent)
        yield from self.inside(body, indent + self.unit, is_list=is_list)
        yield self._line(words[end:], indent)
