"""Finds the targets that the user's words stand for, and gives each to the jobs that review it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Layout, Pack
from rulecheck.dsl.standard import plural

from ..evaluate.review import Review
from ..options.jobs import Job
from ..options.settings import Settings
from ..source.discovery import Accepts, NoTargetError, discover, folder_target, left_out
from ..source.targets import Location


def find_targets(pack: Pack, argument: str, settings: Settings, *, exactly: bool = False) -> list[Location]:
    """With `exactly`, only the folder itself is considered."""
    if not pack.layouts and os.path.abspath(argument) not in settings.unsaved:
        from ..source.fetching import fetch

        if fetched := fetch(argument, pack, settings.offline):
            return [fetched]
    layouts, accepts = _layouts(pack, settings)
    if exactly:
        return folder_target(argument, layouts, accepts, settings.unsaved)
    return discover(argument, pack, layouts, accepts, settings.unsaved)


def _layouts(pack: Pack, settings: Settings) -> tuple[list[Layout], Accepts]:
    nowhere = Review(pack, Location("."), settings)
    layouts = [layout for layout in pack.layouts if layout.when is None or nowhere.plain_value(layout.when)]

    def accepts(layout: Layout, location: Location) -> bool:
        # A candidate that cannot be judged is kept, so that its report says why.
        return layout.where is None or Review(pack, location, settings).plain_value(layout.where) is not False

    return layouts, accepts


def left_out_files(job: Job, names: list[str]) -> list[str]:
    """The files below the named folders that would be reviewed only if they were named too."""
    folders = [name for name in names if os.path.isdir(name)] if job.pack.layouts else []
    if not folders:
        return []
    layouts, accepts = _layouts(job.pack, job.settings)
    found = (each for name in folders for each in left_out(name, list(job.locations), layouts, accepts))
    return list(dict.fromkeys(each.shown for each in found if not job.settings.excludes_target(each)))


def left_out_notice(job: Job, names: list[str]) -> str | None:
    paths = left_out_files(job, names)
    if not paths:
        return None
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if paths[3:] else "")
    noun = job.pack.noun
    return f"Left out {plural(paths, 'file')} with {noun}s, in no {noun}'s folder: {shown}. Name a file to review it."


def sourceless_target(pack: Pack, settings: Settings) -> Location | None:
    name = Review(pack, Location("."), settings).plain_value(pack.sourceless) if pack.sourceless else None
    return Location(".", fetched=str(name), has_source=False) if name else None


def is_within(path: str, folder: str | Path) -> bool:
    return Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))


def assign_targets(jobs: list[Job], names: list[str]) -> list[RulecheckError]:
    """With several packs, a path goes to those that are configured for it. Returns what could not be found."""
    errors = [] if names else [fault for job in jobs for glob in job.globs for fault in glob.faults()]
    work = [(job, path) for job in jobs for path in job.paths or ()] if not names else []
    for name in names:
        shares = [(job, share) for job in jobs for share in _shares(name, job)] if len(jobs) > 1 else [(jobs[0], name)]
        work += shares
        if not shares:
            errors.append(RulecheckError(f"no configured pack has {name} under its `paths`; name one with --pack"))
    errors += [error for job, name in work for error in assign_paths(job, [name], by_user=name in names)]
    return errors if names else errors + [fault for job in jobs for fault in _fruitless_globs(job)]


def assign_paths(job: Job, paths: list[str], *, by_user: bool = False) -> list[RulecheckError]:
    errors = []
    for path in paths:
        try:
            _assign(job, path, is_match=path in job.matched and not by_user)
        except RulecheckError as error:
            errors.append(error)
    return errors


def _assign(job: Job, name: str, *, is_match: bool) -> None:
    """What a glob matches may well hold no target, or be excluded. What is named may not."""
    try:
        found = find_targets(job.pack, name, job.settings)
    except NoTargetError:
        if is_match:
            return
        raise
    named = None if is_match else os.path.normpath(name)
    kept = [each for each in found if not job.settings.excludes_target(each) or each.shown == named]
    job.locations |= dict.fromkeys(kept)
    if not kept and not is_match:
        raise RulecheckError(f"every {job.pack.noun} at {name} is excluded by the configuration")


def _fruitless_globs(job: Job) -> Iterator[RulecheckError]:
    for glob in (glob for glob in job.globs if glob.matches):
        targets = {Path(os.path.abspath(each.shown)) for each in job.locations}
        holders = targets.union(*(each.parents for each in targets))
        matches = (Path(os.path.abspath(each)) for each in glob.matches)
        if not any(each in holders or each.parent in targets for each in matches):
            message = (
                f"the glob `{glob.text}` matches {plural(glob.matches, 'path')}, with no {job.pack.noun} to review"
            )
            yield NoTargetError(message, glob.place)


def _shares(name: str, job: Job) -> list[str]:
    if job.paths is None or not os.path.lexists(name) or any(is_within(name, path) for path in job.paths):
        return [name]
    return [path for path in job.paths if is_within(path, name)]
