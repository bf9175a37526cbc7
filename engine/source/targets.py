"""A target: the folder that one report is about."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from rulecheck.dsl.confinement import checkout_of, is_inside, is_version_control
from rulecheck.dsl.decoding import UnreadableError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.values import UndecidedError, Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from .files import File, shown_path
from .languages import LANGUAGES
from .patterns import Globs, globs
from .target_settings import TargetSettings
from .unsaved import with_unsaved
from .walking import Listing, walk

T = TypeVar("T")


class Location(NamedTuple):
    """Where a target is. Unlike a Target, it can be sent to another process."""

    folder: str
    layout: str | None = None
    main: str | None = None
    loose: bool = False
    # What the user wrote, where the folder is a clone or an unpacked archive of ours.
    fetched: str | None = None
    # For an installed package: the entries of the folder that belong to it.
    only: tuple[str, ...] = ()
    has_source: bool = True
    # Why nothing in the folder can be reviewed.
    unreadable: str | None = None

    @property
    def shown(self) -> str:
        path = os.path.join(self.folder, self.main) if self.loose and self.main else self.folder
        return self.fetched or shown_path(os.path.normpath(path))


def as_words(value: Any) -> tuple[str, ...]:
    return () if value is None else (value,) if isinstance(value, str) else tuple(map(str, value))


def may_lead_into(pattern: str, folder: str) -> bool:
    """A glob with no inner `/` matches at any depth. Any other starts at the top."""
    if "/" not in pattern.rstrip("/") or folder == ".":
        return True
    steps = takewhile(lambda step: step != "**", pattern.strip("/").split("/"))
    return all(map(fnmatchcase, folder.strip("/").split("/"), steps))


def _hidden_by(closed: dict[str, str], patterns: tuple[str, ...]) -> Unknown | None:
    """Why files may be missing, if the globs could match inside a folder that was not entered."""
    for folder, reason in closed.items():
        if not patterns or any(may_lead_into(pattern, folder) for pattern in patterns):
            return Unknown(reason)
    return None


@fact_type
class Target:
    """What is being reviewed, as the name `target`."""

    path: Annotated[str, "The path, as reports show it."]
    layout: Annotated[str | None, "The name of the pack's layout that it has."]
    has_source: Annotated[bool, "False for a target that has no files, and can only be probed."]

    def __init__(self, location: Location, pack: Pack, settings: TargetSettings) -> None:
        self.location = location
        self.folder = location.folder
        self.fetched = location.fetched is not None
        self.path = location.shown
        self.layout = location.layout
        self.has_source = location.has_source
        self.pack = pack
        self.settings = settings
        self.problems: dict[str, tuple[int, str]] = {}
        # Whether work on it may be shared with a forked process.
        self.may_fork = False
        self._real_folders: dict[str, str] = {}
        self._files: dict[str, File] = {}
        self._derived: dict[object, Any] = {}

    def __str__(self) -> str:
        return self.path

    def derived(self, provider: Callable[[Target], T]) -> T:
        """What `provider` makes of the whole target, worked out once."""
        if provider not in self._derived:
            self._derived[provider] = provider(self)
        result: T = self._derived[provider]
        return result

    @fact
    def name(self) -> str:
        """The folder's name, or a loose file's without its suffix."""
        if self.location.loose and self.location.main:
            return shown_path(Path(self.location.main).stem)
        return shown_path(os.path.basename((self.location.fetched or os.path.abspath(self.folder)).rstrip("/")))

    @fact
    def main(self) -> File | None:
        """The file that made the folder a target, if the pack has layouts."""
        return self.open(self.location.main) if self.location.main else None

    @cached_property
    def repository(self) -> Path:
        """The nearest folder with `.git`; else the one that holds the pack's `under` folder; else the target's."""
        here = Path(os.path.abspath(self.folder))
        if self.fetched:
            return here
        return checkout_of(here) or self._holder_of_under(here) or here

    def _holder_of_under(self, here: Path) -> Path | None:
        """A stranger's `under` could name any folder above the target, so it counts only in the user's project."""
        under = self.pack.settings.get("targets", {}).get("under")
        holder = next((each.parent for each in here.parents if each.name == under), None)
        if holder is None or self.pack.is_built_in("targets", "under"):
            return holder
        return holder if is_inside(holder, ".") and not is_inside(os.path.expanduser("~"), holder) else None

    @cached_property
    def _allowed(self) -> tuple[str, ...]:
        named = [self.settings.parameters[name] for name, each in self.pack.parameters.items() if each.kind == "path"]
        by_user = [path for path in named if path and path in self.settings.named_paths]
        return tuple(os.path.join(os.path.realpath(path), "") for path in (self.folder, str(self.repository), *by_user))

    def allows(self, location: str) -> bool:
        if "\0" in location:
            return False
        folder, name = os.path.split(location)
        if name in ("", ".", "..") or os.path.islink(location):
            return self._holds(os.path.realpath(location) + os.sep)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return self._holds(os.path.join(self._real_folders[folder], name, ""))

    def _holds(self, real: str) -> bool:
        return any(real.startswith(root) and not is_version_control(real[len(root) :]) for root in self._allowed)

    def require_allowed(self, location: str) -> None:
        if not self.allows(location):
            raise UnreadableError(location, "it lies outside the target's repository")

    def unsaved_text(self, location: str) -> str | None:
        return self.settings.unsaved.get(os.path.abspath(location)) if self.settings.unsaved else None

    def has_file(self, location: str) -> bool:
        """On disk, or unsaved."""
        return os.path.isfile(location) or self.unsaved_text(location) is not None

    def open(self, relative: str) -> File:
        if relative not in self._files:
            self._files[relative] = File(self, relative)
        return self._files[relative]

    def opened(self) -> list[File]:
        """The files whose text a rule has needed."""
        return [file for file in self._files.values() if "source" in vars(file)]

    def opened_as(self, path: str) -> File | None:
        return next((file for file in self.opened() if file.path == path), None)

    @fact_method
    def file(self, name: str) -> File | None:
        """The file at a path from the target's folder, or none."""
        location = os.path.join(self.folder, name)
        if not self.has_source and name not in self.settings.named_paths:
            return None
        try:
            self.require_allowed(os.path.dirname(location) or ".")
        except UnreadableError as error:
            raise UndecidedError(str(error)) from None
        is_there = self.has_file(location) or (os.path.lexists(location) and not os.path.isdir(location))
        return self.open(name) if is_there else None

    @cached_property
    def _listing(self) -> Listing:
        if self.location.loose and self.location.main:
            return Listing([self.location.main], {})
        if not self.has_source:
            return Listing([], {})
        if tops := self.location.only:
            whole = Listing([top for top in tops if os.path.isfile(os.path.join(self.folder, top))], {})
            for top in [top for top in tops if top not in whole.files]:
                part = self._listed(top)
                whole.files.extend(f"{top}/{path}" for path in part.files)
                whole.problems.update({f"{top}/{path}": cause for path, cause in part.problems.items()})
            return whole
        found = self._listed("")
        kept = [path for path in found.files if not self.settings.excludes(os.path.join(self.folder, path))]
        return Listing(kept, found.problems)

    @property
    def listing(self) -> list[str]:
        return self._listing.files

    def _listed(self, folder: str) -> Listing:
        """Its problems are the folders that could not be entered, each with a reason for the report."""
        location = os.path.normpath(os.path.join(self.folder, folder))
        shared: dict[str, Listing] = self.settings.listings
        if folder and location not in shared:
            shared[location] = walk(location, self.allows)
        found = shared[location] if folder else walk(location, self.allows)
        closed = {}
        for path, cause in found.problems.items():
            shown = shown_path(os.path.normpath(os.path.join(location, path)))
            self.problems[shown] = (1, cause)
            if os.path.basename(path) != ".gitignore":
                closed[path] = f"{shown} could not be read: {cause}"
        return Listing(with_unsaved(found.files, location, self.settings.unsaved), closed)

    def _may_hold_roles(self, folder: str, wanted: tuple[str, ...]) -> bool:
        """A file has the role of its folder, or one that the pack lists before it."""
        order = [*(role for role, _ in self._roles), "product"]
        last = order.index(self.role_of(f"{folder.rstrip('/')}/"))
        return not wanted or any(role in wanted for role in order[: last + 1])

    @fact_method
    def role_of(self, relative: str) -> str:
        """The role that a file at this path would have."""
        return next((role for role, patterns in self._roles if patterns.match(relative)), "product")

    @cached_property
    def _roles(self) -> list[tuple[str, Globs]]:
        return [(role, globs(tuple(patterns))) for role, patterns in self.pack.settings.get("roles", {}).items()]

    @fact_method
    def files(self, glob: Any = None, role: Any = None, language: str | None = None) -> list[File]:
        """The target's files, narrowed by globs (as in `.gitignore`), roles and a language. Each may be left out."""
        key = (as_words(glob), as_words(role), language)
        if key not in self._derived:
            paths: Iterable[str] = self.listing
            if language:
                suffixes = LANGUAGES[language].suffixes if language in LANGUAGES else ()
                paths = [path for path in paths if path.endswith(suffixes)]
            if key[0]:
                paths = filter(globs(key[0]).match, paths)
            files = (file for file in map(self.open, paths) if not key[1] or file.role in key[1])
            closed = {path: why for path, why in self._listing.problems.items() if self._may_hold_roles(path, key[1])}
            self._derived[key] = doubted(files, _hidden_by(closed, key[0]))
        found: list[File] = self._derived[key]
        return found

    @fact_method
    def files_under(self, folder: str | None, glob: Any) -> list[File]:
        """Files under another folder: one in the target's repository, or one that the user set as a parameter."""
        if folder is None:
            return []
        location = os.path.abspath(folder) if folder in self.settings.named_paths else self.repository / folder
        try:
            self.require_allowed(str(location))
        except UnreadableError as error:
            raise UndecidedError(str(error)) from None
        if not os.path.isdir(location):
            return []
        prefix = os.path.relpath(location, self.folder).replace(os.sep, "/")
        paths, closed = self._listed(prefix)
        matching = filter(globs(as_words(glob)).match, paths) if paths else ()
        files = (self.open(path if prefix == "." else f"{prefix}/{path}") for path in matching)
        return doubted(files, _hidden_by(closed, as_words(glob)))

    def default_files(self, patterns: tuple[str, ...], language: str) -> list[File]:
        """What a query reads."""
        if self.main and not patterns and not self.pack.settings.get("files"):
            return [self.main] if self.main.language == language else []
        return self.files(patterns or as_words(self.pack.settings.get("files")), None, language)
