"""C++ as the preprocessor sees it: comments, literals, conditionals and `#define` bodies, with every offset kept."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...source.files import File
from ..python.module import module_of

_LEXEME = re.compile(
    rb"""//(?:[^\n\\]++|\\.)*+|/\*.*?(?:\*/|\Z)|R"(\w{0,16})\(.*?\)\1"|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.{1,4}?)'""",
    re.S,
)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w+)((?:[^\n\\]++|\\.)*+)", re.M | re.S)
_DEFINED = re.compile(rb"\s*(\w+)(?:\(([^)]*)\))?")
_EXPORT_WORD = re.compile(
    rb"\b(?:struct|class)\s+((?:(?:[A-Z][A-Z0-9_]+|__attribute__|__declspec)(?:\s*\([^{;\n]*\))?\s+)+)(?!final\b)\w+\s*(?:final\s*)?[:{]"
    rb"|\b([A-Z][A-Z0-9_]*_(?:API|EXPORT|HIDDEN|INLINE|UNUSED))\b(?!\s*[(,;)=])"
)
_BRACKET = re.compile(rb"[(){}\[\],]")
_KEEP_LINES = bytes(byte if byte == 10 else 32 for byte in range(256))


class Define(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    start: int
    body_start: int
    end: int


def blank(buffer: bytearray, start: int, end: int) -> None:
    buffer[start:end] = buffer[start:end].translate(_KEEP_LINES)


class CppText:
    def __init__(self, source: bytes) -> None:
        code, bare = bytearray(source), bytearray(source)
        self.source = source
        self.comments: list[tuple[int, int]] = []
        for lexeme in _LEXEME.finditer(source):
            start, end = lexeme.span()
            if source[start] == ord("/"):
                self.comments.append((start, end))
                blank(code, start, end)
                blank(bare, start, end)
            else:
                blank(bare, start + 1, end - 1)
        self.defines: list[Define] = []
        self.directives: list[tuple[int, int]] = []
        self.dropped = self._read_directives(bytes(bare))
        for start, end in self.dropped:
            blank(code, start, end)
            blank(bare, start, end)
        # Without comments and dead branches; `bare` is also without the insides of literals.
        self.code, self.bare = bytes(code), bytes(bare)

    def _read_directives(self, bare: bytes) -> list[tuple[int, int]]:
        """Returns the branches to drop: `#if 0`, and the alternatives to a branch that opens a bracket."""
        dropped: list[tuple[int, int]] = []
        # For each open conditional: where its current branch starts, and whether to drop that branch.
        open_branches: list[tuple[int, bool, bool]] = []
        for directive in _DIRECTIVE.finditer(bare):
            word, rest = directive.groups()
            self.directives.append(directive.span())
            if word.startswith(b"if"):
                open_branches.append((directive.end(), rest.strip() in (b"0", b"false"), False))
            elif word in (b"elif", b"else", b"endif") and open_branches:
                start, drop, drop_rest = open_branches.pop()
                branch = bare[start : directive.start()]
                dropped += [(start, directive.start())] if drop else []
                is_partial = branch.count(b"{") != branch.count(b"}") or branch.rstrip()[-1:] not in (
                    b";",
                    b"}",
                    b"",
                    b")",
                    b'"',
                    b">",
                )
                drop_rest = drop_rest or (not drop and is_partial and b"#" not in branch)
                open_branches += [(directive.end(), drop_rest, drop_rest)] if word != b"endif" else []
            elif word == b"define" and (head := _DEFINED.match(bare, directive.start(2), directive.end())):
                parameters = tuple(re.findall(r"\w+|\.\.\.", (head[2] or b"").decode()))
                self.defines.append(
                    Define(head[1].decode(), parameters, directive.start(), head.end(), directive.end())
                )
        self.defines = [each for each in self.defines if not any(start <= each.start < end for start, end in dropped)]
        return dropped

    def define_at(self, offset: int) -> Define | None:
        return next((each for each in self.defines if each.start <= offset < each.end), None)

    @cached_property
    def parsable(self) -> bytes:
        """Without directives, and without the export macros that would hide a class from the parser."""
        code = bytearray(self.code)
        for start, end in self.directives:
            blank(code, start, end)
        for start, end in self.comments:
            code[start:end] = self.source[start:end]
        for start, end in self.dropped:
            blank(code, start, end)
        return without_export_words(code)

    def body_alone(self, define: Define) -> bytes:
        code = bytearray(self.code[: define.end].replace(b"\\\n", b" \n").replace(b"##", b"__"))
        blank(code, 0, define.body_start)
        return without_export_words(code)

    def bracketed(self, opening: int) -> tuple[list[tuple[int, int]], int]:
        """The comma-separated parts inside the bracket at `opening`, and the offset after its partner."""
        parts, start, depth = [], opening + 1, 0
        for bracket in _BRACKET.finditer(self.bare, opening):
            depth += (bracket[0] in b"({[") - (bracket[0] in b")}]")
            if depth == 0 or (depth == 1 and bracket[0] == b","):
                parts.append((start, bracket.start()))
                start = bracket.end()
            if depth == 0:
                return parts, bracket.end()
        return parts, len(self.bare)


def without_export_words(code: bytearray) -> bytes:
    for found in list(_EXPORT_WORD.finditer(bytes(code))):
        blank(code, *found.span(1 if found[1] else 2))
    return bytes(code)


def text_of(file: File) -> CppText:
    return file.derived(_read)


def _read(file: File) -> CppText:
    """A Python file counts as the C++ in its strings, and any other file as C++ as it stands: both are templates."""
    if file.language != "python":
        return CppText(file.source)
    code = bytearray(file.source.translate(_KEEP_LINES))
    for start, end in _string_spans(file):
        inner = re.match(rb"""[a-zA-Z]*("{3}|'{3}|"|')""", file.source[start : start + 6])
        if inner:
            start, end = start + inner.end(), end - len(inner[1])
            code[start:end] = file.source[start:end].replace(b'\\"', b' "').replace(b"\\n", b"  ")
    return CppText(bytes(code))


def _string_spans(file: File) -> Iterator[tuple[int, int]]:
    module = module_of(file)
    for node, parent in module.parents.items():
        is_text = isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))
        if is_text and not isinstance(parent, ast.Expr | ast.JoinedStr):
            yield module.span(node)
