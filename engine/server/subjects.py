"""A target under one pack, which is reviewed again whenever what it read has changed."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from rulecheck.dsl.errors import RulecheckError

from .. import session
from ..evaluate.review import Review
from ..history.baseline import Baseline
from ..options.jobs import Job
from ..report import Problem, Report, RuleResult, SectionResult
from ..running.changed_files import holders
from ..running.locating import find_targets, is_within
from ..source.discovery import NoTargetError
from ..source.targets import Location
from .loading import Project, Texts, Watch
from .messages import Note, Sheet, Snapshot
from .notes import NOT_REVIEWED, Notes
from .ordering import slow_rules

# A folder whose review takes longer is reviewed when a file is saved, and not as it is typed.
_TYPING_SECONDS = 1.0
_PROGRESS_SECONDS = 0.1


class OvertakenError(Exception):
    """The text under review has been edited since."""


def job_on(job: Job, texts: Texts) -> Job:
    """A copy that reads the editor's text, and remembers no folder's listing."""
    return Job(job.pack, replace(job.settings, unsaved=dict(texts), listings={}), paths=[])


def locations_of(job: Job, path: str, texts: Texts) -> list[Location]:
    """The job's targets that hold a file."""
    file = os.path.relpath(path)
    paths = ["."] if job.paths is None else job.paths
    holding = [each for each in paths if is_within(file, each)]
    # A path that names a file stands for its folder's target too.
    beside = {os.path.dirname(each) or "." for each in paths if os.path.isfile(each)}
    is_beside = any(is_within(file, each) for each in beside)
    if job.settings.excludes(file) or not (holding or is_beside or job.paths is None):
        return []
    current = job_on(job, texts)
    if not job.pack.layouts:
        return [found for each in holding for found in find_targets(job.pack, each, current.settings)]
    try:
        found = find_targets(job.pack, file, current.settings)
    except NoTargetError:
        found = holders(current, file)
    if not holding and job.paths is not None:
        found = [each for each in found if each.folder in beside and not each.loose]
    return [each for each in found if not job.settings.excludes_target(each)]


def _without_early_effects(results: list[RuleResult]) -> list[RuleResult]:
    """A rule waits for those that its findings follow from, or an effect would show alone for a moment."""
    causes = {None, *(result.id for result in results)}
    return [result for result in results if all(finding.cause in causes for finding in result.findings)]


def cause_of_failure(error: Exception) -> str:
    return str(error) if isinstance(error, RulecheckError) else f"rulecheck failed with {error!r}. This is a bug."


