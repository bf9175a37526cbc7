"""Decides how many processes a job is worth."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator

from rulecheck.dsl.cache import shortcuts_allowed
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..options.settings import Settings
from ..report import Report
from ..source.targets import Location
from .reviewing import Announce, review_or_error

_TARGETS_WORTH_A_PROCESS = 4


def review_all(
    pack: Pack, locations: list[Location], settings: Settings, announce: Announce, jobs: int | None = None
) -> Iterator[Report | RulecheckError]:
    """`jobs` is the most processes to use. By default, every core that has enough work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(jobs, len(locations)) if jobs else min(cores, len(locations) // _TARGETS_WORTH_A_PROCESS)
    may_share = (jobs or cores) > 1 and settings.prober is None and shortcuts_allowed()
    if may_share and processes > 1 and pack.announcement is None:
        from .workers import review_in_parallel

        return review_in_parallel(pack, locations, settings, processes)
    return _review_in_turn(pack, locations, settings, announce, may_fork=may_share and sys.platform == "linux")


def _review_in_turn(
    pack: Pack, locations: list[Location], settings: Settings, announce: Announce, *, may_fork: bool
) -> Iterator[Report | RulecheckError]:
    for number, location in enumerate(locations):
        # The review of a whole repository leaves much behind, in a generation that is seldom collected.
        if number and not pack.layouts and not location.loose:
            gc.collect()
        yield review_or_error(pack, location, settings, announce, may_fork=may_fork)
