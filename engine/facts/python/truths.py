"""What a path through Python remembers of the tests on it, so that it does not take `if x` and then `if not x`."""

from __future__ import annotations

import ast
import re
from collections import Counter

from . import flow
from .module import Module, within_scope

# Tests in their plain form, each with how it came out.
Known = frozenset[tuple[str, bool]]

_PLAIN_FORMS: dict[type, type[ast.cmpop]] = {
    ast.IsNot: ast.Is,
    ast.NotEq: ast.Eq,
    ast.NotIn: ast.In,
    ast.GtE: ast.Lt,
    ast.LtE: ast.Gt,
}
_PURE_FUNCTIONS = ("range", "len", "isinstance", "bool")
_MUTATORS = re.compile("append|extend|insert|add|update|pop|remove|discard|clear|setdefault")


def plain_test(node: ast.expr) -> tuple[str, bool]:
    """A test's plain form, and whether that is the same and not its opposite."""
    match node:
        case ast.Compare(left, [operator], rights) if type(operator) in _PLAIN_FORMS:
            return ast.unparse(ast.Compare(left, [_PLAIN_FORMS[type(operator)]()], rights)), False
    return ast.unparse(node), True


def _is_steady(test: ast.expr) -> bool:
    return not any(
        ast.unparse(each.func) not in _PURE_FUNCTIONS if isinstance(each, ast.Call) else isinstance(each, ast.NamedExpr)
        for each in ast.walk(test)
    )


def remembered_tests(scope: ast.AST) -> Counter[str]:
    """How often each steady test is made or settled. Only one that comes twice is worth remembering."""
    tests: list[ast.expr] = []
    settled: list[str] = []
    for node in within_scope(scope):
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test) | ast.For(_, test):
                tests.append(test)
            case ast.BoolOp():
                tests.append(node)
            case ast.Assign([target], ast.Constant()) | ast.AnnAssign(target, _, ast.Constant()):
                settled += [ast.unparse(target), f"{ast.unparse(target)} is None"]
    counts = Counter(plain_test(each)[0] for each in dict.fromkeys(_leaves(tests)) if _is_steady(each))
    return counts + Counter(each for each in settled if each in counts)


def _leaves(tests: list[ast.expr]) -> list[ast.expr]:
    """Without `not`, `and` and `or`."""
    leaves = []
    for test in tests:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                leaves += _leaves([operand])
            case ast.BoolOp(_, operands):
                leaves += _leaves(operands)
            case _:
                leaves.append(test)
    return leaves


def given_constant(name: str, value: object, remembered: Counter[str]) -> Known:
    outcomes = ((name, bool(value)), (f"{name} is None", value is None))
    return frozenset(each for each in outcomes if remembered[each[0]] > 1)


def forgetting(known: Known, node: ast.AST) -> Known:
    """Without the tests that a node may change the outcome of."""
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            changed = [ast.unparse(node)]
        case ast.Subscript(holder, ctx=ast.Store() | ast.Del()):
            changed = [ast.unparse(holder)]
        case ast.Call(ast.Attribute(holder, method)) if _MUTATORS.match(method):
            changed = [ast.unparse(holder)]
        case ast.Global(names) | ast.Nonlocal(names):
            changed = names
        case _:
            return known
    mention = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, changed))})(?!\w)")
    return frozenset(each for each in known if not mention.search(each[0]))


def emptiness(module: Module, source: ast.expr) -> bool | None:
    """Whether what a loop runs over is empty, if the source shows it."""
    match source:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return None if items and all(isinstance(each, ast.Starred) for each in items) else not items
        case ast.Call(ast.Name("range"), bounds):
            try:
                return not range(*(flow.constant(module, each) for each in bounds))
            except (flow.NotConstantError, TypeError, ValueError):
                return None
    return None
