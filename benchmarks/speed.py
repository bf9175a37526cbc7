"""Times whole processes in alternation, and prints ratios of medians.

usage: python benchmarks/speed.py [--backend CHECKOUT] [--semgrep-rules FILE] [--ast-grep-config FILE] [--runs N]

`semgrep` and `ast-grep` must be on PATH for their comparisons, which are left out if their rules are not given.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

KERNELS = Path(__file__).resolve().parent / "kernels"
RULECHECK = [sys.executable, "-m", "rulecheck", "--no-config"]


class Timing(NamedTuple):
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


class Contender(NamedTuple):
    command: Sequence[object]
    before: Callable[[], object] = lambda: None


def timed(contender: Contender) -> Timing:
    contender.before()
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, contender.command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{contender.command} exited with {process.returncode}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def race(contenders: dict[str, Contender], runs: int) -> dict[str, Timing]:
    """The first round only warms the caches."""
    rounds = [{name: timed(contender) for name, contender in contenders.items()} for _ in range(runs + 1)][1:]
    return {
        name: Timing(
            statistics.median(each[name].seconds for each in rounds), max(each[name].mebibytes for each in rounds)
        )
        for name in contenders
    }


def against(title: str, arguments: list[object], peer: list[object] | None, cache: Path, runs: int) -> None:
    command = [*RULECHECK, *arguments]
    contenders = {
        "cold": Contender(command, lambda: shutil.rmtree(cache, ignore_errors=True)),
        "warm": Contender(command),
    }
    timings = race(contenders | ({"peer": Contender(peer)} if peer else {}), runs)
    print(title)
    for name, timing in timings.items():
        ratio = f", {timing.seconds / timings['peer'].seconds:.2f} of the peer" if peer and name != "peer" else ""
        print(f"  {peer[0] if peer and name == 'peer' else name}: {timing}{ratio}")


def scaling(scratch: Path, runs: int) -> None:
    contenders = {}
    for count in (100, 1000):
        for number, kernel in zip(range(count), cycle(sorted(KERNELS.iterdir())), strict=False):
            shutil.copytree(kernel, scratch / str(count) / f"{kernel.name}_{number}")
        contenders[f"{count} kernels"] = Contender([*RULECHECK, "--pack", "spyre", scratch / str(count)])
    few, many = race(contenders, runs).values()
    print(f"100 kernels: {few}\n1,000 kernels: {many}, {many.seconds / few.seconds:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", type=Path, help="a checkout of a PyTorch backend")
    parser.add_argument("--semgrep-rules", type=Path)
    parser.add_argument("--ast-grep-config", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-scaling", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["RULECHECK_CACHE_DIR"] = str(cache := scratch / "cache")
        # An installed copy has its bytecode, so a checkout gets it too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        kernel = shutil.copytree(KERNELS / "layer_norm", scratch / "layer_norm")
        semgrep = ["semgrep", "scan", "--metrics=off", "--disable-version-check", "-c", options.semgrep_rules, kernel]
        against("One kernel", ["--pack", "spyre", kernel], options.semgrep_rules and semgrep, cache, options.runs)
        if options.backend:
            ast_grep = ["ast-grep", "scan", "-c", options.ast_grep_config, options.backend]
            arguments = ["--pack", "pytorch-ice", options.backend, "--report-dir", scratch]
            against("One backend", arguments, options.ast_grep_config and ast_grep, cache, options.runs)
        if not options.no_scaling:
            scaling(scratch, min(options.runs, 3))


if __name__ == "__main__":
    main()
