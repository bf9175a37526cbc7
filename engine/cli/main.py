"""The entry point: picks the command, and turns every failure into a message and an exit status."""

from __future__ import annotations

import gc
import io
import os
import sys
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.version import VERSION

from . import authoring, check, vendor
from .terminal import notice, show_error

EXAMPLES = """\b
Examples:
  rulecheck --pack spyre kernels/softmax      review one kernel
  rulecheck --pack spyre kernels/ -f json     review every kernel below
  rulecheck --pack spyre kernels/x --assume BLOCK=1024
  rulecheck vendor spyre rules/spyre          copy a pack into your project
  rulecheck test --pack ./rules/spyre         run the tests in a pack

\b
Exit status: 0 passed, 1 failed, 2 could not run, 3 undecided."""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command(context_settings={"ignore_unknown_options": True}, epilog=EXAMPLES)(check.check)
app.command()(authoring.test)
app.command(context_settings={"ignore_unknown_options": True})(authoring.explain)
app.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})(authoring.rules)
app.command()(authoring.facts)
app.add_typer(authoring.new, name="new")
app.command()(vendor.vendor)
_COMMANDS = ("check", "test", "explain", "rules", "facts", "new", "vendor")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rulecheck {VERSION}")
        raise typer.Exit


@app.callback(epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
def _rulecheck(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Review source code against packs of rules. With no command, it runs `check`: see `rulecheck check --help`."""


def run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        arguments = ["check", *arguments]
    try:
        app(arguments, prog_name="rulecheck")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    except RulecheckError as error:
        show_error(error)
    except Exception as error:
        if os.environ.get("RULECHECK_DEBUG"):
            raise
        notice(f"error: rulecheck failed with {error!r}. This is a bug; RULECHECK_DEBUG=1 shows where.")
    return 2


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A review makes many objects and few cycles, so collecting seldom saves a fifth of its time.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    sys.exit(run(sys.argv[1:]))
