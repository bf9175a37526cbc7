"""The test cases of a codebase, in Python and in gtest-style C++.

Suites run to many megabytes, so nothing here parses. A file is cut into blocks by its indentation, and only once a
search has found its words in the raw text.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any

from rulecheck.dsl import limits
from rulecheck.dsl.standard import search_all
from rulecheck.dsl.values import UndecidedError, Unknown, doubted, takes_incomplete, tentative, then_raise
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.codebase import Codebase, readable
from ...source.files import File
from ...source.nodes import Span
from ...source.targets import as_words

_QUOTED = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"""
_PROSE = {
    "python": re.compile(rf"""#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{_QUOTED}""", re.DOTALL),
    "cpp": re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_QUOTED}", re.DOTALL),
}
_PYTHON_START = re.compile(r"\n(?:([ \t]*)(?:(@)|(def|class|async def) +(\w+))|[A-Za-z_])")
_CPP_START = re.compile(r"\n(?:[ \t]*(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)\s*\)|[A-Za-z_][^\n(]*)")
_TEST_NAME = {"python": re.compile(r"def (test\w*)"), "cpp": re.compile(r"TEST\w*\(\s*\w+\s*,\s*(\w+)")}
_NAME = re.compile(r"[A-Za-z_]\w*")
_ASSIGNED = re.compile(r"(?m)^[ \t]*(\w+) *(?::[^=\n]+)?=(?!=)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from \S+ )?import +(\([^)]*|.*)")
_ALWAYS = r"(?:skip\b|expectedFailure\b|skip[iI]f\(\s*True\b|skipUnless\(\s*False\b|"
_ALWAYS += r"xfail\b(?!\(\s*(?!reason|strict|run|raises)[^\s)]))"
_SKIP_MARK = re.compile(rf"(?:@|\bmark\.)(?:\w+\.)*{_ALWAYS}")
_SKIP_CALL = r"(?:self\.skipTest|pytest\.(?:skip|xfail)|raise (?:\w+\.)*SkipTest|GTEST_SKIP)\b"
_BODY = re.compile(r"[:{][ \t]*\n(?:[ \t]*\n)*([ \t]+)(?=\S)")
_EMPTY = re.compile(r"(?:pass|\.\.\.|return;?)[ \t]*(?:\n|\Z)")
_FIXTURES = ("setUp", "setUpClass", "setup_method", "setup_class")


def _blank(found: re.Match[str]) -> str:
    """Comments, docstrings and sentences go. A string of one word stays, since it is usually a name."""
    text = found[0]
    if text[0] in "#/" or text[:3] in ('"""', "'''"):
        return " " * len(text)
    return text[0] + " " * (len(text) - 2) + text[0] if " " in text else text


@dataclass(eq=False)
class _Block:
    """A function, the head of a class, or a statement of the module. It starts at its first decorator."""

    kind: str
    name: str
    start: int
    head: int
    owner: _Block | None = None
    text: str = ""
    members: list[_Block] = field(default_factory=list)
    matched: dict[str, bool] = field(default_factory=dict)

    def matches(self, pattern: str) -> bool:
        if pattern not in self.matched:
            self.matched[pattern] = bool(search_all(pattern, self.text, once=True))
        return self.matched[pattern]

    @cached_property
    def helpers(self) -> dict[str, _Block]:
        return {each.name: each for each in self.members if not each.is_test}

    @cached_property
    def names(self) -> set[str]:
        return set(_NAME.findall(self.text))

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


def _python_blocks(code: str) -> Iterator[_Block]:
    classes: list[tuple[int, _Block]] = []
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
        block = _Block(kind, name, start if decorated is None else decorated, start + indent + 1, owner)
        decorated = None
        if owner:
            owner.members.append(block)
        if kind == "class":
            classes.append((indent, block))
        elif name:
            function_indent = indent
        yield block


def _cpp_blocks(code: str) -> Iterator[_Block]:
    for found in _CPP_START.finditer(code):
        start = found.start()
        if found[2]:
            yield _Block("test", found[2], start, start + 1, _Block("class", found[1], start, start))
        else:
            words = _NAME.findall(found[0])
            yield _Block("def", words[1 if words[0] == "class" and words[1:] else -1], start, start + 1)


