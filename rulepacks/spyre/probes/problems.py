"""Builds problems for a kernel from its descriptors and launch values: sizes, strides, scalars and tensors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .formulas import CannotRunError, Facts, cdiv, evaluate, names_in, require
from .supplied import Supplied
from .tensors import TYPES, Memory, Tensor

_MOST_LAUNCHES = 3
_DEFAULT_BLOCK, _LARGEST_BLOCK = 32, 1024
_ALIGNMENT_BYTES = 16
# Tiles along the axis that programs share. No program count divides the few, and the many outnumber the cores.
_FEW_TILES, _MANY_TILES = 5, 37


class Recipe(NamedTuple):
    ragged: bool
    data: str
    # For scalars and flags that no launch gives.
    scalar: float
    flag: bool
    tiles: int = _FEW_TILES


@dataclass
class Problem:
    launch: Facts
    recipe: Recipe
    seed: int
    values: dict[str, Any] = field(default_factory=dict)
    tensors: dict[str, Tensor] = field(default_factory=dict)
    # The values that the kernel has a use for.
    shown: list[str] = field(default_factory=list)

    def memory(self) -> Memory:
        return {name: tensor.fill(name, self.recipe.data, self.seed) for name, tensor in self.tensors.items()}

    def launcher_values(self) -> dict[str, Any]:
        """The values under the launcher's own expressions for them."""
        spelt = self.launch["formulas"].items()
        return {text: self.values[name] for name, text in spelt if name in self.values and names_in(text)}

    def __str__(self) -> str:
        return ", ".join(f"{name}={self.values[name]}" for name in self.shown)


def plans(facts: Facts) -> Iterator[Problem]:
    """Problems that `Builder` has yet to fill in."""
    kernel = facts["kernel"]
    recipes = [
        Recipe(False, "mixed", 2.5, False),
        Recipe(True, "mixed", 2.5, True),
        Recipe(True, "very negative" if kernel["shifts_exponents"] else "negative", 0.75, False),
    ]
    if kernel["takes_maximum"]:
        # With no padding here, a doubled block brings some in.
        recipes.append(recipes[2]._replace(ragged=False))
    if kernel["shifts_exponents"]:
        recipes.append(Recipe(True, "widely spread", 2.5, False))
    if kernel["takes_roots"]:
        # An epsilon counts only beside small values.
        recipes.append(Recipe(True, "small", 2.5, False))
    if kernel["needs_positive_data"]:
        recipes.append(Recipe(True, "positive", 2.5, True))
    if not kernel["shares_work"]:
        recipes.append(Recipe(True, "mixed", 2.5, False, _MANY_TILES))
    launches: dict[str, Facts] = {}
    for launch in sorted(kernel["launches"], key=lambda launch: not launch["parallel"]):
        telling = {n: v for n, v in launch["values"].items() if facts["is_fixture"] or n in kernel["compile_time"]}
        launches.setdefault(repr((telling, launch["types"])), launch)
    first, *others = list(launches.values())[:_MOST_LAUNCHES]
    yield from (Problem(first, recipe, seed) for seed, recipe in enumerate(recipes))
    yield from (Problem(launch, recipes[1], 1) for launch in others)


