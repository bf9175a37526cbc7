"""Evaluates one pack on one target, and yields the Report."""

from __future__ import annotations

import os
import re
import time
from dataclasses import replace
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.errors import EvaluationError, Place, RulecheckError
from rulecheck.dsl.evaluator import Evaluator, Scope
from rulecheck.dsl.model import Check, Expression, Pack, Rule, Section
from rulecheck.dsl.standard import plural
from rulecheck.dsl.values import UndecidedError, Unknown, doubt_of, plain, show, truth

from ..options.settings import OFF, Settings
from ..report import (
    Finding,
    Outcome,
    Picture,
    Problem,
    Report,
    RuleResult,
    Score,
    SectionResult,
    Status,
    gravest,
    with_exit_status,
)
from ..source.languages import language_for
from ..source.nodes import Span, span_of
from ..source.targets import Location, Target, as_words
from . import waivers
from .finishing import finished
from .rows import answered_row, row_result, scored_row
from .sites import Site, accepted, candidates, rule_scope
from .watchdog import watched

_VERDICTS = {"pass": "PASS", "fail": "FAIL", "undecided": "UNDECIDED"}
_SEVERITIES = ("fail", "warn", "info")
_EXCERPT_WIDTH = 400
_CONTEXT_LINES = 2


def _picture(given: object) -> Picture | None:
    match given:
        case {"rows": list(rows), "legend": dict(legend), "title": title}:
            words = {show(mark): show(label) for mark, label in legend.items()}
            return Picture(show(title), tuple(map(show, rows)), words) if rows else None
        case None | Unknown():
            return None
    raise EvaluationError("`picture` must give a record of `title`, `rows` and `legend`")


def cause_of(error: Exception, place: Place) -> str:
    if os.environ.get("RULECHECK_DEBUG"):
        raise error
    cause = str(error) if isinstance(error, EvaluationError | RulecheckError) else repr(error)
    return f"{cause} (in {os.path.basename(place.path)})"


