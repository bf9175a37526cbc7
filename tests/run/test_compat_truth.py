"""benchmarks/compat_truth.py, on a small backend with one break of each kind."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
TOOL = Path(__file__).parents[2] / "benchmarks" / "compat_truth.py"

pytestmark = [
    pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python that has PyTorch"),
    pytest.mark.slow,
]

CPP = """
#include <c10/core/Allocator.h>
#include <c10/core/Quarry.h>
#if __has_include(<c10/core/Gravel.h>)
#include <c10/core/Gravel.h>
#endif

namespace slate {
struct Pool : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) const override { C10_QUARRY_CHECK(bytes); TORCH_CHECK(bytes); return {}; }
  c10::DeleterFnPtr raw_deleter() const override { return nullptr; }
  void copy_data(void* to, const void* from, std::size_t bytes = 0) const override {}
};
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("add.Tensor", add);
  m.impl("add.Quarry", add);
}
}
"""
PYTHON_SOURCE = """
import torch.nn as layers

try:
    from torch import gravel
except ImportError:
    pass

def build():
    return layers.Linear, layers.Quarry
"""


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slate")
    (folder / "pool.cpp").write_text(CPP)
    (folder / "build.py").write_text(PYTHON_SOURCE)
    saved = folder / "truth.json"
    saved.write_bytes(subprocess.run([PYTHON, "-B", TOOL, folder], stdout=subprocess.PIPE, check=True).stdout)
    return saved


def test_it_finds_what_is_missing_and_nothing_else(truth):
    things = json.loads(truth.read_text())["things"]
    assert {each["state"] for each in things} == {"missing"}
    assert {(each["rule"], each["thing"], all(each["places"].values())) for each in things} == {
        ("missing-header", "c10/core/Quarry.h", False),
        ("missing-header", "c10/core/Gravel.h", True),
        ("missing-name", "C10_QUARRY_CHECK", False),
        ("missing-name", "torch.nn.Quarry", False),
        ("missing-name", "torch.gravel", True),
        ("missing-operator", "add.Quarry", False),
        ("stale-override", "Pool::allocate", False),
        ("unimplemented-virtual", "Pool::allocate", False),
    }


def test_it_lists_false_alarms_and_misses(truth, tmp_path):
    quoted = ("torch.nn.Quarry", "torch.gravel", "torch.nn.Linear")
    findings = [{"path": "build.py", "line": 1, "message": f"`{each}` is gone"} for each in quoted]
    report = tmp_path / "report.json"
    rules = [{"id": "missing-name", "findings": findings}]
    report.write_text(json.dumps({"reports": [{"sections": [{"rules": rules}]}]}))
    run = subprocess.run([sys.executable, "-B", TOOL, truth, "--report", report], stdout=subprocess.PIPE, check=False)
    differences = json.loads(run.stdout)
    assert run.returncode == 1
    assert [each["truth"] for each in differences["unconfirmed"]] == ["excused", "not found missing"]
    assert len(differences["missed"]) == differences["breaks"] - 1 == 5
