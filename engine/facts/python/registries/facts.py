"""The facts: what flows into a call, and what fills the tables that a function reads."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError, Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ....source.codebase import Codebase
from ....source.files import File
from ....source.nodes import Span
from ....source.targets import as_words
from ...reach import Reach
from ..module import Function, Module, module_of
from ..nodes import PythonNode, node_for
from . import values
from .evaluator import Evaluator
from .feeders import Feeders, statement_words, variables_read, words_of
from .tracing import reach_of
from .values import Closure, Items, Made, Object, Table, Value


@fact_type
@dataclass(frozen=True)
class FlowedValue:
    """A value that reaches a call or a table."""

    held: Value
    evaluator: Evaluator

    @fact
    def spelling(self) -> str:
        """A constant's text, a function's name, a dotted name from outside, or that name and `()` for what it returned.
        `?` stands for any part that only a run settles."""
        return values.spelling(self.held)

    @fact
    def is_constant(self) -> bool:
        """Whether it is a text, a number, `None` or a truth value."""
        return isinstance(self.held, values.Constant)

    @fact
    def node(self) -> Span | None:
        """Where it is written."""
        origin = values.origin_of(self.held)
        return node_for(*origin) if origin else None

    @fact
    def parts(self) -> list[FlowedValue]:
        """The items of a list, the arguments of the call that made it, or the attributes of an object."""
        return [FlowedValue(each, self.evaluator) for each in values.parts_of(self.held)]

    @fact
    def reach(self) -> Reach | None:
        """What the function does that it is, wraps or holds; none if the repository defines no such function."""
        level = [(self.held.find("__call__") if isinstance(self.held, Object) else None) or self.held]
        for _ in range(3):
            if closure := next((each for each in level if isinstance(each, Closure)), None):
                return reach_of(self.evaluator, closure)
            level = [part for each in level for part in values.parts_of(each)]
        return None


@fact_type
@dataclass(eq=False)
class FlowedCall:
    """One call of something outside the repository, with the values that it is given that time."""

    name: Annotated[str, "The last part of the callee's name."]
    receiver: Annotated[FlowedValue | None, "What it is a method or a member of."]
    given: Annotated[list[FlowedValue], "Its arguments, then its keywords' values, then what it decorates."]
    node: Annotated[PythonNode, "The call."]
    keywords: dict[str, FlowedValue]

    @fact_method
    def keyword(self, names: Any) -> FlowedValue | None:
        """The value of the first of these keywords that it is given."""
        return next((self.keywords[name] for name in as_words(names) if name in self.keywords), None)


@fact_type
@dataclass(eq=False)
class FlowedEntry:
    """An entry of a dictionary."""

    key: Annotated[FlowedValue, "The key."]
    value: Annotated[FlowedValue, "The value."]


def _run(evaluator: Evaluator, feeders: Feeders) -> Unknown | None:
    """Runs the top-level statements that matter, and then the functions that matter and that nothing has called."""
    waiting: dict[Function, tuple[Module, set[str]]] = {}
    try:
        # Those found last fill the tables that those found first read.
        for module, wanted in reversed(feeders.words.items()):
            for statement, inner, outer in module.file.derived(statement_words):
                if wanted & inner or wanted & outer:
                    evaluator.run_once(module, statement)
                for node in _functions_in(statement) if wanted & inner else ():
                    if wanted & (words := inner if node is statement else words_of(*node.body)):
                        waiting[node] = module, words
        called = set().union(*(words for _, words in waiting.values()))
        roots = [node for node in waiting if node.name not in called and node not in evaluator.entered]
        # Twice, since one may fill the table that an earlier one reads.
        for node in roots * 2:
            _enter_blind(evaluator, waiting[node][0], node)
        for node, (module, _) in waiting.items():
            if node not in evaluator.entered:
                _enter_blind(evaluator, module, node)
    except UndecidedError as error:
        return error.unknown
    except RecursionError:
        return Unknown("set-up code is nested too deeply to follow")
    return None


def _functions_in(statement: ast.AST) -> Iterator[Function]:
    if isinstance(statement, Function):
        yield statement
    else:
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.stmt):
                yield from _functions_in(child)


def _enter_blind(evaluator: Evaluator, module: Module, node: Function) -> None:
    """A method is run on the instances that set-up code made, or else on a new one."""
    scope, holder = evaluator.globals_of(module), module.parents[node]
    owner = evaluator.lookup(scope, holder.name) if isinstance(holder, ast.ClassDef) else None
    if not isinstance(owner, Object) or any(ast.unparse(each) == "staticmethod" for each in node.decorator_list):
        evaluator.enter(Closure(node, scope), [], {}, blind=True)
        return
    if not owner.instances:
        evaluator.call(owner, [], {}, (module, node))
    for instance in owner.instances[:4]:
        evaluator.enter(Closure(node, scope), [instance], {}, blind=True)


@function
def python_flows(code: Codebase, files: list[File], names: Any) -> list[FlowedCall]:
    """The calls in `files` of outside functions and methods with one of the names: once for each set of values that
    decorators, tables, loops and callers anywhere in the codebase bring to them."""
    watched = as_words(names)
    evaluator, feeders = Evaluator(watched), Feeders(code)
    for module in (module_of(file) for file in files if file.is_valid()):
        for node in module.parents:
            name = node.attr if type(node) is ast.Attribute else node.id if type(node) is ast.Name else ""
            if name in watched:
                feeders.add_word(module, name)
                for loop in module.ancestors(node):
                    for variable in variables_read(module, loop.iter) if isinstance(loop, ast.For) else ():
                        feeders.add_variable(*variable)
    cause = _run(evaluator, feeders)
    real = {each.origin for each in evaluator.calls if each not in evaluator.supposed}
    kept = [each for each in evaluator.calls if each not in evaluator.supposed or each.origin not in real]
    distinct = {(each.origin, *map(values.spelling, each.given)): each for each in kept}
    return doubted((_flowed(each, evaluator) for each in distinct.values()), cause)


def _flowed(call: Made, evaluator: Evaluator) -> FlowedCall:
    receiver = FlowedValue(call.callee.owner, evaluator) if call.callee.owner else None
    given = [FlowedValue(each, evaluator) for each in call.given]
    keywords = {name: FlowedValue(each, evaluator) for name, each in call.keywords.items()}
    return FlowedCall(call.callee.name.rpartition(".")[2], receiver, given, node_for(*call.origin), keywords)


@function
def python_table_entries(code: Codebase, reader: Span) -> list[FlowedEntry]:
    """The entries, from anywhere in the codebase, of the global dictionaries that a Python function reads, itself or
    through other functions. What an outside function made from a list counts as a dictionary from each item to it."""
    if not isinstance(reader, PythonNode) or reader.tree is None:
        return []
    evaluator, feeders = code.remembered("table_filling", lambda: (Evaluator(()), Feeders(code)))
    found: dict[Value, None] = {}
    try:
        variables = variables_read(reader.module, reader.tree)
        for module, name in variables:
            if tables := _tables_in(evaluator.lookup(evaluator.globals_of(module), name)):
                feeders.add_variable(module, name)
                found |= dict.fromkeys(tables)
        cause = code.remembered(("filled", sum(map(len, feeders.words.values()))), lambda: _run(evaluator, feeders))
    except UndecidedError as error:
        cause = error.unknown
    entries = [entry for table in found if isinstance(table, Table) for entry in table.entries.items()]
    return doubted((FlowedEntry(*(FlowedValue(each, evaluator) for each in entry)) for entry in entries), cause)


def _tables_in(value: Value) -> list[Table]:
    if isinstance(value, Made) and value.given and isinstance(value.given[0], Items):
        return [Table(dict.fromkeys(value.given[0].items, value))]
    return [
        each
        for each in (value, *(values.parts_of(value) if isinstance(value, Object) else ()))
        if isinstance(each, Table)
    ]
