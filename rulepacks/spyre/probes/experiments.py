"""The probes. Each runs a kernel on the problem that it is given, and reports how far it is from a reference."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import prod
from typing import Any

import numpy

from .differences import Result, difference, result_in
from .errors import CannotRunError, Facts, in_words
from .interpreter import Kernel
from .lifting import Repository
from .memory import Array, Memory, decoded

# A run, with fp16 as it is or with fp32 in its place.
Run = Callable[[bool], Memory]


def _run_of(kernel: Kernel, launch: Facts, contents: dict[str, Array] | None = None) -> Run:
    contents = contents or {key: decoded(each) for key, each in launch["buffers"].items()}
    return cache(lambda is_wide: kernel.run(launch, contents, is_wide=is_wide))


class Experiment:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.repository = Repository(facts["kernel"]["file"], facts["aliases"])
        self.obstacles: list[str] = []

    def kernel(self, which: str = "kernel") -> Kernel:
        return Kernel(self.repository, self.facts[which])

    def observe(self, step: Callable[[Experiment, Facts], Iterator[Facts]]) -> Facts:
        comparisons = []
        try:
            with numpy.errstate(all="ignore"):
                comparisons = list(step(self, self.facts["problem"]))
        except CannotRunError as error:
            self.obstacles.append(str(error))
        return {"comparisons": comparisons, "obstacles": self.obstacles}

    def unrounded(self, measure: Callable[[bool], Facts]) -> Facts:
        """A difference that goes with fp32 in place of fp16 is rounding, unless it is an overflow."""
        found = measure(False)
        if found["error"] <= self.facts["tolerances"].get(found["type"], 0) or found["largest"] == "inf":
            return found
        try:
            return min(found, measure(True), key=lambda each: each["error"])
        except CannotRunError:
            return found

    def compare(self, outputs: list[Facts], got: Run, expected: Run, *, is_symmetric: bool) -> Iterator[Facts]:
        def measure(output: Facts, is_wide: bool) -> Facts:
            reference = result_in(expected(is_wide), output["expected"])
            if reference.strays:
                raise CannotRunError(f"`{output['tensor']}` is written outside the memory that was built for it")
            return difference(output, result_in(got(is_wide), output["got"]), reference, is_symmetric=is_symmetric)

        return (self.unrounded(partial(measure, each)) for each in outputs)

    def vary(self, record: Facts, launches: dict[str, Facts]) -> Iterator[Facts]:
        """Compares each of the launches with the first."""
        kernel = self.kernel()
        (baseline, expected), *others = ((label, _run_of(kernel, each)) for label, each in launches.items())
        expected(False)
        for change, got in others:
            try:
                for found in self.compare(record["outputs"], got, expected, is_symmetric=True):
                    yield found | {"change": change, "baseline": baseline}
            except CannotRunError as error:
                self.obstacles.append(str(error))

    def with_programs(self, problem: Facts) -> Iterator[Facts]:
        launch, axes = problem["record"]["kernel"], problem["axes"]
        shares = [_spread(count, axes) for count in problem["counts"]]
        # Lopsided grids show one axis taken for another.
        shares += [{axis: 4 if axis == long else 1 for axis in axes} for long in axes if len(axes) > 1]
        grids = [[share.get(axis, extent) for axis, extent in enumerate(launch["grid"])] for share in shares]
        return self.vary(problem["record"], {_programs(grid): launch | {"grid": grid} for grid in grids})

    def with_blocks(self, problem: Facts) -> Iterator[Facts]:
        launch = problem["record"]["kernel"]
        launches = [
            launch,
            *(launch | each | {"arguments": launch["arguments"] | each["arguments"]} for each in problem["changes"]),
        ]
        names = dict.fromkeys(name for each in problem["changes"] for name in each["arguments"])
        labels = (", ".join(f"{name}={each['arguments'][name]}" for name in names) for each in launches)
        return self.vary(problem["record"], dict(zip(labels, launches, strict=True)))

    def with_original(self, problem: Facts) -> Iterator[Facts]:
        record = problem["record"]
        ours, theirs = record["kernel"], record["original"]
        # A tensor that only one of them takes stays as it was for the other.
        got = _run_of(self.kernel(), ours | {"buffers": theirs["buffers"] | ours["buffers"]})
        expected = _run_of(self.kernel("original"), theirs | {"buffers": ours["buffers"] | theirs["buffers"]})
        for found in self.compare(record["outputs"], got, expected, is_symmetric=False):
            yield found | {"change": _programs(ours["grid"]), "baseline": "the original"}

    def with_oracle(self, problem: Facts) -> Iterator[Facts]:
        kernel, names = self.kernel(), problem["names"]
        make, oracle, key = (self.repository.lift(problem["file"], names[each]) for each in ("inputs", "run", "key"))
        inputs = _called(names["inputs"], lambda: dict(make()))
        tensors = {name: _as_array(each) for name, each in inputs.items() if getattr(each, "shape", ())}
        if key not in tensors:
            raise CannotRunError(f"`{names['key']}` names `{key}`, and `{names['inputs']}` gives no such tensor")
        given = {
            name: each.item() if hasattr(each, "item") else each for name, each in inputs.items() if name not in tensors
        }
        given |= dict(problem["values"]) | {name: {"buffer": name, "offset": 0} for name in tensors}
        arguments = {name: given.get(name, {"missing": name}) for name in kernel.function.arg_names}
        got = _run_of(kernel, problem | {"arguments": arguments}, tensors)
        shape, dtype = tensors[key].shape, str(inputs[key].dtype).rpartition(".")[2]
        output = {
            "tensor": key,
            "type": dtype.replace("bfloat", "bf").replace("float", "fp").replace("bool", "i1"),
            "strides": [prod(shape[axis + 1 :]) for axis in range(len(shape))],
            "starts_empty": False,
            "left_to_chance": [],
        }

        def measure(is_wide: bool) -> Facts:
            own = result_in(got(is_wide), {"buffer": key, "offsets": None})
            fresh = {name: _copied(each, is_wide=is_wide) for name, each in inputs.items()}
            values = _called(names["run"], lambda: _as_array(oracle(fresh)).astype(float).ravel())
            return difference(output, own, Result(values, numpy.ones(values.size, bool), set()), is_symmetric=False)

        yield self.unrounded(measure) | {"change": _programs(problem["grid"]), "baseline": "the oracle"}


def _called(name: str, call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        raise CannotRunError(f"`{name}` raised {in_words(error)}") from None


def _as_array(tensor: Any) -> Array:
    """Of NumPy's or of PyTorch's, which alone has bfloat16."""
    if hasattr(tensor, "detach"):
        tensor = (tensor.float() if "bfloat" in str(tensor.dtype) else tensor).detach().cpu()
    return numpy.asarray(tensor)


def _copied(value: Any, *, is_wide: bool) -> Any:
    """An oracle may work in place."""
    is_widened = is_wide and str(getattr(value, "dtype", "")).endswith("float16")
    if isinstance(value, numpy.ndarray):
        return value.astype("float32" if is_widened else value.dtype)
    return (
        value.float() if is_widened and hasattr(value, "float") else value.clone() if hasattr(value, "clone") else value
    )


def _spread(count: int, axes: list[int]) -> dict[int, int]:
    """That many programs on these axes, as evenly as factors of two allow."""
    share = dict.fromkeys(axes, 1)
    for turn in range(count.bit_length()):
        if count % 2 == 0:
            share[axes[turn % len(axes)]] *= 2
            count //= 2
    share[axes[0]] *= count
    return share


def _programs(grid: list[int]) -> str:
    return f"{'×'.join(map(str, grid))} program{'s' * (prod(grid) != 1)}"


def programs(facts: Facts) -> Facts:
    return Experiment(facts).observe(Experiment.with_programs)


def blocks(facts: Facts) -> Facts:
    return Experiment(facts).observe(Experiment.with_blocks)


def original(facts: Facts) -> Facts:
    return Experiment(facts).observe(Experiment.with_original)


def oracle(facts: Facts) -> Facts:
    return Experiment(facts).observe(Experiment.with_oracle)
