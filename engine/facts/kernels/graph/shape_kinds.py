"""The kinds of operation that give a tile another shape, or move data between its lanes."""

from __future__ import annotations

import math

from rulecheck.dsl.values import Unknown

from ..dialect import ElementType
from ..numbers.terms import ONE, Term
from .building import broadcast
from .kinds import Call, kind
from .nodes import Shape, Value, known
from .things import Thing
from .values import Opaque


@kind
def _reshape(call: Call) -> Value:
    """The same elements in `shape`, or with no such parameter in one axis."""
    operand = call.value(0)
    if len(call.ordered) > 1 and "shape" in call.named:
        return call.run.reshaped(operand, call.shape())
    return call.run.reshaped(
        operand, () if call.spec.get("scalar") else (math.prod(known(operand.extents), start=ONE),)
    )


@kind
def _broadcast(call: Call) -> Thing:
    """Its first argument stretched to `shape`; or its two arguments stretched to each other."""
    pair = [call.value(0)] if "shape" in call.named else [call.value(0), call.value(1)]
    shape = known(call.shape() if len(pair) == 1 else broadcast([each.extents for each in pair]))
    axes = range(-len(shape), 0)
    views = [call.run.view("broadcast", v, shape, tuple((a,) if v.extent(a) else () for a in axes)) for v in pair]
    return views[0] if len(views) == 1 else tuple(views)


def _whole_numbers(call: Call, name: str) -> list[int]:
    given = call.named.get(name)
    values = call.values(given)
    numbers = [each.constant for each in (filter(None, [call.optional(name)]) if values is None else values)]
    if not all(isinstance(each, int) for each in numbers):
        raise call.undecided(f"the `{name}`")
    return numbers


@kind
def _permute(call: Call) -> Value:
    """Reorders axes by `dims`; with none, swaps the last two."""
    operand, order = call.value(0), _whole_numbers(call, "dims")
    if not order:
        order = list(range(operand.rank))
        order[-2:] = order[-2:][::-1]
    return call.run.rearranged(operand, order)


@kind
def _expand(call: Call) -> Value:
    """Adds unit axes at `axis`; with `drop: true`, removes one."""
    operand, axes = call.value(0), _whole_numbers(call, "axis")
    order: list[int | None] = list(range(operand.rank))
    if call.spec.get("drop"):
        return call.run.rearranged(operand, [a for a in order if a not in [n % max(len(order), 1) for n in axes]])
    for axis in sorted(axis % (len(order) + len(axes)) for axis in axes):
        order.insert(axis, None)
    return call.run.rearranged(operand, order)


@kind
def _opaque(call: Call) -> Thing:
    """Moves data between lanes, or computes what the analyses do not see through. `shape` is `same` (the first
    argument's), `broadcast`, `second`, `sized` (one axis of the second argument), `joined`, `split` or `doubled`
    (along `dim`, or the last axis); `results` is how many it returns."""
    given = [each for item in call.ordered for each in call.values(item) or (item,) if isinstance(each, Value)]
    if not given:
        raise call.undecided("the operand")
    extents = _opaque_extents(call, given)
    scalar = call.run.dialect.scalar(call.spec.get("type"))
    dtype = call.dtype() or (ElementType(scalar) if scalar else given[0].dtype)
    results = tuple(
        call.run.make(Opaque, *given, extents=extents, dtype=dtype, label=call.operation.name + "'" * part, part=part)
        for part in range(call.spec.get("results", 1))
    )
    return results if len(results) > 1 else results[0]


def _opaque_extents(call: Call, given: list[Value]) -> Shape | Unknown:
    rule, second = call.spec.get("shape", "same"), given[min(1, len(given) - 1)]
    if rule in ("broadcast", "second"):
        return broadcast([each.extents for each in given]) if rule == "broadcast" else second.extents
    first = known(broadcast([given[0].extents, second.extents]) if rule in ("joined", "doubled") else given[0].extents)
    if rule == "doubled":
        extents = first or (ONE,)
        axis = [-1, *_whole_numbers(call, "dim")][-1] % len(extents)
        return tuple(extent * 2 if place == axis else extent for place, extent in enumerate(extents))
    return {"same": first, "sized": (*first[:-1], second.term), "joined": (*first, Term.of(2)), "split": first[:-1]}[
        rule
    ]
