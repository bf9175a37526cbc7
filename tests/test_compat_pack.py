"""pytorch-compat as a whole: its inputs, its bad input, and its part in the readiness report."""

import json
import zipfile

import pytest
from conftest import EXAMPLES, ROOT, unpack_released, write

import rulecheck
from rulecheck.dsl.reading import read_document

KERNELS = """
    #include <ATen/ATen.h>
    TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
      m.impl("add.Tensor", add);
      m.impl("softmax.Dimname", softmax);
    }
"""
OLD_HOOKS = """
    struct Hooks : at::PrivateUse1HooksInterface {
      at::Device getDeviceFromPtr(void* data) const override { return toy_device_of(data); }
    };
    static bool registered = (at::RegisterPrivateUse1HooksInterface(new Hooks()), true);
"""
# The least that is read as a PyTorch, with the paths of a wheel.
PYTORCH = {
    "torch/__init__.py": "",
    "torch/version.py": "__version__ = '2.99.0a0'",
    "torch/include/ATen/ATen.h": "#define TORCH_LIBRARY_IMPL(ns, key, m)",
    "torch/include/c10/core/Device.h": "",
    "torchgen/__init__.py": "",
    "torchgen/packaged/ATen/native/native_functions.yaml": "- func: add.Tensor(Tensor self, Tensor other) -> Tensor",
}
CHECKOUT = {
    "torch/__init__.py": "",
    "version.txt": "2.99.0a0",
    "aten/src/ATen/ATen.h": "#define TORCH_LIBRARY_IMPL(ns, key, m)",
    "c10/core/Device.h": "",
    "torchgen/__init__.py": "",
    "aten/src/ATen/native/native_functions.yaml": "- func: add.Tensor(Tensor self, Tensor other) -> Tensor",
}


@pytest.fixture
def backend(tmp_path):
    return write(tmp_path / "toy", {"kernels.cpp": KERNELS})


@pytest.fixture
def compat(cli):
    return lambda *arguments: cli("--no-config", "--pack", "pytorch-compat", *arguments)


@pytest.fixture
def ice(cli):
    return lambda *arguments: cli("--no-config", "--no-report", "--pack", "pytorch-ice", *arguments)


