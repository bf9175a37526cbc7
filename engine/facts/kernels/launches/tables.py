"""Launch tables: module-level dicts of variants, in the shapes that the pack's `launches.tables` describes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import TYPE_CHECKING, Annotated, Any

from rulecheck.dsl.values import UndecidedError, Unknown
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ....source.files import File
from ....source.nodes import Span
from ...python.nodes import node_for
from ..host.evaluator import host_of
from ..host.objects import Closure, Opaque, Table, is_plain
from .launch import Launch, grid_of

if TYPE_CHECKING:
    from ..program import Program

_MOST_COMBINATIONS = 256


@fact_type
@dataclass(eq=False)
class Variant:
    """One entry of a launch table."""

    name: Annotated[str, "Its key."]
    node: Annotated[Span, "Where it is written."]
    own: Table
    spec: dict[str, Any]
    module_names: dict[str, Any]
    base: Annotated[Variant | None, "The entry that it inherits from, explicitly or by default."] = None
    broken: Annotated[str | None, "`unknown` or `circular`, if its base is."] = None
    inherited: dict[str, Variant] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name

    def raw(self, key: str | None) -> Any:
        source = self.inherited.get(key or "")
        return source.own[key] if source else None

    @fact
    def keys(self) -> list[str]:
        """The keys that it sets itself."""
        return [str(key) for key in self.own]

    @fact_method
    def get(self, key: str, default: Any = None) -> Any:
        """A value, its own or inherited. A function stands as its name."""
        return _for_rules(self.raw(key)) if key in self.inherited else default

    @fact_method
    def source(self, key: str) -> Variant | None:
        """The entry that sets a key: itself, or one that it inherits from."""
        return self.inherited.get(key)

    @fact_method
    def repeats(self, key: str) -> bool:
        """Whether its value under a key is the one that its base has."""
        return self.base is not None and bool(self.raw(key) == self.base.raw(key))

    @fact
    def lineage(self) -> list[Variant]:
        """Itself, and the entries that it inherits from by naming them, nearest first."""
        chain = [self]
        while chain[-1].base and chain[-1].base not in chain and self.spec.get("base") in chain[-1].own:
            chain.append(chain[-1].base)
        return chain

    @fact
    def program(self) -> str | None:
        """The name of the program that it launches."""
        found = self.raw(self.spec.get("program"))
        if isinstance(found, Closure):
            return getattr(found.tree, "name", None)
        name = found.label if isinstance(found, Opaque) else found
        return name.rpartition(".")[2] if isinstance(name, str) else None


def _for_rules(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _for_rules(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_rules(item) for item in value]
    if isinstance(value, Closure):
        return getattr(value.tree, "name", "lambda")
    return value if is_plain(value) else Unknown(f"`{getattr(value, 'label', value)}` cannot be worked out from source")


def table_specs(file: File) -> list[dict[str, Any]]:
    specs: list[dict[str, Any]] = file.target.pack.tables.get("launches", {}).get("tables", [])
    return [spec for spec in specs if spec.get("file") == file.name]


@function
def variants(file: File | None) -> list[Variant]:
    """The entries of a file's launch table, with inheritance applied."""
    return file.derived(_read_variants) if file else []


def _read_variants(file: File) -> list[Variant]:
    scope = host_of(file.target).module_scope(file)
    found: list[Variant] = []
    for spec in table_specs(file):
        entries = scope.names.get(spec.get("entries", ""))
        if isinstance(entries, Table):
            found += _linked(entries, spec, scope.names, file)
        elif entries is not None:
            raise UndecidedError(f"`{spec['entries']}` in {file.path} cannot be worked out from source")
        elif own := Table(
            {key: scope.names[key] for role in ("types", "values", "grid") if (key := spec.get(role)) in scope.names}
        ):
            if "entries" in spec and spec.get("program") in scope.names:
                own[spec["program"]] = scope.names[spec["program"]]
            if "entries" not in spec or spec.get("program") in own:
                site = scope.module.bindings(scope.module.tree).get(next(iter(own)), [])
                node = node_for(scope.module, site[0].site) if site else Span(file, 0, 0)
                found.append(Variant("", node, own, spec, scope.names))
                found[-1].inherited = dict.fromkeys(own, found[-1])
    return found


def _linked(entries: Table, spec: dict[str, Any], names: dict[str, Any], file: File) -> list[Variant]:
    by_name = {}
    for name, own in entries.items():
        if not isinstance(own, Table):
            raise UndecidedError(f"the entry `{name}` in {file.path} cannot be worked out from source")
        site: tuple[Any, ast.AST] | None = entries.sites.get(name)
        by_name[name] = Variant(str(name), node_for(*site) if site else Span(file, 0, 0), own, spec, names)
    for name, variant in by_name.items():
        base = variant.own.get(spec.get("base"), spec.get("default") if name != spec.get("default") else None)
        variant.base = by_name.get(base) if isinstance(base, str) else None
        variant.broken = "unknown" if spec.get("base") in variant.own and variant.base is None else None
    for variant in by_name.values():
        chain = [variant]
        while chain[-1].base and chain[-1].base not in chain:
            chain.append(chain[-1].base)
        variant.broken = "circular" if chain[-1].base is variant else variant.broken
        variant.inherited = {
            key: each for each in reversed(chain) for key in each.own if key != spec.get("base") or each is variant
        }
    return list(by_name.values())


def table_launches(variant: Variant, program: Program) -> Iterator[Launch]:
    """One for each combination of the variant's choices."""
    spec = variant.spec
    choices = {name: _choices(listed) for name, listed in _record(variant.raw(spec.get("choices"))).items()}
    values = _record(variant.raw(spec.get("values")))
    types = _record(variant.raw(spec.get("types")) or variant.module_names.get(spec.get("types", "")))
    constants = variant.raw(spec.get("constants"))
    origin = variant.node.file.name + (f" variant `{variant.name}`" if variant.name else "")
    for combination in islice(product(*choices.values()), _MOST_COMBINATIONS):
        launch = Launch(program.dialect, origin, variant.node, variant, grid_of(variant.raw(spec.get("grid"))))
        launch.constants = [*map(str, constants if isinstance(constants, list | tuple) else ()), *values]
        for name, value in (values | dict(zip(choices, combination, strict=True))).items():
            launch.set(name, value)
        launch.types |= {
            name: s for name, text in types.items() if str(text).startswith("*") and (s := program.dialect.scalar(text))
        }
        yield launch


def _record(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def _choices(listed: Any) -> list[Any]:
    """A choice is a value, or a pair of a label and a value."""
    items = listed if isinstance(listed, list | tuple) else [listed]
    return [
        each[1] if isinstance(each, tuple) and len(each) == 2 and isinstance(each[0], str) else each for each in items
    ]
