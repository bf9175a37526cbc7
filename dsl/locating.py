"""Where packs lie: built in, by path, or copied into the pack that uses them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from .confinement import builtin_root, may_extend
from .documents import RULE_SUFFIXES
from .errors import Place, RulecheckError, suggestion

# The folder of a pack that holds its own copies of the packs that it uses.
LIBRARIES = "libraries"


def manifests(folder: Path) -> list[Path]:
    return [path for suffix in RULE_SUFFIXES if os.path.isfile(path := folder / f"pack{suffix}")]


def packs_in(parent: Path) -> dict[str, Path]:
    folders = sorted(parent.iterdir()) if os.path.isdir(parent) else []
    return {folder.name: folder for folder in folders if manifests(folder)}


def builtin_libraries() -> dict[str, Path]:
    from rulecheck import rulepacks

    return {name: builtin_root() / name for name in rulepacks.LIBRARIES}


def builtin_packs() -> dict[str, Path]:
    """Those that have rules."""
    return {name: folder for name, folder in packs_in(builtin_root()).items() if name not in builtin_libraries()}


def locate(name: str, relative_to: Path = Path(), place: Place | None = None) -> Path:
    """A bare built-in name means the built-in pack, and anything else is a path. A library's name comes last,
    so that it never hides a user's own pack."""
    builtin, libraries = builtin_packs(), builtin_libraries()
    if name in builtin:
        return builtin[name]
    folder = Path(os.path.normpath(relative_to / (name if "\0" in name else os.path.expanduser(name))))
    if folder in manifests(folder.parent):
        return folder.parent
    if manifests(folder):
        return folder
    if name in libraries:
        return libraries[name]
    if os.path.isdir(folder):
        raise RulecheckError(f"{folder} is not a pack: it has no pack.yaml or pack.toml", place)
    advice = suggestion(name, builtin | libraries)
    raise RulecheckError(f"no pack `{name}`: it is neither built in nor a folder.{advice}", place)


def require_nearby(other: Path, folder: Path, verb: str, place: Place) -> None:
    """The pack in `folder` wants to `extend` or `use` the other."""
    if not may_extend(folder, other) and other.resolve() not in map(Path.resolve, packs_in(builtin_root()).values()):
        noun = "base" if verb == "extend" else "library"
        message = f"cannot {verb} {other}: a {noun} is built in, or lies beside the pack or in its repository"
        raise RulecheckError(f"{message}. `rulecheck vendor` can copy it there.", place)


def library_name(written: str, folder: Path) -> str:
    """A library is known by the name of its folder, which can be told without finding it."""
    path = Path(os.path.abspath(folder / written))
    return (path.parent if path.stem == "pack" and path.suffix in RULE_SUFFIXES else path).name


def copy_of(name: str, holders: Iterable[Path], place: Place) -> Path | None:
    """The first holder's copy of a library."""
    for holder in holders:
        if manifests(copy := holder / LIBRARIES / name):
            require_nearby(copy, holder, "use", place)
            return copy
    return None
