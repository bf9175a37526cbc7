"""Searches the paths through a Python function, by running its statements on sets of states."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ..control import Turn
from . import resolver
from .binder import Signature, bind_call
from .module import Function, Module, children, within_scope
from .truths import Known, emptiness, forgetting, given_constant, plain_test, remembered_tests

Jump = Literal["break", "continue", "return", "raise"]

_NEVER_RETURN = ("sys.exit", "os._exit", "os.abort", "exit", "quit")
_MAY_RAISE = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.Await, ast.Yield, ast.Import, ast.ImportFrom)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class State(NamedTuple):
    # Whether the path has passed one of `after`, and nothing to avoid since.
    is_open: bool
    known: Known = frozenset()


class Witness(NamedTuple):
    """One way to reach a state."""

    turns: tuple[Turn, ...] = ()
    start: ast.AST | None = None
    end: ast.AST | None = None


States = dict[State, Witness]


def _simpler(one: Witness, other: Witness) -> Witness:
    if one.turns and other.turns == (*one.turns[:-1], one.turns[-1]._replace(holds=not one.turns[-1].holds)):
        # Both sides of a test lead here, so it does not matter.
        return one._replace(turns=one.turns[:-1]) if one[1:] == other[1:] else one
    return other if len(other.turns) < len(one.turns) else one


def _joined(*groups: States) -> States:
    joined: States = {}
    for group in groups:
        for state, witness in group.items():
            joined[state] = _simpler(joined[state], witness) if state in joined else witness
    return joined


def _turning(states: States, turn: Turn) -> States:
    return {state: witness._replace(turns=(*witness.turns, turn)) for state, witness in states.items()}


def _knowing(states: States, changed: ast.AST, gained: Known = frozenset()) -> States:
    renewed = ({each._replace(known=forgetting(each.known, changed) | gained): way} for each, way in states.items())
    return _joined(*renewed)


class Search:
    """`after` and `to` are None where the path starts with the function, or ends with it."""

    def __init__(
        self,
        after: Collection[ast.AST] | None,
        to: Collection[ast.AST] | None,
        avoiding: Collection[ast.AST],
        modules: Collection[Module],
    ) -> None:
        self.after, self.to, self.avoiding = after, to, avoiding
        self.remembered = cache(remembered_tests)
        # The files that hold any of them. A helper elsewhere is not entered.
        self.modules = modules
        self.arrivals: list[Witness] = []
        self.entered: set[ast.AST] = set()
        self.running: list[ast.AST] = []
        self.summaries: dict[tuple[ast.AST, State], tuple[States, States]] = {}
        self.steps = 0

    def through(self, module: Module, scope: Function | ast.Module) -> Witness | None:
        ends, _ = Run(self, module, scope).whole({State(self.after is None): Witness()})
        found = self.arrivals if self.to is not None else [way for state, way in ends.items() if state.is_open]
        return min(found, key=lambda way: len(way.turns), default=None)

    def passing(self, node: ast.AST, states: States) -> States:
        self.steps += len(states)
        if self.steps > limits.ANALYSIS_STEPS:
            raise UndecidedError(f"the search for a path passed the limit of {limits.ANALYSIS_STEPS:,} steps")
        if self.to and node in self.to:
            self.arrivals += [way._replace(end=node) for state, way in states.items() if state.is_open]
        if self.after and node in self.after:
            return _joined(*({each._replace(is_open=True): way._replace(start=node)} for each, way in states.items()))
        if node in self.avoiding:
            closed = ({each._replace(is_open=False): way._replace(start=None)} for each, way in states.items())
            return _joined(*closed) if self.after else {}
        return states


class Run:
    """One function's statements. Each method takes the states before a node, and gives those after it."""

    def __init__(self, search: Search, module: Module, scope: Function | ast.Module) -> None:
        self.search, self.module, self.scope = search, module, scope
        self.remembered: Counter[str] = search.remembered(scope)
        self.jumps: dict[Jump, States] = defaultdict(dict)

    def whole(self, states: States) -> tuple[States, States]:
        """The states in which it returns, and those in which it raises."""
        self.search.entered.add(self.scope)
        self.search.running.append(self.scope)
        ends = _joined(self.block(self.scope.body, states), self.jumps["return"])
        self.search.running.pop()
        return ends, self.jumps["raise"]

    def jump(self, kind: Jump, states: States) -> States:
        self.jumps[kind] = _joined(self.jumps[kind], states)
        return {}

    @contextmanager
    def catching(self, *kinds: Jump) -> Iterator[dict[Jump, States]]:
        outer = {kind: self.jumps.pop(kind, {}) for kind in kinds}
        caught: dict[Jump, States] = {}
        yield caught
        caught.update({kind: self.jumps[kind] for kind in kinds})
        self.jumps.update(outer)

    def block(self, statements: list[ast.stmt], states: States) -> States:
        for statement in statements:
            if states:
                states = self.statement(statement, states)
        return states

    def statement(self, node: ast.stmt, states: States) -> States:
        if hasattr(node, "body") or isinstance(node, ast.Match):
            return self._compound(node, self.search.passing(node, states))
        match node:
            case ast.Assert(test):
                states, failing = self.test(test, states)
                self.jump("raise", failing)
                return self.search.passing(node, states)
            case ast.Assign(targets, value):
                parts: list[ast.AST] = [value, *targets]
            case _:
                parts = children(node)
        states = self._finish(node, self.parts(parts, states))
        match node:
            case ast.Return():
                return self.jump("return", {state: way._replace(end=node) for state, way in states.items()})
            case ast.Raise():
                return self.jump("raise", states)
            case ast.Break() | ast.Continue():
                return self.jump("break" if isinstance(node, ast.Break) else "continue", states)
            case ast.Assign([target], ast.Constant(held)) | ast.AnnAssign(target, _, ast.Constant(held)):
                gained = given_constant(ast.unparse(target), held, self.remembered)
                return _knowing(states, target, gained)
        return states

    def _compound(self, node: ast.stmt, states: States) -> States:
        match node:
            case ast.If(test, body, orelse):
                holding, failing = self.test(test, states)
                return _joined(self.block(body, holding), self.block(orelse, failing))
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._loop(node, states)
            case ast.Try() | ast.TryStar():
                return self._finally(node, states)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                states = self.parts(list(items), states)
                if not any(self._calls(each.context_expr, ("contextlib.suppress",)) for each in items):
                    return self.block(body, states)
                with self.catching("raise") as caught:
                    states = self.block(body, states)
                self.jump("raise", caught["raise"])
                return _joined(states, _turning(caught["raise"], Turn("except", True)))
            case ast.Match(subject, cases):
                return self._match(cases, self.expression(subject, states))
        return states

    def _match(self, cases: list[ast.match_case], states: States) -> States:
        ends: States = {}
        for case in cases:
            turn = Turn(f"case {ast.unparse(case.pattern)}", True)
            is_sure = isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None
            taken, states = _turning(states, turn), {} if is_sure else _turning(states, turn._replace(holds=False))
            if case.guard:
                taken, refused = self.test(case.guard, taken)
                states = _joined(states, refused)
            ends = _joined(ends, self.block(case.body, taken))
        return _joined(ends, states)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, states: States) -> States:
        done: States = {}
        if not isinstance(node, ast.While):
            states, done = self._split(node.iter, self.expression(node.iter, states), emptiness(self.module, node.iter))
        seen: set[State] = set()
        with self.catching("break") as broken:
            while states := {state: way for state, way in states.items() if state not in seen}:
                seen.update(states)
                if isinstance(node, ast.While):
                    states, failing = self.test(node.test, states)
                    done = _joined(done, failing)
                else:
                    states = self.expression(node.target, states)
                with self.catching("continue") as continued:
                    states = self.block(node.body, states)
                states = _joined(states, continued["continue"])
                done = done if isinstance(node, ast.While) else _joined(states, done)
        return _joined(self.block(node.orelse, done), broken["break"])

    def _finally(self, node: ast.Try | ast.TryStar, states: States) -> States:
        with self.catching("break", "continue", "return", "raise") as leaving:
            states = self._try(node, states)
        for kind, group in leaving.items():
            self.jump(kind, self.block(node.finalbody, group))
        return self.block(node.finalbody, states)

    def _try(self, node: ast.Try | ast.TryStar, states: States) -> States:
        with self.catching("raise") as caught:
            states = self.block(node.body, states)
        ends = self.block(node.orelse, states)
        kinds = [ast.unparse(each.type) if each.type else "" for each in node.handlers]
        for handler, kind in zip(node.handlers, kinds, strict=True):
            raised = _turning(caught["raise"], Turn(f"except {kind}".strip(), True))
            ends = _joined(ends, self.block(handler.body, self.search.passing(handler, raised)))
        if not {"", "Exception", "BaseException"} & {*kinds}:
            self.jump("raise", caught["raise"])
        return ends

    def test(self, node: ast.expr, states: States) -> tuple[States, States]:
        """The states in which it holds, and those in which it does not."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                failing, holding = self.test(operand, states)
            case ast.BoolOp(operator, operands):
                is_and = isinstance(operator, ast.And)
                stopped: list[States] = []
                for operand in operands:
                    holding, failing = self.test(operand, states)
                    states, stops = (holding, failing) if is_and else (failing, holding)
                    stopped.append(stops)
                holding, failing = (states, _joined(*stopped)) if is_and else (_joined(*stopped), states)
            case _:
                is_false = not node.value if isinstance(node, ast.Constant) else None
                return self._split(node, self.expression(node, states), is_false)
        return self.search.passing(node, holding), self.search.passing(node, failing)

    def _split(self, node: ast.expr, states: States, is_false: bool | None) -> tuple[States, States]:
        if is_false is not None:
            return ({}, states) if is_false else (states, {})
        key, is_same = plain_test(node)
        sides = []
        for holds in (True, False):
            gained = frozenset([(key, holds == is_same)] if self.remembered[key] > 1 else [])
            possible = (each for each in states.items() if (key, holds != is_same) not in each[0].known)
            side = _joined(*({state._replace(known=state.known | gained): way} for state, way in possible))
            sides.append(_turning(side, Turn(ast.unparse(node), holds)))
        return sides[0], sides[1]

    def parts(self, nodes: list[ast.AST], states: States) -> States:
        for node in nodes:
            states = self.expression(node, states)
        return states

    def expression(self, node: ast.AST, states: States) -> States:
        match node:
            case ast.BoolOp():
                return _joined(*self.test(node, states))
            case ast.IfExp(test, body, orelse):
                holding, failing = self.test(test, states)
                states = _joined(self.expression(body, holding), self.expression(orelse, failing))
            case _ if isinstance(node, _COMPREHENSIONS):
                results = [each for each in children(node) if not isinstance(each, ast.comprehension)]
                states = self._comprehension(node.generators, results, states)
            case ast.NamedExpr(target, value):
                states = self.parts([value, target], states)
            case _ if not isinstance(node, ast.Lambda):
                states = self.parts(children(node), states)
        return self._finish(node, states)

    def _comprehension(self, clauses: list[ast.comprehension], results: list[ast.AST], states: States) -> States:
        if not clauses:
            return self.parts(results, states)
        source = clauses[0].iter
        states, done = self._split(source, self.expression(source, states), emptiness(self.module, source))
        # A second round shows what may follow what.
        for _ in range(2):
            states = self.expression(clauses[0].target, states)
            refused: States = {}
            for condition in clauses[0].ifs:
                states, failing = self.test(condition, states)
                refused = _joined(refused, failing)
            states = _joined(self._comprehension(clauses[1:], results, states), refused)
            done = _joined(states, done)
        return done

    def _finish(self, node: ast.AST, states: States) -> States:
        """The node's own effect, once its parts have run. What raises has not happened, though it was reached."""
        if isinstance(node, _MAY_RAISE):
            self.jump("raise", states)
        if isinstance(node, ast.Call):
            if self.search.to and node in self.search.to:
                self.search.passing(node, states)
            if helper := self._helper(node):
                states = self._inside(node, *helper, states)
        states = self.search.passing(node, states)
        if any(state.known for state in states):
            states = _knowing(states, node)
        return self.jump("raise", states) if self._calls(node, _NEVER_RETURN) else states

    def _calls(self, node: ast.AST, names: Collection[str]) -> bool:
        if not isinstance(node, ast.Call) or self.module.definition(node.func):
            return False
        return all(name in names for name in resolver.written_names(self.module, node.func))

    def _helper(self, call: ast.Call) -> tuple[Module, Function] | None:
        module = self.module
        found: ast.AST | None = module.definition(call.func)
        match call.func, module.parents.get(self.scope):
            case ast.Attribute(ast.Name("self" | "cls"), name), ast.ClassDef() as owner:
                found = next((each.site for each in module.final(owner, name)), None)
            case _ if found is None and any(each is not module for each in self.search.modules):
                if isinstance(resolved := resolver.resolve(module, call.func), resolver.Definition):
                    module, found = resolved.module, resolved.node
        if not isinstance(found, Function) or found in self.search.running:
            return None
        is_awaited = isinstance(self.module.parents[call], ast.Await)
        is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in within_scope(found))
        return None if is_generator or is_awaited != isinstance(found, ast.AsyncFunctionDef) else (module, found)

    def _inside(self, call: ast.Call, module: Module, helper: Function, states: States) -> States:
        search = self.search
        constants = _constant_arguments(call, helper, isinstance(module.parents[helper], ast.ClassDef))
        # One test of a parameter is worth knowing for, where the call settles it.
        tested = search.remembered(helper) + search.remembered(helper)
        known = frozenset(each for name, value in constants.items() for each in given_constant(name, value, tested))
        returned: States = {}
        for state, way in states.items():
            entry = State(state.is_open, known)
            earlier = len(search.arrivals)
            if (helper, entry) not in search.summaries:
                search.summaries[helper, entry] = Run(search, module, helper).whole({entry: Witness()})
            search.arrivals[earlier:] = [_continued(way, each) for each in search.arrivals[earlier:]]
            ends, raised = (_back_in_caller(state, way, group) for group in search.summaries[helper, entry])
            returned = _joined(returned, ends)
            self.jump("raise", raised)
        shared = (each for each in within_scope(helper) if isinstance(each, ast.Attribute | ast.Global | ast.Nonlocal))
        for node in shared if any(state.known for state in returned) else ():
            returned = _knowing(returned, node)
        return returned


def _continued(way: Witness, inner: Witness) -> Witness:
    return Witness((*way.turns, *inner.turns), inner.start or way.start, inner.end)


def _back_in_caller(state: State, way: Witness, ends: States) -> States:
    """What the helper knew is of its own names, and where it returned is no end of the caller."""
    return _joined(
        *(
            {state._replace(is_open=end.is_open): _continued(way, own)._replace(end=way.end)}
            for end, own in ends.items()
        )
    )


def _constant_arguments(call: ast.Call, helper: Function, is_method: bool) -> dict[str, object]:
    signature = Signature.of(helper)
    if is_method and "staticmethod" not in map(ast.unparse, helper.decorator_list):
        signature = Signature(signature.positional[1:], signature.keyword_only, defaults=signature.defaults)
    bound = bind_call(signature, call)
    given = {**({} if bound.is_open else signature.defaults), **bound.arguments}
    return {name: each.value for name, each in given.items() if isinstance(each, ast.Constant)}
