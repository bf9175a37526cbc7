"""Registrations are followed whatever their idiom, and what is not followed is unverified."""

from pathlib import Path

import pytest
import yaml

import rulecheck

pytestmark = pytest.mark.slow

BARE = 'import torch\n\ntorch.utils.rename_privateuse1_backend("toy")\n'
IDIOMS = yaml.safe_load(Path(__file__).with_name("operator_idioms.yaml").read_text())


@pytest.fixture(scope="module")
def pack():
    return rulecheck.load_pack("pytorch-ice")


def sorting_row(pack, folder, files):
    package = folder / "torch_toy"
    package.mkdir()
    for name, text in {"__init__.py": BARE, **files}.items():
        (package / name).write_text(text)
    [report] = rulecheck.check(pack, folder)
    [row] = [row for section in report.sections for row in section.rules if row.id == "8.2.sorting"]
    return row


@pytest.mark.parametrize("name", IDIOMS)
def test_idiom(name, pack, tmp_path):
    row = sorting_row(pack, tmp_path, IDIOMS[name]["files"])
    assert f"{row.points}{'' if row.verified else '?'}" == IDIOMS[name]["points"], row.note


def test_macros_that_expand_without_end_leave_the_row_unverified(pack, tmp_path):
    doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    row = sorting_row(pack, tmp_path, {"ops.cpp": doubling + "TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { A40 }"})
    assert (row.points, row.verified) == (0, False)
    assert "expands beyond the limits" in row.note


def test_set_up_code_that_runs_too_long_leaves_the_row_unverified(pack, tmp_path, monkeypatch):
    monkeypatch.setattr("rulecheck.dsl.limits.HOST_STEPS", 5)
    row = sorting_row(pack, tmp_path, IDIOMS["a partial, with the name taken from the function"]["files"])
    assert (row.points, row.verified) == (0, False)
    assert "ops.py takes over 5 steps" in row.note
