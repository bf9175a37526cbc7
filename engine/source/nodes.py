"""Places in a file, and nodes of its syntax tree."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

if TYPE_CHECKING:
    import tree_sitter

    from .files import File


@fact_type
class Span:
    """A stretch of a file. A finding can be placed at it, or at anything whose `node` is one."""

    file: Annotated[File, "The file that holds it."]

    def __init__(self, file: File, start: int, end: int) -> None:
        self.file = file
        self.start = start
        self.end = end

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and (self.file, self.start, self.end) == (other.file, other.start, other.end)

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    def __str__(self) -> str:
        return self.text

    @fact
    def text(self) -> str:
        """The source text."""
        return self.file.source[self.start : self.end].decode("utf-8", "replace")

    @fact
    def path(self) -> str:
        """The file's path, as reports show it."""
        return self.file.path

    @fact
    def line(self) -> int:
        """The first line, counted from 1."""
        return self.file.position(self.start)[0]

    @fact
    def column(self) -> int:
        """The first column, counted in characters from 1."""
        return self.file.position(self.start)[1]

    @fact
    def end_line(self) -> int:
        """The last line."""
        return self.file.position(self.end)[0]

    @fact
    def place(self) -> str:
        """`path:line`, with the path relative to the target."""
        return f"{self.file.relative}:{self.line}"

    @fact_method
    def contains(self, other: Span | None) -> bool:
        """Whether the other lies inside this one."""
        return other is not None and other.file is self.file and self.start <= other.start and other.end <= self.end

    def statement_lines(self) -> range:
        """The lines on which a comment speaks of this place."""
        first = self.line
        while self.file.line_text(first - 1).lstrip().startswith(("#", "//", "<!--")):
            first -= 1
        return range(first, self.end_line + 1)


@fact_type
class Node(Span):
    """A node of a syntax tree, in any language."""

    @classmethod
    def of(cls, file: File, syntax: tree_sitter.Node) -> Node:
        assert file.grammar is not None
        node = file.grammar.support.node_class(file, syntax.start_byte, syntax.end_byte)
        node.__dict__["syntax"] = syntax
        return node

    @cached_property
    def syntax(self) -> tree_sitter.Node:
        root = self.file.tree.root_node
        return root.named_descendant_for_byte_range(self.start, self.end) or root

    @fact
    def kind(self) -> str:
        """The node's type in the tree-sitter grammar, such as `call`."""
        return self.syntax.type

    @fact
    def parent(self) -> Node | None:
        """The node that holds this one."""
        return Node.of(self.file, self.syntax.parent) if self.syntax.parent else None

    @fact
    def ancestors(self) -> list[Node]:
        """The nodes that hold this one, innermost first."""
        found, syntax = [], self.syntax.parent
        while syntax:
            found.append(Node.of(self.file, syntax))
            syntax = syntax.parent
        return found

    @fact
    def children(self) -> list[Node]:
        """The named nodes directly inside, without comments."""
        return [Node.of(self.file, child) for child in self.syntax.named_children if child.type != "comment"]

    @fact_method
    def field(self, name: str) -> Node | None:
        """The child under a field name of the grammar, such as `body`."""
        child = self.syntax.child_by_field_name(name)
        return Node.of(self.file, child) if child else None

    @fact_method
    def find(self, query: str) -> list[Node]:
        """The first capture of each match of a query inside this node."""
        return self.file.find_within(query, self)


def span_of(value: object) -> Span | None:
    """Where a finding about the value belongs."""
    if isinstance(value, Span):
        return value
    if isinstance(value, list | tuple):
        return next(filter(None, map(span_of, value)), None)
    inner = value.get("node") if isinstance(value, dict) else getattr(value, "node", None)
    return None if inner is None else span_of(inner)