def wheel_of(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def failures(result):
    rules = [rule for section in result.reports[0]["sections"] for rule in section["rules"]]
    return [(rule["id"], each["line"]) for rule in rules if rule["status"] == "FAIL" for each in rule["findings"]]


def test_the_default_release_is_the_newest(compat, backend):
    newest = rulecheck.load_pack("pytorch-compat").tables["releases"][-1]
    [report] = compat(backend, "-f", "json").reports
    assert (report["metadata"]["pytorch_version"], report["verdict"]) == (newest, "FAIL")


@pytest.mark.parametrize(("version", "status"), [("2.12", 0), ("v2.12.1", 0), ("2.13.0+cpu", 1)])
def test_a_version_stands_for_its_release(compat, backend, version, status):
    assert compat(backend, "--pytorch-version", version).status == status


@pytest.mark.parametrize("version", ["2.99", "nightly", "2", "1.13"])
def test_an_unknown_version_lists_the_known_ones(compat, ice, backend, version):
    for run in (compat, ice):
        result = run(backend, "--pytorch-version", version)
        assert result.status == 2
        assert f"`{version}`" in result.err and "2.1, 2.2" in result.err and "--pytorch-source" in result.err


@pytest.mark.slow
def test_a_release_before_the_table_is_scored_but_not_compared(compat, ice, backend):
    refused = compat(backend, "--pytorch-version", "2.0")
    assert (refused.status, "Known: 2.1," in refused.err) == (2, True)
    scored = ice(backend, "--pytorch-version", "2.0", "-f", "markdown")
    assert (scored.status, "This was not checked. The table of releases starts at 2.1" in scored.out) == (0, True)


@pytest.mark.parametrize("form", ["checkout", "wheel", "package", "environment"])
def test_a_pytorch_source_is_read_in_each_form(compat, backend, tmp_path, form):
    packages = write(tmp_path / "venv/lib/python3.12/site-packages", PYTORCH)
    source = {
        "checkout": write(tmp_path / "checkout", CHECKOUT),
        "wheel": wheel_of(tmp_path / "torch.whl", PYTORCH),
        "package": packages / "torch",
        "environment": tmp_path / "venv",
    }[form]
    result = compat(backend, "--pytorch-source", source, "-f", "json")
    assert failures(result) == [("missing-operator", 4)]
    assert result.reports[0]["metadata"]["pytorch_version"] == "2.99.0a0"


@pytest.mark.parametrize(
    ("lacking", "options", "words"),
    [
        ("torch/__init__.py", [], "holds no PyTorch. Looked for torch/__init__.py"),
        ("version.txt", [], "does not state its version"),
        ("c10/core/Device.h", [], "holds only part of PyTorch. Looked for the header c10/core/Device.h"),
        ("aten/src/ATen/native/native_functions.yaml", [], "Looked for the operators"),
        (None, ["--pytorch-version", "2.13"], "holds PyTorch 2.99.0a0, and --pytorch-version says 2.13"),
    ],
)
def test_a_bad_pytorch_source_is_refused(compat, ice, backend, tmp_path, lacking, options, words):
    source = write(tmp_path / "checkout", {name: text for name, text in CHECKOUT.items() if name != lacking})
    for run in (compat, ice):
        result = run(backend, "--pytorch-source", source, *options)
        assert (result.status, words in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    "files",
    [
        {"notes.txt": "import torch"},
        {"light.py": "import torchvision  # not torch"},
        {"tests/test_a.py": "import torch", "pyproject.toml": "project.dependencies = ['torch']"},
    ],
)
def test_a_folder_that_uses_no_pytorch_does_not_pass(compat, tmp_path, files):
    result = compat(write(tmp_path / "other", files))
    assert (result.status, "has no code that uses PyTorch. Looked" in result.err) == (2, True)


@pytest.mark.slow
def test_a_fork_is_not_compared_with_a_release(compat, ice, backend):
    write(backend, {"c10/core/DispatchKey.h": ""})
    refused = compat(backend)
    assert (refused.status, "is a PyTorch tree" in refused.err) == (2, True)
    [report] = ice(backend, "--set", "path=fork", "--pytorch-version", "2.13", "-f", "json").reports
    assert "its own headers" in report["metadata"]["compatibility"]["not_compared"]


def test_the_wheel_of_a_fork_is_refused_too(compat, tmp_path):
    result = compat(wheel_of(tmp_path / "torch.whl", PYTORCH | {"torch/include/c10/core/DispatchKey.h": ""}))
    assert (result.status, "is a PyTorch tree" in result.err) == (2, True)


def test_a_backend_may_be_a_wheel(compat, tmp_path):
    wheel = wheel_of(tmp_path / "toy-1-py3-none-any.whl", {"toy/kernels.cpp": KERNELS.lstrip("\n")})
    assert failures(compat(wheel, "-f", "json")) == [("missing-operator", 4)]


def test_a_waiver_covers_only_its_place(compat, backend):
    write(
        backend, {"kernels.cpp": KERNELS.replace("softmax);", "softmax);  // rulecheck: ignore[missing-operator] old")}
    )
    assert compat(backend).status == 0
    write(backend, {"more.cpp": KERNELS})
    assert compat(backend).status == 1


def test_a_baseline_survives_a_move_and_shows_what_is_new(compat, backend):
    compat(backend, "--write-baseline", "known.json")
    write(backend, {"kernels.cpp": "    // Moved down.\n" + KERNELS})
    assert compat(backend, "--baseline", "known.json").status == 0
    write(backend, {"kernels.cpp": KERNELS.replace("add.Tensor", "align_to")})
    assert compat(backend, "--baseline", "known.json").status == 1


def test_sarif_has_the_rule_and_the_line(compat, backend):
    [result] = json.loads(compat(backend, "-f", "sarif").out)["runs"][0]["results"]
    assert result["ruleId"].endswith("missing-operator")
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 4


@pytest.mark.slow
def test_a_vendored_copy_holds_the_table(cli, backend, tmp_path):
    assert cli("vendor", "pytorch-compat", "rules/compat").status == 0
    assert list((tmp_path / "rules/compat/libraries/pytorch/pytorch-releases").glob("*.xz"))
    assert failures(cli("--no-config", "--pack", "rules/compat", backend, "-f", "json")) == [("missing-operator", 4)]


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.slow
def test_the_readiness_report_lists_the_breaks_when_a_version_is_given(ice, backend, form):
    given = ice(backend, "--pytorch-version", "2.13", "-f", form).out
    part = given.partition("Compatibility with PyTorch 2.13")[2]
    assert "aten::softmax.Dimname" in part and "kernels.cpp:4" in part
    assert "Compatibility with" not in ice(backend, "-f", form).out


@pytest.mark.slow
def test_the_readiness_report_has_every_kind_of_break_that_the_pack_fails_on(ice, compat, backend):
    pool = """
        #include <ATen/NamedTensorUtils.h>
        struct Pool : c10::Allocator { C10_NODISCARD c10::DataPtr allocate(size_t) const override; };
        static Pool pool;
    """
    write(backend, {"pool.cpp": pool, "saving.py": "import torch._namedtensor_internals"})
    failed = failures(compat(backend, "--pytorch-version", "2.13", "-f", "json"))
    [report] = ice(backend, "--pytorch-version", "2.13", "-f", "json").reports
    breaks = report["metadata"]["compatibility"]["breaks"]
    assert sorted((each["rule"], int(each["places"][0].split(":")[1])) for each in breaks) == sorted(failed)
    assert len({rule for rule, _ in failed}) == 5


@pytest.mark.slow
def test_the_breaks_are_not_scored(ice, backend):
    [broken] = ice(backend, "--pytorch-version", "2.13", "-f", "json").reports
    write(backend, {"kernels.cpp": KERNELS.replace("softmax.Dimname", "get_gradients")})
    [sound] = ice(backend, "--pytorch-version", "2.13", "-f", "json").reports
    assert [each["places"] for each in broken["metadata"]["compatibility"]["breaks"]] == [["kernels.cpp:4"]]
    assert (sound["metadata"]["compatibility"]["breaks"], sound["score"]) == ([], broken["score"])


@pytest.mark.slow
def test_the_report_says_when_an_older_version_raises_the_score(ice, backend):
    def report(target, version):
        return ice(target, "--pytorch-version", version, "-f", "json").reports[0]

    write(backend, {"hooks.cpp": OLD_HOOKS})
    old, new = report(backend, "2.1"), report(backend, "2.16")
    words = f"That alone raises the score from {new['score']['percent']}% to {old['score']['percent']}%."
    assert any(words in notice for notice in old["metadata"]["notices"])
    # The example has the newer APIs, so it loses by an older version.
    for other in (new, report(EXAMPLES / "backend", "2.1")):
        assert not any("raises the score" in notice for notice in other["metadata"]["notices"])


@pytest.mark.slow
@pytest.mark.parametrize("pack", ["pytorch-ice", "pytorch-compat"])
def test_no_name_of_the_library_is_replaced_by_accident(pack):
    def defined_in(name):
        documents = map(read_document, (ROOT / "rulepacks" / name).rglob("*.yaml"))
        return {key.partition("(")[0] for document in documents for key in document.get("define", ())}

    assert defined_in("pytorch") & defined_in(pack) == set()


@pytest.mark.slow
def test_a_released_copy_whose_edited_files_moved_to_the_library_still_runs_after_an_update(cli, tmp_path):
    copy = unpack_released(tmp_path, "pytorch-ice") / "rules/pytorch-ice"
    for name in ("detection", "versions"):
        file = copy / f"shared/{name}.yaml"
        file.write_text(file.read_text() + "# Ours.\n")
    cli("vendor", "--update", copy)
    result = cli("--no-config", "--no-report", "--pack", copy, EXAMPLES / "backend", "--pytorch-version", "2.9")
    assert (result.status, "PyTorch 2.9 breaks 1 thing" in result.out) == (0, True), result.err
