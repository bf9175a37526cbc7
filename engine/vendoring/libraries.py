"""What a copy needs for the packs that it uses."""

from __future__ import annotations

from pathlib import Path

from rulecheck.dsl.confinement import builtin_root, is_inside
from rulecheck.dsl.loader import BASE_SUFFIX, libraries_of
from rulecheck.dsl.locating import LIBRARIES

from .contents import digest, read_source
from .lock import Lock


def read_with_libraries(folder: Path) -> dict[str, bytes]:
    """A pack's files, with each library that it does not already hold under `libraries/NAME`."""
    contents = read_source(folder)
    for name, library in libraries_of(folder).items():
        if not is_inside(library, folder):
            for file, content in read_source(library).items():
                contents[f"{LIBRARIES}/{name}/{file}"] = content
    return contents


def earlier_texts() -> dict[str, bytes]:
    """Released files of the built-in packs that copies have often edited, by their digests."""
    return {digest(text): text for text in map(Path.read_bytes, (builtin_root() / "moved").glob(f"*{BASE_SUFFIX}"))}


def bases_of_edited_files(lock: Lock, local: dict[str, str], upstream: dict[str, str]) -> dict[str, bytes]:
    """For each edited file whose tables have moved to a built-in library, the text that it was edited from.
    With that beside it, the file overrides the library only where it was edited."""
    moved = earlier_texts()
    return {
        name + BASE_SUFFIX: moved[locked]
        for name, locked in (lock.files | lock.edited_from).items()
        if locked in moved and name not in upstream and local.get(name) not in (None, locked, lock.files.get(name))
    }
