"""What the pack's tables say about its tile language: operations, element types, and what marks a program."""

from __future__ import annotations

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

    def __str__(self) -> str:
        return " or ".join([*([self.known.name] if self.known else []), *(f"the type of `{t}`" for t in self.tensors)])

    def promoted(self, other: ElementType) -> ElementType:
        known = max(filter(None, (self.known, other.known)), key=lambda scalar: scalar.rank, default=None)
        if known and known.floating and known.bits >= 32:
            return ElementType(known)
        return ElementType(known, tuple(sorted({*self.tensors, *other.tensors})))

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
        self.keeps_type: list[str] = host.get("keeps_type", [])
        self.derivers: list[str] = host.get("derivers", [])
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

    def sized(self, bits: int, floating: bool) -> ElementType:
        fitting = (scalar for scalar in self.types.values() if scalar.rank == (floating, bits))
        return ElementType(next(fitting, Scalar(f"{'fp' if floating else 'i'}{bits}", bits, floating)))
