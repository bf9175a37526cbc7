"""Runs the tests that rule files carry."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack, Rule, RuleTest, Section
from rulecheck.dsl.values import UndecidedError

from ..evaluate.review import Review
from ..facts.probes import CannedRunner
from ..options.settings import make_settings
from ..packs import load_pack
from ..report import RuleResult
from ..running.locating import find_targets
from ..source.languages import LANGUAGES
from ..source.patterns import globs
from ..source.targets import as_words
from .marks import Mark, marks_in, unmarked
from .rewrite_tests import expected_files, with_replacements, wrong_rewrites


class Outcome(NamedTuple):
    rule: str
    name: str
    place: Place
    mistakes: list[str]


def rule_files(pack: Pack) -> dict[str, list[Rule]]:
    """The rows of one file share its tests."""
    files: dict[str, list[Rule]] = {}
    for rule in pack.rules.values():
        files.setdefault(rule.place.path, []).append(rule)
    return files


def section_of(pack: Pack, rule: Rule) -> Section:
    return next(section for section in pack.sections if section.id == rule.section)


def run_tests(pack: Pack, chosen: Container[str]) -> Iterator[Outcome]:
    """An inherited rule is tested in its own pack, since its tests know nothing of later overrides."""
    base = load_pack(pack.folders[-2]) if len(pack.folders) > 1 else None
    yield from run_tests(base, chosen) if base else ()
    for rules in rule_files(pack).values():
        if any(rule.id in chosen for rule in rules) and not (base and rules[0].id in base.rules):
            yield from (run_test(pack, rules, test) for test in rules[0].tests)


def run_test(pack: Pack, rules: list[Rule], test: RuleTest) -> Outcome:
    try:
        with staged(pack, test) as (review, marks, folder):
            results = [_result(review, rule) for rule in rules]
            found = _wrong_points(test, results) if pack.scored else _mistakes(test, results, marks, review, folder)
            mistakes = [*_unparsed(test, rules[0], review, folder), *found, *_unsaid(test, results)]
            if "after" in test.spec:
                mistakes += wrong_rewrites(review, rules, *before_and_after(pack, test))
    except RulecheckError as error:
        mistakes = [f"cannot run: {error.message}"]
    return Outcome(rules[0].id, test.name, test.place, mistakes)


def _result(review: Review, rule: Rule) -> RuleResult:
    when = section_of(review.pack, rule).when
    if when and review.plain_value(when) is False:
        reason = f"its section is present only when {when.text}"
        return RuleResult(rule.id, rule.title, "N/A", reason=reason, note=reason, verified=True)
    return review.result(rule)


def main_file(pack: Pack) -> str:
    """Where a test's `source` goes."""
    if named := pack.settings.get("testing", {}).get("file"):
        return str(named)
    usual = "example" + LANGUAGES.get(pack.settings.get("language", ""), LANGUAGES["python"]).suffixes[0]
    patterns = pack.layouts[0].files if pack.layouts else as_words(pack.settings.get("files"))
    if not patterns or (not pack.layouts and globs(patterns).match(usual)):
        return usual
    name = patterns[0].replace("**/", "").replace("**", usual).replace("*", "example").lstrip("/")
    return name + usual if name.endswith("/") else name


def files_of(pack: Pack, test: RuleTest) -> dict[str, str]:
    """The test's files, marks included."""
    defaults = pack.settings.get("testing", {})
    main = main_file(pack)
    files: dict[str, str] = {}
    for name in as_words(test.spec.get("sample")):
        if name not in pack.samples:
            raise RulecheckError(f"unknown sample `{name}`.{suggestion(name, pack.samples)}")
        files |= pack.samples[name]
    if "source" in test.spec:
        files[main] = defaults.get("preamble", "") + test.spec["source"]
    files |= test.spec.get("files", {})
    files = with_replacements(files, test.spec.get("edit", []), main)
    return {name: text for name, text in files.items() if name not in as_words(test.spec.get("delete"))}


def before_and_after(pack: Pack, test: RuleTest) -> tuple[dict[str, str], dict[str, str]]:
    """The test's files without marks, and what its `after` says that the cures make of them."""
    files = {name: unmarked(text) for name, text in files_of(pack, test).items()}
    preamble = pack.settings.get("testing", {}).get("preamble", "") if "source" in test.spec else ""
    return files, expected_files(test.spec["after"], files, main_file(pack), preamble)


