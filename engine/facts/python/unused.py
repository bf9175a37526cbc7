"""The statements of a function whose results nothing uses.

Liveness runs backwards from what has an effect. A statement that is itself unused keeps nothing alive, so a variable
that only feeds itself round a loop is unused too.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError, doubt_of
from rulecheck.dsl.vocabulary import fact_type, function

from ...source.nodes import Span
from .module import Function, Module, children, walk
from .nodes import PythonNode, node_for

Names = frozenset[str]
_NOTHING: Names = frozenset()
_DEFERRED = (ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.GeneratorExp)
_READ_ANY_NAME = frozenset({"locals", "vars", "eval", "exec"})


@fact_type
@dataclass(frozen=True)
class Unused:
    """Code that could go without changing what its function does."""

    node: Annotated[Span, "A statement, or the last branches of an `if`."]
    kept_targets: Annotated[tuple[Span, ...], "Where only part of `a, b = x, y` is unused: the other names."] = ()
    kept_values: Annotated[tuple[Span, ...], "The values of those names."] = ()


@function
def unused(definition: Any, effects: list[Any]) -> list[Unused]:
    """A Python function's assignments, imports and inner functions whose results nothing uses, and the branches and
    `for` loops that hold nothing else. `effects` are the calls and statements that do more than give a result."""
    if (doubt := doubt_of(effects, *effects)) is not None:
        raise UndecidedError(doubt)
    if not isinstance(definition, PythonNode) or not isinstance(tree := definition.tree, Function):
        return []
    if _reads(tree) & _READ_ANY_NAME:
        return []
    liveness = _Liveness(tree, {each.tree for each in effects if isinstance(each, PythonNode) and each.tree})
    return list(_unused_in(tree.body, liveness, definition.module))


def orphaned(definition: Function, effects: set[ast.AST], gone: Set[ast.AST], kept: Names) -> list[ast.stmt]:
    """The statements that are unused once some nodes are `gone`, and not before. New text reads the `kept` names."""
    if _reads(definition) & _READ_ANY_NAME:
        return []
    statements = [each for each in walk(definition) if isinstance(each, ast.stmt)]
    needed = _Liveness(definition, effects).needed
    # What was unused already stays, and so must what it reads.
    staying = {each for each in statements if each not in needed or _pairs(each)}
    still_needed = _Liveness(definition, effects | staying, gone, kept).needed
    return [each for each in statements if each in needed and each not in still_needed]


def _reads(node: ast.AST, gone: Set[ast.AST] = frozenset()) -> Names:
    inside = [each for each in walk(node) if each not in gone]
    updated = {each.target for each in inside if isinstance(each, ast.AugAssign)}
    names = (each for each in inside if isinstance(each, ast.Name))
    return frozenset(each.id for each in names if each in updated or not isinstance(each.ctx, ast.Store))


def _pairs(statement: ast.stmt) -> list[tuple[ast.Name, ast.expr]]:
    """Those of `a, b = x, y`."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = [(name, value) for name, value in zip(targets, values, strict=True) if isinstance(name, ast.Name)]
            if len(pairs) == len(targets) and not any(isinstance(each, ast.Starred) for each in values):
                return pairs
    return []


def _bound(statement: ast.stmt) -> Names:
    """The names that a statement binds, if it does nothing else. Unpacking also checks a length."""
    match statement:
        case ast.Assign(targets) if all(isinstance(each, ast.Name) for each in targets):
            return frozenset(map(ast.unparse, targets))
        case ast.AugAssign(ast.Name(name)) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return frozenset([name])
        case ast.FunctionDef(name, decorator_list=[]):
            return frozenset([name])
        case ast.Import(names) | ast.ImportFrom(_, names):
            return frozenset((each.asname or each.name).partition(".")[0] for each in names)
    return _NOTHING


