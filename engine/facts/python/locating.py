"""Which file a module's name stands for."""

from __future__ import annotations

import os
import posixpath
import sys
from collections.abc import Iterator

from ...source.files import File
from ...source.targets import Target


def dotted_path(file: File) -> str:
    return file.relative.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def module_index(target: Target) -> dict[str, File]:
    """Each file under every name that it could be imported by: from any folder that is not itself a package.
    A key that starts with `/` counts from the target's folder."""
    files = [file for file in target.files(None, None, "python") if file.name.endswith(".py")]
    packages = {posixpath.dirname(file.relative) for file in files if file.name == "__init__.py"}
    index: dict[str, File] = {}
    for file in sorted(files, key=lambda file: (file.role != "product", file.relative.count("/"))):
        parts = dotted_path(file).split(".")
        for start in range(len(parts)):
            is_bare_name = start == len(parts) - 1 and start > 0 and file.name != "__init__.py"
            if "/".join(parts[:start]) not in packages and not is_bare_name:
                index.setdefault(".".join(parts[start:]), file)
        index.setdefault(f"/{dotted_path(file)}", file)
    if "" in packages:
        index |= {f"{target.name}.{dotted_path(file)}".removesuffix(".__init__"): file for file in files}
    return index


def level_of(dotted: str) -> int:
    return len(dotted) - len(dotted.lstrip("."))


def absolute(importer: File, dotted: str) -> str:
    """The key in `module_index` for a name that may be relative."""
    if level := level_of(dotted):
        package = importer.relative.split("/")[:-level]
        return "/" + ".".join([*package, *filter(None, [dotted[level:]])])
    return dotted


def in_target(importer: File, dotted: str) -> File | None:
    """The module with exactly this name, among the target's own files."""
    target = importer.target
    index = target.derived(module_index)
    # A small target's files may name each other from the top of a repository that is not at hand.
    package, _, module = dotted.rpartition(".")
    is_beside = target.location.main is not None and package.rpartition(".")[2] == target.name
    return index.get(absolute(importer, dotted)) or (index.get(f"/{module}") if is_beside else None)


def in_repository(importer: File, dotted: str) -> File | None:
    """The module with exactly this name: the nearest one in the repository, or else any of the target's."""
    found = importer.derived(_found_from)
    if dotted not in found:
        level = level_of(dotted)
        parts = list(filter(None, dotted[level:].split(".")))
        here = posixpath.dirname(importer.relative)
        roots = [posixpath.join(here, *[".."] * (level - 1))] if level else _roots(importer, parts[0])
        nearby = (file for root in roots for file in _files_at(importer.target, root, parts))
        file = next(nearby, None) or (None if level else in_target(importer, dotted))
        # A file that is named after the library it imports does not mean itself.
        found[dotted] = None if file is importer and file.name != "__init__.py" else file
    return found[dotted]


def _found_from(importer: File) -> dict[str, File | None]:
    return {}


def _roots(importer: File, top: str) -> list[str]:
    """The folders that may be on the importer's path and hold something named `top`."""
    target = importer.target
    if target.location.only:  # The rest of the folder is other installed packages.
        return []
    found = []
    for root in importer.derived(_folders_above):
        location = os.path.join(target.folder, root)
        if os.path.isdir(os.path.join(location, top)) or os.path.isfile(os.path.join(location, f"{top}.py")):
            # A package is on the path only when its files are run as scripts, as those of a small target are.
            is_inner = root != "." and not root.startswith("..")
            is_package = os.path.isfile(os.path.join(location, "__init__.py"))
            if not (is_package and (is_inner or top in sys.stdlib_module_names)):
                found.append(root)
    return found


def _folders_above(importer: File) -> list[str]:
    target = importer.target
    here = posixpath.dirname(importer.relative)
    below_top = os.path.relpath(os.path.dirname(importer.location) or ".", target.repository)
    depth = 0 if below_top == "." else len(below_top.split(os.sep))
    above = [posixpath.join(here, *[".."] * up) for up in range(depth + 1)]
    return list(dict.fromkeys(map(posixpath.normpath, [here, ".", *above, posixpath.join(above[-1], "src")])))


def _files_at(target: Target, root: str, parts: list[str]) -> Iterator[File]:
    stem = os.path.join(target.folder, root, *parts)
    for path in (os.path.join(stem, "__init__.py"), *([f"{stem}.py"] if parts else [])):
        location = os.path.normpath(path)
        if target.has_file(location) and target.allows(location):
            yield target.open(os.path.relpath(location, target.folder).replace(os.sep, "/"))
