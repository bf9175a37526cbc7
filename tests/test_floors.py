"""The lowest versions that pyproject.toml allows can be installed together, and admit those that the tests run on."""

import re
import tomllib

from conftest import ROOT
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = {
    each.name: each for each in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["run"])
}
# The Triton that each PyTorch for Linux requires.
TRITON_OF = {"2.4": "3.0", "2.5": "3.1", "2.6": "3.2", "2.7": "3.3", "2.8": "3.4", "2.9": "3.5"}


def floor(name):
    return next(each.version for each in DECLARED[name].specifier if each.operator == ">=")


def test_the_lowest_pytorch_takes_the_lowest_triton():
    assert TRITON_OF[floor("torch")] == floor("triton")


def test_the_tested_versions_are_allowed():
    tested = {each.name: each for each in map(Requirement, (ROOT / "tests/run/requirements.txt").read_text().split())}
    for name in ("torch", "triton"):
        (pin,) = tested[name].specifier
        assert pin.version in DECLARED[name].specifier


def test_the_manual_gives_the_floors():
    said = re.search(r"PyTorch (\S+), Triton (\S+) and NumPy (\S+)\.\n", (ROOT / "docs/running.md").read_text())
    assert list(map(Version, said.groups())) == [Version(floor(name)) for name in ("torch", "triton", "numpy")]
