"""The readiness probes against real PyTorch, on the example backend and on edits of it."""

import json
import os
import shutil
import textwrap
from pathlib import Path

import pytest

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
BACKEND = Path(__file__).resolve().parents[2] / "examples/backend"
UNARY = "8.2.elementwise-unary"

pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python that has PyTorch")


@pytest.fixture
def backend(tmp_path):
    return Path(shutil.copytree(BACKEND, tmp_path / "backend"))


@pytest.fixture
def probed(cli):
    """The rows by id, from a run with these arguments."""

    def run(*arguments):
        result = cli("--pack", "pytorch-ice", "--run", "--python", PYTHON, "-f", "json", *arguments)
        assert result.status == 0, result.err
        return {row["id"]: row for section in result.reports[0]["sections"] for row in section["rules"]}

    return run


def add_kernels(backend, code):
    with (backend / "torch_pebble/kernels.py").open("a") as file:
        file.write(textwrap.dedent(code))


def test_the_example_gains_exactly_the_rows_that_it_implements(probed, cli):
    rows = probed(BACKEND)
    read = cli("--pack", "pytorch-ice", BACKEND, "-f", "json").reports[0]
    before = {row["id"]: row["points"] or 0 for section in read["sections"] for row in section["rules"]}
    gained = {id for id, row in rows.items() if (row["points"] or 0) > before[id]}
    dtypes = {id for id in rows if id.startswith("19.")}
    devices = {"1.1.5", "1.2.1", "9.3", "9.6", "9.7", "9.8"}
    autograd = {"10.2", "10.4", "10.6", "10.9"}
    need_only_copies = {"5.6", "8.2.type-casting", "12.6", "13.7", "16.3"}
    assert gained == dtypes | devices | autograd | need_only_copies
    assert not [id for id, row in rows.items() if row["status"] == "ERROR"]
    assert rows[UNARY]["note"].startswith("4/12 ops pass against a CPU reference; failed: log, sqrt, sin,")
    # PyTorch's own stream for this backend raises no error, and does nothing.
    assert (rows["9.10"]["points"], rows["9.10"]["verified"]) == (0, True)
    assert rows["1.2.7"]["points"] == 1
    for id, reason in [("1.2.6", "two devices"), ("4.3", "not installed"), ("8.3.stable-diffusion", "diffusers")]:
        assert not rows[id]["verified"] and reason in rows[id]["note"]


def test_a_wrong_kernel_is_caught(probed, backend):
    add_kernels(backend, 'aten.impl("sin", lambda x: wrap(data(x).sin() * 1.01), "PrivateUse1")\n')
    note = probed(backend, "--select", UNARY)[UNARY]["note"]
    assert note.startswith("4/12 ops pass")
    assert "`sin`: the result differs from the CPU reference by 0.0" in note


def test_ignored_indices_and_strides_are_caught(probed, backend, monkeypatch):
    monkeypatch.setenv("PEBBLE_DEVICES", "2")
    add_kernels(backend, 'aten.impl("permute", lambda x, order: wrap(data(x).permute(order)), "PrivateUse1")\n')
    rows = probed(backend, "--select", "1.2.6,8.2.shape-ops")
    assert (rows["1.2.6"]["points"], rows["1.2.6"]["verified"]) == (0, True)
    assert "`permute`: the strides" in rows["8.2.shape-ops"]["note"]


def test_a_fallback_is_told_from_a_native_kernel(probed, backend):
    add_kernels(
        backend,
        """
        def on_cpu(operator, *args, **kwargs):
            result = operator(*map(data, args), **{name: data(value) for name, value in kwargs.items()})
            return kwargs["out"] if "out" in kwargs else wrap(result)

        def sent_to_cpu(tensor):
            return wrap(torch.ops.aten._to_cpu([tensor])[0].cos())

        everything = torch.library.Library("_", "IMPL")
        everything.fallback(on_cpu, "PrivateUse1")
        aten.impl("cos", sent_to_cpu, "PrivateUse1")
        """,
    )
    row = probed(backend, "--select", UNARY)[UNARY]
    assert row["points"] == 1
    assert row["note"] == (
        "12/12 ops pass against a CPU reference; only by CPU fallback: log, sqrt, sin, cos, tanh, sigmoid, gelu, silu"
    )


def test_a_segfault_costs_one_operator_and_leaves_a_complete_report(probed, backend, tmp_path):
    add_kernels(backend, 'import ctypes\naten.impl("log", lambda x: ctypes.string_at(0), "PrivateUse1")\n')
    rows = probed(backend, "--select", f"{UNARY},19.float32")
    assert len(rows) == 225
    assert rows[UNARY]["note"].startswith("4/12 ops pass")
    assert "`log`: the process crashed with SIGSEGV" in rows[UNARY]["note"]
    assert rows["19.float32"]["points"] == 2
    assert "SIGSEGV" in (tmp_path / "torch-ice-report/torch_readiness_report_pebble.md").read_text()


def test_an_installed_backend_is_probed_with_no_source(probed, backend, monkeypatch):
    metadata = backend / "torch_pebble-0.3.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: torch-pebble\nVersion: 0.3.0\n")
    (metadata / "entry_points.txt").write_text("[torch.backends]\npebble = torch_pebble:start\n")
    monkeypatch.setenv("PYTHONPATH", str(backend))
    rows = probed("--device", "pebble", "--select", "4,19.int8")
    assert rows["4.3"]["points"] == rows["19.int8"]["points"] == 2
    assert (rows["4.1"]["points"], rows["4.1"]["verified"]) == (0, False)


def test_a_name_that_parses_is_not_a_device(probed):
    rows = [row for row in probed("--device", "hpu").values() if row["points"] is not None]
    assert {(row["points"], row["verified"]) for row in rows} == {(0, False)}
    assert "the device `hpu` could not be made" in json.dumps(rows)


def test_a_backend_that_cannot_load_keeps_what_its_source_earns(probed, backend):
    (backend / "torch_pebble/device.py").write_text("import missing_driver\n")
    rows = probed(backend)
    assert rows[UNARY]["points"] == 1
    assert not rows["10.2"]["verified"] and "missing_driver" in rows["10.2"]["note"]


def test_collectives_run_between_two_processes(probed):
    assert probed("--device", "cpu", "--select", "14.all_reduce")["14.all_reduce"]["points"] == 2


def test_research_on_a_private_backend_cites_probes(probed, tmp_path):
    probed(BACKEND, "--set", "path=private")
    document = (tmp_path / "torch-ice-report/torch_readiness_research_pebble.md").read_text()
    assert "4/12 ops pass" in document and f"(probe for row {UNARY})" in document


def test_a_device_alone_is_a_usage_error(cli):
    result = cli("--pack", "pytorch-ice", "--device", "cuda")
    assert result.status == 2 and "name a backend" in result.err
