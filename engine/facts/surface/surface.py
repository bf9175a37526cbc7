"""The facts of a surface: whether a header, a name or an operator is there, and what became of it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Protocol

from rulecheck.dsl import limits
from rulecheck.dsl.decoding import require_inside
from rulecheck.dsl.errors import EvaluationError, Place
from rulecheck.dsl.values import Unknown
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from .table import ITSELF, Group, Part, StoredPart, path_of
from .trees import Layout, open_tree

if TYPE_CHECKING:
    from ...evaluate.review import Review


class Contents(Protocol):
    def group(self, part: Part, name: str) -> Group: ...

    def holders(self, part: Part, key: str) -> list[str]: ...

    def groups(self, part: Part) -> Iterable[str]: ...

    def may_generate(self, path: str) -> bool: ...


class Found(NamedTuple):
    """What one surface says of a name. With no details and no doubt, it is absent."""

    name: str
    details: dict[str, Any] | None = None
    doubt: str | None = None


@fact_type
class SurfaceEntry:
    """Something that was looked for in a surface."""

    name: Annotated[
        str, "What was looked for. Of a dotted name, only as much as was found, or the first part that was not."
    ]

    def __init__(
        self, surface: Surface, find: Callable[[Surface], Found], elsewhere: Callable[[str], list[str]] | None = None
    ) -> None:
        self.surface, self.find, self._elsewhere = surface, find, elsewhere
        self.found = find(surface)
        self.name = self.found.name

    def __str__(self) -> str:
        return self.name

    @fact
    def exists(self) -> bool | Unknown:
        """Unknown where it is not declared, but a compiled or dynamic module, or a build, may make it."""
        return Unknown(self.found.doubt) if self.found.doubt else self.found.details is not None

    @fact
    def deprecation(self) -> str | None:
        """The text of its mark of deprecation, or `deprecated` for a mark with none."""
        return (self.found.details or {}).get("deprecated")

    @fact
    def header(self) -> str | None:
        """The header that declares a C++ name."""
        return (self.found.details or {}).get("header")

    @fact
    def schema(self) -> str | None:
        """An operator's arguments and results."""
        return (self.found.details or {}).get("schema")

    @fact
    def releases(self) -> list[str]:
        """The releases of the table that declare it, oldest first. Later ones than the surface's are among them."""
        return [each.version or "" for each in self.surface.releases if self.find(each).details is not None]

    @fact
    def elsewhere(self) -> list[str]:
        """The headers, Python definitions, C++ names or overloads of this surface whose last part is spelt the same."""
        return [each for each in self._elsewhere(self.name) if each != self.name] if self._elsewhere else []


