"""Matches paths against globs and `.gitignore` lines. pathspec reads them, and RE2 runs them in linear time."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from rulecheck.dsl.errors import EvaluationError

if TYPE_CHECKING:
    from pathspec import PathSpec

# Last components that no real path has, since a name cannot hold NUL.
_FILE, _FOLDER, _EITHER = "/\0f", "/\0d", "/\0?"
# git knows these, and pathspec does not.
_NAMED_CLASSES = {
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:blank:]": " \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t\r",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}


class Globs:
    """The patterns of a pack or a configuration. One that matches a folder matches all that is below it."""

    def __init__(self, patterns: Iterable[str]) -> None:
        from pathspec import PathSpec

        lines = list(patterns)
        self._specs, faults = _compiled(partial(PathSpec.from_lines, "gitignore"), lines)
        if faults:
            raise EvaluationError(f"bad glob: {faults[0]}")
        # Most paths hold none of the globs' plain words, and looking for those is far cheaper than matching.
        self._holds_a_word = re.compile("|".join(map(_longest_word, lines))).search

    def match(self, path: str) -> bool:
        if not self._holds_a_word(path):
            return False
        # RE2 takes only valid UTF-8.
        return bool(_last_word(self._specs, os.fsencode(path).decode("utf-8", "replace")))


def _longest_word(glob: str) -> str:
    words: list[str] = re.findall(r"[A-Za-z0-9_.-]+", glob.partition("[")[0])
    return re.escape(max(words, key=len, default=""))


@lru_cache(maxsize=1024)
def globs(patterns: tuple[str, ...]) -> Globs:
    return Globs(patterns)


class IgnoreFile:
    """One `.gitignore`. As in git, it is matched byte for byte, and a malformed line ignores nothing."""

    def __init__(self, content: bytes) -> None:
        from pathspec import GitIgnoreSpec

        lines = content.removeprefix(codecs.BOM_UTF8).decode("latin-1").replace("\r\n", "\n").split("\n")
        self._specs, _ = _compiled(GitIgnoreSpec.from_lines, list(filter(None, map(_for_one_entry, lines))))

    def ignores(self, path: str, *, is_folder: bool) -> bool | None:
        """What the last line about this very entry says. Its folders are the caller's to ask about, from the top."""
        return _last_word(self._specs, os.fsencode(path).decode("latin-1") + (_FOLDER if is_folder else _FILE))


def _for_one_entry(line: str) -> str | None:
    """git matches a line to an entry, and pathspec also to all below it, so that `!dir/` would bring everything back.

    Ending the line and the path with the same mark leaves only the entry itself to match.
    """
    trimmed = line.rstrip(" ")
    if (len(trimmed) - len(trimmed.rstrip("\\"))) % 2:  # The backslash quotes a space.
        trimmed = line[: len(trimmed) + 1]
    negation = "!" if trimmed.startswith("!") else ""
    glob = trimmed.removeprefix(negation).removesuffix("/")
    if not glob or line.startswith("#") or "\0" in line:
        return None
    glob = re.sub(r"\[:\w+:\]", lambda name: _NAMED_CLASSES.get(name[0], name[0]), glob)
    if "/" not in glob:
        glob = f"**/{glob}"
    if glob.endswith("/**"):  # All that is inside the folder, and not the folder.
        glob += "/*"
    return negation + glob + (_FOLDER if trimmed.endswith("/") else _EITHER)


def _compiled(build: Callable[..., PathSpec[Any]], lines: Sequence[str]) -> tuple[list[PathSpec[Any]], list[str]]:
    """The lines as few specs, in order; and what is wrong with those that are left out."""
    import re2

    try:
        return [build(lines, backend="re2")], []
    except (ValueError, re.error, re2.error) as error:
        if len(lines) == 1:
            return [], [f"`{lines[0]}`: {error}"]
    # Either a line is malformed, or there are more than RE2 takes at once.
    middle = len(lines) // 2
    (first, first_faults), (second, second_faults) = _compiled(build, lines[:middle]), _compiled(build, lines[middle:])
    return first + second, first_faults + second_faults


def _last_word(specs: Sequence[PathSpec[Any]], path: str) -> bool | None:
    path = path.replace("\n", "\ufffd")  # pathspec's `**` stops at a newline.
    for spec in reversed(specs):
        if (include := spec.check_file(path).include) is not None:
            return bool(include)
    return None
