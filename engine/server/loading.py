"""Keeps each project's plan, and each open pack's load errors, in step with the files that they come from."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rulecheck.dsl import drafts
from rulecheck.dsl.confinement import checkout_of
from rulecheck.dsl.documents import RULE_SUFFIXES
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.locating import manifests
from rulecheck.dsl.model import Pack, PackWarning

from .. import session
from ..options.configuration import FILE_NAME, Configuration, chosen_configuration
from ..options.request import Request
from ..packs import load_pack
from ..source.path_globs import expand
from .texts import normal, saved_text

Texts = Mapping[str, str]
# By so many nanoseconds, the time of a file may lag behind the clock.
_CLOCK_TICK = 10_000_000


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Watch:
    """Some files and folders as they were, saved or not. Asking the disk works with every editor, and costs little."""

    def __init__(self, paths: Iterable[str | Path], texts: Texts, read_from: int = 0) -> None:
        """A file that was written after the time `read_from`, in nanoseconds, may have been read before that."""
        self.stamps = {path: _stamp(path) for path in map(os.path.abspath, paths)}
        reading = range(read_from - _CLOCK_TICK, time.time_ns()) if read_from else range(0)
        self.stamps |= {path: None for path, stamp in self.stamps.items() if stamp and stamp[0] in reading}
        self.texts = self._among(texts)

    def _among(self, texts: Texts) -> Texts:
        return {path: text for path, text in texts.items() if {path, os.path.dirname(path)} & self.stamps.keys()}

    def has_changed(self, texts: Texts) -> bool:
        return self._among(texts) != self.texts or any(_stamp(path) != was for path, was in self.stamps.items())


def drafts_among(texts: Texts) -> Texts:
    """The open files that could be rules or configuration, and differ from what is saved."""
    documents = (path for path in texts if path.lower().endswith(RULE_SUFFIXES))
    return {path: texts[path] for path in documents if normal(texts[path]) != saved_text(path)}


def _up_to_checkout(folder: Path) -> Iterator[Path]:
    top = checkout_of(folder)
    for each in (folder, *folder.parents):
        yield each
        if each == top:
            return


def _contents(folder: Path) -> Iterator[str]:
    """A pack's folders, and the files in them that loading may read."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        yield parent
        yield from (os.path.join(parent, name) for name in names if name.lower().endswith(RULE_SUFFIXES))


def _sources(pack: Pack) -> Iterator[str]:
    return (path for folder in (*pack.folders, *pack.libraries) for path in _contents(folder))


def _with_absolute_place(error: RulecheckError) -> RulecheckError:
    place = error.place and error.place._replace(path=os.path.abspath(error.place.path))
    return RulecheckError(error.message, place)


def pack_holding(path: str) -> Path | None:
    return next((folder for folder in _up_to_checkout(Path(path).parent) if manifests(folder)), None)


@dataclass
class CheckedPack:
    watch: Watch
    error: RulecheckError | None = None
    warnings: tuple[PackWarning, ...] = ()


def check_pack(folder: Path, unsaved: Texts) -> CheckedPack:
    started = time.time_ns()
    try:
        with drafts.using(unsaved):
            pack = load_pack(folder)
    except RulecheckError as error:
        blamed = [error.place.path] if error.place else []
        return CheckedPack(Watch([*_contents(folder), *blamed], unsaved, started), error)
    return CheckedPack(Watch(_sources(pack), unsaved, started), warnings=pack.warnings)


@dataclass
class Home:
    """Where the review of one folder's files starts: at the nearest configuration, or else at the editor's root."""

    folder: str
    configuration: str | None
    watch: Watch


def home_of(folder: Path, request: Request, roots: Iterable[str], unsaved: Texts) -> Home:
    names = (FILE_NAME, "pyproject.toml")
    candidates = [each / name for each in _up_to_checkout(folder) for name in names]
    watch = Watch(candidates, unsaved)
    start = next(each for each in (folder, *folder.parents) if os.path.isdir(each))
    with chdir(start), drafts.using(unsaved):
        try:
            found = chosen_configuration(request)
            path = os.path.abspath(found.path) if found else None
        except RulecheckError as error:
            # The project's own plan will meet the same error, and show it.
            there = (str(each) for each in candidates if os.path.lexists(each))
            path = os.path.abspath(error.place.path) if error.place else next(there, None)
    if path and not request.config:
        return Home(os.path.dirname(path), path, watch)
    holding = [root for root in roots if folder.is_relative_to(root) and os.path.isdir(root)]
    return Home(max(holding, key=len, default=str(checkout_of(start) or start)), path, watch)


class Project:
    """The packs and settings for the files that share a home. Its paths start at `folder`."""

    def __init__(self, home: Home, request: Request) -> None:
        self.folder = home.folder
        self.configuration = home.configuration
        # `changed` chooses the packs that can tell their own files, where nothing names any.
        self.request = replace(request, changed=True, offline=True, no_report=True, processes=1)
        self.plan: session.Plan | None = None
        self.error: RulecheckError | None = None
        self.watch: Watch | None = None

    def look_for_new_paths(self) -> None:
        """The next `refresh` plans anew, if a glob of the configuration matches something else by now."""
        if self.plan and self.plan.configuration:
            folder = str(self.plan.configuration.path.parent)
            globs = (glob for job in self.plan.jobs for glob in job.globs)
            with chdir(self.folder):
                if any(expand(glob.text, folder, glob.place).matches != glob.matches for glob in globs):
                    self.watch = None

    def refresh(self, unsaved: Texts) -> None:
        """A draft that does not load leaves the last plan in force, so that findings stay while a rule is typed."""
        if self.watch and not self.watch.has_changed(unsaved):
            return
        started = time.time_ns()
        with chdir(self.folder):
            plan, self.error = self._planned(unsaved)
            self.watch = Watch(self._read(plan or self.plan, unsaved), unsaved, started)
            self.plan = plan if plan or not self.watch.texts else self.plan or self._planned({})[0]

    def _planned(self, unsaved: Texts) -> tuple[session.Plan | None, RulecheckError | None]:
        try:
            with drafts.using(unsaved):
                plan = session.plan(self.request, session.Frontend())
        except RulecheckError as error:
            return None, _with_absolute_place(error)
        return replace(plan, request=replace(plan.request, changed=False)), None

    def _read(self, plan: session.Plan | None, unsaved: Texts) -> Iterator[str | Path]:
        """What the plan rests on, or what it would if it loaded."""
        yield from (path for job in (plan.jobs if plan else ()) for path in _sources(job.pack))
        yield from filter(None, [self.configuration, self.error and self.error.place and self.error.place.path])
        named = list(self.request.packs or ())
        with suppress(RulecheckError), drafts.using(unsaved):
            if configuration := chosen_configuration(self.request):
                named += _named_in(configuration)
        for path in named:
            yield path
            yield from _contents(Path(path)) if self.error else ()


def _named_in(configuration: Configuration) -> list[str]:
    entries = configuration.document.get("packs", [])
    return [configuration.resolve(entry[key]) for entry in entries for key in ("pack", "answers") if key in entry]
