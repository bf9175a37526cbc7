"""Applies seeded defects and sound rewrites to the kernels in benchmarks/kernels, and counts the right answers.

usage: python benchmarks/accuracy.py [--keep DIR]
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import rulecheck

KERNELS = Path(__file__).parent / "kernels"
COLUMNS = ("caught", "missed", "passed", "false alarms", "undecided")


class Case(NamedTuple):
    folder: Path
    kind: str
    # The section or rule that must fail; None for a sound kernel.
    fails: str | None


def build(root: Path) -> Iterator[Case]:
    for listing in sorted(KERNELS.glob("*/edits.toml")):
        edits: list[dict[str, Any]] = tomllib.loads(listing.read_text("utf-8"))["edit"]
        for edit in [{"name": "unedited", "kind": "sound-unedited", "changes": []}, *edits]:
            folder = root / f"{listing.parent.name}__{edit['name']}"
            shutil.copytree(listing.parent, folder, ignore=shutil.ignore_patterns("edits.toml", "__pycache__"))
            for name, old, new in edit["changes"]:
                text = (folder / name).read_text("utf-8")
                if text.count(old) != 1:
                    sys.exit(f"{folder.name}: {old!r} occurs {text.count(old)} times in {name}")
                (folder / name).write_text(text.replace(old, new), "utf-8")
            yield Case(folder, edit["kind"], edit.get("fails"))


def judge(case: Case, report: rulecheck.Report) -> str:
    if report.outcome == "undecided":
        return "undecided"
    if case.fails is None:
        return "passed" if report.outcome == "pass" else "false alarms"
    failed = {rule.id for rule in report.rules if rule.status == "FAIL"}
    failed |= {section.id for section in report.sections if section.status == "FAIL"}
    return "caught" if case.fails in failed else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="build the cases in this new folder, and leave them there")
    keep = parser.parse_args().keep
    pack = rulecheck.load_pack("spyre")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for case in build(keep or Path(scratch)):
            result = judge(case, rulecheck.check(pack, case.folder)[0])
            counts[case.kind][result] += 1
            if result not in ("caught", "passed"):
                print(f"{result}: {case.folder.name}")
    total = sum(counts.values(), Counter())
    print(f"{'kind':<16}" + "".join(f"{column:>14}" for column in COLUMNS))
    for kind, count in (*sorted(counts.items()), ("all", total)):
        print(f"{kind:<16}" + "".join(f"{count[column]:>14}" for column in COLUMNS))
    return int(any(total[column] for column in ("missed", "false alarms", "undecided")))


if __name__ == "__main__":
    sys.exit(main())
