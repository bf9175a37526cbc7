"""The JSON report. schemas/report.schema.json describes it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from rulecheck.dsl.model import Pack

from ..report import Report

FORMAT = 1


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    return json.dumps({"format": FORMAT, "reports": reports}, default=vars, indent=1, ensure_ascii=False) + "\n"
