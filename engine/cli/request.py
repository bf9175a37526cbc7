"""Carries out `rulecheck check`: from its options to printed reports and an exit status."""

from __future__ import annotations

import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.loader import builtin_packs
from rulecheck.dsl.standard import plural

from ..history import baseline
from ..options import plan
from ..options.answers import read_answers
from ..options.configuration import Configuration
from ..packs import require_rules
from ..render import render, require_format
from ..render.escaping import for_log
from ..report import Report, exit_status, with_exit_status
from ..session import review_all, sourceless_target
from .overlay import apply_options, configuration_from, require_jobs
from .terminal import ask, emit, notice, show_activity, show_error, wants_colour, with_progress


@dataclass
class Request:
    """The options, under the names of the command's parameters."""

    targets: list[str] | None = None
    pack: list[str] | None = None
    format: str = "text"
    output: Path | None = None
    set_: list[str] | None = None
    assume: list[str] | None = None
    select: list[str] | None = None
    ignore: list[str] | None = None
    fail_on: str | None = None
    baseline: Path | None = None
    write_baseline: Path | None = None
    changed: bool = False
    answers: Path | None = None
    min_score: float | None = None
    compare: Path | None = None
    report_dir: Path | None = None
    no_report: bool = False
    offline: bool = False
    run: bool = False
    python: str | None = None
    probe_seconds: float | None = None
    processes: int | None = None
    config: Path | None = None
    no_config: bool = False


def execute(request: Request, own_flags: list[str]) -> int:
    require_format(request.format)
    configuration = configuration_from(request.config, request.no_config)
    _take_defaults(request, configuration)
    jobs = plan.choose_jobs(request.pack or [], configuration)
    if request.changed and not jobs:
        jobs = [job for job in plan.choose_jobs(list(builtin_packs()), configuration) if job.pack.layouts]
    for job in jobs:
        require_rules(job.pack)
    options = (request.targets, request.set_, request.assume, request.select, request.ignore)
    names = apply_options(require_jobs(jobs), own_flags, *options)
    _adjust_settings(request, jobs)
    with ExitStack() as probes:
        if request.run:
            _start_probing(request, jobs, probes)
        errors = plan.assign_changed(jobs, names, configuration) if request.changed else _assign(jobs, names)
        reports = _review(jobs, errors, request.processes)
    reports = _gated(request, reports)
    _publish(request, reports, jobs)
    for error in errors:
        show_error(error)
    return exit_status(reports, errors)


def _take_defaults(request: Request, configuration: Configuration | None) -> None:
    configured = configuration.document if configuration else {}
    request.fail_on = (request.fail_on or configured.get("fail_on") or "fail").lower()
    if request.fail_on not in ("fail", "warn"):
        raise RulecheckError(f"--fail-on takes fail or warn, not `{request.fail_on}`")
    if configuration and "baseline" in configured:
        request.baseline = request.baseline or Path(configuration.resolve(configured["baseline"]))


def _adjust_settings(request: Request, jobs: list[plan.Job]) -> None:
    if request.python and not request.run:
        raise RulecheckError("--python has no effect without --run")
    if (request.answers or request.min_score is not None) and not any(job.pack.scored for job in jobs):
        raise RulecheckError(f"--answers and --min-score need a scored pack, and {jobs[0].pack.name} is not one")
    for job in jobs:
        job.settings.offline = request.offline
        if job.pack.scored and request.answers:
            job.settings.answers |= read_answers(request.answers, job.pack)
        if request.min_score is not None:
            job.settings.min_score = request.min_score


def _start_probing(request: Request, jobs: list[plan.Job], probes: ExitStack) -> None:
    from ..running.probes.runner import ProcessRunner

    for job in jobs:
        runner = ProcessRunner(job.pack, request.python, request.probe_seconds, show_activity)
        job.settings.prober = probes.enter_context(closing(runner))


def _assign(jobs: list[plan.Job], names: list[str]) -> list[RulecheckError]:
    for job in () if names else jobs:
        if job.paths is None and (location := sourceless_target(job.pack, job.settings)):
            job.paths, job.locations = [], {location: None}
        elif job.paths is None:
            job.paths = [
                ask(f"Which {job.pack.noun}?", f"name a {job.pack.noun} for the {job.pack.name} pack to review")
            ]
    return plan.assign_targets(jobs, names)


def _review(jobs: list[plan.Job], errors: list[RulecheckError], processes: int | None) -> list[Report]:
    results = (
        each for job in jobs for each in review_all(job.pack, list(job.locations), job.settings, notice, processes)
    )
    finished = list(with_progress(results, sum(len(job.locations) for job in jobs), "Reviewing"))
    show_activity(None)
    errors += [each for each in finished if isinstance(each, RulecheckError)]
    return [each for each in finished if isinstance(each, Report)]


def _gated(request: Request, reports: list[Report]) -> list[Report]:
    if request.compare:
        from ..history.comparison import with_changes

        reports = with_changes(reports, request.compare)
    if path := request.write_baseline:
        notice(f"Recorded {plural(baseline.write_baseline(path, reports), 'finding')} in {path}")
    if path := request.write_baseline or request.baseline:
        reports = baseline.with_baseline(reports, path, just_written=bool(request.write_baseline))
    return [with_exit_status(report, fail_on_warn=request.fail_on == "warn") for report in reports]


def _publish(request: Request, reports: list[Report], jobs: list[plan.Job]) -> None:
    packs = [job.pack for job in jobs]
    if reports or (request.changed and request.format != "text"):
        colour = not request.output and wants_colour(sys.stdout)
        emit(render(reports, request.format, packs=packs, colour=colour), request.output)
    if not request.no_report and any(report.documents for report in reports):
        from ..render.report_files import write_documents

        for path in write_documents(reports, packs, request.report_dir):
            if request.format == "text" and not request.output:
                emit(for_log(f"  Report: {path}") + "\n", None)
            else:
                notice(f"Report: {path}")
