"""Launches a kernel in Triton's CPU interpreter, and stops it before it touches memory that is not its own."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy
import triton.language as tl
from triton.runtime import interpreter
from triton.runtime.interpreter import InterpretedFunction, interpreter_builder

from .formulas import CannotRunError
from .tensors import Memory

# With `debug`, `tl.device_assert` stops a run on sizes that the kernel rules out.
interpreter_builder.options = dataclasses.replace(interpreter_builder.options, debug=True, sanitize_overflow=False)


class OutOfBoundsError(CannotRunError):
    pass


def _patching_once() -> Any:
    """The interpreter prepares the language again at each call of a jitted function, which takes half of its time."""
    patch, done = interpreter._patch_lang, {}

    def once(function: Any) -> Any:
        if function.__module__ not in done:
            done[function.__module__] = patch(function)
        return done[function.__module__]

    return mock.patch.object(interpreter, "_patch_lang", once)


class Kernel:
    def __init__(self, decorated: Any) -> None:
        """An autotuned kernel runs with its first configuration."""
        self.tuned: dict[str, Any] = {}
        self.heuristics: dict[str, Callable[[dict[str, Any]], Any]] = {}
        while not isinstance(decorated, InterpretedFunction):
            if not hasattr(decorated, "fn"):
                raise CannotRunError("a decorator hides the jitted function")
            self.tuned |= decorated.configs[0].kwargs if getattr(decorated, "configs", None) else {}
            self.heuristics |= getattr(decorated, "values", {})
            decorated = decorated.fn
        self.function = decorated
        self.name: str = decorated.fn.__name__
        # The interpreter goes by an annotation's spelling, and so misses `constexpr` under another alias.
        for name, annotation in decorated.fn.__annotations__.items():
            if annotation is tl.constexpr or str(annotation).endswith("constexpr"):
                decorated.rewrite().__annotations__[name] = "constexpr"

    def run(self, grid: list[int], values: dict[str, Any], memory: Memory, only: list[int] | None = None) -> Run:
        """Works on a copy of the memory. `only` runs one program with those ids."""
        run = Run({name: tensor.clone() for name, tensor in memory.items()})
        arguments = values | run.memory
        builder = interpreter_builder
        patches: dict[str, Any] = {
            "create_masked_load": run.guarded(builder.create_masked_load, 0, 1, writes=False),
            "create_masked_store": run.guarded(builder.create_masked_store, 0, 2, writes=True),
            "create_atomic_rmw": run.guarded(builder.create_atomic_rmw, 1, 3, writes=True),
        }
        if only:
            patches["set_grid_idx"] = lambda *ids: setattr(builder, "grid_idx", (*only, 0, 0)[:3])
        try:
            for name, heuristic in self.heuristics.items():
                arguments[name] = heuristic(arguments)
            with mock.patch.multiple(builder, **patches), _patching_once(), numpy.errstate(all="ignore"):
                self.function[tuple(grid)](**arguments)
        except Exception as error:
            raise self._explained(error) from None
        return run

    def _explained(self, error: BaseException) -> CannotRunError:
        while error.__cause__:
            error = error.__cause__
        if isinstance(error, OutOfBoundsError):
            return OutOfBoundsError(f"`{self.name}` reaches outside the tensors that were built for it")
        words = " ".join(str(error).split())[:200]
        return CannotRunError(f"the interpreter stopped `{self.name}` with {type(error).__name__}: {words}".strip(": "))


class Run:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.stored = False
        spans = sorted((each.data_ptr(), each.data_ptr() + each.nbytes) for each in memory.values())
        self._starts, self._ends = numpy.array([(0, 0), *spans], dtype=numpy.uint64).T

    def guarded(self, access: Any, pointers_at: int, mask_at: int, writes: bool) -> Callable[..., Any]:
        def checked(*arguments: Any, **keywords: Any) -> Any:
            pointers = arguments[pointers_at].data
            touched = pointers[numpy.broadcast_to(arguments[mask_at].data, pointers.shape).astype(bool)]
            if touched.size:
                # All lanes must lie in one tensor.
                if touched.max() >= self._ends[self._starts.searchsorted(touched.min(), "right") - 1]:
                    raise OutOfBoundsError
                self.stored |= writes
            return access(*arguments, **keywords)

        return checked
