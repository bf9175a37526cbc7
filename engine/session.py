"""The one pipeline, for the command line and the Python API.

`plan` turns a request into packs with their settings. `carry_out` finds the targets, reviews them, sets the reports
against an earlier report and a baseline, and gives the exit status. Neither prints: a `Frontend` hears of everything.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from rulecheck.dsl import loader
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.standard import plural

from .history.baseline import Baseline
from .options.answers import read_answers
from .options.configuration import FILE_NAME, Configuration, chosen_configuration
from .options.jobs import Job, configured_job
from .options.overrides import apply_request
from .options.request import Request
from .options.settings import make_settings
from .packs import load_pack, require_rules
from .report import NOT_RUN, Report, exit_status, with_exit_status
from .running.locating import assign_targets, left_out_notice, sourceless_target
from .running.scheduling import review_all

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    # With the configuration's defaults filled in, and only targets among its `targets`.
    request: Request
    jobs: list[Job]
    configuration: Configuration | None = None
    # Whether the targets are folders to convert.
    converts: bool = False


class Result(NamedTuple):
    reports: list[Report]
    # One for each target that could not be found or reviewed.
    errors: list[RulecheckError]

    @property
    def exit_status(self) -> int:
        return exit_status(self.reports, self.errors)


class Frontend:
    """Whoever a run is for. This one shows nothing, and cannot be asked."""

    def notice(self, message: str) -> None:
        """Something that the user should know, and that is in no report."""

    def activity(self, label: str | None) -> None:
        """The probe that has started, or None when the last has ended."""

    def progress(self, results: Iterable[T], total: int) -> Iterable[T]:
        return results

    def ask(self, question: str) -> str | None:
        return None

    def patch(self, plan: Plan, patch: bytes) -> None:
        """Takes what `--diff` asks for."""

    def deliver(self, plan: Plan, result: Result) -> None:
        """Takes the result before any baseline is written, so that a failure here leaves the baseline alone."""


def check(
    pack: Pack,
    target: str | os.PathLike[str],
    *,
    parameters: Mapping[str, object] | None = None,
    assume: Mapping[str, object] | None = None,
    answers: str | os.PathLike[str] | None = None,
    unsaved: Mapping[str, str] | None = None,
) -> list[Report]:
    """One report for each target at or below a path. Raises RulecheckError if there is none.

    `unsaved` gives text by path, which is read in place of those files. They need not exist.
    """
    require_rules(pack)
    settings = make_settings(pack, parameters or {}, assume or {})
    settings.answers = read_answers(Path(answers), pack) if answers else {}
    settings.unsaved = {os.path.abspath(path): text for path, text in (unsaved or {}).items()}
    # A library must not fork its caller.
    request = Request(targets=[os.fspath(target)], processes=1)
    reports, errors = carry_out(Plan(request, [Job(pack, settings)]), Frontend())
    if errors:
        raise errors[0]
    return reports


def plan(request: Request, frontend: Frontend, *, converts: bool = False) -> Plan:
    configuration = chosen_configuration(request)
    request = _with_defaults(request, configuration)
    jobs = choose_jobs(request.packs or [], configuration)
    if request.changed and not jobs:
        jobs = [job for job in choose_jobs(list(loader.builtin_packs()), configuration) if job.pack.layouts]
    for job in require_jobs(jobs):
        require_rules(job.pack)
    show_warnings(jobs, frontend)
    targets = apply_request(jobs, request)
    if request.diff and (request.write_baseline or request.run or request.format != "text"):
        raise RulecheckError("--diff only prints a patch, so it cannot go with --format, --run or --write-baseline")
    if converts:
        jobs = [job for job in jobs if job.pack.fixing.conversion][:1] or jobs[:1]
        if not targets:
            raise RulecheckError("name a folder to convert")
    return Plan(replace(request, targets=targets), jobs, configuration, converts)


def carry_out(plan: Plan, frontend: Frontend) -> Result:
    request = plan.request
    with ExitStack() as probes:
        if request.run:
            _start_probing(plan, frontend, probes)
        unfound = [] if plan.converts else _find_targets(plan, frontend)
        if request.fix or request.diff or plan.converts:
            unfound += _mend(plan, frontend)
        reports, unreviewed = _review(plan, frontend)
    errors = unfound + unreviewed
    if request.compare:
        from .history.comparison import with_changes

        reports = with_changes(reports, request.compare, {job.pack.name: job.pack for job in plan.jobs})
        for report in (report for report in reports if report.changes_warning):
            frontend.notice(f"warning: {report.target}: {report.changes_warning}")
    renewed = None
    if request.write_baseline and exit_status(reports, errors) != NOT_RUN:
        earlier = Baseline.read_if_any(request.write_baseline).migrated(reports)
        renewed = earlier.renewed(reports, probed=request.run)
        reports = earlier.with_fixed(renewed.marked(reports), plan.jobs[0].settings, probed=request.run)
    elif request.write_baseline:
        frontend.notice(f"{request.write_baseline} was not written, because not every target could be reviewed")
    elif request.baseline:
        earlier = Baseline.read(request.baseline).migrated(reports)
        reports = earlier.with_fixed(earlier.marked(reports), plan.jobs[0].settings, probed=request.run)
    result = Result([with_exit_status(each, fail_on_warn=request.fail_on == "warn") for each in reports], errors)
    frontend.deliver(plan, result)
    if renewed:
        renewed.write()
        frontend.notice(f"Recorded {plural(renewed.entries, 'finding')} in {renewed.path}")
    return result


def choose_jobs(names: list[str], configuration: Configuration | None) -> list[Job]:
    """The named packs, or else the configured ones. A named pack takes the settings of its entry, if it has one."""
    configured = list(_configured_jobs(configuration)) if configuration else []
    jobs = [] if names else list(configured)
    for name in names:
        folder = loader.locate(name).resolve()
        if same := [job for job in configured if job.pack.folder.resolve() == folder]:
            jobs += same
        else:
            pack = load_pack(name)
            jobs.append(Job(pack, make_settings(pack, {}, {})))
    for job in jobs:
        job.settings.foreign_rules = frozenset(rule for other in (*jobs, *configured) for rule in other.pack.rules)
        if configuration:
            job.settings.exclude = tuple(configuration.document.get("exclude", ()))
            job.settings.exclude_from = str(configuration.path.parent)
    return jobs


def _configured_jobs(configuration: Configuration) -> Iterable[Job]:
    for entry in configuration.document.get("packs", []):
        folder = loader.locate(entry["pack"], configuration.path.parent, entry.at("pack"))
        yield configured_job(load_pack(folder), entry, configuration)


def require_jobs(jobs: list[Job]) -> list[Job]:
    if not jobs:
        names = ", ".join(loader.builtin_packs())
        raise RulecheckError(f"name a pack with --pack ({names}, or a folder), or in {FILE_NAME}. See --help.")
    return jobs


def show_warnings(jobs: list[Job], frontend: Frontend) -> None:
    for warning in dict.fromkeys(warning for job in jobs for warning in job.pack.warnings):
        frontend.notice(f"warning: {warning}")


def _with_defaults(request: Request, configuration: Configuration | None) -> Request:
    configured = configuration.document if configuration else {}
    fail_on = (request.fail_on or configured.get("fail_on") or "fail").lower()
    if fail_on not in ("fail", "warn"):
        raise RulecheckError(f"--fail-on takes fail or warn, not `{fail_on}`")
    baseline = request.baseline
    if configuration and "baseline" in configured:
        baseline = baseline or Path(configuration.resolve(configured["baseline"]))
    return replace(request, fail_on=fail_on, baseline=baseline)


def _find_targets(plan: Plan, frontend: Frontend) -> list[RulecheckError]:
    """Gives each job its targets, and returns what could not be found."""
    names = plan.request.targets or []
    if names or plan.request.changed:
        # Only a run over all the configured paths fails on these.
        for fault in (fault for job in plan.jobs for glob in job.globs for fault in glob.faults()):
            frontend.notice(f"warning: {fault}")
    if plan.request.changed:
        from .running.changed_files import assign_changed

        return assign_changed(plan.jobs, names, plan.configuration)
    for job in [job for job in plan.jobs if job.paths is None and not names]:
        if location := sourceless_target(job.pack, job.settings):
            job.paths, job.locations = [], {location: None}
        elif answer := frontend.ask(f"Which {job.pack.noun}?"):
            job.paths = [answer]
        else:
            raise RulecheckError(f"name a {job.pack.noun} for the {job.pack.name} pack to review")
    errors = assign_targets(plan.jobs, names)
    for job in plan.jobs:
        if notice := left_out_notice(job, names or job.paths or []):
            frontend.notice(notice)
    return errors


def _mend(plan: Plan, frontend: Frontend) -> list[RulecheckError]:
    """Runs the cures, and writes the result or hands over its patch. Returns what could not be mended."""
    from .rewrite import saving
    from .running.mending import mend_all

    mending = mend_all(plan.jobs, (plan.request.targets or []) if plan.converts else [])
    for notice in mending.notices:
        frontend.notice(notice)
    if not plan.request.diff:
        saving.write(mending.revisions)
        for revision in mending.revisions:
            frontend.notice(f"Wrote {os.path.relpath(revision.path)}")
        return mending.errors
    frontend.patch(plan, saving.patch(mending.revisions))
    if plan.converts:
        plan.jobs[0].settings.unsaved = mending.texts
    return mending.errors


def _review(plan: Plan, frontend: Frontend) -> Result:
    results = (
        result
        for job in plan.jobs
        for result in review_all(job.pack, list(job.locations), job.settings, frontend.notice, plan.request.processes)
    )
    finished = list(frontend.progress(results, sum(len(job.locations) for job in plan.jobs)))
    frontend.activity(None)
    reports = [each for each in finished if isinstance(each, Report)]
    return Result(reports, [each for each in finished if isinstance(each, RulecheckError)])


def _start_probing(plan: Plan, frontend: Frontend, probes: ExitStack) -> None:
    from .running.probes.runner import ProcessRunner

    for job in plan.jobs:
        runner = ProcessRunner(job.pack, plan.request.python, plan.request.probe_seconds, frontend.activity)
        job.settings.prober = probes.enter_context(closing(runner))
