"""What a value's form shows of its sign."""

from __future__ import annotations

import math

from rulecheck.dsl.vocabulary import fact_of

from ..graph.nodes import Value, cone
from ..graph.values import Carried, Constant, Select
from .sums import is_square


@fact_of(Value)
def nonnegative(value: Value) -> bool:
    """Whether its form shows that no lane is negative."""
    inputs = sorted(cone([value], lambda each: each.kind != "load"), key=lambda each: each.serial)
    # What a loop carries is taken to be so, until an iteration is seen to spoil it.
    holding = set(inputs)
    while True:
        before = len(holding)
        for each in inputs:
            if each in holding and not _follows(each, holding):
                holding.remove(each)
        if len(holding) == before:
            return value in holding


def _follows(value: Value, holding: set[Value]) -> bool:
    operands = value.operands
    if isinstance(value, Constant):
        return isinstance(value.constant, int | float) and value.constant >= 0
    if isinstance(value, Carried):
        return value.update in holding and (operands[0] in holding or operands[0].constant == -math.inf)
    if value.function in ("abs", "exp", "exp2", "sqrt") or is_square(value):
        return True
    if value.function == "max":
        return any(each in holding and not _starts_at_minus_infinity(each) for each in operands)
    if isinstance(value, Select):
        return holding.issuperset(operands[1:])
    keeps_sign = value.kind in ("view", "cast", "final", "reduce") or value.function in ("add", "mul", "div", "min")
    return keeps_sign and holding.issuperset(operands)


def _starts_at_minus_infinity(value: Value) -> bool:
    return isinstance(value, Carried) and value.operands[0].constant == -math.inf
