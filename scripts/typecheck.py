"""Runs strict mypy on the source.

mypy finds packages by folder name, and ours are installed under other names. So it is given a copy in the installed
layout, and its messages are mapped back.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    layout: dict[str, str] = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
    with tempfile.TemporaryDirectory() as scratch:
        for package, folder in layout.items():
            shutil.copytree(ROOT / folder, Path(scratch, *package.split(".")))
        scripts = [str(path) for folder in ("scripts", "benchmarks") for path in sorted((ROOT / folder).glob("*.py"))]
        options = ["--strict", "--config-file", str(ROOT / "pyproject.toml"), "--cache-dir", str(ROOT / ".mypy_cache")]
        command = [sys.executable, "-m", "mypy", *options, "rulecheck", *scripts]
        run = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    output = run.stdout + run.stderr
    for package in sorted(layout, key=len, reverse=True):
        output = re.sub(rf"(?m)^{package.replace('.', '/')}/", f"{layout[package]}/", output)
    print(output, end="")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
