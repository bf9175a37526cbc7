"""Finds the targets of a run, and reviews each of them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Layout, Pack

from .answers import read_answers
from .report import Report
from .review import Review
from .settings import Settings, make_settings
from .source.discovery import discover, folder_target
from .source.targets import Location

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


def review(pack: Pack, location: Location, settings: Settings, announce: Announce | None = None) -> Report:
    started = time.monotonic()
    current = Review(pack, location, settings)
    current.require_reviewable()
    if announce and pack.announcement:
        announce(" ".join(str(current.plain_value(pack.announcement)).split()))
    report = current.report()
    if pack.scored:
        report.metadata.update(date=time.strftime("%Y-%m-%d"), duration_seconds=round(time.monotonic() - started, 1))
    return report


def review_all(
    pack: Pack, locations: list[Location], settings: Settings, announce: Announce
) -> Iterator[Report | RulecheckError]:
    """A target that cannot be reviewed gives its error, and the others are still reviewed."""
    for location in locations:
        try:
            yield review(pack, location, settings, announce)
        except RulecheckError as error:
            yield error
