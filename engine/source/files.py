"""One file of a target: its text, its syntax tree, and whatever providers work out from it."""

from __future__ import annotations

import bisect
import os
import re
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

from rulecheck.dsl.decoding import UnreadableError, decode, decode_python, read_bytes
from rulecheck.dsl.standard import search_all
from rulecheck.dsl.values import UndecidedError, doubted
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from . import parsing, queries
from .damage import damage_in
from .languages import Language, language_for
from .nodes import Node, Span

if TYPE_CHECKING:
    import tree_sitter

    from .targets import Target

T = TypeVar("T")


def shown_path(path: Path | str) -> str:
    """With `/`, and safe to print even if the name is not valid in the locale's encoding."""
    return os.fsencode(path).decode("utf-8", "replace").replace(os.sep, "/")


@fact_type
class File:
    """A file. If it cannot be read or parsed, the facts that need it are unknown, and the report says why."""

    name: Annotated[str, "The name, without folders."]
    relative: Annotated[str, "The path from the target's folder."]

    def __init__(self, target: Target, relative: str) -> None:
        self.target = target
        self.location = os.path.normpath(os.path.join(target.folder, relative))
        self.relative = relative
        self.name = relative.rpartition("/")[2]
        self._derived: dict[object, Any] = {}

    def __str__(self) -> str:
        return self.path

    @property
    def node(self) -> Span:
        """Where a finding about the whole file belongs."""
        return Span(self, 0, 0)

    def give_up(self, cause: str, line: int = 1) -> NoReturn:
        self.target.problems.setdefault(self.path, (line, cause))
        raise UndecidedError(f"{self.path} could not be read: {cause}")

    def derived(self, provider: Callable[[File], T]) -> T:
        """What `provider` makes of this file, worked out once."""
        if provider not in self._derived:
            try:
                self._derived[provider] = provider(self)
            except UndecidedError as error:
                self._derived[provider] = error
        result: T = self._derived[provider]
        if isinstance(result, UndecidedError):
            raise UndecidedError(result.unknown)
        return result

    @fact
    def path(self) -> str:
        """The path, as reports show it."""
        return shown_path(self.relative if self.target.fetched else self.location)

    @fact
    def role(self) -> str:
        """The first of the pack's `roles` that matches the path, or `product`."""
        return self.target.role_of(self.relative)

    @cached_property
    def grammar(self) -> Language | None:
        return language_for(self.name)

    @fact
    def language(self) -> str | None:
        """The language that its suffix stands for."""
        return self.grammar.name if self.grammar else None

    @cached_property
    def source(self) -> bytes:
        """The text as UTF-8. Offsets count these bytes."""
        try:
            self.target.require_allowed(self.location)
            if (unsaved := self.target.unsaved_text(self.location)) is not None:
                return re.sub(r"\r\n?", "\n", unsaved.removeprefix("\ufeff")).encode("utf-8", "replace")
            raw = read_bytes(Path(self.location))
            decoder = decode_python if self.language == "python" else decode
            return decoder(raw, self.location).encode("utf-8", "replace")
        except UnreadableError as error:
            self.give_up(error.cause)

    @fact
    def text(self) -> str:
        """The whole text, decoded."""
        return self.source.decode("utf-8")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]

    def offset(self, line: int, byte_column: int = 0) -> int:
        return self._line_starts[min(line, len(self._line_starts) - 1) - 1] + byte_column

    def position(self, offset: int) -> tuple[int, int]:
        if offset == 0:
            return 1, 1
        line = bisect.bisect_right(self._line_starts, offset)
        return line, len(self.source[self._line_starts[line - 1] : offset].decode("utf-8", "replace")) + 1

    def line_text(self, line: int) -> str:
        if not 0 < line < len(self._line_starts):
            return ""
        return self.source[self._line_starts[line - 1] : self._line_starts[line] - 1].decode("utf-8", "replace")

    @fact_method
    def at_line(self, line: int) -> Span:
        """The text of a line, without its indent."""
        text = self.line_text(line).encode()
        return Span(self, self.offset(line, len(text) - len(text.lstrip())), self.offset(line, len(text)))

    @fact
    def words(self) -> list[str]:
        """The distinct identifiers and words in the text."""
        return list(dict.fromkeys(re.findall(r"[^\W\d]\w*", self.text)))

    @fact_method
    def search(self, pattern: str) -> list[Span]:
        """Where a regular expression matches, or its first group if it has one. Comments and strings count too."""
        spans, position, offset = [], 0, 0
        for found in search_all(pattern, self.text):
            group = 1 if found.re.groups and found.start(1) >= position else 0
            offset += len(self.text[position : found.start(group)].encode())
            position = found.start(group)
            spans.append(Span(self, offset, offset + len(found[group].encode())))
        return spans

    def _syntax_error(self) -> tuple[int, str] | None:
        find = self.grammar.support.syntax_error if self.grammar else None
        return find(self) if find else None

    def is_valid(self) -> bool:
        return not self._syntax_error()

    def require_valid(self) -> None:
        """Give up on a file that its own language would reject."""
        if error := self._syntax_error():
            self.give_up(error[1], error[0])

    @property
    def tree(self) -> tree_sitter.Tree:
        return self.derived(_parse)

    @fact
    def root(self) -> Node | None:
        """The root of its syntax tree."""
        return Node.of(self, self.tree.root_node) if self.grammar else None

    def matches(self, query: str) -> list[queries.Match]:
        if query not in self._derived:
            assert self.grammar is not None
            self.require_valid()
            self._derived[query] = queries.compiled(query, self.grammar.name).run(self)
        found: list[queries.Match] = self._derived[query]
        return found

    @fact_method
    def find(self, query: str) -> list[Node]:
        """The first capture of each match of a query."""
        matches = self.matches(query) if self.grammar else []
        firsts = (next(filter(None, match.values())) for match in matches)
        return doubted((first[0] if isinstance(first, list) else first for first in firsts), matches)

    def find_within(self, query: str, span: Span) -> list[Node]:
        found = self.find(query)
        may_match = queries.compiled(query, self.language).may_match_in
        return doubted(filter(span.contains, found), damage_in(self, (span.start, span.end), may_match))

    @fact
    def comments(self) -> list[Node]:
        """Every comment."""
        return self.find("(comment) @comment")


def _parse(file: File) -> tree_sitter.Tree:
    assert file.grammar is not None
    prepare = file.grammar.support.prepare
    try:
        return parsing.parse(prepare(file) if prepare else file.source, file.grammar.name)
    except parsing.UnparsableError as error:
        file.give_up(str(error))
