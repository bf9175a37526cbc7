"""The `# expect: fail` comments in a rule's tests."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import NamedTuple

from rulecheck.dsl.errors import RulecheckError

_WORDS = ("fail", "warn", "info", "unknown")
MARK = re.compile(rf"[ \t]*(?:#|//|<!--)[ \t]*expect:[ \t]*({'|'.join(_WORDS)})\b[ \t]*(?:-->)?[ \t]*$", re.I)
# Each comment's first word, the sign after it, and the rest of the line.
_COMMENT = re.compile(r"(?:#|//|<!--|/\*)(?=[ \t]*([a-z]+)[ \t]*([:;=-]?)(.*))", re.I)


class Mark(NamedTuple):
    path: str
    line: int
    severity: str


def unmarked(text: str) -> str:
    return "\n".join(MARK.sub("", line) for line in text.split("\n"))


def marks_in(path: str, text: str) -> set[Mark]:
    """A misspelt mark is an error, since its test would otherwise pass by expecting nothing."""
    for number, line in enumerate(unmarked(text).split("\n"), 1):
        for comment in _COMMENT.finditer(line):
            if _is_meant_as_mark(*map(str.lower, comment.groups())):
                raise RulecheckError(
                    f"{path}:{number}: `{line[comment.start() :].strip()}` is not a mark. "
                    "End the line with `# expect: fail`, or with `warn`, `info` or `unknown` in place of `fail`."
                )
    lines = enumerate(text.split("\n"), 1)
    return {Mark(path, number, found[1].lower()) for number, line in lines if (found := MARK.search(line))}


def _is_meant_as_mark(first: str, sign: str, rest: str) -> bool:
    """Prose, such as `# expects a tensor` or `# expected: 3 rows`, is not."""
    if first in ("expect", "expects") and sign == ":":
        return True
    words = re.findall(r"\w+", rest)
    if not words or not get_close_matches(first, ["expect"], cutoff=0.75):
        return False
    if sign or len(words) == 1:
        return bool(get_close_matches(words[0], [*_WORDS, "error", "pass"], cutoff=0.7))
    return words[0] in _WORDS
