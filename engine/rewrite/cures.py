"""Works out the edits of each finding. It runs when the verdict stands, so nothing here can change one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.confinement import is_inside, is_version_control
from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.evaluator import Scope, with_lets
from rulecheck.dsl.model import Check, Expression, RewriteStep, Syntax
from rulecheck.dsl.values import UndecidedError, Unknown, doubt_of, kind_of, show

from ..evaluate.review import Review, cause_of
from ..evaluate.watchdog import watched
from ..facts.python.marks import TO_SPELL
from ..facts.python.module import module_of
from ..report import Edit, Finding, Report, RuleResult
from ..source.files import File
from ..source.nodes import Span, span_of
from ..source.targets import as_words
from .changes import NoCureError
from .editor import Editor
from .facts import names_given
from .imports import spelling
from .indenting import at_margin, in_units, indented


def with_edits(review: Review, report: Report) -> Report:
    mistakes: list[str] = []
    sections = tuple(
        replace(section, rules=tuple(cured(review, result, mistakes) for result in section.rules))
        for section in report.sections
    )
    notices = {"notices": [*as_words(report.metadata.get("notices")), *dict.fromkeys(mistakes)]} if mistakes else {}
    return replace(report, sections=sections, metadata=report.metadata | notices)


def cured(review: Review, result: RuleResult, mistakes: list[str]) -> RuleResult:
    """The result, with edits on each finding that has a cure. What went wrong in a rewrite is added to `mistakes`."""

    def with_cure(finding: Finding) -> Finding:
        for message, check, scope in () if finding.waiver else review.curable.get(finding.site(result.id), ()):
            # A finding that stands for several goes on to name the others.
            if not f"{finding.message} ".startswith(f"{message} "):
                continue
            try:
                with watched(limits.RULE_SECONDS), review.evaluator.budget():
                    edits = _Cure(review).edits(check, scope)
            except (NoCureError, UndecidedError):
                continue
            except Exception as error:
                mistakes.append(f"The rewrite of `{result.id}` failed: {cause_of(error, check.rewrite[0].place)}.")
                continue
            if edits:
                words = {word for edit in edits for word in re.findall(r"\w+", edit.text)}
                names = sorted(words & review.target.derived(names_given))
                return replace(finding, edits=edits, new_names=tuple(names))
        return finding

    return replace(result, findings=tuple(map(with_cure, result.findings)))


def _sure(value: Any) -> Any:
    if value is None or doubt_of(value) is not None:
        raise NoCureError
    for item in value if isinstance(value, list | tuple) else ():
        _sure(item)
    return value


class _Cure:
    def __init__(self, review: Review) -> None:
        self.target = review.target
        self.pack = review.pack
        self.evaluator = review.evaluator
        self.editors: dict[str, Editor] = {}

    def edits(self, check: Check, scope: Scope) -> tuple[Edit, ...]:
        if check.rewrite_when and not self._holds(check.rewrite_when, scope):
            return ()
        for step in check.rewrite:
            for bound in self.evaluator.bindings(step.each.syntax[1] if step.each else [], scope):
                if isinstance(bound, Unknown):
                    raise NoCureError
                inner = with_lets(bound, step.lets)
                if step.when is None or self._holds(step.when, inner):
                    self._take(step, inner)
        return tuple(edit for name, editor in self.editors.items() for edit in self._placed(name, editor))

    def _holds(self, condition: Expression, scope: Scope) -> bool:
        return bool(_sure(self.evaluator.holds(condition, scope)))

    def _take(self, step: RewriteStep, scope: Scope) -> None:
        subject = _sure(self.evaluator.value(step.subject, scope))
        if step.action == "append":
            file = self.target.open(os.path.normpath(subject).replace(os.sep, "/"))
            editor = self._editor(file)
            editor.append(self._text(step, scope, file, len(editor.source)))
            return
        spans = _spans(subject, step)
        if step.action == "wrap" and spans:
            self._editor(spans[0].file).wrap(spans, self._text(step, scope, spans[0].file, spans[0].start))
            return
        for span in spans:
            editor = self._editor(span.file)
            text = self._text(step, scope, span.file, span.start)
            if step.action == "delete":
                editor.delete(span)
            elif step.action in ("add_parameter", "add_argument"):
                ahead_of = self.evaluator.value(step.ahead_of, scope) if step.ahead_of else None
                if doubt_of(ahead_of) is not None:
                    raise NoCureError
                editor.add_item(span, step.action.removeprefix("add_") + "s", text, span_of(ahead_of))
            else:
                {"replace": editor.replace, "before": editor.before, "after": editor.after}[step.action](span, text)

    def _editor(self, file: File) -> Editor:
        name = os.path.relpath(file.location, self.target.folder).replace(os.sep, "/")
        if name not in self.editors:
            if not self._is_own(file):
                raise NoCureError
            self.editors[name] = Editor(file, file.source if self._exists(file) else b"")
        return self.editors[name]

    def _exists(self, file: File) -> bool:
        return self.target.has_file(file.location) or os.path.lexists(file.location)

    def _is_own(self, file: File) -> bool:
        target, real = self.target, os.path.realpath(file.location)
        kept = self.pack.fixing.conversion.source if self.pack.fixing.conversion else None
        if target.fetched or not is_inside(real, target.folder) or target.settings.excludes(file.location):
            return False
        if is_version_control(os.path.relpath(real, os.path.realpath(target.folder))):
            return False
        if kept and real == os.path.realpath(os.path.join(target.folder, kept)):
            return False
        return not target.location.loose or file.relative == target.location.main

    def _text(self, step: RewriteStep, scope: Scope, file: File, at: int) -> str:
        if step.text is None:
            return ""
        editor, text = self._editor(file), ""
        for part in step.text.syntax[1]:
            line = text.rpartition("\n")[2]
            if part[0] == "constant":
                # Only what starts a line is an indent.
                first, newline, rest = show(_sure(part[1])).partition("\n")
                text += first + in_units(newline + rest, editor.unit, file.language)
            else:
                indent = line[: len(line) - len(line.lstrip())]
                text += indented(self._shown(part, scope), indent, file.language, first=1)
        return TO_SPELL.sub(lambda found: self._spelled(found[1], file, at), text)

    def _shown(self, part: Syntax, scope: Scope) -> str:
        """A node of several lines loses the indent of the place that it came from."""
        value = _sure(self.evaluator.run(part, scope))
        origin = self.evaluator.run(part[1], scope) if part[0] == "attribute" and part[2] == "text" else value
        return at_margin(show(value), origin) if isinstance(origin, Span) else show(value)

    def _spelled(self, dotted: str, file: File, at: int) -> str:
        if file.language != "python":
            return dotted
        module = module_of(file) if self._exists(file) else None
        name, importing = spelling(dotted, module, at, self.pack.fixing.imports)
        if importing:
            self._editor(file).add(importing)
        return name

    def _placed(self, name: str, editor: Editor) -> Iterator[Edit]:
        file = self.target.open(name)
        for change in editor.changes():
            start, end = file.position(change.start), file.position(change.end)
            yield Edit(file.path, *start, *end, change.text, is_new_file=not self._exists(file))


def _spans(subject: Any, step: RewriteStep) -> list[Span]:
    spans = []
    for item in subject if isinstance(subject, list | tuple) else [subject]:
        if isinstance(item, str | int | float):
            raise EvaluationError(f"`{step.action}` needs a place in a file, not {kind_of(item)}")
        spans.append(_sure(span_of(item)))
    return spans
