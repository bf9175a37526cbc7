"""The HTML report: one page that needs no script and no other file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from rulecheck.dsl.model import Pack
from rulecheck.dsl.standard import plural
from rulecheck.dsl.version import VERSION

from ..report import Finding, Report, RuleResult
from .causes import Shown, shown, undecided
from .charts import charts_of
from .escaping import printable, printable_lines
from .pictures import drawing_of
from .side_by_side import comparisons
from .summary import count, headline, part_counts, settings_notes, shown_status, standing

if TYPE_CHECKING:
    from .page_document import Document


class SourceLine(NamedTuple):
    number: int
    before: str
    marked: str
    after: str


def render(reports: Sequence[Report], packs: Mapping[str, Pack], colour: bool) -> str:
    names = {"reports": reports, "version": VERSION, "comparisons": comparisons(reports, packs)}
    return printable_lines(_page().render(names, own_document=partial(_own_document, packs))) + "\n"


def _own_document(
    packs: Mapping[str, Pack], report: Report, anchor: str, quote: Callable[[RuleResult], str]
) -> Document | None:
    """The pack's Markdown as HTML, where the pack asks for that."""
    pack = packs.get(report.pack)
    if pack is None or not pack.settings.get("report", {}).get("html_from_markdown"):
        return None
    from .markdown import document
    from .page_document import document_of

    return document_of(document(report, pack, alone=True), report, anchor, quote)


@cache
def _page() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=_one_line,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=_prose, share=_share, plural=plural)
    helpers = (charts_of, count, headline, settings_notes, standing, findings_of, source_lines, drawing_of)
    environment.globals.update({helper.__name__: helper for helper in (*helpers, undecided, part_counts, shown_status)})
    return environment.get_template("page.html.j2")


def findings_of(report: Report) -> list[Shown]:
    """What needs work comes first, then what is baselined, then what is waived."""

    def urgency(found: Shown) -> tuple[bool, bool, int]:
        finding = found.finding
        return bool(finding.waiver), finding.baselined, ("fail", "warn", "info").index(finding.severity)

    return sorted(shown(report), key=urgency)


def source_lines(finding: Finding) -> Iterator[SourceLine]:
    """Its context, without the indentation that all the lines share."""
    indents = [len(text) - len(text.lstrip()) for text in finding.context]
    shared = min((indent for indent, text in zip(indents, finding.context, strict=True) if text.strip()), default=0)
    for number, (text, indent) in enumerate(zip(finding.context, indents, strict=True), finding.context_line):
        start = end = len(text)
        if finding.line <= number <= finding.end_line:
            start = max(finding.column - 1, shared) if number == finding.line else indent
            end = max(finding.end_column - 1, start) if number == finding.end_line else end
        yield SourceLine(number, text[shared:start], text[start:end], text[end:])


def _one_line(value: object) -> object:
    """Markup comes from the page's own macros and filters."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: object) -> Markup:
    """Text in which `code` is set as code, and nothing else is markup."""
    parts = re.split(r"`([^`]+)`", str(text or "").replace("\n", " "))
    return Markup().join(Markup("<code>%s</code>") % part if index % 2 else part for index, part in enumerate(parts))


def _share(value: float, whole: float = 100) -> str:
    return f"{min(max(100 * value / whole, 0), 100):.1f}%"
