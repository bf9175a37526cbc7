"""Lines up the data paths of two programs, and looks for a point at which they differ."""

# mypy: disable-error-code="attr-defined, union-attr, arg-type, index, misc"

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_type

from ..graph.nodes import Access, Loop, Value, cone, unwrapped
from ..numbers import operators
from .datapath import DataPath, Stream, asks_type, label_of
from .sampling import EXTREME, LOOPED, POINTS, RUNNING, SCALAR, TILE, Inputs, LoopShape, Model, Row, Sampler, scatter

if TYPE_CHECKING:
    from ..program import Program

_MOST_PAIRINGS = 720
# Constants such as log2(e) are written to different lengths.
_TOLERANCE = 1e-5
_PROBLEMS = {
    SCALAR: "one element",
    TILE: "two elements in a tile",
    LOOPED: "four elements over two tiles",
    RUNNING: "the third tile of a loop",
}


@fact_type
@dataclass(eq=False)
class Witness:
    """A point at which two programs store different values."""

    node: Annotated[Access, "The store of the second program."]
    expected: Annotated[float | None, "What the first program stores; none if it stores nothing."]
    got: Annotated[float | None, "What the second stores."]
    given: Annotated[Any, "The inputs, as a record."]
    problem: Annotated[str, "The size of the problem, in words."]
    overflows: Annotated[bool, "Whether the data is extreme, and only the second program's result is not finite."]


class Pairing(NamedTuple):
    """The first program's name for each of the second's streams and symbols."""

    streams: dict[Stream, Stream]
    symbols: dict[str, str]


class Run(NamedTuple):
    """What one program stored at each point, and the elements that it read."""

    stored: list[tuple[Access, Row]]
    touched: set[tuple[Stream, int]]


class Outcome(NamedTuple):
    lined_up: bool
    witness: Witness | None
    # Stores of the first program, to parts of a tensor that the second leaves alone.
    unwritten: tuple[Access, ...] = ()

    @property
    def agrees(self) -> bool:
        return self.lined_up and self.witness is None


def _stem(name: str) -> str:
    return re.sub(r"_?(ptr|pointer|desc)s?$|^p_", "", name.lower())


def _by_name(ours: list[str], theirs: list[str]) -> dict[str, str]:
    """Their name for each of ours that is spelt the same, or nearly."""
    pairs = {name: name for name in ours if name in theirs}
    stems = {_stem(name): name for name in theirs if name not in pairs}
    return pairs | {name: stems.pop(_stem(name)) for name in ours if name not in pairs and _stem(name) in stems}


def _assignments(ours: list[Any], theirs: list[Any]) -> Iterator[dict[Any, Any]]:
    if len(ours) <= len(theirs):
        return (dict(zip(ours, order, strict=True)) for order in permutations(theirs, len(ours)))
    return (dict(zip(order, theirs, strict=True)) for order in permutations(ours, len(theirs)))


