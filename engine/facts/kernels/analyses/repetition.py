"""A program's body as one of many runs, with its place in the grid given by names: what a loop over the grid needs."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Annotated

from rulecheck.dsl.vocabulary import fact_type

from ...python import blocks
from ...python.blocks import Excerpt, Exit, Lines, Rebinding, Respelling, names_in, nodes, returns_in
from ...python.flow import callers
from ...python.module import Function, Module, end_of, start_of
from ...python.nodes import PythonNode, node_for
from ..dialect import Dialect
from ..graph.nodes import Step, Trace, Value
from ..launches.launch import Launch
from ..numbers.terms import ONE, Atom, Term, compute
from .windows.formulas import NoWindowError, is_fixed
from .windows.naming import FreeNames, plural_of, singular_of, subject_of
from .windows.records import NewSize
from .windows.sizes import Sizes
from .windows.wording import Wording

_GRID_KINDS = ("program_id", "program_count")
# What has to happen in every run, even with the same operands.
_REPEATED_KINDS = ("load", "store", "effect", "unknown", *_GRID_KINDS)


@fact_type
@dataclass(eq=False)
class GridAxis:
    """One axis of a program's grid."""

    index: Annotated[str, "A name for the place along it: the author's, or a free one."]
    count: Annotated[str, "A name or a number for how many places there are."] = ""
    formula: Annotated[str | None, "What `count` stands for, if that name is new."] = None
    casts: Annotated[list[PythonNode], "The calls of a method of the index that convert it to their argument."] = field(
        default_factory=list
    )
    has_methods: Annotated[bool, "Whether other methods are called on it, or on plain arithmetic with it."] = False


@fact_type
@dataclass(frozen=True)
class HandedName:
    """What a helper has to be told, because it asks the grid."""

    call: Annotated[PythonNode, "A call of the helper."]
    parameter: Annotated[str, "A name for it in the helper."]
    argument: Annotated[str, "Its name at the call."]


@fact_type
@dataclass(eq=False)
class Repetition:
    """A program's body, if one program were to run it for many places in the grid."""

    axes: Annotated[list[GridAxis], "The axes of the grid, less those of one place that it never asks about."]
    sizes: Annotated[list[NewSize], "The numbers that the counts need, and that only the launch sites have."]
    statements: Annotated[list[PythonNode], "Its statements, from the first that differs among runs."]
    adjoins: Annotated[bool, "Whether code stands directly above those, with no blank line between."]
    invariants: Annotated[list[Excerpt], "The statements among them that may run once, ahead of the others."]
    namings: Annotated[list[Excerpt], "The statements that do nothing but give an `index` its value."]
    respellings: Annotated[list[Respelling], "The reads of the grid, and the names that would leak between runs."]
    copies: Annotated[list[str], "The assignments with which each run has to start, for those new names."]
    handed: Annotated[list[HandedName], "What its helpers have to be told."]
    exits: Annotated[list[Exit], "The statements that may end a run early."]
    names: Annotated[list[str], "The names that it has taken."]


