"""The options of `rulecheck check`."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from ..render import FORMATS
from .arguments import (
    AssumeOption,
    ConfigOption,
    IgnoreOption,
    NoConfigOption,
    PacksOption,
    SelectOption,
    SetOption,
    own_flags,
)
from .request import Request, execute


def check(
    context: typer.Context,
    targets: Annotated[list[str] | None, typer.Argument(help="Paths, archives, git URLs or names.")] = None,
    pack: PacksOption = None,
    format: Annotated[str, typer.Option("--format", "-f", help=f"One of: {', '.join(FORMATS)}.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here, not to stdout.")] = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
    select: SelectOption = None,
    ignore: IgnoreOption = None,
    fail_on: Annotated[str | None, typer.Option(metavar="fail|warn", help="The least severity that exits 1.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="What this file holds does not affect the exit status.")] = None,
    write_baseline: Annotated[Path | None, typer.Option(help="Record today's findings as a baseline.")] = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="The arguments are changed files; skip unrelated ones.")
    ] = False,
    answers: Annotated[Path | None, typer.Option(help="A YAML or TOML file that sets rows of a scored pack.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=100, help="Fail below this overall score.")] = None,
    compare: Annotated[Path | None, typer.Option(help="An earlier JSON report: list what moved since.")] = None,
    report_dir: Annotated[Path | None, typer.Option(help="Where the pack's report files go.")] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Do not write the pack's report files.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Never clone.")] = False,
    run: Annotated[
        bool, typer.Option("--run", help="Also run the pack's probes. This EXECUTES the target's code.")
    ] = False,
    python: Annotated[str | None, typer.Option(help="The interpreter for probes. Default: this one.")] = None,
    probe_seconds: Annotated[float | None, typer.Option(min=0.1, help="The time limit of one probe.")] = None,
    processes: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Processes to use. Default: all cores.")
    ] = None,
    config: ConfigOption = None,
    no_config: NoConfigOption = False,
) -> None:
    """Review targets. This is the default command. Without --pack, the project's configuration says what to run."""
    given = locals()
    request = Request(**{each.name: given[each.name] for each in fields(Request)})
    raise typer.Exit(execute(request, own_flags(context)))
