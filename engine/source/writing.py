"""Writes where the user points: a file whole or not at all, through any link, or else into a pipe or a device."""

from __future__ import annotations

import contextlib
import os
import stat
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError

_LINKS_IN_A_ROW = 40


def write_atomically(path: Path, text: str | bytes) -> None:
    content = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    try:
        if is_stream(path):
            _pour(path, content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise RulecheckError(f"cannot write {path}: {error.strerror or error}") from None


def is_stream(path: Path) -> bool:
    """Whether it can be neither replaced nor read back."""
    return _descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor(path: Path) -> int | None:
    """The open file of this process that a name such as `/dev/stdout` stands for."""
    for _ in range(_LINKS_IN_A_ROW):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


def _pour(path: Path, content: bytes) -> None:
    # Opening `/dev/stdout` anew would empty the log that the shell appends it to.
    descriptor = _descriptor(path)
    # A reader that has seen enough, such as `head`, does not change the result.
    with contextlib.suppress(BrokenPipeError), open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
        stream.write(content)


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".rulecheck-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as stream:
            _copy_permissions(path, scratch)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _copy_permissions(earlier: Path, scratch: Path) -> None:
    try:
        status = earlier.stat()
    except FileNotFoundError:
        return
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):  # Only root may give a file away.
            os.chown(scratch, status.st_uid, status.st_gid)
    with contextlib.suppress(PermissionError):  # Some file systems have no modes.
        scratch.chmod(stat.S_IMODE(status.st_mode))
