"""Reviews one target."""

from __future__ import annotations

import time
from collections.abc import Callable

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..evaluate.review import Review
from ..options.settings import Settings
from ..report import Report
from ..source.targets import Location

_FILES_WORTH_A_PROCESS = 400
Announce = Callable[[str], None]


def _review(
    pack: Pack, location: Location, settings: Settings, announce: Announce | None = None, *, may_fork: bool = False
) -> Report:
    started = time.monotonic()
    current = Review(pack, location, settings)
    current.target.may_fork = may_fork
    if location.unreadable:
        return current.unread_report(location.unreadable)
    current.require_reviewable()
    if announce and pack.announcement:
        announce(" ".join(str(current.plain_value(pack.announcement)).split()))
    if may_fork and pack.scored and len(current.target.listing) >= _FILES_WORTH_A_PROCESS:
        from .split_scoring import score_in_two_processes

        score_in_two_processes(current)
    if settings.attend:
        settings.attend(current)
    report = current.report()
    if current.curable:
        from ..rewrite.cures import with_edits

        report = with_edits(current, report)
    if pack.scored:
        report.metadata.update(date=time.strftime("%Y-%m-%d"), duration_seconds=round(time.monotonic() - started, 1))
    return report


def review_or_error(
    pack: Pack, location: Location, settings: Settings, announce: Announce | None = None, *, may_fork: bool = False
) -> Report | RulecheckError:
    """A target that cannot be reviewed gives its error, so that the others are still reviewed."""
    try:
        return _review(pack, location, settings, announce, may_fork=may_fork)
    except RulecheckError as error:
        return error
