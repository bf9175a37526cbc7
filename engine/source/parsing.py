"""Parses with tree-sitter, inside limits that keep it from crashing or hanging."""

from __future__ import annotations

import re
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from rulecheck.dsl import limits

from .languages import grammar

if TYPE_CHECKING:
    import tree_sitter

_CHUNK = 16384
_WORST_BYTES_PER_BYTE = 300
_COMMENT_RUN = re.compile(rb"^(?:[ \t]*+#.*+\n\s*+)++", re.MULTILINE)


class UnparsableError(Exception):
    """The source passes a limit."""


def require_parsable(source: bytes) -> None:
    if len(source) > limits.LINE_BYTES and max(map(len, source.split(b"\n"))) > limits.LINE_BYTES:
        raise UnparsableError(f"it has a line longer than the limit of {limits.LINE_BYTES >> 10} KiB")
    # Each level is indented further than the last, so deep nesting needs many different deep indents.
    half = limits.INDENT_LEVELS // 2
    if len(set(re.findall(rb"\n([ \t]{%d,})" % half, source))) > half:
        raise UnparsableError(f"it is indented deeper than the limit of {limits.INDENT_LEVELS} levels")


def require_parsable_python(source: bytes) -> None:
    require_parsable(source)
    if len(source) > limits.PYTHON_BYTES:
        raise UnparsableError(f"it is larger than the limit of {limits.PYTHON_BYTES >> 20} MiB for Python")
    # The grammar reads to the end of a run of comments once for each of its lines.
    runs = _COMMENT_RUN.findall(source) if source.count(b"#") > limits.COMMENT_LINES else []
    if any(run.count(b"\n") > limits.COMMENT_LINES for run in runs):
        raise UnparsableError(f"it has more comment lines in a row than the limit of {limits.COMMENT_LINES:,}")


def _require_memory(source: bytes) -> None:
    """tree-sitter crashes when an allocation fails, so under a cap on memory its worst case must fit."""
    if sys.platform == "linux" and len(source) > _CHUNK:
        import resource

        caps = [resource.getrlimit(each)[0] for each in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        if caps := [cap for cap in caps if cap != resource.RLIM_INFINITY]:
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            if used + _WORST_BYTES_PER_BYTE * len(source) > min(caps):
                raise UnparsableError(f"parsing it may need more than this process's {min(caps) >> 20:,} MiB of memory")


def parse(source: bytes, language: str) -> tree_sitter.Tree:
    import tree_sitter

    (require_parsable_python if language == "python" else require_parsable)(source)
    _require_memory(source)
    deadline = time.monotonic() + limits.PARSE_SECONDS
    late = False

    def read(offset: int, _point: object) -> bytes:
        nonlocal late
        late = late or time.monotonic() > deadline
        return b"" if late else source[offset : offset + _CHUNK]

    # A new parser each time: one that was cut short would resume its old file.
    tree = tree_sitter.Parser(grammar(language)).parse(read)
    if late:
        raise UnparsableError(f"parsing it passed the limit of {limits.PARSE_SECONDS:g} s")
    return tree
