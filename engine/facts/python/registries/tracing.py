"""What a Python function calls, through the helpers and wrapped functions that its closure holds."""

from __future__ import annotations

import ast
import re

from ...reach import Reach, ReachedCall, merged
from ..module import children
from ..nodes import node_for
from .evaluator import Evaluator
from .values import Closure, Partial, Value

_DEPTH = 3
_Flows = dict[str, list[ReachedCall]]


def reach_of(evaluator: Evaluator, closure: Closure) -> Reach:
    if closure.reach is None:
        reach = Reach(node_for(closure.scope.module, closure.node))
        reach.result = _Body(evaluator, reach, (closure,), True).run()
        closure.reach = reach
    return closure.reach


class _Body:
    def __init__(self, evaluator: Evaluator, reach: Reach, chain: tuple[Closure, ...], always: bool) -> None:
        self.evaluator, self.reach, self.chain, self.always = evaluator, reach, chain, always
        self.may_have_returned = False
        self.flows: _Flows = {}
        self.result: list[ReachedCall] = []

    def run(self) -> list[ReachedCall]:
        body = self.chain[-1].node.body
        self._block(body if isinstance(body, list) else [ast.Return(body)], conditional=False)
        return self.result

    def _block(self, statements: list[ast.stmt], conditional: bool) -> None:
        before = len(self.reach.calls)
        for node in statements:
            certain = self.always and not conditional
            match node:
                case ast.Raise() | ast.Assert(ast.Constant(False | 0)):
                    self.reach.throws = self.reach.throws or (certain and not self.may_have_returned)
                    return
                case ast.Return(None):
                    self.may_have_returned = True
                    self.always = self.always and len(self.reach.calls) == before
                case ast.Return(ast.expr() as value):
                    self.result = merged([self.result, self._flow(value, certain)])
                    self.may_have_returned = True
                    self.always = self.always and len(self.reach.calls) == before
                case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._store(target, self._flow(value, certain))
                case ast.Expr(value):
                    flowing = self._flow(value, certain)
                    if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                        self._store(value.func.value, flowing)
                case ast.FunctionDef(name, _, body):
                    self.flows[name] = merged(self._flow(each, False) for each in body)
                case ast.If(_, body, otherwise):
                    self._block(body, True)
                    self._block(otherwise, True)
                case ast.Try(body, handlers):
                    self._block(body, conditional)
                    for handler in handlers:
                        self._block(handler.body, True)
                case ast.For(_, _, body) | ast.While(_, body) | ast.With(_, body):
                    self._block(body, conditional)
                case ast.Match(_, cases):
                    for each in cases:
                        self._block(each.body, True)

    def _store(self, target: ast.expr, flowing: list[ReachedCall]) -> None:
        self.flows |= {each.id: flowing for each in ast.walk(target) if isinstance(each, ast.Name)}

    def _flow(self, node: ast.AST, always: bool) -> list[ReachedCall]:
        """Records the calls in an expression, and gives those that flow into its value."""
        if isinstance(node, ast.Name):
            return self.flows.get(node.id, [])
        if not isinstance(node, ast.Call):
            is_choice = isinstance(node, ast.IfExp | ast.Lambda | ast.BoolOp)
            return merged(self._flow(each, always and not is_choice) for each in children(node))
        parts = [
            self._flow(each, always)
            for each in (node.func, *node.args, *node.keywords)
            if not isinstance(each, ast.Lambda)
        ]
        given = merged(parts)
        # A function that is handed on, as to `map`, may be called with the other arguments.
        inputs = merged(
            [
                given,
                *(self._helper(each, False, given) for each in node.args if isinstance(each, ast.Name | ast.Lambda)),
            ]
        )
        args = [ast.unparse(each) for each in (*node.args, *node.keywords)]
        callee = node.func
        if isinstance(callee, ast.Attribute) and callee.attr == "default":
            callee = callee.value
        name = getattr(callee, "attr", None) or getattr(callee, "id", "")
        call = ReachedCall(name, args, re.findall(r"[A-Za-z_]\w*", " ".join(args)), always, inputs, merged(parts[:2]))
        self.reach.calls.append(call)
        return merged([inputs, [call], self._helper(node.func, always, given)])

    def _helper(self, node: ast.expr, always: bool, given: list[ReachedCall]) -> list[ReachedCall]:
        closure, root = self.chain[-1], node
        while isinstance(root, ast.Attribute):
            root = root.value
        is_outer = isinstance(root, ast.Name) and root.id not in closure.scope.module.bindings(closure.node)
        if len(self.chain) > _DEPTH or not (is_outer or isinstance(node, ast.Lambda)):
            return []
        helper: Value = self.evaluator.value(node, closure.scope)
        while isinstance(helper, Partial):
            helper = helper.callee
        if not isinstance(helper, Closure) or helper in self.chain:
            return []
        body = _Body(self.evaluator, self.reach, (*self.chain, helper), always)
        body.flows = {each.arg: given for each in helper.node.args.args[:1]}
        return body.run()
