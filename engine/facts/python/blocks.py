"""What has to be known of a function's statements before they are put in a loop or under a test."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from rulecheck.dsl.vocabulary import fact_type

from ...source.nodes import Span
from .module import Module, end_of, start_of
from .nodes import PythonNode, node_for

_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    one: other
    for pair in ((ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.Is, ast.IsNot), (ast.In, ast.NotIn))
    for one, other in (pair, pair[::-1])
}
_PRODUCTS = (ast.Mult, ast.FloorDiv, ast.Mod, ast.Div)
_AUGMENTING = re.compile(rb"\s*(\S{1,2}?)=")


@fact_type
@dataclass(eq=False)
class Excerpt:
    """Whole lines that can be taken out of a block."""

    node: Annotated[Span, "The lines, with their comments and any blank lines that would be left doubled."]
    text: Annotated[str, "The same, moved to the margin."]
    comments: Annotated[list[str], "The comments among them."]


@fact_type
@dataclass(eq=False)
class Respelling:
    """A stretch of source that has to read differently."""

    node: Annotated[Span, "The stretch."]
    text: Annotated[str, "What it has to read."]


@fact_type
@dataclass(eq=False)
class Exit:
    """A statement that may end its function early."""

    kind: Annotated[
        Literal["last", "guard", "branch", "nested"],
        "`last`: nothing follows. `guard`: an `if` that only returns. `branch`: an `if` that ends in its one `return`.",
    ]
    node: Annotated[PythonNode, "The statement."]
    returns: Annotated[list[PythonNode], "The `return` statements in it."]
    skips: Annotated[list[list[PythonNode]], "The runs of statements that those skip, one for each block."]
    lines: Annotated[Excerpt | None, "For a `guard`: its lines."] = None
    goes_on: Annotated[str | None, "For a `guard`: the opposite of its test."] = None


def names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    """An augmented assignment both reads and binds its name."""
    augmented = [each.target for each in ast.walk(tree) if isinstance(each, ast.AugAssign)]
    names = (each for each in ast.walk(tree) if isinstance(each, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, context) or each in augmented}


def returns_in(tree: ast.AST) -> list[ast.Return]:
    return [each for each in ast.walk(tree) if isinstance(each, ast.Return)]


def blocks_of(tree: ast.AST) -> list[list[ast.stmt]]:
    return [block for field in ("body", "orelse") if isinstance(block := getattr(tree, field, None), list)]


def skipped_runs(block: Sequence[ast.stmt]) -> Iterator[Sequence[ast.stmt]]:
    """At every depth, what follows a statement that may return."""
    for position, statement in enumerate(block):
        if returns_in(statement):
            yield from (run for inner in blocks_of(statement) for run in skipped_runs(inner))
            if block[position + 1 :]:
                yield block[position + 1 :]


def invariant(block: Sequence[ast.stmt], staying: Collection[ast.stmt]) -> list[ast.stmt]:
    """The statements that may run once, ahead of any number of runs of the others."""
    stays = set(staying)
    while True:
        earlier = len(stays)
        rebound = {name for each in stays for name in names_in(each, ast.Store)}
        read: set[str] = set()
        bound: set[str] = set()
        for statement in block:
            reads, binds = names_in(statement, ast.Load), names_in(statement, ast.Store)
            if statement in stays or reads & bound or binds & (read | rebound):
                stays.add(statement)
                read |= reads
                bound |= binds
        if len(stays) == earlier:
            return [each for each in block if each not in stays]


def opposite(test: ast.expr, names: Mapping[ast.AST, str], whole: Collection[ast.AST], flags: Collection[str]) -> str:
    """`names` stand in for parts. An order is turned round only in the `whole` comparisons, which meet no NaN."""

    def copy(node: object) -> object:
        if isinstance(node, list):
            return [copy(each) for each in node]
        if not isinstance(node, ast.AST):
            return node
        if node in names:
            return ast.Name(names[node])
        return type(node)(**{field: copy(value) for field, value in ast.iter_fields(node)})

    def spelt(node: ast.expr) -> ast.expr:
        copied = copy(node)
        assert isinstance(copied, ast.expr)
        return copied

    def negated(node: ast.expr) -> ast.expr:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return spelt(operand)
            case ast.BoolOp(operator, parts):
                return ast.BoolOp(ast.And() if isinstance(operator, ast.Or) else ast.Or(), [*map(negated, parts)])
            case ast.Compare(left, [operator], [right]):
                if node in whole or not isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                    return ast.Compare(spelt(left), [_OPPOSITES[type(operator)]()], [spelt(right)])
        is_truth = isinstance(node, ast.Compare) or (isinstance(node, ast.Name) and node.id in flags)
        if is_truth or (isinstance(node, ast.BinOp) and isinstance(node.left, ast.Compare)):
            return ast.UnaryOp(ast.Not(), spelt(node))
        return ast.Compare(spelt(node), [ast.Eq()], [ast.Constant(0)])

    return ast.unparse(negated(test))


class Lines:
    """The layout of one block whose statements each start a line."""

    def __init__(self, module: Module, block: Sequence[ast.stmt]) -> None:
        self._file, self._block = module.file, block

    def _text(self, line: int) -> str:
        return self._file.line_text(line).strip()

    def top(self, statement: ast.stmt) -> int:
        """Its first line, or that of the comments directly above it."""
        position, line = self._block.index(statement), statement.lineno
        floor = end_of(self._block[position - 1])[0] if position else 0
        while line - 1 > floor and self._text(line - 1).startswith("#"):
            line -= 1
        return line

    def follows_blank(self, statement: ast.stmt) -> bool:
        return not self._text(self.top(statement) - 1)

    def shares_comment(self, statement: ast.stmt, leaving: Collection[ast.stmt]) -> bool:
        """Whether the comment above it also heads a statement that stays."""
        if self.top(statement) == statement.lineno:
            return False
        position = self._block.index(statement)
        for above, below in zip(self._block[position:], self._block[position + 1 :], strict=False):
            if below.lineno > end_of(above)[0] + 1:
                break
            if below not in leaving:
                return True
        return False

    def excerpts(self, leaving: Mapping[ast.stmt, bool], opening: ast.stmt) -> dict[ast.stmt, Excerpt]:
        """`leaving` says whether each takes the comment above it. `opening` is to be the first of a new block."""
        found = {}
        is_spaced = False
        for statement in self._block:
            is_spaced = is_spaced or statement is opening or self.follows_blank(statement)
            if statement not in leaving:
                is_spaced = False
                continue
            first = self.top(statement) if leaving[statement] else statement.lineno
            is_spaced = is_spaced and first == self.top(statement)
            last = below = end_of(statement)[0]
            while is_spaced and statement is not self._block[-1] and not self._text(below + 1):
                below += 1
            span = Span(self._file, self._file.offset(first, 0), self._file.offset(below + 1, 0))
            text = textwrap.dedent("\n".join(self._file.line_text(line) for line in range(first, last + 1)))
            comments = [each.text for each in self._file.comments if first <= each.line <= last]
            found[statement] = Excerpt(span, text, comments)
        return found


class Rebinding:
    """A name that holds a value when a run of statements starts, and that the run binds again."""

    def __init__(self, module: Module, run: Sequence[ast.stmt], name: str) -> None:
        self._module, self.name = module, name
        uses = (each for statement in run for each in ast.walk(statement) if isinstance(each, ast.Name))
        self.uses = sorted((each for each in uses if each.id == name), key=start_of)
        self.target = next(each for each in self.uses if isinstance(each.ctx, ast.Store))
        self._first = next(each for each in module.ancestors(self.target) if isinstance(each, ast.stmt))
        self._later = [each for each in self.uses if start_of(each) >= end_of(self._first)]
        holder = module.parents[run[0]]
        around = [*module.ancestors(self._first)]
        block = next(each for each in blocks_of(around[0]) if self._first in each)
        # Whether the first assignment comes before all later uses, so that the new name can start there.
        self.is_plain = (
            isinstance(self._first, ast.Assign | ast.AugAssign)
            and not any(isinstance(each, ast.For | ast.While) for each in around[: around.index(holder)])
            and all(end_of(each) <= end_of(block[-1]) for each in self._later)
        )

    def renamed(self) -> list[ast.Name]:
        """The uses that take the new name. Unless it `is_plain`, that starts as a copy of the old one."""
        if not self.is_plain:
            return self.uses
        return self._later if isinstance(self._first, ast.AugAssign) else [self.target, *self._later]

    def written_out(self, new: str) -> list[Respelling]:
        """`new = old + step`, for a first assignment `old += step`."""
        first, file = self._first, self._module.file
        if not self.is_plain or not isinstance(first, ast.AugAssign):
            return []
        start, end = self._module.span(first)
        operator = _AUGMENTING.match(file.source, self._module.span(self.target)[1])
        assert operator is not None
        head, text = Span(file, start, operator.end()), f"{new} = {self.name} {operator[1].decode()}"
        if _binds_tightly(first) or end_of(first.value) < end_of(first):
            return [Respelling(head, text)]
        head = Span(file, start, len(file.source) - len(file.source[operator.end() :].lstrip(b" ")))
        return [Respelling(head, f"{text} ("), Respelling(Span(file, end, end), ")")]


def _binds_tightly(assignment: ast.AugAssign) -> bool:
    if not isinstance(assignment.value, ast.BinOp):
        return not isinstance(assignment.value, ast.IfExp | ast.Compare | ast.BoolOp)
    tighter = {ast.Add: (*_PRODUCTS, ast.Add, ast.Sub), ast.Sub: _PRODUCTS}.get(type(assignment.op), ())
    return isinstance(assignment.value.op, tighter)


def nodes(module: Module, trees: Sequence[ast.AST]) -> list[PythonNode]:
    return [node_for(module, each) for each in trees]
