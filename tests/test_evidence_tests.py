"""Which of a backend's tests count, and how their results are read."""

import pytest
from conftest import write

pytestmark = pytest.mark.slow

RENAME = 'import torch\ntorch.utils.rename_privateuse1_backend("toy")\n'
REDIRECT = "import torch\ntorch.Tensor.cuda = torch.Tensor.toy\n"
FIXTURE = '@pytest.fixture\ndef {}():\n    return "{}"\n'
GENERIC = (
    "class TestA(TestCase):\n{}    def test_a(self, device):\n        make(device).backward()\n"
    "instantiate_device_type_tests(TestA, globals(){})\n"
)
GTEST = "{}(Amp, Halves) {{\n  at::autocast::set_autocast_enabled(at::kPrivateUse1, true);\n}}\n"


@pytest.fixture
def row(cli, tmp_path):
    def of(row_id, files, *arguments):
        folder = write(tmp_path / "backend", {"torch_toy/__init__.py": RENAME, **files})
        report = cli(folder, "--pack", "pytorch-ice", "--select", row_id, "--no-report", "-f", "json", *arguments)
        return next(rule for each in report.reports[0]["sections"] for rule in each["rules"] if rule["id"] == row_id)

    return of


def suite(body, head="", parameters=""):
    return {"tests/test_a.py": f"{head}\ndef test_a({parameters}):\n    {body}\n"}


@pytest.mark.parametrize(
    "files",
    [
        suite("x.to('toy:1').backward()"),
        suite("x.toy().backward()"),
        suite("x.to(WHERE).backward()", 'WHERE = "privateuseone"'),
        suite("x.to(torch.accelerator.current_accelerator()).backward()"),
        suite("x.to(rt.chip()).backward()", "import torch_toy.runtime as rt"),
        suite("x.backward()", 'torch.set_default_device("toy")'),
        suite("x.to(chip).backward()", parameters="chip") | {"conftest.py": FIXTURE.format("chip", "toy")},
        suite("make().backward()", "from helpers import make") | {"tests/helpers.py": "def make():\n    x.toy()\n"},
        suite("x.to(helpers.CHIP).backward()", "import helpers") | {"tests/helpers.py": 'CHIP = "toy"\n'},
        {
            "tests/test_a.py": "from base import Base\nclass TestA(Base):\n"
            "    def test_a(self):\n        self.make().backward()\n",
            "tests/base.py": "class Base:\n    def make(self):\n        return self.put(x)\n"
            "    def put(self, x):\n        return x.toy()\n",
        },
        {"tests/test_a.py": GENERIC.format("", "")},
        {"tests/test_a.py": GENERIC.format("", ', only_for=("cpu", "toy")')},
        suite("x.cuda().backward()") | {"torch_toy/__init__.py": RENAME + REDIRECT},
        suite("x.cuda().backward()", "from torch_toy import as_cuda") | {"torch_toy/as_cuda.py": REDIRECT},
    ],
)
def test_work_on_the_device_counts(row, files):
    assert row("18.2.autograd", files)["points"] == 2


@pytest.mark.parametrize(
    "files",
    [
        suite('torch.ones(1, device="cuda").backward()', "import torch_toy"),
        suite("x.to(device).backward()", 'device = "cuda" if torch.cuda.is_available() else "cpu"'),
        suite("x.to(device).backward()", 'device = torch.device("cpu")'),
        suite("x.to(device).backward()", parameters='device="cpu"'),
        suite("x.to(device).backward()", parameters="device") | {"conftest.py": FIXTURE.format("device", "cuda")},
        suite("x.backward(); assert x.grad.device == x.device"),
        suite("toy_model().backward()", '@pytest.mark.skipif(not torch.toy.is_available(), reason="no")'),
        suite("make().backward()", "from helpers import make")
        | {"tests/helpers.py": "def make():\n    return x\ndef other():\n    x.toy()\n"},
        {"tests/test_a.py": GENERIC.format("", ', only_for="cuda"')},
        {"tests/test_a.py": GENERIC.format("    @onlyCUDA\n", "")},
        {"tests/test_a.py": GENERIC.format("    @onlyCPU\n", "")},
        suite("x.cuda().backward()") | {"torch_toy/as_cuda.py": REDIRECT},
    ],
)
def test_work_elsewhere_does_not(row, files):
    found = row("18.2.autograd", files)
    assert found["points"] == 0
    assert "not seen to do this on `toy`" in found["note"]


