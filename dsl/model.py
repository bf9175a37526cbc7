"""A pack, as the engine sees it. YAML and TOML both arrive here."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from .confinement import builtin_root, is_inside
from .decoding import require_inside
from .documents import Mapping
from .errors import Place

Syntax = list[Any]
# The functions and global names that a pack uses, each with the module that offers it.
Providers = list[tuple[str, str]]
# The section, and so the folder, of a pack that lists none.
USUAL_SECTION = "rules"


class Expression(NamedTuple):
    text: str
    syntax: Syntax
    place: Place


class Definition(NamedTuple):
    """A named value, or with `parameters` a function."""

    name: str
    parameters: tuple[str, ...] | None
    lets: dict[str, Expression]
    body: Expression
    # One from a used pack may rest on that pack's rules, so it is checked only if something reaches it.
    is_from_library: bool = False


class Query(NamedTuple):
    text: str
    language: str
    files: tuple[str, ...]
    place: Place
    # The key that it was written under: a tree-sitter `query`, or a `pattern` of source with metavariables.
    key: str = "query"


class Stage(NamedTuple):
    """One step in choosing sites: bind names by a query or `each`, add `let` values, then keep what `where` accepts."""

    query: Query | None
    each: Expression | None
    lets: dict[str, Expression]
    where: Expression | None


class RewriteStep(NamedTuple):
    """One step of a cure. The `subject` is what it acts on: a place, or for `append` a file's name."""

    action: str
    subject: Expression
    text: Expression | None
    ahead_of: Expression | None
    each: Expression | None
    lets: dict[str, Expression]
    when: Expression | None
    place: Place


class Check(NamedTuple):
    id: str | None
    stages: tuple[Stage, ...]
    severity: str
    must_exist: bool
    at: Expression | None
    evidence: Expression
    downgrade: Expression | None
    fix: Expression | None
    cause: Expression | None = None
    picture: Expression | None = None
    once_per: Expression | None = None
    explains: Expression | None = None
    one_for: Expression | None = None
    rewrite: tuple[RewriteStep, ...] = ()
    rewrite_when: Expression | None = None


class Scoring(NamedTuple):
    """The body of a scored rule."""

    lets: dict[str, Expression]
    points: Expression
    verified: Expression | None
    at: Expression | None
    evidence: Expression | None


class Demand(NamedTuple):
    """Something without which a target cannot be reviewed at all."""

    that: Expression
    otherwise: Expression


class ReportFile(NamedTuple):
    name: Expression
    template: str
    when: Expression | None


class RowGroup(NamedTuple):
    """Rows of a scored pack that belong together: a part of the score, or an item of the plan."""

    id: str
    title: str
    kind: str = "build"
    # A part's `about`, or an item's `how`.
    text: Expression | None = None
    # Patterns for ids, each with its place. With none, any row may belong.
    rows: tuple[tuple[str, Place], ...] = ()
    where: Expression | None = None

    def names(self, row_id: str) -> bool:
        return not self.rows or any(fnmatchcase(row_id, pattern) for pattern, _ in self.rows)


class Hover(NamedTuple):
    """What an editor says of the node under the pointer: the text, once for each site."""

    stage: Stage
    text: Expression


