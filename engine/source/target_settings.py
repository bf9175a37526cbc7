"""The part of the user's choices that a target, and the facts about it, can see."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .patterns import globs
from .unsaved import Unsaved
from .walking import Listing


class Assumption(NamedTuple):
    value: str
    origin: str


@dataclass
class TargetSettings:
    parameters: dict[str, Any]
    assumptions: dict[str, Assumption] = field(default_factory=dict)
    # Paths that the user, and not the pack, gave as parameters. Rules may read under them.
    named_paths: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()
    exclude_from: str = "."
    # Folders outside the targets, listed once for the whole run.
    listings: dict[str, Listing] = field(default_factory=dict)
    # Read in place of the files on disk, which need not exist.
    unsaved: Unsaved = field(default_factory=dict)

    def excludes(self, path: str, suffix: str = "") -> bool:
        if not self.exclude:
            return False
        return globs(self.exclude).match(os.path.relpath(path, self.exclude_from).replace(os.sep, "/") + suffix)
