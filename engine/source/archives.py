"""Unpacks wheels and source distributions, inside limits on size and on paths."""

from __future__ import annotations

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.errors import RulecheckError


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def unpack(archive: Path, folder: Path) -> None:
    """Links are left out. A file too large to be read keeps its name and size, but not its contents."""
    declared = written = 0
    try:
        for count, member in enumerate(_members(archive), 1):
            parts = PurePosixPath(member.name.replace("\\", "/")).parts
            if not parts or parts[0].startswith("/") or ".." in parts or ":" in parts[0]:
                raise RulecheckError(f"{archive} holds the path `{member.name}`, which leaves its folder")
            declared += member.size
            written += member.size if member.size <= limits.FILE_BYTES else 0
            if count > limits.ARCHIVE_FILES or written > limits.ARCHIVE_BYTES or declared > 16 * limits.ARCHIVE_BYTES:
                limit = f"{limits.ARCHIVE_FILES:,} files or {limits.ARCHIVE_BYTES >> 20:,} MiB"
                raise RulecheckError(f"{archive} unpacks to more than the limit of {limit}")
            path = folder.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as output:
                if member.size > limits.FILE_BYTES:
                    output.truncate(limits.FILE_BYTES + 1)
                elif stream := member.open():
                    output.write(stream.read(member.size))
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise RulecheckError(f"cannot unpack {archive}: {str(error).splitlines()[0]}") from None


def _members(archive: Path) -> Iterator[Member]:
    if archive.suffix.lower() in (".whl", ".zip"):
        with zipfile.ZipFile(archive) as zipped:
            files = (info for info in zipped.infolist() if not info.is_dir())
            yield from (Member(info.filename, info.file_size, partial(zipped.open, info)) for info in files)
    else:
        with tarfile.open(archive) as tarred:
            yield from (Member(i.name, i.size, partial(tarred.extractfile, i)) for i in tarred if i.isfile())
