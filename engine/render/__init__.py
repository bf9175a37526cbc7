"""Output formats. Each module offers `render(reports, packs, colour)`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack

from ..report import Report

FORMATS = {
    "text": "text",
    "markdown": "markdown",
    "json": "json_report",
    "sarif": "sarif",
    "github": "github",
    "junit": "junit",
    "html": "page",
}


def require_format(format: str) -> None:
    if format not in FORMATS:
        raise RulecheckError(f"unknown format `{format}`.{suggestion(format, FORMATS)}")


def render(reports: Sequence[Report], format: str = "text", *, packs: Iterable[Pack] = (), colour: bool = False) -> str:
    """The reports as one document. Give their `packs` to get each pack's own layout and rule descriptions."""
    require_format(format)
    module = import_module(f"{__name__}.{FORMATS[format]}")
    document: str = module.render(reports, {pack.name: pack for pack in packs}, colour)
    return document
