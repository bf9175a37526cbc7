"""Lists the files below a folder, and matches globs against them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.confinement import is_inside
from rulecheck.dsl.decoding import UnreadableError, read_text
from rulecheck.dsl.errors import EvaluationError

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "__pycache__"})
# In a glob's regular expression: a `*`, and the text up to the next `*` of the same name.
_INNER_STAR = re.compile(r"\[\^/\]\*((?:\\[^/]|\[\^?+\]?+[^\]]*\](?!\*)|[^\\/\[()|$])*+)(?=\[\^/\]\*)")


class Listing(NamedTuple):
    """Paths from the folder, with `/`, in order; and the folders that could not be listed, with the cause."""

    files: list[str]
    problems: dict[str, str]


class Globs:
    """Patterns as in `.gitignore`."""

    def __init__(self, patterns: Iterable[str]) -> None:
        from pathspec import PathSpec

        try:
            compiled: list[Any] = list(PathSpec.from_lines(_pattern_style(), patterns).patterns)
        except (ValueError, re.error) as error:
            raise EvaluationError(f"bad glob: {error}") from None
        # Neighbouring patterns of one kind are searched as one.
        runs = groupby((each for each in reversed(compiled) if each.include is not None), lambda each: each.include)
        self.rules = [(re.compile("|".join(map(_quick_regex, run))), include) for include, run in runs]

    def decide(self, path: str) -> bool | None:
        """Whether the last pattern that speaks of the path includes it."""
        for regex, include in self.rules:
            if regex.search(path):
                return bool(include)
        return None

    def match(self, path: str) -> bool:
        return bool(self.decide(path))


def _quick_regex(glob: Any) -> str:
    """Only the last `*` of a name may backtrack. Otherwise `*a*a*a*a*b` takes time that grows with each star."""
    if glob.pattern.count("**/") > limits.GLOB_DOUBLE_STARS:
        raise EvaluationError(f"bad glob: it has more `**` than the limit of {limits.GLOB_DOUBLE_STARS}")
    return _INNER_STAR.sub(r"(?>[^/]*?\1)", re.sub(r"\(\?P<\w+>", "(?:", glob.regex.pattern))


def _pattern_style() -> str:
    import pathspec

    return "gitwildmatch" if pathspec.__version__.startswith("0.") else "gitignore"


@lru_cache(maxsize=1024)
def globs(patterns: tuple[str, ...]) -> Globs:
    return Globs(patterns)


def walk(root: Path | str, may_follow: Callable[[str], bool] = lambda link: True) -> Listing:
    """Honours `.gitignore` files at or below `root`, skips virtual environments, and enters each real folder once."""
    listing = Listing([], {})
    seen: set[str] = set()
    pending: list[tuple[str, list[tuple[str, Globs]]]] = [("", [])]
    links: list[tuple[str, list[tuple[str, Globs]]]] = []
    # Real folders go first, so that a folder is known by its own name and not by a link's.
    while pending or links:
        prefix, ignores = (pending or links).pop()
        folder = os.path.join(root, prefix)
        real = os.path.realpath(folder)
        if real in seen or os.path.realpath(root).startswith(real.rstrip(os.sep) + os.sep):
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
            if entry.name in _NEVER_SOURCE or _ignored(path + "/" * is_folder, ignores):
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


def _ignore_file(prefix: str, folder: str, listing: Listing) -> list[tuple[str, Globs]]:
    try:
        lines = read_text(Path(folder, ".gitignore")).split("\n")
    except UnreadableError as error:
        listing.problems[prefix + ".gitignore"] = error.cause
        return []
    try:
        return [(prefix, Globs(lines))]
    except EvaluationError:
        return [(prefix, Globs(filter(_is_valid_glob, lines)))]


def _is_valid_glob(line: str) -> bool:
    try:
        Globs([line])
    except EvaluationError:  # git skips such a line too
        return False
    return True


def _ignored(path: str, ignores: list[tuple[str, Globs]]) -> bool:
    for prefix, patterns in ignores:
        if (decision := patterns.decide(path[len(prefix) :])) is not None:
            return decision
    return False
