"""The files of a pack's folder, and their hashes."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from rulecheck.dsl.decoding import read_bytes
from rulecheck.dsl.errors import RulecheckError

LOCK_NAME = "rulecheck.lock"
LITTER = (".git", "__pycache__", ".DS_Store")


def digest(content: bytes) -> str:
    """The same whichever line ends a checkout gave a text file."""
    if b"\0" not in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def read_source(folder: Path) -> dict[str, bytes]:
    """A link to a place inside the pack is copied as what it leads to. Any other link is an error."""
    root = Path(os.path.realpath(folder))

    def below(directory: Path, holders: tuple[Path, ...]) -> Iterator[tuple[str, bytes]]:
        for path in _entries(directory, root):
            name, real = path.relative_to(root).as_posix(), Path(os.path.realpath(path))
            if not real.is_relative_to(root) or set(real.relative_to(root).parts) & set(LITTER):
                raise RulecheckError(f"cannot vendor {name}: it is a link that leads outside the pack")
            if real in holders:
                raise RulecheckError(f"cannot vendor {name}: it is a link to a folder that holds it")
            yield from below(path, (*holders, real)) if real.is_dir() else [(name, read_bytes(path))]

    return dict(below(root, (root,)))


def hash_copy(folder: Path) -> dict[str, str]:
    """A link is never followed. Vendoring writes none, so each one counts as a local change."""

    def below(directory: Path) -> Iterator[tuple[str, str]]:
        for path in _entries(directory, folder):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                yield name, "link"
            elif path.is_dir():
                yield from below(path)
            else:
                yield name, digest(path.read_bytes()) if path.is_file() else "special"

    return dict(below(folder)) if folder.exists() else {}


def _entries(directory: Path, root: Path) -> list[Path]:
    return [path for path in sorted(directory.iterdir()) if path.name not in LITTER and path != root / LOCK_NAME]
