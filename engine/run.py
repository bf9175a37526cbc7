"""Finds the targets of a run, and reviews each of them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from rulecheck.dsl.model import Layout, Pack

from .report import Report
from .review import Review
from .settings import Settings, make_settings
from .source.discovery import discover
from .source.targets import Location


def check(
    pack: Pack,
    target: str | os.PathLike[str],
    *,
    parameters: Mapping[str, object] | None = None,
    assume: Mapping[str, object] | None = None,
) -> list[Report]:
    """One report for each target at or below a path. Raises RulecheckError if there is none."""
    settings = make_settings(pack, parameters or {}, assume or {})
    return list(review_all(pack, find_targets(pack, os.fspath(target), settings), settings))


def find_targets(pack: Pack, argument: str, settings: Settings) -> list[Location]:
    nowhere = Review(pack, Location("."), settings)
    layouts = [layout for layout in pack.layouts if layout.when is None or nowhere.plain_value(layout.when)]

    def accepts(layout: Layout, location: Location) -> bool:
        # A candidate that cannot be judged is kept, so that its report says why.
        return layout.where is None or Review(pack, location, settings).plain_value(layout.where) is not False

    return discover(argument, pack, layouts, accepts)


def review_all(pack: Pack, locations: list[Location], settings: Settings) -> Iterator[Report]:
    for location in locations:
        yield Review(pack, location, settings).report()
