"""Runs a conversion beside its original in Triton's interpreter. Import it only with TRITON_INTERPRET=1.

It changes the interpreter in two ways, so that a mutant is judged by its numbers and cannot crash the process:
descriptors need no 16-byte alignment, and one that leads out of its tensor's memory leads to a decoy.
"""

from __future__ import annotations

import functools
import inspect
import itertools
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from corpus import PROBLEMS, CorpusError, Label, imported, last_words
from torch.utils._pytree import tree_leaves
from triton.language.semantic import TritonSemantic
from triton.runtime import interpreter

# Relative to an element's size plus the mean size in its tensor. Whole numbers must be equal.
TOLERANCES = {torch.bfloat16: 3e-2, torch.float16: 4e-3, torch.float32: 2e-4, torch.float64: 1e-9}
# Programs along each axis. None is the grid that the conversion is launched with.
GRIDS = (None, (3, 2, 2), (1, 1, 1))
CPU_SECONDS = 60

torch.set_num_threads(1)
# `torch.empty` then holds NaN or the largest integer, which shows what a kernel leaves unwritten.
torch.use_deterministic_algorithms(True, warn_only=True)
# The same class without its assertions. Ranks and the last stride are checked before it is reached.
exec(compile(inspect.getsource(interpreter.TensorDescHandle), __file__, "exec", optimize=1), vars(interpreter))
# Strides that are known at compile time are checked there too.
TritonSemantic._check_tensor_descriptor_alignment_static = lambda *_: None


class OutOfTimeError(Exception):
    pass


class Fence:
    """Keeps each descriptor within the memory of its tensor. Beyond it lies one cell of NaN, or of -1."""

    def __init__(self) -> None:
        self._decoy = np.full(1, -1, np.int64)
        self._addresses = interpreter.TensorDescHandle.materialize_pointers
        self._spans: list[tuple[int, int]] = []

    @property
    def was_crossed(self) -> bool:
        """By a write."""
        return bool(self._decoy[0] != -1)

    @contextmanager
    def around(self, arguments: object) -> Iterator[None]:
        storages = [each.untyped_storage() for each in tensors(arguments)]
        self._spans = [(each.data_ptr(), each.data_ptr() + each.nbytes()) for each in storages]
        with patch.object(interpreter.TensorDescHandle, "materialize_pointers", lambda *call: self._confine(*call)):
            yield

    def _confine(self, descriptor: Any, offsets: object) -> tuple[Any, Any]:
        pointers, mask = self._addresses(descriptor, offsets)
        base = descriptor.base.data.item()
        start, end = min(self._spans, key=lambda span: max(span[0] - base, base - span[1] + 1))
        pointers.data[(pointers.data < start) | (pointers.data >= end)] = self._decoy.ctypes.data
        return pointers, mask


def tensors(value: object) -> list[Any]:
    return [leaf for leaf in tree_leaves(value) if torch.is_tensor(leaf)]


def results(run: Any, reference: ModuleType, wrapper: ModuleType, problem: int) -> list[Any]:
    """What a run returns, and then its inputs, with the whole of any tensor that an input is a view of."""
    inputs = reference.inputs(problem)
    return tensors(run(wrapper, *inputs)) + [each if each._base is None else each._base for each in tensors(inputs)]


def agree(found: Any, wanted: Any) -> bool:
    if found.shape != wanted.shape:
        return False
    tolerance = TOLERANCES.get(wanted.dtype, 0.0)
    typical = float(wanted.double().nan_to_num(0, 0, 0).abs().mean().nan_to_num())
    return bool(torch.allclose(found.double(), wanted.double(), tolerance, tolerance * typical, equal_nan=True))


@functools.cache
def originals_results(folder: Path, problem: int) -> list[Any]:
    with imported(folder, (folder / "spyre.py").read_text("utf-8")) as (reference, wrapper, _):
        found = results(reference.original, reference, wrapper, problem)
        if not all(map(agree, found, tensors(reference.expected(*reference.inputs(problem))))):
            raise CorpusError(f"{folder.name}: the original differs from `expected` on problem {problem}")
        return found


@contextmanager
def launches(spyre: ModuleType, programs: tuple[int, ...] | None, fence: Fence) -> Iterator[None]:
    """Within it, the module's kernels run behind the fence, and on this many programs."""
    launch = interpreter.InterpretedFunction.run

    def run(kernel: Any, *positional: object, grid: Any, **keywords: object) -> None:
        if kernel.fn.__module__ != spyre.__name__:
            launch(kernel, *positional, grid=grid, **keywords)
            return

        def resized(meta: object) -> Any:
            own = grid(meta) if callable(grid) else grid
            return programs[: len(own)] if programs else own

        with fence.around((positional, keywords)):
            launch(kernel, *positional, grid=resized, **keywords)

    with patch.object(interpreter.InterpretedFunction, "run", run):
        yield


@contextmanager
def time_limit() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise OutOfTimeError(f"it takes over {CPU_SECONDS} seconds")

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def behaviour(folder: Path, source: str) -> tuple[Label, str]:
    """wrong if any run gives other results than the original; otherwise raises if any run does; else equivalent."""
    raised = None
    with imported(folder, source) as (reference, wrapper, spyre):
        for programs, problem in itertools.product(GRIDS, range(PROBLEMS)):
            wanted, fence = originals_results(folder, problem), Fence()
            where = f"on problem {problem}" + (f", with {programs[0]} on the grid's first axis" if programs else "")
            try:
                with launches(spyre, programs, fence), time_limit():
                    found = results(reference.converted, reference, wrapper, problem)
            except Exception as error:
                raised = raised or f"{last_words(error)}, {where}"
                if isinstance(error.__cause__ or error, OutOfTimeError):
                    break
                continue
            if len(found) != len(wanted) or not all(map(agree, found, wanted)):
                return "wrong", f"other numbers {where}"
            if fence.was_crossed:
                return "wrong", f"a write outside its tensor {where}"
    return ("raises", raised) if raised else ("equivalent", "")
