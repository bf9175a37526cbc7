"""A tile program, and the facts that rules read from it."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.values import UndecidedError, Unknown, doubted, gathered, takes_incomplete
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File
from ..control import ControlPath, places, settled
from ..python.module import Function, Module, module_of, start_of, within_scope
from ..python.nodes import PythonNode, node_for
from ..python.resolver import written_names
from .analyses import liveness, signs, sums, sweep, tails  # noqa: F401  Each adds its facts to the graph.
from .analyses.compilation import Compilation
from .analyses.datapath import DataPath
from .analyses.folding import Folding
from .analyses.lanes import masked_axes
from .analyses.liveness import Usage
from .analyses.padding import redundant_selects
from .analyses.promotion import Promotion
from .analyses.windows.formulas import NoWindowError
from .dialect import Dialect
from .graph.interpreter import interpret
from .graph.nodes import Access, Axis, Descriptor, Escape, Loop, Operation, Step, Trace, Value
from .graph.notes import BranchRead, Construct, GlobalRead, Misfit
from .launches.launch import Launch
from .launches.sources import launches_of
from .numbers.ceilings import ceilings
from .numbers.terms import Term, conjuncts
from .replay.calls import Kernel
from .replay.facts import Replay
from .replay.roles import Roles

# Only cures read these, so a review does not import them.
if TYPE_CHECKING:
    from .analyses.repetition import Repetition
    from .analyses.windows.records import Windowing

N = TypeVar("N", bound=Step)


@fact_type
class Program:
    """A function with one of the dialect's decorators. Helpers that it calls are followed."""

    name: Annotated[str, "The function's name."]
    node: Annotated[PythonNode, "Its definition."]

    def __init__(self, module: Module, definition: Function) -> None:
        self.module = module
        self.definition = definition
        self.name = definition.name
        self.node = node_for(module, definition)
        self.dialect = module.file.target.derived(Dialect)
        self._comparisons: dict[Any, Comparison] = {}
        self._foldings: dict[Launch, Folding] = {}
        self._distinct_foldings: list[Folding] = []
        self._readers: dict[Launch, dict[Value, list[Step]]] = {}
        self._usages: dict[tuple[Launch, int, int], list[Usage]] = {}
        self._repetitions: dict[bool, Repetition | None] = {}
        self._replays: dict[object, Replay] = {}

    def __str__(self) -> str:
        return self.name

    @cached_property
    def trace(self) -> Trace:
        trace = interpret(self.module, self.definition, self.dialect)
        extents = [extent for each in trace.known_descriptors for extent in each.shape]
        extents += [axis.extent for axis in masked_axes(trace) if axis.extent]
        for launch in self.launches:
            for name, term in launch.values.items():
                tested = [part.operands[0] for part in term.parts("mod")] if term.kind == "equal" else []
                trace.even_flags |= {(name, extent) for extent in extents if launch.term(extent) in tested}
        return trace

    @fact
    def is_helper(self) -> bool:
        """Whether another program of its file uses it."""
        return self.definition in self.module.file.derived(_used_by_programs)

    @fact
    def parameters(self) -> list[Value]:
        """Its parameters."""
        return list(self.trace.parameters.values())

    @fact
    def values(self) -> list[Value]:
        """Every scalar and tile that it makes, in order."""
        return doubted(self.trace.values, self.trace.doubt)

    @fact_method
    def values_at(self, node: PythonNode) -> list[Value]:
        """The scalars and tiles that an expression, or a name that is assigned, stands for. In a helper there is one
        for each call."""
        meant = (value for tree, value in self.trace.meanings if tree is node.tree)
        return doubted(dict.fromkeys(meant), self.trace.doubt)

    @fact
    def operations(self) -> list[Operation]:
        """Its calls, in order. One that the table lacks has the kind `unknown`."""
        return doubted(self.trace.operations, self.trace.doubt)

    @fact
    def descriptors(self) -> list[Descriptor]:
        """The descriptors that it builds."""
        return doubted(self.trace.descriptors, self.trace.doubt)

    @fact
    def accesses(self) -> list[Access]:
        """Its loads, stores, gathers and scatters."""
        return doubted(self.trace.accesses, self.trace.doubt)

    @fact
    def axes(self) -> list[Axis]:
        """The axes of all its accesses."""
        each_access = [gathered(axis for own in [access] for axis in own.axes) for access in self.accesses]
        return doubted((axis for axes in each_access for axis in axes), self.accesses, *each_access)

    @fact
    def loops(self) -> list[Loop]:
        """Its loops."""
        return doubted(self.trace.loops, self.trace.doubt)

    @fact
    def escapes(self) -> list[Escape]:
        """The reads of names after the loop that first bound them."""
        return doubted(self.trace.escapes, self.trace.doubt)

    @fact
    def undefined(self) -> list[Step]:
        """The reads of names that nothing has bound."""
        return doubted(self.trace.undefined, self.trace.doubt)

    def _notes(self, kind: type[N]) -> list[N]:
        return doubted((each for each in self.trace.notes if isinstance(each, kind)), self.trace.doubt)

    @fact
    def branch_reads(self) -> list[BranchRead]:
        """The reads of names that only some of the earlier branches bind."""
        return self._notes(BranchRead)

    @fact
    def global_reads(self) -> list[Step]:
        """The reads of a module's numbers, texts and lists that are not marked as compile-time values."""
        return doubted(self._notes(GlobalRead), self.trace.doubt)

    @fact
    def constructs(self) -> list[Construct]:
        """Its statements, and the expressions that have no place in the graph."""
        return self._notes(Construct)

    @fact
    def misfits(self) -> list[Misfit]:
        """Its calls whose arguments and parameters do not pair off."""
        return self._notes(Misfit)

    @fact
    def compilations(self) -> list[Compilation]:
        """It as the compiler sees it under each launch. Launches that differ only at run time count once."""
        distinct: dict[object, Compilation] = {}
        for launch in self.launches:
            compilation = Compilation(self.trace, launch, self.module.file.target.derived(Promotion))
            distinct.setdefault(compilation.key, compilation)
        return doubted(distinct.values(), self.launches)

    @fact
    def sizes(self) -> list[str]:
        """The parameters that occur in a descriptor's `shape`."""
        return list(
            dict.fromkeys(n for each in self.trace.known_descriptors for extent in each.shape for n in extent.symbols)
        )

    @fact
    def idle_selects(self) -> list[Value]:
        """The selects that test only tensor edges, and write there what those lanes hold already."""
        return redundant_selects(self.trace)

    @fact
    def windowing(self) -> Windowing:
        """Its accesses through pointers that are blocks of tensors, with each part spelt in its own names."""
        from .analyses.windows.reader import Reader

        return Reader(self.module, self.definition, self.trace, self.launches, partial(self.demands, "multiple")).read()

    @fact_method
    def repetition(self, by_descriptors: bool = False) -> Repetition | None:
        """Its body as one of many runs over the grid of its launch sites, or else over its descriptors' blocks. None
        if that cannot be put in its own words."""
        from .analyses.repetition import Repeater

        if by_descriptors not in self._repetitions:
            self._repetitions[by_descriptors] = None
            with suppress(NoWindowError):
                repeater = Repeater(self.module, self.definition, self.trace, self.launches)
                self._repetitions[by_descriptors] = repeater.read(by_descriptors=by_descriptors)
        return self._repetitions[by_descriptors]

    @fact
    def data_path(self) -> DataPath:
        """What it computes, apart from how it finds its data."""
        return DataPath(self.trace)

    @fact
    def launches(self) -> list[Launch]:
        """Each known way of launching it. With none known, one launch that holds only assumptions and defaults."""
        return launches_of(self.module, self.definition, lambda: self._extents, lambda: self.trace.assertions)

    @cached_property
    def _extents(self) -> list[str]:
        """Its sizes, and the parameters at which its masks cut a pointer's lanes off."""
        edges = [axis.extent for axis in masked_axes(self.trace) if axis.extent and axis.extent.kind == "symbol"]
        return list(dict.fromkeys([*self.sizes, *map(str, edges)]))

    @fact_method
    def cap(self, term: Term) -> int | None:
        """The greatest value that a term can have under any launch, if constants and its own assertions bound it."""
        return term.bound(lambda _: None, ceilings(each.term for each in self.trace.assertions if not each.at.guards))

    @fact_method
    def is_compile_time(self, term: Term) -> bool:
        """Whether a term is fixed when the program is compiled: by annotation, or in every launch table's entry."""

        def is_fixed(name: str) -> bool:
            parameter = self.trace.parameters.get(name)
            listed = all(name in launch.constants for launch in self.launches)
            return parameter is None or name in self.trace.compile_time or listed

        for atom in term.atoms:
            if atom.kind == "loaded":
                if atom.ref.doubt:
                    raise UndecidedError(atom.ref.doubt)
                leaves = [each for each in atom.ref.origins if not each.operands or each.kind in ("load", "carried")]
                if not all(
                    each.kind in ("constant", "type") or (each.exact and self.is_compile_time(each.exact))
                    for each in leaves
                ):
                    return False
            elif atom.kind in ("counter", "program_id", "program_count", "lane") or (
                atom.kind == "symbol" and not is_fixed(atom.label)
            ):
                return False
        return True

    @fact_method
    def demands(self, relation: str, size: Term, bound: Term) -> bool:
        """Whether an assertion, here or at every launch site, demands that `size` is a `multiple` of `bound`, or
        `at_most` it."""
        asserted = [value.term for value in self.trace.assertions]
        sites = [launch for launch in self.launches if launch.variant is None] or self.launches
        return _is_demanded(asserted, relation, size, bound) or all(
            _is_demanded(
                [*launch.assertions, *map(launch.term, asserted)], relation, launch.term(size), launch.term(bound)
            )
            for launch in sites
        )

    @fact_method
    @takes_incomplete
    def find_path(
        self, after: Any = None, to: Any = None, avoiding: Any = None, launch: Launch | None = None
    ) -> ControlPath | None:
        """A path from its start, or from `after`, to its end, or to `to`, that runs nothing of `avoiding`. Each is a
        step or a list of them. With a `launch`, its flags and blocks hold. None if there is no such path."""
        from .analyses.paths import Search

        starts, ends, avoided = (places(each, Step, "steps, such as accesses") for each in (after, to, avoiding))
        if any(each.at.trace is not self.trace for each in (*starts, *ends, *avoided)):
            raise EvaluationError(f"`find_path` was given a step of another program than `{self.name}`")
        search = Search(self.trace, self.node, launch)
        found = search.path(None if after is None else starts, None if to is None else ends, avoided)
        return settled(found, after, to, avoiding)

    def _folding(self, launch: Launch) -> Folding:
        if launch not in self._foldings:
            self._foldings[launch] = Folding(self.trace, launch, self.is_compile_time)
        return self._foldings[launch]

    def _readers_under(self, launch: Launch) -> dict[Value, list[Step]]:
        """Most launches of a tuned program fold alike."""
        if launch not in self._readers:
            alike = next((each for each in reversed(self._distinct_foldings) if each.suits(launch)), None)
            folding = alike or self._folding(launch)
            self._readers[launch] = folding.readers
            if alike is None:
                self._distinct_foldings.append(folding)
        return self._readers[launch]

    @fact_method
    def forms(self, value: Value, launch: Launch, untyped: bool = False) -> list[Value]:
        """What a value comes to without the steps that do nothing, such as a cast to its own type: one value for each
        compile-time branch that the launch leaves open. With `untyped`, a cast of unknown types does nothing too."""
        return self._folding(launch).forms(value, untyped)

    @fact_method
    def readers(self, value: Value, launch: Launch) -> list[Step]:
        """The steps that read one of its `forms`, once those that no write or branch needs are dropped."""
        return doubted(self._readers_under(launch).get(value, []), self.trace.doubt)

    @cached_property
    def _buffers(self) -> list[liveness.Buffer]:
        return liveness.buffers(self.trace)

    @fact_method
    def usage(self, launch: Launch, extent: int = 1, element_bytes: int = 1) -> list[Usage]:
        """The tiles alive at each statement that makes one. `extent` and `element_bytes` stand in for what the launch
        leaves open, so the defaults give a lower bound."""
        key = (launch, extent, element_bytes)
        if key not in self._usages:
            self._usages[key] = liveness.usage(self._buffers, *key)
        return self._usages[key]

    @fact_method
    def usage_by_line(self, launch: Launch, extent: int = 1, element_bytes: int = 1) -> list[Usage]:
        """As `usage`, but one for each of its own statements that makes, reads or stores a tile, in source order."""
        return liveness.by_line(self.trace, self._buffers, self.usage(launch, extent, element_bytes))

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.name, self.module.file, self.definition, Roles(self.trace), self.launches)

    @fact_method
    def replay(self, original: Program | None = None, treating: Any = None, fixed: bool = False) -> Replay:
        """What it does on small problems, beside an original. `treating` is a record of functions to evaluate as
        others. With `fixed`, the problems are its launch tables' entries as they stand."""
        key = (original, str(treating or {}), fixed)
        if key not in self._replays:
            beside = original._kernel if original else None
            self._replays[key] = Replay(self._kernel, beside, treating or {}, is_fixed=fixed)
        return self._replays[key]

    @fact_method
    def compared_with(self, first: Program, treating: Any = None) -> Comparison:
        """The pair of another program and this one. `treating` is a record of functions to evaluate as others."""
        key = (first, str(treating))
        if key not in self._comparisons:
            self._comparisons[key] = Comparison(first, self, treating or {})
        return self._comparisons[key]


