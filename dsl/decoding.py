"""Turns files, however they were saved, into text with `\\n` line ends."""

from __future__ import annotations

import codecs
import os
import re
import stat
from pathlib import Path

from . import limits
from .confinement import is_inside
from .errors import Place, RulecheckError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_LINE = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


class UnreadableError(RulecheckError):
    """A file could not be read as text."""

    def __init__(self, path: object, cause: str) -> None:
        super().__init__(f"cannot read {path}: {cause}")
        self.args = (str(path), cause)
        self.cause = cause


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(path, "it is not a regular file")
        if status.st_size > limits.FILE_BYTES:
            raise UnreadableError(path, f"it is larger than the limit of {limits.FILE_BYTES >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        cause = "it is a broken symbolic link" if os.path.islink(path) and not os.path.exists(path) else error.strerror
        raise UnreadableError(path, cause or str(error)) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def decode(raw: bytes, path: object) -> str:
    encoding = _declared_encoding(raw)
    try:
        text = raw.decode(encoding or "utf-8")
    except LookupError:
        raise UnreadableError(path, f"its coding line names `{encoding}`, which is not a text encoding") from None
    except UnicodeError:
        if encoding:
            raise UnreadableError(path, f"it declares the encoding {encoding}, but is not valid in it") from None
        try:
            text = raw.decode("cp1252")
        except UnicodeError:
            text = raw.decode("latin-1")
    if "\0" in text:
        raise UnreadableError(path, "it holds NUL bytes, so it is not text")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _declared_encoding(raw: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    head = raw[:64]
    # UTF-16 with no mark: in ASCII text, every other byte is zero.
    if head[1::2].count(0) > len(head) // 3 and 0 not in head[0::2]:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) // 3 and 0 not in head[1::2]:
        return "utf-16-be"
    declared = _CODING_LINE.match(raw[:400])
    return declared[1].decode("ascii") if declared else None


def require_inside(path: Path, folder: Path, place: Place) -> None:
    if not is_inside(path, folder):
        raise RulecheckError(f"{path} leads outside the pack, and a pack may read only its own files", place)