@pytest.mark.parametrize(
    ("row_id", "body", "points"),
    [
        ("18.2.amp", 'x.toy(); torch.autocast("cpu")', 0),
        ("18.2.amp", "x.toy(); torch.cuda.amp.autocast()", 0),
        ("18.2.amp", 'torch.autocast("cpu"); torch.autocast("toy")', 2),
        ("18.2.rng", "torch.randn(2, generator=torch.Generator().manual_seed(1)).toy()", 0),
        ("18.2.rng", "torch.manual_seed(1); x.toy(); torch.manual_seed(1); torch.get_rng_state()", 0),
        ("18.2.rng", 'torch.Generator(device="toy")', 2),
        ("18.2.rng", 'torch.manual_seed(1); torch.rand(1, device="toy"); torch.manual_seed(1)', 2),
        ("10.5", "y = x.toy(); y.backward(); y = z.toy(); y.backward(); x.grad", 0),
        ("14.3", 'dist.init_process_group("cpu:gloo,toy:toyccl"); x.toy()', 1),
        ("13.3", 'torch.load(\n        open(f"{a}", "rb"),\n        map_location="toy")', 1),
    ],
)
def test_the_feature_itself_is_on_the_device(row, row_id, body, points):
    assert row(row_id, suite(body))["points"] == points


def test_a_zero_is_verified_only_if_the_test_is_plainly_elsewhere(row):
    assert row("18.2.autograd", suite("x.cuda().backward()", "import torch_toy"))["verified"]
    assert not row("18.2.autograd", suite("x.backward()", "import torch_toy"))["verified"]


@pytest.fixture
def points_with(row, tmp_path):
    def of(files, *results):
        cases = "".join(f'<testcase classname="{owner}" name="{name}">{end}</testcase>' for owner, name, end in results)
        (tmp_path / "results.xml").write_text(f"<testsuite>{cases}</testsuite>")
        return row("11.2", files, "--test-results", tmp_path / "results.xml")["points"]

    return of


@pytest.mark.parametrize(
    ("macro", "owner", "name"),
    [
        ("TEST", "Amp.Halves", "Amp.Halves"),
        ("TEST", "unit.Amp.Halves", "unit.Amp.Halves"),
        ("TEST_P", "Sizes/Amp.Halves/1.5", "Sizes/Amp.Halves/1.5"),
        ("TEST_P", "Sizes/Amp", "Halves/0"),
        ("TYPED_TEST", "Amp.Halves&lt;c10::Half&gt;", "Amp.Halves&lt;c10::Half&gt;"),
        ("TYPED_TEST", "Amp/0.Halves", "Amp/0.Halves"),
        ("TYPED_TEST_P", "All/Amp/half", "Halves"),
    ],
)
def test_the_names_of_gtest_and_ctest(points_with, macro, owner, name):
    files = {"tests/amp_test.cpp": GTEST.format(macro)}
    assert points_with(files, (owner, name, "")) == 2
    assert points_with(files, (owner, name, "<failure/>")) == 0


@pytest.mark.parametrize("files", [{}, {"tests/test_amp.py": 'def test_autocast(n):\n    torch.autocast("toy")\n'}])
@pytest.mark.parametrize(
    ("runs", "points"),
    [
        ({"1": "", "2": ""}, 2),
        ({"1": "", "2": "<failure/>"}, 0),
        ({"1": "", "2": "<skipped/>"}, 1),
        ({"cpu": "", "toy": "<failure/>"}, 0),
        ({"cuda": "<skipped/>", "toy": ""}, 2),
    ],
)
def test_parameters_are_judged_together(points_with, files, runs, points):
    assert points_with(files, *(("test_amp", f"test_autocast[{key}]", end) for key, end in runs.items())) == points


def test_a_result_of_a_cuda_suite_proves_nothing(points_with):
    assert points_with({}, ("test_amp.TestAmpCUDA", "test_autocast_cuda", "")) == 0


def test_a_backend_in_a_subfolder_has_its_repositorys_ci(row, tmp_path):
    workflow = "on: push\njobs:\n  a:\n    steps:\n      - run: pytest {}/tests\n"
    files = {"tests/test_a.py": GENERIC.format("", "")}
    write(tmp_path, {".git/HEAD": "", ".github/workflows/ci.yml": workflow.format("other")})
    assert row("18.3.1", files)["points"] == 0
    write(tmp_path, {".github/workflows/ci.yml": workflow.format("backend")})
    assert row("18.3.1", files)["points"] == 2
