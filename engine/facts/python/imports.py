"""Follows imports from one Python file of a target to another."""

from __future__ import annotations

import ast
import os
import posixpath

from ...source.files import File
from .module import Function, Module, module_of


def imported_file(importer: File, dotted: str) -> tuple[File, list[str]] | None:
    """The file of the repository that a dotted name leads into, and the parts of the name that are left."""
    target = importer.target
    level = len(dotted) - len(dotted.lstrip("."))
    parts = dotted[level:].split(".")
    here = posixpath.dirname(importer.relative)
    if level:
        bases = [posixpath.join(here, *[".."] * (level - 1))]
    else:
        depth = len(os.path.relpath(os.path.dirname(importer.location) or ".", target.repository).split(os.sep))
        bases = [here, ".", *(posixpath.join(here, *[".."] * up) for up in range(1, depth + 1))]
    for length in range(len(parts), 0, -1):
        for base in bases:
            for suffix in (".py", "/__init__.py"):
                relative = posixpath.normpath(posixpath.join(base, *parts[:length]) + suffix)
                location = os.path.join(target.folder, relative)
                if target.has_file(location) and target.allows(location):
                    own = os.path.relpath(location, target.folder).replace(os.sep, "/")
                    return target.open(own), parts[length:]
    return None


def sibling_definition(module: Module, node: ast.expr) -> tuple[Module, Function | ast.expr] | None:
    """The function, or the assigned expression, that an imported name stands for in a file of the repository."""
    dotted = module.dotted(node)
    namespace = module.file.target.pack.tables.get("dialect", {}).get("namespace", "")
    if dotted is None or dotted.partition(".")[0] == namespace.partition(".")[0] != "":
        return None
    found = imported_file(module.file, dotted)
    if found is None or len(found[1]) != 1:
        return None
    other = module_of(found[0])
    for binding in other.bindings(other.tree).get(found[1][0], [])[-1:]:
        if definition := binding.site if isinstance(binding.site, Function) else binding.value:
            return other, definition
    return None
