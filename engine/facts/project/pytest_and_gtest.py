"""The test cases of a codebase, in Python and in gtest-style C++, and the search for those that hold some words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Annotated, Any

from rulecheck.dsl import limits
from rulecheck.dsl.standard import search_all
from rulecheck.dsl.values import UndecidedError, Unknown, doubted, takes_incomplete, tentative, then_raise
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.codebase import Codebase, readable
from ...source.files import File
from ...source.nodes import Span
from ...source.targets import as_words
from .skip_lists import SkipList
from .suite_outline import FIXTURES, PROSE, Block, Outline, word_pattern
from .suite_support import support_of
from .suite_text import CaseCall, calls_in, phrases_of

_TEST_NAME = {"python": re.compile(r"def (test\w*)"), "cpp": re.compile(r"TEST\w*\(\s*\w+\s*,\s*(\w+)")}


@fact_type
class Case:
    """A test. Its code includes its decorators, its fixtures, and what it names in its own file."""

    name: Annotated[str, "The test's own name."]
    owner: Annotated[str | None, "The name of its class or suite."]
    file: Annotated[File, "The file that holds it."]

    def __init__(self, outline: Outline, block: Block) -> None:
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
    def _surroundings(self) -> list[Block]:
        owner = self.block.owner
        return [owner, *(owner.helpers[name] for name in FIXTURES if name in owner.helpers)] if owner else []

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
    def reach(self) -> set[Block]:
        owner, defined = self.block.owner, self.outline.defined
        methods = owner.helpers if owner else {}
        pending = [self.block, *self._surroundings]
        reached = set(pending)
        while pending:
            names = pending.pop().names
            named = {block for name in defined.keys() & names if name != self.owner for block in defined[name]}
            fresh = (named | {methods[name] for name in methods.keys() & names}) - reached
            reached |= fresh
            pending += fresh
        # Statements such as `generate_tests(TheClass)` belong to the tests of that class.
        return reached | self.outline.statements_naming(self.owner)

    @fact_method
    def holds(self, pattern: str) -> bool:
        """Whether a regular expression matches in its code."""
        return self.block.matches(pattern) or any(block.matches(pattern) for block in self.reach)

    @cached_property
    def _support(self) -> set[Block]:
        return support_of(self.outline, self.block, self.reach)

    @fact_method
    def uses(self, phrases: Any, support: bool = False) -> bool:
        """Whether one of the phrases stands in its code, as whole words. `*` is any part of a name, `"` is either
        quote, and a phrase after `!` hides those that start inside it. With `support`, the code also takes in what
        the test draws from other test modules and `conftest.py`, and what its module does on import."""
        wanted = phrases_of(as_words(phrases))
        if self.block.uses(wanted) or any(block.uses(wanted) for block in self.reach):
            return True
        return support and any(block.uses(wanted) for block in self._support)

    @fact_method
    def calls(self, words: Any) -> list[CaseCall]:
        """The calls in its code that open with one of the words, such as `.to(`."""
        openings = [word for word in as_words(words) if word.endswith("(")]
        return [
            call
            for block in sorted(self.reach, key=lambda block: (block.start, block.name))
            for word in openings
            if word in block.text
            for call in calls_in(block.text, word_pattern(word))
        ]

    @fact_method
    @takes_incomplete
    def listed_in(self, files: list[File], suffixes: Any = None) -> File | Unknown | None:
        """The first of some JSON files with a string that names this test, perhaps followed by `_` and a suffix.
        The forms are `name`, `name (module.Class)`, `Class.name` and `path::Class::name`."""
        names = [self.name, *(f"{self.name}_{suffix}" for suffix in as_words(suffixes))]
        causes = []
        for file in files:
            try:
                listed = file.derived(SkipList)
            except UndecidedError as error:
                causes.append(error.unknown)
                continue
            if any(self._is_within(scope) for name in names for scope in listed.scopes_of(name)):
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


def _cases(file: File) -> list[Case]:
    outline = file.derived(Outline)
    return [Case(outline, block) for block in outline.tests]


def _reaching(outline: Outline, anchors: set[Block]) -> Iterator[Case]:
    """The tests that are among the blocks, then those that use one."""
    cases = outline.file.derived(_cases)
    yield from (case for case in cases if case.block in anchors)
    if users := {block for block in anchors if not block.is_test}:
        yield from (case for case in cases if case.block not in anchors and case.reach & users)


def _candidates(code: Codebase, words: tuple[str, ...], likely: tuple[str, ...]) -> Iterator[File]:
    """Files that hold a word: first those with a likely path, smallest first. Later scans happen only if needed."""
    paths = code.remembered(_candidates, lambda: [(f.relative.lower(), f) for f in _sources(code)])
    needles, seen = [word.encode() for word in words], set()
    for hint in likely:
        for file in sorted((file for path, file in paths if hint in path and file not in seen), key=_size):
            seen.add(file)
            if any(needle in file.source for needle in needles):
                yield file
    for word in words:
        for language in PROSE:
            for file in code.holding((word,), language):
                if file not in seen:
                    seen.add(file)
                    yield file


def _size(file: File) -> int:
    return len(file.source)


def _sources(code: Codebase) -> list[File]:
    return code.remembered(
        _sources, lambda: readable(doubted((f for f in code.files if f.language in PROSE), code.files))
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
        yield from (case for case in _reaching(outline, anchors) if all(map(case.holds, required)))
        if not outline.tests and outline.file.language == "python":
            functions = (Case(outline, each) for each in outline.blocks if each.kind == "def" and not each.owner)
            helpers += [each for each in functions if each.reach & anchors and all(map(each.holds, required))]
    for helper in helpers[: limits.TEST_HELPERS]:
        yield from _callers(code, helper)
    if len(helpers) > limits.TEST_HELPERS:
        raise UndecidedError(f"more helpers of tests hold `{wanted[0]}` than the limit of {limits.TEST_HELPERS}")
    yield from then_raise((), _sources(code))


def _anchored(
    code: Codebase, words: tuple[str, ...], patterns: tuple[str, ...], likely: tuple[str, ...]
) -> Iterator[tuple[Outline, set[Block]]]:
    for file in _candidates(code, words, likely):
        # A row that finds no test searches again, to say why.
        if anchors := code.remembered((_anchors, file, words, patterns), partial(_anchors, file, words, patterns)):
            yield file.derived(Outline), anchors


def _anchors(file: File, words: tuple[str, ...], patterns: tuple[str, ...]) -> set[Block]:
    if not any(word in file.text and word_pattern(word).search(file.text) for word in words):
        return set()
    if not all(search_all(pattern, file.text, once=True) for pattern in patterns):
        return set()
    return file.derived(Outline).holding(words)


def _callers(code: Codebase, helper: Case) -> Iterator[Case]:
    """The tests that call a function of a module of helpers, with that function's code added to theirs."""
    module, call = helper.file.name.removesuffix(".py").encode(), f"{helper.name}("
    for file in code.holding((call,), "python"):
        if module in file.source and file is not helper.file:
            outline = file.derived(Outline)
            for case in _reaching(outline, outline.holding((call,))):
                caller = Case(outline, case.block)
                caller.reach = case.reach | helper.reach
                yield caller


def _defining(code: Codebase, names: set[str]) -> Codebase:
    """Files with no tests stay, since they may hold helpers."""

    def is_needed(file: File) -> bool:
        defined = _TEST_NAME[file.language or ""].findall(file.text)
        return not defined or not names.isdisjoint(defined)

    return Codebase(doubted(filter(is_needed, _sources(code)), _sources(code)))
