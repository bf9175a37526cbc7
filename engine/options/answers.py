"""Answers files: rows that a person has settled, by id."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.documents import Mapping
from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack
from rulecheck.dsl.reading import read_document
from rulecheck.dsl.values import show


class Answer(NamedTuple):
    points: int | None
    note: str


def read_answers(path: Path, pack: Pack) -> dict[str, Answer]:
    from rulecheck.dsl.schema import require_known_format, validate

    if not pack.scored:
        raise RulecheckError(f"answers set the points of rows, and the {pack.name} pack is not scored")
    document = read_document(path)
    if not isinstance(document, Mapping):
        raise RulecheckError("an answers file maps row ids to `points` and `note`", Place(str(path)))
    require_known_format(document, str(path))
    rows = Mapping(document.place)
    _gather(document, "", rows)
    for row_id, answer in rows.items():
        if row_id not in pack.rules:
            raise RulecheckError(f"unknown row `{row_id}`.{suggestion(row_id, pack.rules)}", rows.at(row_id))
        if isinstance(answer, Mapping) and isinstance(word := answer.get("points"), str):
            word = word.strip().upper()
            answer["points"] = int(word) if word in ("0", "1", "2") else "N/A" if word in ("NA", "N.A.") else word
    validate(rows, "answers", str(path))
    return {
        row_id: Answer(None if row["points"] == "N/A" else int(row["points"]), show(row.get("note") or ""))
        for row_id, row in rows.items()
    }


def _gather(document: Mapping, prefix: str, rows: Mapping) -> None:
    """TOML reads an unquoted `1.1.2` as three nested tables, so nested keys are joined again."""
    for key, value in document.items():
        if not prefix and key in ("format", "$schema"):
            continue
        if isinstance(value, Mapping) and value and all(isinstance(inner, Mapping) for inner in value.values()):
            _gather(value, f"{prefix}{key}.", rows)
        else:
            rows.put(prefix + key, value, document.at(key))
