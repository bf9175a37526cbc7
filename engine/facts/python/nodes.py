"""The facts that a node of Python source offers to rules."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import Any

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.values import UndecidedError, doubt_of, doubted, takes_incomplete
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File
from ...source.languages import Support
from ...source.nodes import Node
from ..control import ControlPath, places, settled, spelt
from . import flow, resolver
from .binder import Signature, bind_call, positional_arguments, row_signature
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
        return doubted((node_for(self.module, tree) for tree in trees), trees)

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
        in the repository, or from the pack's `operations` table; otherwise give the `position` too."""
        if not isinstance(self.tree, ast.Call):
            return None
        signature = self.signature(self.tree) if position is None else Signature((*[""] * position, str(name)))
        bound = bind_call(signature or Signature(), self.tree)
        if isinstance(name, int):
            if 0 <= name < len(given := positional_arguments(self.tree)):
                return self._wrap(given[name])
            found = (
                bound.arguments.get(signature.names[name]) if signature and 0 <= name < len(signature.names) else None
            )
        else:
            found = {**bound.unknown_keywords, **bound.rest_named, **bound.arguments}.get(name)
        if found is None and bound.is_open:
            raise UndecidedError(f"`{name}` may be among the unpacked arguments of `{self.callee}`")
        if found is None and signature is None and isinstance(name, str) and self.tree.args:
            advice = f'give its position, as in `arg("{name}", 0)`'
            raise UndecidedError(f"the parameters of `{self.callee}` are not known; to find `{name}`, {advice}")
        return self._wrap(found)

    def signature(self, call: ast.Call) -> Signature | None:
        """None if it is not known. An argument that is passed by keyword can still be found."""
        if isinstance(helper := self.module.definition(call.func), Function):
            return Signature.of(helper)
        operations = self.file.target.pack.tables.get("operations", {})
        rows = [row_signature(operations, name) for name in resolver.names_of(self.module, call.func)]
        if rows[0] is not None:
            return rows[0] if rows.count(rows[0]) == len(rows) else None
        match resolver.resolve(self.module, call.func):
            case resolver.Definition(owner, ast.FunctionDef() | ast.AsyncFunctionDef() as function):
                return None if isinstance(owner.parents[function], ast.ClassDef) else Signature.of(function)
        return None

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
        origins = flow.origins(self.module, self.tree) if self.tree else ()
        if any(name in wanted for each in origins for name in _possible_names(self.module, each)):
            return True
        if (doubt := doubt_of(origins, names)) is not None:
            raise UndecidedError(doubt)
        return False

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
        found = resolver.local_definitions(self.module, tree) if isinstance(tree, ast.expr) else []
        if len(found) > 1:
            raise UndecidedError(f"`{self.name}` is defined on line {found[-1].lineno} and on line {found[0].lineno}")
        return self._wrap(found[0]) if found else None

    @fact
    def calls(self) -> list[PythonNode]:
        """Every call inside it, in order."""
        inside = self.module.parents if self.tree is self.module.tree else ast.walk(self.tree) if self.tree else ()
        found = [each for each in inside if isinstance(each, ast.Call)]
        return self._wrap_all(sorted(found, key=start_of))

    @fact_method
    @takes_incomplete
    def find_path(self, after: Any = None, to: Any = None, avoiding: Any = None) -> ControlPath | None:
        """For a function or a module: a path from its start, or from `after`, to where it returns, or to `to`, that
        runs nothing of `avoiding`. Each is a node or a list of them. None if there is no such path."""
        from .paths import Search

        if not isinstance(self.tree, Function | ast.Module):
            raise EvaluationError(f"`find_path` searches a function or a module, and this is a `{self.kind}`")
        groups = [places(each, PythonNode, "nodes of Python") for each in (after, to, avoiding)]
        starts, ends, avoided = ({each._around[0]: each for each in group if each._around} for group in groups)
        modules = {each.module for group in groups for each in group}
        search = Search(None if after is None else starts, None if to is None else ends, avoided, modules)
        try:
            way = search.through(self.module, self.tree)
        except RecursionError:
            raise UndecidedError(f"`{self.name}` is nested too deeply to follow") from None
        if way is None:
            for node in filter(self.contains, (*starts.values(), *ends.values())):
                if next(self.module.scopes_of(node._around[0]), None) not in search.entered:
                    raise UndecidedError(f"it is not known when line {node.line} runs")
            return settled(None, after, to, avoiding)
        end = ends.get(way.end or self.tree) or self._wrap(way.end) or self
        return settled(
            ControlPath(end, starts[way.start] if way.start else None, spelt(way.turns)), after, to, avoiding
        )


def _possible_names(module: Module, tree: ast.AST) -> list[str]:
    match tree:
        case ast.arg(name):
            return [name]
        case ast.Call(named) | (ast.Name() | ast.Attribute() as named):
            return resolver.names_of(module, named)
    return []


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
