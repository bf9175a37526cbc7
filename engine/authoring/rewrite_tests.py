"""The `after` of a rule's test: the text that the rule's cures leave."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator
from dataclasses import replace

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Rule

from ..evaluate.review import Review
from ..rewrite.cures import cured
from ..rewrite.fixing import Reviewed, Texts, fix


def with_replacements(files: dict[str, str], replacements: list[list[str]], main: str) -> dict[str, str]:
    """Each is `[old, new]` in the main file, or `[path, old, new]`."""
    files = dict(files)
    for *path, old, new in replacements:
        name = path[0] if path else main
        if (times := files.get(name, "").count(old)) != 1:
            raise RulecheckError(f"an edit needs `{old}` once in {name}, but it is there {times} times")
        files[name] = files[name].replace(old, new)
    return files


def expected_files(after: object, files: dict[str, str], main: str, preamble: str) -> dict[str, str]:
    if isinstance(after, list):
        return with_replacements(files, after, main)
    return files | (after if isinstance(after, dict) else {main: f"{preamble}{after}"})


def wrong_rewrites(staged: Review, rules: list[Rule], files: dict[str, str], expected: dict[str, str]) -> Iterator[str]:
    """Runs these rules' cures, and no others, until none applies."""
    mistakes: list[str] = []

    def review(texts: Texts) -> Reviewed:
        current = Review(staged.pack, staged.target.location, replace(staged.settings, unsaved=texts))
        results = [current.result(rule) for rule in rules]
        return Reviewed(current.target, [cured(current, result, mistakes) for result in results])

    fixed = fix(staged.pack, review, [rule.id for rule in rules])
    yield from dict.fromkeys([*mistakes, *fixed.remarks])
    folder = staged.target.folder
    got = files | {os.path.relpath(path, folder).replace(os.sep, "/"): text for path, text in fixed.texts.items()}
    for name in expected | got:
        wanted, actual = (each.get(name, "").removesuffix("\n").split("\n") for each in (expected, got))
        if wanted != actual:
            how = "is not as `after` says" if got.get(name) != files.get(name) else "was given no cure"
            yield f"{name} {how} (- expected, + rewritten):"
            yield from (f"  {line}" for line in list(difflib.unified_diff(wanted, actual, n=2, lineterm=""))[2:])
