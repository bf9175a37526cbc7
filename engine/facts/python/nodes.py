"""The facts that a node of Python source offers to rules."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File
from ...source.languages import Support
from ...source.nodes import Node
from . import flow
from .module import Function, Module, module_of, parameters_of, start_of, syntax_error


def node_for(module: Module, tree: ast.AST) -> PythonNode:
    node = PythonNode(module.file, *module.span(tree))
    node.__dict__["tree"] = tree
    return node


@fact_type
class PythonNode(Node):
    """A node of Python source. A fact that does not fit the kind of node is none, or an empty list."""

    @cached_property
    def module(self) -> Module:
        return module_of(self.file)

    @cached_property
    def tree(self) -> ast.AST | None:
        """The same node in Python's own tree, if it has one."""
        syntax = self.syntax
        if syntax.type == "module":
            return self.module.tree
        while syntax.type in ("parenthesized_expression", "decorator", "decorated_definition"):
            syntax = [child for child in syntax.named_children if child.type != "comment"][-1]
        if exact := self.module.by_span.get((syntax.start_byte, syntax.end_byte)):
            return exact
        # The two parsers disagree on where a block ends, and on what a parameter includes.
        if syntax.type.endswith(("_statement", "_definition", "_parameter")):
            spans = self.module.by_span.items()
            kinds = (ast.stmt, ast.arg)
            return next(
                (each for span, each in spans if span[0] == syntax.start_byte and isinstance(each, kinds)), None
            )
        return None

    def _wrap(self, tree: ast.AST | None) -> PythonNode | None:
        return node_for(self.module, tree) if tree else None

    def _wrap_all(self, trees: Any) -> list[PythonNode]:
        return [node_for(self.module, tree) for tree in trees]

    @cached_property
    def _around(self) -> list[ast.AST]:
        """This node and those that hold it, innermost first."""
        node: Node | None = self
        while isinstance(node, PythonNode) and node.tree is None:
            node = node.parent
        tree = node.tree if isinstance(node, PythonNode) else None
        return [tree, *self.module.ancestors(tree)] if tree else []

    @fact
    def callee(self) -> str | None:
        """For a call: the dotted name of what is called, after imports and rebinding; or else its spelling."""
        return self.module.name_of(self.tree.func) if isinstance(self.tree, ast.Call) else None

    @fact
    def resolved(self) -> str | None:
        """For a name, an attribute or a decorator: the dotted name that it refers to, or else its spelling."""
        return self.module.name_of(self.tree) if isinstance(self.tree, ast.Name | ast.Attribute) else self.callee

    @fact
    def name(self) -> str | None:
        """The name of a function, class, parameter, keyword or variable; the last part of an attribute or a callee."""
        tree = self.tree.func if isinstance(self.tree, ast.Call) else self.tree
        return next((getattr(tree, key) for key in ("name", "id", "attr", "arg") if hasattr(tree, key)), None)

    @fact
    def receiver(self) -> PythonNode | None:
        """What a method is called on, or an attribute is read from."""
        tree = self.tree.func if isinstance(self.tree, ast.Call) else self.tree
        return self._wrap(tree.value) if isinstance(tree, ast.Attribute) else None

    @fact
    def args(self) -> list[PythonNode]:
        """A call's positional arguments."""
        return self._wrap_all(self.tree.args if isinstance(self.tree, ast.Call) else ())

    @fact
    def keywords(self) -> list[PythonNode]:
        """A call's keyword arguments. Each has a `name` and a `value`."""
        return self._wrap_all(self.tree.keywords if isinstance(self.tree, ast.Call) else ())

    @fact_method
    def arg(self, name: str | int, position: int | None = None) -> PythonNode | None:
        """A call's argument by name or position, however it was passed. The names come from the function, if it is
        in this file, or from the pack's `operations` table; otherwise give the `position` too."""
        if not isinstance(self.tree, ast.Call):
            return None
        if position is not None:
            parameters = [*[""] * position, str(name)]
        elif isinstance(helper := self.module.definition(self.tree.func), Function):
            parameters = [parameter.arg for parameter, _ in parameters_of(helper)]
        else:
            parameters = self.file.target.pack.tables.get("operations", {}).get(self.callee, {}).get("params")
        found = flow.argument_for(self.tree, name, parameters or [])
        if found is None:
            if any(isinstance(each, ast.Starred) for each in self.tree.args) or not all(k.name for k in self.keywords):
                raise UndecidedError(f"`{name}` may be among the unpacked arguments of `{self.callee}`")
            if parameters is None and isinstance(name, str) and self.tree.args:
                advice = f'give its position, as in `arg("{name}", 0)`'
                raise UndecidedError(f"the parameters of `{self.callee}` are not known; to find `{name}`, {advice}")
        return self._wrap(found)

    @fact
    def value(self) -> Any:
        """The constant that an expression or keyword has, through names with one binding; otherwise unknown."""
        try:
            return flow.constant(self.module, self.tree) if self.tree else None
        except (flow.NotConstantError, RecursionError):
            raise UndecidedError(f"`{' '.join(self.text.split())[:60]}` is not a constant") from None

    @fact
    def elements(self) -> list[PythonNode]:
        """The items of a list, tuple or set, also through a name with one binding."""
        tree = self.tree
        if isinstance(tree, ast.Name) and len(bindings := self.module.reaching(tree)) == 1:
            tree = bindings[0].value
        return self._wrap_all(tree.elts if isinstance(tree, ast.List | ast.Tuple | ast.Set) else ())

    @fact
    def definitions(self) -> list[PythonNode]:
        """For a name: the statements and parameters whose value it may hold here."""
        bindings = self.module.reaching(self.tree) if isinstance(self.tree, ast.Name) else []
        return self._wrap_all(each.site if hasattr(each.site, "lineno") else each.source for each in bindings)

    @fact
    def origins(self) -> list[PythonNode]:
        """Every expression and parameter that flows into this one, through locals, loops and same-file helpers."""
        return self._wrap_all(flow.origins(self.module, self.tree) if self.tree else ())

    @fact_method
    def derives_from(self, names: Any) -> bool:
        """Whether a call, an imported name or a parameter with one of these names is among its `origins`."""
        wanted = [names] if isinstance(names, str) else names
        return any((each.name if isinstance(each.tree, ast.arg) else each.resolved) in wanted for each in self.origins)

    @fact
    def function(self) -> PythonNode | None:
        """The function that holds it."""
        return self._wrap(
            next((each for each in self._around if isinstance(each, Function) and each is not self.tree), None)
        )

    @fact
    def loops(self) -> list[PythonNode]:
        """The loops that hold it within its function, innermost first."""
        found = []
        for inner, outer in zip(self._around, self._around[1:], strict=False):
            if isinstance(outer, Function):
                break
            if isinstance(outer, ast.While) or (isinstance(outer, ast.For | ast.AsyncFor) and inner in outer.body):
                found.append(outer)
        return self._wrap_all(found)

    @fact
    def statement(self) -> PythonNode | None:
        """The innermost statement that holds it."""
        return self._wrap(next((each for each in self._around if isinstance(each, ast.stmt)), None))

    @fact
    def comments(self) -> list[Node]:
        """The comments on its statement's lines, and those stacked directly above."""
        lines = self.statement_lines()
        return [comment for comment in self.file.comments if comment.line in lines]

    def statement_lines(self) -> range:
        statement = next((each for each in self._around if isinstance(each, ast.stmt)), None)
        if statement is None or self.text.startswith("#"):
            return super().statement_lines()
        first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        last = statement.end_lineno or first
        if body := getattr(statement, "body", None):
            last = min(each.lineno for each in (body[0], *getattr(body[0], "decorator_list", ()))) - 1
            while last > statement.lineno and self.file.line_text(last).lstrip()[:1] in ("#", ""):
                last -= 1
        while self.file.line_text(first - 1).lstrip().startswith("#"):
            first -= 1
        return range(first, max(last, statement.lineno) + 1)

    @fact
    def decorators(self) -> list[PythonNode]:
        """A function's or class's decorators. Each has a `resolved` name."""
        return self._wrap_all(getattr(self.tree, "decorator_list", ()))

    @fact
    def parameters(self) -> list[PythonNode]:
        """A function's named parameters."""
        return self._wrap_all(each for each, _ in parameters_of(self.tree)) if isinstance(self.tree, Function) else []

    @fact
    def annotation(self) -> PythonNode | None:
        """The annotation of a parameter or an assignment."""
        return self._wrap(getattr(self.tree, "annotation", None))

    @fact
    def definition(self) -> PythonNode | None:
        """The function or class of this file that a call or a name refers to."""
        tree = self.tree.func if isinstance(self.tree, ast.Call) else self.tree
        return self._wrap(self.module.definition(tree)) if isinstance(tree, ast.expr) else None

    @fact
    def calls(self) -> list[PythonNode]:
        """Every call inside it, in order."""
        inside = self.module.parents if self.tree is self.module.tree else ast.walk(self.tree) if self.tree else ()
        found = [each for each in inside if isinstance(each, ast.Call)]
        return self._wrap_all(sorted(found, key=start_of))


@function
def calls(file: File | None) -> list[PythonNode]:
    """Every call in a Python file, in order."""
    return file.derived(_all_calls) if file else []


def _all_calls(file: File) -> list[PythonNode]:
    return node_for(module_of(file), module_of(file).tree).calls


@function
def functions(file: File | None) -> list[PythonNode]:
    """Every function and method that a Python file defines, in order."""
    if file is None:
        return []
    module = module_of(file)
    return [
        node_for(module, each) for each in sorted((n for n in module.parents if isinstance(n, Function)), key=start_of)
    ]


SUPPORT = Support(PythonNode, syntax_error=syntax_error)
