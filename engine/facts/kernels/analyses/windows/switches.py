"""The compile-time conditions under which a tensor is used. Where none holds, its pointer may be absent."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from ...graph.nodes import Access, Value
from ...numbers.terms import Atom, Term, negation
from .formulas import is_fixed, test_of


def condition_of(accesses: list[Access]) -> str | None:
    """In words that hold at the top of the program."""
    ways = [switches_in(each.at.guards) for each in accesses]
    shared = [guard for guard in ways[0] if all(test_of(guard) in map(test_of, way) for way in ways)]
    if shared or not all(ways):
        return _all_of(shared) or None
    firsts = {test_of(way[0]): way[0] for way in ways}
    if any(negation(test) in firsts for test in firsts):
        return None
    return " or ".join(_all_of([guard]) for guard in firsts.values())


def switches_in(guards: Iterable[Value]) -> list[Value]:
    """The compile-time guards, also those that an `and` joins to a run-time test."""
    found = []
    for guard in guards:
        if _is_switch(guard):
            found.append(guard)
        elif guard.function == "and" and isinstance(guard.at.tree, ast.BoolOp):
            # Each side has been made a truth value at the place of the `and`.
            sides = (
                each.operands[0] if each.function == "ne" and each.at.tree is guard.at.tree else each
                for each in guard.operands
            )
            found += switches_in(sides)
    return found


def _is_switch(guard: Value) -> bool:
    test = test_of(guard)
    absent = {name for atom in test.atoms if _tests_absence(atom) for name in Term.of(atom).symbols}
    return is_fixed(test) and {*test.symbols} <= guard.at.trace.compile_time | absent


def _tests_absence(atom: Atom) -> bool:
    return atom.kind == "equal" and any(each.kind == "literal" and each.evaluate({}) is None for each in atom.operands)


def holds_at_top(guard: Value) -> bool:
    test = _written(guard)
    if test.kind == "parameter":
        return True
    module, tree = test.at.module, test.at.tree
    own = module.bindings(next(module.scopes_of(tree))).keys() - test.at.trace.parameters.keys()
    names = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
    return isinstance(tree, ast.expr) and not test.at.callers and names.isdisjoint(own)


def _written(guard: Value) -> Value:
    """The test of an `if`, for the guard of either side."""
    is_other_side = guard.function == "not" and isinstance(guard.at.tree, ast.If | ast.IfExp)
    return guard.operands[0] if is_other_side else guard


def _all_of(guards: list[Value]) -> str:
    def text(guard: Value) -> str:
        test = _written(guard)
        words = str(test.name) if test.kind == "parameter" else ast.unparse(test.at.tree)
        words = f"({words})" if isinstance(test.at.tree, ast.BoolOp) and (test is not guard or guards[1:]) else words
        return words if test is guard else f"not {words}"

    return " and ".join(map(text, guards))
