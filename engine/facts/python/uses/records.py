"""What a scan of one file finds: uses of imported names, the guards around them, and what each name is bound to."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....source.files import File
from ....source.nodes import Span
from ..module import Function

# To `register` a module is to put it in `sys.modules`.
Action = Literal["import", "read", "write", "register"]


@dataclass(eq=False, slots=True)
class Test:
    """The code runs only where an expression has this truth."""

    expression: ast.expr
    wanted: bool
    scope: Scope
    context: Guards


@dataclass(eq=False, slots=True)
class Attempt:
    """The code is in the body of a `try`, whose handlers recover from these errors."""

    caught: frozenset[str]
    uses: list[Use] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Outcome:
    """The code runs only after an attempt failed, or only after it did not."""

    attempt: Attempt
    failed: bool


@dataclass(eq=False, slots=True)
class Either:
    """The code follows branches, of which one must have run to its end."""

    paths: list[Guards]


Guard = Test | Attempt | Outcome | Either
Guards = tuple[Guard, ...]


class Reference(NamedTuple):
    """A dotted name. One that starts with `/` is a path in the target, with `.` a function of the same file, and
    with `*` perhaps a star import's."""

    dotted: str
    # How many of its parts are imported as a module. The rest are attributes.
    modules: int = 1
    # How many of its parts were looked up earlier, where the alias was made.
    aliased: int = 0

    def member(self, name: str) -> Reference:
        return Reference(f"{self.dotted}.{name}", self.modules, self.aliased)

    def as_alias(self) -> Reference:
        return Reference(self.dotted, self.modules, self.dotted.count(".") + 1)


class Use(NamedTuple):
    reference: Reference
    action: Action
    node: ast.expr | ast.stmt | ast.alias
    guards: Guards
    scope: Scope

    @property
    def span(self) -> Span:
        file, node = self.scope.file, self.node
        end = file.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(file, file.offset(node.lineno, node.col_offset), end)


class Bound(NamedTuple):
    """One binding of a name: to something imported, to an expression or a function, or to something unknown."""

    line: int
    guards: Guards
    reference: Reference | None = None
    value: ast.expr | Function | None = None


@dataclass(eq=False, repr=False, slots=True)
class Scope:
    file: File
    parent: Scope | None = None
    # The outermost function around it.
    function: Function | None = None
    is_class: bool = False
    names: dict[str, list[Bound]] = field(default_factory=dict)

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and (name not in scope.names or (scope.is_class and scope is not self)):
            scope = scope.parent
        return scope


@dataclass(eq=False)
class Scan:
    top: Scope
    uses: list[Use] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    statements: list[tuple[ast.stmt, Guards, Scope]] = field(default_factory=list)
    stars: list[str] = field(default_factory=list)
    # What it defines outside functions, and the words that it has as strings.
    words: set[str] = field(default_factory=set)

    def use_at(self, line: int) -> Use | None:
        """The innermost statement that holds a line, as a use of nothing in particular."""
        for node, guards, scope in reversed(self.statements):
            start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if start <= line <= (node.end_lineno or start):
                return Use(Reference(""), "read", node, guards, scope)
        return None

    def discard(self) -> None:
        """Scopes and their guards refer to each other, and would keep the syntax tree until the next collection."""
        for scope in self.scopes:
            scope.names.clear()
