"""Writes the report files that a pack asks for."""

from __future__ import annotations

import re
from pathlib import Path

from rulecheck.dsl.model import Pack

from .report import Report
from .writing import write_atomically


def write_documents(report: Report, pack: Pack, folder: Path | None, taken: list[Path]) -> list[Path]:
    """`taken` are the files already written in this run, which two targets of one name must not share."""
    from .render.templating import pack_template, render_template

    folder = folder or Path(pack.settings.get("report", {}).get("folder", "rulecheck-report"))
    written: list[Path] = []
    for name, template in report.documents.items():
        # The name may hold text from the target, so it is kept to one plain Markdown file in the folder.
        stem = re.sub(r"[^\w.-]", "_", name.removesuffix(".md"), flags=re.ASCII).lstrip(".")[:200] or "report"
        paths = (
            folder / f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in range(1, len(taken) + len(report.documents) + 2)
        )
        path = next(path for path in paths if path not in (*taken, *written))
        write_atomically(path, render_template(pack_template(pack, template), report))
        written.append(path)
    return written
