"""What each part of a kernel is for, as far as the mutator needs to know.

It uses nothing of rulecheck, so that the mutants do not share the engine's blind spots.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

DESCRIPTOR = "make_tensor_descriptor"
DESCRIPTOR_FIELDS = ("base", "shape", "strides", "block_shape")
# Which of a method's arguments are offsets.
OFFSETS = {"load": slice(1), "store": slice(1), "gather": slice(2), "scatter": slice(1, 3)}
# Whatever is computed from a call of one of these is of its sort. An earlier sort wins.
SORTS = {"tile": {"load", "gather", "zeros", "full"}, "descriptor": {DESCRIPTOR}, "lanes": {"arange"}}


def called(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return None


def targets(node: ast.AST) -> list[str]:
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
        case ast.For(target=ast.Name(id=name)):
            return [name]
    return []


class Purposes:
    def __init__(self, source: str) -> None:
        self.lines = source.splitlines(keepends=True)
        tree = ast.parse(source)
        self._parent = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        functions = [each for each in tree.body if isinstance(each, ast.FunctionDef)]
        self._function = {
            node: function
            for function in functions
            for statement in function.body
            for node in ast.walk(statement)
            if isinstance(node, ast.expr | ast.stmt)
        }
        self.nodes = sorted(self._function, key=lambda node: (node.lineno, node.col_offset))
        self._sorts = {function: self._sorts_in(function) for function in functions}

    def kind(self, node: ast.expr | ast.stmt) -> str:
        """addressing, coverage, mask, state or value: by where the node stands, not by what an edit of it does."""
        if self.field(node):
            return "addressing"
        statement = next(each for each in self._outwards(node) if isinstance(each, ast.stmt))
        if isinstance(statement, ast.For | ast.If | ast.While):
            return "coverage"
        sorts = {self._sorts[self._function[node]][name] for name in targets(statement)}
        if isinstance(statement, ast.Return) or (sorts == {"index"} and not self._is_carried(statement)):
            return self._kind_of_first_use(statement)
        value = getattr(statement, "value", None) or statement
        is_compared = any(isinstance(each, ast.Compare) for each in self._outwards(node))
        nearby = [value] if node is statement else [node, self._parent[node]]
        if any(called(each) == "where" for each in nearby) or is_compared:
            return "mask"
        if self._is_carried(statement) or called(value) in ("zeros", "full"):
            return "state"
        if isinstance(node, ast.Expr):
            return "coverage"
        return "value" if sorts <= {"tile"} else self._kind_of_first_use(statement)

    def lookalikes(self, name: ast.Name) -> list[str]:
        """The other names of its sort that are bound where it stands."""
        sorts = self._sorts[self._function[name]]
        return sorted(each for each in self._bound_at(name) - {name.id} if sorts[each] == sorts.get(name.id))

    def is_bound_or_offset(self, node: ast.expr) -> bool:
        owner = self._parent[node]
        if isinstance(owner, ast.Call) and called(owner) in ("range", "static_range"):
            return node in owner.args[:2]
        return isinstance(owner, ast.List | ast.Tuple) and self.field(node) in ("shape", "offsets")

    def is_update(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Assign | ast.AugAssign):
            return False
        return self._bound_at(node).issuperset(targets(node))

    def _kind_of_first_use(self, statement: ast.stmt) -> str:
        """An index serves whatever first uses it, and a helper's result whatever first calls the helper."""
        function, names = self._function[statement], targets(statement)
        if isinstance(statement, ast.Return):
            uses = [each for each in self.nodes if called(each) == function.name]
        else:
            uses = [each for each in self._within(function) if isinstance(each, ast.Name) and each.id in names]
        return next((self.kind(each) for each in uses if each.lineno > (statement.end_lineno or 0)), "value")

    def _is_carried(self, statement: ast.stmt) -> bool:
        """Whether it rebinds a name from before its loop."""
        loop = next((each for each in self._outwards(statement) if isinstance(each, ast.For | ast.While)), None)
        return loop is not None and not self._bound_at(loop).isdisjoint(targets(statement))

    def field(self, node: ast.AST) -> str | None:
        """The part of a descriptor or of an access that holds the node."""
        for part in self._outwards(node):
            call = self._parent[part]
            if isinstance(part, ast.keyword) and called(call) == DESCRIPTOR:
                return part.arg
            if not isinstance(call, ast.Call):
                continue
            if called(call) == DESCRIPTOR:
                return next(
                    (name for name, each in zip(DESCRIPTOR_FIELDS, call.args, strict=False) if each is part), None
                )
            if called(call) in OFFSETS and part is call.func:
                return "descriptor"
            if part in call.args[OFFSETS.get(called(call) or "", slice(0))]:
                return "offsets"
        return None

    def _sorts_in(self, function: ast.FunctionDef) -> dict[str, str]:
        nodes = self._within(function)
        sorts = {}
        for parameter in function.args.args:
            fields = {self.field(each) for each in nodes if isinstance(each, ast.Name) and each.id == parameter.arg}
            sort = "pointer" if fields - {None} == {"base"} else "stride" if fields == {"strides"} else "number"
            sorts[parameter.arg] = "constexpr" if parameter.annotation else sort
        for statement in filter(targets, nodes):
            parts = list(ast.walk(getattr(statement, "value", None) or ast.Pass()))
            inputs = {sorts.get(each.id) for each in parts if isinstance(each, ast.Name)}
            calls = set(map(called, parts))
            sort = next((each for each, makers in SORTS.items() if each in inputs or calls & makers), "index")
            for name in targets(statement):
                sorts.setdefault(name, "descriptor" if DESCRIPTOR in calls else sort)
        return sorts

    def _bound_at(self, node: ast.expr | ast.stmt) -> set[str]:
        """As in Triton, what a loop or a branch binds ends with it."""
        names = {parameter.arg for parameter in self._function[node].args.args}
        for part in self._outwards(node):
            owner = self._parent[part]
            for block in (getattr(owner, "body", []), getattr(owner, "orelse", [])):
                if isinstance(part, ast.stmt) and part in block:
                    earlier = [each for each in block[: block.index(part)] if not isinstance(each, ast.For)]
                    names.update(*map(targets, [owner, *earlier]))
        return names

    def _within(self, function: ast.FunctionDef) -> list[ast.expr | ast.stmt]:
        return [node for node in self.nodes if self._function[node] is function]

    def _outwards(self, node: ast.AST) -> Iterator[ast.AST]:
        while not isinstance(node, ast.FunctionDef):
            yield node
            node = self._parent[node]
