"""Reviews kernels whose right verdict is known, and counts the right answers. It needs neither PyTorch nor Triton.

usage: python benchmarks/accuracy.py [--only TEXT] [--keep DIR]

The first table is of the mutants in benchmarks/conversions, which Triton labelled. The second is of the model-labelled
edits in benchmarks/kernels. The exit status is 1 if under 97% of the wrong mutants fail, if a sound kernel does not
pass, or if a model-labelled defect is missed.
"""

from __future__ import annotations

import argparse
import functools
import gc
import shutil
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from corpus import STORE, CorpusError, conversions, read_mutants

import rulecheck

KERNELS = Path(__file__).parent / "kernels"
LEAST_PERCENT = 97
UNEDITED = "unedited"
# The review gets no sight of the answers.
ANSWERS = shutil.ignore_patterns(STORE, "reference.py", "edits.toml", "__pycache__")


class Case(NamedTuple):
    origin: Path
    edit: str
    kind: str
    # sound; a mutant's label; or defect, for a model-labelled one.
    label: str
    # The new text of each file that the edit changes.
    files: dict[str, str]
    description: str = ""
    # The section or rule that must fail, if it matters which.
    fails: str | None = None

    @property
    def name(self) -> str:
        return f"{self.origin.parent.name}/{self.origin.name}/{self.edit}"


Results = list[tuple[Case, str]]


def mutant_cases(folder: Path) -> Iterator[Case]:
    """Equivalent mutants are left out: the numbers of three problems do not show that one is sound."""
    source = (folder / "spyre.py").read_text("utf-8")
    yield Case(folder, UNEDITED, UNEDITED, "sound", {})
    for mutant, label, _ in read_mutants(folder):
        if label != "equivalent":
            yield Case(folder, mutant.name, mutant.kind, label, {"spyre.py": mutant.apply(source)}, str(mutant))


def edit_cases(folder: Path) -> Iterator[Case]:
    yield Case(folder, UNEDITED, "sound-unedited", "sound", {})
    for edit in tomllib.loads((folder / "edits.toml").read_text("utf-8"))["edit"]:
        files: dict[str, str] = {}
        for name, old, new in edit["changes"]:
            text = files.get(name) or (folder / name).read_text("utf-8")
            if text.count(old) != 1:
                raise CorpusError(f"{folder.name}/{edit['name']}: {old!r} occurs {text.count(old)} times in {name}")
            files[name] = text.replace(old, new)
        label = "defect" if "fails" in edit else "sound"
        yield Case(folder, edit["name"], edit["kind"], label, files, fails=edit.get("fails"))


def all_cases() -> list[Case]:
    mutants = [case for folder in conversions() for case in mutant_cases(folder)]
    return mutants + [case for path in sorted(KERNELS.glob("*/edits.toml")) for case in edit_cases(path.parent)]


def select(cases: list[Case], text: str) -> list[Case]:
    """Those whose name holds the text, and the unedited kernels that they come from."""
    origins = {case.origin for case in cases if text in case.name}
    return [case for case in cases if text in case.name or (case.edit == UNEDITED and case.origin in origins)]


@functools.cache
def spyre() -> rulecheck.Pack:
    return rulecheck.load_pack("spyre")


def review(root: Path, case: Case) -> str:
    """passed or false alarm for a sound kernel, caught or missed for another, or undecided."""
    folder = shutil.copytree(case.origin, root / case.name.replace("/", "__"), ignore=ANSWERS)
    for name, text in case.files.items():
        (folder / name).write_text(text, "utf-8")
    [report] = rulecheck.check(spyre(), folder)
    if report.outcome == "undecided":
        return "undecided"
    if case.label == "sound":
        return "passed" if report.outcome == "pass" else "false alarm"
    failed = {rule.id for rule in report.rules if rule.status == "FAIL"}
    failed |= {section.id for section in report.sections if section.status == "FAIL"}
    return "caught" if report.outcome == "fail" and case.fails in (None, *failed) else "missed"


def discounted(results: Results) -> Results:
    """To fail a mutant shows nothing if the unedited conversion does not pass."""
    void = {case.origin for case, result in results if case.edit == UNEDITED and result != "passed"}
    return [(case, "missed" if case.origin in void and case.label != "sound" else result) for case, result in results]


def tally(results: Results, label: str) -> tuple[int, int]:
    """How many of the cases with a label got the right answer, and how many there are."""
    found = [result for case, result in results if case.label == label]
    return found.count("caught") + found.count("passed"), len(found)


def is_good_enough(results: Results) -> bool:
    caught, wrong = tally(results, "wrong")
    exact = (tally(results, label) for label in ("sound", "defect"))
    return 100 * caught >= LEAST_PERCENT * wrong and all(right == total for right, total in exact)


def print_table(title: str, rows: Iterable[tuple[str, str]]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row, result in rows:
        counts[row][result] += 1
    if counts:
        columns = ("caught", "missed", "passed", "false alarm", "undecided")
        print(f"\n{title:<28}" + "".join(f"{column:>13}" for column in columns))
        for row, count in (*sorted(counts.items()), ("all", sum(counts.values(), Counter()))):
            print(f"{row:<28}" + "".join(f"{count[column]:>13}" for column in columns))


def print_results(mutants: Results, edits: Results) -> None:
    for case, result in mutants + edits:
        if result not in ("caught", "passed"):
            print(f"{result}: {case.name} ({case.label}) {case.description}".rstrip())
    rows = ((f"wrong: {case.kind}" if case.label == "wrong" else case.label, result) for case, result in mutants)
    print_table("Labelled by Triton", rows)
    if mutants:
        print()
    for label, words in (
        ("wrong", "wrong mutants failed"),
        ("refused", "refused mutants failed"),
        ("sound", "sound conversions passed"),
    ):
        right, total = tally(mutants, label)
        if total:
            print(f"{words}: {right} of {total} ({right / total:.1%})")
    print_table("Model-labelled", ((case.kind, result) for case, result in edits))


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="TEXT", help="only cases whose SET/KERNEL/EDIT holds this")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the cases in this new folder, and leave them")
    options = parser.parse_args(arguments)
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    try:
        cases = select(all_cases(), options.only)
    except CorpusError as error:
        parser.exit(2, f"{error}\n")
    if not cases:
        parser.error(f"no case's name holds {options.only!r}")
    # As the command line does: a review makes many objects and few cycles.
    pool = ProcessPoolExecutor(initializer=gc.set_threshold, initargs=(100_000, 20, 20))
    with tempfile.TemporaryDirectory() as scratch, pool:
        answers = pool.map(functools.partial(review, options.keep or Path(scratch)), cases)
        results = list(zip(cases, answers, strict=True))
    mutants = discounted([each for each in results if each[0].origin.parent != KERNELS])
    edits = [each for each in results if each[0].origin.parent == KERNELS]
    print_results(mutants, edits)
    return 0 if is_good_enough(mutants + edits) else 1


if __name__ == "__main__":
    sys.exit(main())
