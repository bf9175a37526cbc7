"""Reads the JSON files that rulecheck writes for later runs: reports, baselines and locks."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from rulecheck.dsl.decoding import decode
from rulecheck.dsl.errors import Place, RulecheckError
from rulecheck.dsl.schema import validate


def read_json(path: Path, schema: str, advice: str) -> Any:
    try:
        document = json.loads(decode(path.read_bytes(), path))
    except OSError as error:
        raise RulecheckError(f"cannot read {path}: {error.strerror}. {advice}") from None
    except (ValueError, RecursionError) as error:
        raise RulecheckError(f"this is not JSON. {advice}", Place(str(path), getattr(error, "lineno", 1))) from None
    validate(document, schema, str(path))
    return document
