"""Writing to the terminal and to files."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO, TypeVar

from rulecheck.dsl.decoding import UnreadableError, read_text
from rulecheck.dsl.errors import RulecheckError

from ..render.escaping import for_log, printable
from ..session import Frontend
from ..source.writing import write_atomically

T = TypeVar("T")


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def notice(message: str) -> None:
    print(for_log(message), file=sys.stderr)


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
            raise RulecheckError(f"cannot write the report: {error.strerror}") from None


class Terminal(Frontend):
    def notice(self, message: str) -> None:
        notice(message)

    def activity(self, label: str | None) -> None:
        """On a terminal, one line that is rewritten. Elsewhere, a line for each."""
        if sys.stderr.isatty():
            line = printable(f"Running {label}"[:78] if label else "")
            print("\r\x1b[K" + line, end="", file=sys.stderr, flush=True)
        elif label:
            notice(f"Running {label}")

    def progress(self, results: Iterable[T], total: int) -> Iterable[T]:
        if total < 2 or not sys.stderr.isatty():
            return results
        from rich.console import Console
        from rich.progress import track

        console = Console(stderr=True)
        return track(results, "Reviewing", total=total, console=console, transient=True, auto_refresh=False)

    def ask(self, question: str) -> str | None:
        """Only a person at a terminal is asked."""
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        print(question, end=" ", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()
