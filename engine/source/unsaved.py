"""Text that stands in for a file on disk, or for one that is not there yet."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

# By absolute path.
Unsaved = Mapping[str, str]


def with_unsaved(paths: Iterable[str], folder: str, unsaved: Unsaved) -> list[str]:
    """Paths from a folder, with `/`, and those of the files below it that are not on disk yet."""
    prefix = os.path.join(os.path.abspath(folder), "")
    new = [path for path in unsaved if path.startswith(prefix) and not os.path.lexists(path)]
    return sorted({*paths, *(path.removeprefix(prefix).replace(os.sep, "/") for path in new)}) if new else list(paths)
