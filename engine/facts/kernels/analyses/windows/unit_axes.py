"""Which loads may keep the leading unit axes of their blocks, without a change to what the program computes."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...graph.nodes import Access, Operation, Trace, Value
from ...graph.notes import ShapeRead
from ...graph.values import Carried, Cast, Elementwise, Final, Reduce, Select

# The kinds of operation that do the same whatever the rank, or whose values are judged one by one.
_RANKLESS = ("elementwise", "cast", "select", "formula", "identity", "reduce", "store")


@dataclass
class Raised:
    """The values that gain leading unit axes, with their new ranks, and the calls that have to allow for it."""

    ranks: dict[Value, int] = field(default_factory=dict)
    fills: list[Value] = field(default_factory=list)
    reductions: list[Operation] = field(default_factory=list)

    def rank(self, value: Value) -> int:
        return self.ranks.get(value) or value.rank


def raised_by(trace: Trace, ranks: Mapping[Access, int]) -> Raised:
    """`ranks` has the rank of the block, for each access whose block is its tile under leading unit axes."""
    loads = {each.value: rank for each, rank in ranks.items() if each.value and not each.writes}
    wanted = {load: rank for load, rank in loads.items() if rank > load.rank}
    if everything := _spread(trace, wanted, ranks):
        return everything
    kept, result = dict[Value, int](), Raised()
    for load, rank in wanted.items():
        if more := _spread(trace, {**kept, load: rank}, ranks):
            kept[load], result = rank, more
    return result


def _spread(trace: Trace, loads: dict[Value, int], blocks: Mapping[Access, int]) -> Raised | None:
    raised = Raised(dict(loads))
    ranks, earlier = raised.ranks, None
    while ranks != earlier:
        earlier = dict(ranks)
        for value in trace.values:
            sources = [ranks[each] for each in (*value.operands, value.update) if each in ranks]
            if not sources or isinstance(value, Reduce):
                continue
            if not isinstance(value, Elementwise | Cast | Select | Carried | Final) or value.cause is not None:
                return None
            ranks[value] = max(*sources, value.rank)
            if isinstance(value, Carried) and value.operands[0] not in ranks and _is_listed_fill(value.operands[0]):
                ranks[value.operands[0]] = ranks[value]
                raised.fills.append(value.operands[0])
    for value in trace.values:
        if isinstance(value, Reduce) and value.operands[0] in ranks:
            if value.operation is None or not _is_total(value, value.operation):
                return None
            raised.reductions += [value.operation] * ("axis" in value.operation.arguments)
        elif value in ranks and any(raised.rank(side) != ranks[value] for side in _alternatives(value)):
            return None
    return raised if _is_harmless(trace, ranks, blocks) else None


def _alternatives(value: Value) -> tuple[Value, ...]:
    """The values that one name holds in turn, which must have one shape."""
    if isinstance(value, Carried):
        return (value.operands[0], *filter(None, [value.update]))
    return value.operands[1:] if isinstance(value, Select) and value.is_merge else ()


def _is_own_call(operation: Operation) -> bool:
    """Whether the program's own source has it, and no helper or formula."""
    others = (each for each in operation.at.trace.operations if each is not operation)
    return not operation.at.callers and all(each.at.tree is not operation.at.tree for each in others)


def _is_listed_fill(value: Value) -> bool:
    call = value.at.tree
    if not (isinstance(value, Cast) and value.purpose == "fill" and value.operation and _is_own_call(value.operation)):
        return False
    return isinstance(call, ast.Call) and bool(call.args) and isinstance(call.args[0], ast.List | ast.Tuple)


def _is_total(value: Reduce, operation: Operation) -> bool:
    """Whether it combines all lanes, and would do so without an `axis`."""
    given = [name for name in operation.arguments if name != "axis"]
    is_plain = len(given) == 1 and not value.gives_index and value.rank == 0
    return is_plain and ("axis" not in operation.arguments or _is_own_call(operation))


def _is_harmless(trace: Trace, ranks: Mapping[Value, int], blocks: Mapping[Access, int]) -> bool:
    for access in trace.accesses:
        if any(each in ranks for each in (*access.address, access.mask)):
            return False
        if access.writes and access.value and ranks.get(access.value, 0) > blocks.get(access, 0):
            return False
    given = (each for op in trace.operations if op.kind not in _RANKLESS for each in op.arguments.values())
    measured = (note.value for note in trace.notes if isinstance(note, ShapeRead))
    return not any(isinstance(each, Value) and each in ranks for each in (*given, *measured))
