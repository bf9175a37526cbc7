"""The abstract interpreter: runs a tile program once, on symbols, and records what it does."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ...python.module import Function, Module, parameters_of
from ..dialect import Dialect, ElementType, Entry
from ..numbers import terms
from .expressions import Expressions, Frame, Helper, Imported, LoopLocal, Method
from .kinds import KINDS, Call, Range
from .nodes import Descriptor, Loop, Moment, Operation, Trace, Value, only_facts

_HELPER_DEPTH = 12
_PLAIN_COMBINERS = ("add", "mul", "min", "max", "and", "or", "xor")


def interpret(module: Module, function: Function, dialect: Dialect) -> Trace:
    run = Interpreter(dialect, Moment(Trace(), module, function, 0, (), (), ()))
    run.frame = Frame(module, {})
    for parameter, _ in parameters_of(function):
        run.at = run.at._replace(tree=parameter)
        value = run.make("parameter", name=parameter.arg, exact=terms.symbol(parameter.arg))
        value.declared_compile_time = is_compile_time(module, parameter.annotation, dialect)
        run.frame.names[parameter.arg] = run.trace.parameters[parameter.arg] = value
    try:
        run.block(function.body)
    except RecursionError:
        raise UndecidedError(f"`{function.name}` is nested too deeply to follow") from None
    return run.trace


def is_compile_time(module: Module, annotation: ast.expr | None, dialect: Dialect) -> bool:
    if isinstance(annotation, ast.Constant):
        return any(str(annotation.value).endswith(name.rpartition(".")[2]) for name in dialect.compile_time)
    return annotation is not None and module.name_of(annotation) in dialect.compile_time


def _stored_names(nodes: list[ast.stmt]) -> Counter[str]:
    found = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name))
    return Counter(each.id for each in found if isinstance(each.ctx, ast.Store))


class Interpreter(Expressions):
    def block(self, statements: list[ast.stmt]) -> bool:
        """Returns whether control reaches the end."""
        for statement in statements:
            if len(self.trace.values) + self.at.time > limits.ANALYSIS_STEPS:
                raise UndecidedError(f"following the program passed the limit of {limits.ANALYSIS_STEPS:,} steps")
            self.at = self.at._replace(tree=statement, time=self.at.time + 1)
            if not self._statement(statement):
                return False
        return True

    def _statement(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign(targets, value):
                thing = self.evaluate(value)
                for target in targets:
                    self._assign(target, thing)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.evaluate(value))
            case ast.AugAssign(target, operation, value):
                self._assign(target, self.binary(operation, self.evaluate(target), self.evaluate(value)))
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assert(test):
                self.trace.assertions.append(self.value(self.evaluate(test)))
            case ast.If():
                return self._branch(statement)
            case ast.For() | ast.While():
                self._loop(statement)
            case ast.With(_, body) | ast.Try(body):
                return self.block(body)
            case ast.Return(value):
                self.frame.returns.append((self.at.guards, self.evaluate(value) if value else None))
                return False
            case ast.Continue() | ast.Break() | ast.Raise():
                return False
        return True

    def _assign(self, target: ast.expr, thing: Any) -> None:
        if isinstance(target, ast.Name):
            previous = self.frame.names.get(target.id)
            if isinstance(thing, Value | Descriptor) and thing.name is None:
                thing.name = target.id
                if isinstance(thing, Value) and isinstance(previous, Value):
                    thing.replaces = previous
            self.frame.names[target.id] = thing
        elif isinstance(target, ast.Tuple | ast.List):
            fits = type(thing) is tuple and len(thing) == len(target.elts)
            reason = (thing.doubt if isinstance(thing, Value) else None) or "a value cannot be unpacked"
            for index, element in enumerate(target.elts):
                self._assign(element, thing[index] if fits else self.unknown(reason, thing))

    def _branch(self, statement: ast.If) -> bool:
        test = self.value(self.evaluate(statement.test))
        if test.kind == "constant":
            return self.block(statement.body if test.detail else statement.orelse)
        before, guards, survivors = self.frame.names, self.at.guards, []
        for guard, body in ((test, statement.body), (self.elementwise("not", test), statement.orelse)):
            self.frame.names = dict(before)
            self.at = self.at._replace(guards=(*guards, guard))
            if self.block(body):
                survivors.append((self.frame.names, self.at.guards))
        self.at = self.at._replace(tree=statement, guards=survivors[0][1] if len(survivors) == 1 else guards)
        self.frame.names = survivors[0][0] if survivors else before
        for name, otherwise in survivors[1][0].items() if len(survivors) == 2 else ():
            chosen = self.frame.names.get(name)
            if chosen is not otherwise:
                self.frame.names[name] = self.merged(test, chosen, otherwise)
        return bool(survivors)

    def _loop(self, statement: ast.For | ast.While) -> None:
        loop = Loop(self.at, len(self.trace.loops))
        self.trace.loops.append(loop)
        names, stored = self.frame.names, _stored_names([statement])
        source = self.evaluate(statement.iter) if isinstance(statement, ast.For) else None
        bounds = [source.start, source.stop, source.step] if isinstance(source, Range) else []
        assert loop.counter.atom is not None
        counter = self.index("counter", loop.counter.atom)
        counter.detail, loop.controls = loop, (counter, *bounds)
        steps = self._inductions(statement, stored)
        starts = {name: names[name] for name in steps}
        outer = self.at
        self.at = outer._replace(loops=(*outer.loops, loop))
        visible = {name for name, thing in names.items() if not isinstance(thing, LoopLocal)}
        carried = {}
        for name in stored:
            if name in steps:
                names[name] = self.elementwise("add", starts[name], self.elementwise("mul", steps[name], counter))
            elif isinstance(start := names.get(name), Value):
                fields = {"extents": start.extents, "dtype": start.dtype, "detail": loop, "name": name}
                names[name] = carried[name] = self.make("carried", start, **fields)
        if isinstance(statement, ast.While):
            self._bound_while(loop, self.value(self.evaluate(statement.test)))
        else:
            self._bound_for(loop, statement.target, source, counter)
        self.block(statement.body)
        loop.end_time = self.at.time
        self.at = outer._replace(time=self.at.time + 1)
        self._leave(loop, carried, [name for name in stored if name not in visible])
        for name, step in steps.items():
            trips = (
                self.unknown("a loop's trip count is not known")
                if loop.trips is None
                else self.make("size", exact=loop.trips)
            )
            self.frame.names[name] = self.elementwise("add", starts[name], self.elementwise("mul", step, trips))

    def _inductions(self, statement: ast.For | ast.While, stored: Counter[str]) -> dict[str, Value]:
        """The whole numbers and pointers that grow by the same step in every iteration, with that step."""
        steps = {}
        for inner in statement.body:
            match inner:
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as operation, change):
                    pass
                case ast.Assign(
                    [ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.Sub() as operation, change)
                ):
                    if same != name:
                        continue
                case _:
                    continue
            start = self.frame.names.get(name)
            is_whole = isinstance(start, Value) and not start.dtype.floating and not isinstance(start.constant, float)
            if (
                is_whole
                and stored[name] == 1
                and not any(getattr(each, "id", None) in stored for each in ast.walk(change))
            ):
                accesses, operations = len(self.trace.accesses), len(self.trace.operations)
                step = self.value(self.evaluate(change))
                if len(self.trace.accesses) == accesses and step.exact is not None:
                    steps[name] = self.elementwise("neg", step) if isinstance(operation, ast.Sub) else step
                del self.trace.accesses[accesses:], self.trace.operations[operations:]
        return steps

    def _bound_for(self, loop: Loop, target: ast.expr, source: Any, counter: Value) -> None:
        if not isinstance(source, Range):
            loop.unrolled = type(source) is tuple
            self._assign(target, self.unknown("a loop is not over a range", counter))
            return
        loop.start, loop.stop, loop.step, loop.unrolled = (
            source.start.term,
            source.stop.term,
            source.step.term,
            source.unrolled,
        )
        loop.trips = terms.compute("ceil", loop.stop - loop.start, loop.step)
        self._assign(target, self.elementwise("add", source.start, self.elementwise("mul", source.step, counter)))

    def _bound_while(self, loop: Loop, test: Value) -> None:
        loop.controls += (test,)
        if test.term.kind != "nonnegative" or test.function not in ("lt", "le", "gt", "ge"):
            return
        slope, room = test.term.operands[0].split(loop.counter)
        if slope != 0 and loop.counter.atom not in (*room.atoms, *slope.atoms):
            moving = next(each.term for each in test.operands if loop.counter.atom in each.term.atoms)
            loop.step, loop.start = moving.split(loop.counter)
            loop.stop = loop.start + room + 1
            loop.trips = terms.compute("ceil", room + 1, slope * -1)

    def _leave(self, loop: Loop, carried: dict[str, Value], local: list[str]) -> None:
        names = self.frame.names
        for name in (*carried, *local):
            thing = names.get(name)
            last = thing.thing if isinstance(thing, LoopLocal) else thing
            if isinstance(last, Value):
                if name in carried:
                    carried[name].update = last
                    loop.carried.append(carried[name])
                names[name] = self.make("final", last, extents=last.extents, dtype=last.dtype, detail=loop, name=name)
            if name in local and thing is not None:
                names[name] = (
                    thing
                    if isinstance(thing, LoopLocal) and loop.unrolled
                    else LoopLocal(names[name] if isinstance(last, Value) else last, loop)
                )

    def call(self, node: ast.Call) -> Any:
        callee = self.evaluate(node.func)
        positional = self.spread(node.args)
        named = {keyword.arg: self.evaluate(keyword.value) for keyword in node.keywords if keyword.arg}
        if isinstance(callee, Helper):
            return self._inline(callee, positional, named)
        if isinstance(callee, ElementType) and len(positional) == 1:
            return self.cast(self.value(positional[0]), callee)
        if isinstance(callee, Method):
            entry, name, positional = callee.entry, f".{callee.name}", [callee.owner, *positional]
        elif isinstance(callee, Imported):
            entry, name = self.dialect.entry(callee.dotted), callee.dotted
        else:
            # A question about a type, such as `x.dtype.is_fp16()`, was answered with the attribute.
            is_question = isinstance(callee, Value) and callee.operands and callee.operands[0].kind == "type"
            return (
                callee if is_question else self.unknown(f"`{ast.unparse(node.func)}` cannot be followed", *positional)
            )
        if entry is None or entry.kind not in KINDS:
            inputs = [
                each
                for thing in (*positional, *named.values())
                for each in (thing if type(thing) is tuple else [thing])
            ]
            result = self.unknown(f"`{name}` is not in the pack's table of operations", *inputs)
            self.trace.operations.append(Operation(self.at, Entry(name, "unknown", {}), named, result))
            return result
        operation = Operation(self.at, entry, _bound(entry.spec.get("params", []), positional, named))
        self.trace.operations.append(operation)
        thing = KINDS[entry.kind](Call(self, operation))
        operation.result = only_facts(thing)
        return thing

    def _inline(self, helper: Helper, positional: list[Any], named: dict[str, Any]) -> Any:
        if len(self.at.callers) >= _HELPER_DEPTH or sum(each.tree is self.at.tree for each in self.at.callers) > 1:
            return self.unknown(f"`{helper.function.name}` calls itself", *positional)
        parameters = parameters_of(helper.function)
        spec = helper.function.args
        order = [each.arg for each in (*spec.posonlyargs, *spec.args)] + (
            [f"*{spec.vararg.arg}"] if spec.vararg else []
        )
        names = _bound(order, positional, named)
        for parameter, default in parameters:
            if parameter.arg not in names:
                names[parameter.arg] = (
                    self._in_module(helper.module, default) if default else self.unknown("an argument is missing")
                )
        frame, at = self.frame, self.at
        self.frame, self.at = Frame(helper.module, names), at._replace(module=helper.module, callers=(*at.callers, at))
        self.block(helper.function.body)
        returns, self.frame, self.at = self.frame.returns, frame, at._replace(time=self.at.time)
        result = returns[-1][1] if returns else None
        for guards, thing in reversed(returns[:-1]):
            test, *others = guards[len(at.guards) :] or (self.constant(True),)
            for other in others:
                test = self.elementwise("and", test, other)
            result = self.merged(test, thing, result)
        return result

    def formula(self, tree: ast.expr, arguments: dict[str, Any]) -> Any:
        frame, self.frame = self.frame, Frame(self.frame.module, arguments, is_formula=True)
        result = self.evaluate(tree)
        self.frame = frame
        return result

    def combiner(self, helper: Any, inputs: int) -> str:
        """The plain function that a reduction's helper applies to each of its inputs, or `custom`."""
        if isinstance(helper, Imported) and (entry := self.dialect.entry(helper.dotted)):
            return str(entry.spec.get("function")) if entry.spec.get("function") in _PLAIN_COMBINERS else "custom"
        if not isinstance(helper, Helper):
            return "custom"
        operands = [self.make("combined", dtype=self.single) for _ in range(2 * inputs)]
        result = self._inline(helper, list(operands), {})
        results = result if type(result) is tuple else (result,)
        functions = [
            _plain_function(each, {operands[i], operands[i + inputs]}) for i, each in enumerate(results[:inputs])
        ]
        if "custom" in functions or not functions:
            return "custom"
        return functions[0] if len(set(functions)) == 1 else "several"


def _plain_function(result: Any, pair: set[Value]) -> str:
    if isinstance(result, Value) and result.function in _PLAIN_COMBINERS and set(result.operands) == pair:
        return str(result.function)
    return "custom"


def _bound(parameters: list[str], positional: list[Any], named: dict[str, Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for index, name in enumerate(parameters):
        if name.startswith("*"):
            arguments[name[1:]] = tuple(positional[index:])
            break
        if index < len(positional):
            arguments[name] = positional[index]
    return arguments | named
