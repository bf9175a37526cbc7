"""`--set registrations`, the command that prints its script, and the file of core operators."""

import ast
import json
import re

import pytest

DUMP = {
    "format": 1,
    "device": "toy",
    "key": "PrivateUse1",
    "kernels": {"PrivateUse1": {"aten::sort.values_stable": "kernel", "aten::topk.values": "kernel"}},
    "custom_operators": {},
}
ON_CPU = """
void host(const c10::OperatorHandle& op, c10::Stack* stack) { at::native::cpu_fallback(op, stack); }
void cpu_fallback_of(const c10::OperatorHandle& op, c10::Stack* stack) { host(op, stack); }
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("topk.values", torch::CppFunction::makeFromBoxedFunction<&cpu_fallback_of>());
  m.impl("mm.out", toy_mm);
}
"""
UNNAMED_FALLBACK = """
import torch

def on_host(operator, tensor):
    return operator(tensor.cpu()).to(tensor.device)

aten = torch.library.Library("aten", "IMPL")
for name in open("slow.txt"):
    aten.impl(name, on_host, "PrivateUse1")
"""
TABLE = """
import torch

def order(*args):
    return launch(args)

TABLE = {torch.ops.aten.sort: order, torch.ops.aten.topk: order}

class ToyTensor(torch.Tensor):
    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return TABLE[func.overloadpacket](*args)
"""


@pytest.fixture
def backend(tmp_path):
    (tmp_path / "toy/torch_toy").mkdir(parents=True)
    (tmp_path / "toy/torch_toy/__init__.py").write_text('import torch\ntorch.utils.rename_privateuse1_backend("toy")\n')
    return tmp_path / "toy"


@pytest.fixture
def review(cli, backend, tmp_path):
    def run(dump):
        (tmp_path / "dump.json").write_bytes(dump if isinstance(dump, bytes) else json.dumps(dump).encode())
        return cli(
            "--pack",
            "pytorch-ice",
            backend,
            "--select",
            "8",
            "--set",
            f"registrations={tmp_path / 'dump.json'}",
            "-f",
            "json",
        )

    return run


def row(result, id):
    found = next(each for section in result.reports[0]["sections"] for each in section["rules"] if each["id"] == id)
    return found["points"], found["verified"]


def holding(forms):
    return DUMP | {
        "kernels": {"PrivateUse1": {name if name == "*" else f"aten::{name}": each for name, each in forms.items()}}
    }


def statuses(folder):
    page = (folder / "torch-ice-report/torch_readiness_operators_toy.md").read_text("utf-8")
    return dict(re.findall(r"^\| `([\w.]+)` \| (\w+) \|", page, re.MULTILINE))


def test_the_printed_script_needs_only_pytorch(cli):
    tree = ast.parse(cli("print-script", "registrations", "--pack", "pytorch-ice").out)
    imported = {each.name for node in ast.walk(tree) if isinstance(node, ast.Import) for each in node.names}
    assert imported == {"argparse", "functools", "importlib", "json", "os", "re", "sys"}


def test_an_unknown_script_is_an_error_that_lists_the_others(cli):
    result = cli("print-script", "dump", "--pack", "pytorch-ice")
    assert (result.status, result.out) == (2, "")
    assert "no script `dump`. It has: registrations" in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dump_settles_what_is_registered(review, encoding):
    result = review(json.dumps(DUMP, indent=1).replace("\n", "\r\n").encode(encoding))
    assert (row(result, "8.2.sorting"), row(result, "8.2.comparison")) == ((2, True), (0, True))


def test_a_cpu_fallback_stays_one_and_an_unregistered_kernel_goes(review, backend):
    (backend / "ops.cpp").write_text(ON_CPU)
    result = review(holding({"sort.values_stable": "kernel", "topk.values": "boxed"}))
    assert [row(result, id) for id in ("8.2.sorting", "8.4.2", "8.2.linear-algebra")] == [
        (1, True),
        (2, True),
        (0, True),
    ]


def test_a_catch_all_whose_body_is_not_in_the_source_leaves_rows_unverified(review):
    assert row(review(holding({"*": "boxed"})), "8.2.sorting") == (0, False)


def test_kernels_that_may_come_from_an_unnamed_cpu_fallback_are_not_native(review, backend):
    (backend / "torch_toy/ops.py").write_text(UNNAMED_FALLBACK)
    assert row(review(DUMP), "8.2.sorting") == (1, False)


def test_a_table_behind_torch_dispatch_outlives_a_dump(review, backend):
    (backend / "torch_toy/tensor.py").write_text(TABLE)
    assert row(review(holding({"abs": "kernel"})), "8.2.sorting") == (2, True)


def test_an_unverified_operator_row_says_how_to_get_the_script(cli, backend):
    (backend / "torch_toy/ops.py").write_text(UNNAMED_FALLBACK)
    report = cli("--pack", "pytorch-ice", backend, "--select", "8.2.sorting", "-f", "json").reports[0]
    notes = {each["id"]: each["note"] for section in report["sections"] for each in section["rules"]}
    assert "`rulecheck print-script registrations --pack pytorch-ice`" in notes["8.2.sorting"]


@pytest.mark.parametrize(
    ("dump", "cause"),
    [
        (DUMP | {"device": "npu"}, "is for the device `npu`, and this backend is `toy`"),
        (DUMP | {"key": "XLA"}, "is for the key `XLA`"),
        (DUMP | {"format": 2}, "has format 2"),
        (holding({}), "holds no kernel on `PrivateUse1`"),
        (holding({"abs": ["kernel"]}), "is not the output of the script"),
        ({"format": 1, "reports": []}, "is not the output of the script"),
        (b"", "is not the output of the script"),
        (json.dumps(DUMP).encode()[:-9], "dump.json could not be read: not valid JSON"),
    ],
)
def test_a_bad_dump_is_an_error_that_names_the_cause(review, dump, cause):
    result = review(dump)
    assert result.status == 2
    assert cause in result.err


def test_every_core_operator_gets_a_status(review, backend, tmp_path):
    (backend / "ops.cpp").write_text(ON_CPU)
    review(holding({"add.out": "kernel", "relu_": "kernel", "topk.values": "boxed", "mul.out": "boxed"}))
    found = statuses(tmp_path)
    wanted = {
        "add.Tensor": "native",
        "add.Scalar": "decomposed",
        "topk": "CPU",
        "relu": "missing",
        "mul.Tensor": "unknown",
    }
    assert {name: found[name] for name in wanted} == wanted
    assert len(found) > 150
    assert "torch_readiness_operators_toy.md" in (
        tmp_path / "torch-ice-report/torch_readiness_report_toy.md"
    ).read_text("utf-8")


def test_core_operators_outside_the_checklist_are_read_from_source(cli, backend, tmp_path):
    (backend / "ops.cpp").write_text('TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("acosh.out", toy_acosh); }')
    (backend / "torch_toy/ops.py").write_text(
        'import torch\naten = torch.library.Library("aten", "IMPL")\naten.impl("flip", flip, "PrivateUse1")\n'
    )
    (backend / "ops.yaml").write_text("backend: PrivateUse1\nsupported:\n- abs\n- nonzero\n")
    cli("--pack", "pytorch-ice", backend)
    found = statuses(tmp_path)
    assert [found[name] for name in ("acosh", "flip", "nonzero", "asinh")] == ["native", "native", "native", "missing"]
