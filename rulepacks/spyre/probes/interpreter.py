"""Launches a kernel in Triton's CPU interpreter."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy
import triton.language as tl
from triton.runtime import interpreter
from triton.runtime.interpreter import GridExecutor, InterpretedFunction, TensorHandle, interpreter_builder

from .errors import CannotRunError, Facts, in_words
from .leniency import relax_triton
from .lifting import Repository
from .memory import Array, Memory

relax_triton()
# With `debug`, `tl.device_assert` stops a run on sizes that the kernel rules out.
interpreter_builder.options = dataclasses.replace(interpreter_builder.options, debug=True, sanitize_overflow=False)

# For each access: the position of its pointers, that of its mask, and whether it writes.
_ACCESSES = {
    "create_masked_load": (0, 1, False),
    "create_masked_store": (0, 2, True),
    "create_atomic_rmw": (1, 3, True),
    "create_atomic_cas": (0, None, True),
}


def _patching_once() -> Any:
    """The interpreter prepares the language again at each call of a jitted function, which takes half of its time."""
    patch, done = interpreter._patch_lang, {}

    def once(function: Any) -> Any:
        if function.__module__ not in done:
            done[function.__module__] = patch(function)
        return done[function.__module__]

    return mock.patch.object(interpreter, "_patch_lang", once)


def _within(memory: Memory) -> Any:
    def translating(access: Any, pointers_at: int, mask_at: int | None, writes: bool) -> Callable[..., Any]:
        def translated(*arguments: Any, **keywords: Any) -> Any:
            # Older Tritons pass a descriptor's mask as a bare array, whose `data` is a memoryview.
            pointers = arguments[pointers_at]
            mask = True if mask_at is None else numpy.asarray(arguments[mask_at].data, bool)
            real = TensorHandle(memory.real(pointers.data, mask, writes=writes), pointers.dtype)
            return access(*arguments[:pointers_at], real, *arguments[pointers_at + 1 :], **keywords)

        return translated

    builder = interpreter_builder
    accesses: dict[str, Any] = {name: translating(getattr(builder, name), *each) for name, each in _ACCESSES.items()}
    return mock.patch.multiple(builder, **accesses)


def _widening(*, is_wide: bool) -> Any:
    """The interpreter has no arithmetic for bfloat16 or 8-bit floats, so fp32 stands for them. `is_wide` adds fp16."""
    # The class, since older Tritons make several of these.
    semantic = type(interpreter.interpreter_semantic)
    cast, full = semantic.cast, semantic.full

    def widened(dtype: Any) -> Any:
        return tl.float32 if dtype.is_bf16() or dtype.is_fp8() or (is_wide and dtype.is_fp16()) else dtype

    def casting(self: Any, value: Any, dtype: Any, *rounding: Any, **keywords: Any) -> Any:
        wide = widened(dtype.scalar)
        return cast(self, value, dtype, *rounding, **keywords) if wide is dtype.scalar else cast(self, value, wide)

    return mock.patch.multiple(
        semantic, cast=casting, full=lambda self, shape, fill, dtype: full(self, shape, fill, widened(dtype))
    )


def _type_of(dtype: Any) -> Any:
    return tl.int1 if dtype == "bool" else getattr(tl, str(dtype))


def _scalar(value: Any, storage: str, dtype: Any) -> Any:
    return tl.tensor(TensorHandle(numpy.array([value], storage), dtype), dtype)


class Kernel:
    def __init__(self, repository: Repository, place: Facts) -> None:
        self.repository, self.name = repository, place["name"]
        self.function = repository.lift(place["file"], self.name)
        if not isinstance(self.function, InterpretedFunction):
            raise CannotRunError(f"a decorator hides the jitted function `{self.name}`")

    def run(self, launch: Facts, contents: dict[str, Array], *, is_wide: bool = False) -> Memory:
        """Works on a copy of the buffers' contents."""
        self._require(launch["arguments"])
        is_narrow = {key: is_wide and each.dtype == "float16" for key, each in contents.items()}
        memory = Memory({key: each.astype("float32") if is_narrow[key] else each for key, each in contents.items()})
        try:
            executor = GridExecutor(self.function.rewrite(), self.function.arg_names, tuple(launch["grid"]))
            # The interpreter goes by an annotation's spelling, and a launch table may fix a parameter that has none.
            constants = executor.constexprs = [*executor.constexprs, *launch["constants"]]
            arguments = {
                name: self._argument(each, memory, is_constant=name in constants)
                for name, each in launch["arguments"].items()
            }
            with _within(memory), _widening(is_wide=is_wide), _patching_once(), numpy.errstate(all="ignore"):
                executor(**arguments)
        except Exception as error:
            raise self._explained(error) from None
        return memory

    def _require(self, arguments: Facts) -> None:
        missing = [name for name, each in arguments.items() if isinstance(each, dict) and "missing" in each]
        if missing:
            listed = ", ".join(f"`{name}`" for name in missing)
            raise CannotRunError(f"nothing gives a value to {listed} of `{self.name}`. Supply that in inputs.yaml")

    def _argument(self, given: Any, memory: Memory, *, is_constant: bool) -> Any:
        match given:
            case {"buffer": key, "offset": offset}:
                buffer = memory.buffers[key]
                pointer = tl.pointer_type(_type_of(buffer.cells.dtype))
                return _scalar(buffer.start + offset * buffer.cells.itemsize, "uint64", pointer)
            case {"dtype": name}:
                return _type_of(name)
            case {"file": file, "name": name}:
                return self.repository.lift(file, name)
            case {"float": number} | (float() as number):
                # The interpreter leaves it a Python float, where the compiler makes it an fp32.
                return float(number) if is_constant else _scalar(float(number), "float32", tl.float32)
            case list():
                return tuple(self._argument(each, memory, is_constant=is_constant) for each in given)
        return given

    def _explained(self, error: BaseException) -> CannotRunError:
        while error.__cause__:
            error = error.__cause__
        unbound = self.repository.unbound
        if isinstance(error, NameError) and error.name in unbound:
            causes = "; ".join(f"`{name}` raised {cause}" for name, cause in unbound.items())
            return CannotRunError(f"`{self.name}` reads names that could not be lifted: {causes}")
        return CannotRunError(f"the interpreter stopped `{self.name}` with {in_words(error)}")
