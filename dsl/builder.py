"""Builds the model from documents that have passed their schema."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .documents import Mapping
from .errors import Place, RulecheckError, suggestion
from .model import (
    USUAL_SECTION,
    Check,
    Definition,
    Demand,
    Expression,
    Hover,
    Layout,
    Pack,
    Parameter,
    Query,
    ReportFile,
    RowGroup,
    Rule,
    RuleTest,
    Scoring,
    Section,
    Stage,
    Syntax,
)
from .rewrites import fixing_of, rewrite_step
from .values import show

_SIGNATURE = re.compile(r"([A-Za-z_]\w*)\s*(?:\(([\w\s,]*)\))?", re.ASCII)
_LIBRARY_KINDS = ("define", "tables", "selections", "samples", "parameters", "hover")
_SHARED_KINDS = (*_LIBRARY_KINDS, "metadata", "parts", "plan")
_OVERLAID_KINDS = ("tables", "parameters")
_LIBRARY_SETTINGS = ("targets", "roles", "testing", "language", "files")
_QUERY_KEYS = ("query", "pattern")
_CHECK_KEYS = (*_QUERY_KEYS, "each", "sites", "where", "checks", "expect", "downgrade", "severity", "rewrite")


def as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else () if value is None else (value,)


class PackBuilder:
    def __init__(self, parse: Callable[[str, str, Place], Syntax]) -> None:
        self.parse = parse
        self.settings: dict[str, Any] = {}
        self.sections: dict[str, Mapping] = {}
        self.shared = {kind: Mapping(Place("")) for kind in _SHARED_KINDS}
        self.library_files: set[str] = set()
        self.rule_files: list[tuple[str, Mapping]] = []

    def add_manifest(self, manifest: Mapping, included: list[Mapping]) -> None:
        """A later pack extends an earlier one: its names win, but a pack may not repeat its own."""
        for key, value in manifest.items():
            if key not in (*_SHARED_KINDS, "sections"):
                self.settings[key] = _overlaid(self.settings.get(key), value)
        own_sections: dict[str, Place] = {}
        for spec in manifest.get("sections", []):
            _claim(own_sections, str(spec["id"]), spec.place, "section")
            merged = self.sections.setdefault(str(spec["id"]), Mapping(spec.place))
            for key in spec:
                merged.put(key, spec[key], spec.at(key))
        self._add_shared(_SHARED_KINDS, [manifest, *included])

    def add_library(self, manifest: Mapping, included: list[Mapping]) -> None:
        """What rules are written with. Nothing that judges or reports."""
        self.library_files.update(document.place.path for document in (manifest, *included))
        for key in (key for key in _LIBRARY_SETTINGS if key in manifest):
            self.settings[key] = _overlaid(self.settings.get(key), manifest[key])
        self._add_shared(_LIBRARY_KINDS, [manifest, *included])

    def _add_shared(self, kinds: Iterable[str], documents: list[Mapping]) -> None:
        for kind in kinds:
            merged = self.shared[kind]
            own: dict[str, Place] = {}
            for entries in (document[kind] for document in documents if kind in document):
                for key in entries:
                    _claim(own, _bare(key), entries.at(key), "name")
                    value = _overlaid(merged.get(key), entries[key]) if kind in _OVERLAID_KINDS else entries[key]
                    merged.put(key, value, entries.at(key))
            # `f(b)` replaces an inherited `f(a)`.
            for key in [key for key in merged if own.get(_bare(key), merged.at(key)) != merged.at(key)]:
                del merged[key]

    def add_table_edits(self, before: Mapping, after: Mapping) -> None:
        """Changes the tables as `before` was changed into `after`."""
        self.shared["tables"] = _edited(self.shared["tables"], before, after, depth=2)

    def add_usual_section(self, place: Place) -> None:
        self.sections[USUAL_SECTION] = Mapping(place)
        self.sections[USUAL_SECTION].put("title", USUAL_SECTION.capitalize(), place)

    def add_rule_file(self, section: str, document: Mapping) -> None:
        self.rule_files.append((section, document))

    def finish(self, folders: tuple[Path, ...], libraries: tuple[Path, ...] = ()) -> Pack:
        places: dict[str, Place] = {}
        rules = [rule for section, document in self.rule_files for rule in self.rules(section, document)]
        for rule in rules:
            _claim(places, rule.id, rule.place, "id")
        if "scoring" in self.settings:
            rules.sort(key=lambda rule: rule.row.get("order", 0) if rule.row else 0)
        definitions = [self.definition(key, self.shared["define"]) for key in self.shared["define"]]
        report = self.settings.get("report", {})
        return Pack(
            name=self.settings["name"],
            version=str(self.settings["version"]),
            folder=folders[-1],
            folders=folders,
            libraries=libraries,
            settings=self.settings,
            parameters={name: _parameter(name, spec) for name, spec in self.shared["parameters"].items()},
            layouts=tuple(map(self.layout, self.settings.get("targets", {}).get("layouts", []))),
            sections=tuple(self.section(name, spec, rules) for name, spec in self.sections.items()),
            shared=self.shared,
            definitions={definition.name: definition for definition in definitions},
            tables=dict(self.shared["tables"]),
            metadata=self.expressions(self.shared["metadata"]),
            samples=dict(self.shared["samples"]),
            rules={rule.id: rule for rule in rules},
            demands=tuple(
                Demand(self.required(spec, "that"), self.required(spec, "otherwise", "template"))
                for spec in self.settings.get("require", ())
            ),
            sourceless=self.optional(self.settings.get("targets", {}), "sourceless"),
            announcement=self.optional(report, "announce", "template"),
            before_rows=tuple(self.expressions(self.settings.get("scoring", {}).get("before")).values()),
            report_files=tuple(
                ReportFile(self.required(spec, "name", "template"), spec["template"], self.optional(spec, "when"))
                for spec in report.get("files", ())
            ),
            parts=tuple(self.row_group(name, spec, "about") for name, spec in self.shared["parts"].items()),
            plan=tuple(self.row_group(name, spec, "how") for name, spec in self.shared["plan"].items()),
            hovers=tuple(map(self.hover, self.shared["hover"].values())),
            fixing=fixing_of(self.settings.get("fixing"), rules, list(self.sections)),
        )

    def hover(self, spec: Mapping) -> Hover:
        return Hover(self.stages(spec, spec)[-1], self.required(spec, "text", "template"))

    def row_group(self, name: str, spec: Mapping, text_key: str) -> RowGroup:
        rows = tuple((str(pattern), spec.at("rows")) for pattern in spec.get("rows", ()))
        text, where = self.optional(spec, text_key, "template"), self.optional(spec, "where")
        return RowGroup(name, spec["title"], spec.get("kind", "build"), text, rows, where)

    def required(self, spec: Mapping, key: str, kind: str = "expression") -> Expression:
        if key not in spec:
            raise RulecheckError(f"the key `{key}` is missing", spec.place)
        text = show(spec[key]).strip()
        return Expression(text, self.parse(kind, text, spec.at(key)), spec.at(key))

    def optional(self, spec: Mapping, key: str, kind: str = "expression") -> Expression | None:
        return self.required(spec, key, kind) if key in spec else None

    def expressions(self, spec: Mapping | None) -> dict[str, Expression]:
        return {name: self.required(spec, name) for name in spec} if spec else {}

    def definition(self, key: str, specs: Mapping) -> Definition:
        signature = _SIGNATURE.fullmatch(key.strip())
        if not signature:
            raise RulecheckError(f"`{key}` should read like `name` or `name(a, b)`", specs.at(key))
        parameters = None if signature[2] is None else tuple(re.findall(r"\w+", signature[2]))
        spec = specs[key]
        if isinstance(spec, Mapping):
            lets, body = self.expressions(spec.get("let")), self.required(spec, "value")
        else:
            lets, body = {}, self.required(specs, key)
        return Definition(signature[1], parameters, lets, body, specs.at(key).path in self.library_files)

    def layout(self, spec: Mapping) -> Layout:
        files, beside = as_tuple(spec["files"]), as_tuple(spec.get("beside"))
        when, where = self.optional(spec, "when"), self.optional(spec, "where")
        each_file = spec.get("each_file", False)
        return Layout(spec["name"], files, beside, each_file or spec.get("loose", False), when, where, each_file)

    def section(self, name: str, spec: Mapping, rules: list[Rule]) -> Section:
        return Section(
            id=name,
            title=spec.get("title", name),
            level=spec.get("level", 1),
            when=self.optional(spec, "when"),
            applies=self.optional(spec, "applies"),
            skipped=self.optional(spec, "skipped", "template"),
            metrics=self.expressions(spec.get("metrics")),
            rules=tuple(rule for rule in rules if rule.section == name),
            folder=spec.get("folder", name),
        )

    def rules(self, section: str, spec: Mapping) -> list[Rule]:
        if "id" not in spec and "rows" not in spec:
            raise RulecheckError("the key `id` is missing", spec.place)
        if ("points" in spec) != ("scoring" in self.settings):
            message = "a rule has `points` if, and only if, its pack has `scoring`"
            raise RulecheckError(message, spec.at("points"))
        body = {
            "section": section,
            "rationale": spec.get("rationale", "").strip(),
            "applies": self.optional(spec, "applies"),
            "skipped": self.optional(spec, "skipped", "template"),
            "examined": self.optional(spec, "examined", "template"),
            "data": spec.get("data", {}),
            "checks": () if "points" in spec else self.checks(spec),
            "scoring": self.scoring(spec) if "points" in spec else None,
            "tests": tuple(
                RuleTest(str(test.get("name", f"test {number}")), test.place, test)
                for number, test in enumerate(spec.get("tests", []), 1)
            ),
        }
        return [
            Rule(
                id=str(row["id"]),
                title=row.get("title") or spec.get("title") or str(row["id"]),
                place=row.at("id"),
                priority=row.get("priority", spec.get("priority", 1)),
                fix=str(row.get("fix", spec.get("fix", ""))).strip(),
                row=None if row is spec else {**row, "id": str(row["id"])},
                **body,
            )
            for row in spec.get("rows", [spec])
        ]

    def scoring(self, spec: Mapping) -> Scoring:
        for key in _CHECK_KEYS:
            if key in spec:
                raise RulecheckError(f"a rule with `points` cannot have `{key}`", spec.at(key))
        lets, points = self.expressions(spec.get("let")), self.required(spec, "points")
        verified, at = self.optional(spec, "verified"), self.optional(spec, "at")
        return Scoring(lets, points, verified, at, self.optional(spec, "evidence", "template"))

    def checks(self, rule: Mapping) -> tuple[Check, ...]:
        """Each check of the long form starts from the rule's own sites, and takes the keys that it lacks from it."""
        names: dict[str, Place] = {}
        checks = []
        for spec in rule.get("checks", [rule]):

            def holder(key: str, spec: Mapping = spec) -> Mapping:
                return spec if key in spec or key not in rule else rule

            stages = self.stages(rule, rule) + (self.stages(spec, rule) if spec is not rule else ())
            if not any(stage.query or stage.each or stage.where for stage in stages):
                raise RulecheckError("a check needs `query`, `pattern`, `each`, `sites` or `where`", spec.place)
            if spec is not rule:
                _claim(names, spec["id"], spec.at("id"), "check id")
            check = Check(
                id=None if spec is rule else spec["id"],
                stages=stages,
                severity=holder("severity").get("severity", "fail"),
                must_exist=holder("expect").get("expect") == "some",
                at=self.optional(holder("at"), "at"),
                evidence=self.required(holder("evidence"), "evidence", "template"),
                cause=self.optional(holder("cause"), "cause"),
                once_per=self.optional(holder("once_per"), "once_per"),
                one_for=self.optional(holder("one_for"), "one_for"),
                explains=self.optional(holder("explains"), "explains", "template"),
                picture=self.optional(holder("picture"), "picture"),
                downgrade=self.optional(holder("downgrade"), "downgrade"),
                fix=self.optional(holder("fix"), "fix", "template"),
                rewrite=tuple(rewrite_step(step, self.parse) for step in holder("rewrite").get("rewrite", ())),
                rewrite_when=self.optional(holder("rewrite_when"), "rewrite_when"),
            )
            if "rewrite_when" in spec and not check.rewrite:
                raise RulecheckError("`rewrite_when` needs a `rewrite`", spec.at("rewrite_when"))
            checks.append(check)
        return tuple(checks)

    def stages(self, spec: Mapping, rule: Mapping) -> tuple[Stage, ...]:
        earlier: tuple[Stage, ...] = ()
        if "sites" in spec:
            name, selections = spec["sites"], self.shared["selections"]
            if name not in selections:
                raise RulecheckError(f"unknown selection `{name}`.{suggestion(name, selections)}", spec.at("sites"))
            earlier = self.stages(selections[name], rule)
        query = self.query(spec, rule)
        lets = self.expressions(spec.get("let"))
        return (*earlier, Stage(query, self.optional(spec, "each", "binders"), lets, self.optional(spec, "where")))

    def query(self, spec: Mapping, rule: Mapping) -> Query | None:
        keys = [key for key in _QUERY_KEYS if key in spec]
        if not keys:
            return None
        key, *others = keys
        if others:
            raise RulecheckError("write a `query` or a `pattern`, and not both", spec.at("pattern"))
        usual = "python" if key == "pattern" else self.settings.get("language", "python")
        language = spec.get("language") or rule.get("language") or usual
        return Query(spec[key], language, as_tuple(spec.get("files", rule.get("files"))), spec.at(key), key)


