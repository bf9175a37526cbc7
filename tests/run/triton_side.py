"""Runs kernels with Triton: `python triton_side.py JOBS RESULTS`, both pickles. Without TRITON_INTERPRET, on a GPU.

The interpreter lacks libdevice, and computes on the raw bits of bf16 and rounds fp8 wrongly. PyTorch fills in the
numbers there, and the types still come from Triton's front end.
"""

import functools
import math
import os
import pickle
import runpy
import sys
import warnings
from pathlib import Path

import numpy as np
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.language.extra.cuda import libdevice as cuda_libdevice
from triton.language.semantic import TritonSemantic
from triton.runtime import interpreter
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

# Each with PyTorch's type, and the factor that makes up for another bias.
NARROW = {
    "bf16": (torch.bfloat16, 1),
    "fp8e4nv": (torch.float8_e4m3fn, 1),
    "fp8e5": (torch.float8_e5m2, 1),
    "fp8e4b8": (torch.float8_e4m3fnuz, 1),
    "fp8e5b16": (torch.float8_e5m2fnuz, 1),
    "fp8e4b15": (torch.float8_e4m3fn, 256),
}


def each_lane(function):
    return lambda *tiles: torch.tensor([function(*lane) for lane in zip(*(t.tolist() for t in tiles), strict=True)])


def bits_of(function):
    return lambda x: each_lane(lambda n: function(format(n % 256**x.itemsize, f"0{8 * x.itemsize}b")))(x)


def away_from_zero(x):
    return torch.where((x - x.trunc()).abs() == 0.5, x + 0.5 * x.sign(), x.round())


# The functions of libdevice that PyTorch does not have under the same name.
LIBDEVICE = {
    "rint": torch.round,
    "nearbyint": torch.round,
    "llrint": torch.round,
    "float2int": torch.round,
    "float2int_rz": torch.trunc,
    "round": away_from_zero,
    "llround": away_from_zero,
    "finitef": torch.isfinite,
    "isfinited": torch.isfinite,
    "fast_dividef": torch.div,
    "rcp": torch.reciprocal,
    "fma": lambda x, y, z: torch.addcmul(z, x, y),
    "exp10": lambda x: 10**x,
    "cbrt": each_lane(math.cbrt),
    "rcbrt": each_lane(lambda x: 1 / math.cbrt(x)),
    "tgamma": each_lane(math.gamma),
    "remainder": each_lane(math.remainder),
    "scalbn": torch.ldexp,
    "normcdf": torch.special.ndtr,
    "normcdfinv": torch.special.ndtri,
    "saturatef": lambda x: x.clamp(0, 1).nan_to_num(0),
    "fdim": lambda x, y: (x - y).relu(),
    "sinpi": lambda x: (x.double() * math.pi).sin(),
    "cospi": lambda x: (x.double() * math.pi).cos(),
    "popc": bits_of(lambda bits: bits.count("1")),
    "clz": bits_of(lambda bits: len(bits) - len(bits.lstrip("0"))),
    "ffs": bits_of(lambda bits: bits[::-1].find("1") + 1),
    "float_as_int": lambda x: x.view(torch.int32),
    "float_as_uint": lambda x: x.view(torch.int32),
    "int_as_float": lambda x: x.view(torch.float32),
    "uint_as_float": lambda x: x.view(torch.float32),
}


def call_libdevice(name, *operands):
    def compute(library, path, symbol, handles, gives, is_pure):
        plain = name.removesuffix("_rn")
        plain = plain[5:-1] if plain.startswith("fast_") and plain not in LIBDEVICE else plain
        function = LIBDEVICE.get(plain) or getattr(torch, plain)
        result = function(*(torch.tensor(each.data.ravel()) for each in handles)).numpy()
        return TensorHandle(
            result.astype(interpreter._get_np_dtype(gives)).reshape(handles[0].data.shape), gives.scalar
        )

    interpreter.interpreter_builder.create_extern_elementwise = compute
    return getattr(cuda_libdevice, name)(*operands, _semantic=interpreter.interpreter_semantic)


def is_narrow(handle):
    return isinstance(handle, TensorHandle) and str(handle.dtype) in NARROW


