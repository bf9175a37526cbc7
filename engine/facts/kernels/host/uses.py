"""What a piece of host code reads, binds, changes and calls, as far as its syntax shows."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...python.module import Function, Module, children

Dotted = tuple[str, ...]
MUTATORS = frozenset(
    ("update", "pop", "setdefault", "append", "extend", "insert", "remove", "clear", "add", "sort", "reverse")
)
_VIEWS = frozenset(("get", "values", "items", "setdefault", "pop"))


@dataclass
class Uses:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    # The names through which something is changed in place.
    changes: set[str] = field(default_factory=set)
    # The names that functions defined here read whenever they are called.
    captures: set[str] = field(default_factory=set)
    # The names that choose between the parts of an expression.
    tests: set[str] = field(default_factory=set)
    # The names that are declared `global` or `nonlocal`.
    outer: set[str] = field(default_factory=set)
    # The package that each imported name comes from. It is empty for a relative import.
    imports: dict[str, str] = field(default_factory=dict)
    mentions: set[Dotted] = field(default_factory=set)
    calls: list[ast.Call] = field(default_factory=list)
    checks: bool = False
    yields: bool = False


def uses_of(nodes: Iterable[ast.AST]) -> Uses:
    found = Uses()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        match node:
            case ast.Name(name, ast.Load()):
                found.reads.add(name)
                found.mentions.add((name,))
            case ast.Attribute(_, _, ast.Load()) if dotted := dotted_of(node):
                found.reads.add(dotted[0])
                found.mentions.add(dotted)
                continue
            case ast.Name(name) | ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)) | ast.arg(name):
                found.binds.add(name)
            case ast.MatchMapping(rest=str(name)) | ast.ExceptHandler(name=str(name)):
                found.binds.add(name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    package = alias.name if isinstance(node, ast.Import) else "." if node.level else node.module or ""
                    found.binds.add(name := alias.asname or alias.name.partition(".")[0])
                    found.imports[name] = package.partition(".")[0]
            case ast.Attribute(owner, _, ast.Store() | ast.Del()) | ast.Subscript(owner, _, ast.Store() | ast.Del()):
                found.changes |= roots_of(owner)
            case ast.AugAssign(ast.Name(name)):
                found.reads.add(name)
            case ast.Global(names) | ast.Nonlocal(names):
                found.outer.update(names)
            case ast.Assert() | ast.Raise():
                found.checks = True
            case ast.IfExp(test) | ast.BoolOp(_, [test, *_]):
                found.tests |= {each.id for each in ast.walk(test) if isinstance(each, ast.Name)}
            case ast.Yield() | ast.YieldFrom():
                found.yields = True
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                # A method whose result is dropped, such as `out.zero_()`, is called for what it does to its owner.
                found.changes |= roots_of(owner)
            case ast.Call(callee):
                found.calls.append(node)
                if isinstance(callee, ast.Attribute) and callee.attr in MUTATORS:
                    found.changes |= roots_of(callee.value)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                _add_definition(found, node)
                continue
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                inner = uses_of(children(node))
                own = uses_of(clause.target for clause in node.generators).binds
                _add_inner(found, inner, own)
                found.binds |= inner.binds - own
                continue
        pending += children(node)
    return found


def _add_definition(found: Uses, node: Function | ast.ClassDef | ast.Lambda) -> None:
    inner = uses_of(children(node))
    # A default, or a class's body, may read an outer name that it then binds for itself.
    early = node.body if isinstance(node, ast.ClassDef) else [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    own = inner.binds - inner.outer - uses_of(early).reads
    _add_inner(found, inner, own)
    found.captures |= inner.reads - own
    found.changes |= inner.outer
    if not isinstance(node, ast.Lambda):
        found.binds.add(node.name)


def _add_inner(found: Uses, inner: Uses, own: set[str]) -> None:
    found.reads |= inner.reads - own
    found.changes |= inner.changes - own
    found.captures |= inner.captures - own
    found.mentions |= inner.mentions
    found.tests |= inner.tests - own
    found.imports |= inner.imports
    found.calls += inner.calls


def is_outermost(module: Module, node: ast.AST) -> bool:
    """Whether it lies in no function."""
    return not any(isinstance(each, Function | ast.Lambda) for each in module.ancestors(node))


def dotted_of(node: ast.expr) -> Dotted | None:
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return (node.id, *reversed(names)) if isinstance(node, ast.Name) else None


def roots_of(node: ast.expr) -> set[str]:
    """The names whose values an expression may be, hold or be part of. Arithmetic makes something new."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner) | ast.NamedExpr(_, inner):
            return roots_of(inner)
        case ast.Call(ast.Attribute(inner, method)) if method in _VIEWS:
            return roots_of(inner)
        case ast.Call(ast.Name(), parts) | ast.Tuple(parts) | ast.List(parts) | ast.BoolOp(_, parts):
            return set().union(*map(roots_of, parts))
        case ast.Dict(_, parts):
            return set().union(*map(roots_of, parts))
        case ast.IfExp(_, chosen, otherwise):
            return roots_of(chosen) | roots_of(otherwise)
    return set()


class Groups:
    """Names, joined into groups."""

    def __init__(self) -> None:
        self._groups: dict[str, set[str]] = {}

    def join(self, names: Iterable[str]) -> None:
        groups = sorted((self._groups.setdefault(name, {name}) for name in names), key=len)
        for group in groups[:-1]:
            if group is not groups[-1]:
                groups[-1] |= group
                self._groups |= dict.fromkeys(group, groups[-1])

    def around(self, names: Iterable[str]) -> set[str]:
        return set().union(*(self._groups.get(name, {name}) for name in names))


def assignments(nodes: Iterable[ast.AST]) -> Iterable[tuple[set[str], ast.expr]]:
    """Each value that is stored, with the names that it is stored in or through."""
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        match node:
            case ast.Assign(targets, value):
                yield set().union(*map(roots_of, targets)), value
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.AugAssign(target, _, value):
                yield roots_of(target), value
            case ast.NamedExpr(target, value) | ast.For(target, value) | ast.AsyncFor(target, value):
                yield roots_of(target), value
            case ast.Call(ast.Attribute(owner, method), [*_, value]) if method in MUTATORS:
                yield roots_of(owner), value