@fact_type
class Surface:
    """What one release or copy of a library offers: its headers, C++ names, Python names and operators."""

    version: Annotated[str | None, "The release, or the version that the copy states."]

    def __init__(self, contents: Contents, layout: Layout, version: str | None, table: Path | None) -> None:
        self.contents, self.layout, self.version, self.table = contents, layout, version, table

    def __str__(self) -> str:
        return f"{self.layout.name} {self.version or ''}".strip()

    @property
    def releases(self) -> list[Surface]:
        table = self.table
        return [_stored(table, each, self.layout) for each in _part(table, "types").releases] if table else []

    @fact_method
    def header(self, path: str) -> SurfaceEntry | None:
        """A header, as an `#include` spells it. None if it is outside the layout's `header_folders`."""
        folder, _, name = path.rpartition("/")

        def find(surface: Surface) -> Found:
            folders = [folder, *(f"{inner}/{folder}" for inner in self.layout.inner_include_folders)]
            groups = (surface.contents.group("headers", each) for each in folders)
            return surface._or_generated(Found(path, next((each[name] for each in groups if name in each), None)), path)

        def elsewhere(_: str) -> list[str]:
            holders = self.contents.holders("headers", name)
            return [f"{each}/{name}" for each in holders if name in self.contents.group("headers", each)]

        return SurfaceEntry(self, find, elsewhere) if path.partition("/")[0] in self.layout.header_folders else None

    @fact_method
    def cpp_name(self, name: str) -> SurfaceEntry:
        """A macro, a function of a namespace, or a type. The name may have some or all of its qualifiers."""
        wanted = self.path_in(name.removeprefix("::").split("::"))
        last = name.rpartition("::")[2]

        def declared(surface: Surface) -> Group:
            return {**surface.contents.group("functions", last), **surface.contents.group("types", last)}

        def find(surface: Surface) -> Found:
            matches = list(surface.contents.group("macros", name).values()) or [
                details
                for key, details in declared(surface).items()
                if self.path_in(key.rstrip("'").split("::"))[-len(wanted) :] == wanted
            ]
            if matches:
                return Found(name, min(matches, key=lambda details: "deprecated" in details))
            for folder in (each.rstrip("/") for each in self.layout.unread_headers if each.endswith("/")):
                if f"{last}.h" in surface.contents.group("headers", folder):
                    return Found(name, {"header": f"{folder}/{last}.h"})
            return Found(name)

        return SurfaceEntry(self, find, lambda _: sorted({key.rstrip("'") for key in declared(self)}))

    @fact_method
    def operator(self, name: str) -> SurfaceEntry:
        """An operator without its namespace: `add.Tensor`, `relu` or `relu.default`; `add.*` is any overload."""
        base, _, overload = name.removesuffix(".default").partition(".")

        def find(surface: Surface) -> Found:
            overloads = surface.contents.group("operators", base)
            return Found(name, next(iter(overloads.values()), None) if overload == "*" else overloads.get(overload))

        def overloads(_: str) -> list[str]:
            return [f"{base}.{each}".rstrip(".") for each in self.contents.group("operators", base)]

        return SurfaceEntry(self, find, overloads)

    @fact_method
    def module(self, name: str) -> SurfaceEntry | None:
        """What `import name` needs. None if it is outside the layout's `packages`."""
        return self._python_entry(name, lambda surface: surface.find_module(name))

    @fact_method
    def python_name(self, name: str) -> SurfaceEntry | None:
        """A dotted name, followed through modules and their imports as far as a class, a function or a value. None if
        it is outside the layout's `packages`."""
        return self._python_entry(name, lambda surface: surface._dotted(name))

    def path_in(self, path: Iterable[str]) -> tuple[str, ...]:
        """A C++ path, with one spelling for the namespaces that share their names."""
        names, same = tuple(path), self.layout.same_namespaces
        return (same[0], *names[1:]) if names and names[0] in same else names

    def _python_entry(self, name: str, find: Callable[[Surface], Found]) -> SurfaceEntry | None:
        return SurfaceEntry(self, find, self.definitions) if name.partition(".")[0] in self.layout.packages else None

    def definitions(self, dotted: str) -> list[str]:
        last = dotted.rpartition(".")[2]
        records = {each: self._record(each).get(last) for each in self.contents.holders("modules", last)}
        defined = [
            f"{each}.{last}" for each, details in records.items() if details is not None and "from" not in details
        ]
        return sorted(
            defined
            + [each for each in self.contents.groups("modules") if each.endswith(f".{last}") and self._record(each)]
        )

    def _or_generated(self, found: Found, path: str) -> Found:
        if found.details is None and self.contents.may_generate(path):
            return found._replace(doubt=f"a build of {self.layout.name} may generate `{found.name}`")
        return found

    def _record(self, module: str) -> Group:
        return self.contents.group("modules", module)

    def find_module(self, name: str) -> Found:
        if record := self._record(name):
            return Found(name, record[ITSELF])
        parent = name.rpartition(".")[0]
        if not parent:
            return Found(name)
        above = self.find_module(parent)
        if above.details is None:
            return above
        if above.details.get("compiled"):
            return Found(name, doubt=f"`{parent}` is compiled, and may make modules")
        makers = [name.rsplit(".", count)[0] for count in range(1, name.count(".") + 1)]
        for maker in makers:
            for key in self._record(maker).get(ITSELF, {}).get("registers", ()):
                if key in (name, parent) or (maker == parent and "*" in key and fnmatchcase(name, key)):
                    return Found(name, doubt=f"`{maker}` writes to `sys.modules`")
        return self._or_generated(Found(name), name.replace(".", "/"))

    def _dotted(self, name: str, hops: int = 0) -> Found:
        """Its details have `module` where the name leads to one."""
        module, *attributes = name.split(".")
        found = Found(module, {"module": module})
        for attribute in attributes:
            if found.details is None or "module" not in found.details:
                break
            inside = self.find_attribute(found.details["module"], attribute, hops)
            found = inside._replace(name=f"{found.name}.{attribute}")
        return found

    def find_attribute(self, module: str, name: str, hops: int = 0) -> Found:
        dotted, record = f"{module}.{name}", self._record(module)
        if hops > limits.IMPORT_HOPS:
            return Found(dotted, doubt=f"`{dotted}` is imported beyond the limit of {limits.IMPORT_HOPS} modules")
        bound = self._bound(module, name, ())
        origin = (bound.details or {}).get("from", "")
        submodule = self._record(dotted)
        # Importing a submodule replaces a module of the same name that a star import brought.
        is_replaced = name not in record and bool(self._record(origin))
        if submodule and (bound.details is None or origin == dotted or is_replaced):
            return Found(dotted, {**submodule[ITSELF], "module": dotted})
        if bound.details is not None:
            # A name that hides a submodule, as `from .run import run` does, may mean either.
            if submodule or origin.partition(".")[0] not in self.layout.packages:
                return Found(dotted, {} if submodule else bound.details)
            imported = self._dotted(origin, hops + 1)
            return Found(dotted, (imported.details if imported.name == origin else None) or {})
        if reason := record.get(ITSELF, {}).get("dynamic"):
            return Found(dotted, doubt=f"`{module}` {reason}")
        if any(fnmatchcase(dotted, glob) for glob in self.layout.undeclared_names):
            return Found(dotted, doubt=f"compiled code may add `{name}` to `{module}`")
        if bound.doubt or re.fullmatch(
            r"__(?:name|file|path|doc|dict|spec|loader|package|class|cached|builtins|annotations)__", name
        ):
            return Found(dotted, None if bound.doubt else {}, bound.doubt)
        return self.find_module(dotted)

    def _bound(self, module: str, name: str, importers: tuple[str, ...]) -> Found:
        """A name in a module's own namespace, which takes in those of its star imports."""
        record = self._record(module)
        if name in record:
            return Found(name, record[name])
        doubt = None
        for origin in reversed(record.get(ITSELF, {}).get("stars", ())):
            if origin in importers:
                continue
            itself = self._record(origin).get(ITSELF, {"dynamic": "is not part of the library"})
            exported = itself.get("all", ["*"])
            is_open = "*" in "".join(exported)
            if name in exported:
                return Found(name, {"from": f"{origin}.{name}"})
            if is_open and (not name.startswith("_") or "all" in itself or itself.get("compiled")):
                inner = self._bound(origin, name, (*importers, module))
                if inner.details is not None or self._record(f"{origin}.{name}"):
                    return Found(name, {"from": f"{origin}.{name}"})
                reason = itself.get("dynamic")
                doubt = doubt or inner.doubt or (reason and f"`{module}` imports all of `{origin}`, which {reason}")
        return Found(name, doubt=doubt)


