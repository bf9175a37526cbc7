"""Makes, checks and updates a copy. The result is tried out beside the copy before any file of it is touched."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl import loader
from rulecheck.dsl.decoding import decode
from rulecheck.dsl.documents import RULE_SUFFIXES, parse_document, read_document
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..packs import load_pack
from .changes import Changes, Drift, drift, merge
from .contents import LITTER, LOCK_NAME, digest, hash_copy, read_source
from .lock import Lock, read_lock
from .origin import choose_origin, opened


class Outcome(NamedTuple):
    before: Lock | None
    lock: Lock
    changes: Changes
    # The pack that the copy extends, which was not copied with it.
    base: str | None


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
            contents = read_source(folder)
        hashes = {name: digest(content) for name, content in contents.items()}
        changes = merge(before, hash_copy(copy), hashes)
        written = [*changes.added, *changes.updated]
        with _beside(copy) as draft:
            _draft(copy, draft, changes.removed, {name: contents[name] for name in written})
            pack = _load_draft(draft, copy)
            lock = Lock(*_identity(contents, pack), origin, commit, hashes, changes.edited_from)
            _write(draft / LOCK_NAME, lock.text().encode())
            _apply(draft, copy, changes.removed, [*written, LOCK_NAME])
        is_apart = len(pack.folders) > 1 and not pack.folders[-2].is_relative_to(pack.folder)
        return Outcome(before, lock, changes, pack.settings["extend"] if is_apart else None)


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


@contextmanager
def _beside(copy: Path) -> Iterator[Path]:
    """A scratch folder on the copy's file system, from which a relative `extend` leads to the same place."""
    real = Path(os.path.realpath(copy))
    with ExitStack() as undo:
        _make_folders(real.parent, undo)
        with tempfile.TemporaryDirectory(prefix=f".{real.name}-", dir=real.parent) as scratch:
            yield Path(scratch)
        undo.pop_all()


def _draft(copy: Path, draft: Path, removed: list[str], written: dict[str, bytes]) -> None:
    if copy.exists():
        shutil.copytree(copy, draft, symlinks=True, ignore=shutil.ignore_patterns(*LITTER), dirs_exist_ok=True)
    _remove(draft, removed)
    for name, content in written.items():
        _write(draft / name, content)


def _remove(folder: Path, names: list[str]) -> None:
    """The files, and the folders that they leave empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):
                (folder / parent).rmdir()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # A link is replaced, not written through.
    path.write_bytes(content)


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


def _apply(draft: Path, copy: Path, removed: list[str], written: list[str]) -> None:
    """Renames alone, each undone if a later one fails. The folder itself stays, since a shell may be in it."""
    with tempfile.TemporaryDirectory(dir=draft) as attic, ExitStack() as undo:
        for number, name in enumerate((*removed, *written)):
            if os.path.lexists(copy / name) and not (copy / name).is_dir():
                _move(copy / name, Path(attic, str(number)), undo)
            if name in written:
                _make_folders((copy / name).parent, undo)
                _move(draft / name, copy / name, undo)
            else:
                _remove(copy, [name])
        undo.pop_all()


def _move(old: Path, new: Path, undo: ExitStack) -> None:
    old.replace(new)
    undo.callback(new.replace, old)
    undo.callback(old.parent.mkdir, parents=True, exist_ok=True)


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.exists():
            each.mkdir()
            undo.callback(each.rmdir)
