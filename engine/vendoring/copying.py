"""Makes, checks and updates a copy. The result is tried out beside the copy before any file of it is touched."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl import loader
from rulecheck.dsl.decoding import decode
from rulecheck.dsl.documents import RULE_SUFFIXES
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.reading import parse_document, read_document

from ..packs import load_pack
from .changes import Changes, Drift, drift, merge
from .contents import LITTER, LOCK_NAME, digest, hash_copy
from .libraries import bases_of_edited_files, read_with_libraries
from .lock import Lock, read_lock
from .merging import merged_files
from .origin import choose_origin, opened
from .replacing import remove_files, replace_files, scratch_beside, write_files


class Outcome(NamedTuple):
    before: Lock | None
    lock: Lock
    changes: Changes
    # The pack that the copy extends, which was not copied with it.
    base: str | None
    # The edited files whose tables have moved to a library.
    overlays: list[str]


def check_copy(copy: Path) -> tuple[Lock, Drift]:
    with _explained(f"cannot check {copy}"):
        lock = read_lock(copy)
        return lock, drift(lock.files, hash_copy(copy))


def vendor(
    source: str | None, copy: Path, *, ref: str | None = None, subdirectory: str | None = None, update: bool = False
) -> Outcome:
    with _explained(f"cannot vendor into {copy}"):
        before = read_lock(copy) if update else None
        if not update:
            _require_empty(copy)
        origin = choose_origin(source, ref, subdirectory, copy, before.origin if before else None)
        with opened(origin, copy) as (folder, commit):
            contents = read_with_libraries(folder)
        hashes = {name: digest(content) for name, content in contents.items()}
        local = hash_copy(copy)
        changes = merge(before, local, hashes)
        bases = bases_of_edited_files(before, local, hashes) if before else {}
        overlays = [name.removesuffix(loader.BASE_SUFFIX) for name in bases]
        for name in overlays:
            changes.left_out.pop(name, None)
        written = {name: contents[name] for name in (*changes.added, *changes.updated)} | bases
        written |= merged_files(copy, changes, contents)
        with scratch_beside(copy) as draft:
            _draft(copy, draft, changes.removed, written)
            pack = _load_draft(draft, copy)
            lock = Lock(*_identity(contents, pack), origin, commit, hashes, changes.edited_from)
            lock_file = {LOCK_NAME: lock.text().encode()}
            write_files(draft, lock_file)
            replace_files(copy, draft, changes.removed, written | lock_file)
        is_apart = len(pack.folders) > 1 and not pack.folders[-2].is_relative_to(pack.folder)
        return Outcome(before, lock, changes, pack.settings["extend"] if is_apart else None, overlays)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise RulecheckError(f"{failure}: {error.strerror or error}{where}") from None


def _require_empty(copy: Path) -> None:
    if (copy / LOCK_NAME).exists():
        raise RulecheckError(f"{copy} is a vendored copy already. Add --update to renew it, or --check to compare it.")
    if copy.exists() and any(copy.iterdir()):
        raise RulecheckError(f"{copy} is not empty and has no {LOCK_NAME}. Name a new or empty folder.")


def _draft(copy: Path, draft: Path, removed: list[str], written: dict[str, bytes]) -> None:
    if copy.exists():
        shutil.copytree(copy, draft, symlinks=True, ignore=shutil.ignore_patterns(*LITTER), dirs_exist_ok=True)
    remove_files(draft, removed)
    write_files(draft, written)


def _load_draft(draft: Path, copy: Path) -> Pack:
    try:
        _require_base(draft, copy)
        return load_pack(draft)
    except RulecheckError as error:
        # No place is given: the line that it would quote is the draft's, and the draft is about to go.
        cause = str(error).replace(str(draft), str(copy))
        raise RulecheckError(f"{copy} is unchanged, because the result would not load: {cause}") from None


def _require_base(draft: Path, copy: Path) -> None:
    for manifest in map(read_document, loader.manifests(draft)):
        base = manifest.get("extend") if isinstance(manifest, dict) else None
        if isinstance(base, str) and base.startswith("..") and not os.path.exists(draft / base):
            raise RulecheckError(f"it extends `{base}`. Vendor that pack to {os.path.normpath(copy / base)} first.")


def _identity(contents: dict[str, bytes], pack: Pack) -> tuple[str, str]:
    """Upstream's name and version, which a local edit of the manifest may hide."""
    name = next(f"pack{suffix}" for suffix in RULE_SUFFIXES if f"pack{suffix}" in contents)
    manifest = parse_document(decode(contents[name], name), name)
    stated = manifest if isinstance(manifest, dict) else {}
    return str(stated.get("name", pack.name)), str(stated.get("version", pack.version))
