"""Where a pack may reach on disk. Every test follows symbolic links first."""

from __future__ import annotations

import os
import re
from pathlib import Path

# These hold tokens, the URLs of remotes with their passwords, and deleted files.
_VERSION_CONTROL = re.compile(r"(?i)(?:^|[\\/])\.(?:git|hg|svn)(?:[\\/]|$)")


def is_version_control(relative: str) -> bool:
    return _VERSION_CONTROL.search(relative) is not None


def is_inside(path: Path | str, folder: Path | str) -> bool:
    """Whether the path is the folder, or one of its working files."""
    try:
        return not is_version_control(str(Path(os.path.realpath(path)).relative_to(os.path.realpath(folder))))
    except ValueError:
        return False


def checkout_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)


def builtin_root() -> Path:
    """The folder of the packs that ship with rulecheck."""
    from rulecheck import rulepacks

    return Path(rulepacks.__file__).parent


def may_extend(pack: Path, base: Path) -> bool:
    """A base comes with its pack: beside it, inside it, or in the same repository."""
    own, other = Path(os.path.realpath(pack)), Path(os.path.realpath(base))
    neighbourhoods = (own.parent, Path(os.path.realpath(os.path.dirname(os.path.abspath(pack)))))
    return other.parent in neighbourhoods or is_inside(other, checkout_of(own) or own)
