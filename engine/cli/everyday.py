"""Reads an everyday command line without typer, which takes longer to start than a review."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..options.request import BY_FLAG, Request


def everyday_request(arguments: list[str]) -> Request | None:
    """None where typer is needed: for help, numbers, a pack's own flags, `--flag=value`, and mistakes."""
    given: dict[str, Any] = {}
    pending = arguments[::-1]
    while pending:
        word = pending.pop()
        declared = BY_FLAG.get(word)
        if not word.startswith("-"):
            given.setdefault("targets", []).append(word)
        elif declared and declared.type is bool:
            given[declared.name] = True
        elif not (declared and pending):
            return None
        elif declared.type == list[str] | None:
            given.setdefault(declared.name, []).append(pending.pop())
        elif declared.type == Path | None:
            given[declared.name] = Path(pending.pop())
        elif declared.type in (str, str | None):
            given[declared.name] = pending.pop()
        else:
            return None
    return Request(**given)
