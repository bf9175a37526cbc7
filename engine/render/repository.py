"""Finds the real file, from the repository's root, on which a code host can show a finding."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path

from rulecheck.dsl.confinement import checkout_of

from ..report import Report

_FRONT_FILES = ("pyproject.toml", "setup.py", "README.md", "CMakeLists.txt")


class Repository:
    """The repository around one report's target."""

    def __init__(self, report: Report) -> None:
        self.report = report
        here = Path.cwd().resolve()
        target = here if report.fetched else Path(report.target).resolve()
        self.folder = target if target.is_dir() else target.parent
        roots = (checkout_of(here), checkout_of(self.folder), here)
        self.root = next((root for root in roots if root and self.folder.is_relative_to(root)), self.folder)

    def file(self, path: str) -> str | None:
        """A finding's path from the root, or None if it is not a file of this repository."""
        return None if self.report.fetched else self._from_root(path)

    def edited_file(self, path: str | Path) -> str | None:
        """As `file`, for one that need not exist yet."""
        real = Path(os.path.realpath(path))
        return real.relative_to(self.root).as_posix() if real.is_relative_to(self.root) else None

    @cached_property
    def anchor(self) -> str | None:
        """The file that stands for the whole target."""
        own = self.file(self.report.main_file or "") or self._from_root(self.report.target)
        return own or self._front_file(self.folder) or self._front_file(self.root)

    def _from_root(self, path: str | Path) -> str | None:
        return self.edited_file(path) if os.path.isfile(os.path.realpath(path)) else None

    def _front_file(self, top: Path) -> str | None:
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            for name in (*_FRONT_FILES, *sorted(names, key=lambda name: (name.startswith("."), name))):
                if found := self._from_root(Path(folder, name)):
                    return found
        return None
