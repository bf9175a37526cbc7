"""Writes the report files that a pack asks for."""

from __future__ import annotations

import re
from itertools import count
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..report import Report
from ..source.writing import write_atomically
from .templating import render_template


def write_documents(reports: list[Report], packs: list[Pack], chosen_folder: Path | None) -> list[Path]:
    written: list[Path] = []
    for report in reports:
        pack = next(pack for pack in packs if pack.name == report.pack)
        folder = chosen_folder or Path(pack.settings.get("report", {}).get("folder", "rulecheck-report"))
        for name, template in report.documents.items():
            # The name may hold text from the target, so it is kept to one plain Markdown file in the folder.
            stem = re.sub(r"[^\w.-]", "_", name.removesuffix(".md"), flags=re.ASCII).lstrip(".")[:200] or "report"
            paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
            written.append(next(path for path in paths if path not in written))
            if written[-1].is_symlink() or (chosen_folder is None and folder.is_symlink()):
                raise RulecheckError(f"cannot write {written[-1]}: a report is never written through a symbolic link")
            write_atomically(written[-1], render_template(pack.own_file(template), report))
    return written