class _StoredRelease(NamedTuple):
    folder: Path
    release: str

    def group(self, part: Part, name: str) -> Group:
        return _stored_group(self, part, name)

    def holders(self, part: Part, key: str) -> list[str]:
        spelt = f'"{key}":'
        return [name for name, line in _part(self.folder, part).lines.items() if spelt in line]

    def groups(self, part: Part) -> Iterable[str]:
        return _part(self.folder, part).lines

    def may_generate(self, path: str) -> bool:
        return False


@cache
def _part(folder: Path, part: Part) -> StoredPart:
    require_inside(path_of(folder, part), folder, Place(str(folder)))
    return StoredPart(path_of(folder, part))


@cache
def _stored_group(stored: _StoredRelease, part: Part, name: str) -> Group:
    return _part(stored.folder, part).group(name, stored.release)


@cache
def _stored(folder: Path, release: str, layout: Layout) -> Surface:
    return Surface(_StoredRelease(folder, release), layout, release, folder)


def _table_folder(context: Review, layout: Layout) -> Path | None:
    if not layout.table:
        return None
    for holder in (*reversed(context.pack.folders), *reversed(context.pack.libraries)):
        if os.path.isdir(holder / layout.table):
            require_inside(holder / layout.table, holder, Place(str(holder)))
            return (holder / layout.table).absolute()
    raise EvaluationError(f"neither the pack nor its libraries have the folder `{layout.table}`")


@function
def stored_surface(context: Review, layout: Any, release: str) -> Surface | None:
    """A release from the layout's `table`, by the first two numbers of a version. None if the table lacks it."""
    described = Layout.of(layout)
    folder = _table_folder(context, described)
    wanted = ".".join(re.findall(r"\d+", release)[:2])
    return _stored(folder, wanted, described) if folder and wanted in _part(folder, "types").releases else None


@function
def read_surface(context: Review, layout: Any, path: str) -> Surface:
    """The library at a path that the user gave: a checkout, a wheel, an installed package or a virtual environment."""
    from .reading import Reading

    context.target.require_allowed(path)
    described = Layout.of(layout)
    opened: dict[tuple[str, Layout], Surface] = context.target.derived(_opened)
    if (path, described) not in opened:
        reading = Reading(open_tree(Path(path), described), described)
        opened[path, described] = Surface(reading, described, reading.version, _table_folder(context, described))
    return opened[path, described]


def _opened(target: object) -> dict[tuple[str, Layout], Surface]:
    return {}