class Subject:
    """Its methods expect the project's folder to be the current one."""

    def __init__(self, name: str, project: Project, plan: session.Plan, job: Job, location: Location) -> None:
        self.name, self.project, self.plan, self.job, self.location = name, project, plan, job, location
        # The open files that it holds.
        self.files: list[str] = []
        self.review: Review | None = None
        self.report: Report | None = None
        self.failure: str | None = None
        # The editor as the last finished review saw it.
        self.seen: Snapshot | None = None
        # The open files' texts when its notes were last sent.
        self.shown_for: Texts = {}
        self._watch = Watch((), {})
        self._seconds = 0.0

    @property
    def is_folder(self) -> bool:
        return not self.job.pack.layouts

    @property
    def keeps_up(self) -> bool:
        return not self.job.pack.scored and self._seconds < _TYPING_SECONDS

    def is_due(self, now: Snapshot) -> bool:
        if self.seen is None or now.saves != self.seen.saves:
            return True
        if not self.is_folder:
            return self._watch.has_changed(now.texts)
        return self._watch.has_changed({}) or (self.keeps_up and not self.has_seen(now.texts))

    def has_seen(self, texts: Texts) -> bool:
        """Whether the open files that it reads were the same at its last review."""
        if self.seen is None:
            return False
        paths = (path for path in {*texts, *self.seen.texts} if texts.get(path) != self.seen.texts.get(path))
        opened = {os.path.abspath(file.location) for file in self.review.target.opened()} if self.review else set()
        return not any(path in opened or is_within(path, self.location.shown) for path in paths)

    def reads(self, path: str) -> bool:
        return path in self.files or path in self._watch.stamps

    def run(self, now: Snapshot, send: Callable[[Sheet], None], is_overtaken: Callable[[], bool]) -> None:
        """Raises OvertakenError between two rules, if the result is no longer wanted."""
        started, started_at, reviews = time.process_time(), time.time_ns(), []

        def attend(review: Review) -> None:
            reviews.append(review)
            for results in self._progress(review, is_overtaken):
                send(self._partial_sheet(now, review, results))

        job = job_on(self.job, now.texts)
        job.locations[self.location] = None
        job.settings.attend = attend
        report = failure = None
        try:
            reports, errors = session.carry_out(replace(self.plan, jobs=[job]), session.Frontend())
            report, failure = (None, str(errors[0])) if errors else (reports[0], None)
        except OvertakenError:
            raise
        except Exception as error:
            failure = cause_of_failure(error)
        self.report, self.failure, self.seen = report, failure, now
        self._seconds = time.process_time() - started
        # Hover and waivers need the review's facts. Those of a scored repository would only take up memory.
        self.review = reviews[0] if reviews and (self.job.pack.hovers or not self.job.pack.scored) else None
        self._watch = Watch(self._read(), {} if self.is_folder else now.texts, started_at)

    def _read(self) -> Iterator[str]:
        if self.plan.request.baseline:
            yield str(self.plan.request.baseline)
        if not self.is_folder:
            yield self.location.folder
            yield from self.files
            if self.review:
                yield from (file.location for file in self.review.target.opened())
                yield from self.review.target.problems

    def _progress(self, review: Review, is_overtaken: Callable[[], bool]) -> Iterator[list[RuleResult]]:
        """Runs the rules, and gives the results so far before the slow ones, and now and then."""
        slow = slow_rules(review.pack)
        rules = sorted(review.wanted_rules(), key=lambda rule: rule.id in slow)
        first_slow = next((rule for rule in rules if rule.id in slow), None)
        results: list[RuleResult] = []
        told = time.monotonic()
        for rule in rules:
            if is_overtaken():
                raise OvertakenError
            if not self.is_folder and (rule is first_slow or time.monotonic() - told > _PROGRESS_SECONDS):
                yield _without_early_effects(results)
                told = time.monotonic()
            results.append(review.result(rule))

    def notes_on(self, texts: Texts) -> Notes:
        main = self.location.main and os.path.join(self.location.folder, self.location.main)
        return Notes(texts, main or self.project.configuration or min(self.files), open_only=self.is_folder)

    def _partial_sheet(self, now: Snapshot, review: Review, results: list[RuleResult]) -> Sheet:
        pack, section = self.job.pack, SectionResult("", "", "UNKNOWN", tuple(results))
        report = Report(
            pack.name, pack.version, self.location.shown, "", "", "undecided", (section,), scored=pack.scored
        )
        report = replace(report, problems=tuple(Problem(path, *why) for path, why in review.target.problems.items()))
        # If the baseline cannot be read, the finished review says so.
        with suppress(RulecheckError):
            if baseline := self.plan.request.baseline:
                (report,) = Baseline.read(baseline).marked([report])
        notes = list(self.notes_on(now.texts).of_certainties(report))
        return Sheet(self.name, now.serial, notes, frozenset(self.files), frozenset(each.id for each in results))

    def sheet(self, now: Snapshot) -> Sheet:
        assert self.seen is not None
        # A file that was opened after the review was read from the disk.
        notes = self.notes_on({**now.texts, **self.seen.texts})
        found: list[Note] = list(notes.of_report(self.report, self.location.folder)) if self.report else []
        if self.failure:
            found.append(notes.on_line(None, "fail", NOT_REVIEWED, f"Not reviewed: {self.failure}"))
        takes_queries = self.review is not None and (self.keeps_up or any(note.fingerprint for note in found))
        return Sheet(self.name, now.serial, found, frozenset(filter(self.reads, now.texts)), None, takes_queries)
