"""The generated operator tables against PyTorch's real dispatcher."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import rulecheck

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")

pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python that has PyTorch")


@pytest.fixture(scope="module")
def tables():
    return rulecheck.load_pack("pytorch-ice").tables


@pytest.fixture(scope="module")
def dispatcher(tables):
    script = Path(__file__).with_name("dispatcher_side.py")
    answers = json.loads(subprocess.run([PYTHON, "-B", script], stdout=subprocess.PIPE, check=True).stdout)
    if not answers["version"].startswith(tables["core_release"]):
        pytest.skip(f"the tables are for PyTorch {tables['core_release']}")
    return answers


def has_route(routes, kernels, tables):
    supplied = {*kernels, *map(tables["operator_of_kernel"].get, kernels)}
    return any(set(route) <= supplied for route in routes)


def test_what_the_dispatcher_asks_for_is_a_route(dispatcher, tables):
    # Only PyTorch's CPU fallback calls the first, and this device has no tensor that is not contiguous.
    names = set(tables["operator_routes"]) - {"_copy_from_and_resize", "contiguous"}
    asked = {name: dispatcher["checklist"][name] for name in names}
    assert {
        name: each for name, each in asked.items() if not has_route(tables["operator_routes"][name], each, tables)
    } == {}


def test_no_route_lets_an_in_place_kernel_serve_unless_the_dispatcher_asks_for_it(dispatcher, tables):
    for name, kernels in dispatcher["checklist"].items():
        in_place = [kernel for kernel in tables["operator_of_kernel"] if kernel.partition(".")[0] == f"{name}_"]
        if has_route(tables["operator_routes"].get(name, []), in_place, tables):
            assert set(kernels) & {*in_place, "_index_put_impl_"}, name


def test_a_core_operator_needs_its_own_kernel_exactly_if_it_is_no_composite(dispatcher, tables):
    def has_stand_in(name, entry):
        return "routes" in entry or bool(set(entry["kernels"]) - {name, name.partition(".")[0]})

    expected = {name: has_stand_in(name, entry) for name, entry in tables["core_operators"].items()}
    # `view_copy` stands in for `view` by way of functionalization, which is no composite.
    assert dispatcher["is_composite"] == expected | {"view": False}


def test_core_composites_call_what_the_table_says(dispatcher, tables):
    def is_served(entry, kernels):
        return set(entry["kernels"]) & set(kernels) or has_route(entry.get("routes", []), kernels, tables)

    asked = dispatcher["core"]
    assert {name: each for name, each in asked.items() if not is_served(tables["core_operators"][name], each)} == {}


def test_the_tables_are_what_the_generator_makes_of_a_wheel(dispatcher, tmp_path):
    root = Path(__file__).resolve().parents[2]
    with zipfile.ZipFile(wheel := tmp_path / "torch.whl", "w") as archive:
        for name in ("torch/version.py", "torchgen/packaged/ATen/native/native_functions.yaml"):
            archive.write(Path(dispatcher["installed_in"], name), name)
    subprocess.run(
        [sys.executable, root / "scripts/generate_operator_table.py", wheel, "--output", tmp_path], check=True
    )
    for name in ("operator-table.yaml", "core-operator-table.yaml"):
        assert (tmp_path / name).read_text() == (root / "rulepacks/pytorch-ice/shared" / name).read_text()
