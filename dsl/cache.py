"""Remembers parsed and checked packs as JSON, so that a warm start needs no YAML, Lark or jsonschema.

An entry has a name, which says where it is kept, and a key, which must match for it to count. A damaged one is ignored.
The built-in packs' entries are made when rulecheck is built, and are trusted on the same terms as any other.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import drafts
from .confinement import builtin_root
from .documents import Decimal, Mapping, Sequence
from .errors import Place, RulecheckError

PREBUILT = builtin_root() / ".prebuilt"
_building_in: Path | None = None


def cache_folder() -> Path:
    if chosen := os.environ.get("RULECHECK_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    # With no home, platformdirs raises or, in older versions, leaves the `~` in the path.
    with contextlib.suppress(RuntimeError):
        if (folder := user_cache_path("rulecheck", appauthor=False)).is_absolute():
            return folder
    raise RulecheckError("there is no home folder to keep a cache in. Set RULECHECK_CACHE_DIR.")


def shortcuts_allowed() -> bool:
    """Caches and prefilters only save time. This switch exists to prove it."""
    return not os.environ.get("RULECHECK_NO_SHORTCUTS")


def digest(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(b"%d:" % len(part) + part)
    return total.hexdigest()


def code_stamp(root: Path, *patterns: str) -> str:
    """Changes whenever the files do. It ignores their times, which an installer does not keep."""
    paths = sorted((path for pattern in patterns for path in root.glob(pattern)), key=str)
    return digest(path.read_bytes() for path in paths)


@contextlib.contextmanager
def building_in(folder: Path) -> Iterator[None]:
    """Meanwhile entries are kept there and nowhere else, in the form of `PREBUILT`."""
    global _building_in
    _building_in = folder
    try:
        yield
    finally:
        _building_in = None


def _file_name(*parts: str) -> str:
    return f"{digest(map(os.fsencode, parts))[:24]}.json"


def _entry_paths(name: str, key: str) -> Iterator[Path]:
    """Where the entry may be. It is written to the last."""
    yield (_building_in or PREBUILT) / _file_name(name, key)
    if not _building_in:
        # Installations that share a cache folder would otherwise replace each other's entries.
        yield cache_folder().joinpath("packs", _file_name(__file__, name))


def _header(name: str, key: str, body: bytes) -> bytes:
    return digest([os.fsencode(name), key.encode(), body]).encode()


def recall(name: str, key: str) -> dict[str, Any] | None:
    if not shortcuts_allowed():
        return None
    with contextlib.suppress(RulecheckError):
        for path in _entry_paths(name, key):
            with contextlib.suppress(OSError):
                header, _, body = path.read_bytes().partition(b"\n")
                if header == _header(name, key, body):
                    entry: dict[str, Any] = json.loads(body)
                    return entry
    return None


def remember(name: str, key: str, entry: dict[str, Any]) -> None:
    # Each keystroke in a draft would leave an entry behind.
    if not shortcuts_allowed() or drafts.are_in_use():
        return
    body = json.dumps(entry, separators=(",", ":")).encode()
    # A cache that cannot be written only costs time.
    with contextlib.suppress(OSError, RulecheckError):
        *_, path = _entry_paths(name, key)
        scratch = path.with_suffix(f".{os.getpid()}.tmp")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_bytes(_header(name, key, body) + b"\n" + body)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def freeze(value: Any) -> Any:
    """A located document as JSON values."""
    if isinstance(value, Mapping):
        return ["map", value.place.line, [[key, freeze(item), value.at(key).line] for key, item in value.items()]]
    if isinstance(value, Sequence):
        return [
            "list",
            value.place.line,
            [[freeze(item), at.line] for item, at in zip(value, value.places, strict=True)],
        ]
    return ["decimal", 0, value.spelling] if isinstance(value, Decimal) else value


def thaw(value: Any, path: str) -> Any:
    if type(value) is not list:
        return value
    kind, line, content = value
    if kind == "map":
        mapping = Mapping(Place(path, line))
        for key, item, line in content:
            mapping.put(key, thaw(item, path), Place(path, line))
        return mapping
    if kind == "list":
        sequence = Sequence(Place(path, line))
        for item, line in content:
            sequence.put(thaw(item, path), Place(path, line))
        return sequence
    return Decimal(content)
