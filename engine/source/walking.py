"""Lists the files below a folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.confinement import is_inside
from rulecheck.dsl.decoding import UnreadableError, read_bytes

from .patterns import IgnoreFile

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "__pycache__"})
# The `.gitignore` files that bear on a folder, nearest first, each with the path of its own folder.
_Ignores = list[tuple[str, IgnoreFile]]


class Listing(NamedTuple):
    """Paths from the folder, with `/`, in order; and the folders that could not be listed, with the cause."""

    files: list[str]
    problems: dict[str, str]


def walk(root: Path | str, may_follow: Callable[[str], bool] = lambda link: True) -> Listing:
    """Honours `.gitignore` files at or below `root`, skips virtual environments, and enters each real folder once."""
    listing = Listing([], {})
    seen: set[str] = set()
    real_root = os.path.realpath(root)
    pending: list[tuple[str, _Ignores]] = [("", [])]
    links: list[tuple[str, _Ignores]] = []
    # Real folders go first, so that a folder is known by its own name and not by a link's.
    while pending or links:
        prefix, ignores = (pending or links).pop()
        folder = os.path.join(root, prefix)
        real = os.path.realpath(folder)
        if real in seen or real_root.startswith(real.rstrip(os.sep) + os.sep):
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name, reverse=True)
        except OSError as error:
            listing.problems[prefix or "."] = error.strerror or str(error)
            continue
        names = {entry.name for entry in entries}
        if prefix and "pyvenv.cfg" in names:
            continue
        if ".gitignore" in names:
            ignores = [*_ignore_file(prefix, folder, listing), *ignores]
        for entry in entries:
            path = prefix + entry.name
            is_folder = os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()
            if entry.name in _NEVER_SOURCE or _ignored(path, is_folder, ignores):
                continue
            if is_folder and entry.is_symlink() and not may_follow(entry.path):
                # A link to a folder above the root is a loop, and hides nothing that was asked for.
                if not is_inside(root, entry.path):
                    listing.problems[path] = "it is a link that leads outside the target's repository"
            elif is_folder:
                (links if entry.is_symlink() else pending).append((path + "/", ignores))
            else:
                listing.files.append(path)
    listing.files.sort()
    return listing


def _ignore_file(prefix: str, folder: str, listing: Listing) -> _Ignores:
    path = Path(folder, ".gitignore")
    if path.is_symlink():  # git does not follow it either.
        return []
    try:
        return [(prefix, IgnoreFile(read_bytes(path)))]
    except UnreadableError as error:
        listing.problems[prefix + ".gitignore"] = error.cause
        return []


def _ignored(path: str, is_folder: bool, ignores: _Ignores) -> bool:
    for prefix, file in ignores:
        if (decision := file.ignores(path.removeprefix(prefix), is_folder=is_folder)) is not None:
            return decision
    return False
