"""`rulecheck check`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.loader import builtin_packs
from rulecheck.dsl.standard import plural

from .. import baseline as baselines
from .. import plan
from ..answers import read_answers
from ..render import FORMATS, render, require_format
from ..report import Report, exit_status
from ..run import review_all, sourceless_target
from .arguments import (
    AssumeOption,
    ConfigOption,
    IgnoreOption,
    NoConfigOption,
    PacksOption,
    SelectOption,
    SetOption,
    apply_options,
    configuration_from,
    require_jobs,
)
from .terminal import ask, emit, notice, show_activity, show_error, wants_colour, with_progress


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
    require_format(format)
    configuration = configuration_from(config, no_config)
    configured = configuration.document if configuration else {}
    fail_on = (fail_on or configured.get("fail_on") or "fail").lower()
    if fail_on not in ("fail", "warn"):
        raise RulecheckError(f"--fail-on takes fail or warn, not `{fail_on}`")
    jobs = plan.choose_jobs(pack or [], configuration)
    if changed and not jobs:
        jobs = [job for job in plan.choose_jobs(list(builtin_packs()), configuration) if job.pack.layouts]
    names = apply_options(require_jobs(jobs), context, targets, set_, assume, select, ignore)
    _set_scoring(jobs, answers, min_score)
    for job in jobs:
        job.settings.offline = offline
    if run:
        _start_probing(context, jobs, python, probe_seconds)
    elif python:
        raise RulecheckError("--python has no effect without --run")
    for job in jobs if not names and not changed else ():
        if job.paths is None and (location := sourceless_target(job.pack, job.settings)):
            job.paths, job.locations = [], {location: None}
    if not names and not changed and any(job.paths is None for job in jobs):
        noun = jobs[0].pack.noun
        names = [ask(f"Which {noun}?", f"name a {noun}: rulecheck --pack {' '.join(pack or ())} TARGET")]
    errors = plan.assign_changed(jobs, names, configuration) if changed else plan.assign_targets(jobs, names)

    reports = _review(jobs, errors, processes)
    if compare:
        from ..changes import with_changes

        reports = with_changes(reports, compare)
    if write_baseline:
        notice(f"Recorded {plural(baselines.write_baseline(write_baseline, reports), 'finding')} in {write_baseline}")
    if configuration and "baseline" in configured:
        baseline = baseline or Path(configuration.resolve(configured["baseline"]))
    if known := write_baseline or baseline:
        reports = baselines.with_baseline(reports, known)
    reports = [baselines.with_exit_status(report, fail_on_warn=fail_on == "warn") for report in reports]

    packs = [job.pack for job in jobs]
    if reports or (changed and format != "text"):
        emit(render(reports, format, packs=packs, colour=not output and wants_colour(sys.stdout)), output)
    if not no_report and any(report.documents for report in reports):
        from ..documents import write_documents

        for path in write_documents(reports, packs, report_dir):
            (print if format == "text" and not output else notice)(f"  Report: {path}")
    for error in errors:
        show_error(error)
    raise typer.Exit(exit_status([*(2 for _ in errors), *(report.exit_status for report in reports)]))


def _set_scoring(jobs: list[plan.Job], answers: Path | None, min_score: float | None) -> None:
    scored = [job for job in jobs if job.pack.scored]
    if not scored and (answers or min_score is not None):
        raise RulecheckError(f"--answers and --min-score need a scored pack, and {jobs[0].pack.name} is not one")
    for job in scored:
        job.settings.answers |= read_answers(answers, job.pack) if answers else {}
        job.settings.min_score = job.settings.min_score if min_score is None else min_score


def _start_probing(context: typer.Context, jobs: list[plan.Job], python: str | None, seconds: float | None) -> None:
    from ..probes.runner import ProcessRunner

    for job in jobs:
        job.settings.prober = runner = ProcessRunner(job.pack, python, seconds, show_activity)
        context.call_on_close(runner.close)


def _review(jobs: list[plan.Job], errors: list[RulecheckError], processes: int | None) -> list[Report]:
    results = (
        each for job in jobs for each in review_all(job.pack, list(job.locations), job.settings, notice, processes)
    )
    finished = list(with_progress(results, sum(len(job.locations) for job in jobs), "Reviewing"))
    show_activity(None)
    errors += [each for each in finished if isinstance(each, RulecheckError)]
    return [each for each in finished if isinstance(each, Report)]
