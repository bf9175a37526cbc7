"""Turns fixed text back into the bytes of each file, saved as the file was, and writes them or words a patch."""

from __future__ import annotations

import codecs
import difflib
import io
import os
import re
import tokenize
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.confinement import checkout_of
from rulecheck.dsl.decoding import decode, decode_python, encoding_of, read_bytes
from rulecheck.dsl.errors import RulecheckError

from ..source.languages import language_for
from ..source.writing import write_atomically

# The longer mark of UTF-32 starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class Revision(NamedTuple):
    path: str
    # None for a file that is new.
    before: bytes | None
    after: bytes


def _is_python(path: str) -> bool:
    language = language_for(path)
    return language is not None and language.name == "python"


def text_of(raw: bytes, path: str) -> str:
    return (decode_python if _is_python(path) else decode)(raw, path)


def _changed_meanwhile(path: str) -> RulecheckError:
    return RulecheckError(f"{os.path.relpath(path)} changed while it was being fixed, so nothing was written")


def revision(path: str, original: str | None, text: str, model: str | None = None) -> Revision:
    """`original` is the text that was reviewed. A new file is saved as its `model` is, or else as UTF-8."""
    if original is None:
        return Revision(path, None, _saved_like(read_bytes(Path(model)), text, path) if model else text.encode())
    raw = read_bytes(Path(path))
    if text_of(raw, path) != original:
        raise _changed_meanwhile(path)
    return Revision(path, raw, _saved_like(raw, text, path))


def _saved_like(raw: bytes, text: str, path: str) -> bytes:
    """Lines that stay keep their own ends, and new ones take the commonest."""
    mark = next((mark for mark in _MARKS if raw.startswith(mark)), b"")
    if mark:
        encoding = _MARKS[mark]
    else:
        encoding = tokenize.detect_encoding(io.BytesIO(raw).readline)[0] if _is_python(path) else encoding_of(raw, path)
    pieces = re.split(r"(\r\n|\r|\n)", raw.removeprefix(mark).decode(encoding))
    old, old_ends, new = pieces[::2], pieces[1::2], text.split("\n")
    ends = [Counter(old_ends).most_common(1)[0][0] if old_ends else "\n"] * (len(new) - 1)
    if len(set(old_ends)) > 1:
        matcher = difflib.SequenceMatcher(None, old[:-1], new[:-1], autojunk=False)
        for _, start, end, new_start, new_end in matcher.get_opcodes():
            if end - start == new_end - new_start:
                ends[new_start:new_end] = old_ends[start:end]
    try:
        return mark + "".join(line + end for line, end in zip(new, [*ends, ""], strict=True)).encode(encoding)
    except UnicodeEncodeError as error:
        cause = f"a cure needs `{error.object[error.start]}`, which its encoding, {encoding}, lacks"
        raise RulecheckError(f"cannot fix {os.path.relpath(path)}: {cause}. Save it as UTF-8") from None


def write(revisions: Sequence[Revision]) -> None:
    """Writes none, unless all can be written."""
    for path, before, _ in revisions:
        if (read_bytes(Path(path)) if os.path.lexists(path) else None) != before:
            raise _changed_meanwhile(path)
        folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
        if not os.access(folder, os.W_OK) or (before is not None and not os.access(path, os.W_OK)):
            raise RulecheckError(f"{os.path.relpath(path)} cannot be written, so nothing was written")
    for path, _, after in revisions:
        write_atomically(Path(path), after)


def patch(revisions: Sequence[Revision]) -> bytes:
    """Paths start at the current folder; or, if a file lies outside it, at the repository or folder that holds all."""
    paths = [Path(os.path.realpath(each.path)) for each in revisions]
    root = Path.cwd().resolve()
    if not all(path.is_relative_to(root) for path in paths):
        common = Path(os.path.commonpath([path.parent for path in paths]))
        root = checkout_of(common) or common
    names = (path.relative_to(root).as_posix() for path in paths)
    return b"".join(line for name, each in zip(names, revisions, strict=True) for line in _hunks(name, each))


def _hunks(name: str, revised: Revision) -> Iterator[bytes]:
    # A tab tells git where a name with spaces ends.
    label = os.fsencode(name) + b"\t" * (" " in name)
    old, new = (io.BytesIO(raw or b"").readlines() for raw in (revised.before, revised.after))
    source = b"/dev/null" if revised.before is None else b"a/" + label
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, source, b"b/" + label):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
