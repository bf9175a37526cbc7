"""The cures and waivers that can be offered, each as the new text of the files that it changes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import dropwhile

from ..evaluate.review import Review
from ..render.causes import Shown
from ..report import Finding
from ..rewrite.applying import edited
from ..running.mending import mend
from ..source.nodes import Span
from .hovering import file_at, offset_in
from .loading import Texts
from .messages import Action, ActionQuery, Point, Rewritten
from .notes import standing_findings
from .subjects import Subject, job_on

_REASON = "TODO: say why"
_COMMENTS = {"python": "# {}", "cpp": "// {}", ".yaml": "# {}", ".yml": "# {}", ".toml": "# {}", ".md": "<!-- {} -->"}


def actions_at(subject: Subject, query: ActionQuery, texts: Texts) -> Iterator[Action]:
    review, report = subject.review, subject.report
    if review is None or report is None or report.scored:
        return
    notes = subject.notes_on(texts)
    for each in standing_findings(report):
        note = notes.of_finding(each.rule.id, each.finding)
        if note.path != query.path or note.end.line < query.first_line or note.start.line > query.last_line:
            continue
        for rule, finding in ((each.rule, each.finding), *each.effects):
            if finding.edits:
                title = f"Fix {rule.id}" + (f" ({finding.check})" if finding.check else "")
                yield Action(title, list(_cured(review, finding)), note, is_cure=True)
        if waived := _waiver(subject, review, each, texts):
            yield Action(f"Waive {each.rule.id} here", [waived], note)


def _cured(review: Review, finding: Finding) -> Iterator[Rewritten]:
    for path in dict.fromkeys(edit.path for edit in finding.edits):
        edits, file = [edit for edit in finding.edits if edit.path == path], file_at(review, path)
        before = None if edits[0].is_new_file else file.text
        width = review.pack.fixing.line_length if file.language == "python" else None
        yield Rewritten(os.path.abspath(path), before, edited(before or "", edits, width))


def _waiver(subject: Subject, review: Review, found: Shown, texts: Texts) -> Rewritten | None:
    """It names the rule, and those that the finding breaks. A trial tells which go with their cause anyway."""
    rule = found.rule.id
    others = [each for each in found.also if each != rule]
    widest = _with_comment(review, found.finding, [rule, *others]) if rule in review.pack.rules else None
    if widest is None or not others:
        return widest
    trial = Review(review.pack, subject.location, job_on(subject.job, {**texts, widest.path: widest.after}).settings)
    needed = (each for each in others if any(own.waiver for own in trial.result(review.pack.rules[each]).findings))
    return _with_comment(review, found.finding, [rule, *needed])


def _with_comment(review: Review, finding: Finding, rules: list[str]) -> Rewritten | None:
    """The waiver goes above the statement, in a kind of file that has comments."""
    file = review.target.opened_as(finding.path)
    comment = _COMMENTS.get(file.language or os.path.splitext(file.name)[1]) if file else None
    if file is None or comment is None:
        return None
    start = offset_in(file, Point(finding.line - 1, finding.column - 1))
    covered = (file.grammar.support.node_class if file.grammar else Span)(file, start, start + 1).statement_lines()
    lines = file.text.split("\n")
    below_comments = dropwhile(lambda n: n < finding.line and lines[n - 1].lstrip().startswith(comment[0]), covered)
    line = next(below_comments, finding.line)
    indent = lines[line - 1].removesuffix(lines[line - 1].lstrip())
    lines.insert(line - 1, indent + comment.format(f"rulecheck: ignore[{', '.join(rules)}] {_REASON}"))
    return Rewritten(os.path.abspath(file.location), file.text, "\n".join(lines))


def has_cures(subject: Subject) -> bool:
    return subject.report is not None and any(each.edits for rule in subject.report.rules for each in rule.findings)


def fixed_files(subject: Subject, texts: Texts, earlier: dict[str, Rewritten]) -> tuple[list[Rewritten], list[str]]:
    """What `--fix` makes of the target, on top of what other packs have made of it, and what it has to say."""
    current = {**texts, **{path: each.after for path, each in earlier.items()}}
    mended = mend(job_on(subject.job, current), subject.location, current, converting=False)
    befores = mended.originals | {path: each.before for path, each in earlier.items()}
    return [Rewritten(path, befores[path], text) for path, text in mended.texts.items()], mended.notices