class _Outline:
    """One file. Offsets are those of its bytes plus one, since the text is given a leading newline."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.code = _PROSE[file.language or ""].sub(_blank, "\n" + file.source.decode("latin-1"))

    @cached_property
    def blocks(self) -> list[_Block]:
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
    def statements(self) -> list[_Block]:
        return [block for block in self.blocks if block.kind == "statement"]

    @cached_property
    def cases(self) -> list[Case]:
        return [Case(self, block) for block in self.blocks if block.is_test]

    @cached_property
    def is_skipped(self) -> bool:
        return any(
            re.match(rf"\n{_SKIP_CALL}", each.text)
            or (each.text.startswith("\npytestmark") and _SKIP_MARK.search(each.text))
            for each in self.statements
        )

    @cached_property
    def defined(self) -> dict[str, list[_Block]]:
        """What each name stands for, apart from methods."""
        defined: dict[str, list[_Block]] = {}
        for block in self.blocks:
            if block.kind == "statement":
                imported = _NAME.findall(" ".join(_IMPORT.findall(block.text)))
                for name in imported or _ASSIGNED.findall(block.text)[:1]:
                    defined.setdefault(name, []).append(block)
            elif not block.is_test and not block.owner:
                defined.setdefault(block.name, []).extend([block, *(m for m in block.members if not m.is_test)])
        return defined

    def holding(self, words: tuple[str, ...]) -> set[_Block]:
        """The blocks in which one of the words stands."""
        offsets = (found.start() for word in words for found in _word(word).finditer(self.code))
        numbers = {bisect.bisect_right(self.starts, offset) - 1 for offset in offsets}
        return {self.blocks[number] for number in numbers if number >= 0}

    def reaching(self, anchors: set[_Block]) -> Iterator[Case]:
        """The tests that are among the blocks, then those that use one."""
        yield from (case for case in self.cases if case.block in anchors)
        users = {block for block in anchors if not block.is_test}
        if users:
            yield from (case for case in self.cases if case.block not in anchors and case.reach & users)


@lru_cache(maxsize=1024)
def _word(word: str) -> re.Pattern[str]:
    """The look-behind comes second, so that the search can skip ahead to the literal."""
    literal = re.escape(word)
    before = rf"(?<![A-Za-z0-9]{literal})" if word[:1].isalnum() else ""
    return re.compile(literal + before + ("(?![a-z0-9])" if word[-1:].isalnum() else ""))


@fact_type
class Case:
    """A test. Its code includes its decorators, its fixtures, and what it names in its own file."""

    name: Annotated[str, "The test's own name."]
    owner: Annotated[str | None, "The name of its class or suite."]
    file: Annotated[File, "The file that holds it."]

    def __init__(self, outline: _Outline, block: _Block) -> None:
        self.outline = outline
        self.block = block
        self.file = outline.file
        self.name = block.name
        self.owner = block.owner.name if block.owner else None

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @fact
    def node(self) -> Span:
        """The line that names it."""
        return self.file.at_line(self.file.position(self.block.head - 1)[0])

    @fact
    def place(self) -> str:
        """`path:line`, with the path relative to the target."""
        return self.node.place

    @cached_property
    def _surroundings(self) -> list[_Block]:
        owner = self.block.owner
        return [owner, *(owner.helpers[name] for name in _FIXTURES if name in owner.helpers)] if owner else []

    @fact
    def skipped(self) -> bool:
        """Whether it never runs, or is expected to fail: by a mark on it, its class or its module, by a skip call
        under no condition, by a `DISABLED_` name, or because it returns at once."""
        return (
            any(name.startswith("DISABLED_") for name in (self.name, self.owner or ""))
            or any(block.is_skipped for block in (self.block, *self._surroundings))
            or self.outline.is_skipped
        )

    @cached_property
    def reach(self) -> set[_Block]:
        owner, defined = self.block.owner, self.outline.defined
        methods = owner.helpers if owner else {}
        pending = [self.block, *self._surroundings]
        reached = set(pending)
        while pending:
            names = pending.pop().names
            named = {block for name in names if name != self.owner for block in defined.get(name, ())}
            fresh = (named | {methods[name] for name in names if name in methods}) - reached
            reached |= fresh
            pending += fresh
        # Statements such as `generate_tests(TheClass)` belong to the tests of that class.
        return reached | {each for each in self.outline.statements if self.owner and self.owner in each.names}

    @fact_method
    def holds(self, pattern: str) -> bool:
        """Whether a regular expression matches in its code."""
        return self.block.matches(pattern) or any(block.matches(pattern) for block in self.reach)

    @fact_method
    @takes_incomplete
    def listed_in(self, files: list[File], suffixes: Any = None) -> File | Unknown | None:
        """The first of some JSON files with a string that names this test, perhaps followed by `_` and a suffix.
        The forms are `name`, `name (module.Class)`, `Class.name` and `path::Class::name`."""
        names = [self.name, *(f"{self.name}_{suffix}" for suffix in as_words(suffixes))]
        causes = []
        for file in files:
            try:
                entries = file.derived(_listed_tests)
            except UndecidedError as error:
                causes.append(error.unknown)
                continue
            if any(self._is_within(scope) for name in names for scope in entries.get(name, ())):
                return file
        return tentative(None, files, *causes)

    def _is_within(self, scope: str) -> bool:
        path = re.search(r"[\w-]+\.py\b", scope)
        if path and path[0] != self.file.name:
            return False
        owners = re.findall(r"\b[A-Z]\w*", scope[path.end() :] if path else scope)
        return not owners or self.is_owned_by(owners[-1])

    def is_owned_by(self, name: str) -> bool:
        """Generated classes are named after their template, with a suffix in capitals."""
        suffix = name.removeprefix(self.owner or "")
        return name == self.owner or (suffix != name and suffix.isupper())


def _listed_tests(file: File) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for text in file.text.split('"'):
        if "test" not in text:
            continue
        name, bracket, scope = text.partition(" (")
        if not bracket:
            scope, _, name = text.rpartition("::" if "::" in text else ".")
        entries.setdefault(name, []).append(scope)
    return entries


def _candidates(code: Codebase, words: tuple[str, ...], likely: tuple[str, ...]) -> Iterator[File]:
    """Files that hold a word: first those with a likely path, smallest first. Later scans happen only if needed."""
    paths = code.remembered(_candidates, lambda: [(f.relative.lower(), f) for f in _sources(code)])
    needles, seen = [word.encode() for word in words], set()
    for hint in likely:
        for file in sorted((file for path, file in paths if hint in path and file not in seen), key=_size):
            seen.add(file)
            if any(needle in file.source for needle in needles):
                yield file
    # The distinct runs of text without spaces are a fraction of the whole, and rule out most words that are absent.
    runs = code.remembered(_size, lambda: b" ".join({run for _, file in paths for run in file.source.split()}))
    for word in (word for word in words if all(part in runs for part in word.encode().split())):
        for language in _PROSE:
            for file in code.holding((word,), language):
                if file not in seen:
                    seen.add(file)
                    yield file


def _size(file: File) -> int:
    return len(file.source)


def _sources(code: Codebase) -> list[File]:
    return code.remembered(
        _sources, lambda: readable(doubted((f for f in code.files if f.language in _PROSE), code.files))
    )


@function
def cases_holding(
    code: Codebase, words: Any, patterns: Any = None, likely: Any = None, names: Any = None
) -> Iterator[Case]:
    """The tests whose code holds one of the words and matches all the patterns, outside comments, docstrings and
    strings with spaces. A word may not follow a letter or digit, nor run on in lower case or digits. Files with one
    of the `likely` words in their path come first. `names` keeps only the files that define a test of one of
    those names. It works only as far as the caller reads."""
    wanted, required = as_words(words), as_words(patterns)
    if names is not None:
        key = as_words(names)
        code = code.remembered(key, partial(_defining, code, set(key)))
    helpers: list[Case] = []
    for outline, anchors in _anchored(code, wanted, required, as_words(likely)):
        yield from (case for case in outline.reaching(anchors) if all(map(case.holds, required)))
        if not outline.cases and outline.file.language == "python":
            functions = (Case(outline, each) for each in outline.blocks if each.kind == "def" and not each.owner)
            helpers += [each for each in functions if each.reach & anchors and all(map(each.holds, required))]
    for helper in helpers[: limits.TEST_HELPERS]:
        yield from _callers(code, helper)
    if len(helpers) > limits.TEST_HELPERS:
        raise UndecidedError(f"more helpers of tests hold `{wanted[0]}` than the limit of {limits.TEST_HELPERS}")
    yield from then_raise((), _sources(code))


def _anchored(
    code: Codebase, words: tuple[str, ...], patterns: tuple[str, ...], likely: tuple[str, ...]
) -> Iterator[tuple[_Outline, set[_Block]]]:
    for file in _candidates(code, words, likely):
        if not any(_word(word).search(file.text) for word in words):
            continue
        if not all(search_all(pattern, file.text, once=True) for pattern in patterns):
            continue
        if anchors := file.derived(_Outline).holding(words):
            yield file.derived(_Outline), anchors


def _callers(code: Codebase, helper: Case) -> Iterator[Case]:
    """The tests that call a function of a module of helpers, with that function's code added to theirs."""
    module, call = helper.file.name.removesuffix(".py").encode(), f"{helper.name}("
    for file in code.holding((call,), "python"):
        if module in file.source and file is not helper.file:
            outline = file.derived(_Outline)
            for case in outline.reaching(outline.holding((call,))):
                caller = Case(outline, case.block)
                caller.reach = case.reach | helper.reach
                yield caller


def _defining(code: Codebase, names: set[str]) -> Codebase:
    """Files with no tests stay, since they may hold helpers."""

    def is_needed(file: File) -> bool:
        defined = _TEST_NAME[file.language or ""].findall(file.text)
        return not defined or not names.isdisjoint(defined)

    return Codebase(doubted(filter(is_needed, _sources(code)), _sources(code)))