def widened(handle):
    if not is_narrow(handle):
        return handle
    type, factor = NARROW[str(handle.dtype)]
    return TensorHandle((torch.tensor(handle.data).view(type).float() / factor).numpy(), tl.float32)


def converted(handle, to, toward_zero=False):
    numbers = widened(handle).data
    if str(to) not in NARROW and not toward_zero:
        return TensorHandle(numbers.astype(interpreter._get_np_dtype(to)), to)
    type, factor = NARROW.get(str(to)) or (getattr(torch, f"float{to.primitive_bitwidth}"), 1)
    wide = torch.tensor(numbers.astype("f8")) * factor
    rounded = (wide.clamp(-torch.finfo(type).max, torch.finfo(type).max) if to.is_fp8() else wide).to(type)
    bits = rounded.view(getattr(torch, f"int{to.primitive_bitwidth}"))
    if toward_zero:
        bits = bits - (rounded.double().abs() > wide.abs()).to(bits.dtype)
    return TensorHandle(bits.numpy().view(interpreter._get_np_dtype(to)), to)


def through_fp32(method):
    def compute(self, *operands):
        result = method(self, *map(widened, operands))
        narrow = [each.dtype for each in operands if is_narrow(each)]
        if result.data.dtype == bool:
            return TensorHandle(result.data, tl.int1)
        # A shift can leave signed numbers under an unsigned type.
        return converted(result, narrow[0] if narrow else result.dtype.scalar)

    return compute


def combining_in_fp32(method):
    def combine(self, tiles):
        type = tiles[0].dtype
        if not type.is_bf16():
            return method(self, tiles)
        results = method(self, (tiles[0].to(tl.float32), *tiles[1:]))
        first, *others = results if isinstance(results, list | tuple) else [results]
        return first.to(type), *others

    return combine


def complete_interpreter():
    builder, dot = InterpreterBuilder, InterpreterBuilder.create_dot
    # Compiled, a float argument is a scalar of fp32. Interpreted, it would stay a literal.
    passed, as_tile = interpreter._implicit_cvt, interpreter.interpreter_semantic.to_tensor
    interpreter._implicit_cvt = lambda given: as_tile(given) if isinstance(given, float) else passed(given)
    builder.cast_impl = lambda self, source, to: converted(source, to.scalar)
    builder.create_fp_to_fp = lambda self, source, to, how: converted(source, to.scalar, "RTZ" in str(how))
    builder.create_dot = lambda self, left, right, *rest: dot(self, widened(left), widened(right), *rest)
    for name in ("unary_op", "binary_op", "ternary_op", "create_fma"):
        setattr(builder, name, through_fp32(getattr(builder, name)))
    for combining in (interpreter.ReduceOps, interpreter.ScanOps):
        combining.apply_impl = combining_in_fp32(combining.apply_impl)
    for name in dir(cuda_libdevice):
        if not name.startswith("_"):
            setattr(libdevice, name, functools.partial(call_libdevice, name))


def run(path, tensors, scalars, grid, device):
    stored, store = [], TritonSemantic.store

    def noting(self, pointer, value, *rest, **named):
        type = str(value.dtype).replace("uint", "u").replace("int", "i")
        stored.append((type, tuple(int(each) for each in value.shape)[1:]))
        return store(self, pointer, value, *rest, **named)

    given = {name: torch.tensor(numbers, device=device) for name, numbers in tensors.items()}
    given = {name: each.bfloat16() if name.endswith("bf16") else each for name, each in given.items()}
    TritonSemantic.store = noting
    try:
        runpy.run_path(path)["kernel"][grid](*given.values(), **scalars)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    finally:
        TritonSemantic.store = store
    after = {name: (each.float() if name.endswith("bf16") else each).cpu().numpy() for name, each in given.items()}
    return after, stored[-1] if stored else ()


def main(jobs, results):
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    if os.environ.get("TRITON_INTERPRET"):
        complete_interpreter()
        device = "cpu"
    else:
        triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8, device="cuda"))
        device = "cuda"
    Path(results).write_bytes(pickle.dumps([run(*job, device) for job in pickle.loads(Path(jobs).read_bytes())]))


if __name__ == "__main__":
    main(*sys.argv[1:])
