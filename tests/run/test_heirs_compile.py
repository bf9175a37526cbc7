"""What the `pytorch` library finds in a class, against what a compiler says with PyTorch's real headers."""

import os
import re
import shutil
import subprocess

import pytest
from heir_cases import CASES, INCLUDES

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
WHERE = "import importlib.metadata as m; d = m.distribution('torch'); print(d.version, d.locate_file('torch'))"

pytestmark = pytest.mark.skipif(not (PYTHON and shutil.which("g++")), reason="it needs g++ and RULECHECK_TEST_PYTHON")


def test_a_class_fails_to_compile_exactly_where_a_fault_is_found(tmp_path):
    version, package = subprocess.check_output([PYTHON, "-c", WHERE], text=True).strip().split(" ", 1)
    include = f"{package}/include"
    if not version.startswith("2.13."):
        pytest.skip("the cases are for PyTorch 2.13")
    # One file, since the headers take far longer than the cases.
    parts = [f'#line 1 "{name}"\nnamespace case{n} {{\n{CASES[name][0]}\n}}\n' for n, name in enumerate(CASES)]
    (file := tmp_path / "cases.cpp").write_text(INCLUDES + "".join(parts))
    run = subprocess.run(["g++", "-std=c++20", "-fsyntax-only", "-I", include, file], capture_output=True, text=True)
    rejected = set(re.findall(r"^(\S+?):\d+:\d+: (?:fatal )?error", run.stderr, re.M))
    faulty = {name for name, (_, found) in CASES.items() if any(not each.startswith("hides") for each in found or ())}
    assert rejected == faulty, run.stderr
