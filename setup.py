"""Adds one step to the build that pyproject.toml describes: it checks the built-in packs, so that no first run must."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

PREBUILD = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from rulecheck.packs import prebuild
prebuild(pathlib.Path(sys.argv[2]))
"""


class BuildWithCheckedPacks(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            self.prebuild(self.build_lib, Path(self.build_lib, "rulecheck/rulepacks/.prebuilt"))
            return
        # A checkout's folders do not have their packages' names, so it cannot be imported until it is installed.
        with tempfile.TemporaryDirectory() as copy:
            for package, folder in sorted(self.package_dir.items()):
                shutil.copytree(folder, Path(copy, *package.split(".")))
            self.prebuild(copy, Path("rulepacks/.prebuilt"))

    def prebuild(self, importable: str, destination: Path) -> None:
        # A checkout with a half-edited rule must still install.
        subprocess.run([sys.executable, "-B", "-c", PREBUILD, importable, destination], check=not self.editable_mode)


setup(cmdclass={"build_py": BuildWithCheckedPacks})
