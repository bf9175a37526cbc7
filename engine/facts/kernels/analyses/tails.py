"""Where padded lanes enter a reduction, and how the program's own names tell them from the real ones there."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from rulecheck.dsl.vocabulary import fact_of, fact_type

from ...python.nodes import PythonNode, node_for
from ..dialect import Dialect
from ..graph.nodes import Loop, Operation, Step, Value, known
from ..graph.values import Carried, Final, Opaque
from ..numbers.terms import Term, compute, lane
from .lanes import Edge, edges, sources_of
from .padding import Padding, padding
from .windows.formulas import NoWindowError, unrolled
from .windows.wording import Wording

# What an accumulator may be built from, where that is more than the reduction's own function.
_LINEAR = {"add": ("add", "sub")}


@fact_type
@dataclass(eq=False)
class Tail:
    """An expression on the way into a reduction or a dot that holds one tile, whose last lanes may be padding."""

    node: Annotated[PythonNode, "The expression."]
    value: Annotated[Value, "What it gives."]
    position: Annotated[int, "The padded axis of that, from 0."]
    padding: Annotated[Padding, "What the padded lanes hold there."]
    start: Annotated[str, "The offset of the tile along that axis, in the names that hold there."]
    test: Annotated[str, "A condition in those names that holds for the real lanes. It may be one name."]
    is_flat: Annotated[bool, "Whether the condition has one axis, and not the value's rank."]


@fact_of(Operation)
def tails(operation: Operation, unfilled: bool = False) -> list[Tail]:
    """The last places at which each tile that it reduces is still apart from others, such as before an accumulator
    takes it in. Places where the edge cannot be spelt are left out. `unfilled` is as for `Value.padding`."""
    search = _Search(operation.combine, unfilled)
    written = _operand_trees(operation.at.tree, is_method=operation.receiver is not None)
    return [
        tail
        for (value, axes), tree in zip(operation.reduced, written, strict=False)
        for axis in known(axes)
        for tail in search.tails(value, axis, tree, operation)
    ]


def _operand_trees(tree: ast.AST, *, is_method: bool) -> list[ast.expr | None]:
    match tree:
        case ast.Call(ast.Attribute(receiver), arguments) if is_method:
            return [receiver, *arguments]
        case ast.Call(_, arguments) if not any(isinstance(each, ast.Starred) for each in arguments):
            return [*arguments]
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.AugAssign(value=right):
            return [None, right]
    return []


class _Search:
    def __init__(self, combine: str | None, unfilled: bool) -> None:
        self.functions = _LINEAR.get(combine or "", (combine,)) if combine else ()
        self.unfilled = unfilled
        self.seen: set[tuple[Value, int]] = set()

    def tails(self, value: Value, axis: int, tree: ast.expr | None, reader: Step) -> Iterator[Tail]:
        """`tree` is how the `reader` writes the value, if it does."""
        found = edges(value, axis)
        if len(found) == 1 and _is_one_tile(value, axis, found[0]):
            if tree and (tail := self._tail(value, axis, found[0], tree, reader)):
                yield tail
        elif found and (value, axis) not in self.seen:
            self.seen.add((value, axis))
            yield from self._further_up(value, axis)

    def _further_up(self, value: Value, axis: int) -> Iterator[Tail]:
        if value.function in self.functions:
            is_method = value.operation is not None and value.operation.receiver is not None
            written = dict(enumerate(_operand_trees(value.at.tree, is_method=is_method)))
            for n, operand in enumerate(value.operands):
                yield from self.tails(operand, axis, written.get(n), value)
        elif value.kind in ("carried", "final", "cast") or getattr(value, "is_merge", False):
            for operand, along in sources_of(value, axis):
                yield from self.tails(operand, along, None, value)

    def _tail(self, value: Value, axis: int, edge: Edge, tree: ast.expr, reader: Step) -> Tail | None:
        at, own = reader.at, edge.axis
        if not {*own.at.guards} <= {*at.guards} or not _moving_loops(edge) <= {*at.loops} or _is_shared(reader):
            return None
        try:
            start, test, is_flat = _wording(edge, axis, value.rank, reader)
        except NoWindowError:
            return None
        (held,) = padding(value, axis, self.unfilled)
        return Tail(node_for(at.module, tree), value, value.rank + axis, held, start, test, is_flat)


def _moving_loops(edge: Edge) -> set[Loop]:
    """The loops that put the edge at another lane in each iteration."""
    atoms = unrolled(edge.overhang).atoms
    counted = {atom.ref for atom in atoms if atom.kind == "counter"}
    return counted | {loop for atom in atoms if atom.kind == "loaded" for loop in atom.ref.at.loops}


def _is_one_tile(value: Value, axis: int, edge: Edge) -> bool:
    """False if its lanes also hold those of earlier tiles, or have been moved."""
    moving, pending, seen = _moving_loops(edge), [(value, axis)], set()
    while pending:
        each, along = state = pending.pop()
        if state not in seen and edges(each, along):
            seen.add(state)
            if isinstance(each, Opaque) or (isinstance(each, Carried | Final) and each.loop in moving):
                return False
            pending += sources_of(each, along)
    return edge.regrouped is None


def _is_shared(reader: Step) -> bool:
    """Whether it stands in a helper that is called from several places, each of which may have its own edge."""
    trace = reader.at.trace
    readers = (each.at for each in (*trace.operations, *trace.values) if each.at.tree is reader.at.tree)
    return len({tuple(caller.tree for caller in at.callers) for at in readers}) > 1


def _wording(edge: Edge, axis: int, rank: int, reader: Step) -> tuple[str, str, bool]:
    """A mask, indices or lanes that the program has named are used again."""
    own, at = edge.axis, reader.at
    assert own.extent is not None and own.block is not None
    dialect = at.module.file.target.derived(Dialect)
    words = Wording(dialect, at.names, is_helper=bool(at.callers))
    offset, extent = unrolled(own.offset), unrolled(own.extent)
    start = words(offset)

    def named(term: Term, along: int, own_rank: int) -> str | None:
        shape = [own.block if n == along else Term.of(1) for n in range(-own_rank, 0)]
        tiles = {name: each for name, each in at.names.items() if each.extents == tuple(shape)}
        return Wording(dialect, tiles, own_rank).name_of(term)

    layouts = ((axis, rank), (-1, 1))
    for along, own_rank in layouts:
        if mask := named(compute("nonnegative", extent - offset - lane(along) - 1), along, own_rank):
            return start, mask, own_rank == 1
    for along, own_rank in layouts:
        if indices := named(offset + lane(along), along, own_rank):
            return start, f"{indices} < {words(extent)}", own_rank == 1
    held = ((name, own_rank) for along, own_rank in layouts if (name := named(lane(along), along, own_rank)))
    lanes, own_rank = next(held, None) or (f"{words.function('kind', 'lanes')}(0, {words(own.block)})", 1)
    indices = lanes if offset == 0 else f"{start} + {lanes}"
    return start, f"{indices} < {words(extent)}", own_rank == 1
