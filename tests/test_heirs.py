"""The `pytorch` library's definitions about classes, and its table of releases."""

import pytest
from conftest import ROOT, rule_of, write
from heir_cases import CASES, INCLUDES

import rulecheck
from rulecheck.facts.surface.table import PARTS, StoredPart, path_of

PACK = {
    "pack.yaml": """
        format: 1
        name: fit
        version: 1
        use: [pytorch]
        parameters: {release: {default: "2.13", type: text}}
        define: {code: codebase(target.files())}
    """,
    "rules/fit.yaml": """
        id: fit
        each: >-
          fault in [fault for heir in cpp_heirs(code, pytorch_surface(param.release))
                    for fault in [f"stale {each.name}" for each in stale_overrides(heir)]
                               + [f"hides {each.name}" for each in hiding_methods(heir)]
                               + [f"lacks {each.name}" for each in unimplemented_virtuals(heir, code)]]
        evidence: "{fault}"
    """,
}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return rulecheck.load_pack(write(tmp_path_factory.mktemp("pack"), PACK))


def faults(pack, folder, source, **parameters):
    """None where it is undecided."""
    (rule,) = rulecheck.check(pack, write(folder, {"a.cpp": INCLUDES + source}), parameters=parameters)[0].rules
    assert rule.status != "ERROR", rule.reason
    return None if rule.status == "UNKNOWN" else [finding.message for finding in rule.findings]


@pytest.mark.parametrize("case", CASES)
def test_a_class_is_compared_with_its_bases(pack, tmp_path, case):
    source, expected = CASES[case]
    assert faults(pack, tmp_path, source) == expected


def test_the_release_decides(pack, tmp_path):
    source = CASES["const"][0].replace("const override {}", "const {}")
    assert faults(pack, tmp_path, source, release="2.1") == []


def test_an_unknown_base_may_hold_the_method(pack, tmp_path):
    assert faults(pack, tmp_path, "struct Pool : c10::Allocator, sdk::Pool { void trim() override; };") is None


def test_a_copy_of_pytorch_stands_in_for_the_release(pack, tmp_path):
    header = "namespace c10 { struct C10_API Allocator { virtual DataPtr allocate(size_t n, bool zero) = 0; }; }"
    copy = write(tmp_path / "pytorch", {"torch/__init__.py": "", "c10/core/Allocator.h": header})
    found = faults(pack, tmp_path / "backend", CASES["lacking"][0], pytorch_source=str(copy))
    assert found == ["stale allocate"]


def test_every_part_has_the_listed_releases_and_the_table_is_small(pack):
    paths = [path_of(ROOT / "rulepacks/pytorch/pytorch-releases", part) for part in PARTS]
    assert all(StoredPart(path).releases == pack.tables["releases"][1:] for path in paths)
    assert sum(path.stat().st_size for path in paths) < 2_000_000


def test_one_class_is_found_as_an_heir(make_pack, tmp_path):
    rule = """
        id: one
        each: holder in cpp_classes(codebase(target.files()), "Pool")
        evidence: "{cpp_heir(holder, pytorch_surface('2.13')).library_bases}"
    """
    source = "namespace a { class MY_API Pool : public at::DeviceAllocator {}; }"
    report = rulecheck.check(make_pack(rule, "use: [pytorch]"), write(tmp_path / "backend", {"a.h": source}))[0]
    assert [each.message for each in rule_of(report, "one").findings] == ["c10::DeviceAllocator, c10::Allocator"]


@pytest.mark.slow
def test_a_source_that_holds_no_pytorch_is_bad_input(cli, tmp_path):
    result = cli("--pack", "pytorch-ice", ROOT / "examples/backend", "--no-report", "--pytorch-source", tmp_path)
    assert result.status == 2 and "holds no PyTorch. Looked for torch/__init__.py" in result.err


def test_the_table_knows_what_a_release_lost(make_pack, tmp_path):
    rule = """
        id: lost
        each: >-
          entry in [new.header("torch/torch.h"), new.header("ATen/NamedTensorUtils.h"), new.operator("add.out"),
                    new.module("torch.ops"), new.python_name("torch.cuda.FloatTensor"),
                    new.python_name("torch.cuda._utils._dummy_type")]
        where: known(entry.exists) and not entry.exists
        evidence: "{entry} {last(entry.releases)} {first(entry.elsewhere) or 'nowhere'}"
    """
    pack = make_pack(rule, "use: [pytorch]\ndefine:\n  new: pytorch_surface('2.13')")
    report = rulecheck.check(pack, write(tmp_path / "backend", {"a.py": ""}))[0]
    assert sorted(each.message for each in rule_of(report, "lost").findings) == [
        "ATen/NamedTensorUtils.h 2.12 nowhere",
        "torch.cuda._utils._dummy_type 2.2 torch._utils._dummy_type",
    ]
