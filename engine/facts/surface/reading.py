"""A surface read from a library's own files. Only the files that may answer a question are parsed."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, TypeVar

from rulecheck.dsl.decoding import UnreadableError, decode, decode_python

from ..cpp.declarations import may_declare_type
from .headers import Entries, read_header
from .modules import Record, read_module
from .table import ITSELF, Group, Part, Snapshot
from .trees import Layout, Tree

T = TypeVar("T")
_HEADER = re.compile(r"(.*\.(?:h|hh|hpp|cuh|inc|inl|def))(?:\.in)?")
# Where several files give one module, the one with the later suffix here is read.
_MODULE_SUFFIXES = (".so", ".pyd", ".pyi.in", ".pyi", ".py")
_MODULE = re.compile(r"([\w/]+)(?:\.[\w-]+(?=\.so|\.pyd))?(\.so|\.pyd|\.pyi\.in|\.pyi|\.py)")
_SCHEMA = re.compile(r"^- func:[ \t]*(\w+)(?:\.(\w+))?(\(.*\S)", re.M)


class Reading:
    def __init__(self, tree: Tree, layout: Layout, parsed: dict[tuple[str, bytes], Any] | None = None) -> None:
        """Readings that share `parsed` parse a file once, however many of them hold it."""
        self.tree, self.layout = tree, layout
        self._parsed = {} if parsed is None else parsed
        self._groups: dict[tuple[Part, str], Group] = {}

    @cached_property
    def version(self) -> str | None:
        for name in filter(self.tree.has, self.layout.version_files):
            if found := re.search(r"\d+\.\d+[\w.+]*", decode(self.tree.read(name), name)):
                return found[0]
        return None

    @cached_property
    def _built_headers(self) -> dict[str, str]:
        return self._headers_in([self.layout.include_folder])

    @cached_property
    def headers(self) -> dict[str, str]:
        """The file of each header, by the name that includes it."""
        return self._built_headers or self._headers_in(self.layout.checkout_include_folders)

    def _headers_in(self, roots: Iterable[str]) -> dict[str, str]:
        return {
            found[1]: file
            for root in roots
            for prefix in ["" if root in ("", ".") else f"{root}/"]
            for folder in self.layout.header_folders
            for file in self.tree.below(prefix + folder)
            if (found := _HEADER.fullmatch(file.removeprefix(prefix)))
        }

    @cached_property
    def modules(self) -> dict[str, str | None]:
        """The file of each module. A folder with no `__init__` has none."""
        files = [_MODULE.fullmatch(file) for package in self.layout.packages for file in self.tree.below(package)]
        found: dict[str, str | None] = {}
        for file in sorted(filter(None, files), key=lambda each: _MODULE_SUFFIXES.index(each[2])):
            path = file[1].removesuffix("/__init__").split("/")
            # A shared library that is not a module has no tag for the interpreter in its name.
            if file[0] != f"{file[1]}.so" or not path[-1].startswith("lib"):
                found[".".join(path)] = file[0]
                for length in range(1, len(path)):
                    found.setdefault(".".join(path[:length]), None)
        return found

    def may_generate(self, path: str) -> bool:
        """Whether a build would make the header or module, which a checkout then lacks."""
        return not self._built_headers and any(fnmatchcase(path, glob) for glob in self.layout.generated)

    def group(self, part: Part, name: str) -> Group:
        if (part, name) not in self._groups:
            self._groups[part, name] = self._group(part, name)
        return self._groups[part, name]

    def _group(self, part: Part, name: str) -> Group:
        if part == "modules":
            return self._module(name) if name in self.modules else {}
        if part == "operators":
            return self._operators.get(name, {})
        if part == "headers":
            inside = (header for header in self.headers if header.rpartition("/")[0] == name)
            return self._collected(part, inside).get(name, {})
        word = name.encode()
        opening = re.compile(rb"define\s+%s\b" % re.escape(word) if part == "macros" else re.escape(word) + rb"\s*\(")
        likely = (
            header
            for header, source in self._sources.items()
            if word in source and (may_declare_type(source, name) if part == "types" else opening.search(source))
        )
        return self._collected(part, likely).get(name, {})

    def holders(self, part: Part, key: str) -> list[str]:
        """The groups that may have a key."""
        if part == "headers":
            return [header.rpartition("/")[0] for header in self.headers if header.endswith(f"/{key}")]
        if key == "deprecated" and part != "modules":
            marked = (header for header, source in self._sources.items() if b"deprecated" in source.lower())
            found = self._collected(part, marked)
            return [name for name, group in found.items() if any(key in details for details in group.values())]
        return [module for module, source in self._python_sources.items() if key.encode() in source]

    def groups(self, part: Part) -> Iterable[str]:
        return self.modules if part == "modules" else self.snapshot(part)

    def snapshot(self, part: Part) -> Snapshot:
        if part == "modules":
            return {name: self._module(name) for name in self.modules}
        return self._operators if part == "operators" else self._collected(part, self.headers)

    def _once(self, name: str, source: bytes, parse: Callable[[], T]) -> T:
        key = (name, hashlib.sha256(source).digest())
        if key not in self._parsed:
            self._parsed[key] = parse()
        found: T = self._parsed[key]
        return found

    @cached_property
    def _sources(self) -> dict[str, bytes]:
        unread = re.compile("|".join(map(re.escape, self.layout.unread_headers)) or "(?!)")
        return {
            header: decode(self.tree.read(file), file).encode()
            for header, file in self.headers.items()
            if not unread.match(header)
        }

    @cached_property
    def _python_sources(self) -> dict[str, bytes]:
        return {name: self.tree.read(file) for name, file in self.modules.items() if file and file.endswith(".py")}

    def _entries(self, header: str, part: Part) -> Entries:
        source = self._sources.get(header, b"")
        if not source or (part == "headers" and b"eprecat" not in source and b"EPRECAT" not in source):
            folder, _, name = header.rpartition("/")
            return {"headers": [(folder, name, {})]}
        return self._once(header, source, lambda: read_header(source, header))

    def _collected(self, part: Part, headers: Iterable[str]) -> Snapshot:
        found: Snapshot = {}
        for header in sorted(headers):
            for name, key, details in self._entries(header, part).get(part, ()):
                group = found.setdefault(name, {})
                # Specialisations, and the branches of a conditional, define one type several times.
                while part == "types" and group.get(key, details) != details:
                    key += "'"
                if key not in group or "deprecated" in group[key]:
                    group[key] = details
        return found

    def _module(self, name: str) -> Record:
        file = self.modules[name]
        if file is None:
            return {ITSELF: {}}
        if not file.endswith((".py", ".pyi")):
            return {ITSELF: {"dynamic": "is compiled", "compiled": True}}
        try:
            source = self.tree.read(file)
            text = decode_python(source, file)
        except UnreadableError as error:
            return {ITSELF: {"dynamic": f"could not be read: {error.cause}"}}
        return self._once(file, source, lambda: read_module(text, name, "/__init__." in file, file.endswith(".pyi")))

    @cached_property
    def _operators(self) -> Snapshot:
        found: Snapshot = {}
        for file in filter(self.tree.has, self.layout.operator_files):
            text = decode(self.tree.read(file), file)
            for name, overload, schema in _SCHEMA.findall(text):
                found.setdefault(name, {})[overload] = {"schema": schema}
            # A schema may ask for overloads that the build generates.
            generated = re.findall(r"^[ \t]+autogen:(.*)", text, re.M)
            for name, overload in re.findall(r"(\w+)(?:\.(\w+))?", ",".join(generated)):
                found.setdefault(name, {}).setdefault(overload, {})
        return found