class Review:
    """One target under review. Fact providers receive it as their `context`."""

    def __init__(self, pack: Pack, location: Location, settings: Settings) -> None:
        self.pack = pack
        self.settings = settings
        self.target = Target(location, pack, settings)
        self.evaluator = Evaluator(pack.definitions, self)
        self._results: dict[str, RuleResult | None] = {}
        self._failed_values: list[str] = []
        # For each finding whose check has a rewrite: what it takes to work out the cure, once the verdict stands.
        self.curable: dict[tuple[object, ...], list[tuple[str, Check, Scope]]] = {}
        # By rule, the sites that could not be decided: where the finding would be, if that is known, and the cause.
        self.open_sites: dict[str, list[tuple[Span | None, str]]] = {}
        self._deadline = time.thread_time() + limits.TARGET_SECONDS

    def require_reviewable(self) -> None:
        for demand in self.pack.demands:
            if self.plain_value(demand.that) is False:
                raise RulecheckError(" ".join(str(self.plain_value(demand.otherwise)).split()))

    def wanted_rules(self) -> list[Rule]:
        sections = filter(self._is_present, self.pack.sections)
        return [rule for section in sections for rule in section.rules if not self.settings.is_off(rule.id)]

    def adopt(self, result: RuleResult, problems: dict[str, tuple[int, str]]) -> None:
        """Takes over what a copy of this review has worked out."""
        self._results[result.id] = result
        self.target.problems |= problems

    def report(self) -> Report:
        sections = tuple(self._section(section) for section in self.pack.sections if self._is_present(section))
        metadata = {name: self.figure(f"The metadata `{name}`", each) for name, each in self.pack.metadata.items()}
        wanted = [file for file in self.pack.report_files if file.when is None or self.plain_value(file.when)]
        documents = {str(self.plain_value(file.name)): file.template for file in wanted}
        score = None
        if self.pack.scored:
            from .planning import parts_of, plan_of
            from .score import with_scores

            sections, score = with_scores(sections, {each.id: each.level for each in self.pack.sections})
        else:
            sections += self._waiver_section(sections)
        parts, plan = (parts_of(self, sections), plan_of(self, sections)) if score else ((), ())
        if self._failed_values:
            metadata["notices"] = [*as_words(metadata.get("notices")), *dict.fromkeys(self._failed_values)]
        subject = metadata[self.pack.identity[0]] if self.pack.identity else None
        chosen = self.settings.rules
        outcome = self._outcome([rule for section in sections for rule in section.rules], score)
        report = Report(
            pack=self.pack.name,
            pack_version=self.pack.version,
            target=self.target.path,
            name=self.target.name,
            verdict=self._verdict(outcome),
            outcome=outcome,
            sections=sections,
            metadata=metadata,
            score=score,
            problems=tuple(Problem(path, *cause) for path, cause in sorted(self.target.problems.items())),
            documents=documents,
            scored=self.pack.scored,
            main_file=self.target.main.path if self.target.main else None,
            fetched=self.target.fetched,
            source_unread=self._source_is_unread(),
            turned_off={rule: each.origin for rule, each in chosen.items() if each.value == OFF},
            severities={rule: each.value for rule, each in chosen.items() if each.value != OFF},
            subject=None if subject is None else str(subject),
            parts=parts,
            plan=plan,
        )
        return with_exit_status(report)

    def unread_report(self, cause: str) -> Report:
        """For a folder that could not be searched for targets, or a target whose worker was lost."""
        path, verdict = self.target.path, self._verdict("undecided")
        bare = Report(self.pack.name, self.pack.version, path, self.target.name, verdict, "undecided", ())
        return with_exit_status(replace(bare, problems=(Problem(path, 1, cause),), source_unread=True))

    def _verdict(self, outcome: Outcome) -> str:
        return str((_VERDICTS | self.pack.settings.get("verdicts", {}))[outcome])

    def _waiver_section(self, sections: tuple[SectionResult, ...]) -> tuple[SectionResult, ...]:
        """Present only where the target has waivers."""
        found = waivers.all_waivers(self.target)
        results = {rule.id: rule for section in sections for rule in section.rules}
        known = self.settings.foreign_rules.union(self.pack.rules)
        complaints = (
            self.finding_at(waiver.span, "warn", complaint, None, None)
            for waiver in found
            for complaint in waivers.complaints(waiver, results, known)
        )
        findings = finished(complaints, self.target)
        status: Status = "WARN" if findings else "PASS"
        note = f"{plural(found, 'waiver')}, each with a reason"
        result = RuleResult("waivers", "Every waiver has a reason and a finding", status, "warn", None, note, findings)
        return (SectionResult("waivers", "Waivers", status, (result,)),) if found else ()

    def _source_is_unread(self) -> bool:
        return any(language_for(path) or os.path.isdir(path) for path in self.target.problems)

    def _main_is_unreadable(self) -> bool:
        return self.target.main is not None and self.target.main.path in self.target.problems

    def _outcome(self, results: list[RuleResult], score: Score | None) -> Outcome:
        if self.pack.scored:
            gate = self.settings.min_score
            failed = gate is not None and (score is None or score.percent < gate)
        else:
            failed = any(result.status == "FAIL" for result in results)
        blocked = any(result.status in ("UNKNOWN", "ERROR") and result.severity == "fail" for result in results)
        blocked = blocked or self._main_is_unreadable() or (not self.pack.scored and self._source_is_unread())
        return "fail" if failed else "undecided" if blocked else "pass"

    def _is_present(self, section: Section) -> bool:
        return bool(section.rules) and (section.when is None or self.plain_value(section.when) is not False)

    def _section(self, section: Section) -> SectionResult:
        results = tuple(self._turned_off(rule) or self.result(rule) for rule in section.rules)
        status = gravest(result.status for result in results)
        reason = next(result.reason for result in results if result.status == status)
        metrics = {
            name: self.figure(f"The metric `{name}` of the section `{section.id}`", each)
            for name, each in section.metrics.items()
            if status != "N/A"
        }
        return SectionResult(section.id, section.title, status, results, metrics, reason)

    def _plain(self, expression: Expression, so_far: bool, scope: Scope | None = None) -> Any:
        try:
            with watched(limits.RULE_SECONDS), self.evaluator.budget(), self.evaluator.reading(so_far=so_far):
                return plain(self.evaluator.value(expression, scope or {}))
        except UndecidedError:
            return None

    def figure(self, label: str, expression: Expression, scope: Scope | None = None) -> Any:
        """A metric, metadata or a piece of the plan. No verdict rests on it, so its failure costs only a notice."""
        try:
            return self._plain(expression, so_far=True, scope=scope)
        except Exception as error:
            self._failed_values.append(f"{label} could not be worked out: {cause_of(error, expression.place)}.")
            return None

    def plain_value(self, expression: Expression) -> Any:
        """A value that steers the review. A mistake here is the pack's, and no rule can carry it.

        A condition that is in doubt leaves nothing out of a verdict. A score rests on what is known.
        """
        try:
            return self._plain(expression, so_far=self.pack.scored)
        except (EvaluationError, RecursionError) as error:
            raise RulecheckError(f"on {self.target.path}: {error}", expression.place) from error

    def _turned_off(self, rule: Rule) -> RuleResult | None:
        is_off = self.settings.is_off(rule.id)
        return self._bare(rule, "N/A", f"turned off by {self.settings.rules[rule.id].origin}") if is_off else None

    def _severity(self, rule: Rule, severity: str) -> str:
        """Another severity for a rule replaces its gravest, and caps its others."""
        setting = self.settings.rules.get(rule.id)
        if setting is None or setting.value == OFF:
            return severity
        return setting.value if severity == rule.severity else max(severity, setting.value, key=_SEVERITIES.index)

    def result(self, rule: Rule) -> RuleResult:
        if (off := self._turned_off(rule)) and not self.settings.rules[rule.id].still_consulted:
            return off
        if rule.id not in self._results:
            self._results[rule.id] = None
            self._results[rule.id] = self._attempt(rule, self.pack.before_rows)
        result = self._results[rule.id]
        if result is None:
            raise EvaluationError(f"the rule `{rule.id}` depends on its own result")
        return result

    def _attempt(self, rule: Rule, steps: tuple[Expression, ...]) -> RuleResult:
        try:
            with watched(limits.RULE_SECONDS), self.evaluator.budget():
                return self._evaluate(rule, steps)
        except UndecidedError as error:
            return self._bare(rule, "UNKNOWN", error.unknown.reason)
        except Exception as error:
            return self._bare(rule, "ERROR", cause_of(error, rule.place))

    def _bare(self, rule: Rule, status: Status, reason: str) -> RuleResult:
        if rule.scoring and status != "ERROR":
            return row_result(self, rule, {"points": None if status == "N/A" else Unknown(reason), "evidence": reason})
        result = RuleResult(rule.id, rule.title, status, self._severity(rule, rule.severity), reason)
        return (
            replace(result, points=0, verified=False, priority=rule.priority, note=reason) if rule.scoring else result
        )

    def text(self, template: Expression | None, scope: Scope) -> str | None:
        if template is None:
            return None
        # An optional part that came out empty leaves a space before the punctuation.
        words = show(self.evaluator.value_so_far(template, scope)).replace("\0", "").split()
        return re.sub(r" ([.,;])(?= |$)", r"\1", " ".join(words))

    def score_without(self, step: Expression | None) -> Score | None:
        """The score if the rows that one of the pack's `before` steps makes N/A were judged as the others are."""
        steps = tuple(each for each in self.pack.before_rows if each is not step)

        def judged(row: RuleResult) -> RuleResult:
            is_set_aside = step is not None and row.points is None and not self.settings.is_off(row.id)
            return self._attempt(self.pack.rules[row.id], steps) if is_set_aside else row

        present = (self._section(section) for section in self.pack.sections if self._is_present(section))
        sections = [replace(section, rules=tuple(map(judged, section.rules))) for section in present]
        from .score import with_scores

        return with_scores(sections, {each.id: each.level for each in self.pack.sections})[1]

    def _evaluate(self, rule: Rule, steps: tuple[Expression, ...]) -> RuleResult:
        if answered := answered_row(self, rule):
            return answered
        if time.thread_time() > self._deadline:
            raise EvaluationError(f"the review of this target passed the limit of {limits.TARGET_SECONDS:g} s")
        scope = rule_scope(rule)
        section = next(section for section in self.pack.sections if section.id == rule.section)
        for owner in (section, rule):
            with self.evaluator.reading(so_far=rule.scoring is not None):
                applies = owner.applies is None or self.evaluator.holds(owner.applies, scope)
            if owner.applies and not applies:
                why = self.text(owner.skipped, scope) or f"it applies only when {owner.applies.text}"
                return self._bare(rule, "N/A", why)
        if rule.scoring:
            return scored_row(self, rule, rule.scoring, steps, scope)
        findings: list[Finding] = []
        doubts: list[str] = []
        examined = max([self._run_check(rule, check, scope, findings, doubts) for check in rule.checks])
        graded = (replace(finding, severity=self._severity(rule, finding.severity)) for finding in findings)
        with_waivers = (waivers.with_waiver(finding, rule.id, self.target) for finding in graded)
        distinct = finished(with_waivers, self.target, rule.checks)
        severities = {finding.severity for finding in distinct if not finding.waiver}
        gravest_possible = self._severity(rule, rule.severity)
        status: Status = "FAIL" if "fail" in severities else "WARN" if "warn" in severities else "PASS"
        reason: str | None = None
        note: str | None = None
        if doubts and (status == "PASS" or (status == "WARN" and gravest_possible == "fail")):
            status, reason = "UNKNOWN", "; ".join(list(dict.fromkeys(doubts))[:3])
        if status == "PASS":
            note = self.text(rule.examined, {**scope, "sites": examined})
            note = note or f"{plural(examined, 'site')} examined"
            if waived := [finding for finding in distinct if finding.waiver]:
                note = f"{plural(waived, 'finding')} waived"
        in_doubt = bool(doubts) or rule.id in self.open_sites
        return RuleResult(rule.id, rule.title, status, gravest_possible, reason, note, distinct, in_doubt=in_doubt)

    def _run_check(self, rule: Rule, check: Check, scope: Scope, findings: list[Finding], doubts: list[str]) -> int:
        """Returns the number of sites examined."""
        starts = [Site(scope, None)]
        stages = check.stages
        if check.must_exist:
            # The last stage that binds names is the search; what comes before it says where each search is made.
            split = max((index for index, stage in enumerate(stages) if stage.query or stage.each), default=0)
            if split:
                outer = candidates(stages[:split], starts[0], self.evaluator, self.target)
                starts = list(accepted(stages[split - 1], outer, self.evaluator))
            stages = stages[split:]
        examined = 0
        for start in starts:
            sites = list(candidates(stages, start, self.evaluator, self.target))
            examined += len(sites)
            hits = list(accepted(stages[-1], iter(sites), self.evaluator))
            if check.must_exist:
                hits = [] if any(hit.doubt is None for hit in hits) else hits or [start]
            for hit in hits:
                if hit.doubt is None:
                    findings.append(self._finding(check, hit, doubts))
                    if check.rewrite:
                        found = findings[-1]
                        self.curable.setdefault(found.site(rule.id), []).append((found.message, check, hit.scope))
                    continue
                place = None if hit.lost or check.at or check.cause or check.must_exist else hit.span
                self.open_sites.setdefault(rule.id, []).append((place, hit.doubt.reason))
                if check.severity != "info" or self._main_is_unreadable():
                    doubts.append(f"{hit.span.place}: {hit.doubt.reason}" if hit.span else hit.doubt.reason)
        return examined

    def _finding(self, check: Check, site: Site, doubts: list[str]) -> Finding:
        severity, message = check.severity, self.text(check.evidence, site.scope) or ""
        if check.downgrade and severity == "fail":
            excuse = self.evaluator.value_so_far(check.downgrade, site.scope)
            if truth(excuse) is True:
                if isinstance(certain := self.evaluator.holds(check.downgrade, site.scope), Unknown):
                    doubts.append(certain.reason)
                severity, message = "warn", f"{message} {excuse}" if isinstance(excuse, str) else message
        subject = self._optional(check.one_for or check.once_per, site)
        return replace(
            self._placed(check, site),
            severity=severity,
            message=message,
            check=check.id,
            fix=self.text(check.fix, site.scope),
            picture=_picture(self._optional(check.picture, site)),
            subject=None if subject is None or doubt_of(subject) is not None else show(subject),
            explains=self.text(check.explains, site.scope) or None,
        )

    def _placed(self, check: Check, site: Site) -> Finding:
        """A finding whose place and cause are right, and whose words are still to come."""
        cause = self._optional(check.cause, site)
        place = cause if isinstance(cause, Finding) else self._optional(check.at, site)
        if not isinstance(place, Finding):
            return self.finding_at(span_of(place) or site.span, check.severity, "", None, None)
        rules = (each.id for each in self._results.values() if each and any(own is cause for own in each.findings))
        return replace(place, cause=place.cause or next(rules, None) if place is cause else None)

    def _optional(self, expression: Expression | None, site: Site) -> object:
        return self.evaluator.value_so_far(expression, site.scope) if expression else None

    def finding_at(self, span: Span | None, severity: str, message: str, check: str | None, fix: str | None) -> Finding:
        span = span or span_of(self.target.main)
        if span is None:
            return Finding(severity, self.target.path, 1, 1, message, check=check, fix=fix)
        excerpt = span.file.line_text(span.line)[:_EXCERPT_WIDTH] if span.end else ""
        end_line, end_column = span.file.position(span.end)
        found = Finding(severity, span.path, span.line, span.column, message, end_line, end_column, check, fix, excerpt)
        if not span.end:
            return found
        last_in_file, _ = span.file.position(len(span.file.source) - 1)
        first, last = max(span.line - _CONTEXT_LINES, 1), min(end_line, span.line + _CONTEXT_LINES) + _CONTEXT_LINES
        context = (span.file.line_text(line)[:_EXCERPT_WIDTH] for line in range(first, min(last, last_in_file) + 1))
        return replace(found, context=tuple(context), context_line=first)
