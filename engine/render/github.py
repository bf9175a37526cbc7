"""Annotations for GitHub Actions. Every line is one workflow command, so no text from a target can start another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulecheck.dsl.model import Pack

from ..report import Report
from .alerts import Alert, alerts_of, has_extent, remarks_of, with_fix
from .escaping import printable, printable_lines, prose, without_commands

_COMMANDS = {"fail": "error", "warn": "warning", "info": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    # One notice, and the first: a step shows only ten of each kind.
    summary = [_command("notice", {"title": "rulecheck"}, "\n".join(remarks_of(reports)))] if reports else []
    return "".join([*summary, *map(_annotation, alerts_of(reports))])


def _annotation(alert: Alert) -> str:
    finding = alert.finding
    place: dict[str, object] = {"file": finding.path, "line": finding.line} if finding.path else {}
    if has_extent(finding):
        # GitHub takes columns only within one line, and counts the last one in.
        columns = {"col": finding.column, "endColumn": finding.end_column - 1}
        place |= columns if finding.end_line == finding.line else {"endLine": finding.end_line}
    message = printable(f"{finding.path}:{finding.line}: " if finding.path else "") + with_fix(finding)
    return _command(_COMMANDS[finding.severity], place | {"title": prose(f"{alert.rule}: {alert.title}")}, message)


def _command(name: str, properties: Mapping[str, object], message: str) -> str:
    pairs = (f"{key}={printable_lines(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {','.join(pairs)}::{without_commands(message).translate(_IN_MESSAGE)}\n"
