"""`rulecheck check`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError

from ..packs import load_pack
from ..render import FORMATS, render
from ..report import exit_status
from ..run import find_targets, review_all
from ..settings import make_settings
from ..source.targets import Location
from .arguments import AssumeOption, PackOption, SetOption, pairs, split_pack_flags
from .terminal import emit, show_error, wants_colour, with_progress


def check(
    context: typer.Context,
    pack: PackOption,
    targets: Annotated[list[str] | None, typer.Argument(help="What to review.", show_default=False)] = None,
    format: Annotated[str, typer.Option("--format", "-f", help=f"One of: {', '.join(FORMATS)}.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here, not to stdout.")] = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
) -> None:
    """Review targets with a pack. This is the default command."""
    loaded = load_pack(pack)
    own_flags = [flag for option in context.command.params for flag in option.opts]
    names, flags = split_pack_flags(targets or [], [loaded], own_flags)
    settings = make_settings(loaded, pairs("--set", set_) | flags, pairs("--assume", assume))
    if not names:
        raise RulecheckError(f"name a {loaded.noun} to review")
    locations: dict[Location, None] = {}
    statuses = []
    for name in names:
        try:
            locations |= dict.fromkeys(find_targets(loaded, name, settings))
        except RulecheckError as error:
            show_error(error)
            statuses.append(2)
    reports = list(with_progress(review_all(loaded, list(locations), settings), len(locations), "Reviewing"))
    if reports:
        emit(render(reports, format, packs=[loaded], colour=not output and wants_colour(sys.stdout)), output)
    raise typer.Exit(exit_status([*statuses, *(report.exit_status for report in reports)]))
