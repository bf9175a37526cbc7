"""Rule files and configuration as they stand in an editor, read in place of what is saved."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType

_drafts: ContextVar[Mapping[str, str]] = ContextVar("drafts", default=MappingProxyType({}))


@contextmanager
def using(texts: Mapping[str, str]) -> Iterator[None]:
    """The texts are by absolute path, and their files need not exist."""
    token = _drafts.set(texts)
    try:
        yield
    finally:
        _drafts.reset(token)


def are_in_use() -> bool:
    return bool(_drafts.get())


def text_of(path: Path) -> str | None:
    return _drafts.get().get(os.path.abspath(path)) if are_in_use() else None


def names_in(folder: Path) -> list[str]:
    return [os.path.basename(path) for path in _drafts.get() if os.path.dirname(path) == os.path.abspath(folder)]
