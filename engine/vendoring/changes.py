"""Compares hashes: how a copy has drifted, and what an update may do to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from .lock import Lock


class Drift(NamedTuple):
    modified: list[str]
    missing: list[str]
    # Listed, but no drift: adding rules is what a copy is for.
    added: list[str]

    @property
    def found(self) -> bool:
        return bool(self.modified or self.missing)


def drift(locked: dict[str, str], local: dict[str, str]) -> Drift:
    return Drift(
        modified=sorted(name for name in locked if name in local and local[name] != locked[name]),
        missing=sorted(locked.keys() - local.keys()),
        added=sorted(local.keys() - locked.keys()),
    )


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # The upstream changes that are not made, each with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    edited_from: dict[str, str] = field(default_factory=dict)


def merge(lock: Lock | None, local: dict[str, str], upstream: dict[str, str]) -> Changes:
    """File by file: upstream's change is made only where the copy has none of its own."""
    locked, edited_from = (lock.files, lock.edited_from) if lock else ({}, {})
    changes = Changes()
    for name in sorted(locked.keys() | upstream.keys()):
        old, here, new = locked.get(name), local.get(name), upstream.get(name)
        if here == new:
            continue
        if here == old or (here and here == edited_from.get(name)):
            (changes.removed if not new else changes.updated if here else changes.added).append(name)
            continue
        if new != old:
            theirs = "removed" if not new else "changed" if old else "added"
            ours = "deleted" if not here else "edited" if old else "added"
            changes.left_out[name] = f"{theirs} upstream, but {ours} here"
        if old and new and (new != old or name in edited_from):
            changes.edited_from[name] = edited_from.get(name, old)
    staying = local.keys() - set(changes.removed)
    for name in list(changes.added):
        if obstacle := next((other for other in sorted(staying) if _is_nested(name, other)), None):
            changes.added.remove(name)
            changes.left_out[name] = f"added upstream, but {obstacle} is in its way"
    return changes


def _is_nested(one: str, other: str) -> bool:
    return PurePosixPath(one).is_relative_to(other) or PurePosixPath(other).is_relative_to(one)
