"""Runs a launcher with numbers for its unknowns, to see the tensors and the arguments of one launch.

Each number keeps its formula, so that the numbers can be chosen afresh. Nothing is imported or run.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import Unknown

from ...python.module import start_of
from ..dialect import Scalar
from ..host.evaluator import bound_to
from ..host.modules import Host
from ..host.objects import (
    Arguments,
    Closure,
    Entry,
    HostValue,
    Items,
    Opaque,
    Scope,
    Table,
    as_term,
    parts_of,
    record,
)
from ..host.paths import Findings, OutOfStepsError, Path, Search
from ..host.slicing import Slice
from ..host.statements import Leaving
from ..host.unsliced import Unsliced
from ..numbers import operators, terms
from ..numbers.terms import Term
from .call import Call, Wanted
from .supplying import Supplying
from .tensor_methods import TensorMethods, TypeOf
from .tensors import Extents, Tensor, supplied
from .twins import first_alike
from .unknowns import Caller, Numbers, Restart

# A launcher is short. One that takes longer than this is a benchmark, and tells nothing about a small problem.
_STEPS = 5_000
_MOST_RESTARTS = 64


def rehearse(
    host: Host, entry: Entry, wanted: Wanted, caller: Caller, numbers: Numbers, choices: Mapping[str, bool]
) -> tuple[Call | None, dict[str, bool]]:
    """The launch, if these choices lead to one; and the choices that were asked for."""
    assert entry.function is not None
    for _ in range(_MOST_RESTARTS):
        path = Path(Search(Findings(steps=max(limits.HOST_STEPS - _STEPS, 0)), entry, {}), [])
        run = Rehearsal(host, path, entry.function, wanted, caller, numbers, choices)
        try:
            return run.play(entry.settings), run.choices
        except Restart:
            continue
        except (OutOfStepsError, RecursionError, ArithmeticError):
            break
        finally:
            path.undo()
    return None, run.choices


class _TensorMethod(NamedTuple):
    tensor: Tensor
    name: str


class Rehearsal(Supplying, TensorMethods):
    def __init__(
        self,
        host: Host,
        path: Path,
        function: Closure,
        wanted: Wanted,
        caller: Caller,
        numbers: Numbers,
        preferred: Mapping[str, bool],
    ) -> None:
        super().__init__(Unsliced(host), path, function.module)
        self.function, self.wanted, self.preferred = function, wanted, preferred
        self.caller, self.numbers = caller, numbers
        self.rows = self.dialect.replay_tables["tensors"]
        self.choices = {}
        self.consulted: dict[Term, HostValue] = {}
        self.demands: list[Term] = []
        self.likes = {}
        self.is_sealed = False
        self.found: Call | None = None
        self._supplied: dict[str, Tensor] = {}
        self._methods: dict[str, _TensorMethod] = {}
        self._starred: list[Extents] = []
        self._sliced: list[Extents] = []
        self._made: dict[str, int] = {}
        self._node: ast.AST = function.tree
        self._scope: Scope | None = None
        self._is_asserting = False

    def play(self, settings: Arguments) -> Call | None:
        try:
            arguments = self.supplied_to(self.function, settings)
            result = self.invoke(self.function, [], arguments)
        except Leaving:
            result = None
        if self.found:
            self.found.returned = list(_tensors_in(result))
        return self.found

    def require(self, test: Term) -> None:
        # What is demanded after the launch does not change what the kernel is given.
        if test.value is None and not self.is_sealed:
            self.demands += terms.conjuncts(test) or [test]

    def new_key(self) -> str:
        line, column = start_of(first_alike(self.module, self._node))
        place = f"{self.module.file.name}:{line}:{column}"
        self._made[place] = self._made.get(place, 0) + 1
        return f"{place}#{self._made[place]}"

    def tensor(self, value: HostValue) -> Tensor | None:
        if isinstance(value, Tensor) or not isinstance(value, Opaque) or value.imported:
            return value if isinstance(value, Tensor) else None
        key = value.label
        if key not in self._supplied:
            made = self._supplied[key] = supplied(key, self.caller.rank(key))
            made.buffer.state = "supplied" if all(map(str.isidentifier, key.split("[")[0].split("."))) else "computed"
            made.buffer.type = value.dtype
            self.likes[made] = key
        return self._supplied[key].buffer.whole

    def concrete(self, value: HostValue) -> HostValue:
        if isinstance(value, Tensor | TypeOf) or not isinstance(value, Opaque | Term):
            return value
        if isinstance(value, Opaque) and (value.imported or value.label in self._supplied):
            return value
        term = value.term if isinstance(value, Opaque) else value
        return self.consulted.setdefault(term, self.numbers(term))

    def decide(self, value: HostValue) -> bool:
        if isinstance(value, Opaque) and not isinstance(value, Tensor) and value.label not in self.caller.defaults:
            return self.choose(value.label, True)
        return bool(self.concrete(value))

    def _statement(self, statement: ast.stmt, scope: Scope, sliced: Slice) -> None:
        self._is_asserting = isinstance(statement, ast.Assert)
        match statement:
            case ast.Assert(ast.BoolOp(ast.And(), tests)):
                # Small demands can be met one at a time.
                for test in tests:
                    self._assume(self._test(test, scope))
            case _:
                super()._statement(statement, scope, sliced)

    def _test(self, test: ast.expr, scope: Scope) -> Term:
        if isinstance(test, ast.BoolOp) or (isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)):
            return super()._test(test, scope)
        value = self.evaluate(test, scope)
        return terms.truth(value) if isinstance(value, Term) else Term.of(self.decide(value))

    def _assume(self, test: Term) -> None:
        for atom in (atom for atom in test.atoms if atom.kind == "rank"):
            fitting = (n for n in (self.caller.rank(atom.ref), 2, 3, 4, 5, 1) if self._holds_with(test, atom, n))
            rank = next(fitting, None)
            if rank is not None and not self._holds_with(test, atom, rank + 1):
                self.caller.pin(atom.ref, rank)
            elif rank is not None:
                self.caller.need(atom.ref, rank)
        if not test.uses("rank"):
            self.require(test)

    def _holds_with(self, test: Term, atom: terms.Atom, number: int) -> bool:
        return bool(Numbers(self.numbers.of, {atom: number})(test))

    def _while(self, loop: ast.While, scope: Scope, sliced: Slice) -> None:
        while self.decide(self.evaluate(loop.test, scope)) and self._turn(loop, scope, sliced):
            pass

    def _guarded(self, statement: ast.Try | ast.TryStar, scope: Scope, sliced: Slice) -> None:
        self.block([*statement.body, *statement.orelse], scope, sliced)

    def evaluate(self, node: ast.expr, scope: Scope) -> HostValue:
        if isinstance(node, ast.Slice):
            return slice(*(part and self.evaluate(part, scope) for part in (node.lower, node.upper, node.step)))
        return super().evaluate(node, scope)

    def assign(self, target: ast.expr, value: HostValue, scope: Scope) -> None:
        if isinstance(target, ast.Tuple | ast.List) and isinstance(value, Extents) and value.tensor in self.likes:
            has_rest = any(isinstance(each, ast.Starred) for each in target.elts)
            (self.caller.need if has_rest else self.caller.pin)(self.likes[value.tensor], len(target.elts))
        if isinstance(target, ast.Subscript) and isinstance(whole := self.evaluate(target.value, scope), Tensor):
            if part := self.indexed(whole, self.evaluate(target.slice, scope)):
                self.overwrite(part, value)
            elif not self.is_sealed:
                whole.buffer.state = "computed"
            return
        super().assign(target, value, scope)

    def spread(self, items: list[ast.expr], scope: Scope) -> list[HostValue]:
        values: list[HostValue] = []
        for item in items:
            value = self.evaluate(item.value if isinstance(item, ast.Starred) else item, scope)
            if not isinstance(item, ast.Starred):
                values.append(value)
                continue
            if isinstance(value, Extents):
                self._starred.append(value)
            values += value if isinstance(value, list | tuple | range) else [Ellipsis]
        return values

    def attribute(self, owner: HostValue, name: str) -> HostValue:
        row = self.rows.get(f".{name}") or ({"is": "converted"} if f".{name}" in self.dialect.types else None)
        if isinstance(owner, Extents) and name == "numel":
            return self.attribute(owner.tensor, name)
        if row is None or isinstance(owner, TypeOf) or not (tensor := self.tensor(owner)):
            if isinstance(owner, Tensor | TypeOf):
                return Opaque(f"{owner.label}.{name}")
            return super().attribute(self.concrete(owner) if isinstance(owner, Term) else owner, name)
        if row.get("attribute"):
            return self._applied(row, tensor, [], Table())
        label = f"{tensor.label}.{name} of {id(tensor)}"
        self._methods[label] = _TensorMethod(tensor, name)
        return Opaque(label)

    def _applied(
        self, row: dict[str, object], tensor: Tensor | None, given: list[HostValue], named: Table
    ) -> HostValue:
        if "makes" in row:
            return self.made(row, tensor, given, named)
        method: Callable[[Tensor, list[HostValue]], HostValue] = getattr(self, f"gives_{row['is']}")
        return tensor and method(tensor, [*given, *named.values()])

    def _outside_call(
        self, callee: Opaque, positional: list[HostValue], named: Table, node: ast.Call, scope: Scope
    ) -> HostValue:
        self._node = node
        first = positional[0] if positional else None
        result: HostValue = None
        if method := self._methods.get(callee.label):
            scalar = self.dialect.types.get(f".{method.name}")
            row = self.rows.get(f".{method.name}", {"is": "converted"})
            result = self._applied(row, method.tensor, [scalar] if scalar else positional, named)
            callee = Opaque(f"{method.tensor.label}.{method.name}")
        elif callee.imported and (row := self.rows.get(callee.label)):
            if row.get("limits"):
                return record(scope, self.limits_of(first))
            has_subject = "is" in row or row.get("like")
            result = self._applied(
                row, self.tensor(first) if has_subject else None, positional[bool(has_subject) :], named
            )
        elif callee.imported and callee.label == "len" and isinstance(first, Extents | Opaque):
            tensor = first.tensor if isinstance(first, Extents) else self.tensor(first)
            result = tensor and (
                self.gives_rank(tensor, ()) if isinstance(first, Extents) else self.gives_extents(tensor, [0])
            )
        elif callee.imported and callee.label == "isinstance" and isinstance(first, Opaque | Term):
            result = self._is_instance(first, positional[-1], node)
        elif callee.imported and callee.label in ("float", "int") and type(first) is Opaque and not first.imported:
            result = first
        if result is not None:
            return result
        result = self.library_call(callee, positional, named, node, scope)
        is_numeric = callee.imported and ("." not in callee.label or callee.label.startswith("math."))
        if not (isinstance(result, Opaque) and is_numeric):
            return result
        if any(isinstance(each, Opaque | Term) for each in positional):
            positional = list(map(self.concrete, positional))
            result = self.library_call(callee, positional, named, node, scope)
        return self._on_floats(callee.label, positional, node) if isinstance(result, Opaque) else result

    def _is_instance(self, value: Opaque | Term, classes: HostValue, node: ast.Call) -> bool:
        """What a caller leaves open is taken for a number or a tensor, and not for a list of them."""
        names = {getattr(each, "label", "") for each in (classes if isinstance(classes, tuple) else [classes])}
        if isinstance(value, Term) or value.label in self.caller.defaults:
            return not names.isdisjoint(("int", "float"))
        return self.choose(ast.unparse(node), not names.issubset(("list", "tuple", "str", "dict")))

    def _on_floats(self, name: str, given: list[HostValue], node: ast.Call) -> HostValue:
        function = name.removeprefix("math.")
        if len(given) == 1 and isinstance(given[0], int | float | str) and function in ("float", "int"):
            with suppress(ValueError):
                return float(given[0]) if function == "float" else int(given[0])
        return self.calculate(function, given, node) if function in operators.OPERATORS else Opaque(ast.unparse(node))

    def _subscript(self, owner: HostValue, index: HostValue, node: ast.expr) -> HostValue:
        if isinstance(owner, Extents):
            if not isinstance(index, slice):
                return self._listed(owner.tensor, owner.what, [index])
            self._sliced.append(owner)
            for bound in filter(None, (index.start, index.stop)):
                self.axis(owner.tensor, bound - 1 if isinstance(bound, int) and bound > 0 else bound, owner.what)
        is_view = isinstance(owner, Tensor) or (isinstance(owner, Opaque) and isinstance(index, slice | tuple))
        if is_view and (tensor := self.tensor(owner)):
            return self.indexed(tensor, index) or Opaque(ast.unparse(node))
        if isinstance(index, slice):
            index = slice(*map(self.concrete, (index.start, index.stop, index.step)))
        return super()._subscript(owner, index, node)

    def calculate(self, function: str, operands: list[HostValue], node: ast.expr | ast.stmt) -> HostValue:
        if tensors := [each for each in operands if isinstance(each, Tensor)]:
            self._node = node
            number = next((each for each in operands if isinstance(each, int | float)), None)
            if number is None or function not in ("add", "mul"):
                made = self.copy_of(tensors[0])
                made.buffer.state, made.buffer.patches = "computed", []
                return made
            return self.copy_of(tensors[0], None, *((number, 0) if function == "mul" else (1, number)))
        if all(isinstance(each, Opaque | Term | int) for each in operands):
            found = [term for each in operands if (term := as_term(each)) is not None]
            if isinstance(result := operators.on_terms(function, found), Term):
                return result if result.value is None else result.value
        plain: HostValue | Unknown = operators.on_values(function, list(map(self.concrete, operands)))
        return (
            Opaque(ast.unparse(node)) if isinstance(plain, Unknown) else Items(plain) if type(plain) is list else plain
        )

    def compare(self, operation: ast.cmpop, left: HostValue, right: HostValue, node: ast.expr) -> HostValue:
        is_negated = isinstance(operation, ast.NotIn | ast.NotEq | ast.IsNot)
        is_membership = isinstance(operation, ast.In | ast.NotIn)
        if is_membership and isinstance(left, Opaque | Term) and isinstance(right, list | tuple):
            none = terms.ONE
            for item in right:
                none = none if none == 0 else none * terms.negation(self._equal(left, item, node))
            same = terms.negation(none)
        elif isinstance(operation, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            same = self._equal(left, right, node)
        elif is_membership:
            return super().compare(operation, left, right, node)
        else:
            return self.calculate(operators.NAMES[type(operation)], [left, right], node)
        result = terms.negation(same) if is_negated else same
        return result if result.value is None else bool(result.value)

    def _equal(self, left: HostValue, right: HostValue, node: ast.expr) -> Term:
        if isinstance(left, list | tuple) and isinstance(right, list | tuple):
            for one, other in ((left, right), (right, left)) if self._is_asserting else ():
                if isinstance(one, Extents):
                    self.take_as_equal(one, other)
            result = Term.of(len(left) == len(right))
            for pair in zip(left, right, strict=False):
                result *= self._equal(*pair, node)
            return result
        if isinstance(right, Opaque) and not isinstance(left, Opaque):
            left, right = right, left
        if isinstance(left, TypeOf):
            if isinstance(right, Scalar) and self.choose(f"{left.label} is {right}", self._is_asserting):
                self.caller.types[left.label] = right
            return Term.of(isinstance(right, TypeOf) or self.caller.types.get(left.label) == right)
        if isinstance(left, Tensor) or isinstance(right, Tensor | Closure) or isinstance(left, Closure):
            return Term.of(left == right)
        if isinstance(left, Opaque) and right is None:
            return Term.of(not self.choose(f"{left.label} is given", True))
        if isinstance(left, Opaque) and (left.imported or not isinstance(right, int | Term | Opaque)):
            return Term.of(self.choose(ast.unparse(node) + f" {right!s}", self._is_asserting))
        found = [term for each in (left, right) if (term := as_term(each)) is not None and term.kind != "literal"]
        return (
            terms.compute("equal", *found) if len(found) == 2 else Term.of(self.concrete(left) == self.concrete(right))
        )

    def call(self, node: ast.Call, scope: Scope) -> HostValue:
        self._scope = scope
        return super().call(node, scope)

    def _launch(
        self, program: Closure, grid: HostValue, positional: list[HostValue], named: Table, node: ast.Call
    ) -> None:
        bound = bound_to(program.signature, positional, named)
        if program.tree is self.wanted.tree and bound.undecided and Ellipsis in positional:
            # Made-up arguments would pose a problem that no caller does.
            raise Leaving
        if program.tree is not self.wanted.tree or self.found:
            for tensor in (each for each in bound.arguments.values() if isinstance(each, Tensor)):
                tensor.buffer.launches += 1
                tensor.buffer.state = tensor.buffer.state if self.found or not tensor.buffer.is_fresh else "computed"
            return
        if bound.surplus or bound.repeated:
            spread = (each.tensor for each in (*self._starred, *self._sliced))
            self.caller.drop_spare_axes(self.likes[each] for each in spread if each in self.likes)
        self._fit_starred(program, positional, len(bound.missing))
        arguments = Table((name, self._argument(name, each)) for name, each in bound.arguments.items())
        for name, default in program.signature.defaults.items():
            arguments.setdefault(name, self.evaluate(default, program.scope))
        for derived, function in self._derived_arguments(program):
            arguments[derived] = self.invoke(function, [arguments], Table())
        for name in program.signature.names:
            # An autotuner gives it.
            arguments.setdefault(name, self._argument(name, Opaque(f"{program.name}.{name}")))
        if isinstance(grid, Closure):
            grid = self.invoke(grid, [arguments.copy().merge(named.copy().merge(arguments))], Table())
        extents = [as_term(each) for each in grid] if isinstance(grid, list | tuple) else [None]
        names = self._scope.names.items() if self._scope else ()
        self.found = Call(
            {name: each.term if type(each) is Opaque else each for name, each in arguments.by_name.items()},
            [each for each in extents if each is not None] if None not in extents else None,
            self.demands,
            names={name: each for name, each in names if isinstance(each, Term)},
            choices=self.choices,
            consulted=self.consulted,
        )
        for buffer in {tensor.buffer for tensor in self.found.tensors.values()}:
            buffer.launches += 1
        self.is_sealed = True

    def _argument(self, name: str, value: HostValue) -> HostValue:
        if isinstance(value, TypeOf):
            return self.caller.types.get(value.label) or self.dialect.sized(32, True).known
        if name in self.wanted.tensors or (isinstance(value, Opaque) and value.label in self._supplied):
            return self.tensor(Opaque(str(value)) if isinstance(value, Term) else value) or value
        is_switch = type(value) is Opaque and name in self.wanted.flags and value.label not in self.caller.defaults
        return self.decide(value) if is_switch else value

    def _fit_starred(self, program: Closure, positional: list[HostValue], missing: int) -> None:
        """`*x.stride()` fills as many parameters as the kernel has strides of one tensor there."""
        names, strides = program.signature.positional, self.wanted.strides
        for starred in self._starred:
            start = next((n for n, each in enumerate(positional) if starred and each is starred[0]), len(names))
            key = self.likes.get(starred.tensor)
            if key is None or start >= len(names):
                continue
            if starred.what == "shape":
                self.caller.need(key, len(starred) + (missing > 0))
            elif names[start] in strides:
                self.caller.pin(key, self.wanted.leading_strides(names[start:]))


def _tensors_in(value: HostValue) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif not isinstance(value, Opaque):
        for part in parts_of(value):
            yield from _tensors_in(part)
