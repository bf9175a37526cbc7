"""Asks Triton's front end, which turns Python into Triton IR, whether it takes a kernel. No GPU is needed.

The interpreter runs some kernels that the compiler refuses, such as one whose loop changes a value's type.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any
from unittest.mock import patch

from corpus import PROBLEMS, imported, last_words
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend
from triton.runtime.jit import JITFunction, mangle_type

# The front end wants a target, though nothing is compiled for it.
TARGET = GPUTarget("cuda", 90, 32)


class RefusedError(Exception):
    pass


def translate(kernel: Any, *positional: object, **keywords: object) -> None:
    """Stands in for a launch."""
    call = kernel.signature.bind(*positional, **{name: keywords[name] for name in kernel.arg_names if name in keywords})
    call.apply_defaults()
    types = {
        each.name: "constexpr" if each.is_constexpr else mangle_type(call.arguments[each.name], specialize=True)
        for each in kernel.params
    }
    constants = {name: call.arguments[name] for name in types if types[name] == "constexpr"}
    backend, context = make_backend(TARGET), ir.context()
    for owner in (ir, backend):
        owner.load_dialects(context)
    options = backend.parse_options({})
    hooks = backend.get_codegen_implementation(options), backend.get_module_map()
    try:
        ASTSource(kernel, types, constants).make_ir(TARGET, options, *hooks, context)
    except Exception as error:
        raise RefusedError(last_words(error)) from error


def refusal(folder: Path, source: str) -> str | None:
    """Why the front end refuses the source for one of the folder's problems, if it does."""
    with imported(folder, source) as (reference, wrapper, _), patch.object(JITFunction, "run", translate):
        try:
            for problem in range(PROBLEMS):
                reference.converted(wrapper, *reference.inputs(problem))
        except RefusedError as error:
            return str(error)
    return None