class Repeater:
    """Raises NoWindowError where the body or the grid cannot be put in the program's own words."""

    def __init__(self, module: Module, definition: Function, trace: Trace, launches: list[Launch]) -> None:
        self._module, self._definition, self._trace, self._launches = module, definition, trace, launches
        self._dialect = module.file.target.derived(Dialect)
        self._body = definition.body[ast.get_docstring(definition) is not None :]
        self._lines = Lines(module, definition.body)
        self._free = FreeNames(module, definition)
        self._taken: list[str] = []
        self._names: dict[ast.AST, str] = {}
        self._written_out: list[Respelling] = []
        self._copies: list[str] = []
        self._reads = dict(self._grid_reads(definition, ()))

    def read(self, *, by_descriptors: bool) -> Repetition:
        self._require_plain_body()
        namings = {each: named for each in self._body if (named := self._named_ids(each))}
        rank = max([axis + 1 for _, axis in self._reads.values()] + [len(each.grid or ()) for each in self._launches])
        authors = {axis: name for named in reversed(namings.values()) for axis, name in named.items()}
        namings = {each: named for each, named in namings.items() if named.items() <= authors.items()}
        authors = {axis: name for named in namings.values() for axis, name in named.items()}
        axes = {axis: GridAxis(authors.get(axis) or self._take(self._index_wishes(axis, rank))) for axis in range(rank)}
        counts = self._counts(axes, by_descriptors=by_descriptors)
        axes = {axis: axes[axis] for axis in counts}

        once = self._invariant({name for count in counts.values() for name in count.symbols}, set(namings))
        repeated = self._body[len([*takewhile(once.__contains__, self._body)]) :]
        self._spell_counts(axes, counts, once)
        for call, (kind, axis) in self._reads.items():
            self._names[call] = axes[axis].index if kind == "program_id" else axes[axis].count
        handed = self._handed()
        staying = [each for each in repeated if each not in once]
        self._rename_rebound(staying)

        guards = [each for each in staying if self._exit_kind(each) == "guard"]
        moved = [each for each in repeated if each in once]
        leaving = {each: not self._lines.shares_comment(each, {*moved, *namings}) for each in namings}
        excerpts = self._lines.excerpts(leaving | dict.fromkeys([*moved, *guards], True), repeated[0])
        gone = {part for each in (*namings, *guards) for part in ast.walk(each)}
        for along in axes.values():
            self._find_methods(along, gone)
        renamed = [Respelling(node_for(self._module, at), name) for at, name in self._names.items() if at not in gone]
        return Repetition(
            axes=list(axes.values()),
            sizes=list({atom.ref: None for count in counts.values() for atom in count.atoms if atom.kind == "size"}),
            statements=nodes(self._module, repeated),
            adjoins=repeated[0] is not self._body[0] and not self._lines.follows_blank(repeated[0]),
            invariants=[excerpts[each] for each in moved],
            namings=[excerpts[each] for each in namings],
            respellings=renamed + self._written_out,
            copies=self._copies,
            handed=handed,
            exits=[self._exit(each, excerpts.get(each)) for each in staying if returns_in(each)],
            names=self._taken,
        )

    def _take(self, wishes: list[str]) -> str:
        self._taken.append(self._free.take(wishes))
        return self._taken[-1]

    def _require_plain_body(self) -> None:
        asked = {each.at.tree for each in self._trace.operations if each.kind in _GRID_KINDS}
        returns = returns_in(self._definition)
        loops = (each for each in ast.walk(self._definition) if isinstance(each, ast.For | ast.While))
        if (
            self._trace.doubt
            or not asked
            or not asked <= self._reads.keys()
            or any(each.value for each in returns)
            or any(map(returns_in, loops))
            or any(end_of(above)[0] == below.lineno for above, below in pairwise(self._definition.body))
        ):
            raise NoWindowError

    # The grid.

    def _helper(self, call: ast.AST) -> Function | None:
        found = self._module.definition(call.func) if isinstance(call, ast.Call) else None
        return found if isinstance(found, Function) else None

    def _grid_reads(self, function: Function, outer: tuple[Function, ...]) -> Iterator[tuple[ast.AST, tuple[str, int]]]:
        """Each with its kind and axis, also in the helpers of this file."""
        calls = (each for statement in function.body for each in ast.walk(statement) if isinstance(each, ast.Call))
        for call in sorted(calls, key=start_of):
            entry = self._dialect.entry(self._module.name_of(call.func))
            if entry and entry.kind in _GRID_KINDS:
                match [*call.args, *(each.value for each in call.keywords)]:
                    case [ast.Constant(int() as axis)] if axis >= 0:
                        yield call, (entry.kind, axis)
                    case _:
                        raise NoWindowError
            elif (helper := self._helper(call)) and helper not in outer:
                yield from self._grid_reads(helper, (*outer, function))

    def _named_ids(self, statement: ast.stmt) -> dict[int, str]:
        """By axis, if the statement only names ids, and nothing else binds those names."""
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs = list(zip(targets, values, strict=True))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                return {}
        named = {}
        for target, value in pairs:
            kind, axis = self._reads.get(value, ("", 0))
            name = target.id if isinstance(target, ast.Name) else ""
            if kind == "program_id" and len(self._module.bindings(self._definition).get(name, ())) == 1:
                named[axis] = name
        return named if len(named) == len(pairs) else {}

    def _index_wishes(self, axis: int, rank: int) -> list[str]:
        """`row_block` for `rows = id * BLOCK + ...`, `pid_m` for `offs_m`, and `row_idx` for `row = id.to(...)`."""
        plain = ["pid", "program"] if rank == 1 else [f"pid_{axis}"]
        read = next((call for call, asked in self._reads.items() if asked == ("program_id", axis)), None)
        around = list(self._module.ancestors(read)) if read else []
        statement = next((each for each in around if isinstance(each, ast.stmt)), None)
        if not isinstance(statement, ast.Assign) or not isinstance(statement.targets[0], ast.Name):
            return plain
        subject = subject_of(statement.targets[0].id)
        operators = [each.op for each in around if isinstance(each, ast.BinOp)]
        if not subject or (operators and not isinstance(operators[0], ast.Mult)):
            return plain
        if len(subject) == 1:
            return [f"pid_{subject}", *plain]
        if not operators:
            return [f"{subject}_idx", f"{subject}_id", *plain]
        subject = singular_of(subject)
        return ["block" if subject == "block" else f"{subject}_block", *plain]

    def _counts(self, axes: dict[int, GridAxis], *, by_descriptors: bool) -> dict[int, Term]:
        asked = {axis for _, axis in self._reads.values()}
        if by_descriptors:
            return {axis: self._blocks_along(axis) for axis in sorted(asked)}
        if not all(launch.grid for launch in self._launches):
            raise NoWindowError
        sizes = Sizes(self._definition, self._trace, self._launches, self._free)
        counts = {axis: sizes.programs(axis, each.index) for axis, each in axes.items()}
        return {axis: count for axis, count in counts.items() if axis in asked or count != ONE}

    def _blocks_along(self, axis: int) -> Term:
        """How many blocks the descriptors have where the id counts their blocks. They must all agree."""
        index = Term.of(Atom("program_id", axis, ref=(axis, None)))
        along = [each for access in self._trace.accesses for each in access.axes]
        counts = {
            compute("ceil", each.extent, each.block)
            for each in along
            if each.extent is not None and each.block is not None and each.offset == index * each.block
        }
        if len(counts) != 1 or ("program_count", axis) in self._reads.values() or not all(map(is_fixed, counts)):
            raise NoWindowError
        return counts.pop()

    def _spell_counts(self, axes: dict[int, GridAxis], counts: dict[int, Term], once: list[ast.stmt]) -> None:
        names = dict(self._trace.parameters)
        assigned = {each.value: each.targets[0] for each in once if isinstance(each, ast.Assign)}
        bindings = self._module.bindings(self._definition)
        for value in self._trace.values:
            target = assigned.get(value.at.tree) if isinstance(value.at.tree, ast.expr) else None
            if isinstance(target, ast.Name) and target.id == value.name and len(bindings[target.id]) == 1:
                names[target.id] = value
        wording = Wording(self._dialect, names)
        texts = {number: wording(counts[number]) for number in axes}
        spelt = {text: text for text in texts.values() if text.isidentifier() or text.isdigit()}
        is_only = len({*texts.values()} - spelt.keys()) == 1
        for number, axis in axes.items():
            if (text := texts[number]) not in spelt:
                spelt[text], axis.formula = self._take(_count_wishes(axis.index, counts[number], is_only=is_only)), text
            axis.count = spelt[text]

    def _handed(self) -> list[HandedName]:
        """Gives the reads in helpers the helpers' own names. A helper that another program calls cannot change."""
        own = {asked: self._names[call] for call, asked in self._reads.items()}
        names: dict[ast.AST, dict[tuple[str, int], str]] = {self._definition: own}
        handed, pending = [], [self._definition]
        for caller in pending:
            for call in ast.walk(caller):
                if not (helper := self._helper(call)) or not (reads := dict(self._grid_reads(helper, ()))):
                    continue
                if helper not in names:
                    free = FreeNames(self._module, helper)
                    wishes = {asked: own[asked] if own[asked].isidentifier() else "count" for asked in reads.values()}
                    names[helper] = {asked: free.take([wish, f"own_{wish}"]) for asked, wish in wishes.items()}
                    self._names |= {each: names[helper][reads[each]] for each in ast.walk(helper) if each in reads}
                    pending.append(helper)
                at = node_for(self._module, call)
                handed += [HandedName(at, name, names[caller][asked]) for asked, name in names[helper].items()]
        for helper in pending[1:]:
            if any(next(self._module.scopes_of(call)) not in names for call in callers(self._module, helper)):
                raise NoWindowError
        return handed

    def _find_methods(self, axis: GridAxis, gone: set[ast.AST]) -> None:
        for node in self._module.parents:
            if self._names.get(node, getattr(node, "id", None)) != axis.index:
                continue
            around = list(self._module.ancestors(node))
            arithmetic = len([*takewhile(lambda each: isinstance(each, ast.BinOp), around)])
            operands = ast.walk(around[arithmetic - 1]) if arithmetic else ()
            if self._definition not in around or any(isinstance(each, ast.Subscript) for each in operands):
                continue
            match around[arithmetic : arithmetic + 2]:
                case [ast.Attribute(_, name), ast.Call(_, [_], []) as call] if not arithmetic and node not in gone:
                    entry = self._dialect.method("tile", name)
                    if entry and entry.kind == "cast":
                        axis.casts.append(node_for(self._module, call))
                    else:
                        axis.has_methods = True
                case [ast.Attribute(), _]:
                    axis.has_methods = True

    # The statements.

    def _statement_of(self, step: Step) -> ast.AST | None:
        tree = (step.at.callers[0] if step.at.callers else step.at).tree
        return next((each for each in (tree, *self._module.ancestors(tree)) if each in self._body), None)

    def _invariant(self, counted: set[str], namings: set[ast.stmt]) -> list[ast.stmt]:
        """The counts are of the parameters as they were passed, so what changes those is repeated."""
        kinds: dict[ast.AST | None, set[str]] = {}
        for operation in self._trace.operations:
            kinds.setdefault(self._statement_of(operation), set()).add(operation.kind)
        staying, may_have_ended = {self._body[-1]}, False
        for each in self._body:
            may_have_ended = may_have_ended or bool(returns_in(each))
            barred = {*_REPEATED_KINDS, *(["assertion"] if may_have_ended else [])}
            asks = any(part in self._reads for part in ast.walk(each))
            if asks or returns_in(each) or kinds.get(each, set()) & barred or names_in(each, ast.Store) & counted:
                staying.add(each)
        while True:
            once = blocks.invariant(self._body, staying)
            late = once[len([*takewhile(once.__contains__, self._body)]) :]
            # Plain arithmetic is not worth parting from the lines that its comment also describes.
            tied = {
                each
                for each in late
                if self._lines.shares_comment(each, {*once, *namings})
                if not isinstance(each, ast.AnnAssign)
                if "descriptor" not in {kind for later in late[late.index(each) :] for kind in kinds.get(later, ())}
            }
            if not tied:
                return once
            staying |= tied

    def _rename_rebound(self, staying: list[ast.stmt]) -> None:
        """A parameter would keep its new value for the next run, and a name may not change its type under a test."""
        bound = {name for each in staying for name in names_in(each, ast.Store)}
        runs = {name: staying for name in self._trace.parameters if name in bound}
        for position, statement in enumerate(staying):
            earlier = {name for each in staying[: position + 1] for name in names_in(each, ast.Store)}
            rest = staying[position + 1 :] if returns_in(statement) else []
            for name in sorted(earlier & {name for each in rest for name in self._retyped(each)}):
                runs.setdefault(name, rest)
        for name, run in runs.items():
            rebinding = Rebinding(self._module, run, name)
            if not rebinding.is_plain and run is not staying:
                raise NoWindowError
            new = self._take([f"cur_{name}" if name.islower() else f"{name}_cur"])
            self._names |= dict.fromkeys(rebinding.renamed(), new)
            self._written_out += rebinding.written_out(new)
            self._copies += [] if rebinding.is_plain else [f"{new} = {name}"]

    def _retyped(self, statement: ast.stmt) -> set[str]:
        """The names that it may bind to a value of another type or shape."""
        changed = (each for each in self._trace.values if each.replaces and self._statement_of(each) is statement)
        names = (each.name for each in changed if each.replaces and not _is_alike(each, each.replaces))
        return names_in(statement, ast.Store).intersection(names)

    def _exit_kind(self, statement: ast.stmt) -> str:
        match statement:
            case _ if not returns_in(statement):
                return ""
            case _ if statement is self._body[-1] and not any(blocks.skipped_runs([statement])):
                return "last"
            case ast.If(_, [ast.Return()], []):
                return "guard"
            case ast.If(_, [*_, ast.Return()], []) if len(returns_in(statement)) == 1:
                return "branch"
        return "nested"

    def _exit(self, statement: ast.stmt, lines: Excerpt | None) -> Exit:
        rest = self._body[self._body.index(statement) + 1 :]
        skips = [nodes(self._module, run) for run in (*blocks.skipped_runs([statement]), rest) if run]
        found = (node_for(self._module, statement), nodes(self._module, returns_in(statement)), skips)
        match self._exit_kind(statement), statement:
            case "guard", ast.If(test):
                goes_on = blocks.opposite(test, self._names, self._whole_comparisons(), self._trace.compile_time)
                return Exit("guard", *found, lines, goes_on)
            case "last", _:
                return Exit("last", *found)
            case "branch", _:
                return Exit("branch", *found)
        return Exit("nested", *found)

    def _whole_comparisons(self) -> set[ast.AST]:
        """Those of program ids, and of what goes into addresses and the bounds of loops."""
        offsets = [each.term for access in self._trace.accesses for each in access.offsets]
        stops = [loop.stop for loop in self._trace.loops if loop.stop is not None]
        indices = {atom for term in offsets + stops for atom in term.atoms}

        def is_whole(value: Value) -> bool:
            scalars = [launch.scalar(value.dtype) for launch in self._launches]
            is_index = all(atom in indices or atom.kind == "program_id" for atom in value.term.atoms)
            return all(each and not each.floating for each in scalars) or is_index

        compared = (each for each in self._trace.values if isinstance(each.at.tree, ast.Compare))
        return {
            each.at.tree
            for each in compared
            if all(map(is_whole, each.operands)) or any(own.term.uses("program_id") for own in each.operands)
        }


def _is_alike(one: Value, other: Value) -> bool:
    return one.dtype == other.dtype and one.extents == other.extents


def _count_wishes(index: str, count: Term, *, is_only: bool) -> list[str]:
    subject = subject_of(index)
    thing = "block" if count.kind == "ceil" else "item"
    if len(subject) > 1 and (count.kind != "ceil" or subject.endswith(("block", "tile", "chunk"))):
        return [f"n_{plural_of(subject)}", f"{subject}_count"]
    if len(subject) == 1:
        return [f"n_{thing}s"] * is_only + [f"{subject}_{thing}s"]
    return [f"n_{subject}_{thing}s" if subject else f"n_{thing}s"]
