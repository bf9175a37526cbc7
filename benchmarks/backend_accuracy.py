"""Scores labelled backends with `pytorch-ice`, and counts the rows that agree with their labels.

usage: python benchmarks/backend_accuracy.py [--checkouts FOLDER] [--labels FILE ...] [--rows]

With no options it scores the invented backends in `backends/`, and exits 1 if they fall below the floors. With
`--checkouts`, it scores the real ones that `backends/real.tsv` labels: each must be in that folder, under the name of
its repository with `+` for `/`, at the labelled commit.
"""

from __future__ import annotations

import argparse
import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import rulecheck
from rulecheck.report import RuleResult

BACKENDS = Path(__file__).resolve().parent / "backends"
LEAST_TWOS, LEAST_ZEROS, MOST_WRONG_AND_VERIFIED = 0.92, 0.98, 0.02


class Row(NamedTuple):
    label: int
    result: RuleResult

    @property
    def agrees(self) -> bool:
        return self.result.points == self.label


class Tally(NamedTuple):
    twos: int
    twos_found: int
    zeros: int
    zeros_found: int
    too_low: int
    too_high: int
    wrong_and_verified: int

    @classmethod
    def of(cls, rows: list[Row]) -> Tally:
        labelled = Counter(row.label for row in rows)
        found = Counter(row.label for row in rows if row.agrees)
        wrong = [row for row in rows if not row.agrees]
        too_high = sum((row.result.points or 0) > row.label for row in wrong)
        verified = sum(bool(row.result.verified) for row in wrong)
        return cls(labelled[2], found[2], labelled[0], found[0], len(wrong) - too_high, too_high, verified)

    @property
    def holds(self) -> bool:
        return (
            self.twos_found >= LEAST_TWOS * self.twos
            and self.zeros_found >= LEAST_ZEROS * self.zeros
            and self.wrong_and_verified <= MOST_WRONG_AND_VERIFIED * (self.twos + self.zeros)
        )

    def __str__(self) -> str:
        return (
            f"{self.twos_found} of {self.twos} | {self.zeros_found} of {self.zeros} | "
            f"{self.too_low} | {self.too_high} | {self.wrong_and_verified}"
        )


def read_labels(files: list[Path]) -> dict[str, dict[str, int]]:
    labels: dict[str, dict[str, int]] = defaultdict(dict)
    for file in files:
        lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
        for label in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            labels[label["repo"]][label["row_id"]] = int(label["points"])
    return labels


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checkouts", type=Path)
    parser.add_argument("--labels", type=Path, nargs="+")
    parser.add_argument("--rows", action="store_true", help="print each row that disagrees")
    options = parser.parse_args()
    files = options.labels or [
        BACKENDS / f"{name}.tsv" for name in (["real"] if options.checkouts else ["fitted", "unseen"])
    ]
    pack = rulecheck.load_pack("pytorch-ice")

    print("| Backend | Deserve 2 | Deserve 0 | Too low | Too high | Wrong and verified |")
    print("| --- " * 6 + "|")
    every_row = []
    for name, labels in read_labels(files).items():
        (report,) = rulecheck.check(pack, str((options.checkouts or BACKENDS) / name.replace("/", "+")))
        rows = [Row(labels[result.id], result) for result in report.rules if result.id in labels]
        every_row += rows
        print(f"| {name} | {Tally.of(rows)} |")
        for label, result in (row for row in rows if options.rows and not row.agrees):
            doubt = "" if result.verified else ", unverified"
            print(f"    {result.id}: labelled {label}, scored {result.points}{doubt}. {result.note or result.reason}")
    total = Tally.of(every_row)
    print(f"| All | {total} |")
    return 0 if total.holds else 1


if __name__ == "__main__":
    sys.exit(main())
