"""The one follower of imports: from a dotted name, through re-exports and `import *`, to where it is bound."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ...source.files import File
from .locating import level_of

if TYPE_CHECKING:
    from .module import Binding, Module


@dataclass(frozen=True)
class ModuleFile:
    """A module of the repository."""

    file: File


@dataclass(frozen=True)
class Bound:
    """A binding that is no import, and the attributes that are still to be read from it."""

    module: Module
    binding: Binding
    rest: tuple[str, ...]


@dataclass(frozen=True)
class Unfound:
    """A name that no source defines, with the last import that led to it."""

    dotted: str
    module: Module
    site: ast.AST
    # It would be in a package of the repository, so it is compiled, generated or missing.
    is_own: bool = False
    # It is only supposed to come from an `import *`.
    is_supposed: bool = False


End = ModuleFile | Bound | Unfound


def is_supposed(end: End) -> bool:
    return isinstance(end, Unfound) and end.is_supposed


def joined(dotted: str, *names: str) -> str:
    return dotted + ".".join(names) if dotted.endswith(".") else ".".join((dotted, *names))


def starred(binding: Binding) -> str:
    """The module that an `import *` names."""
    prefix = (binding.imported or "").removesuffix("*")
    return prefix.removesuffix(".") if prefix.strip(".") else prefix


def exported(module: Module) -> list[str] | None:
    """The names in `__all__`, if there is one."""
    parts = [each.source for each in module.bindings(module.tree).get("__all__", ()) if each.source]
    texts = [node.value for part in parts for node in ast.walk(part) if isinstance(node, ast.Constant)]
    return [text for text in texts if isinstance(text, str)] if parts else None


class Follower:
    """One search. Each method gives every end that a name may have, latest binding first, and raises
    `UndecidedError` at a file that cannot be read or past the limit of hops."""

    def __init__(self, start: Module, locate: Callable[[File, str], File | None]) -> None:
        self._open = start.of
        self._locate = locate
        self._members: dict[tuple[File, tuple[str, ...]], list[End]] = {}
        self._hops = 0

    def follow(self, module: Module, dotted: str, site: ast.AST) -> list[End]:
        """The ends of a name that `site` imports."""
        dots = "." * level_of(dotted)
        parts = tuple(filter(None, dotted.split(".")))
        if module.is_library(dotted):
            return [Unfound(dotted, module, site)]
        prefixes = [dots + ".".join(parts[:length]) for length in range(len(parts) + 1)]
        files = [self._locate(module.file, prefix) if prefix else None for prefix in prefixes]
        whole, package = files[-1], files[-2] if parts else None
        if whole:
            # A package's attribute hides its submodule of the same name, except from `import a.b`.
            may_hide = package is not module.file and not isinstance(site, ast.Import)
            ends = self.member(package, parts[-1:]) if package and may_hide and package.is_valid() else []
            return [end for end in ends if not is_supposed(end)] or [ModuleFile(whole)]
        found = [(file, parts[length:]) for length, file in enumerate(files) if file]
        ends = self.member(*found[-1]) if found else []
        return ends or [Unfound(dotted, module, site, self._is_own(module, dotted))]

    def _is_own(self, module: Module, dotted: str) -> bool:
        top = dotted.partition(".")[0]
        return not top or (not module.is_library(dotted) and self._locate(module.file, top) is not None)

    def member(self, file: File, names: tuple[str, ...]) -> list[End]:
        """The ends of `names[0]` in a module, with the other names as its attributes."""
        key = (file, names)
        if key not in self._members:
            if self._hops >= limits.IMPORT_HOPS:
                raise UndecidedError(f"`{names[0]}` is imported through more than {limits.IMPORT_HOPS} modules")
            self._members[key] = []  # A cycle of imports adds nothing.
            self._hops += 1
            try:
                self._members[key] = self._member(file, names)
            finally:
                self._hops -= 1
        return self._members[key]

    def _member(self, file: File, names: tuple[str, ...]) -> list[End]:
        module = self._open(file)
        ends: list[End] = []
        for binding in module.alternatives(module.final(module.tree, names[0])):
            if binding.imported:
                ends += self.follow(module, joined(binding.imported, *names[1:]), binding.site)
            else:
                ends.append(Bound(module, binding, names[1:]))
        return list(dict.fromkeys(ends)) or [end for _, found in self.from_stars(module, names) for end in found]

    def from_stars(self, module: Module, names: tuple[str, ...]) -> list[tuple[str, list[End]]]:
        """The `import *` that gives a name, as the dotted name and its ends; or else all those that might."""
        operations = module.file.target.pack.tables.get("operations", {})
        supposed = []
        for star in reversed(module.bindings(module.tree).get("*", [])):
            dotted = joined(starred(star), *names)
            ends: list[End] = []
            if not module.is_library(dotted) and (source := self._locate(module.file, starred(star))):
                listed = exported(self._open(source))
                if listed is not None and names[0] in listed:
                    ends = self.follow(module, dotted, star.site)
                elif listed is None and not names[0].startswith("_"):
                    ends = self.member(source, names)
            else:
                is_listed = module.canonical(dotted) in operations
                if is_listed or not hasattr(builtins, names[0]):
                    ends = [Unfound(dotted, module, star.site, self._is_own(module, dotted), not is_listed)]
            if not all(map(is_supposed, ends)):
                return [(dotted, ends)]
            if ends:
                supposed.append((dotted, ends))
        return supposed