class PackWarning(NamedTuple):
    """Something in a pack that loads, but cannot fire."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class RuleTest(NamedTuple):
    name: str
    place: Place
    spec: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    title: str
    section: str
    place: Place
    rationale: str
    fix: str
    priority: int
    row: dict[str, Any] | None
    data: dict[str, Any]
    applies: Expression | None
    skipped: Expression | None
    examined: Expression | None
    checks: tuple[Check, ...]
    scoring: Scoring | None
    tests: tuple[RuleTest, ...]

    @property
    def severity(self) -> str:
        """The gravest that its checks can give."""
        used = {check.severity for check in self.checks} or {"fail"}
        return next(word for word in ("fail", "warn", "info") if word in used)


class Section(NamedTuple):
    id: str
    title: str
    level: int
    when: Expression | None
    applies: Expression | None
    skipped: Expression | None
    metrics: dict[str, Expression]
    rules: tuple[Rule, ...]
    folder: str


class Parameter(NamedTuple):
    name: str
    default: Any
    help: str
    kind: str
    choices: tuple[Any, ...]


class Layout(NamedTuple):
    """One way that a target can look."""

    name: str
    files: tuple[str, ...]
    beside: tuple[str, ...]
    loose: bool
    when: Expression | None
    where: Expression | None
    # Whether loose files are looked for in folders too.
    each_file: bool = False


class Conversion(NamedTuple):
    """`result` starts as a copy of `source`, in a folder that also has what it `needs`."""

    source: str
    result: str
    needs: tuple[str, ...]


@dataclass(frozen=True)
class Fixing:
    """How a pack's cures are applied."""

    guards: tuple[str, ...] = ()
    order: tuple[tuple[str, ...], ...] = ()
    line_length: int | None = None
    imports: dict[str, str] = field(default_factory=dict)
    conversion: Conversion | None = None

    def is_guard(self, rule: Rule | None) -> bool:
        return rule is not None and (rule.id in self.guards or rule.section in self.guards)

    def stage_of(self, rule: Rule, check: str | None) -> int:
        """The most exact mention counts. What is not mentioned comes last."""
        names = (f"{rule.id}/{check}", rule.id, rule.section)
        return next((n for name in names for n, stage in enumerate(self.order) if name in stage), len(self.order))


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    version: str
    folder: Path
    settings: dict[str, Any] = field(repr=False)
    parameters: dict[str, Parameter] = field(repr=False)
    layouts: tuple[Layout, ...] = field(repr=False)
    sections: tuple[Section, ...] = field(repr=False)
    definitions: dict[str, Definition] = field(repr=False)
    tables: dict[str, Any] = field(repr=False)
    metadata: dict[str, Expression] = field(repr=False)
    samples: dict[str, dict[str, str]] = field(repr=False)
    rules: dict[str, Rule] = field(repr=False)
    folders: tuple[Path, ...] = field(repr=False)
    demands: tuple[Demand, ...] = field(repr=False)
    sourceless: Expression | None = field(repr=False)
    announcement: Expression | None = field(repr=False)
    before_rows: tuple[Expression, ...] = field(repr=False)
    report_files: tuple[ReportFile, ...] = field(repr=False)
    # The folders of the packs that it uses, directly or not.
    libraries: tuple[Path, ...] = field(default=(), repr=False)
    # Every file that it was built from, in the order of reading.
    documents: tuple[Mapping, ...] = field(repr=False, default=())
    # What rules share, such as `define` and `selections`, as it is written and with its places.
    shared: dict[str, Mapping] = field(repr=False, default_factory=dict)
    warnings: tuple[PackWarning, ...] = field(repr=False, default=())
    parts: tuple[RowGroup, ...] = field(repr=False, default=())
    plan: tuple[RowGroup, ...] = field(repr=False, default=())
    hovers: tuple[Hover, ...] = field(repr=False, default=())
    fixing: Fixing = field(repr=False, default_factory=Fixing)

    @property
    def identity(self) -> tuple[str, ...]:
        """The names of the metadata that say what was reviewed. The first is the target's own name."""
        return tuple(self.settings.get("report", {}).get("identity", ()))

    @property
    def is_library(self) -> bool:
        """With no section, it has no place for a rule, and is only there to be used."""
        return not self.sections

    @property
    def noun(self) -> str:
        """What the pack calls a target."""
        return str(self.settings.get("targets", {}).get("noun", "target"))

    def is_built_in(self, section: str, key: str) -> bool:
        """Whether a setting was written in a pack that ships with rulecheck."""
        return is_inside(self.settings[section].at(key).path, builtin_root())

    def own_file(self, name: str) -> Path:
        """A file of this pack, or of the one that it extends."""
        folder = next((folder for folder in reversed(self.folders) if os.path.lexists(folder / name)), self.folder)
        require_inside(folder / name, folder, Place(str(self.folder)))
        return folder / name

    @property
    def scored(self) -> bool:
        return "scoring" in self.settings
