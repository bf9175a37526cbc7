"""Applies cures in memory, and reviews again, until none is left. A cure that does harm is undone."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.values import UndecidedError

from ..report import Finding, RuleResult
from ..source.files import File
from ..source.targets import Target
from .applying import are_compatible, edited, merged

MOST_ROUNDS = 100
# The text of files, by absolute path.
Texts = dict[str, str]


class Reviewed(NamedTuple):
    target: Target
    results: list[RuleResult]
    notices: tuple[str, ...] = ()


class Cure(NamedTuple):
    rule: str
    finding: Finding

    @property
    def key(self) -> tuple[str, ...]:
        """Stays the same when lines move."""
        return (self.rule, self.finding.fingerprint, *(edit.text for edit in self.finding.edits))

    def __str__(self) -> str:
        return f"the cure of `{self.rule}` at {self.finding.path}:{self.finding.line}"


@dataclass
class Fixed:
    texts: Texts = field(default_factory=dict)
    # What each edited file held when it was first read, or None if it was not there.
    originals: dict[str, str | None] = field(default_factory=dict)
    applied: list[Cure] = field(default_factory=list)
    # What was undone or given up, and why.
    remarks: list[str] = field(default_factory=list)
    # Those of the last review.
    notices: tuple[str, ...] = ()


class _HarmError(Exception):
    """Says what some cures would do."""


def fix(pack: Pack, review: Callable[[Texts], Reviewed], chosen: Container[str]) -> Fixed:
    """`review` sees the given texts in place of the saved ones. Only the cures of the `chosen` rules are applied."""
    return _Fixer(pack, review, chosen).run()


class _Fixer:
    def __init__(self, pack: Pack, review: Callable[[Texts], Reviewed], chosen: Container[str]) -> None:
        self.pack = pack
        self.review = review
        self.chosen = chosen
        self.fixed = Fixed()
        self.current = review({})
        self.earlier: list[Texts] = [{}]
        # For each cure that was undone: in which round, and why.
        self.undone: dict[tuple[str, ...], tuple[int, str]] = {}

    def run(self) -> Fixed:
        while batch := self._batch() or self._second_chances():
            if len(self.earlier) > MOST_ROUNDS:
                # A cure that never ends has only piled up text.
                remark = f"Nothing was fixed: after {MOST_ROUNDS} rounds, {batch[0]} still applied."
                return Fixed(remarks=[remark])
            self._advance(batch)
        self.fixed.remarks = [remark for _, remark in self.undone.values()]
        self.fixed.notices = self.current.notices
        return self.fixed

    def _cures(self) -> Iterator[Cure]:
        for result in (each for each in self.current.results if each.id in self.chosen):
            yield from (Cure(result.id, finding) for finding in result.findings if finding.edits)

    def _batch(self) -> list[Cure]:
        """The cures of the earliest stage that has any, as far as they agree."""
        stages: dict[int, list[Cure]] = {}
        for cure in (cure for cure in self._cures() if cure.key not in self.undone):
            stage = self.pack.fixing.stage_of(self.pack.rules[cure.rule], cure.finding.check)
            stages.setdefault(stage, []).append(cure)
        batch: list[Cure] = []
        for cure in stages[min(stages)] if stages else ():
            if all(are_compatible(cure.finding, other.finding) for other in batch):
                batch.append(cure)
        return batch

    def _second_chances(self) -> list[Cure]:
        """What did harm before later edits may do none now."""
        self.undone = {key: each for key, each in self.undone.items() if each[0] == len(self.earlier)}
        return self._batch()

    def _advance(self, batch: list[Cure]) -> None:
        """Applies the batch, or else its first half, and so on. Only a cure that does harm alone is undone."""
        try:
            self._try(batch)
        except _HarmError as harm:
            if len(batch) > 1:
                self._advance(batch[: len(batch) // 2])
            else:
                self.undone[batch[0].key] = (len(self.earlier), f"Undid {batch[0]}: {harm}")

    def _try(self, cures: list[Cure]) -> None:
        edits = merged(cure.finding for cure in cures)
        texts, originals, names = dict(self.fixed.texts), dict(self.fixed.originals), []
        for path in dict.fromkeys(edit.path for edit in edits):
            own = [edit for edit in edits if edit.path == path]
            file = self.current.target.open(os.path.relpath(path, self.current.target.folder).replace(os.sep, "/"))
            text = None if own[0].is_new_file else file.text
            width = self.pack.fixing.line_length if file.language == "python" else None
            originals.setdefault(key := os.path.abspath(path), text)
            texts[key] = edited(text or "", own, width)
            names += [file.relative] if text is None or not _fault(file) else []
        texts = {path: text for path, text in texts.items() if text != originals[path]}
        if texts in self.earlier:
            raise _HarmError("it leads back to an earlier text, so the cures would go round in a circle.")
        try:
            after = self.review(texts)
        except RulecheckError as error:
            raise _HarmError(f"the target could not be reviewed with it: {error.message}") from None
        for name in names:
            if fault := _fault(after.target.open(name)):
                raise _HarmError(f"it breaks the syntax of {name}: {fault}.")
        self._require_guards(after)
        self.current = after
        self.earlier.append(texts)
        self.fixed = Fixed(texts, originals, [*self.fixed.applied, *cures])

    def _require_guards(self, after: Reviewed) -> None:
        before = {result.id: result for result in self.current.results}
        for result in after.results:
            if result.id not in before or not self.pack.fixing.is_guard(self.pack.rules.get(result.id)):
                continue
            was = before[result.id]
            is_lost = was.status in ("PASS", "WARN") and result.status in ("UNKNOWN", "ERROR")
            if is_lost:
                raise _HarmError(f"`{result.id}` held before, and is {result.status} with it: {result.reason}")
            if was.status not in ("UNKNOWN", "ERROR") and len(_failures(result)) > len(_failures(was)):
                new = [each for each in _failures(result) if each not in _failures(was)] or _failures(result)
                raise _HarmError(f"`{result.id}` fails with it: {new[0]}")


def _failures(result: RuleResult) -> list[str]:
    return [finding.message for finding in result.findings if finding.severity == "fail"]


def _fault(file: File) -> str | None:
    """Why the file is not valid in its own language or data format."""
    try:
        file.require_valid()
        if file.name.endswith((".json", ".toml", ".yaml", ".yml")):
            from ..facts.data.structured import data

            data(file)
        elif file.grammar and not file.grammar.support.syntax_error and file.tree.root_node.has_error:
            return f"the {file.language} grammar finds an error"
    except UndecidedError as error:
        return error.unknown.reason
    return None
