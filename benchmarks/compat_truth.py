"""Asks the installed PyTorch, by real imports and compilations, what it lacks of all that a backend uses.

usage: PYTHON benchmarks/compat_truth.py BACKEND [--report FILE [--labels FILE]]
       python benchmarks/compat_truth.py TRUTH.json --report FILE [--labels FILE]

PYTHON has PyTorch, and g++ is on the path. The backend is read, never imported. It prints JSON: each thing that is
missing or undecided, with its places and the conditions around each. Saved, that can stand in for the backend.

With `--report`, a JSON report of `pytorch-compat`, it prints the findings that the truth does not confirm and the
breaks that the report lacks, and exits 1 if there are any. A break is a missing thing that the backend does not supply
and uses outside any condition. `--labels` overrules that guess: a TSV file with the columns rule, thing and verdict
(`break` or `excused`).
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import functools
import importlib
import json
import os
import re
import subprocess
import sys
import sysconfig
import types
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compat_classes import CLASS, Answer, Probe
from compat_uses import MACRO, Backend

RULES = ("missing-header", "missing-name", "stale-override", "unimplemented-virtual", "missing-operator")
VIRTUAL = re.compile("virtual|override")
Json = dict[str, Any]


class Installed:
    """The PyTorch that this interpreter has."""

    def __init__(self) -> None:
        os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"  # Or importing PyTorch would import an installed backend.
        self.torch = importlib.import_module("torch")
        self.include = Path(self.torch.__path__[0], "include")
        self.macros: set[str] = set()
        self.classes: dict[str, list[str]] = defaultdict(list)
        for path in self.include.rglob("*.*h*"):
            if path.parent.name == "ops":  # Thousands of generated files, with neither macros nor bases.
                continue
            text = path.read_text(errors="replace")
            self.macros.update(re.findall(r"#\s*define\s+(\w+)", text))
            if path.relative_to(self.include).parts[0] in ("ATen", "c10", "torch") and VIRTUAL.search(text):
                for name in {found[1] for found in CLASS.finditer(text)}:
                    self.classes[name].append(path.relative_to(self.include).as_posix())

    def compiler(self, source: str, *options: str) -> subprocess.CompletedProcess[str]:
        inside = (self.include / each for each in (".", "torch/csrc/api/include", "kineto"))
        folders = (*inside, sysconfig.get_paths()["include"])
        command = ["g++", "-std=c++20", "-w", *options, *(f"-I{each}" for each in folders), "-xc++", "-"]
        environment = {**os.environ, "LC_ALL": "C"}
        run = subprocess.run(command, input=source, capture_output=True, text=True, env=environment, check=False)
        if fatal := re.search(r".*fatal error.*", run.stderr):
            raise SystemExit(f"g++ could not read PyTorch's headers: {fatal[0]}")
        return run

    def headers_among(self, headers: set[str], folders: set[str]) -> set[str]:
        options = [f"-I{self.include / each}" for each in folders]
        source = "".join(f'#if __has_include(<{each}>)\n"{each}"\n#endif\n' for each in headers)
        return set(re.findall(r'"(.*)"', self.compiler(source, "-E", "-P", *options).stdout))

    def errors(self, source: str) -> str:
        return self.compiler(source, "-fsyntax-only", "-fno-diagnostics-show-caret", "-DUSE_DISTRIBUTED").stderr

    def operators(self) -> set[str]:
        return set(self.torch._C._dispatch_get_all_op_names())


@functools.cache
def look_up(name: str, module: str) -> tuple[str, str, str]:
    """The shortest part of a dotted name that is not found (or else all of it), its state, and Python's own words."""
    parts = name.split(".")
    found: object = None
    for length, part in enumerate(parts, 1):
        prefix = ".".join(parts[:length])
        try:
            if length <= module.count(".") + 1:
                found = importlib.import_module(prefix)
            elif hasattr(found, "__path__") and isinstance(found, types.ModuleType) and not hasattr(found, part):
                found = getattr(found, part) if "ops" in parts[:2] else importlib.import_module(prefix)
            else:
                found = getattr(found, part)
        except (Exception, SystemExit) as error:
            if found is not None and not isinstance(found, (type, types.ModuleType)) and "ops" not in parts[:2]:
                return prefix.rpartition(".")[0], "undecided", "an object, whose attributes may be set at run time"
            absent = isinstance(error, ModuleNotFoundError) and error.name == prefix
            absent |= isinstance(error, AttributeError) and length > module.count(".") + 1
            # Any library may add operators to a namespace other than aten.
            is_open = parts[:2] == ["torch", "ops"] and parts[2:3] != ["aten"]
            return prefix, "missing" if absent and not is_open else "undecided", f"{type(error).__name__}: {error}"
        if found is None:  # A placeholder, which is filled at run time.
            break
    return name, "present", ""


