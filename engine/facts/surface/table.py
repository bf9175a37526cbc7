"""The stored surfaces of a library's releases.

Each part is a file of its own, compressed with xz. Its first line is `{"format": 1, "releases": [...]}`. Each other
line is a group's name, a tab, and the releases in which each of its keys changed: `{key: {release: details}}`, where
null means that the key is gone. A line is parsed only when its group is asked for.
"""

from __future__ import annotations

import json
import lzma
from pathlib import Path
from typing import Any, Literal, get_args

from rulecheck.dsl.decoding import read_bytes
from rulecheck.dsl.errors import RulecheckError

FORMAT = 1
Part = Literal["types", "headers", "macros", "functions", "modules", "operators"]
PARTS: tuple[Part, ...] = get_args(Part)
Group = dict[str, dict[str, Any]]
Snapshot = dict[str, Group]
# A module's record maps each name to its details. This key, which is no name, holds the details of the module itself.
ITSELF = ""
_LARGEST_PART = 64 * 1024 * 1024


def path_of(folder: Path, part: Part) -> Path:
    return folder / f"{part}.xz"


class StoredPart:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            stream = lzma.LZMADecompressor()
            head, *lines = stream.decompress(read_bytes(path), _LARGEST_PART).decode().splitlines()
            header = json.loads(head)
            if not stream.eof:
                raise ValueError(f"it is cut short, or unpacks to more than {_LARGEST_PART >> 20} MiB")
            if header["format"] != FORMAT:
                raise RulecheckError(f"{path} has format {header['format']}, and this rulecheck reads format {FORMAT}")
            self.releases: list[str] = header["releases"]
            self.lines = dict(line.split("\t", 1) for line in lines)
        except (lzma.LZMAError, ValueError, KeyError, TypeError) as error:
            raise RulecheckError(f"{path} is not a table of releases: {error}") from None
        self._parsed: dict[str, dict[str, Any]] = {}

    def group(self, name: str, release: str) -> Group:
        if name not in self._parsed:
            self._parsed[name] = json.loads(self.lines.get(name, "{}"))
        so_far = set(self.releases[: self.releases.index(release) + 1])
        found: Group = {}
        for key, changes in self._parsed[name].items():
            for each in reversed(changes):
                if each in so_far:
                    if changes[each] is not None:
                        found[key] = changes[each]
                    break
        return found

    def snapshot(self, release: str) -> Snapshot:
        return {name: group for name in self.lines if (group := self.group(name, release))}


def write_part(path: Path, snapshots: dict[str, Snapshot]) -> None:
    """The snapshots are by release, oldest first."""
    lines = [json.dumps({"format": FORMAT, "releases": list(snapshots)})]
    for name in sorted({name for snapshot in snapshots.values() for name in snapshot}):
        histories: dict[str, dict[str, Any]] = {}
        before: Group = {}
        for release, snapshot in snapshots.items():
            now = snapshot.get(name, {})
            for key in sorted(now.keys() | before.keys()) if now != before else ():
                if now.get(key) != before.get(key):
                    histories.setdefault(key, {})[release] = now.get(key)
            before = now
        lines.append(f"{name}\t{json.dumps(histories, separators=(',', ':'))}")
    scratch = path.with_suffix(".tmp")
    scratch.write_bytes(lzma.compress("\n".join(lines).encode()))
    scratch.replace(path)
