"""Test results in a JUnit XML file."""

from __future__ import annotations

import bisect
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, NoReturn
from xml.parsers import expat

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.standard import search_all
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.targets import as_words
from .pytest_and_gtest import Case

if TYPE_CHECKING:
    from ...evaluate.review import Review

_OUTCOMES = {"failure": "failed", "error": "failed", "skipped": "skipped"}
_STATUSES = {"notrun": "skipped", "disabled": "skipped", "skipped": "skipped", "fail": "failed", "failed": "failed"}
# ctest gives gtest's full name: `Suite.Test`, `Prefix/Suite.Test/0`, `Suite/0.Test` or `Suite.Test<float>`.
_FULL_NAME = re.compile(r"([\w/.:-]+?)\.(?!(?:py|sh)$)(\w+(?:[/< ].*)?)", re.DOTALL)


@fact_type
@dataclass(eq=False)
class CaseResult:
    """How one run of a test ended."""

    name: Annotated[str, "The test's name, with any parameters."]
    owner: Annotated[str, "Its `classname`."]
    outcome: Annotated[str, "`passed`, `failed` or `skipped`."]

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @fact
    def parameters(self) -> str:
        """What follows the test's own name, such as `[cpu-2]` or `/0`."""
        return re.sub(r"^[\w.]*", "", self.name)

    def test(self, suffixes: tuple[str, ...]) -> tuple[str, str]:
        """What the runs of one test share. gtest puts a type's number after the suite."""
        name = self.name.removesuffix(self.parameters)
        for suffix in suffixes:
            name = re.sub(rf"(?<=_{re.escape(suffix)})_.*", "", name)
        return re.sub(r"/\d+$", "", self.owner), name

    def belongs_to(self, case: Case) -> bool:
        parts = [part for part in re.split(r"[./:]+", self.owner.removesuffix(".py")) if part and not part.isdigit()]
        if not parts:
            return True
        module = case.file.name.rpartition(".")[0]
        if case.owner is None:
            return parts[-1] in (module, "__main__")
        if case.file.language != "python":
            return case.owner in parts
        elsewhere = parts[:-1] and not {module, "__main__"} & set(parts)
        return case.is_owned_by(parts[-1]) and not elsewhere


@fact_type
class Results:
    """The contents of a JUnit XML file."""

    results: Annotated[list[CaseResult], "Every result, by name."]

    def __init__(self, results: list[CaseResult]) -> None:
        self.results = sorted(results, key=lambda result: result.name)
        self._names = [result.name for result in self.results]

    @fact
    def names(self) -> list[str]:
        """The names that the tests may have in the source: each result's, cut at every `_` and at its parameters."""
        stems = {re.split(r"\W", name)[0] for name in self._names}
        return sorted({stem[: cut.start()] for stem in stems for cut in re.finditer("_|$", stem)})

    @fact_method
    def of(self, case: Case, suffixes: Any = None) -> list[CaseResult]:
        """The runs of a test: under its name, with parameters, or with `_` and one of the suffixes further on."""
        start, end = (bisect.bisect_left(self._names, case.name + tail) for tail in ("", "\x7f"))
        siblings = [each.name for each in case.outline.tests if len(each.name) > len(case.name)] if start < end else []

        def is_variant(name: str) -> bool:
            rest = name[len(case.name) :]
            generated = rest.startswith("_") and any(f"_{suffix}_" in f"{rest}_" for suffix in as_words(suffixes))
            return rest[:1] in ("", "[", "/", " ", "<") or (generated and not name.startswith(tuple(siblings)))

        return [result for result in self.results[start:end] if is_variant(result.name) and result.belongs_to(case)]

    @fact_method
    def named(self, pattern: str) -> list[CaseResult]:
        """The results whose `classname.name`, in lower case, matches a regular expression."""
        return [result for result in self.results if search_all(pattern, str(result).lower(), once=True)]

    @fact_method
    def tests_named(self, pattern: str, suffixes: Any = None) -> list[list[CaseResult]]:
        """For each test that has a result which is `named` so, all its runs. The suffixes are those of `of`."""
        words = as_words(suffixes)
        runs: dict[tuple[str, str], list[CaseResult]] = {result.test(words): [] for result in self.named(pattern)}
        for stem in {name for _, name in runs}:
            start, end = (bisect.bisect_left(self._names, stem + tail) for tail in ("", "\x7f"))
            for result in self.results[start:end]:
                if (test := result.test(words)) in runs and test[1] == stem:
                    runs[test].append(result)
        return list(runs.values())


def _result(attributes: dict[str, str]) -> CaseResult:
    name, owner = attributes.get("name", ""), attributes.get("classname", "")
    if owner in (name, "") and (full := _FULL_NAME.fullmatch(name)):
        owner, name = full.groups()
    return CaseResult(name, owner, _STATUSES.get(attributes.get("status", ""), "passed"))


@function
def junit(context: Review, path: str) -> Results:
    """The results in a file that the user named as a parameter. A bad file is an error."""

    def refuse(cause: str) -> NoReturn:
        raise RulecheckError(f"cannot read test results from {path}: {cause}")

    if not context.target.allows(path):
        refuse("it lies outside the target's repository")
    results: list[CaseResult] = []
    open_tags: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not open_tags and tag not in ("testsuites", "testsuite"):
            refuse(f"JUnit XML starts with <testsuites> or <testsuite>, not <{tag}>")
        if tag == "testcase":
            results.append(_result(attributes))
        elif tag in _OUTCOMES and open_tags[-1] == "testcase" and results[-1].outcome != "failed":
            results[-1].outcome = _OUTCOMES[tag]
        open_tags.append(tag)

    try:
        with open(path, "rb") as stream:
            # A file that was saved again as UTF-16 still declares its old encoding.
            parser = expat.ParserCreate("UTF-16" if b"\0" in stream.peek(4)[:4] else None)
            parser.StartElementHandler = start
            parser.EndElementHandler = lambda _: open_tags.pop()
            parser.StartDoctypeDeclHandler = lambda *_: refuse("it has a DOCTYPE, and entities are never expanded")
            parser.ParseFile(stream)
    except OSError as error:
        refuse(error.strerror or "it cannot be opened")
    except (expat.ExpatError, LookupError, ValueError) as error:
        refuse(f"it is not well-formed XML ({error})")
    return Results(results)
