"""pytorch-compat on small backends, against real imports and compilations with the installed PyTorch."""

import json
import os
import shutil
import subprocess

import pytest
from compat_truth import RULES, compare
from conftest import EXAMPLES, ROOT, write

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
WHERE = "import importlib.metadata as m; print(m.distribution('torch').locate_file('torch'))"

pytestmark = [
    pytest.mark.skipif(not (PYTHON and shutil.which("g++")), reason="it needs g++ and RULECHECK_TEST_PYTHON"),
    pytest.mark.slow,
]

# Written for older releases. It has breaks of each kind, beside uses that are sound or guarded.
AGED = {
    "csrc/pool.cpp": """
        #include <c10/core/Allocator.h>
        #include <c10d/Utils.hpp>
        #include <ATen/NamedTensorUtils.h>
        #if __has_include(<ATen/core/Dimname.h>)
        #include <ATen/core/Dimname.h>
        #endif

        namespace shale {
        struct Pool final : c10::Allocator {
          c10::DataPtr allocate(size_t bytes) const override { TORCH_CHECK(bytes); return {}; }
          c10::DeleterFnPtr raw_deleter() const override { return nullptr; }
        };
        static Pool pool;
        C10_NODISCARD int count();
        }
    """,
    "csrc/kernels.cpp": """
        #include <torch/library.h>
        #include <torch/version.h>

        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          m.impl("add.Tensor", add);
          m.impl("softmax.Dimname", softmax);
          m.impl("quantized_lstm.input", lstm);
        #if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 13
          m.impl("max.names_dim", max);
        #endif
        }
    """,
    "torch_shale/__init__.py": """
        import torch
        from torch._namedtensor_internals import check_serializing_named_tensor
        from torch.cuda._utils import _dummy_type, _get_device_index

        try:
            from torch._streambase import _StreamMeta
        except ImportError:
            _StreamMeta = type

        torch.utils.rename_privateuse1_backend("shale")
        aten = torch.library.Library("aten", "IMPL")
        aten.impl("relu", print, "PrivateUse1")
        aten.impl("align_to", print, "PrivateUse1")
        if torch.__version__ < "2.13":
            aten.impl("align_as", print, "PrivateUse1")
    """,
}


@pytest.fixture(scope="module")
def backends(tmp_path_factory):
    """In one folder, so that PyTorch is imported and its headers are compiled once."""
    folder = write(tmp_path_factory.mktemp("backends"), AGED)
    shutil.copytree(EXAMPLES / "backend/torch_pebble", folder / "torch_pebble")
    return folder


@pytest.fixture(scope="module")
def truth(backends):
    found = json.loads(subprocess.check_output([PYTHON, "-B", ROOT / "benchmarks/compat_truth.py", backends]))
    if not found["pytorch"].startswith("2.13."):
        pytest.skip("the backends' guards are for PyTorch 2.13")
    return found


@pytest.mark.parametrize("option", ["--pytorch-version", "--pytorch-source"])
def test_each_finding_is_a_real_break_and_none_is_missed(cli, backends, truth, option):
    given = truth["pytorch"]
    if option == "--pytorch-source":
        given = subprocess.check_output([PYTHON, "-c", WHERE], text=True).strip()
    report = json.loads(cli("--no-config", "--pack", "pytorch-compat", backends, option, given, "-f", "json").out)
    # The stale `allocate` also leaves the pure one unimplemented, which the pack reports once.
    differences = compare(truth, report, {("unimplemented-virtual", "Pool::allocate"): "excused"})
    assert (differences["unconfirmed"], differences["missed"]) == ([], [])
    rules = [rule for section in report["reports"][0]["sections"] for rule in section["rules"]]
    assert {rule["id"] for rule in rules if rule["status"] == "FAIL"} == set(RULES)


@pytest.mark.parametrize("has_cycle", [True, False])
def test_an_autoload_cycle_is_found_exactly_where_importing_the_package_raises(cli, tmp_path, has_cycle):
    parts = ["import torch\n", "def start(): ...\n"]
    files = {
        "torch_shale/__init__.py": "".join(parts if has_cycle else reversed(parts)),
        "torch_shale-1.dist-info/METADATA": "Name: torch-shale\nVersion: 1\n",
        "torch_shale-1.dist-info/entry_points.txt": "[torch.backends]\nshale = torch_shale:start\n",
    }
    folder = write(tmp_path / "site", files)
    imported = subprocess.run([PYTHON, "-B", "-c", "import torch_shale"], cwd=folder, capture_output=True, text=True)
    assert ("Failed to load the backend extension" in imported.stderr, imported.returncode) == (has_cycle, has_cycle)
    assert ("warn autoload-cycle" in cli("--no-config", "--pack", "pytorch-compat", folder).out) == has_cycle