def _bare(signature: str) -> str:
    return signature.partition("(")[0].strip()


def _overlaid(base: Any, own: Any) -> Any:
    """A mapping keeps the base's keys that it does not set. Any other value replaces the base's."""
    if not (isinstance(base, Mapping) and isinstance(own, Mapping)):
        return own
    merged = Mapping(own.place)
    for layer in (base, own):
        for key in layer:
            merged.put(key, layer[key], layer.at(key))
    return merged


def _edited(current: Any, before: Any, after: Any, depth: int) -> Any:
    """`current`, with the changes that lead from `before` to `after`. Below `depth`, a changed value is taken whole."""
    if not (depth and all(isinstance(each, Mapping) for each in (current, before, after))):
        return after
    merged = Mapping(current.place)
    for key in current:
        if key in after or key not in before:
            merged.put(key, current[key], current.at(key))
    for key in after:
        if key not in current:
            merged.put(key, after[key], after.at(key))
        elif key not in before or before[key] != after[key]:
            earlier = before.get(key, Mapping(after.place))
            merged.put(key, _edited(current[key], earlier, after[key], depth - 1), after.at(key))
    return merged


def _claim(taken: dict[str, Place], name: str, place: Place, what: str) -> None:
    if name in taken:
        raise RulecheckError(f"duplicate {what} `{name}`; it is also at {taken[name]}", place)
    taken[name] = place


def _parameter(name: str, spec: Mapping) -> Parameter:
    default = spec.get("default")
    kinds = ((bool, "boolean"), (int, "integer"), (float, "number"), (list, "list"), (object, "text"))
    kind = spec.get("type") or next(word for cls, word in kinds if isinstance(default, cls))
    default = str(default) if kind == "text" and default is not None else default
    return Parameter(name, default, spec.get("help", "").strip(), kind, tuple(map(str, spec.get("choices", ()))))
