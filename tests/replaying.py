"""Runs small kernels through replay's executor, on data that their names choose.

In a kernel's body, `a_fp16_ptr` points to 1,024 elements of fp16, and `a_fp16` is this program's tile of 16 of them.
The letter says what they hold: see `contents`. Three programs run. `PARAMETERS` has the other names for a body.
"""

import re
import textwrap
import zlib
from typing import NamedTuple

import numpy as np

from rulecheck.facts.kernels.dialect import Dialect
from rulecheck.facts.kernels.graph.interpreter import interpret
from rulecheck.facts.kernels.graph.nodes import Access
from rulecheck.facts.kernels.replay.arithmetic import Machine
from rulecheck.facts.kernels.replay.executor import Budget, Job, execute
from rulecheck.facts.kernels.replay.memory import Memory
from rulecheck.facts.kernels.replay.plans import plan_of
from rulecheck.facts.kernels.replay.tiles import Tile
from rulecheck.facts.python.module import module_of
from rulecheck.source.target_settings import TargetSettings
from rulecheck.source.targets import Location, Target

SIZE, GRID = 1024, (3,)
PARAMETERS = {"n": 37, "minus": -7, "half": 0.5, "B": 16, "YES": True, "NO": False, "NOTHING": None, "MODE": "relu"}
HEAD = """import math
import triton
import triton.language as tl
from triton.language.extra import libdevice
"""
HELPERS = {
    "plus": "def plus(a, b):\n    return a + b",
    "later": "def later(a, b):\n    return b",
    "larger": "def larger(a, b):\n    if a > b:\n        found = a\n    else:\n        found = b\n    return found",
    "chained": "def chained(scale, shift, by, then):\n    return scale * by, shift * by + then",
    "best": "def best(a, i, b, j):\n    wins = (a > b) | ((a == b) & (i > j))\n"
    "    return tl.where(wins, a, b), tl.where(wins, i, j)",
    "folded": "def folded(x, at, TWICE: tl.constexpr = False):\n    if TWICE:\n        x = x * 2\n"
    "    if at == 1:\n        return -x\n    return x + 1",
    "copied": "def copied(source, target, at):\n    target.store([at], source.load([at]) + 1)",
}
_TENSOR = re.compile(r"\b([a-z]_(?:[iu]\d+|fp\d\d|bf16))(?:_ptr)?\b")


class Outcome(NamedTuple):
    # What each tensor holds afterwards.
    memory: dict
    # The element type and the shape of the last tile that was stored.
    stored: tuple


def contents(name):
    """a, b, c: anything. d: small and not zero. p: small and positive. u: between -1 and 1. k: from 0 to 15, with
    repeats. e: edge cases. m, w: small whole numbers, which load as 16 by 16. z: zeros."""
    letter, type = name.split("_")
    random = np.random.default_rng(zlib.crc32(name.encode()))
    if type == "i1":
        return random.random(SIZE) < {"z": 0, "d": 1, "p": 1}.get(letter, 0.5)
    is_float, bits = type[0] in "fb", int(re.sub(r"\D", "", type))
    storage = np.dtype("f4" if type == "bf16" else f"{type[0]}{bits // 8}")
    signs = 1 if type[0] == "u" else random.choice([-1, 1], SIZE)
    small = random.uniform(0.25, 4, SIZE) if is_float else random.integers(1, 8, SIZE)
    if letter in "abce" and not is_float:
        limits = np.iinfo(storage)
        anything = random.integers(limits.min, limits.max, SIZE, storage, endpoint=True)
        numbers = np.where(random.random(SIZE) < 0.5, anything, (signs * random.integers(0, 9, SIZE)).astype(storage))
    else:
        edges = [np.nan, np.inf, -np.inf, 0, -0.0, 0.5, 1.5, 2.5, -0.5, -2.5, 1, -1, 500, -7e4, 1e-3, 3e-6]
        numbers = {
            "d": signs * small,
            "p": small,
            "u": random.uniform(-0.99, 0.99, SIZE),
            "k": random.integers(0, 16, SIZE),
            "e": np.resize(edges, SIZE),
            "m": signs * random.integers(0, 5, SIZE),
            "w": signs * random.integers(0, 5, SIZE),
            "z": np.zeros(SIZE),
        }.get(letter, random.normal(0, 3, SIZE))
    with np.errstate(over="ignore"):
        numbers = numbers.astype(storage)
    return (numbers.view("u4") & 0xFFFF0000).view("f4") if type == "bf16" else numbers


def storing(text):
    """A body that stores the expression on the last line of the text."""
    *statements, expression = textwrap.dedent(text).strip().splitlines()
    return "\n".join(statements) + textwrap.dedent(f"""
        result = tl.expand_dims({expression}, 0)
        places = pid * result.numel + tl.reshape(tl.arange(0, result.numel), result.shape)
        if result.dtype.is_floating():
            tl.store(z_fp64_ptr + places, result)
        else:
            tl.store(z_i64_ptr + places, result)
    """)


def tensors_of(body):
    return sorted(set(_TENSOR.findall(body)))


def scalars_of(body):
    return {name: value for name, value in PARAMETERS.items() if re.search(rf"\b{name}\b", body)}


def source_of(body):
    """A file whose function `kernel` has this body."""
    lines = ["pid = tl.program_id(0)", "lanes = tl.arange(0, 16)"]
    for name in tensors_of(body):
        if re.search(rf"\b{name}\b", body):
            offsets = "pid * 256 + lanes[:, None] * 16 + lanes[None, :]" if name[0] in "mw" else "pid * 16 + lanes"
            lines.append(f"{name} = tl.load({name}_ptr + {offsets})")
    parameters = [f"{name}_ptr" for name in tensors_of(body)]
    parameters += [f"{name}: tl.constexpr" if name.isupper() else name for name in scalars_of(body)]
    whole = textwrap.indent("\n".join([*lines, textwrap.dedent(body)]), "    ")
    functions = [text for name, text in HELPERS.items() if re.search(rf"\b{name}\b", body)]
    return "\n\n@triton.jit\n".join([HEAD, *functions, f"def kernel({', '.join(parameters)}):\n{whole}\n"])


class Replayer:
    def __init__(self, pack, folder):
        self.folder, self.files = folder, 0
        self.target = Target(Location(str(folder)), pack, TargetSettings({}))
        self.dialect = Dialect(self.target)

    def run(self, body):
        self.files += 1
        name = f"kernel_{self.files}.py"
        (self.folder / name).write_text(source_of(body))
        module = module_of(self.target.open(name))
        trace = interpret(module, module.tree.body[-1], self.dialect)
        machine, tape, regions = Machine(self.dialect, {}), [], {}
        memory = self.memory = Memory()
        arguments = {
            name: each if name.isupper() else machine.argument(each) for name, each in scalars_of(body).items()
        }
        for name in tensors_of(body):
            format, first = machine.formats[name[2:]], contents(name)
            region = regions[name] = memory.add(format, lambda offsets, first=first: first[offsets % SIZE])
            arguments[f"{name}_ptr"] = Tile(np.array([region.start]), machine.pointer_to(format))
        job = Job(trace, plan_of(trace, trace.accesses, with_values=True), arguments, GRID)
        self.doubt = execute(job, machine, memory, Budget(10**10), tape)
        self.formats = {entry.result.format.name for entry in tape}
        stored = [entry.inputs[0] for entry in tape if isinstance(entry.step, Access)]
        last = (stored[-1].format.name, stored[-1].shape[1:]) if stored else ()
        return Outcome({name: region.reach(SIZE) for name, region in regions.items()}, last)