class Builder:
    def __init__(self, facts: Facts, supplied: Supplied, problem: Problem) -> None:
        self.facts, self.supplied, self.problem = facts, supplied, problem
        self.kernel, self.launch, self.values = facts["kernel"], problem.launch, problem.values
        self.views: list[Facts] = self.kernel["views"]
        self.sizes = names_in(*(extent for view in self.views for extent in view["shape"]))
        self.strides = [name for view in self.views for name in view["strides"] if name not in self.sizes]
        self.indices = {each["tensor"]: each for each in self.kernel["indices"]}
        passed = [name for name in (facts["original"] or {}).get("tensors", []) if name in self.kernel["parameters"]]
        self.tensors = list(dict.fromkeys(self.kernel["tensors"] + passed))

    def build(self, tuned: dict[str, Any]) -> None:
        for name in [name for name in self.kernel["parameters"] if name not in self.tensors]:
            value = self.supplied.values.get(name, self._launch_value(name, tuned))
            if value is not None:
                self.values[name] = value
        self._choose_sizes()
        self._lay_out()
        self._choose_the_rest()
        self._describe_tensors()
        hidden = self.strides + self.kernel["unused"]
        self.problem.shown = [name for name in self.kernel["parameters"] if name in self.values and name not in hidden]

    def _launch_value(self, name: str, tuned: dict[str, Any]) -> Any:
        value = self.launch["values"].get(name, tuned.get(name))
        if self.facts["is_fixture"]:
            return value
        if name in self.kernel["blocks"]:
            if name in self.launch["follow_sizes"] and name not in self.sizes:
                return None
            # A smaller block makes for a smaller problem, but is only safe where loops step by it.
            return min(value or _DEFAULT_BLOCK, _LARGEST_BLOCK if name in self.kernel["free_blocks"] else 1 << 30)
        # Sizes and strides at a launch are only samples.
        is_sample = name in self.strides or (name in self.sizes and name not in self.kernel["fixed_sizes"])
        return None if is_sample else value

    def _type_of(self, tensor: str) -> str:
        given = self.supplied.tensors.get(tensor, {}).get("type") or self.launch["types"].get(tensor)
        return str(given or ("i32" if tensor in self.facts["index_tensors"] else "fp32"))

    def _choose_sizes(self) -> None:
        formulas = self.launch["formulas"]
        open_sizes = [name for name in self.sizes if name not in self.values and name in self.kernel["parameters"]]
        for name in sorted(
            open_sizes, key=lambda name: (name in self.kernel["indexed_sizes"], len(formulas.get(name, "")))
        ):
            tied = evaluate(formulas[name], self.problem.launcher_values()) if name in formulas else None
            is_tied = tied is not None and names_in(formulas[name])
            self.values[name] = tied if is_tied else self._size(name)

    def _size(self, name: str) -> int:
        blocks = [
            evaluate(block, self.values) or _DEFAULT_BLOCK
            for view in self.views
            for extent, block in zip(view["shape"], view["block"], strict=False)
            if name in names_in(extent)
        ]
        block, recipe = max(blocks, default=1), self.problem.recipe
        # Sizes differ, so that mixing two of them up shows.
        tiles = recipe.tiles if name in self.kernel["shared_sizes"][:1] else 3 - self.sizes.index(name) // 2 % 2
        if block == 1 and tiles == _FEW_TILES and len(self.kernel["shared_sizes"]) == 1:
            tiles += 2
        size = tiles * block
        step = self._alignment(name)
        if recipe.ragged and block > 1:
            size -= max(block // 2 - 1, step) // step * step if step < block else 0
        if name in self.kernel["indexed_sizes"]:
            # Room for rows that are counted, and for a row of its own for each index of a scatter.
            counts = [self._count(tensor) for tensor, each in self.indices.items() if each["scatters"]]
            size = 7 + max(size, *counts, *(self.values.get(other, 0) for other in self.sizes))
        size = cdiv(size, step) * step
        for demand in self.kernel["demands"]:
            if demand["size"] == name and (bound := evaluate(demand["bound"], self.values)):
                if demand["relation"] == "multiple":
                    size = cdiv(size, 2 * bound) * 2 * bound
                else:
                    size = min(size, bound - step if recipe.ragged and bound > step else bound)
        return size

    def _count(self, tensor: str) -> int:
        shapes = (" * ".join(f"({n})" for n in view["shape"]) for view in self.views if view["tensor"] == tensor)
        return evaluate(next(shapes, None), self.values) or 0

    def _alignment(self, size: str) -> int:
        """The interpreter wants strides and offsets along the last axis in multiples of 16 bytes."""
        widths = [
            TYPES[kind].itemsize
            for view in self.views
            if (kind := self._type_of(view["tensor"])) in TYPES
            and size in names_in(view["offset"], *view["strides"], *view["shape"][1:][-1:])
        ]
        return int(_ALIGNMENT_BYTES // min(widths, default=_ALIGNMENT_BYTES))

    def _lay_out(self) -> None:
        """Strides are the least that fit, as an original may take its tensors to be contiguous."""
        self._derive(self.kernel["blocks"])
        free = [name for name in self.strides if name in self.kernel["parameters"] and name not in self.values]
        self.values.update(dict.fromkeys(free, 1))
        for _ in range(max((len(view["shape"]) for view in self.views), default=0)):
            for view in self.views:
                needed, offset = 1, evaluate(view["offset"], self.values) or 0
                for extent, stride in reversed(list(zip(view["shape"], view["strides"], strict=False))):
                    if stride in free:
                        self.values[stride] = max(self.values[stride], needed)
                    needed = require(extent, self.values) * require(stride, self.values)
                    # Views side by side in a row, such as its two halves.
                    needed += offset if not set(names_in(view["offset"])) & set(free) else 0
                    offset = 0

    def _derive(self, names: list[str]) -> None:
        for name in names:
            if name not in self.values and name in self.launch["formulas"]:
                value = evaluate(
                    self.launch["formulas"][name], self.launch["defaults"] | self.problem.launcher_values()
                )
                self.values.update({} if value is None else {name: value})

    def _choose_the_rest(self) -> None:
        self._derive(self.kernel["parameters"])
        for name in self.kernel["parameters"]:
            if name in self.values or name in self.tensors:
                continue
            if name in self.kernel["flags"]:
                self.values[name] = self.problem.recipe.flag
            elif name in self.kernel["addressing"] or name in self.kernel["compile_time"]:
                if name not in self.kernel["unused"]:
                    raise CannotRunError(f"no launch gives `{name}`. Add it to `values` in inputs.yaml")
                self.values[name] = None
            else:
                self.values[name] = self.problem.recipe.scalar

    def _describe_tensors(self) -> None:
        for name in self.tensors:
            given = self.supplied.tensors.get(name, {})
            tensor = self.problem.tensors[name] = Tensor(self._type_of(name), 0, [1])
            for view in self._views_of(name):
                shape, strides = ([require(each, self.values) for each in view[key]] for key in ("shape", "strides"))
                last = sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=False))
                tensor.length = max(tensor.length, require(view["offset"], self.values) + last + 1)
                tensor.strides = strides if strides == sorted(strides, reverse=True) else [1]
            if "range" in given:
                tensor.limits = (require(given["range"][0], self.values), require(given["range"][1], self.values))
            elif name in self.indices:
                tensor.limits = (0, require(self.indices[name]["extent"], self.values))
            elif name in self.facts["index_tensors"]:
                raise CannotRunError(
                    f"`{name}` holds indices, whose range cannot be derived. Give `tensors.{name}.range` in inputs.yaml"
                )
            tensor.unique = given.get("unique", self.indices.get(name, {}).get("scatters", False))
        # A tensor with no descriptor gets as much room as any other. A kernel that needs more is stopped.
        room = max((tensor.length for tensor in self.problem.tensors.values()), default=0)
        if not room:
            raise CannotRunError("no descriptor gives a shape. Give each tensor a `shape` in inputs.yaml")
        for tensor in self.problem.tensors.values():
            tensor.length = tensor.length or room

    def _views_of(self, name: str) -> list[Facts]:
        if shape := self.supplied.tensors.get(name, {}).get("shape"):
            strides = [" * ".join(f"({each})" for each in (1, *shape[axis + 1 :])) for axis in range(len(shape))]
            return [{"shape": shape, "strides": strides, "offset": 0}]
        return [view for view in self.views if view["tensor"] == name]