@contextmanager
def staged(pack: Pack, test: RuleTest) -> Iterator[tuple[Review, set[Mark], str]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = os.path.join(scratch, "example")
        os.makedirs(os.path.join(folder, ".git"))
        marks: set[Mark] = set()
        for name, text in files_of(pack, test).items():
            marks |= marks_in(name, text)
            _write(folder, name, unmarked(text))
        paths = {name for name, parameter in pack.parameters.items() if parameter.kind == "path"}
        parameters = {
            name: _inside(folder, value) if name.replace("-", "_") in paths else value
            for name, value in test.spec.get("set", {}).items()
        }
        settings = make_settings(pack, parameters, test.spec.get("assume", {}))
        settings.prober = CannedRunner(test.spec["probes"]) if "probes" in test.spec else None
        settings.converting = test.spec.get("converting", False)
        yield Review(pack, find_targets(pack, folder, settings)[0], settings), marks, folder


def _inside(folder: str, name: object) -> str:
    path = os.path.normpath(os.path.join(folder, str(name).strip()))
    if not (path + os.sep).startswith(folder + os.sep) or "\0" in path:
        raise RulecheckError(f"the path {name} leaves the test's folder")
    return path


def _write(folder: str, name: str, text: str) -> None:
    path = Path(_inside(folder, name))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", errors="replace")
    except OSError as error:
        raise RulecheckError(f"cannot write the file {name}: {error.strerror}") from None


def _mistakes(
    test: RuleTest, results: list[RuleResult], marks: set[Mark], review: Review, folder: str
) -> Iterator[str]:
    def source(mark: Mark) -> str:
        return f"{mark.path}:{mark.line}: {review.target.open(mark.path).line_text(mark.line).strip()}"

    status = test.spec.get("status")
    expects_unknown = status == "UNKNOWN" or any(mark.severity == "unknown" for mark in marks)
    findings = [finding for result in results for finding in result.findings]
    found = {Mark(Path(os.path.relpath(f.path, folder)).as_posix(), f.line, f.severity): f for f in findings}
    for mark in sorted(marks - set(found)):
        if mark.severity == "unknown":
            continue
        if cause := _doubt_at(mark, results, review):
            yield f"unknown: could not decide on the {mark.severity} at {source(mark)}"
            yield f"  because {cause}"
        else:
            yield f"missed: no {mark.severity} at {source(mark)}"
    if marks or status in (None, "PASS"):
        for mark in sorted(set(found) - marks):
            yield f"noisy: {mark.severity} at {mark.path}:{mark.line}: {found[mark].message}"
    for result in results:
        wanted = "UNKNOWN" if expects_unknown else status
        if result.status != wanted and (wanted or result.status in ("UNKNOWN", "ERROR", "N/A")):
            expected = f", and should be {wanted}" if wanted else ""
            cause = result.reason or result.note or result.findings[0].message
            yield f"{result.id} is {result.status}{expected}: {cause}"


def _doubt_at(mark: Mark, results: list[RuleResult], review: Review) -> str | None:
    """Why the site of a marked line could not be decided, if that is so."""
    path = review.target.open(mark.path).path
    for result in results:
        sites = review.open_sites.get(result.id, [])
        placed = [why for span, why in sites if span and (span.path, span.line) == (path, mark.line)]
        unplaced = [why for span, why in sites if span is None]
        whole = [result.reason] if result.status == "UNKNOWN" and not sites else []
        if causes := [*placed, *unplaced, *whole]:
            return causes[0]
    return None


def expected_points(test: RuleTest, ids: list[str]) -> dict[str, object]:
    """`*` stands for the rows that are not named."""
    points = test.spec.get("points", {})
    named = points if isinstance(points, dict) else {"*": points}
    return {
        **dict.fromkeys(ids if "*" in named else (), named.get("*")),
        **{k: v for k, v in named.items() if k != "*"},
    }


def _wrong_points(test: RuleTest, results: list[RuleResult]) -> Iterator[str]:
    by_id = {result.id: result for result in results}
    for row_id, wanted in expected_points(test, list(by_id)).items():
        row = by_id.get(row_id)
        if row is None:
            yield f"this file has no row `{row_id}`.{suggestion(row_id, by_id)}"
        elif row.status == "ERROR":
            yield f"{row_id} is ERROR: {row.reason}"
        elif (got := "N/A" if row.points is None else row.points) != wanted:
            word = "missed" if str(got) < str(wanted) else "noisy"
            word = "unknown" if word == "missed" and row.verified is False else word
            yield f"{word}: {row_id} earns {got}, and should earn {wanted}: {row.note}"
        elif test.spec.get("verified", row.verified) != row.verified:
            yield f"{row_id} should be {'un' * bool(row.verified)}verified: {row.note}"


def _unparsed(test: RuleTest, rule: Rule, review: Review, folder: str) -> Iterator[str]:
    """Also of files that the rule never read: a broken example would pass for the wrong reason."""
    queried = {stage.query.language for check in rule.checks for stage in check.stages if stage.query}
    for file in map(review.target.open, files_of(review.pack, test)):
        with suppress(UndecidedError):
            file.require_valid()
            is_lenient = file.grammar and not file.grammar.support.syntax_error
            if is_lenient and file.language in queried and file.tree.root_node.has_error:
                file.give_up(f"the {file.language} grammar finds a syntax error")
    for path, (_, cause) in review.target.problems.items():
        if test.spec.get("status") != "UNKNOWN" and test.spec.get("verified") is not False:
            yield f"does not parse: {os.path.relpath(path, folder)}: {cause}"


def _unsaid(test: RuleTest, results: list[RuleResult]) -> Iterator[str]:
    findings = [finding for result in results for finding in result.findings]
    said = " ".join([*(f"{f.message} {f.fix}" for f in findings), *(f"{r.reason} {r.note}" for r in results)])
    for words in as_words(test.spec.get("says")):
        if words not in said:
            yield f"does not say `{words}`; it says: {said[:600]}"
