"""What a value is a sum or a square of."""

from __future__ import annotations

from rulecheck.dsl.vocabulary import fact_of

from ..graph.nodes import Value
from ..graph.values import Cast, Constant, Elementwise, Reduce, Select, View


@fact_of(Value)
def summands(value: Value) -> list[Value]:
    """What it adds up or subtracts, lane by lane, seen through casts, reshapes, selects and loops."""
    seen: dict[Value, bool] = {}
    pending = [value]
    while pending:
        each = pending.pop()
        if each not in seen:
            parts = _parts(each)
            seen[each] = not parts
            pending += reversed(parts)
    return [each for each, is_whole in seen.items() if is_whole]


def _parts(value: Value) -> list[Value]:
    if isinstance(value, Select):
        return list(value.operands[1:])
    if value.kind in ("view", "cast", "carried", "final") or value.function in ("add", "sub"):
        return [*value.operands, *filter(None, [value.update])]
    return []


@fact_of(Value)
def combines(value: Value) -> str | None:
    """For the result of a reduction: how lanes are combined, such as `add`."""
    return value.combine if isinstance(value, Reduce) else None


@fact_of(Value)
def is_square(value: Value) -> bool:
    """Whether it is something times itself, even if that is written out twice."""
    if value.function == "pow":
        return bool(value.operands[1].constant == 2)
    if value.function != "mul":
        return False
    pending = [value.operands]
    seen = set(pending)
    while pending:
        left, right = pending.pop()
        if left is not right:
            if not _are_made_alike(left, right):
                return False
            pairs = set(zip(left.operands, right.operands, strict=True)) - seen
            seen |= pairs
            pending += pairs
    return True


def _are_made_alike(left: Value, right: Value) -> bool:
    def form(value: Value) -> tuple[object, ...]:
        layout = (value.how, value.sources) if isinstance(value, View) else None
        return value.kind, value.function, value.constant, value.dtype, len(value.operands), layout

    return isinstance(left, Constant | Elementwise | Select | Cast | View) and form(left) == form(right)
