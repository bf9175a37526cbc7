"""Writes the report files that a pack asks for."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from rulecheck.dsl.decoding import read_bytes
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..report import Report
from ..source.writing import write_atomically
from .templating import STAMP, render_template, stamp_of


def write_documents(
    reports: list[Report], packs: list[Pack], chosen_folder: Path | None, notice: Callable[[str], None]
) -> list[Path]:
    written: list[Path] = []
    for report in (report for report in reports if report.documents):
        pack = next(pack for pack in packs if pack.name == report.pack)
        folder = chosen_folder or Path(pack.settings.get("report", {}).get("folder", "rulecheck-report"))
        free = (paths for paths in _numbered(report, folder) if set(paths).isdisjoint(written))
        paths = next(free)
        for path in paths:
            if path.is_symlink() or (chosen_folder is None and folder.is_symlink()):
                raise RulecheckError(f"cannot write {path}: a report is never written through a symbolic link")
        texts = [render_template(pack.own_file(template), report) for template in report.documents.values()]
        if kept := _set_aside(paths, free, stamp_of(report)):
            notice(f"{paths[0]} held the report of another {pack.noun}, which is now {kept}")
        for path, text in zip(paths, texts, strict=True):
            write_atomically(path, text)
        written += paths
    return written


def _numbered(report: Report, folder: Path) -> Iterator[list[Path]]:
    """The paths of a report's documents, then the same with `-2`, and so on. They keep one number between them."""
    stems: list[str] = []
    for name in report.documents:
        # The name may hold text from the target, so it is kept to one plain Markdown file in the folder.
        stem = re.sub(r"[^\w.-]", "_", name.removesuffix(".md"), flags=re.ASCII).lstrip(".")[:200] or "report"
        stems.append(f"{stem}-{len(stems) + 1}" if stem in stems else stem)
    for number in count(1):
        yield [folder / f"{stem}{f'-{number}' if number > 1 else ''}.md" for stem in stems]


def _set_aside(paths: list[Path], others: Iterator[list[Path]], own_stamp: str) -> Path | None:
    """Moves another target's documents out of the way, so that the plain name always holds the latest review."""
    holder = _stamp_in(paths[0])
    if holder in (None, own_stamp):
        return None
    # An older copy of either report is out of date, and may go.
    spare = next(each for each in others if not os.path.lexists(each[0]) or _stamp_in(each[0]) in (holder, own_stamp))
    try:
        for old, new in zip(paths, spare, strict=True):
            if old.exists():
                old.replace(new)
    except OSError as error:
        raise RulecheckError(f"cannot move {error.filename} to {error.filename2}: {error.strerror}") from None
    return spare[0]


def _stamp_in(path: Path) -> str | None:
    """The last, since text from the target comes before it."""
    stamps = STAMP.findall(read_bytes(path)) if path.is_file() else []
    return stamps[-1].decode() if stamps else None
