"""Finds the targets that changed files bear on."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError

from ..evaluate.review import Review
from ..options.configuration import Configuration
from ..options.jobs import Job
from ..source.discovery import NoTargetError
from ..source.languages import language_for
from ..source.targets import Location
from .locating import assign_paths, find_targets, is_within


def assign_changed(jobs: list[Job], files: list[str], configuration: Configuration | None) -> list[RulecheckError]:
    """A file stands for the target that holds it, or else for those that read it. Rules stand for every target."""
    errors = []
    for job in jobs:
        rules = [*job.pack.folders, *job.pack.libraries, *([configuration.path] if configuration else [])]
        is_revised = any(is_within(file, each) for file in files for each in rules if each != Path())
        paths = _paths(job)
        inside = [file for file in files if any(is_within(file, path) for path in paths)]
        if is_revised or not job.pack.layouts:
            touched = [path for path in paths if is_revised or any(is_within(file, path) for file in inside)]
            failures = assign_paths(job, touched)
            errors += [error for error in failures if not isinstance(error, NoTargetError)]
        else:
            _add(job, [location for file in inside for location in holders(job, file)])
            _add(job, _around_named_files(job, files))
        if not is_revised:
            _add(job, _readers(job, _strays(job, files)))
    return errors


def _paths(job: Job) -> list[str]:
    return ["."] if job.paths is None else job.paths


def _around_named_files(job: Job, files: list[str]) -> list[Location]:
    """A path such as `kernels/*/main.py` stands for the folder's target, which holds the files beside it too."""
    folders = dict.fromkeys(os.path.dirname(path) or "." for path in _paths(job) if os.path.isfile(path))
    touched = (folder for folder in folders if any(is_within(file, folder) for file in files))
    return [each for folder in touched for each in find_targets(job.pack, folder, job.settings, exactly=True)]


def _add(job: Job, locations: list[Location]) -> None:
    job.locations |= {each: None for each in locations if not job.settings.excludes_target(each)}


def holders(job: Job, file: str) -> list[Location]:
    places = (file, *map(str, Path(file).parents))
    return next(filter(None, (find_targets(job.pack, each, job.settings, exactly=True) for each in places)), [])


def _strays(job: Job, files: list[str]) -> set[str]:
    """The source files outside the folders of the job's targets, such as tests and shared helpers."""
    folders = [location.folder for location in job.locations if not location.loose]
    sources = filter(language_for, files)
    return {os.path.realpath(file) for file in sources if not any(is_within(file, folder) for folder in folders)}


def _readers(job: Job, files: set[str]) -> list[Location]:
    """The job's other targets whose review reads one of the files."""
    if not files:
        return []
    everything = Job(job.pack, job.settings)
    # A path with no target in it has none that reads the files.
    assign_paths(everything, _paths(job))
    others = (each for each in everything.locations if each not in job.locations and not each.unreadable)
    return [location for location in others if _reads(job, location, files)]


def _reads(job: Job, location: Location, files: set[str]) -> bool:
    """Only a review can tell what it reads. This one stops at the first of the files, and runs no probe."""
    # A target that cannot be reviewed at all is not made so by a file that it never came to read.
    with suppress(RulecheckError):
        review = Review(job.pack, location, replace(job.settings, prober=None))
        for rule in review.wanted_rules():
            review.result(rule)
            read = [*(file.location for file in review.target.opened()), *review.target.problems]
            if not files.isdisjoint(map(os.path.realpath, read)):
                return True
    return False
