"""Times rulecheck and a peer as whole processes, in alternation, and prints ratios of medians.

The peers are `semgrep` and `ast-grep`, with the rules in peers/. One that is not on PATH is left out, with its ratios.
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
PEERS = KERNELS.with_name("peers")
RULECHECK = [sys.executable, "-m", "rulecheck", "--no-config"]
SEMGREP = ["semgrep", "scan", "--metrics=off", "--disable-version-check", "-c", PEERS / "semgrep.yml"]
AST_GREP = ["ast-grep", "scan", "-c", PEERS / "sgconfig.yml"]
LARGE_TUTORIAL = "09-persistent-matmul.py"


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor_seconds:.2f} s of processor time), {self.mebibytes:.0f} MiB"


class Contender(NamedTuple):
    command: Sequence[object]
    before: Callable[[], object] = lambda: None


def timed(contender: Contender) -> Timing:
    contender.before()
    command = list(map(str, contender.command))
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"`{' '.join(command)}` exited with {process.returncode}")
    return Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def race(contenders: dict[str, Contender], runs: int) -> dict[str, Timing]:
    """The first round only warms the caches."""
    rounds = [{name: timed(contender) for name, contender in contenders.items()} for _ in range(runs + 1)][1:]
    timings = {}
    for name in contenders:
        seconds, processor_seconds, mebibytes = zip(*(each[name] for each in rounds), strict=True)
        timings[name] = Timing(statistics.median(seconds), statistics.median(processor_seconds), max(mebibytes))
    return timings


def against(ours: dict[str, Contender], peer: Sequence[object], runs: int) -> None:
    name = str(peer[0])
    timings = race(ours | ({name: Contender(peer)} if shutil.which(name) else {}), runs)
    theirs = timings.pop(name, None)
    for work, timing in timings.items():
        print(f"{work}\n  rulecheck: {timing}\n  {name}: {theirs or 'not on PATH'}")
        if theirs:
            by_processor = timing.processor_seconds / theirs.processor_seconds
            print(f"  ratio: {timing.seconds / theirs.seconds:.2f} ({by_processor:.2f} by processor time)", flush=True)


def one_kernel(scratch: Path, cache: Path, runs: int) -> None:
    kernel = shutil.copytree(KERNELS / "layer_norm", scratch / "layer_norm")
    review = [*RULECHECK, "--pack", "spyre", kernel]
    cold = Contender(review, lambda: shutil.rmtree(cache, ignore_errors=True))
    against({"One kernel, with an empty cache": cold, "One kernel": Contender(review)}, [*SEMGREP, kernel], runs)


def large_file(tutorials: Path, scratch: Path, runs: int) -> None:
    # A copy, so that neither tool reads the repository around it.
    (scratch / "tutorial").mkdir()
    file = shutil.copy(tutorials / LARGE_TUTORIAL, scratch / "tutorial")
    against({LARGE_TUTORIAL: Contender([*RULECHECK, "--pack", "spyre", file])}, [*SEMGREP, file], runs)


def backend(checkout: Path, scratch: Path, runs: int) -> None:
    review = [*RULECHECK, "--pack", "pytorch-ice", checkout, "--report-dir", scratch]
    against({"One backend": Contender(review)}, [*AST_GREP, checkout], runs)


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
    parser.add_argument("--tutorials", type=Path, help="python/tutorials, in a checkout of Triton")
    parser.add_argument("--backend", type=Path, help="a checkout of a PyTorch backend")
    parser.add_argument("--scaling", action="store_true", help="also review 100 and 1,000 kernels, which takes minutes")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if options.tutorials and not (options.tutorials / LARGE_TUTORIAL).is_file():
        parser.error(f"{options.tutorials} has no {LARGE_TUTORIAL}")
    if options.backend and not options.backend.is_dir():
        parser.error(f"{options.backend} is not a folder")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    # A fresh install has its bytecode and its checked packs, so a checkout that was edited since gets them too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([sys.executable, "-c", "from rulecheck.packs import prebuild; prebuild()"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["RULECHECK_CACHE_DIR"] = str(cache := scratch / "cache")
        one_kernel(scratch, cache, options.runs)
        if options.tutorials:
            large_file(options.tutorials, scratch, options.runs)
        if options.backend:
            backend(options.backend, scratch, options.runs)
        if options.scaling:
            scaling(scratch, min(options.runs, 3))


if __name__ == "__main__":
    main()
