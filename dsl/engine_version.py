"""The least version of rulecheck that a pack asks for. It is checked first: an older engine cannot judge the rest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .builder import as_tuple
from .decoding import require_inside
from .documents import Mapping
from .errors import RulecheckError
from .locating import LIBRARIES, locate, manifests, packs_in, require_nearby
from .reading import read_document
from .version import VERSION

_KEY = "min_rulecheck"


def require_engine(manifest: object) -> None:
    """The manifest need not have passed its schema."""
    if not isinstance(manifest, Mapping) or _KEY not in manifest:
        return
    from packaging.version import InvalidVersion, Version

    written, place = str(manifest[_KEY]), manifest.at(_KEY)
    try:
        least = Version(written)
    except InvalidVersion:
        raise RulecheckError(f"`{_KEY}` must be one version, such as {VERSION}, and not `{written}`", place) from None
    if least > Version(VERSION):
        pack = f"the {manifest['name']} pack" if "name" in manifest else "this pack"
        message = f"{pack} needs rulecheck {written} or later, and this is {VERSION}. Upgrade rulecheck."
        raise RulecheckError(message, place)


def require_engine_of_relatives(manifest: object, folder: Path) -> None:
    """For a manifest that fails its schema: it may use keys of the version that its base or a library asks for."""
    pending, seen = [(manifest, folder)], {folder.resolve()}
    while pending:
        for relative, other in _relatives(*pending.pop()):
            if other.resolve() not in seen:
                seen.add(other.resolve())
                require_engine(relative)
                pending.append((relative, other))


def _relatives(manifest: object, folder: Path) -> Iterator[tuple[object, Path]]:
    """The packs that it extends or uses, as far as they can be read. What is wrong with the rest is said later."""
    if not isinstance(manifest, Mapping):
        return
    copies = (f"{LIBRARIES}/{name}" for name in packs_in(folder / LIBRARIES))
    for name in (*as_tuple(manifest.get("extend")), *as_tuple(manifest.get("use")), *copies):
        with suppress(RulecheckError):
            other = locate(str(name), folder)
            require_nearby(other, folder, "use", manifest.place)
            require_inside(path := manifests(other)[0], other, manifest.place)
            yield read_document(path), other
