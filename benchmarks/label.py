"""Mutates conversions, labels each mutant with Triton, and writes them to each folder's mutants.json.

usage: python benchmarks/label.py [FOLDER ...] [--seed N] [--count N]

It needs PyTorch and Triton (tests/run/requirements.txt), and no GPU. It runs the folders' code.
"""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
import sys
import warnings
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from corpus import CorpusError, Label, Labelled, conversions, write_mutants
from mutate import COUNT, SEED, mutants

NEEDED = ("original.py", "reference.py", "spyre.py", "wrapper.py")


def call(module: str, function: str, *arguments: object) -> Any:
    return getattr(importlib.import_module(module), function)(*arguments)


def choose_mode(interpret: bool) -> None:
    # Mutants overflow and divide by zero.
    warnings.simplefilter("ignore")
    os.environ["TRITON_INTERPRET"] = str(int(interpret))


class Labeller:
    """Triton becomes a compiler or an interpreter as it is imported, so each has processes of its own."""

    def __init__(self) -> None:
        fresh = multiprocessing.get_context("spawn")
        self._compiler: Executor = ProcessPoolExecutor(1, fresh, choose_mode, (False,))
        self._interpreters: Executor = ProcessPoolExecutor(None, fresh, choose_mode, (True,))

    def label(self, folder: Path, sources: list[str]) -> list[tuple[Label, str]]:
        refusals = list(self._compiler.map(partial(call, "front_end", "refusal", folder), sources))
        taken = [source for source, refusal in zip(sources, refusals, strict=True) if refusal is None]
        behaviours = self._interpreters.map(partial(call, "interpreted", "behaviour", folder), taken)
        return [next(behaviours) if refusal is None else ("refused", refusal) for refusal in refusals]


def relabel(labeller: Labeller, folder: Path, seed: int, count: int) -> Counter[Label]:
    if missing := [name for name in NEEDED if not (folder / name).is_file()]:
        raise CorpusError(f"{folder} lacks {', '.join(missing)}")
    source = (folder / "spyre.py").read_text("utf-8")
    [(label, why)] = labeller.label(folder, [source])
    if label != "equivalent":
        raise CorpusError(f"{folder.name} is not sound to begin with ({label}): {why}")
    drawn = mutants(source, seed, count)
    labels = labeller.label(folder, [mutant.apply(source) for mutant in drawn])
    labelled = [Labelled(mutant, *label) for mutant, label in zip(drawn, labels, strict=True)]
    write_mutants(folder, labelled, seed, f"Triton {version('triton')}")
    return Counter(each.label for each in labelled)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="by default, all of benchmarks/conversions")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--count", type=int, default=COUNT, help="mutants for each conversion")
    options = parser.parse_args()
    if not all(map(find_spec, ("torch", "triton"))):
        parser.error(f"{sys.executable} lacks PyTorch or Triton")
    labeller, status = Labeller(), 0
    for folder in options.folders or conversions():
        try:
            counts = relabel(labeller, folder.resolve(), options.seed, options.count)
        except CorpusError as error:
            print(error, file=sys.stderr)
            status = 2
        else:
            print(f"{folder.name}:", ", ".join(f"{n} {label}" for label, n in counts.most_common()), flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
