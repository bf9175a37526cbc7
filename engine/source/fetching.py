"""Targets that are not yet a folder: archives, git URLs, and names from the pack's table."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulecheck.dsl.cache import cache_folder, digest
from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack

from . import git
from .targets import Location

_ARCHIVE_SUFFIXES = (".whl", ".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def fetch(argument: str, pack: Pack, offline: bool) -> Location | None:
    """None for an ordinary path."""
    if os.path.lexists(argument):
        is_archive = os.path.isfile(argument) and argument.lower().endswith(_ARCHIVE_SUFFIXES)
        return _unpacked(argument) if is_archive else None
    if parts := git.split_url(argument):
        return _cloned(*parts, offline=offline)
    names = pack.settings.get("targets", {}).get("names", {})
    if not names or "/" in argument or argument.lower().endswith(_ARCHIVE_SUFFIXES):
        return None
    known = {_plain(word): entry for name, entry in names.items() for word in _spellings(name, entry)}
    entry = known.get(_plain(argument), {"distributions": [argument]})
    if pack.is_built_in("targets", "names"):
        found = _installed(entry) or _nearby(entry, [word for word, other in known.items() if other is entry])
    else:  # A stranger's table must not turn a name into some other folder of the user's.
        found = _installed({"distributions": [argument]}) or _nearby({}, [_plain(argument)])
    if found is None and "repository" not in entry:
        advice = suggestion(_plain(argument), known) or f" Known: {', '.join(names)}."
        raise RulecheckError(f"`{argument}` is no path, installed package or known {pack.noun}.{advice}")
    return found or _cloned(entry["repository"], None, entry.get("folder"), offline=offline)


def _spellings(name: str, entry: dict[str, Any]) -> list[str]:
    return [name, *entry.get("aliases", ()), *entry.get("distributions", ())]


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def _cached(kind: str, key: str, fill: Callable[[Path], object], *, refresh: bool) -> Path:
    """The folder is replaced only once its successor is whole."""
    folder = cache_folder() / kind / key[:24]
    if folder.is_dir() and not refresh:
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch, "fresh")
            fresh.mkdir()
            fill(fresh)
            shutil.rmtree(folder, ignore_errors=True)
            fresh.rename(folder)
    except OSError as error:
        raise RulecheckError(f"cannot write to {folder.parent}: {error.strerror}. Set RULECHECK_CACHE_DIR.") from None
    return folder


def _unpacked(argument: str) -> Location:
    from .archives import unpack

    try:
        with open(argument, "rb") as stream:
            key = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise RulecheckError(f"cannot read {argument}: {error.strerror}") from None
    folder = _cached("archives", key, lambda fresh: unpack(Path(argument), fresh), refresh=True)
    inside = list(folder.iterdir())
    is_wrapped = len(inside) == 1 and inside[0].is_dir() and not argument.lower().endswith(".whl")
    return Location(str(inside[0] if is_wrapped else folder), fetched=argument)


def _cloned(url: str, ref: str | None, subfolder: str | None, *, offline: bool) -> Location:
    shown = git.without_credentials(url) + (f"@{ref}" if ref else "")

    def fill(fresh: Path) -> None:
        if offline:
            raise RulecheckError(f"{shown} has not been cloned before, and --offline forbids cloning")
        git.clone(url, ref, fresh)

    root = _cached("clones", digest([shown.encode(errors="replace")]), fill, refresh=not offline)
    folder = (root / (subfolder or "")).resolve()
    if not (folder.is_dir() and folder.is_relative_to(root.resolve())):
        raise RulecheckError(f"{shown} has no folder `{subfolder}`")
    return Location(str(folder), fetched=shown + (f"#subdirectory={subfolder}" if subfolder else ""))


def _installed(entry: dict[str, Any]) -> Location | None:
    from importlib import metadata
    from urllib.parse import unquote, urlsplit

    for name in filter(_plain, entry.get("distributions", ())):
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            return Location(unquote(urlsplit(origin["url"]).path))
        tops = {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}
        label = f"{distribution.name} {distribution.version} (installed)"
        return Location(str(distribution.locate_file("")), fetched=label, only=tuple(sorted(tops)))
    return None


def _nearby(entry: dict[str, Any], spellings: list[str]) -> Location | None:
    """A folder in or beside the current one that has the target's name, or its repository as a remote."""
    remote = re.sub(r"^\w+://[^/]*/|\.git$", "", entry.get("repository", "")).lower()
    for parent in (".", ".."):
        for name in sorted(os.listdir(parent)) if os.access(parent, os.R_OK) else ():
            folder = os.path.normpath(os.path.join(parent, name))
            config = Path(folder, ".git", "config")
            remotes = config.read_text("utf-8", "replace").lower() if os.access(config, os.R_OK) else ""
            is_clone = remote and re.search(rf"(?m)[/:]{re.escape(remote)}(\.git)?$", remotes)
            inner = os.path.join(folder, entry.get("folder", ""))
            if is_clone and os.path.isdir(inner):
                return Location(os.path.normpath(inner))
            if _plain(name) in spellings and os.path.isdir(folder):
                return Location(folder)
    return None
