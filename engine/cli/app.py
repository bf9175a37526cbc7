"""The typer application: every command, and the help."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from rulecheck.dsl.version import VERSION

from ..options.request import Request
from . import authoring, check, scripts, server, vendor
from .typer_options import request_signature

EXAMPLES = """\b
Examples:
  rulecheck init                              configure this project
  rulecheck --pack spyre kernels/softmax      review one kernel
  rulecheck --pack spyre kernels/ -f json     review every kernel below
  rulecheck --pack spyre kernels/x --assume BLOCK=1024
  rulecheck --pack spyre kernels/x --fix      apply the cures
  rulecheck convert --pack spyre kernels/x    write spyre.py from original.py
  rulecheck --pack pytorch-ice ../torch_npu   score a backend
  rulecheck --pack pytorch-compat ../backend  list what the newest PyTorch breaks
  rulecheck vendor spyre rules/spyre          copy a pack into your project
  rulecheck test --pack ./rules/spyre         run the tests in a pack

\b
Exit status: 0 passed, 1 failed, 2 could not run, 3 undecided."""


def _check(**options: Any) -> None:
    """Review targets. This is the default command. Without --pack, the project's configuration says what to run."""
    raise typer.Exit(check.execute(Request(**options)))


def _convert(**options: Any) -> None:
    """Start a folder's converted file as the pack says, run the cures until none applies, and review the result."""
    raise typer.Exit(check.execute(Request(**options), converts=True))


_convert.__signature__ = request_signature(without=("fix", "changed"))  # type: ignore[attr-defined]
_convert.__annotations__ = {}
_check.__signature__ = request_signature()  # type: ignore[attr-defined]
_check.__annotations__ = {}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("check", context_settings={"ignore_unknown_options": True}, epilog=EXAMPLES)(_check)
app.command("convert", context_settings={"ignore_unknown_options": True})(_convert)
app.command()(authoring.init)
app.command()(authoring.test)
app.command(context_settings={"ignore_unknown_options": True})(authoring.explain)
app.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})(authoring.rules)
app.command()(authoring.facts)
app.add_typer(authoring.new, name="new")
app.command()(vendor.vendor)
app.command()(server.server)
app.command()(scripts.print_script)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rulecheck {VERSION}")
        raise typer.Exit


@app.callback(epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
def _rulecheck(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Review source code against packs of rules. With no command, it runs `check`: see `rulecheck check --help`."""
