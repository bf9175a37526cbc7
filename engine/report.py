"""The result of one review. Every output format is a function of these values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from rulecheck.dsl.vocabulary import fact_type

Status = Literal["PASS", "WARN", "FAIL", "N/A", "UNKNOWN", "ERROR"]
Outcome = Literal["pass", "fail", "undecided"]

GRAVEST_FIRST: tuple[Status, ...] = ("FAIL", "ERROR", "UNKNOWN", "WARN", "PASS", "N/A")

# The exit statuses.
PASSED, FAILED, NOT_RUN, UNDECIDED = 0, 1, 2, 3


def gravest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=GRAVEST_FIRST.index, default="N/A")


@dataclass(frozen=True)
class Picture:
    title: str
    rows: tuple[str, ...]
    legend: dict[str, str] = field(hash=False)


@dataclass(frozen=True)
class Edit:
    """Text that takes the place of a stretch of a file. Columns count characters from 1, and lines end in `\\n`."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    is_new_file: bool = False


@fact_type
@dataclass(frozen=True)
class Finding:
    """One thing that a rule found."""

    severity: Annotated[str, "`fail`, `warn` or `info`."]
    path: Annotated[str, "The file."]
    line: Annotated[int, "The line, from 1."]
    column: Annotated[int, "The column, in characters from 1."]
    message: Annotated[str, "The evidence."]
    end_line: int = 1
    end_column: int = 1
    check: Annotated[str | None, "The id of the check, in a rule that has several."] = None
    fix: str | None = None
    excerpt: str = ""
    # The reason, if a comment waives it. A waived finding affects no status.
    waiver: str | None = None
    baselined: bool = False
    # Stays the same when lines move.
    fingerprint: str = ""
    # The source around it, which starts at `context_line`.
    context: tuple[str, ...] = ()
    context_line: int = 1
    cause: Annotated[str | None, "The rule whose finding at the same place this one follows from."] = None
    picture: Picture | None = None
    # What the check's `once_per` and `explains` gave. They make no finding distinct, so fingerprints do not heed them.
    subject: str | None = field(default=None, compare=False)
    explains: str | None = field(default=None, compare=False)
    # Its cure, which is applied whole or not at all, and the fresh names that the cure takes.
    edits: tuple[Edit, ...] = field(default=(), compare=False)
    new_names: tuple[str, ...] = field(default=(), compare=False)

    def site(self, rule: str) -> tuple[object, ...]:
        """What stays the same while a finding is graded, waived, joined with others and given its fingerprint."""
        return (rule, self.check, self.path, self.line, self.column)

    def follows_from(self, rule: str, other: Finding) -> bool:
        return (self.cause, self.path, self.line, self.column) == (rule, other.path, other.line, other.column)


@fact_type
@dataclass(frozen=True)
class RuleResult:
    """What one rule decided."""

    id: Annotated[str, "The rule's id."]
    title: Annotated[str, "The rule's title."]
    status: Annotated[Status, "PASS, WARN, FAIL, N/A, UNKNOWN or ERROR."]
    severity: str = "fail"
    reason: Annotated[str | None, "Why it is N/A, UNKNOWN or ERROR."] = None
    note: Annotated[str | None, "What a PASS examined, or a scored row's evidence."] = None
    findings: Annotated[tuple[Finding, ...], "Its findings."] = ()
    points: Annotated[int | None, "A scored row's points."] = None
    verified: Annotated[bool | None, "False when better evidence could raise a scored row."] = None
    priority: int | None = None
    answered: Annotated[bool, "Whether an answers file set the row."] = False
    # What the overall score would gain if the row earned full points.
    gain: float | None = None
    # For an UNKNOWN: whether a baseline holds it.
    baselined: bool = False
    # Whether some of its sites could not be decided. A FAIL may then lack findings.
    in_doubt: bool = False


@dataclass(frozen=True)
class SectionResult:
    id: str
    title: str
    status: Status
    rules: tuple[RuleResult, ...]
    metrics: dict[str, Any] = field(default_factory=dict)
    reason: str | None = None


@dataclass(frozen=True)
class Score:
    percent: float
    ceiling: float


