"""The report for a terminal: findings with their source, then a line for each section."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from rulecheck.dsl.model import Pack
from rulecheck.dsl.standard import plural

from ..report import Report, SectionResult
from .causes import Shown, shown, undecided
from .escaping import printable
from .painting import WIDTH, Painter, wrapped
from .side_by_side import comparisons, left_out_of
from .summary import baseline_notes, count, first_few, settings_notes, summary_table, tally, verdict_note
from .text_scores import change_lines, comparison_lines, score_lines


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    paint = Painter(colour)
    lines = [line for report in reports for line in _report(report, paint, alone=len(reports) == 1)]
    tables = comparisons(reports, packs)
    lines += [line for table in tables for line in comparison_lines(table, paint)]
    if len(reports) > 1 and left_out_of(tables, reports):
        lines += _table(reports, paint)
    notes = [note for report in reports for note in settings_notes(report)]
    if len(reports) > 1:
        notes = [note for note in dict.fromkeys(notes) if not note.startswith("In the baseline")]
        notes += baseline_notes(*reports)
    if curable := [each for report in reports for rule in report.rules for each in rule.findings if each.edits]:
        notes.append(f"{plural(curable, 'finding')} can be fixed with --fix. --diff shows how.")
    lines += [paint(line, "quiet") for note in notes for line in wrapped(note, "")]
    return "\n".join(lines).rstrip("\n") + "\n"


def _report(report: Report, paint: Painter, *, alone: bool) -> Iterator[str]:
    body = list(_details(report, paint))
    if body or alone or report.scored or report.changes:
        yield paint(report.target, "strong") + paint(f"  {report.pack} {report.pack_version}", "quiet")
        yield from wrapped(str(report.metadata.get("headline") or ""), "")
        yield ""
        yield from body
    if report.scored:
        yield from score_lines(report, paint)
    elif alone:
        width = max((len(section.title) for section in report.sections), default=0)
        for section in report.sections:
            yield from _section(section, width, paint)
        counts = f"{plural(count(report, 'fail'), 'failure')}, {plural(count(report, 'warn'), 'warning')}"
        counts = "; ".join(filter(None, (counts, printable(verdict_note(report)))))
        yield from ("", f"{paint(report.verdict, report.outcome)}  {counts}")
    if alone or report.changes:
        yield from change_lines(report, paint)
    if not alone and (report.scored or report.changes):
        yield ""


def _details(report: Report, paint: Painter) -> Iterator[str]:
    for notice in report.metadata.get("notices") or ():
        yield from (*wrapped(str(notice), "  "), "")
    for problem in report.problems:
        yield f"{paint('not read', 'ERROR')} {printable(problem.path)}:{problem.line}"
        yield from (*wrapped(problem.message, "  "), "")
    found = [] if report.scored else shown(report)
    for each in sorted(found, key=lambda each: ("fail", "warn", "info").index(each.finding.severity)):
        yield from _finding(each, paint)
    for status, reason, ids in undecided(report):
        yield f"{paint(status.lower(), status)} {paint(first_few(ids), 'strong')}"
        yield from (*wrapped(reason, "  "), "")


def _finding(found: Shown, paint: Painter) -> Iterator[str]:
    rule, finding = found.rule, found.finding
    place = printable(f"{finding.path}:{finding.line}:{finding.column}")
    label = paint("waived", "quiet") if finding.waiver else paint(finding.severity, finding.severity)
    yield f"{label} {paint(rule.id, 'strong')}  {place}{paint('  (in the baseline)' * finding.baselined, 'quiet')}"
    if finding.waiver:
        yield from (*wrapped(finding.message, "  "), *wrapped(finding.waiver, "  reason: ", "          "))
        yield from (*_reach(found, paint), "")
        return
    yield from wrapped(finding.message, "  ")
    if finding.excerpt.strip():
        source = finding.excerpt.replace("\t", " ").rstrip()
        indent = min(len(source) - len(source.lstrip()), finding.column - 1)
        end = min(finding.end_column - 1, len(source)) if finding.end_line == finding.line else len(source)
        gutter = f"{finding.line:>6} | "
        yield paint(gutter, "quiet") + printable(source[indent:])
        if finding.column <= end:
            marks = paint("^" * (end - finding.column + 1), finding.severity)
            yield paint("| ".rjust(len(gutter)), "quiet") + " " * (finding.column - 1 - indent) + marks
    if finding.fix:
        yield from wrapped(finding.fix, "  fix: ", "       ")
    yield from (*_reach(found, paint), "")


def _reach(found: Shown, paint: Painter) -> Iterator[str]:
    for label, words in found.reach.items():
        yield from (paint(line, "quiet") for line in wrapped(words, f"  {label}: ", "    "))


def _section(section: SectionResult, width: int, paint: Painter) -> Iterator[str]:
    troubled = [rule.id for rule in section.rules if rule.status not in ("PASS", "N/A")]
    passed = [rule for rule in section.rules if rule.status == "PASS"]
    if section.status == "N/A":
        detail = section.reason or ""
    elif troubled:
        detail = ", ".join(troubled)
    else:
        detail = str(section.metrics.get("summary") or (passed[0].note if len(passed) == 1 else plural(passed, "rule")))
    first, *rest = textwrap.wrap(detail, max(WIDTH - width - 13, 30), break_on_hyphens=False) or [""]
    status = paint(section.status.ljust(7), section.status)
    yield f"  {status}  {printable(section.title):<{width}}  {paint(first, 'quiet')}"
    yield from (" " * (width + 13) + paint(line, "quiet") for line in rest)


def _table(reports: Sequence[Report], paint: Painter) -> Iterator[str]:
    rows = summary_table(reports)
    widths = [max(len(row[index]) for row in rows) for index in range(len(rows[0]))]
    for row, report in zip(rows, [None, *reports], strict=True):
        target, verdict = printable(row[0]).ljust(widths[0]), row[1].ljust(widths[1])
        verdict = paint(verdict, report.outcome) if report else verdict
        words = "  ".join(printable(cell).ljust(width) for cell, width in zip(row[4:], widths[4:], strict=True))
        line = f"{target}  {verdict}  {row[2]:>{widths[2]}}  {row[3]:>{widths[3]}}  {words}".rstrip()
        yield line if report else paint(line, "strong")
    yield from ("", printable(tally(reports)))