@fact_type
@dataclass(eq=False)
class Comparison:
    """Two programs that should do the same."""

    first: Annotated[Program, "The program compared against."]
    second: Annotated[Program, "The program that should do the same."]
    treating: Mapping[str, str]


def _is_demanded(asserted: list[Term], relation: str, size: Term, bound: Term) -> bool:
    for test in (conjunct for term in asserted for conjunct in conjuncts(term)):
        sides = test.operands
        if test.kind == "equal" and size in sides and (bound in sides or sides[sides[0] == size].remainder(bound) == 0):
            return relation == "multiple" or bound in sides
        if relation == "multiple" and test.kind == "equal" and sides[1] == 0 and sides[0].kind == "mod":
            dividend, divisor = sides[0].operands
            if size.remainder(dividend) == 0 and divisor.remainder(bound) == 0:
                return True
        slack = (bound - size - sides[0]).value if test.kind == "nonnegative" else None
        if relation == "at_most" and slack is not None and slack >= 0:
            return True
    return False


def _find_programs(file: File) -> list[Program]:
    module = module_of(file)
    dialect = file.target.derived(Dialect)
    found = [node for node in module.parents if isinstance(node, Function) and dialect.marks(module, node)]
    listed = (Program(module, node) for node in sorted(found, key=start_of))
    return doubted(listed, _unmarked_kernel(module, dialect, found) if found else None)


