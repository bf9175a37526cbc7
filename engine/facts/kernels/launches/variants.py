"""Launch tables: module-level dicts of variants, in the shapes that the pack's `launches.tables` describes."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError, Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ....source.files import File
from ....source.nodes import Span
from ...python.module import Module
from ...python.nodes import node_for
from ..host.evaluator import Evaluator
from ..host.modules import host_of
from ..host.objects import Arguments, Closure, HostValue, Opaque, Table, is_plain
from ..host.paths import Findings


@fact_type
@dataclass(eq=False)
class Variant:
    """One entry of a launch table."""

    name: Annotated[str, "Its key."]
    node: Annotated[Span, "Where it is written."]
    own: Table
    spec: dict[str, str]
    module_names: Arguments
    base: Annotated[Variant | None, "The entry that it inherits from, explicitly or by default."] = None
    broken: Annotated[str | None, "`unknown` or `circular`, if its base is."] = None
    inherited: dict[str, Variant] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name

    def raw(self, key: str | None) -> HostValue:
        source = self.inherited.get(key or "")
        return source.own.get(key) if source else None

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
            return None if isinstance(found.tree, ast.Lambda) else found.name
        name = found.label if isinstance(found, Opaque) else found
        return name.rpartition(".")[2] if isinstance(name, str) else None


def _for_rules(value: HostValue) -> Any:
    if isinstance(value, dict):
        return {str(key): _for_rules(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_for_rules(item) for item in value]
    if isinstance(value, Closure):
        return value.name
    return (
        value if is_plain(value) else Unknown(f"`{getattr(value, 'label', value)!s}` cannot be worked out from source")
    )


def table_specs(file: File) -> list[dict[str, str]]:
    specs: list[dict[str, str]] = file.target.pack.tables.get("launches", {}).get("tables", [])
    return [spec for spec in specs if spec.get("file") == file.name]


@function
def variants(file: File | None) -> list[Variant]:
    """The entries of a file's launch table, with inheritance applied."""
    return file.derived(_read_variants) if file else []


def _read_variants(file: File) -> list[Variant]:
    host, findings = host_of(file.target), Findings()
    scope = host.module_scope(file)
    found: list[Variant] = []
    for spec in table_specs(file):
        keys = [
            spec[role] for role in ("entries", "types", "values", "grid", "program") if spec.get(role) in scope.names
        ]

        def read(evaluator: Evaluator, keys: list[str] = keys) -> HostValue:
            return Table((key, evaluator.evaluate(ast.Name(key), scope)) for key in keys)

        for names in host.values_of(scope.module.tree, scope, findings, read):
            assert isinstance(names, Table)
            found += _entries(names.by_name, spec, scope.module)
    return doubted(found, findings.cause)


def _entries(names: Arguments, spec: dict[str, str], module: Module) -> list[Variant]:
    entries = names.get(spec.get("entries", ""))
    if isinstance(entries, Table):
        return _linked(entries, spec, names, module.file)
    if entries is not None:
        raise UndecidedError(f"`{spec['entries']}` in {module.file.path} cannot be worked out from source")
    # With no dict of entries, the module's own names are the only one.
    own = Table((spec[role], names[spec[role]]) for role in ("types", "values", "grid") if spec.get(role) in names)
    if not own or ("entries" in spec and spec.get("program") not in names):
        return []
    if "entries" in spec:
        own[spec["program"]] = names[spec["program"]]
    bindings = module.bindings(module.tree).get(str(next(iter(own))), [])
    variant = Variant("", node_for(module, bindings[0].site) if bindings else Span(module.file, 0, 0), own, spec, names)
    variant.inherited = dict.fromkeys(own.by_name, variant)
    return [variant]


def _linked(entries: Table, spec: dict[str, str], names: Arguments, file: File) -> list[Variant]:
    by_name = {}
    for name, own in entries.items():
        if not isinstance(own, Table):
            raise UndecidedError(f"the entry `{name!s}` in {file.path} cannot be worked out from source")
        site = entries.sites.get(name)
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
            key: each
            for each in reversed(chain)
            for key in each.own.by_name
            if key != spec.get("base") or each is variant
        }
    return list(by_name.values())
