"""Words a report, or what is wrong with a pack, as diagnostics."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

from rulecheck.dsl.errors import Place
from rulecheck.dsl.standard import listed

from ..render.alerts import UNREAD_FILE, has_extent, row_finding, with_fix
from ..render.causes import Doubt, Shown, shown, undecided
from ..render.escaping import prose
from ..report import Finding, Report
from .messages import Note, Point
from .texts import normal, saved_text

LOAD_ERROR = "rulecheck/load-error"
LOAD_WARNING = "rulecheck/load-warning"
NOT_REVIEWED = "rulecheck/not-reviewed"
_PLACE = re.compile(r"(?:`[^`]+` is UNKNOWN: )*(\S+):(\d+): ")


def standing_findings(report: Report) -> list[Shown]:
    """Each cause once, unless a waiver or the baseline holds it."""
    return [each for each in shown(report) if not (each.finding.waiver or each.finding.baselined)]


class Notes:
    """Makes notes on one state of the files. Paths that it is given start at the current folder."""

    def __init__(self, texts: Mapping[str, str], anchor: str, *, open_only: bool = False) -> None:
        """What has no place in any file goes at the top of the `anchor`."""
        self.open = texts
        self.anchor = anchor
        self.open_only = open_only
        self._texts: dict[str, str] = {}

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = normal(self.open[path]) if path in self.open else saved_text(path) or ""
        return self._texts[path]

    def _is_file(self, path: str) -> bool:
        return os.path.abspath(path) in self.open or os.path.isfile(path)

    def _is_wanted(self, path: str) -> bool:
        return not self.open_only or os.path.abspath(path) in self.open or not self._is_file(path)

    def on_line(self, place: Place | None, severity: str, code: str, message: str) -> Note:
        place = place if place and self._is_file(place.path) else Place(self.anchor)
        path = os.path.abspath(place.path)
        lines = self._text(path).split("\n")
        line = min(max(place.line, 1), len(lines)) - 1
        indent = len(lines[line]) - len(lines[line].lstrip())
        start = place.column - 1 if indent < place.column <= len(lines[line]) else indent
        ends = Point(line, start), Point(line, len(lines[line]))
        return Note(path, self._text(path), *ends, severity, code, message)

    def of_finding(self, rule: str, finding: Finding) -> Note:
        place = Place(finding.path, finding.line, finding.column)
        note = self.on_line(place, finding.severity, rule, with_fix(finding))
        if has_extent(finding) and self._is_file(finding.path):
            start = Point(finding.line - 1, finding.column - 1)
            note = note._replace(start=start, end=Point(finding.end_line - 1, finding.end_column - 1))
        return note._replace(fingerprint=finding.fingerprint)

    def of_certainties(self, report: Report) -> Iterator[Note]:
        """The findings, and the files that could not be read."""
        for each in standing_findings(report):
            reach = " ".join(f"{label.capitalize()}: {words}." for label, words in each.reach.items())
            finding = each.finding
            if report.scored:
                # A row that is met, or that has no place in the source, is for the report alone.
                if finding.severity == "info" or not self._is_file(finding.path):
                    continue
                finding = row_finding(each.rule, finding)
            if self._is_wanted(finding.path):
                yield self.of_finding(each.rule.id, finding)._replace(reach=reach)
        for problem in (each for each in report.problems if self._is_wanted(each.path)):
            name = "" if self._is_file(problem.path) else f"{problem.path}: "
            message = prose(f"Not reviewed: {name}{problem.message}")
            yield self.on_line(Place(problem.path, problem.line), "fail", UNREAD_FILE, message)

    def of_report(self, report: Report, folder: str) -> Iterator[Note]:
        """`folder` is the target's, at which the places in a rule's reasons start."""
        yield from self.of_certainties(report)
        known = {rule.id for rule in report.rules if rule.baselined}
        unread = [f"{problem.path} could not be read" for problem in report.problems if self._is_wanted(problem.path)]
        for doubt in undecided(report):
            rules = [rule for rule in doubt.rules if rule not in known]
            if rules and not any(cause in doubt.reason for cause in unread):
                yield self._of_doubt(doubt._replace(rules=rules), folder)

    def _of_doubt(self, doubt: Doubt, folder: str) -> Note:
        first, *others = doubt.rules
        found = _PLACE.match(doubt.reason)
        place = Place(os.path.join(folder, found[1]), int(found[2])) if found else None
        severity = "warn" if doubt.status == "ERROR" else "info"
        note = self.on_line(place, severity, first, prose(f"{doubt.status}: {doubt.reason}"))
        return note._replace(reach=f"Also undecided: {listed(others, 20, '')}." if others else "")
