"""What a padded lane can hold, and what arithmetic makes of that."""

from __future__ import annotations

import ast
import math
from typing import Any, NamedTuple

from ..graph.nodes import Value, cone
from ..numbers import operators

DATA = "data"
# What the same lane of another tile along the axis holds, as where a first or last tile is peeled off a loop.
ELSEWHERE = "another tile's data"
WILD = "infinite or NaN data"
# Against a number this large, loaded data is negligible: -1e9 masks a score as well as minus infinity does.
HUGE = 1e4


class Held(NamedTuple):
    content: Any
    changed_by: Value | None = None
    selected_by: Value | None = None
    missed_by: Value | None = None
    hazard: Value | None = None


def same(left: Held, right: Held) -> bool:
    return bool(left.content == right.content) or str(left.content) == str(right.content) == "nan"


def _is_wild(content: Any) -> bool:
    return content == WILD or (isinstance(content, float) and math.isnan(content))


def join(left: Held, right: Held) -> Held:
    if same(left, right):
        kept = left if left.changed_by or left.selected_by else right
        return kept._replace(hazard=left.hazard or right.hazard)
    if ELSEWHERE in (left.content, right.content):
        return right if left.content == ELSEWHERE else left
    numbers = [each.content for each in (left, right) if not isinstance(each.content, str)]
    if len(numbers) == 2 and max(numbers) <= -HUGE:
        return left._replace(content=max(numbers), hazard=left.hazard or right.hazard)
    return inherit(WILD if _is_wild(left.content) or _is_wild(right.content) else DATA, [left, right])


def inherit(content: Any, sources: list[Held], at: Value | None = None) -> Held:
    def first(field: str) -> Any:
        return next(filter(None, (getattr(source, field) for source in sources)), None)

    was = next((each.content for each in sources if not isinstance(each.content, str)), content)
    earlier = first("changed_by")
    disturbs = at is not None and (_continues(at, earlier) if earlier else content != was)
    changed_by = at if disturbs else earlier
    return Held(
        content, None if content == 0 else changed_by, first("selected_by"), first("missed_by"), first("hazard")
    )


def _continues(value: Value, earlier: Value) -> bool:
    """Whether it goes on with the expression that first disturbed the lanes: `exp(x - m)` after `x - m`."""
    accumulates = any(operand.kind == "carried" and operand.extents == value.extents for operand in value.operands)
    is_part = earlier in value.operands and earlier.name is None
    return is_part and isinstance(value.at.tree, ast.expr) and not accumulates


def fold(function: str, contents: list[Any], moving: list[bool]) -> Any:
    numbers = [each for each in contents if not isinstance(each, str)]
    if len(numbers) == len(contents):
        return operators.on_lanes(function, numbers) if function in operators.OPERATORS else DATA
    if function in operators.COMPARISONS:
        huge = [index for index, each in enumerate(contents) if not isinstance(each, str) and math.isinf(each)]
        return operators.on_lanes(function, [contents[i] if i in huge else 0 for i in (0, 1)]) if huge else DATA
    if any(map(_is_wild, contents)):
        return WILD
    if ELSEWHERE in contents and len(contents) == 2:
        other = 1 - contents.index(ELSEWHERE)
        if not moving[other]:
            return ELSEWHERE
        if function in ("add", "min", "max"):
            return contents[other]
    if not numbers or len(contents) != 2:
        return DATA
    (number,), number_is_first = numbers, not isinstance(contents[0], str)
    is_huge = abs(number) >= HUGE
    match function:
        case "and" | "mul" if number == 0:
            return 0
        case "or" if number:
            return number
        case "div" | "floordiv" | "mod" if number == 0:
            return 0 if number_is_first else WILD
        case "add" | "sub" if is_huge:
            return -number if function == "sub" and not number_is_first else number
        # A scale that is the same in every lane is taken to be positive.
        case "mul" | "div" if is_huge and (number_is_first or function == "mul") and not moving[number_is_first]:
            return number if moving[not number_is_first] else DATA
        case "max" | "min" if is_huge and (number > 0) == (function == "max"):
            return number
        case "mul" if math.isinf(number):
            return WILD
    return DATA


def hazard_of(value: Value, axis: int, sources: list[Held]) -> Value | None:
    """What may make an elementwise value infinite or NaN, given what its operands hold."""
    function = value.function
    if function in (*operators.COMPARISONS, *operators.LOGICAL, "shl", "shr"):
        return None
    if function in ("exp", "exp2") and sources[0].content == DATA and _is_unbalanced(value, axis, sources[0]):
        return sources[0].hazard or value
    for position, each in enumerate(sources):
        # An overflow is an infinity, which a division or a clamp makes finite again. Undefined lanes may be NaN.
        keeps_infinity = function in ("add", "sub", "mul", "neg") or (function == "div" and position == 0)
        if each.hazard and (keeps_infinity or each.hazard.kind == "load"):
            return each.hazard
    return None


def _is_unbalanced(power: Value, axis: int, exponent: Held) -> bool:
    """Whether the exponent is padding shifted by loaded data, as `x - shift` is: the `x` that offsets it is gone."""

    def is_linear(value: Value) -> bool:
        scales = value.function in ("mul", "div") and not all(each.is_tile for each in value.operands)
        return scales or value.kind in ("view", "cast") or value.function in ("add", "sub", "neg")

    parts = cone(power.operands, is_linear)
    shifts = (each for part in parts if part.function in ("add", "sub") for each in part.operands)
    loads = (each for shift in shifts if shift.extent(axis) is None for each in cone([shift], is_linear))
    return exponent.changed_by is not None and any(each.kind == "load" for each in loads)


def slopes(value: Value) -> tuple[int, ...]:
    """For each operand: 1 if the value never falls as that rises, -1 if it never rises, and otherwise 0."""
    if value.function in ("mul", "div"):
        left, right = (each.constant if isinstance(each.constant, int | float) else 0 for each in value.operands)
        return (right > 0) - (right < 0), (left > 0) - (left < 0) if value.function == "mul" else 0
    if value.function in ("sub", "neg"):
        return (1, -1)[-len(value.operands) :]
    rises = value.function in ("add", "min", "max", "exp", "exp2", "log", "log2", "sqrt", "tanh", "erf")
    return (int(rises),) * len(value.operands)
