"""`rulecheck.lock`: what was copied, and from where."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.errors import Place, RulecheckError
from rulecheck.dsl.schema import FORMAT

from ..history.stored import read_json
from ..source.git import without_credentials
from .contents import LOCK_NAME
from .origin import Origin


class Lock(NamedTuple):
    name: str
    version: str
    origin: Origin
    commit: str | None
    # The hashes of the source's files, whatever has become of them in the copy.
    files: dict[str, str]
    # Where an update left an edited file behind: its hash before the edit, so that undoing the edit frees it.
    edited_from: dict[str, str]

    def text(self) -> str:
        document = {
            "format": FORMAT,
            "name": self.name,
            "version": self.version,
            "source": without_credentials(self.origin.source),
            "ref": self.origin.ref,
            "subdirectory": self.origin.subdirectory,
            "commit": self.commit,
            "files": dict(sorted(self.files.items())),
            "edited_from": dict(sorted(self.edited_from.items())) or None,
        }
        return json.dumps({key: value for key, value in document.items() if value is not None}, indent=2) + "\n"


def read_lock(copy: Path) -> Lock:
    path = copy / LOCK_NAME
    if not path.exists():
        raise RulecheckError(f"{copy} has no {LOCK_NAME}. Make a vendored copy with: rulecheck vendor SOURCE DIR")
    stored = read_json(path, "lock", "Restore it from version control.")
    for name in stored["files"]:
        if {"", ".", ".."} & set(name.split("/")):
            raise RulecheckError(f"`{name}` is not a path inside the pack", Place(str(path)))
    origin = Origin(stored["source"], stored.get("ref"), stored.get("subdirectory"))
    edited_from = stored.get("edited_from", {})
    return Lock(stored["name"], stored["version"], origin, stored.get("commit"), stored["files"], edited_from)
