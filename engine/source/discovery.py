"""Turns what the user named into the targets that it stands for."""

from __future__ import annotations

import os
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path

from rulecheck.dsl.confinement import checkout_of, is_inside
from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Layout, Pack

from .targets import Location
from .unsaved import Unsaved, with_unsaved
from .walking import Listing, walk

Accepts = Callable[[Layout, Location], bool]


class NoTargetError(RulecheckError):
    """The path exists, but holds nothing that the pack reviews."""


def path_named(argument: str, pack: Pack) -> str:
    path = os.path.normpath(argument) if os.path.lexists(argument) else _by_name(argument, pack)
    if not os.path.exists(path):
        raise RulecheckError(f"{argument} is a broken symbolic link")
    return path


def discover(argument: str, pack: Pack, layouts: list[Layout], accepts: Accepts, unsaved: Unsaved) -> list[Location]:
    path = os.path.normpath(argument) if os.path.abspath(argument) in unsaved else path_named(argument, pack)
    is_folder = os.path.isdir(path)
    if not pack.layouts:
        folder, name = os.path.split(path)
        return [Location(path) if is_folder else Location(folder or ".", None, name, loose=True)]
    found = (_below if is_folder else _of_file)(path, layouts, accepts, unsaved)
    if not found:
        names = ", ".join(dict.fromkeys(_wanted(layout) for layout in layouts if layout.each_file or not layout.loose))
        where = "in or below" if is_folder else "in or beside"
        advice = _conversion_advice(path, pack) if is_folder else ""
        raise NoTargetError(f"no {pack.noun} {where} {argument}: the {pack.name} pack looked for {names}{advice}")
    return found


def _conversion_advice(root: str, pack: Pack) -> str:
    conversion = pack.fixing.conversion
    if conversion is None:
        return ""
    for folder, names in _folders(root, listing_of(root)).items():
        if conversion.source in names:
            missing = " and ".join(name for name in conversion.needs if name not in names)
            command = f"`rulecheck convert --pack {pack.name} {folder}`"
            return f". {command} writes {conversion.result} from {conversion.source}" + (
                f", once {missing} is beside it." if missing else "."
            )
    return ""


def left_out(root: str, found: list[Location], layouts: list[Layout], accepts: Accepts) -> list[Location]:
    """The files below a folder that lie in no target, and would be targets if they were named."""
    by_name = [layout for layout in layouts if layout.loose and not layout.each_file]
    if not by_name or not os.path.isdir(root) or any(each.folder == os.path.normpath(root) for each in found):
        return []
    taken = {(each.folder, each.main if each.loose else None) for each in found}
    return [
        location
        for folder, names in _folders(root, listing_of(root)).items()
        if (folder, None) not in taken
        for location in _loose_files(folder, [name for name in names if (folder, name) not in taken], by_name, accepts)
    ]


def _wanted(layout: Layout) -> str:
    return ", ".join(layout.files) + (f" with {' and '.join(layout.beside)}" if layout.beside else "")


def _by_name(argument: str, pack: Pack) -> str:
    under = pack.settings.get("targets", {}).get("under")
    parent = os.path.dirname(argument.rstrip("/")) or "."
    known = [os.path.normpath(os.path.join(parent, name)) for name in _names_in(parent)]
    if under and os.path.isdir(under) and not os.path.isabs(argument):
        folders = sorted({os.path.dirname(path) for path in walk(under).files})
        named = [folder for folder in folders if f"/{folder}".endswith(f"/{argument}")]
        if os.path.isdir(os.path.join(under, argument)):
            return os.path.join(under, argument)
        if len(named) == 1:
            return os.path.join(under, named[0])
        if named:
            raise RulecheckError(f"`{argument}` could be " + " or ".join(f"{under}/{folder}" for folder in named))
        known += [os.path.basename(folder) for folder in folders if folder]
    advice = suggestion(argument, known)
    raise RulecheckError(f"{argument} does not exist.{advice if 'Did you' in advice else ''}")


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def folder_target(folder: str, layouts: list[Layout], accepts: Accepts, unsaved: Unsaved) -> list[Location]:
    """The folder itself, if it is a target. Likewise for a file, where the pack looks for single files."""
    if os.path.isfile(folder):
        found = _of_file(folder, layouts, accepts, unsaved) if any(layout.each_file for layout in layouts) else []
        return [each for each in found if each.loose]
    return _in_folder(
        folder, [name for name in with_unsaved(_names_in(folder), folder, unsaved) if "/" not in name], layouts, accepts
    )


def _in_folder(folder: str, names: list[str], layouts: list[Layout], accepts: Accepts) -> list[Location]:
    for layout in layouts:
        if not layout.loose and all(name in names for name in layout.beside):
            for main in (name for pattern in layout.files for name in names if fnmatchcase(name, pattern)):
                if accepts(layout, location := Location(folder, layout.name, main)):
                    return [location]
    return []


def listing_of(root: str) -> Listing:
    repository = checkout_of(Path(os.path.abspath(root))) or root
    return walk(root, lambda link: is_inside(link, repository))


def _folders(root: str, listing: Listing) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in listing.files:
        folder, _, name = path.rpartition("/")
        folders.setdefault(os.path.normpath(os.path.join(root, folder)), []).append(name)
    return dict(sorted(folders.items()))


def _below(root: str, layouts: list[Layout], accepts: Accepts, unsaved: Unsaved) -> list[Location]:
    listing = listing_of(root)
    listing = listing._replace(files=with_unsaved(listing.files, root, unsaved))
    found: list[Location] = []
    by_file = [layout for layout in layouts if layout.each_file]
    for folder, names in _folders(root, listing).items():
        found += _in_folder(folder, names, layouts, accepts) or _loose_files(folder, names, by_file, accepts)
    return found + [
        Location(os.path.normpath(os.path.join(root, path)), unreadable=cause)
        for path, cause in sorted(listing.problems.items())
    ]


def _of_file(path: str, layouts: list[Layout], accepts: Accepts, unsaved: Unsaved) -> list[Location]:
    folder, name = os.path.split(path)
    folder = folder or "."
    return folder_target(folder, layouts, accepts, unsaved) or _loose_files(folder, [name], layouts, accepts)


def _loose_files(folder: str, names: list[str], layouts: list[Layout], accepts: Accepts) -> list[Location]:
    found = []
    for name in names:
        for layout in layouts:
            fits = layout.loose and any(fnmatchcase(name, pattern) for pattern in layout.files)
            if fits and accepts(layout, location := Location(folder, layout.name, name, loose=True)):
                found.append(location)
                break
    return found
