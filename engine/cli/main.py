"""The entry point: picks the command, and turns every failure into a message and an exit status."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys
from pathlib import Path

from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.errors import RulecheckError

from .request import Request, execute
from .terminal import notice, show_error

_COMMANDS = ("check", "test", "explain", "rules", "facts", "new", "vendor")
_INTERRUPTED = 130
_SWITCHES = {"--changed": "changed", "--no-config": "no_config", "--no-report": "no_report"}
_PATHS = {"--output": "output", "-o": "output", "--report-dir": "report_dir"}


def everyday_request(arguments: list[str]) -> Request | None:
    """Reads the commonest options without typer, which takes longer to start than a review. None for any other."""
    request, pending = Request(), arguments[::-1]
    while pending:
        word = pending.pop()
        if word in _SWITCHES:
            setattr(request, _SWITCHES[word], True)
        elif not word.startswith("-"):
            request.targets = [*(request.targets or ()), word]
        elif not pending:
            return None
        elif word in _PATHS:
            setattr(request, _PATHS[word], Path(pending.pop()))
        elif word in ("--pack", "-p"):
            request.pack = [*(request.pack or ()), pending.pop()]
        elif word in ("--format", "-f"):
            request.format = pending.pop()
        else:
            return None
    return request


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        arguments = ["check", *arguments]
    if arguments[0] == "check" and shortcuts_allowed() and (request := everyday_request(arguments[1:])):
        return execute(request, [])
    from .app import app

    try:
        app(arguments, prog_name="rulecheck")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    return 0


def run(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except RulecheckError as error:
        with contextlib.suppress(OSError):
            show_error(error)
    except Exception as error:
        if os.environ.get("RULECHECK_DEBUG"):
            raise
        with contextlib.suppress(OSError):
            notice(f"error: {_cause(error)}")
    return 2


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "rulecheck ran out of memory"
    if isinstance(error, OSError):
        return str(error)
    return f"rulecheck failed with {error!r}. This is a bug; RULECHECK_DEBUG=1 shows where."


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A review makes many objects and few cycles, so collecting often would waste time.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    status = run(sys.argv[1:])
    # Nor is it worth freeing them one by one on the way out.
    gc.freeze()
    sys.exit(status)
