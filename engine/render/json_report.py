"""The JSON report. schemas/report.schema.json describes it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from rulecheck.dsl.model import Pack

from ..report import Report
from .escaping import as_json_escape, printable_lines

FORMAT = 1


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    document = json.dumps({"format": FORMAT, "reports": reports}, default=vars, indent=1, ensure_ascii=False)
    # Strict parsers refuse half a surrogate pair, even when it is escaped.
    return printable_lines(document.encode("utf-8", "replace").decode(), as_json_escape) + "\n"
