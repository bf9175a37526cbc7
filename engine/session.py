"""Finds the targets of a run, and reviews each of them."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Layout, Pack

from .evaluate.review import Review
from .options.answers import read_answers
from .options.settings import Settings, make_settings
from .packs import require_rules
from .report import Report
from .source.discovery import discover, folder_target
from .source.targets import Location

_TARGETS_WORTH_A_PROCESS = 4
_FILES_WORTH_A_PROCESS = 400
Announce = Callable[[str], None]


def check(
    pack: Pack,
    target: str | os.PathLike[str],
    *,
    parameters: Mapping[str, object] | None = None,
    assume: Mapping[str, object] | None = None,
    answers: str | os.PathLike[str] | None = None,
) -> list[Report]:
    """One report for each target at or below a path. Raises RulecheckError if there is none."""
    require_rules(pack)
    settings = make_settings(pack, parameters or {}, assume or {})
    settings.answers = read_answers(Path(answers), pack) if answers else {}
    return [review(pack, location, settings) for location in find_targets(pack, os.fspath(target), settings)]


def find_targets(pack: Pack, argument: str, settings: Settings, *, exactly: bool = False) -> list[Location]:
    """With `exactly`, only the folder itself is considered."""
    if not pack.layouts:
        from .source.fetching import fetch

        if fetched := fetch(argument, pack, settings.offline):
            return [fetched]
    nowhere = Review(pack, Location("."), settings)
    layouts = [layout for layout in pack.layouts if layout.when is None or nowhere.plain_value(layout.when)]

    def accepts(layout: Layout, location: Location) -> bool:
        # A candidate that cannot be judged is kept, so that its report says why.
        return layout.where is None or Review(pack, location, settings).plain_value(layout.where) is not False

    return folder_target(argument, layouts, accepts) if exactly else discover(argument, pack, layouts, accepts)


def sourceless_target(pack: Pack, settings: Settings) -> Location | None:
    name = Review(pack, Location("."), settings).plain_value(pack.sourceless) if pack.sourceless else None
    return Location(".", fetched=str(name), has_source=False) if name else None


def review(
    pack: Pack, location: Location, settings: Settings, announce: Announce | None = None, *, may_fork: bool = False
) -> Report:
    started = time.monotonic()
    current = Review(pack, location, settings)
    if location.unreadable:
        return current.unread_report(location.unreadable)
    current.require_reviewable()
    if announce and pack.announcement:
        announce(" ".join(str(current.plain_value(pack.announcement)).split()))
    if may_fork and pack.scored and len(current.target.listing) >= _FILES_WORTH_A_PROCESS:
        from .running.split_scoring import score_in_two_processes

        score_in_two_processes(current)
    report = current.report()
    if pack.scored:
        report.metadata.update(date=time.strftime("%Y-%m-%d"), duration_seconds=round(time.monotonic() - started, 1))
    return report


def review_or_error(
    pack: Pack, location: Location, settings: Settings, announce: Announce | None = None, *, may_fork: bool = False
) -> Report | RulecheckError:
    """A target that cannot be reviewed gives its error, so that the others are still reviewed."""
    try:
        return review(pack, location, settings, announce, may_fork=may_fork)
    except RulecheckError as error:
        return error


def review_all(
    pack: Pack, locations: list[Location], settings: Settings, announce: Announce, jobs: int | None = None
) -> Iterator[Report | RulecheckError]:
    """`jobs` is the most processes to use. By default, every core that has enough work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(jobs, len(locations)) if jobs else min(cores, len(locations) // _TARGETS_WORTH_A_PROCESS)
    may_share = (jobs or cores) > 1 and settings.prober is None and shortcuts_allowed()
    if may_share and processes > 1 and pack.announcement is None:
        from .running.workers import review_in_parallel

        return review_in_parallel(pack, locations, settings, processes)
    may_fork = may_share and sys.platform == "linux"
    return (review_or_error(pack, location, settings, announce, may_fork=may_fork) for location in locations)
