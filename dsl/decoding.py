"""Turns files, however they were saved, into text with `\\n` line ends."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from . import drafts, limits
from .confinement import is_inside
from .errors import Place, RulecheckError

# Among all the encodings that there are, one accented letter is too little to choose by.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1")
# Binary data and UTF-16 may be valid as UTF-8, but then they hold such bytes.
_CONTROL_BYTES = bytes(byte for byte in range(32) if byte not in b"\t\n\r")


class UnreadableError(RulecheckError):
    """A file could not be read as text."""

    def __init__(self, path: object, cause: str) -> None:
        super().__init__(f"cannot read {path}: {cause}")
        self.args = (str(path), cause)
        self.cause = cause


def read_bytes(path: Path) -> bytes:
    if (draft := drafts.text_of(path)) is not None:
        return draft.encode("utf-8", "replace")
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
    """Any text but Python source."""
    text = _characters(raw, path)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(raw: bytes, path: object) -> str:
    # Nearly every file is UTF-8, and the detector takes as long to start as a kernel takes to review.
    if not any(byte in raw for byte in _CONTROL_BYTES):
        with suppress(UnicodeError):
            raw.decode("utf-8")
            return "utf-8"
    import chardet

    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    if found["encoding"] is None:
        raise UnreadableError(path, "it holds NUL or other control bytes, so it is not text")
    return str(found["encoding"])


def _characters(raw: bytes, path: object) -> str:
    encoding = encoding_of(raw, path)
    try:
        text = raw.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError:
        raise UnreadableError(path, f"it starts as {encoding}, but is not valid in it") from None
    if "\0" in text:
        raise UnreadableError(path, "it holds NUL bytes, so it is not text")
    return text


def decode_python(raw: bytes, path: object) -> str:
    """As Python reads its source: UTF-8, unless a coding line names another encoding."""
    try:
        # It would drop a last line end that is a lone CR.
        text = decode_source(raw + b"\n" if raw.endswith(b"\r") else raw)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(path, f"Python cannot read it: {_fault(error)}. Save it as UTF-8") from None
    if "\0" in text:
        raise UnreadableError(path, "Python cannot read it: it holds NUL bytes. Save it as UTF-8")
    return text


def _fault(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"the byte {error.object[error.start]:#04x} on line {line} is not valid in {error.encoding}"
    # Python's words for a first or second line that is not UTF-8.
    return str(error).replace("invalid or missing encoding declaration", "its encoding is not UTF-8, and not declared")


def require_inside(path: Path, folder: Path, place: Place) -> None:
    if not is_inside(path, folder):
        raise RulecheckError(f"{path} leads outside the pack, and a pack may read only its own files", place)
