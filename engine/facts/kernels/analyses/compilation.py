"""A program as the compiler sees it under one launch: which steps it translates, and where two values meet."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, Literal

from rulecheck.dsl.values import Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from ..graph.nodes import Access, Operation, Step, Trace, Value
from ..graph.notes import Rebinding, ShapeRead
from ..graph.values import Elementwise, Select, View
from ..launches.launch import Launch
from ..numbers import terms
from .forms import Form, Forms
from .promotion import Promotion

Reach = Literal["never", "unknown", "optional", "always"]
Meeting = Literal["broadcast", "stretch", "reshape", "contract", "accumulate", "block", "carry", "branch"]
_REACHES: tuple[Reach, ...] = ("never", "unknown", "optional", "always")


@fact_type
@dataclass(eq=False, repr=False)
class Pair(Step):
    """Two values that meet in one operation, or under one name."""

    kind: Annotated[
        Meeting,
        "`broadcast`: operands. `stretch` and `reshape`: a value, and what it is fitted to. `contract`: a product's "
        "factors. `accumulate`: an accumulator and a product. `block`: a stored value and its block. `carry`: a name "
        "before and after a loop's body. `branch`: a name after each side of a run-time `if`.",
    ]
    first: Annotated[Form, "The one."]
    second: Annotated[Form, "The other."]
    name: Annotated[str | None, "The variable, or the operation's key in the table."] = None


@fact_type
class Compilation:
    """A program as the compiler sees it under one launch."""

    launch: Annotated[Launch, "The launch."]

    def __init__(self, trace: Trace, launch: Launch, types: Promotion) -> None:
        self.trace, self.launch, self._types = trace, launch, types
        self._reaches: dict[Value, Reach] = {}

    @property
    def key(self) -> object:
        """Equal for launches that are compiled alike."""
        launch, constants = self.launch, {*self.trace.compile_time, *self.launch.constants}
        settled = {name: launch.settle(value.term) for name, value in self.trace.parameters.items()}
        fixed = [(name, term) for name, term in settled.items() if name in constants or term.kind == "literal"]
        return tuple(fixed), frozenset(launch.types.items())

    @cached_property
    def _forms(self) -> Forms:
        return Forms(self.trace, self.launch, self._types)

    @fact_method
    def forms(self, values: Any) -> list[Form]:
        """The form of a Value, or of each one in a list at any depth. Anything else has none."""
        if isinstance(values, list | tuple):
            return [form for each in values for form in self.forms(each)]
        return [self._forms.of(values)] if isinstance(values, Value) else []

    @fact_method
    def reach(self, step: Step, given: Step | None = None) -> Reach:
        """Whether the compiler translates a step: `always`, `never`, `optional` if that is up to compile-time
        parameters that the launch leaves open, or `unknown`. It translates both sides of a run-time `if`. The
        conditions that lead to the step `given` are taken to hold."""
        if step.at.is_python or step.at.time >= self._unsure_from:
            return "unknown"
        return self._reach_of(step, given)

    @cached_property
    def _unsure_from(self) -> float:
        """When the graph first took a shape for a number, though that shape is not sure here."""
        reads = (each for each in self.trace.notes if isinstance(each, ShapeRead))
        unsure = (each for each in reads if self._forms.of(each.value).shape is None or not self._forms.is_kernel)
        return next((each.at.time for each in unsure if self._reach_of(each) != "never"), math.inf)

    def _reach_of(self, step: Step, given: Step | None = None) -> Reach:
        granted = given.at.guards if given else ()
        found = [self._reach(test) for test in (*step.at.guards, *step.at.provisos) if test not in granted]
        for loop in step.at.loops:
            if loop.unrolled and loop.trips is not None and (trips := self.launch.number(loop.trips)) is not None:
                found.append("always" if trips > 0 else "never")
        return min(found, key=_REACHES.index, default="always")

    def _reach(self, test: Value) -> Reach:
        if test not in self._reaches:
            is_constant, holds = self._forms.of(test).is_constant, self.launch.holds(test)
            atoms = self.launch.settle(terms.truth(test.term)).atoms
            if is_constant is False or holds:
                self._reaches[test] = "always"
            elif not is_constant or any(each.kind in ("loaded", "counter") for each in atoms):
                self._reaches[test] = "unknown"
            else:
                self._reaches[test] = "optional" if holds is None else "never"
        return self._reaches[test]

    @fact
    def tiles(self) -> list[Form]:
        """The first tile of each shape, among those that it always translates."""
        found: dict[object, Form] = {}
        for form in self.forms(self.trace.values):
            if form.shape and form.shape not in found and self.reach(form.value) == "always":
                found[form.shape] = form
        return doubted(found.values(), self.trace.doubt)

    @fact
    def pairs(self) -> list[Pair]:
        """The places where two values meet. Operands of one shape, and those that are scalars, are left out."""
        found = [
            *(pair for value in self.trace.values for pair in self._in_value(value)),
            *(pair for access in self.trace.accesses for pair in self._in_access(access)),
            *(pair for each in self.trace.operations if each.kind == "dot" for pair in self._in_product(each)),
            *(pair for note in self.trace.notes if isinstance(note, Rebinding) for pair in self._in_name(note)),
        ]
        return doubted(found, self.trace.doubt)

    def _broadcasts(self, step: Step, values: list[Value | None]) -> Iterator[Pair]:
        tiles = [form for form in self.forms(values) if form.shape]
        yield from (Pair(step.at, "broadcast", a, b) for a, b in combinations(tiles, 2) if a.shape != b.shape)

    def _in_value(self, value: Value) -> Iterator[Pair]:
        if isinstance(value, Select) and value.is_merge:
            test, chosen, otherwise = self.forms(value.operands)
            if isinstance(value.at.tree, ast.IfExp) and test.is_constant is False:
                yield Pair(value.at, "branch", chosen, otherwise)
        elif isinstance(value, Elementwise) and value.operation and value.operation.kind == "dot":
            accumulator, product = self.forms(value.operands)
            yield Pair(value.at, "accumulate", accumulator, product, value.operation.name)
        elif isinstance(value, Elementwise | Select) and value.function != "item":
            yield from self._broadcasts(value, list(value.operands))
        elif isinstance(value, View) and value.operation and value.operation.kind in ("reshape", "broadcast"):
            operand, result = self.forms([value.operands[0], value])
            yield Pair(value.at, "reshape" if value.how == "reshape" else "stretch", operand, result)

    def _in_access(self, access: Access) -> Iterator[Pair]:
        if block := access.descriptor or access.block_pointer:
            if access.kind == "store" and access.value and not isinstance(block.block_values, Unknown):
                stored = self._forms.of(access.value)
                shape = self._forms.extents(tuple(each.term for each in block.block_values))
                kind: Meeting = "block" if access.descriptor else "stretch"
                yield Pair(access.at, kind, stored, replace(self._forms.of(block.base), shape=shape), str(block))
            return
        pointer = self._forms.of(access.offsets[0])
        others = [access.mask, access.value if access.writes else access.other]
        if access.writes or pointer.shape == ():
            yield from (Pair(access.at, "stretch", each, pointer) for each in self.forms(others) if each.shape)
        else:
            yield from self._broadcasts(access, [pointer.value, *others])

    def _in_product(self, operation: Operation) -> Iterator[Pair]:
        if operation.reduced:
            left, right = self.forms([value for value, _ in operation.reduced])
            yield Pair(operation.at, "contract", left, right, operation.name)

    def _in_name(self, note: Rebinding) -> Iterator[Pair]:
        if note.test is None or self._forms.of(note.test).is_constant is False:
            first, second = self.forms([note.first, note.second])
            yield Pair(note.at, "branch" if note.test else "carry", first, second, note.name)
