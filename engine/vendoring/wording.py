"""What `rulecheck vendor` tells the user."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from rulecheck.dsl.loader import BASE_SUFFIX
from rulecheck.dsl.standard import plural

from .changes import Drift
from .copying import Outcome
from .lock import Lock


def describe_drift(copy: Path, lock: Lock, drift: Drift) -> Iterator[str]:
    yield f"{copy} {'has drifted from' if drift.found else 'matches'} {_release(lock)}."
    yield from _listed("modified", drift.modified)
    yield from _listed("missing", drift.missing)
    yield from _listed("added", (f"{name} (not drift)" for name in drift.added))


def describe_outcome(copy: Path, outcome: Outcome) -> Iterator[str]:
    before, lock, changes, base, overlays = outcome
    if before is None:
        yield f"Copied {_release(lock)} to {copy}: {plural(len(lock.files), 'file')}."
        if base:
            yield f"It extends `{base}`, which is not part of this copy or its lock."
        return
    if changes.added or changes.updated or changes.removed or changes.left_out:
        yield f"Updated {copy} from {_release(before)} to {_release(lock)}."
    else:
        yield f"{copy} is up to date with {_release(lock)}."
    yield from _listed("added", changes.added)
    yield from _listed("updated", changes.updated)
    yield from _listed("removed", changes.removed)
    yield from _listed("left out", (f"{name}: {reason}" for name, reason in changes.left_out.items()))
    for name in overlays:
        yield f"  {'kept':<9} {name}: its tables have moved to a library, and your edits apply on top of that"
        yield f"  {'added':<9} {name}{BASE_SUFFIX}: the text that you edited, to tell your rows from the rest"
    if changes.left_out:
        yield "To merge what was left out, vendor the same source into a new folder and compare the two."


def _release(lock: Lock) -> str:
    return f"{lock.name} {lock.version}" + (f" ({lock.commit[:12]})" if lock.commit else "")


def _listed(word: str, names: Iterable[str]) -> Iterator[str]:
    return (f"  {word:<9} {name}" for name in names)
