"""Expands a glob in the configuration's `paths`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from rulecheck.dsl.errors import EvaluationError, Place, RulecheckError

from .discovery import listing_of
from .patterns import Globs, globs
from .targets import may_lead_into


class PathGlob(NamedTuple):
    text: str
    place: Place
    # None lies within another, since a folder stands for all that it holds.
    matches: tuple[str, ...]
    # Why it may have missed something.
    unread: tuple[str, ...] = ()

    def faults(self) -> Iterator[RulecheckError]:
        for cause in self.unread:
            yield RulecheckError(f"the glob `{self.text}` may match in {cause}", self.place)
        if not self.matches and not self.unread:
            yield RulecheckError(f"the glob `{self.text}` matches nothing", self.place)


def is_glob(text: str, folder: str) -> bool:
    """A path that exists is itself, whatever its characters."""
    return any(mark in text for mark in "*?[") and not os.path.lexists(os.path.join(folder, text))


def expand(text: str, folder: str, place: Place) -> PathGlob:
    """It sees what a review of the folder would: nothing that `.gitignore` names, and no virtual environment."""
    # All that is below a folder is that folder.
    steps = ["/" if text.startswith("/") else ".", *text.removesuffix("/**").split("/")]
    while steps and not is_glob(steps[0], folder):
        folder = os.path.normpath(os.path.join(folder, steps.pop(0)))
    if not steps or not os.path.isdir(folder):
        return PathGlob(text, place, (folder,) if os.path.isdir(folder) else ())
    pattern = "/" + "/".join(steps)
    try:
        matcher = globs((pattern,))
    except EvaluationError as error:
        raise RulecheckError(str(error), place) from None
    listing = listing_of(folder)
    found = dict.fromkeys(filter(None, (_outermost_match(matcher, path) for path in listing.files)))
    unread = (
        f"{os.path.normpath(os.path.join(folder, path))}, which could not be read: {cause}"
        for path, cause in listing.problems.items()
        if os.path.basename(path) != ".gitignore" and may_lead_into(pattern, path)
        if not path.startswith(tuple(found))
    )
    return PathGlob(text, place, tuple(os.path.normpath(os.path.join(folder, path)) for path in found), tuple(unread))


def _outermost_match(matcher: Globs, file: str) -> str | None:
    folders = (file[: index + 1] for index, character in enumerate(file) if character == "/")
    return next(filter(matcher.match, (*folders, file)), None)
