"""The conversions in benchmarks/conversions, and the labelled mutants that each keeps in its mutants.json."""

from __future__ import annotations

import hashlib
import importlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple

from mutate import Mutant

CONVERSIONS = Path(__file__).parent / "conversions"
STORE, FORMAT = "mutants.json", 1
# reference.py's `inputs` gives this many problems.
PROBLEMS = 3

Label = Literal["wrong", "refused", "raises", "equivalent"]


class CorpusError(Exception):
    pass


class Labelled(NamedTuple):
    mutant: Mutant
    label: Label
    why: str


def conversions() -> list[Path]:
    return sorted(path.parent for path in CONVERSIONS.glob("*/spyre.py"))


def digest(folder: Path) -> str:
    """Of everything that the labels depend on."""
    sources = (path.read_text("utf-8") for path in sorted(folder.glob("*.py")))
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()


def write_mutants(folder: Path, mutants: list[Labelled], seed: int, labeller: str) -> None:
    entries = [asdict(mutant) | {"label": label, "why": why} for mutant, label, why in mutants]
    document = {"format": FORMAT, "seed": seed, "labeller": labeller, "sources": digest(folder), "mutants": entries}
    (folder / STORE).write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_mutants(folder: Path) -> list[Labelled]:
    advice = f"Run benchmarks/label.py {folder} with a Python that has PyTorch and Triton."
    if not (folder / STORE).exists():
        raise CorpusError(f"{folder.name} has no {STORE}. {advice}")
    document = json.loads((folder / STORE).read_text("utf-8"))
    if document["format"] != FORMAT:
        raise CorpusError(f"{folder / STORE} has format {document['format']}, not {FORMAT}. {advice}")
    if document["sources"] != digest(folder):
        raise CorpusError(f"{folder.name} has changed since its mutants were labelled. {advice}")
    return [
        Labelled(Mutant(each["name"], each["kind"], each["line"], each["old"], each["new"]), each["label"], each["why"])
        for each in document["mutants"]
    ]


@contextmanager
def imported(folder: Path, source: str) -> Iterator[tuple[ModuleType, ModuleType, ModuleType]]:
    """The reference, wrapper and spyre modules of a copy of the folder, whose spyre.py holds `source`."""
    with tempfile.TemporaryDirectory(prefix="conversion_") as scratch:
        copy = Path(shutil.copytree(folder, scratch, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")))
        (copy / "spyre.py").write_text(source, "utf-8")
        package = sys.modules[copy.name] = ModuleType(copy.name)
        package.__path__ = [scratch]
        reference, wrapper, spyre = (
            importlib.import_module(f"{copy.name}.{name}") for name in ("reference", "wrapper", "spyre")
        )
        yield reference, wrapper, spyre


def last_words(error: BaseException) -> str:
    """One line on the root cause of an error."""
    while error.__cause__:
        error = error.__cause__
    lines = str(error).strip().splitlines()
    return lines[-1][:160] if lines else type(error).__name__