class _Liveness:
    def __init__(
        self, definition: Function, effects: set[ast.AST], gone: Set[ast.AST] = frozenset(), kept: Names = _NOTHING
    ) -> None:
        self.effects, self.gone = effects, gone
        # The statements that must stay, and the names of `a, b = x, y` that must.
        self.needed: set[ast.AST] = set()
        # What may be read at any time: from outside, or by an inner function that is called later.
        shared = (each for each in walk(definition) if isinstance(each, ast.Global | ast.Nonlocal))
        self.pinned = kept.union(name for each in shared for name in each.names)
        before = None
        while before != (len(self.needed), self.pinned):
            before = (len(self.needed), self.pinned)
            self._block(definition.body, _NOTHING, _NOTHING)

    def _has_effect(self, node: ast.AST) -> bool:
        if node in self.effects or isinstance(node, ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom):
            return True
        evaluated = [node.args] if isinstance(node, ast.Lambda | ast.FunctionDef) else children(node)
        return any(map(self._has_effect, evaluated))

    def _need(self, holder: ast.AST, *evaluated: ast.AST) -> Names:
        self.needed.add(holder)
        inside = (each for node in evaluated for each in walk(node))
        self.pinned = self.pinned.union(*(_reads(each, self.gone) for each in inside if isinstance(each, _DEFERRED)))
        return _NOTHING.union(*(_reads(each, self.gone) for each in evaluated))

    def _block(self, block: list[ast.stmt], live: Names, at_jump: Names) -> Names:
        """What is alive before a block, given what is after it, and where a `break` or a `continue` leads."""
        for statement in (each for each in reversed(block) if each not in self.gone):
            live = self._statement(statement, live | self.pinned, at_jump)
        return live

    def _statement(self, statement: ast.stmt, live: Names, at_jump: Names) -> Names:
        if pairs := _pairs(statement):
            kept = [(name, value) for name, value in pairs if name.id in live or self._has_effect(value)]
            kept = pairs if statement in self.effects else kept
            self.needed.update([statement] if kept else [])
            return (live - {name.id for name, _ in kept}).union(*(self._need(*pair) for pair in kept))
        if bound := _bound(statement):
            is_needed = bound & live or self._has_effect(statement)
            return (live - bound) | self._need(statement, statement) if is_needed else live
        match statement:
            case ast.Pass():
                return live
            case ast.If(test, body, orelse):
                live = self._block(body, live, at_jump) | self._block(orelse, live, at_jump)
                matters = self.needed.intersection(body + orelse) or self._has_effect(test)
                return live | self._need(statement, test) if matters else live
            case ast.For(ast.Name() as header, _, _, []) | ast.While(header, _, []):
                return self._loop(statement, header, live)
            case ast.With(items, body):
                # The manager may swallow an exception, so the body may be left at any point.
                self.pinned |= live
                return live | self._block(body, live, at_jump) | self._need(statement, *items)
        # Anything else stays whole, and may jump.
        self.needed.update(walk(statement))
        jumps = any(isinstance(each, ast.Break | ast.Continue) for each in walk(statement))
        return live | self._need(statement, statement) | (at_jump if jumps else _NOTHING)

    def _loop(self, loop: ast.For | ast.While, header: ast.expr, after: Names) -> Names:
        is_counted = isinstance(loop, ast.For)
        own = {ast.unparse(header)} if is_counted else _NOTHING
        # A `while` may never end, which is an effect.
        head = after if is_counted else after | self._need(loop, header)
        while not (start := self._block(loop.body, head, head) - own) <= head:
            head |= start
        is_needed = self.needed.intersection(loop.body) or after & own
        if isinstance(loop, ast.For) and (is_needed or self._has_effect(loop.iter)):
            return head | self._need(loop, loop.iter)
        return head


def _unused_in(block: list[ast.stmt], liveness: _Liveness, module: Module) -> Iterator[Unused]:
    for statement in block:
        pairs = _pairs(statement)
        kept = [pair for pair in pairs if pair[0] in liveness.needed]
        if statement not in liveness.needed:
            if not isinstance(statement, ast.Pass):
                yield Unused(node_for(module, statement))
        elif len(kept) < len(pairs):
            targets, values = (tuple(node_for(module, each) for each in side) for side in zip(*kept, strict=True))
            yield Unused(node_for(module, statement), targets, values)
        elif isinstance(statement, ast.If | ast.For | ast.While | ast.With):
            yield from _unused_in(statement.body, liveness, module)
            orelse = statement.orelse if isinstance(statement, ast.If) else []
            if liveness.needed.intersection(orelse):
                yield from _unused_in(orelse, liveness, module)
            elif orelse:
                yield Unused(_from_its_keyword(orelse, module))


def _from_its_keyword(orelse: list[ast.stmt], module: Module) -> Span:
    start = module.span(orelse[0])[0]
    clause = module.file.tree.root_node.descendant_for_byte_range(start, start + 1)
    while clause and clause.type not in ("else_clause", "elif_clause"):
        clause = clause.parent
    assert clause is not None
    return Span(module.file, clause.start_byte, module.span(orelse[-1])[1])
