"""Reads `inputs.yaml`, which supplies what cannot be derived from a kernel."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .formulas import CannotRunError, Facts, names_in
from .tensors import TYPES


@dataclass
class Supplied:
    values: dict[str, Any] = field(default_factory=dict)
    tensors: dict[str, Facts] = field(default_factory=dict)
    original_values: dict[str, Any] = field(default_factory=dict)
    original_grid: list[str | int] | None = None


def _expect(holds: bool, message: str) -> None:
    if not holds:
        raise CannotRunError(f"inputs.yaml: {message}")


def _mapping(value: Any, place: str, keys: Iterable[str]) -> Facts:
    _expect(isinstance(value, dict), f"{place} must be a mapping")
    allowed = list(keys)
    for key in value:
        near = difflib.get_close_matches(key, allowed, 1)
        hint = f"Did you mean `{near[0]}`?" if near else f"It takes {', '.join(allowed)}"
        _expect(key in allowed, f"{place} has the unknown key `{key}`. {hint}")
    return dict(value)


def _formulas(value: Any, place: str, parameters: list[str], lengths: range) -> None:
    count = str(lengths[0]) if len(lengths) == 1 else f"{lengths[0]} to {lengths[-1]}"
    fits = isinstance(value, list) and len(value) in lengths and all(isinstance(each, str | int) for each in value)
    _expect(fits, f"`{place}` must be a list of {count} whole numbers or formulas")
    for name in names_in(*value):
        _expect(name in parameters, f"`{place}` uses `{name}`, which is no parameter")


def read(facts: Facts) -> Supplied:
    if not facts["has_inputs"]:
        return Supplied()
    _expect(facts["inputs"] is not None, "it is empty, or not valid YAML")
    top = _mapping(facts["inputs"], "the file", ("format", "values", "tensors", "original"))
    _expect(top.get("format") == 1, "it must say `format: 1`")
    ours, theirs = facts["all_parameters"], facts["all_original_parameters"]

    values = _mapping(top.get("values", {}), "`values`", ours)
    for name, value in values.items():
        _expect(isinstance(value, int | float | str), f"`values.{name}` must be a number, a boolean or text")
    tensors = _mapping(top.get("tensors", {}), "`tensors`", ours)
    for name, tensor in tensors.items():
        _mapping(tensor, f"`tensors.{name}`", ("type", "shape", "range", "unique"))
        _expect(str(tensor.get("type", "fp32")) in TYPES, f"`tensors.{name}.type` must be one of {', '.join(TYPES)}")
        _expect(isinstance(tensor.get("unique", False), bool), f"`tensors.{name}.unique` must be true or false")
        _formulas(tensor.get("shape", [1]), f"tensors.{name}.shape", ours, range(1, 6))
        _formulas(tensor.get("range", [0, 1]), f"tensors.{name}.range", ours, range(2, 3))
    original = _mapping(top.get("original", {}), "`original`", ("values", "grid"))
    original_values = _mapping(original.get("values", {}), "`original.values`", theirs)
    for name, value in original_values.items():
        _expect(isinstance(value, int | float | str), f"`original.values.{name}` must be a number or a formula")
        if isinstance(value, str):
            _formulas([value], f"original.values.{name}", ours, range(1, 2))
    _formulas(original.get("grid", [1]), "original.grid", ours + theirs, range(1, 4))
    return Supplied(values, tensors, original_values, original.get("grid"))
