"""The outline of a file of tests, in Python or in gtest-style C++.

Suites run to many megabytes, so nothing here parses. A file is cut into blocks by its indentation, and only once a
search has found its words in the raw text.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rulecheck.dsl.standard import search_all

from ...source.files import File
from .suite_text import QUOTED, Phrases

PROSE = {
    "python": re.compile(rf"""#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{QUOTED}""", re.DOTALL),
    "cpp": re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{QUOTED}", re.DOTALL),
}
_PYTHON_START = re.compile(r"\n(?:([ \t]*+)(?:(@)|(def|class|async def) +(\w+))|[A-Za-z_])")
_CPP_START = re.compile(r"\n(?:[ \t]*+(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)\s*\)|[A-Za-z_][^\n(]*)")
_NAME = re.compile(r"[A-Za-z_]\w*")
_ASSIGNED = re.compile(r"(?m)^[ \t]*(\w+) *(?::[^=\n]+)?=(?!=)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from (\S+) )?import +(\([^)]*|(?:.*\\\r?\n)*.*)")
_IMPORTED = re.compile(r"([\w.]+|\*)(?:\s+as\s+(\w+))?")
_ALWAYS = r"(?:skip\b|expectedFailure\b|skip[iI]f\(\s*True\b|skipUnless\(\s*False\b|"
_ALWAYS += r"xfail\b(?!\(\s*(?!reason|strict|run|raises)[^\s)]))"
_SKIP_MARK = re.compile(rf"(?:@|\bmark\.)(?:\w+\.)*{_ALWAYS}")
_SKIP_CALL = r"(?:self\.skipTest|pytest\.(?:skip|xfail)|raise (?:\w+\.)*SkipTest|GTEST_SKIP)\b"
_BODY = re.compile(r"[:{][ \t]*\n(?:[ \t]*\n)*([ \t]+)(?=\S)")
_EMPTY = re.compile(r"(?:pass|\.\.\.|return;?)[ \t]*(?:\n|\Z)")
FIXTURES = ("setUp", "setUpClass", "setup_method", "setup_class", "SetUp")


def _blank(found: re.Match[str]) -> str:
    """Comments, docstrings and sentences go. A string of one word stays, since it is usually a name."""
    text = found[0]
    if text[0] in "#/" or text[:3] in ('"""', "'''"):
        return " " * len(text)
    return text[0] + " " * (len(text) - 2) + text[0] if " " in text else text


@dataclass(eq=False)
class Block:
    """A function, the head of a class, or a statement of the module. It starts at its first decorator."""

    kind: str
    name: str
    start: int
    head: int
    owner: Block | None = None
    text: str = ""
    members: list[Block] = field(default_factory=list)
    matched: dict[object, bool] = field(default_factory=dict)

    def matches(self, pattern: str) -> bool:
        if pattern not in self.matched:
            self.matched[pattern] = bool(search_all(pattern, self.text, once=True))
        return self.matched[pattern]

    def uses(self, phrases: Phrases) -> bool:
        if phrases not in self.matched:
            self.matched[phrases] = phrases.stand_in(self.text)
        return self.matched[phrases]

    @cached_property
    def helpers(self) -> dict[str, Block]:
        return {each.name: each for each in self.members if not each.is_test}

    @cached_property
    def names(self) -> set[str]:
        return set(_NAME.findall(self.text))

    @cached_property
    def imports(self) -> dict[str, tuple[str, str]]:
        """For each name that it imports: the module, and the name there if it is taken from one."""
        return {
            alias or name.partition(".")[0]: (module, name) if module else (name, "")
            for module, names in _IMPORT.findall(self.text)
            for name, alias in _IMPORTED.findall(names)
        }

    @property
    def is_test(self) -> bool:
        return self.kind == "test"

    @cached_property
    def is_skipped(self) -> bool:
        if _SKIP_MARK.search(self.text, 0, len(self.text) if self.kind == "class" else self.head - self.start):
            return True
        body = _BODY.search(self.text, self.head - self.start) if self.kind != "class" else None
        if body is None:
            return False
        calls = re.compile(rf"\n{body[1]}{_SKIP_CALL}").search(self.text)
        return bool(calls or (self.is_test and _EMPTY.match(self.text, body.end())))


