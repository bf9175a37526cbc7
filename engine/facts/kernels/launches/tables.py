"""The launches that one entry of a launch table stands for."""

from __future__ import annotations

from itertools import islice, product
from math import prod

from rulecheck.dsl import limits
from rulecheck.dsl.values import Incomplete, Unknown

from ..dialect import Dialect
from ..host.objects import Arguments, HostValue, Table
from .launch import Launch, grid_of
from .variants import Variant


def table_launches(variant: Variant, dialect: Dialect) -> list[Launch]:
    """One for each combination of the variant's choices."""
    spec = variant.spec
    choices = {name: _choices(listed) for name, listed in _record(variant.raw(spec.get("choices"))).items()}
    values = _record(variant.raw(spec.get("values")))
    types = _record(variant.raw(spec.get("types")) or variant.module_names.get(spec.get("types", "")))
    scalars = {
        name: scalar for name, text in types.items() if str(text).startswith("*") and (scalar := dialect.scalar(text))
    }
    constants = variant.raw(spec.get("constants"))
    origin = variant.node.file.name + (f" variant `{variant.name}`" if variant.name else "")
    found = []
    for combination in islice(product(*choices.values()), limits.LAUNCHES):
        launch = Launch(dialect, origin, variant.node, variant, grid_of(variant.raw(spec.get("grid"))))
        launch.constants = [*map(str, constants if isinstance(constants, list | tuple) else ()), *values]
        for name, value in (values | dict(zip(choices, combination, strict=True))).items():
            launch.set(name, value)
        launch.types |= scalars
        found.append(launch)
    if prod(map(len, choices.values())) > len(found):
        place = f"{variant.node.file.path}:{variant.node.line}"
        return Incomplete(found, Unknown(f"{place}: this entry passed the limit of {limits.LAUNCHES:,} combinations"))
    return found


def _record(value: HostValue) -> Arguments:
    return value.by_name if isinstance(value, Table) else {}


def _choices(listed: HostValue) -> list[HostValue]:
    """A choice is a value, or a pair of a label and a value."""
    items = (
        listed
        if isinstance(listed, list | tuple)
        else listed[: limits.LAUNCHES + 1]
        if isinstance(listed, range)
        else [listed]
    )
    return [
        each[1] if isinstance(each, tuple) and len(each) == 2 and isinstance(each[0], str) else each for each in items
    ]
