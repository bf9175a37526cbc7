"""Picks the command, and turns every failure into a message and an exit status."""

from __future__ import annotations

import contextlib
import os

from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.errors import RulecheckError

from ..report import NOT_RUN
from .check import execute
from .everyday import everyday_request
from .terminal import notice, show_error

_COMMANDS = ("check", "convert", "init", "test", "explain", "rules", "facts", "new", "vendor", "print-script", "server")


def _run_command(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        arguments = ["check", *arguments]
    if arguments[0] == "check" and shortcuts_allowed() and (request := everyday_request(arguments[1:])):
        return execute(request)
    from .app import app

    try:
        app(arguments, prog_name="rulecheck")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    return 0


def dispatch(arguments: list[str]) -> int:
    try:
        return _run_command(arguments)
    except RulecheckError as error:
        with contextlib.suppress(OSError):
            show_error(error)
    except Exception as error:
        if os.environ.get("RULECHECK_DEBUG"):
            raise
        with contextlib.suppress(OSError):
            notice(f"error: {_cause(error)}")
    return NOT_RUN


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "rulecheck ran out of memory"
    if isinstance(error, OSError):
        return str(error)
    return f"rulecheck failed with {error!r}. This is a bug; RULECHECK_DEBUG=1 shows where."
