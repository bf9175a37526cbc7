"""A vendored copy holds the packs that it uses, and an update keeps edits to tables that moved to one."""

import json
import shutil
import tempfile

import pytest
from conftest import MANIFEST, ROOT, commit_all, unpack_released, write

import rulecheck
from rulecheck.vendoring.contents import digest


def edit(path, *replacements):
    text = path.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)


@pytest.fixture
def repo(tmp_path):
    files = {
        "demo/pack.yaml": MANIFEST + "use: [../common]",
        "demo/rules/a.yaml": "{id: a, where: limit > 1, evidence: found}",
        "common/pack.yaml": "{format: 1, name: common, version: 1, use: [triton], extend: ../low}",
        "low/pack.yaml": "{format: 1, name: low, version: 1, define: {limit: 2}}",
    }
    return write(tmp_path / "repo", files)


@pytest.fixture
def released(tmp_path):
    return unpack_released(tmp_path, "spyre", "examples") / "rules/spyre"


@pytest.mark.parametrize("by_git", [False, True])
def test_a_copy_works_with_nothing_else(cli, tmp_path, repo, by_git):
    commit_all(repo)
    assert cli("vendor", f"{repo.as_uri()}#subdirectory=demo" if by_git else repo / "demo", "copy").status == 0
    shutil.rmtree(repo)
    pack = rulecheck.load_pack(tmp_path / "copy")
    assert pack.libraries == tuple(tmp_path / "copy/libraries" / name for name in ("low", "triton", "common"))
    assert cli("vendor", "copy", "second").status == 0
    assert len(rulecheck.load_pack("second").libraries) == 3


def test_a_git_source_cannot_use_a_pack_that_lies_beside_its_clone(cli, tmp_path, repo, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(repo))
    commit_all(repo / "demo")
    result = cli("vendor", (repo / "demo").as_uri(), "copy")
    assert (result.status, ": pack.yaml:5: no pack `../common`" in result.err) == (2, True), result.err


def test_check_and_update_cover_libraries(cli, tmp_path, repo):
    cli("vendor", repo / "demo", "copy")
    edit(repo / "low/pack.yaml", ("limit: 2", "limit: 3"))
    edit(tmp_path / "copy/libraries/triton/pack.yaml", ("noun: kernel", "noun: program"))
    assert "updated   libraries/low/pack.yaml" in cli("vendor", "--update", "copy").out
    result = cli("vendor", "--check", "copy")
    assert (result.status, result.out.split()[-2:]) == (1, ["modified", "libraries/triton/pack.yaml"])
    pack = rulecheck.load_pack("copy")
    assert (pack.definitions["limit"].body.text, pack.noun) == ("3", "program")


def test_a_pack_that_extends_a_copy_uses_the_copys_library(cli, tmp_path):
    cli("vendor", "spyre", "spyre-copy")
    write(tmp_path, {"house/pack.yaml": "{format: 1, name: house, version: 1, extend: ../spyre-copy, use: [triton]}"})
    assert rulecheck.load_pack(tmp_path / "house").libraries == (tmp_path / "spyre-copy/libraries/triton",)


def test_a_library_is_vendored_by_name(cli, tmp_path):
    assert [cli("vendor", "triton", "copy").status, cli("vendor", "--update", "copy").status] == [0, 0]
    assert json.loads((tmp_path / "copy/rulecheck.lock").read_text())["source"] == "triton"


def test_the_moved_file_is_the_released_one(released):
    locked = json.loads((released / "rulecheck.lock").read_text())["files"]["shared/triton.yaml"]
    assert digest((ROOT / "rulepacks/moved/spyre-1.0.0-triton.yaml.base").read_bytes()) == locked


def test_edited_tables_of_a_released_copy_stay_in_effect(cli, released, spyre):
    edit(
        released / "shared/triton.yaml",
        ("  operations:\n", "  operations:\n    house.fast_exp: {same_as: triton.language.exp}\n"),
        ("triton.language.sort: {kind: opaque,", "triton.language.sort: {kind: identity,"),
        (
            "    triton.language.exp: {kind: elementwise, params: [x], function: exp}\n",
            "    triton.language.exp: {kind: opaque}\n",
        ),
        ("    triton.language.flip: {kind: opaque, params: [x, dim, descending]}\n", ""),
        ("decorators: [triton.jit]", "decorators: [triton.jit, house.jit]"),
        ("tables:\n", "define: {mine: 1}\ntables:\n  house: [a]\n"),
    )
    edited = (released / "shared/triton.yaml").read_bytes()
    result = cli("vendor", "--update", released)
    assert (result.status, "kept      shared/triton.yaml" in result.out, "left out" in result.out) == (0, True, False)
    assert "up to date" in cli("vendor", "--update", released).out
    assert (released / "shared/triton.yaml").read_bytes() == edited

    # A row that the user left alone follows the library, even though the edited file repeats it.
    edit(
        released / "libraries/triton/tables.yaml", ("language.topk: {kind: opaque,", "language.topk: {kind: identity,")
    )
    pack = rulecheck.load_pack(released)
    ours, theirs = pack.tables["operations"], spyre.tables["operations"]
    differing = {name: ours.get(name) for name in ours | theirs if ours.get(name) != theirs.get(name)}
    assert {name: row and row.get("kind", "same") for name, row in differing.items()} == {
        "house.fast_exp": "same",
        "triton.language.sort": "identity",
        "triton.language.exp": "opaque",
        "triton.language.flip": None,
        "triton.language.topk": "identity",
    }
    assert pack.tables["aliases"] == spyre.tables["aliases"]
    assert (pack.tables["house"], "mine" in pack.definitions) == (["a"], True)
    kernel = released.parent.parent / "examples/kernels/swiglu/spyre.py"
    edit(kernel, ("@triton.jit", "import house\n@house.jit"))
    assert cli("-p", released, kernel, "--select", "runtime-arg-agnostic").status == 1


def test_a_released_copy_with_an_edited_manifest_gets_its_library(cli, released):
    edit(released / "pack.yaml", ("cores: {default: 32", "cores: {default: 64"))
    assert cli("vendor", "--update", released).status == 0
    pack = rulecheck.load_pack(released)
    assert (pack.parameters["cores"].default, "defined-names" in pack.rules) == (64, True)
    assert "pack.yaml" not in cli("vendor", "--update", released).out
    reports = cli("-p", released, "examples/kernels", "-f", "json").reports
    assert [report["verdict"] for report in reports] == ["NON-COMPLIANT", "COMPLIANT", "NON-COMPLIANT"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "is_merged"),
    [
        (("trust_tests: {default: false", "trust_tests: {default: true"), True),
        (("vendored: [third_party/,", "vendored: [ours/, third_party/,"), False),
    ],
)
def test_a_released_readiness_pack_with_an_edited_manifest_still_scores(cli, tmp_path, change, is_merged):
    copy = unpack_released(tmp_path, "examples", "pytorch-ice") / "rules/pytorch-ice"
    edit(copy / "pack.yaml", change)
    result = cli("vendor", "--update", copy)
    assert (result.status, "left out" not in result.out) == (0, is_merged), result.err
    assert change[1] in (copy / "pack.yaml").read_text()
    assert {"registrations", "workload", "pytorch_source"} <= rulecheck.load_pack(copy).parameters.keys()
    [report] = cli("-p", copy, tmp_path / "examples/backend", "-f", "json").reports
    assert "ERROR" not in {rule["status"] for section in report["sections"] for rule in section["rules"]}
    assert list(tmp_path.glob("torch-ice-report/torch_readiness_report_*.md"))
