"""What moved since an earlier JSON report."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..report import Change, Report
from .stored import read_json


def with_changes(reports: list[Report], path: Path, packs: Mapping[str, Pack]) -> list[Report]:
    earlier = read_json(path, "report", "Write a report with --format json --output FILE.")["reports"]
    return [_compared(report, earlier, packs[report.pack].identity, alone=len(reports) == 1) for report in reports]


def _compared(report: Report, earlier: list[dict[str, Any]], identity: tuple[str, ...], *, alone: bool) -> Report:
    """A single target is compared with the earlier single one, wherever each was checked out."""
    same_pack = [each for each in earlier if each["pack"] == report.pack]
    if not same_pack:
        raise RulecheckError(f"the report to compare with has nothing from the {report.pack} pack")
    matching = [each for each in same_pack if each["target"] == report.target or (alone and len(same_pack) == 1)]
    if not matching and report.subject:
        namesakes = [each for each in same_pack if each["metadata"].get(identity[0]) == report.subject]
        matching = namesakes if len(namesakes) == 1 else []
    if not matching:
        return replace(report, changes=(Change("overall", report.target, "", None, report.verdict),))
    changes = tuple(_changes(matching[0], json.loads(json.dumps(report, default=vars))))
    return replace(report, changes=changes, changes_warning=_mismatch(matching[0], report, identity))


def _mismatch(old: dict[str, Any], new: Report, identity: tuple[str, ...]) -> str | None:
    """What an older version of the pack did not record is taken to be the same."""
    differences = [
        f"another {name.replace('_', ' ')} (`{old['metadata'][name]}`, not `{new.metadata.get(name)}`)"
        for name in identity
        if old["metadata"].get(name) not in (None, new.metadata.get(name))
    ]
    return f"The earlier report is for {' and '.join(differences)}." if differences else None


def _standings(report: dict[str, Any]) -> dict[tuple[str, str], tuple[str, Any]]:
    scored = report["score"] is not None
    found = {("overall", ""): ("Overall", report["score"]["percent"] if scored else report["verdict"])}
    for section in report["sections"]:
        percent = section["metrics"].get("percent") if scored else None
        found["section", section["id"]] = (section["title"], section["status"] if percent is None else percent)
        for rule in section["rules"]:
            found["rule", rule["id"]] = (
                rule.get("title", ""),
                rule["status"] if rule["points"] is None else rule["points"],
            )
    return found


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    before, after = _standings(old), _standings(new)
    for key, (title, _) in (after | {key: value for key, value in before.items() if key not in after}).items():
        was, now = (side[key][1] if key in side else None for side in (before, after))
        if was != now:
            yield Change(*key, title, was, now)
