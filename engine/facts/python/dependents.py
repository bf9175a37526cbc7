"""What a module defines in terms of some of its code."""

from __future__ import annotations

import ast
from typing import Any

from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.files import File
from ...source.nodes import Node, span_of
from .module import Function, Module, module_of
from .nodes import node_for


@fact_type
class Global:
    """A function, a class or a variable that one statement at the top level of a Python file defines."""

    def __init__(self, module: Module, statement: ast.stmt, name: str) -> None:
        self.module, self.statement, self._name = module, statement, name

    @fact
    def name(self) -> str:
        """Its name."""
        return self._name

    @fact
    def node(self) -> Node:
        """The statement, with any decorators."""
        start = self.module.span(self.statement)[0]
        return next(each for each in node_for(self.module, self.module.tree).children if start < each.end)

    @fact
    def mentions(self) -> list[Node]:
        """Its name where it is defined, and then wherever the file reads it."""
        module = self.module
        reads = [
            node_for(module, each)
            for each in module.parents
            if isinstance(each, ast.Name) and each.id == self._name and isinstance(each.ctx, ast.Load)
            if any(binding.site is self.statement for binding in module.reaching(each))
        ]
        return [self._own_name(), *reads]

    def _own_name(self) -> Node:
        if variable := _variable_of(self.statement):
            return node_for(self.module, variable)
        name = (self.node.field("definition") or self.node).field("name")
        assert name is not None
        return name


def _variable_of(statement: ast.stmt) -> ast.Name | None:
    match statement:
        case ast.Assign([ast.Name() as variable]) | ast.AnnAssign(ast.Name() as variable):
            return variable
    return None


def _globals(file: File) -> list[Global]:
    module, found = module_of(file), []
    for statement in module.tree.body:
        if isinstance(statement, Function | ast.ClassDef):
            found.append(Global(module, statement, statement.name))
        elif variable := _variable_of(statement):
            found.append(Global(module, statement, variable.id))
    return found


@function
def dependents(file: File | None, places: list[Any]) -> list[Global]:
    """What a Python file defines that holds one of the places, or mentions another that does, and so on. In order."""
    defined = file.derived(_globals) if file else []
    pending = [span for span in map(span_of, places) if span]
    reached: set[Global] = set()
    while pending:
        place = pending.pop()
        for each in defined:
            if each not in reached and each.node.contains(place):
                reached.add(each)
                pending += each.mentions
    return [each for each in defined if each in reached]
