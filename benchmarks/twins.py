"""Runs each launcher beside its `_spyre` twin. converting.py starts it, with TRITON_INTERPRET=1.

The arguments are pairs: a folder with inputs, and its converted copy. Each line printed is `[pair, outcome, why]`.
"""

from __future__ import annotations

import importlib
import json
import runpy
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import partial, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
import triton
from converting import NOT_RUN, SAME, WRONG, without_conversion
from corpus import PROBLEMS, last_words
from interpreted import Fence, agree, launches, tensors, time_limit
from torch.utils._pytree import tree_leaves

# It calls a launcher of the wrapper that it is given, on fresh inputs, and returns the result and those inputs.
Problem = Callable[[Any], tuple[object, object]]
PACKAGE = "conversion"


class Twins:
    """A wrapper in which each launcher's name stands for its twin, if it has one."""

    def __init__(self, wrapper: ModuleType) -> None:
        self._wrapper = wrapper
        self.was_used = False

    def __getattr__(self, name: str) -> Any:
        # A twin is numbered where the wrapper had its name already.
        for suffix in ("_spyre_2", "_spyre", "Spyre", "_SPYRE"):
            twin = getattr(self._wrapper, name + suffix, None)
            if twin is not None and not isinstance(twin, triton.KernelInterface):
                self.was_used = True
                return twin
        return getattr(self._wrapper, name)


class WatchedFence(Fence):
    was_used = False

    def around(self, arguments: object) -> AbstractContextManager[None]:  # type: ignore[override]
        self.was_used = True
        return super().around(arguments)


@contextmanager
def imported(copy: Path) -> Iterator[ModuleType]:
    """The wrapper, whether it imports `.original` or `original`."""
    package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
    package.__path__ = [str(copy)]
    sys.path.insert(0, str(copy))
    try:
        yield importlib.import_module(f"{PACKAGE}.wrapper")
    finally:
        sys.path.remove(str(copy))
        for name in list(sys.modules):
            if name.split(".")[0] in (PACKAGE, "original", "spyre", "wrapper"):
                del sys.modules[name]


def problems(folder: Path) -> list[Problem]:
    def checked(index: int, wrapper: Any) -> tuple[object, object]:
        name, arguments, keywords = script["inputs"]()[index]
        return reduce(getattr, name.split("."), wrapper)(*arguments, **keywords), (arguments, keywords)

    def referenced(index: int, wrapper: Any) -> tuple[object, object]:
        arguments = script["inputs"](index)
        return script["original"](wrapper, *arguments), arguments

    if (folder / "check.py").exists():
        script = runpy.run_path(str(folder / "check.py"))
        return [partial(checked, index) for index in range(len(script["inputs"]()))]
    if (folder / "reference.py").exists():
        script = {"__name__": f"{PACKAGE}.reference", "__package__": PACKAGE}
        exec(without_conversion((folder / "reference.py").read_bytes()), script)
        return [partial(referenced, index) for index in range(PROBLEMS)]
    return []


def observe(problem: Problem, wrapper: object) -> dict[str, Any]:
    """What a run returns, and its arguments afterwards, with the whole of any tensor that one is a view of."""
    torch.manual_seed(0)
    with time_limit():
        result, arguments = problem(wrapper)
    wholes = [each if each._base is None else each._base for each in tensors(arguments)]
    returned = {f"result {n}": each for n, each in enumerate(tree_leaves(result))}
    return returned | {f"tensor argument {n}": each for n, each in enumerate(wholes)}


def is_same(found: Any, wanted: Any) -> bool:
    if torch.is_tensor(found) and torch.is_tensor(wanted):
        return found.dtype == wanted.dtype and agree(found.detach(), wanted.detach())
    return type(found) is type(wanted) and bool(found == wanted)


def judge(source: Path, copy: Path, if_killed: Callable[[str, str], None]) -> tuple[str, str]:
    if_killed(NOT_RUN, "the original killed the process")
    try:
        # The wrapper as it was, where it can be had, so that a conversion which breaks the import is blamed for it.
        with imported(copy if (source / "spyre.py").exists() else source) as wrapper:
            posed = problems(source)
            expected = [observe(problem, wrapper) for problem in posed]
    except Exception as error:
        return NOT_RUN, f"the original raises: {last_words(error)}"
    if not posed:
        return NOT_RUN, "no check.py or reference.py gives inputs"

    if_killed(WRONG, "the conversion killed the process")
    fence, where = WatchedFence(), "on import"
    try:
        with imported(copy) as wrapper:
            spyre = sys.modules.get("spyre") or importlib.import_module(f"{PACKAGE}.spyre")
            for index, (problem, wanted) in enumerate(zip(posed, expected, strict=True)):
                twins, where = Twins(wrapper), f"on problem {index}"
                with launches(spyre, None, fence):
                    found = observe(problem, twins)
                if not twins.was_used:
                    return NOT_RUN, f"the launcher has no twin {where}"
                if found.keys() != wanted.keys():
                    return WRONG, f"another number of results {where}"
                if differing := [name for name in wanted if not is_same(found[name], wanted[name])]:
                    return WRONG, f"{differing[0]} differs {where}"
                if fence.was_crossed:
                    return WRONG, f"a write outside its tensor {where}"
    except Exception as error:
        return WRONG, f"it raises {where}: {last_words(error)}"
    return (SAME, f"{len(posed)} problems") if fence.was_used else (NOT_RUN, "no kernel of spyre.py was launched")


def report(pair: int, outcome: str, why: str) -> None:
    print(json.dumps([pair, outcome, why]), file=sys.__stdout__, flush=True)


def main() -> None:
    warnings.simplefilter("ignore")
    # Timing needs a GPU. With every configuration as fast as the next, the autotuner takes the first.
    triton.runtime.Autotuner._bench = lambda *arguments, **keywords: [1.0, 1.0, 1.0]
    folders = [Path(each) for each in sys.argv[1:]]
    with redirect_stdout(sys.stderr):
        for pair, (source, copy) in enumerate(zip(folders[::2], folders[1::2], strict=True)):
            report(pair, *judge(source, copy, partial(report, pair)))


if __name__ == "__main__":
    main()
