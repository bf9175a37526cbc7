"""Output formats. Each module offers `render(reports, packs, colour)`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack

from ..report import Report
from .escaping import as_entity, as_json_escape, backslashed, without_commands

FORMATS = {
    "text": "text",
    "markdown": "markdown",
    "json": "json_report",
    "sarif": "sarif",
    "github": "github",
    "junit": "junit",
    "html": "page",
}
# `github` is absent, since each of its lines is a command of our own.
_ESCAPES = {
    "text": backslashed,
    "markdown": backslashed,
    "json": as_json_escape,
    "sarif": as_json_escape,
    "junit": as_entity,
    "html": as_entity,
}


def require_format(format: str) -> None:
    if format not in FORMATS:
        raise RulecheckError(f"unknown format `{format}`.{suggestion(format, FORMATS)}")


def render(reports: Sequence[Report], format: str = "text", *, packs: Iterable[Pack] = (), colour: bool = False) -> str:
    """The reports as one document. Give their `packs` to get each pack's own layout and rule descriptions."""
    require_format(format)
    module = import_module(f"{__name__}.{FORMATS[format]}")
    document: str = module.render(reports, {pack.name: pack for pack in packs}, colour)
    return without_commands(document, _ESCAPES[format]) if format in _ESCAPES else document
