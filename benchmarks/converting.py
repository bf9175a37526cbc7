"""Converts each folder's original.py with `rulecheck convert`, and runs the result beside it in Triton's interpreter.

usage: python benchmarks/converting.py FOLDER ... [--python PYTHON] [--keep DIR]

A folder holds original.py, wrapper.py and its inputs: a check.py whose `inputs()` gives a seeded list of
`(launcher's name, args, kwargs)`, or a reference.py like those of benchmarks/conversions. The folder is not changed,
and its code is run. The exit status is 1 if any conversion is wrong, else 2 if `convert` failed or nothing was run.

Triton's demand that a descriptor's base and strides lie on 16 bytes is lifted, both at compile time and at run time.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = ("original.py", "wrapper.py")
COMPLIANT, NOT_CONVERTED = "COMPLIANT", "not converted"
SAME, WRONG, NOT_RUN = "same", "WRONG", "could not be run"
RULECHECK = (sys.executable, "-m", "rulecheck")
ROUTINE = re.compile(r"^Wrote |: \d+ cures? in \d+ files?$")


@dataclass
class Conversion:
    source: Path
    copy: Path
    verdict: str = NOT_CONVERTED
    # The rules that fail or are undecided, and what `convert` said on the way, such as a cure that it undid.
    rules: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    outcome: str = NOT_RUN
    why: str = ""


def without_conversion(module: bytes) -> bytes:
    """A module that imports a hand-written spyre.py, less those imports. A statement that needs them raises."""
    tree = ast.parse(module)
    lines = module.splitlines(keepends=True)
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    names: set[str] = set()
    changes: dict[ast.stmt, str] = {}
    for node in statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            whole = (getattr(node, "module", None) or "").endswith("spyre")
            if dropped := [alias for alias in node.names if whole or alias.name == "spyre"]:
                names.update(alias.asname or alias.name for alias in dropped)
                node.names = [alias for alias in node.names if alias not in dropped]
                changes[node] = ast.unparse(node) if node.names else "pass" if node.col_offset else ""
    for node in statements:
        if any(isinstance(part, ast.Name) and part.id in names for part in ast.walk(node)):
            changes[node] = "raise NotImplementedError" if node.col_offset else ""
    for node in sorted(changes, key=lambda node: -node.lineno):
        text = f"{' ' * node.col_offset}{changes[node]}\n" if changes[node] else ""
        lines[node.lineno - 1 : node.end_lineno] = [text.encode()]
    return b"".join(lines)


def convert(conversion: Conversion) -> None:
    source, copy = conversion.source, conversion.copy
    copy.mkdir(parents=True)
    for name in SOURCES:
        shutil.copyfile(source / name, copy / name)
    if (source / "spyre.py").exists():
        (copy / "wrapper.py").write_bytes(without_conversion((source / "wrapper.py").read_bytes()))
    command = [*RULECHECK, "convert", "--pack", "spyre", "--jobs", "1", "--format", "json", str(copy)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    conversion.messages = [line for line in done.stderr.splitlines() if not ROUTINE.search(line)]
    if not done.stdout or not (copy / "spyre.py").exists():
        conversion.why = f"`convert` ended with status {done.returncode}"
        return
    [report] = json.loads(done.stdout)["reports"]
    conversion.verdict = report["verdict"]
    conversion.rules = [
        rule["id"] + ("?" if rule["status"] == "UNKNOWN" else "")
        for section in report["sections"]
        for rule in section["rules"]
        if rule["status"] in ("FAIL", "UNKNOWN")
    ]


def compare(conversions: list[Conversion], python: str) -> None:
    """One process does them all, unless a kernel kills it. Then another takes the rest."""
    script = Path(__file__).with_name("twins.py")
    waiting = list(conversions)
    while waiting:
        folders = [str(path) for each in waiting for path in (each.source, each.copy)]
        environment = os.environ | {"TRITON_INTERPRET": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run([python, script, *folders], env=environment, capture_output=True, text=True, check=False)
        if not done.stdout:
            raise ChildProcessError(f"{python} cannot run the kernels. It needs PyTorch and Triton.\n{done.stderr}")
        # A later line on a folder replaces an earlier one.
        for index, outcome, why in map(json.loads, done.stdout.splitlines()):
            waiting[index].outcome, waiting[index].why = outcome, why
        del waiting[: index + 1]


def print_results(conversions: list[Conversion]) -> None:
    width = max(len(each.copy.name) for each in conversions)
    for each in conversions:
        rules = f"  [{', '.join(each.rules)}]" if each.rules else ""
        print(f"{each.copy.name:{width}}  {each.verdict:13}  {each.outcome}: {each.why}{rules}")
    wrong = [each.verdict for each in conversions if each.outcome == WRONG]
    totals = {
        "converted": sum(each.verdict != NOT_CONVERTED for each in conversions),
        "COMPLIANT": sum(each.verdict == COMPLIANT for each in conversions),
        "COMPLIANT but wrong": wrong.count(COMPLIANT),
        "not COMPLIANT but wrong": len(wrong) - wrong.count(COMPLIANT),
        NOT_RUN: sum(each.outcome == NOT_RUN for each in conversions),
    }
    print(f"\nOf {len(conversions)}: " + ", ".join(f"{count} {name}" for name, count in totals.items()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has PyTorch and Triton")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the conversions here")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="conversions at a time")
    options = parser.parse_args()
    folders = [folder.resolve() for folder in options.folders]
    if not shutil.which(options.python):
        parser.error(f"there is no interpreter {options.python}")
    for folder in folders:
        if missing := [name for name in SOURCES if not (folder / name).is_file()]:
            parser.error(f"{folder} lacks {' and '.join(missing)}")
    names = [folder.name for folder in folders]
    names = [f"{each.parent.name}_{each.name}" if names.count(each.name) > 1 else each.name for each in folders]

    with tempfile.TemporaryDirectory(prefix="converting_") as scratch:
        home = (options.keep or Path(scratch)).resolve()
        if taken := [name for name in names if names.count(name) > 1 or (home / name).exists()]:
            parser.error(f"{home / taken[0]} would be overwritten")
        conversions = [Conversion(folder, home / name) for folder, name in zip(folders, names, strict=True)]
        with ThreadPoolExecutor(options.jobs) as pool:
            list(pool.map(convert, conversions))
        for each in conversions:
            for message in each.messages:
                print(f"{each.copy.name}: {message}", file=sys.stderr)
        try:
            compare([each for each in conversions if each.verdict != NOT_CONVERTED], options.python)
        except ChildProcessError as error:
            parser.error(str(error))
    print_results(conversions)
    outcomes = {each.outcome for each in conversions}
    if WRONG in outcomes:
        return 1
    return 2 if SAME not in outcomes or any(each.verdict == NOT_CONVERTED for each in conversions) else 0


if __name__ == "__main__":
    sys.exit(main())
