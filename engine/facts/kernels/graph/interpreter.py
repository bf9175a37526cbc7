"""The abstract interpreter: runs a kernel once, on symbols, and records what it does. This part follows calls."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Mapping

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ...python.binder import Bound, Signature, bind
from ...python.module import Function, Module, parameters_of
from ...python.resolver import decorators_of
from ..dialect import Dialect, ElementType, Entry
from ..numbers import terms
from . import memory_kinds, shape_kinds, tile_kinds  # noqa: F401  Each registers its kinds.
from .expressions import Frame
from .kinds import KINDS, Call, Run
from .nodes import Moment, Operation, Step, Trace, Value
from .notes import Misfit, Unbound
from .things import Choice, Helper, Imported, Method, Thing
from .values import Combined, Combiner, Load, Parameter, Type, Unfollowed, for_rules

__all__ = ["KINDS", "interpret"]

_PLAIN_COMBINERS = ("add", "mul", "min", "max", "and", "or", "xor")


def interpret(module: Module, function: Function, dialect: Dialect) -> Trace:
    run = Interpreter(dialect, Moment(Trace(), module, function, 0, (), (), ()))
    run.frame = Frame(module, {}, function=function)
    for parameter, _ in parameters_of(function):
        run.at = run.at._replace(tree=parameter)
        value = run.make(Parameter, name=parameter.arg, exact=terms.symbol(parameter.arg))
        declared, is_pointer = dialect.declared(module, parameter.annotation)
        if declared and not declared.floating and not is_pointer:
            value.dtype = ElementType(declared)
        run.frame.names[parameter.arg] = run.trace.parameters[parameter.arg] = value
        if _is_compile_time(module, parameter.annotation, dialect):
            run.trace.compile_time.add(parameter.arg)
    try:
        run.block(function.body)
    except RecursionError:
        raise UndecidedError(f"`{function.name}` is nested too deeply to follow") from None
    run.trace.returns_value = any(thing is not None for _, thing in run.frame.returns)
    _spread_doubt(run.trace)
    return run.trace


def _is_compile_time(module: Module, annotation: ast.expr | None, dialect: Dialect) -> bool:
    if annotation is None:
        return False
    # The compiler looks for the word in the annotation's text.
    text = ast.unparse(annotation)
    is_spelt = any(name.rpartition(".")[2] in text for name in dialect.compile_time)
    return is_spelt or module.name_of(annotation) in dialect.compile_time


def _spread_doubt(trace: Trace) -> None:
    """Passes each cause on to the values computed from it, also round loops, and to the terms that stand for them."""
    pending: list[Value] = [value for value in reversed(trace.values) if isinstance(value, Unfollowed)]
    users = defaultdict(list)
    for value in trace.values if pending else ():
        for source in () if isinstance(value, Load) else (*value.operands, value.update):
            users[source].append(value)
    while pending:
        value = pending.pop()
        value.stand_in.doubt = value.cause
        for user in users[value]:
            if user.cause is None:
                user.cause = value.cause
                pending.append(user)


class Interpreter(Run):
    def call(self, node: ast.Call) -> Thing:
        callee = self.evaluate(node.func)
        positional = self.spread(node.args)
        named = {keyword.arg: self.evaluate(keyword.value) for keyword in node.keywords if keyword.arg}
        if len(named) < len(node.keywords):
            return self._unfollowed(ast.unparse(node.func), "`**` in a call is not modelled", positional, named)
        return self.with_each(callee, lambda each: self._received(node, each, positional, named))

    def _received(self, node: ast.Call, callee: Thing, positional: list[Thing], named: dict[str, Thing]) -> Thing:
        earlier = len(self.trace.operations)
        result = self._call(node, callee, positional, named)
        if isinstance(callee, Method) and isinstance(callee.owner, Value):
            for operation in self.trace.operations[earlier : earlier + 1]:
                operation.receiver = callee.owner
        return result

    def _note_misfit(self, bound: Bound[Thing], missing: list[str]) -> None:
        call = self.at.tree
        is_written_out = isinstance(call, ast.Call) and not any(isinstance(each, ast.Starred) for each in call.args)
        if is_written_out and not self.frame.is_formula and (unbound := Unbound.of(bound, missing)):
            self.trace.notes.append(Misfit(self.at, unbound))

    def _call(self, node: ast.Call, callee: Thing, positional: list[Thing], named: dict[str, Thing]) -> Thing:
        match callee:
            case Helper(module, function):
                if module is self.frame.module and not decorators_of(module, function):
                    self.note("PlainCall")
                return self._inline(callee, positional, named)
            case Type() if len(positional) == 1:
                return self.cast(self.value(positional[0]), callee)
            case Value(operands=(Type(), *_)):
                # A question about a type, such as `x.dtype.is_fp16()`, was answered with the attribute.
                return callee
            case Method(entry, owner, method):
                name, positional = f".{method}", [owner, *positional]
            case Imported(name):
                entry = self.dialect.entry(name)
            case _:
                name = ast.unparse(node.func)
                cause = f": {callee.doubt}" if isinstance(callee, Value) and callee.doubt else ""
                return self._unfollowed(name, f"`{name}` cannot be followed{cause}", positional, named)
        if entry is None or entry.kind not in KINDS:
            return self._unfollowed(name, f"`{name}` is not in the pack's table of operations", positional, named)
        signature = Signature.from_params(entry.spec.get("params", []))
        bound = bind(signature, positional, named)
        # The row of a method is only a guess where its owner may be no tile.
        is_guess = isinstance(callee, Method) and isinstance(callee.owner, Value) and not callee.owner.is_tile
        if "required" in entry.spec and not is_guess:
            required = signature.names[: entry.spec["required"]]
            self._note_misfit(bound, [name for name in required if name not in bound.arguments])
        arguments = bound.arguments | bound.unknown_keywords
        if signature.rest and signature.rest not in arguments:
            arguments[signature.rest] = tuple(bound.rest)
        return self.operate(entry, arguments)

    def _unfollowed(self, name: str, why: str, positional: list[Thing], named: dict[str, Thing]) -> Value:
        things = (*positional, *named.values())
        result = self.unknown(why, *(each for item in things for each in (item if isinstance(item, tuple) else [item])))
        self.trace.operations.append(Operation(self.at, Entry(name, "unknown", {}), named, result))
        if isinstance(self.at.module.parents.get(self.at.tree), ast.Expr):
            # With no result to carry the doubt, it is there for its effect.
            self.skip(why)
        return result

    def operate(self, entry: Entry, arguments: Mapping[str, Thing]) -> Thing:
        if chosen := next((name for name, given in arguments.items() if isinstance(given, Choice)), None):
            return self.with_each(arguments[chosen], lambda option: self.operate(entry, {**arguments, chosen: option}))
        operation = Operation(self.at, entry, arguments)
        self.trace.operations.append(operation)
        outer, self.operation = self.operation, operation
        try:
            thing = KINDS[entry.kind](Call(self, operation, arguments))
        except UndecidedError as error:
            thing = self.unknown(error.unknown, *arguments.values())
        self.operation = outer
        operation.result = for_rules(thing)
        return thing

    def _inline(self, helper: Helper, positional: list[Thing], named: dict[str, Thing]) -> Thing:
        name, callers = helper.function.name, self.at.callers
        if sum(each.tree is self.at.tree for each in callers) > 1:
            return self._unfollowed(name, f"`{name}` calls itself", positional, named)
        if len(callers) >= limits.HELPER_DEPTH:
            why = f"helpers call each other more than {limits.HELPER_DEPTH} deep"
            return self._unfollowed(name, why, positional, named)
        signature = Signature.of(helper.function)
        bound = bind(signature, positional, named)
        if bound.misfit:
            if self.operation is None:
                self._note_misfit(bound, bound.missing)
            return self._unfollowed(name, f"`{name}` cannot be called so: {bound.misfit}", positional, named)
        unfilled = (each for each in signature.defaults.items() if each[0] not in bound.arguments)
        frame = Frame(helper.module, {**bound.arguments}, depth=len(self.at.loops), function=helper.function)
        frame.names |= {parameter: self.in_module(helper.module, default) for parameter, default in unfilled}
        if signature.rest:
            frame.names[signature.rest] = tuple(bound.rest)
        outer, at = self.frame, self.at
        frame.caller = outer
        is_python = at.is_python or not self.dialect.marks(helper.module, helper.function)
        self.frame, self.at = frame, at._replace(module=helper.module, callers=(*callers, at), is_python=is_python)
        self.block(helper.function.body)
        self.frame, self.at = outer, at._replace(time=self.at.time)
        if len(frame.returns) < 2:
            return frame.returns[0][1] if frame.returns else None
        return self.first_that_holds([(self.all_of(guards[len(at.guards) :]), each) for guards, each in frame.returns])

    def formula(self, text: str, arguments: Mapping[str, Thing]) -> Thing:
        frame, self.frame = self.frame, Frame(self.frame.module, {**arguments}, is_formula=True)
        result = self.evaluate(ast.parse(text, mode="eval").body)
        self.frame = frame
        return result

    def combiner(self, function: Thing, parts: int) -> tuple[str, Combiner | None]:
        """The plain function that a combiner applies to each part, or `custom`; and its graph, if it has one."""
        if isinstance(function, Imported) and (entry := self.dialect.entry(function.dotted)):
            return (name if (name := entry.spec.get("function")) in _PLAIN_COMBINERS else "custom"), None
        if not isinstance(function, Helper):
            return "custom", None
        with self.writing_to([]):
            left, right = (tuple(self.make(Combined, dtype=self.single) for _ in range(parts)) for _ in range(2))
        body: list[Step] = []
        with self.writing_to(body):
            result = self._inline(function, [*left, *right], {})
            results = tuple(map(self.value, result if isinstance(result, tuple) else (result,)))
        if len(results) != parts:
            raise UndecidedError(self.doubt(f"`{function.function.name}` does not return a value for each input"))
        functions = {_plain_function(each, {*pair}) for each, *pair in zip(results, left, right, strict=True)}
        plain = "custom" if "custom" in functions else functions.pop() if len(functions) == 1 else "several"
        return plain, Combiner(left, right, body, results)


def _plain_function(result: Value, pair: set[Value]) -> str:
    return str(result.function) if result.function in _PLAIN_COMBINERS and set(result.operands) == pair else "custom"
