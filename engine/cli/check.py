"""`rulecheck check`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError

from ..answers import read_answers
from ..packs import load_pack
from ..render import FORMATS, render, require_format
from ..report import Report, exit_status
from ..run import find_targets, review_all
from ..settings import make_settings
from ..source.targets import Location
from .arguments import AssumeOption, PackOption, SetOption, pairs, split_pack_flags
from .terminal import ask, emit, notice, show_error, wants_colour, with_progress


def check(
    context: typer.Context,
    pack: PackOption,
    targets: Annotated[list[str] | None, typer.Argument(help="Paths, archives, git URLs or names.")] = None,
    format: Annotated[str, typer.Option("--format", "-f", help=f"One of: {', '.join(FORMATS)}.")] = "text",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here, not to stdout.")] = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
    answers: Annotated[Path | None, typer.Option(help="A YAML or TOML file that sets rows of a scored pack.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=100, help="Fail below this overall score.")] = None,
    compare: Annotated[Path | None, typer.Option(help="An earlier JSON report: list what moved since.")] = None,
    report_dir: Annotated[Path | None, typer.Option(help="Where the pack's report files go.")] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Do not write the pack's report files.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Never clone.")] = False,
) -> None:
    """Review targets with a pack. This is the default command."""
    require_format(format)
    loaded = load_pack(pack)
    own_flags = [flag for option in context.command.params for flag in option.opts]
    names, flags = split_pack_flags(targets or [], [loaded], own_flags)
    settings = make_settings(loaded, pairs("--set", set_) | flags, pairs("--assume", assume))
    settings.answers = read_answers(answers, loaded) if answers else {}
    settings.min_score, settings.offline = min_score, offline
    if min_score is not None and not loaded.scored:
        raise RulecheckError(f"--min-score needs a scored pack, and {loaded.name} is not one")
    locations: dict[Location, None] = {}
    errors = []
    for name in names or [ask(f"Which {loaded.noun}?", f"name a {loaded.noun}: rulecheck --pack {pack} TARGET")]:
        try:
            locations |= dict.fromkeys(find_targets(loaded, name, settings))
        except RulecheckError as error:
            errors.append(error)
    results = list(with_progress(review_all(loaded, list(locations), settings, notice), len(locations), "Reviewing"))
    errors += [each for each in results if isinstance(each, RulecheckError)]
    reports = [each for each in results if isinstance(each, Report)]
    if compare:
        from ..changes import read_reports, with_changes

        earlier = read_reports(compare)
        reports = [with_changes(report, earlier, alone=len(reports) == 1) for report in reports]
    if reports:
        emit(render(reports, format, packs=[loaded], colour=not output and wants_colour(sys.stdout)), output)
    written: list[Path] = []
    for report in reports:
        if report.documents and not no_report:
            from ..documents import write_documents

            written += write_documents(report, loaded, report_dir, written)
    for path in written:
        (print if format == "text" and not output else notice)(f"  Report: {path}")
    for failure in errors:
        show_error(failure)
    raise typer.Exit(exit_status([*(2 for _ in errors), *(report.exit_status for report in reports)]))
