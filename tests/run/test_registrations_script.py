"""The script that asks the dispatcher, on real PyTorch."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
BACKEND = Path(__file__).resolve().parents[2] / "examples/backend"
# No reading of the source could tell what this registers.
HIDDEN = """
print("Loading more kernels")
exec(bytes.fromhex("{}").decode())
"""
MORE = """
for name in ["eq", "ne", "lt", "gt", "le", "ge"]:
    aten.impl(name + ".Tensor_out", add, "PrivateUse1")
aten.impl("linear", add, "AutogradPrivateUse1")
aten.impl("mm", add, "AutocastPrivateUse1")
aten.impl("relu", add, "QuantizedPrivateUse1")
aten.impl("neg", add, "SparsePrivateUse1")
aten.impl("alias", torch.library.fallthrough_kernel, "PrivateUse1")
rest = torch.library.Library("_", "IMPL")
rest.fallback(torch.library.fallthrough_kernel, "AutogradPrivateUse1")

@torch.library.custom_op("pebble::swirl", mutates_args=(), device_types="pebble")
def swirl(x: torch.Tensor) -> torch.Tensor:
    return x

import torch._inductor.inductor_prims
"""

pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python that has PyTorch")


@pytest.fixture
def ask(cli, tmp_path):
    script = tmp_path / "registrations.py"
    script.write_text(cli("print-script", "registrations", "--pack", "pytorch-ice").out)
    return lambda folder, *arguments: subprocess.run(
        [PYTHON, "-B", script, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


def test_the_example_gives_exactly_the_operators_that_it_registers(ask):
    dump = json.loads(ask(BACKEND, "torch_pebble:start").stdout)
    written = re.findall(r'aten\.impl\("([\w.]+)"', (BACKEND / "torch_pebble/kernels.py").read_text())
    assert len(written) == 12
    assert {key: forms for key, forms in dump["kernels"].items() if forms} == {
        "PrivateUse1": {f"aten::{name}": "kernel" for name in written},
        "AutogradPrivateUse1": {"*": "default"},
    }
    assert (dump["format"], dump["device"], dump["key"], dump["custom_operators"]) == (1, "pebble", "PrivateUse1", {})


def test_it_settles_rows_that_the_source_cannot(ask, cli, tmp_path):
    backend = Path(shutil.copytree(BACKEND, tmp_path / "backend"))
    with (backend / "torch_pebble/kernels.py").open("a") as file:
        file.write(HIDDEN.format(MORE.encode().hex()))
    (dump := tmp_path / "dump.json").write_text(ask(backend, "torch_pebble:start").stdout)
    held = json.loads(dump.read_text())
    assert held["custom_operators"] == {"pebble::swirl": ["PrivateUse1"]}
    assert held["kernels"]["SparsePrivateUse1"] == {"aten::neg": "kernel"}

    report = cli("--pack", "pytorch-ice", backend, "--set", f"registrations={dump}", "-f", "json").reports[0]
    rows = {row["id"]: (row["points"], row["verified"]) for section in report["sections"] for row in section["rules"]}
    met = ["8.2.comparison", "8.4.1", "8.4.4", "8.5.1", "8.5.2", "10.1", "11.1", "11.5", "17.1"]
    expected = dict.fromkeys(met, (2, True)) | dict.fromkeys(["8.2.sorting", "8.4.3", "8.5.3", "11.6"], (0, True))
    assert {id: rows[id] for id in expected} == expected


def test_a_cpp_kernel_with_a_signature_is_not_taken_for_a_boxed_one(ask):
    kernels = json.loads(ask(BACKEND, "--device", "cpu").stdout)["kernels"]["CPU"]
    # The dispatcher prints `as_strided`, which takes symbolic sizes, as if it were only boxed.
    assert (kernels["aten::add.out"], kernels["aten::as_strided"]) == ("kernel", "kernel")


def test_with_no_backend_loaded_it_says_so_and_prints_nothing(ask):
    result = ask(BACKEND)
    assert (result.returncode, result.stdout) == (1, "")
    assert "nothing is registered for `privateuseone`" in result.stderr
