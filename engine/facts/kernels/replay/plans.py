"""Which steps of a graph a run needs, and which of those it need work out only once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulecheck.dsl.values import Unknown

from ..graph.nodes import Access, Assertion, Loop, Shape, Skipped, Step, Trace, Value
from ..graph.values import (
    Carried,
    Cast,
    Combination,
    Combined,
    Constant,
    Counter,
    Elementwise,
    Final,
    Lanes,
    Load,
    Opaque,
    Parameter,
    ProgramCount,
    ProgramId,
    Trips,
    Type,
    View,
)

# A loop's entry, or an access, takes as long as this many plain steps.
_SLOW_STEP = 12


class Plan(NamedTuple):
    # The steps of each body, by the body's id.
    bodies: dict[int, list[Step]]
    # The values that are worked out. A load or a store whose value is not among them is only logged.
    needed: set[Step]
    # Those that are the same in every iteration of every loop.
    steady: set[Step]
    constants: set[Value]
    # Whether programs act on what an atomic access found, so that they must run one after another.
    takes_turns: bool
    with_values: bool
    shapes: set[Shape]
    # The time that each body takes, in plain steps.
    costs: dict[int, int]


def addressing(access: Access) -> list[Value]:
    """What decides which elements an access touches."""
    found = [*access.address, *filter(None, [access.mask]), *access.at.guards]
    if described := access.descriptor or access.block_pointer:
        lists = (described.shape_values, described.stride_values, described.block_values)
        found += [value for each in lists if not isinstance(each, Unknown) for value in each]
    return found


def _sources(step: Step) -> Iterator[Step]:
    yield from step.at.guards
    yield from step.at.loops
    if isinstance(step, Loop):
        yield from step.controls
    if not isinstance(step, Value):
        return
    yield from step.operands
    match step:
        case Load(access=Access() as access):
            yield from addressing(access)
        case Carried(update=Value() as other) | Final(carried=Value() as other) | Cast(to=other):
            yield other
        case Type(of=Value() as other) | ProgramId(table=Value() as other):
            yield other
        case Combination():
            yield from (*step.inputs, *(step.combiner.results if step.combiner else ()))
    if isinstance(step, Counter | Trips | Final):
        yield step.loop
    if step.operation and not isinstance(step, Load | Elementwise):
        yield from (each for each in step.operation.arguments.values() if isinstance(each, Value))
    for term in (*([] if isinstance(step.extents, Unknown) else step.extents), *filter(None, [step.exact])):
        if step.kind in ("size", "view", "lanes"):
            yield from (atom.ref for atom in term.atoms if atom.kind == "loaded")


def ancestry(roots: Iterable[Step]) -> set[Step]:
    """The steps, and all that they need."""
    found, pending = set(roots), list(roots)
    while pending:
        for source in _sources(pending.pop()):
            if source not in found:
                found.add(source)
                pending.append(source)
    return found


def plan_of(trace: Trace, accesses: Iterable[Access], with_values: bool) -> Plan:
    """A plan that logs these accesses, and `with_values` also carries them out."""
    logged: set[Step] = {each.value if each.value and not each.writes else each for each in accesses}
    roots: list[Step] = [*trace.assertions]
    for step in logged:
        access = step if isinstance(step, Access) else step.access if isinstance(step, Value) else None
        assert access is not None
        roots += [*addressing(access), *access.at.loops]
        if with_values and access.writes:
            roots += [each for each in access.operation.arguments.values() if isinstance(each, Value)]
    needed = ancestry(roots)
    fetched = [each for each in trace.accesses if each.fetched in needed]
    if fetched and not with_values:
        return plan_of(trace, trace.accesses, with_values=True)
    plan = Plan({}, needed, set(), set(), bool(fetched), with_values, set(), {})
    pending = [trace.body]
    while pending:
        body = pending.pop()
        kept = plan.bodies[id(body)] = []
        for step in body:
            if isinstance(step, Constant):
                plan.constants.add(step)
            elif step in needed or step in logged or isinstance(step, Skipped) or _can_be_checked(step, needed):
                kept.append(step)
            if isinstance(step, Loop):
                pending += [step.header, step.body]
            elif isinstance(step, Combination) and step.combiner:
                pending.append(step.combiner.body)
        plan.costs[id(body)] = sum(_SLOW_STEP if isinstance(each, Loop | Load | Access) else 1 for each in kept)
    for value in trace.values:
        if _is_steady(value, plan.steady):
            plan.steady.add(value)
        if (value in needed or value in logged) and not isinstance(value.extents, Unknown):
            plan.shapes.add(value.extents)
    return plan


def _can_be_checked(step: Step, needed: set[Step]) -> bool:
    return isinstance(step, Assertion) and needed.issuperset(step.at.guards)


def _is_steady(value: Value, steady: set[Step]) -> bool:
    if isinstance(value, Combined | Opaque) or value.at.guards:
        return isinstance(value, Constant)
    is_plain = isinstance(value, Constant | Parameter | ProgramId | ProgramCount | Elementwise | Lanes | View)
    return is_plain and all(each in steady for each in _sources(value) if isinstance(each, Value))
