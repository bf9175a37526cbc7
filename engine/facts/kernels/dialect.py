"""What the pack's tables say about its tile language: operations, element types, and what marks a program."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from rulecheck.dsl.locating import builtin_libraries
from rulecheck.dsl.reading import read_document
from rulecheck.dsl.vocabulary import fact_type

from ...source.targets import Target
from ..python.module import Function, Module
from ..python.resolver import decorators_of


@fact_type
@dataclass(frozen=True)
class Scalar:
    """An element type from the pack's `types` table."""

    name: Annotated[str, "Its key in the table."]
    bits: Annotated[int, "Its width."]
    floating: Annotated[bool, "Whether it is a floating-point type."]

    def __str__(self) -> str:
        return self.name

    @property
    def rank(self) -> tuple[bool, int]:
        return self.floating, self.bits


@fact_type
@dataclass(frozen=True)
class ElementType:
    """A value's element type: the widest of a known type and those of some tensors. A literal has neither."""

    known: Annotated[Scalar | None, "The part that the source settles."] = None
    tensors: Annotated[tuple[str, ...], "The parameters whose types it follows."] = ()
    widened: Annotated[tuple[str, ...], "Those of them whose types count as 32 bits wide at the least."] = ()

    def __str__(self) -> str:
        followed = (f"the {'widened ' * (each in self.widened)}type of `{each}`" for each in self.tensors)
        return " or ".join([*([self.known.name] if self.known else []), *followed])

    def promoted(self, other: ElementType) -> ElementType:
        known = max(filter(None, (self.known, other.known)), key=lambda scalar: scalar.rank, default=None)
        if known and known.floating and known.bits >= 32:
            return ElementType(known)
        tensors, widened = {*self.tensors, *other.tensors}, {*self.widened, *other.widened}
        return ElementType(known, tuple(sorted(tensors)), tuple(sorted(widened)))

    @property
    def floating(self) -> bool:
        return self.known is not None and self.known.floating


UNTYPED = ElementType()


class Entry(NamedTuple):
    """One row of the `operations` table."""

    name: str
    kind: str
    spec: dict[str, Any]


class Dialect:
    def __init__(self, target: Target) -> None:
        tables = self._tables = target.pack.tables
        settings = tables.get("dialect", {})
        self.decorators: list[str] = settings.get("decorators", [])
        self.compile_time: list[str] = settings.get("compile_time", [])
        self.namespace: str = settings.get("namespace", "")
        host = tables.get("launches", {})
        self.libraries: list[str] = host.get("libraries", [])
        self.measures: list[str] = host.get("measures", [])
        self.tensor_spellings: dict[str, str] = host.get("tensor_spellings", {})
        self.keeps_type: list[str] = host.get("keeps_type", [])
        self.derivers: list[str] = host.get("derivers", [])
        self.tuner: dict[str, str] = host.get("tuner", {})
        self.wrappers: list[str] = [*host.get("wrappers", []), *self.derivers]
        self.runner: dict[str, str] = host.get("runner", {})
        self.parametrizers: list[str] = host.get("parametrizers", [])
        self.program_attributes: dict[str, str] = host.get("program_attributes", {})
        self.provider: dict[str, str] = host.get("provider", {})
        self.counterpart: str = host.get("counterpart", "")
        self.operations: dict[str, dict[str, Any]] = tables.get("operations", {})
        self.types = {
            spelling: Scalar(name, spec["bits"], spec.get("floating", False))
            for name, spec in tables.get("types", {}).items()
            for spelling in (name, *spec.get("names", ()))
        }

    @cached_property
    def replay_tables(self) -> dict[str, Any]:
        """A pack that was copied before replay existed has none of them, and gets those of the built-in library."""
        if "arithmetic" in self._tables:
            return self._tables
        files = (builtin_libraries()["triton"] / name for name in ("replay.yaml", "tensors.yaml"))
        return {name: table for file in files for name, table in read_document(file)["tables"].items()} | self._tables

    def marks(self, module: Module, function: Function) -> bool:
        """Whether a function is a tile program."""
        return any(name in self.decorators for name in decorators_of(module, function))

    def entry(self, name: str) -> Entry | None:
        spec = self.operations.get(name)
        if spec and "same_as" in spec:
            name = spec["same_as"]
            spec = {**self.operations.get(name, {}), **spec}
        return Entry(name, spec.get("kind", ""), spec) if spec else None

    def method(self, owner: str, name: str) -> Entry | None:
        """A tile's methods are the namespace's functions, unless the table says otherwise."""
        return self.entry(f"{owner}.{name}") or (self.entry(f"{self.namespace}.{name}") if owner == "tile" else None)

    def scalar(self, spelling: object) -> Scalar | None:
        return self.types.get(str(spelling).lstrip("*").partition(":")[0])

    def declared(self, module: Module, annotation: ast.expr | None) -> tuple[Scalar | None, bool]:
        """The type that a parameter's annotation names, and whether the parameter points to it."""
        match annotation:
            case ast.Constant(str() as text):
                name = text.removeprefix("const").strip(" *").rpartition(".")[2].removesuffix("_t")
                return self.scalar(name), "*" in text
            case ast.Call(callee, [element, *_]):
                entry = self.entry(module.name_of(callee) or "")
                return (self.declared(module, element)[0] if entry and entry.kind == "pointer_type" else None), True
        return (self.scalar(module.name_of(annotation)) if annotation else None), False

    def at_least_32_bits(self, scalar: Scalar) -> Scalar:
        return scalar if scalar.bits >= 32 else self.sized(32, scalar.floating).known or scalar

    def combined(self, dtype: ElementType, combine: str) -> ElementType:
        """The type in which a plain reduction works."""
        narrow = self.replay_tables["combinations"].get(combine, {}).get("widens", ())
        known = self.at_least_32_bits(dtype.known) if dtype.known and dtype.known.name in narrow else dtype.known
        widens_floats = any(self.types[name].floating for name in narrow if name in self.types)
        return dtype.promoted(ElementType(known, dtype.tensors, dtype.tensors if widens_floats else ()))

    def sized(self, bits: int, floating: bool) -> ElementType:
        fitting = (scalar for scalar in self.types.values() if scalar.rank == (floating, bits))
        return ElementType(next(fitting, Scalar(f"{'fp' if floating else 'i'}{bits}", bits, floating)))
