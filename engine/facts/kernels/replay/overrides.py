"""What `inputs.yaml`, beside a kernel, says about its problems."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.schema import validate
from rulecheck.dsl.values import UndecidedError

from ....source.files import File
from ...data.structured import data
from ..host.objects import HostValue, as_term
from ..numbers import operators
from ..numbers.terms import Term

_FUNCTIONS = {"cdiv": "ceildiv", "min": "min", "max": "max", "next_power_of_2": "power_of_two"}


@dataclass
class Overrides:
    values: dict[str, Any] = field(default_factory=dict)
    tensors: dict[str, dict[str, Any]] = field(default_factory=dict)
    original_values: dict[str, Any] = field(default_factory=dict)
    original_grid: list[str | int] | None = None


def overrides_in(file: File | None, ours: list[str], theirs: list[str]) -> Overrides:
    """`ours` and `theirs` are the parameters of all kernels of each file. A mistake becomes the cause of doubt."""
    if file is None:
        return Overrides()
    document = data(file)
    assert document is not None
    try:
        validate(document.value, "inputs", file.name)
    except RulecheckError as error:
        raise UndecidedError(str(error)) from None
    top, original = document.value, document.value.get("original", {})
    found = Overrides(top.get("values", {}), top.get("tensors", {}), original.get("values", {}), original.get("grid"))
    for names, known in (
        (found.values, ours),
        (found.tensors, ours),
        (found.original_values if theirs else (), theirs),
    ):
        for name in (name for name in names if name not in known):
            raise UndecidedError(f"{file.name}: `{name}` is no parameter.{suggestion(name, known)}")
    return found


def formula(written: object, arguments: Mapping[str, HostValue]) -> Term:
    def term(node: ast.expr) -> Term | None:
        match node:
            case ast.Constant(int(number)):
                return Term.of(number)
            case ast.Name(name) if name in arguments:
                return as_term(arguments[name])
            case ast.BinOp(left, operation, right):
                function, operands = operators.NAMES[type(operation)], [left, right]
            case ast.UnaryOp(operation, operand):
                function, operands = operators.NAMES[type(operation)], [operand]
            case ast.Call(ast.Name(name), operands) if name in _FUNCTIONS:
                function = _FUNCTIONS[name]
            case _:
                return None
        terms = [each for each in map(term, operands) if each is not None]
        result = operators.on_terms(function, terms) if len(terms) == len(operands) else None
        return result if isinstance(result, Term) else None

    try:
        result = term(ast.parse(str(written), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError):
        result = None
    if result is None:
        raise UndecidedError(f"inputs.yaml: `{written}` is no formula of whole numbers and parameters")
    return result