@fact_type
class Comparison:
    """Two programs side by side. Tensors and scalars are paired by name, and the rest by trying."""

    first: Annotated[Program, "The program compared against."]
    second: Annotated[Program, "The program that should do the same."]

    def __init__(self, first: Program, second: Program, treating: Mapping[str, str]) -> None:
        self.first, self.second, self.treating = first, second, treating
        self.paths = first.data_path, second.data_path
        self.reads = [path.streams([load.access for load in path.loads]) for path in self.paths]
        self.writes = [path.streams(path.stores) for path in self.paths]
        self.elements: dict[Any, Row] = {}
        self.reference: dict[tuple[Model, bool], Run] = {}
        self.shapes = [LoopShape(path) for path in self.paths]

    def _lost(self, before: list[str], after: list[str]) -> list[str]:
        paired = _by_name(before, after)
        unpaired = [name for name in before if name not in paired]
        still_passed = [name for name in unpaired if name in self.second.trace.parameters]
        newcomers = [name for name in after if name not in paired.values() and name not in self.first.trace.parameters]
        renamed = [name for name in unpaired if name not in still_passed]
        parts = sum(
            max(len({s for s in (*self.reads[1].values(), *self.writes[1].values()) if s.tensor == n}), 1)
            for n in newcomers
        )
        return still_passed + (renamed if len(renamed) > parts else [])

    @fact
    def lost_reads(self) -> list[str]:
        """Tensors that the first reads, and that have no counterpart among those that the second reads."""
        before, after = self.paths
        # A tensor that the first reads back after writing it need only be written.
        scratch = set(before.writes) & set(after.writes) - set(after.reads)
        return self._lost([name for name in before.reads if name not in scratch], after.reads)

    @fact
    def lost_writes(self) -> list[str]:
        """The same for tensors written."""
        return self._lost(self.paths[0].writes, self.paths[1].writes)

    def _stream_choices(self, found: list[dict[Access, Stream]]) -> Iterator[dict[Stream, Stream]]:
        theirs, ours = (list(dict.fromkeys(each.values())) for each in found)
        tensors = _by_name([stream.tensor for stream in ours], [stream.tensor for stream in theirs])
        fixed = {
            s: Stream(tensors[s.tensor]) for s in ours if not s.shift and Stream(tensors.get(s.tensor, "")) in theirs
        }
        loose = [stream for stream in ours if stream not in fixed]
        for chosen in _assignments(loose, [stream for stream in theirs if stream not in fixed.values()]):
            if all(
                tensors.get(mine.tensor, other.tensor) == other.tensor or other.tensor not in tensors.values()
                for mine, other in chosen.items()
            ):
                # A further part of a paired tensor reads as the tensor does.
                yield {s: Stream(tensors[s.tensor]) for s in loose if s.tensor in tensors} | fixed | chosen

    def _symbol_choices(self) -> Iterator[dict[str, str]]:
        before, after = self.paths
        fixed = _by_name(after.symbols, list(self.first.trace.parameters))
        loose = [name for name in after.symbols if name not in fixed]
        gone = [
            name for name in before.symbols if name not in fixed.values() and name not in self.second.trace.parameters
        ]
        yield from (
            fixed | chosen
            for chosen in _assignments(loose, gone)
            if all((mine in after.extent_symbols) <= (other in before.extent_symbols) for mine, other in chosen.items())
        )
        yield fixed

    def _pairings(self) -> Iterator[Pairing]:
        for streams in islice(self._stream_choices(self.reads), _MOST_PAIRINGS):
            yield from (Pairing(streams, symbols) for symbols in islice(self._symbol_choices(), _MOST_PAIRINGS))

    def _symbol_row(self, name: str, path: DataPath, own: str) -> Row:
        """Flags take both values, a name compared with constants takes each of them, and others are positive."""
        parameter = path.trace.parameters.get(own)
        users = [value for value in path.values if parameter in value.operands]
        tested = [
            each.constant
            for user in users
            if user.function in ("eq", "ne")
            for each in user.operands
            if each.kind == "constant"
        ]
        guards = [guard for access in path.stores for guard in path.flags_of(access)]
        is_flag = parameter in guards or any(
            user.function in operators.LOGICAL or (user.kind == "select" and user.operands[0] is parameter)
            for user in users
        )
        draws = [scatter(name, point) for point in range(POINTS)]
        if own in path.position_symbols:
            return [(1, 2, 0, 1, 3)[int(draw * 5)] for draw in draws]
        if tested or is_flag:
            choices = list(dict.fromkeys([*tested, *([0] if is_flag else []), 1, *([2] if 1 in tested else [])]))
            return [choices[-1] if point < 3 else choices[int(draw * len(choices))] for point, draw in enumerate(draws)]
        return [0.3 + 2.2 * draw for draw in draws]

    def _inputs(self, pairing: Pairing, counted: bool) -> tuple[Inputs, Inputs]:
        before, after = self.paths
        rows = {name: self._symbol_row(name, before, name) for name in before.symbols}
        mine = {}
        for name in after.symbols:
            other = pairing.symbols.get(name, f"second {name}")
            mine[name] = rows[other] if other in rows else self._symbol_row(other, after, name)
            if counted and name in after.size_symbols and other in rows:
                mine[name] = rows[other] = [TILE.elements] * POINTS
        streams = {
            access: pairing.streams.get(s, Stream(f"second {s.tensor}", s.shift)) for access, s in self.reads[1].items()
        }
        return (
            Inputs(self.reads[0], rows, self.treating, self._specials),
            Inputs(streams, mine, self.treating, self._specials),
        )

    @cached_property
    def _specials(self) -> dict[Stream, list[float]]:
        found: dict[Stream, list[float]] = {}
        for test in (value for value in self.paths[0].values if value.function in operators.COMPARISONS):
            for data, limit in permutations(test.operands, 2):
                access = unwrapped(data).access
                stream = access and self.reads[0].get(access)
                if stream and isinstance(limit.constant, int | float):
                    found.setdefault(stream, []).append(limit.constant)
        return found

    @cached_property
    def _guards_range(self) -> bool:
        """Whether the first program subtracts a maximum before it exponentiates, so that nothing overflows."""
        powers = [value for value in self.paths[0].values if value.function in ("exp", "exp2")]
        shifts = [each.operands[1] for power in powers for each in power.origins if each.function == "sub"]
        return any(
            value.function == "max" or (value.kind == "reduce" and value.combine == "max")
            for shift in shifts
            for value in shift.origins
        )

    def _reference(self, model: Model, inputs: Inputs, counted: bool) -> Run:
        if counted or (model, counted) not in self.reference:
            sampler = Sampler(self.shapes[0], model, inputs, self.elements)
            stored = [(access, sampler.stored(access)) for access in self.paths[0].stores]
            void = sampler.hidden if self._guards_range else sampler.hidden | set(EXTREME)
            stored = [(access, [math.nan if n in void else x for n, x in enumerate(row)]) for access, row in stored]
            self.reference[model, counted] = Run(stored, sampler.touched)
        return self.reference[model, counted]

    def _outcome(self, pairing: Pairing, model: Model, counted: bool = False) -> Outcome:
        inputs = self._inputs(pairing, counted)
        expected, touched = self._reference(model, inputs[0], counted)
        sampler = Sampler(self.shapes[1], model, inputs[1], self.elements)
        got = [(access, sampler.stored(access)) for access in self.paths[1].stores]
        common = {stream for stream, _ in touched} & {stream for stream, _ in sampler.touched}
        lined_up = all(stream not in common for stream, _ in touched ^ sampler.touched)
        witnesses = []
        for streams in islice(self._stream_choices(self.writes), _MOST_PAIRINGS):
            witnesses.append(self._difference(expected, got, streams, model, inputs))
            if witnesses[-1] is None:
                left_out = [(access, row) for access, row in expected if self.writes[0][access] not in streams.values()]
                return Outcome(lined_up, None, tuple(access for access, row in left_out if _is_absent(row, got)))
        return Outcome(lined_up, next(iter(witnesses), None))

    def _difference(
        self,
        expected: list[tuple[Access, Row]],
        got: list[tuple[Access, Row]],
        streams: dict[Stream, Stream],
        model: Model,
        inputs: tuple[Inputs, Inputs],
    ) -> Witness | None:
        for stream in dict.fromkeys(streams.values()):
            wanted = [row for access, row in expected if self.writes[0][access] == stream]
            stores = [(access, row) for access, row in got if streams.get(self.writes[1][access]) == stream]
            differing = []
            for point in range(POINTS) if wanted else ():
                pair = _unmatched([row[point] for row in wanted], [row[point] for _, row in stores])
                # Extreme data magnifies rounding, so there only a result that is no longer finite counts.
                if pair and (point not in EXTREME or (isinstance(pair[1], float) and not math.isfinite(pair[1]))):
                    differing.append((point, pair))
            # One point alone may be rounding, where terms cancel.
            if len(differing) > 1:
                point, (before, after) = differing[0]
                store = next((access for access, row in stores if row[point] == after), stores[0][0])
                given = self._given(inputs[1], point)
                return Witness(store, _rounded(before), _rounded(after), given, _PROBLEMS[model], point in EXTREME)
        return None

    def _given(self, inputs: Inputs, point: int) -> dict[str, Any]:
        firsts = {self.reads[1][a].tensor: self.elements.get((s, 0)) for a, s in reversed(list(inputs.streams.items()))}
        rows = {**dict(reversed(firsts.items())), **inputs.symbols}
        return {name: _rounded(row[point], 3) for name, row in rows.items() if row}

    @cached_property
    def _best(self) -> tuple[Outcome, Model | None]:
        """The outcome of the pairing that agrees furthest, and the richest model in which it agrees."""
        for path in self.paths:
            if path.doubt:
                raise UndecidedError(path.doubt)
        best: tuple[int, Outcome, Model | None] = (-1, Outcome(False, None), None)
        signatures = {shape.signature for shape in self.shapes}
        reduces = any(path.reductions or path.loops for path in self.paths)
        for pairing in islice(self._pairings(), _MOST_PAIRINGS):
            agreed: Model | None = None
            outcome = Outcome(False, None)
            for model in (SCALAR, TILE, LOOPED) if reduces else (SCALAR,):
                tried = self._outcome(pairing, model)
                if tried.agrees:
                    agreed, outcome = model if reduces else LOOPED, tried
                elif tried.lined_up and (model != LOOPED or len(signatures) == 1):
                    outcome = tried
                    break
            if agreed == LOOPED and outcome.agrees and self._recur_alike:
                tried = self._outcome(pairing, RUNNING)
                outcome = tried if tried.lined_up else outcome
            # Identities such as var = E[x²] - E[x]² hold only where a size is the true count of elements.
            may_need_count = outcome.witness and agreed is None and reduces and self._same_sizes(pairing)
            if may_need_count and self._outcome(pairing, TILE, counted=True).agrees:
                outcome, agreed = Outcome(False, None), SCALAR
            rank = (outcome.witness is None) * 8 + (agreed.elements if agreed else 0)
            if rank > best[0]:
                best = (rank, outcome, agreed)
            if outcome.witness is None and agreed:
                break
        return best[1], best[2]

    @cached_property
    def _recur_alike(self) -> bool:
        """Whether both store running results, in loops that can be compared iteration by iteration."""
        first, second = (
            {tuple(loop in shape.tiled for loop in loops) for loops in shape.recurs.values()} for shape in self.shapes
        )
        before, after = ({each.name for each in path.reductions} for path in self.paths)
        return any(first) and first == second and before == after and not self.obstacles

    def _same_sizes(self, pairing: Pairing) -> bool:
        return {pairing.symbols.get(name) for name in self.paths[1].symbols} == set(self.paths[0].symbols)

    @fact
    def witness(self) -> Witness | None:
        """A point at which the programs read the same elements and store different values."""
        return self._best[0].witness

    @fact
    def agrees(self) -> bool:
        """Whether they store the same values at every point tried, with reductions lined up."""
        outcome, model = self._best
        return outcome.agrees and model is not None and model != SCALAR

    @fact
    def lost_stores(self) -> list[Access]:
        """Stores of the first to a part of a tensor, whose values the second stores nowhere, though it reads alike."""
        before, after = self.paths
        parts = [len(set(each.values())) for each in self.reads]
        alike = (
            parts[0] == parts[1] and _opaque(before) == _opaque(after) and _by_position(before) == _by_position(after)
        )
        unwritten = self._best[0].unwritten if alike else ()
        return [
            access
            for access in unwritten
            if access.tensor in after.writes and access.value and access.value.constant is None
        ]

    @fact
    def leaks(self) -> list[Value]:
        """Accumulators that the second carries from one item of a program's share of the work into the next item's
        result, where the first keeps no running total."""
        before, after = self.paths
        if _running_totals(before) or any(v.kind == "opaque" and "running" in label_of(v) for v in before.values):
            return []
        return [value for value in _running_totals(after) if _is_share(value.loop) and not _is_reset(value)]

    @fact
    def obstacles(self) -> list[str]:
        """Differences of structure that the evaluation cannot see through. With any, a witness proves nothing."""
        before, after = self.paths
        found = []
        parts = [Counter(stream.tensor for stream in set(each.values())) for each in (self.reads[0], self.reads[1])]
        written = [len(set(each.values())) for each in self.writes]
        if parts[1].total() > parts[0].total():
            found.append("it reads more tensors, or more parts of them")
        if written[0] != written[1]:
            found.append("it writes its results in different parts")
        if _opaque(before) != _opaque(after):
            found.append("it moves data between lanes in another way")
        if _type_questions(before) != _type_questions(after):
            found.append("they branch on different element types")
        same_tests = _by_position(before) == _by_position(after) and len(before.sections) == len(after.sections)
        if not same_tests or _uses_positions(before) or _uses_positions(after):
            found.append("values depend on positions in the tensor")
        read_back = [set(read) & set(path.writes) for read, path in zip(parts, self.paths, strict=True)]
        if read_back[0] != read_back[1] and set(parts[0]) != set(parts[1]):
            found.append("one of them reads back what it wrote")
        known = {*self.first.trace.parameters, *after.size_symbols, *after.extent_symbols}
        new = [name for name in after.symbols if name not in known]
        gone = [name for name in before.symbols if name not in self.second.trace.parameters]
        if len(new) > len(gone):
            found.append(f"it takes the new scalar `{new[-1]}`, which may be computed outside")
        return found


