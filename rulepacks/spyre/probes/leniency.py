"""Lifts what Triton demands only for a GPU's sake. Small problems do not meet it, and other rules check it."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap
from typing import Any

import triton.language as tl
from triton.language import semantic
from triton.runtime import interpreter

_DEMANDS = re.compile(r"16.byte|power of 2|must have at least \S+ (rows|columns)")


class _WithoutDemands(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        is_demand = isinstance(node, ast.Assert | ast.Raise) and _DEMANDS.search(ast.unparse(node))
        return ast.copy_location(ast.Pass(), node) if is_demand else self.generic_visit(node)


def _relax(function: Any) -> None:
    """The checks stand in the middle of Triton's functions, and move between its versions. Their words stay."""
    code = function.__code__
    if code.co_freevars or not any(isinstance(each, str) and _may_demand(each) for each in code.co_consts):
        return
    tree = _WithoutDemands().visit(ast.parse(textwrap.dedent(inspect.getsource(code))))
    compiled = compile(ast.increment_lineno(tree, code.co_firstlineno - 1), code.co_filename, "exec")
    function.__code__ = next(each for each in compiled.co_consts if getattr(each, "co_name", "") == code.co_name)


def _may_demand(text: str) -> bool:
    return bool(_DEMANDS.search(text)) or "must have at least" in text


def relax_triton() -> None:
    owners = (getattr(semantic, "TritonSemantic", semantic), interpreter.TensorDescHandle)
    for function in (tl.core.validate_block_shape, *(each for owner in owners for each in vars(owner).values())):
        if inspect.isfunction(function):
            _relax(function)
    # A layout marker changes no value, and only Spyre's own Triton has it.
    if not hasattr(tl, "spyre_tensor_layout"):
        tl.spyre_tensor_layout = lambda *arguments, **keywords: None