def answers(backend: Backend, installed: Installed) -> Iterator[Answer]:
    includes = [use for file in backend.cpp for use in file.headers()]
    found = installed.headers_among({use.thing for use in includes}, backend.include_folders)
    for use in includes:
        yield Answer("missing-header", use, "present" if use.thing in found else "missing")
    for file in backend.cpp:
        for use in file.macros(installed.macros | backend.macros) if MACRO.search(file.code) else ():
            yield Answer("missing-name", use, "missing", "no header defines this macro")
    for use, module, assigned in (each for file in backend.python for each in file.names):
        thing, state, evidence = look_up(use.thing, module)
        guard = "assigned here" if assigned and thing == use.thing else use.guard
        yield Answer("missing-name", use._replace(thing=thing, guard=guard), state, evidence)
    operators = installed.operators()
    registered = [use for file in backend.cpp for use in file.operators()]
    registered += [use for file in backend.python for use in file.operators]
    for use in (*registered, *backend.listed_operators):
        known = f"aten::{use.thing.removesuffix('.default')}" in operators
        yield Answer("missing-operator", use, "present" if known else "missing")
    yield from Probe(backend.cpp, installed.classes).answers(installed.errors)


def truth_of(folder: Path, installed: Installed) -> Json:
    with warnings.catch_warnings(), contextlib.redirect_stdout(sys.stderr):
        warnings.simplefilter("ignore")
        backend = Backend(folder)
        found = list(answers(backend, installed))
    things: dict[tuple[str, str, str], Json] = {}
    for rule, use, state, evidence in found:
        if state != "present":
            new = {"rule": rule, "thing": use.thing, "state": state, "evidence": evidence, "places": {}}
            things.setdefault((rule, use.thing, state), new)["places"].setdefault(use.place, use.guard)
    for entry in things.values():
        in_tree = any(f"/{path}".endswith(f"/{entry['thing']}") for path in backend.paths)
        entry["supplied"] = in_tree or "assigned here" in entry["places"].values()
    return {
        "format": 1,
        "pytorch": str(installed.torch.__version__),
        "asked": Counter(rule for rule, _ in {(each.rule, each.use.thing) for each in found}),
        "include_folders": sorted(backend.include_folders),
        "unread": backend.unread,
        "things": [things[key] for key in sorted(things)],
    }


def names(message: str, entry: Json) -> bool:
    """Whether a message quotes this thing, or a name inside it."""
    thing = entry["thing"]
    for quoted in re.findall(r"`([^`]+)`", message):
        if entry["rule"] in ("stale-override", "unimplemented-virtual"):
            if re.search(rf"\b{re.escape(thing.rpartition('::')[2])}\b", quoted):
                return True
        elif quoted.removeprefix("aten::") == thing or (thing.startswith("torch") and quoted.startswith(f"{thing}.")):
            return True
    return False


def compare(truth: Json, report: Json, labels: dict[tuple[str, str], str]) -> Json:
    def is_break(entry: Json) -> bool:
        guess = entry["state"] == "missing" and not entry["supplied"] and "" in entry["places"].values()
        return labels.get((entry["rule"], entry["thing"]), "break" if guess else "excused") == "break"

    sections = [section for each in report["reports"] for section in each["sections"]]
    rules = [rule for section in sections for rule in section["rules"] if rule["id"] in RULES]
    unconfirmed: list[Json] = []
    reported: list[Json] = []
    for rule, finding in ((each["id"], finding) for each in rules for finding in each["findings"]):
        matches = [each for each in truth["things"] if each["rule"] == rule and names(finding["message"], each)]
        reported += matches
        if not any(map(is_break, matches)):
            seen = (
                "not found missing" if not matches else "excused" if matches[0]["state"] == "missing" else "undecided"
            )
            place = f"{finding['path']}:{finding['line']}"
            unconfirmed.append({"rule": rule, "place": place, "message": finding["message"], "truth": seen})
    breaks = [each for each in truth["things"] if is_break(each)]
    return {"breaks": len(breaks), "unconfirmed": unconfirmed, "missed": [e for e in breaks if e not in reported]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("backend", type=Path)
    parser.add_argument("--report", type=Path)
    parser.add_argument("--labels", type=Path)
    options = parser.parse_args()
    for path in (options.backend, options.report, options.labels):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    if options.backend.is_dir():
        truth = truth_of(options.backend, Installed())
    else:
        truth = json.loads(options.backend.read_bytes())
    if not options.report:
        print(json.dumps(truth, indent=1))
        return 0
    rows = csv.DictReader(options.labels.read_text("utf-8-sig").splitlines() if options.labels else [], delimiter="\t")
    labels = {(row["rule"], row["thing"]): row["verdict"] for row in rows}
    differences = compare(truth, json.loads(options.report.read_bytes()), labels)
    print(json.dumps(differences, indent=1))
    return 1 if differences["unconfirmed"] or differences["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