def _unmarked_kernel(module: Module, dialect: Dialect, marked: list[Function]) -> Unknown | None:
    """A function that touches memory as a program does, though it is none and none calls it."""
    called = {module.definition(n.func) for each in marked for n in ast.walk(each) if isinstance(n, ast.Call)}
    for candidate in module.scopes:
        if not isinstance(candidate, Function) or candidate in marked or candidate in called:
            continue
        calls = (node for node in within_scope(candidate) if isinstance(node, ast.Call))
        entries = (dialect.entry(name) for call in calls for name in written_names(module, call.func))
        if any(entry and entry.kind in ("load", "store", "descriptor") for entry in entries):
            place = node_for(module, candidate).place
            return Unknown(
                f"`{candidate.name}` ({place}) is written as a kernel, under no decorator that the pack knows"
            )
    return None


def _used_by_programs(file: File) -> set[ast.AST]:
    module = module_of(file)
    names = {program.name for program in programs(file)}
    return {
        used
        for program in programs(file)
        for node in ast.walk(program.definition)
        if isinstance(node, ast.Name) and (node.id in names or isinstance(module.parents[node], ast.Call))
        if (used := module.definition(node)) is not None and used is not program.definition
    }


@function
def programs(file: File | None) -> list[Program]:
    """The tile programs of a Python file, helpers included. The pack's `dialect` table says what marks one."""
    return file.derived(_find_programs) if file else []
