"""Moves a copy from its old state to its new one, so that no failure or signal leaves it in between."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_STOPPING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def scratch_beside(copy: Path) -> Iterator[Path]:
    """A folder on the copy's file system, from which a relative `extend` leads to the same place.
    A signal to stop waits until the folder is gone."""
    real = Path(os.path.realpath(copy))
    with _signals_held(), ExitStack() as undo:
        _make_folders(real.parent, undo)
        with tempfile.TemporaryDirectory(prefix=f".{real.name}-", dir=real.parent) as scratch:
            yield Path(scratch)
        undo.pop_all()


@contextmanager
def _signals_held() -> Iterator[None]:
    received: list[int] = []
    # Only the main thread may handle signals.
    held = _STOPPING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    handlers = {number: signal.signal(number, lambda number, frame: received.append(number)) for number in held}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in received:
            signal.raise_signal(each)


def replace_files(copy: Path, draft: Path, removed: list[str], written: dict[str, bytes]) -> None:
    """Makes the changes that `draft` already has. The folder itself stays, since a shell may be in it.

    Where the system allows, the draft stands in for the folder meanwhile, so that even SIGKILL finds a whole copy.
    """
    real = Path(os.path.realpath(copy))
    # A kill would strand a repository under the scratch folder's name.
    stands_in = real.exists() and not any(real.rglob(".git")) and _exchange(real, draft)
    try:
        _apply(draft if stands_in else real, draft, removed, written)
    finally:
        if stands_in:
            _exchange(real, draft)


def _exchange(one: Path, other: Path) -> bool:
    """Swaps two folders in one step. False where the system or the file system cannot."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return rename is not None and rename(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE) == 0


def _apply(folder: Path, scratch: Path, removed: list[str], written: dict[str, bytes]) -> None:
    """Renames alone, each undone if a later one fails."""
    with tempfile.TemporaryDirectory(dir=scratch) as staging, ExitStack() as undo:
        new, old = Path(staging, "new"), Path(staging, "old")
        write_files(new, written)
        old.mkdir()
        for number, name in enumerate((*removed, *written)):
            if os.path.lexists(folder / name) and not (folder / name).is_dir():
                _move(folder / name, old / str(number), undo)
            if name in written:
                _make_folders((folder / name).parent, undo)
                _move(new / name, folder / name, undo)
            else:
                remove_files(folder, [name])
        undo.pop_all()


def remove_files(folder: Path, names: list[str]) -> None:
    """The files, and the folders that they leave empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):
                (folder / parent).rmdir()


def write_files(folder: Path, contents: dict[str, bytes]) -> None:
    for name, content in contents.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # A link is replaced, not written through.
        path.write_bytes(content)


def _move(old: Path, new: Path, undo: ExitStack) -> None:
    old.replace(new)
    undo.callback(new.replace, old)
    undo.callback(old.parent.mkdir, parents=True, exist_ok=True)


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.exists():
            each.mkdir()
            undo.callback(each.rmdir)