@dataclass(frozen=True)
class Part:
    """The rows of one kind that apply, scored apart from the others."""

    id: str
    title: str
    about: str
    percent: float
    ceiling: float
    # The percentage of the overall score that rests on these rows.
    weight: float
    # How many of them earn every point, earn some, and are unverified.
    full: int
    partial: int
    unverified: int
    rows: tuple[str, ...]


@dataclass(frozen=True)
class WorkItem:
    """One job, and the rows that it would bring to full points."""

    id: str
    title: str
    # `build` for rows that are known to fall short, `evidence` for rows that are unverified.
    kind: str
    how: str
    # Those of its most urgent row.
    level: int
    priority: int
    gain: float
    rows: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    """A file that was skipped or only partly read."""

    path: str
    line: int
    message: str


@dataclass(frozen=True)
class Change:
    """Something that moved since an earlier report. None stands for absent."""

    level: str
    id: str
    title: str
    before: float | str | None
    after: float | str | None


@dataclass(frozen=True)
class Fixed:
    """An entry of the baseline that this review looked for, and no longer found."""

    rule: str
    # The target's, for an entry that names no file.
    path: str
    message: str
    fingerprint: str


@dataclass(frozen=True)
class Report:
    pack: str
    pack_version: str
    target: str
    name: str
    verdict: str
    outcome: Outcome
    sections: tuple[SectionResult, ...]
    metadata: dict[str, Any] = field(default_factory=dict)
    score: Score | None = None
    problems: tuple[Problem, ...] = ()
    exit_status: int = 0
    # The documents that the pack asks for: each file's name, with its template.
    documents: dict[str, str] = field(default_factory=dict)
    scored: bool = False
    source_unread: bool = False
    # Rules by id: what turned each off, and the other severity that each was given.
    turned_off: dict[str, str] = field(default_factory=dict)
    severities: dict[str, str] = field(default_factory=dict)
    changes: tuple[Change, ...] | None = None
    main_file: str | None = None
    # Whether paths lead into a clone or an archive, and not from the current folder.
    fetched: bool = False
    fails_on_warn: bool = False
    # What the pack calls this target, if it has an `identity`.
    subject: str | None = None
    parts: tuple[Part, ...] = ()
    plan: tuple[WorkItem, ...] = ()
    # Why `changes` may mislead: the earlier report is of something else.
    changes_warning: str | None = None
    fixed: tuple[Fixed, ...] = ()

    @property
    def rules(self) -> Iterator[RuleResult]:
        return (rule for section in self.sections for rule in section.rules)


def with_exit_status(report: Report, *, fail_on_warn: bool = False) -> Report:
    """The verdict stays as it is. Only the exit status heeds `--fail-on`, and leaves out what a baseline holds."""
    if _was_not_read(report):
        return replace(report, exit_status=NOT_RUN)
    if report.scored:
        return replace(report, exit_status={"pass": PASSED, "fail": FAILED, "undecided": UNDECIDED}[report.outcome])
    failing = ("fail", "warn") if fail_on_warn else ("fail",)
    counted = (each for rule in report.rules for each in rule.findings if not (each.waiver or each.baselined))
    open_rules = [rule for rule in report.rules if rule.status in ("UNKNOWN", "ERROR") and rule.severity == "fail"]
    if any(finding.severity in failing for finding in counted):
        status = FAILED
    elif open_rules:
        status = PASSED if all(rule.baselined for rule in open_rules) else UNDECIDED
    else:
        status = UNDECIDED if report.source_unread else PASSED
    return replace(report, exit_status=status, fails_on_warn=fail_on_warn)


def _was_not_read(report: Report) -> bool:
    """Its main file could not be read, or nothing of it could."""
    unread = {problem.path for problem in report.problems}
    return report.main_file in unread or (report.target in unread and not report.sections)


def exit_status(reports: Iterable[Report], errors: Collection[Exception]) -> int:
    """The status of a whole run. `errors` are the targets that gave no report."""
    statuses = [NOT_RUN] if errors else [report.exit_status for report in reports]
    return min(statuses, key=(NOT_RUN, FAILED, UNDECIDED, PASSED).index, default=PASSED)
