"""Writing to the terminal and to files."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO, TypeVar

from rulecheck.dsl.decoding import UnreadableError, read_text
from rulecheck.dsl.errors import RulecheckError

from ..render.escaping import for_log, printable
from ..source.writing import write_atomically

T = TypeVar("T")


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def notice(message: str) -> None:
    print(for_log(message), file=sys.stderr)


def show_activity(label: str | None) -> None:
    """On a terminal, one line that is rewritten; None clears it. Elsewhere, a line for each."""
    if sys.stderr.isatty():
        print("\r\x1b[K" + printable(f"Running {label}"[:78] if label else ""), end="", file=sys.stderr, flush=True)
    elif label:
        notice(f"Running {label}")


def ask(question: str, otherwise: str) -> str:
    """Only a person at a terminal is asked."""
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print(question, end=" ", file=sys.stderr, flush=True)
        if answer := sys.stdin.readline().strip():
            return answer
    raise RulecheckError(otherwise)


def show_error(error: RulecheckError) -> None:
    notice(f"error: {error}")
    if error.place:
        try:
            line = "".join(read_text(Path(error.place.path)).split("\n")[error.place.line - 1 : error.place.line])
        except UnreadableError:
            return
        if line.strip():
            notice(f"{error.place.line:>6} | {line[:200]}")


def emit(document: str, output: Path | None) -> None:
    if output:
        write_atomically(output, document)
    else:
        try:
            sys.stdout.write(document)
            sys.stdout.flush()
        except OSError as error:
            # Nothing more can be written, also not by Python's own flush at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            # A reader that has seen enough, such as `head`, does not change the result.
            if not isinstance(error, BrokenPipeError):
                raise RulecheckError(f"cannot write the report: {error.strerror}") from None


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(items, label, total=total, console=Console(stderr=True), transient=True, auto_refresh=False)