def _python_blocks(code: str) -> Iterator[Block]:
    classes: list[tuple[int, Block]] = []
    function_indent: int | None = None
    decorated: int | None = None
    for found in _PYTHON_START.finditer(code):
        indent, start = len(found[1] or ""), found.start()
        if function_indent is not None and indent > function_indent:
            continue
        function_indent = None
        while classes and classes[-1][0] >= indent:
            classes.pop()
        if found[2]:
            decorated = start if decorated is None else decorated
            continue
        owner, name = classes[-1][1] if classes else None, found[4] or ""
        kind = "class" if found[3] == "class" else "test" if name.startswith("test") else "def" if name else "statement"
        block = Block(kind, name, start if decorated is None else decorated, start + indent + 1, owner)
        decorated = None
        if owner:
            owner.members.append(block)
        if kind == "class":
            classes.append((indent, block))
        elif name:
            function_indent = indent
        yield block


def _cpp_blocks(code: str) -> Iterator[Block]:
    for found in _CPP_START.finditer(code):
        start = found.start()
        if found[2]:
            yield Block("test", found[2], start, start + 1, Block("class", found[1], start, start))
        else:
            words = _NAME.findall(found[0])
            yield Block("def", words[1 if words[0] == "class" and words[1:] else -1], start, start + 1)


class Outline:
    """One file. Offsets are those of its bytes plus one, since the text is given a leading newline."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.code = PROSE[file.language or ""].sub(_blank, "\n" + file.source.decode("latin-1"))
        self._naming: dict[str | None, set[Block]] = {None: set()}

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = list((_python_blocks if self.file.language == "python" else _cpp_blocks)(self.code))
        for block, end in zip(blocks, [*(each.start for each in blocks[1:]), len(self.code)], strict=False):
            block.text = self.code[block.start : end]
        if self.file.name.startswith("test") and not any(block.is_test for block in blocks):
            for block in blocks:  # A script is one test.
                if block.text.startswith("\nif __name__"):
                    block.kind, block.name = "test", self.file.name.removesuffix(".py")
        return blocks

    @cached_property
    def starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    @cached_property
    def statements(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "statement"]

    def statements_naming(self, name: str | None) -> set[Block]:
        if name not in self._naming:
            self._naming[name] = {each for each in self.statements if name and name in each.text and name in each.names}
        return self._naming[name]

    @cached_property
    def preamble(self) -> list[Block]:
        """The statements that act on every test: those that define nothing, and single out no class."""
        classes = {block.name for block in self.blocks if block.kind == "class"}
        acting = (block for block in self.statements if not block.imports and not _ASSIGNED.search(block.text))
        return [block for block in acting if classes.isdisjoint(block.names)]

    @cached_property
    def tests(self) -> list[Block]:
        return [block for block in self.blocks if block.is_test]

    @cached_property
    def is_skipped(self) -> bool:
        return any(
            re.match(rf"\n{_SKIP_CALL}", each.text)
            or (each.text.startswith("\npytestmark") and _SKIP_MARK.search(each.text))
            for each in self.statements
        )

    @cached_property
    def defined(self) -> dict[str, list[Block]]:
        """What each name stands for, apart from methods."""
        defined: dict[str, list[Block]] = {}
        for block in self.blocks:
            if block.kind == "statement":
                for name in block.imports or _ASSIGNED.findall(block.text)[:1]:
                    defined.setdefault(name, []).append(block)
            elif not block.is_test and not block.owner:
                defined.setdefault(block.name, []).extend([block, *(m for m in block.members if not m.is_test)])
        return defined

    def holding(self, words: tuple[str, ...]) -> set[Block]:
        """The blocks in which one of the words stands."""
        present = (word for word in words if word in self.code)
        offsets = (found.start() for word in present for found in word_pattern(word).finditer(self.code))
        numbers = {bisect.bisect_right(self.starts, offset) - 1 for offset in offsets}
        return {self.blocks[number] for number in numbers if number >= 0}


@lru_cache(maxsize=1024)
def word_pattern(word: str) -> re.Pattern[str]:
    """The look-behind comes second, so that the search can skip ahead to the literal."""
    literal = re.escape(word)
    before = rf"(?<![A-Za-z0-9]{literal})" if word[:1].isalnum() else ""
    return re.compile(literal + before + ("(?![a-z0-9])" if word[-1:].isalnum() else ""))