def _opaque(path: DataPath) -> set[str]:
    return {label_of(value) for value in path.values if value.kind == "opaque" and "running" not in label_of(value)}


def _running_totals(path: DataPath) -> list[Value]:
    """The accumulators that are stored inside their own loop, at a new place each time."""

    def is_stored(total: Value, store: Access) -> bool:
        moves = any(value.kind in ("counter", "carried") and value.loop is total.loop for value in cone(store.address))
        return moves and total.loop in store.at.loops and store.value is not None and total in store.value.origins

    totals = [value for value in path.carried if value.update and path.accumulations(value, value.update)]
    return [total for total in totals if any(is_stored(total, store) for store in path.stores)]


def _is_share(loop: Loop) -> bool:
    return any(value.term.uses("program_count") for value in cone(loop.controls) if value.exact is not None)


def _is_reset(total: Value) -> bool:
    """Whether a select inside the loop can replace it with something that does not depend on it."""
    selects = [value for value in total.origins if value.kind == "select" and value.at.loops[-1:] == (total.loop,)]
    return any(len({total in side.origins for side in select.operands[1:]}) == 2 for select in selects)


def _type_questions(path: DataPath) -> set[str]:
    return {label_of(value) for value in path.values if asks_type(value)}


def _by_position(path: DataPath) -> int:
    def picks(value: Value) -> bool:
        if value.kind == "select" and path.test_kind(value.operands[0]) == "bound":
            return path.working_side(value) is None and not value.is_merge
        return value.function in ("eq", "ne") and path.test_kind(value) == "pick"

    return sum(map(picks, path.values))


def _uses_positions(path: DataPath) -> bool:
    return any(map(path.is_position, path.values))


def _is_absent(wanted: Row, stored: list[tuple[Access, Row]]) -> bool:
    points = [point for point in range(EXTREME.start) if wanted[point] is not None]
    missing = [point for point in points if all(_unmatched([wanted[point]], [row[point]]) for _, row in stored)]
    return len(missing) > 1


def _unmatched(wanted: list[Any], got: list[Any]) -> tuple[Any, Any] | None:
    wanted, got = ([each for each in values if each is not None] for values in (wanted, got))
    if not all(isinstance(each, int | float) and math.isfinite(each) for each in wanted):
        return None

    def close(left: Any, right: Any) -> bool:
        return isinstance(right, int | float) and math.isclose(left, right, rel_tol=_TOLERANCE, abs_tol=1e-13)

    missing = [each for each in wanted if not any(close(each, other) for other in got)]
    extra = [each for each in got if not any(close(other, each) for other in wanted)]
    if not missing and not extra:
        return None
    return next(iter(missing or wanted), None), next(iter(extra or got), None)


def _rounded(number: Any, digits: int = 6) -> Any:
    return float(f"{number:.{digits}g}") if isinstance(number, float) else number
