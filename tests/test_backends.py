"""The pytorch-ice pack as a whole: its inputs, its detection and its documents."""

import io
import re
import shutil
import tarfile
import zipfile

import pytest
from conftest import EXAMPLES, commit_all, write

import rulecheck
from rulecheck.dsl import limits

RENAME = {"torch_toy/__init__.py": 'import torch\ntorch.utils.rename_privateuse1_backend("toy")\n'}
FORK = {
    "c10/core/DeviceType.h": "enum class DeviceType : int8_t {\n  CPU = 0,\n  ZPU = 21, // ours\n};\n",
    "c10/core/DispatchKey.h": "#define ALL(_, extra) \\\n  _(CPU, extra) \\\n  _(ZPU, extra)\n",
    "torch/utils/registration.py": "def rename(name):\n    rename_privateuse1_backend(name)\n",
}
FORK_ON_ITS_PARENTS_KEYS = {
    "c10/core/DispatchKey.h": "enum class DispatchKey {\n  Dense,\n  EACH(\n    A_MACRO,\n    Sparse)\n};\n",
    "aten/guards.cpp": "C10_REGISTER_GUARD_IMPL(Vulkan, V);\nC10_REGISTER_GUARD_IMPL(CUDA, C);\n",
}
COMPILED = {"torch_toy/_C.so": b"\0", "torch_toy-1.dist-info/METADATA": "Name: torch-toy\nRequires-Dist: torch\n"}


@pytest.fixture
def ice(cli):
    return lambda *arguments: cli("--pack", "pytorch-ice", *arguments)


@pytest.fixture
def metadata(ice, tmp_path):
    def of(files, *arguments):
        one_row = ["--select", "5.9", "-f", "json"]
        return ice(write(tmp_path / "backend", files), *one_row, *arguments).reports[0]["metadata"]

    return of


def test_the_checklist_is_whole():
    pack = rulecheck.load_pack("pytorch-ice")
    assert [section.id for section in pack.sections] == [str(number) for number in range(1, 22)]
    assert [rule.row["order"] for section in pack.sections for rule in section.rules] == list(range(1, 226))


@pytest.mark.parametrize(
    ("files", "backend", "path"),
    [
        (RENAME, "toy", "pu1"),
        (
            {
                "toy/__init__.py": "from torch.utils import rename_privateuse1_backend as name\n"
                "from .names import NAME\ndef start():\n    name(NAME)\n",
                "toy/names.py": "NAME = 'zed'\n",
                "tests/test_fake.py": "import torch\ntorch.utils.rename_privateuse1_backend('fake')\n",
            },
            "zed",
            "pu1",
        ),
        ({"a.cpp": "#define START(n) int r = (c10::register_privateuse1_backend(#n), 0);\nSTART(zed)\n"}, "zed", "pu1"),
        (
            {
                "guard.cpp": "struct PrivateUse {};\nC10_REGISTER_GUARD_IMPL(HPU, Guard);\n",
                "toy/__init__.py": "import torch\ntorch._register_device_module('hpu', object())\n",
            },
            "hpu",
            "in-tree-key",
        ),
        ({"key.h": "#define OUR_KEY IPU\n", "a.cpp": "C10_REGISTER_GUARD_IMPL(OUR_KEY, G);\n"}, "ipu", "in-tree-key"),
        (FORK, "zpu", "fork"),
        (FORK | RENAME, "toy", "hybrid"),
        (FORK_ON_ITS_PARENTS_KEYS, "cuda", "fork"),
        (RENAME | {"sdk/DeviceType.h": "enum class DeviceType {\n  Card = 0,\n};\n"}, "toy", "pu1"),
        ({"a.py": "import torch\nlib = torch.library.Library('aten', 'IMPL', 'MTIA')\n"}, "mtia", "in-tree-key"),
        (COMPILED | RENAME | {"include/guard.h": "C10_REGISTER_GUARD_IMPL(PrivateUse1, G);\n"}, "toy", "private"),
        (COMPILED | {"torch_toy/__init__.py": "import torch\nfirst = torch.device('toy:0')\n"}, "toy", "private"),
        (COMPILED | RENAME | {"guard.cpp": "C10_REGISTER_GUARD_IMPL(PrivateUse1, G);\n"}, "toy", "pu1"),
        ({"sdk/core.so": b"\0", "sdk/__init__.py": "import torch\n"}, "backend", "private"),
    ],
)
def test_name_and_path(metadata, files, backend, path):
    found = metadata(files)
    assert (found["backend"], found["path"]) == (backend, path)


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "# torch.utils.rename_privateuse1_backend('x')\n", "docs/a.py": RENAME["torch_toy/__init__.py"]},
        {"a.cpp": "#define UNUSED C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);\n"},
    ],
)
def test_a_folder_with_no_backend_is_an_error(ice, tmp_path, files):
    result = ice(write(tmp_path / "backend", files))
    assert result.status == 2
    assert "Looked for" in result.err
    assert "--set path=" in result.err
    assert ice("backend", "--set", "path=pu1").status == 0


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "2.16"),
        ({"requirements.txt": "# torch==2.1\ntorchvision==0.2\ntorch>=2.4\n"}, "2.4"),
        (
            {"requirements.txt": "torch>=2.4\n", "pyproject.toml": '[project]\ndependencies = ["torch==2.6.0"]\n'},
            "2.6.0",
        ),
        ({"requirements.txt": "torch==2.9.0.dev1+cpu ; os_name == 'posix'\n"}, "2.9.0.dev1+cpu"),
        ({"setup.py": "setup(version='2.2.0', install_requires=['torch~=2.7.1'])\n"}, "2.7.1"),
        ({"setup.py": "setup(version='2.2.0')\n"}, "2.16"),
        ({"dev-requirements.txt": "torch==2.9 ; os_name == 'nt'\ntorch==2.7 ; os_name != 'nt'\n"}, "2.7"),
        ({"requirements.txt": "torch>=2.9\ntorch==2.2; python_version < '3.8'\n"}, "2.9"),
        ({"requirements.txt": "torch>=2.9\n", "docs-requirements.txt": "torch==2.2\n"}, "2.9"),
        ({"requirements.txt": "torch>=2.9\n", "models/big/requirements.txt": "torch==2.2\n"}, "2.9"),
        ({"requirements.txt": "torch<2.7\n"}, "2.6"),
        ({"PKG-INFO": "Requires-Dist: torch==2.2; extra == 'old'\nRequires-Dist: torch>=2.5\n"}, "2.5"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\ntorch = "^2.5.1"\n'}, "2.5.1"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\ntorch = {version = "2.6.0", source = "cpu"}\n'}, "2.6.0"),
        (
            {"setup.py": "OLD = ['torch==2.2']\nsetup(extras_require={'a': OLD}, install_requires=['torch>=2.5'])"},
            "2.5",
        ),
        ({"setup.py": "setup(description='Faster than torch==2.2', install_requires=['torch>=2.5'])"}, "2.5"),
        ({"setup.py": "PIN = '2.6.0'\nsetup(install_requires=[f'torch=={PIN}'])"}, "2.6.0"),
        ({"setup.cfg": "[options]\ninstall_requires =\n  torch>=2.5\n[options.extras_require]\na = torch==2.2"}, "2.5"),
        ({"setup.py": "LEAST_SUPPORTED_TORCH = (2, 7)\ncheck(torch.__version__, LEAST_SUPPORTED_TORCH)\n"}, "2.7"),
        ({"build.sh": "PYTORCH_TAG=v2.7.1\n"}, "2.7.1"),
        ({"build/profiles.json": '{"torch_versions": {"old": "2.3.0", "current": "2.5.1"}}'}, "2.5.1"),
    ],
)
def test_the_pytorch_version(metadata, files, expected):
    assert metadata(RENAME | files)["pytorch_version"] == expected


def test_a_given_version_wins_and_makes_newer_rows_inapplicable(ice):
    (report,) = ice(EXAMPLES / "backend", "--pytorch-version", "2.4.0", "-f", "json").reports
    rows = {row["id"]: row for section in report["sections"] for row in section["rules"]}
    assert report["metadata"]["pytorch_version"] == "2.4.0"
    assert (rows["2.4"]["status"], rows["2.9"]["points"] is None) == ("N/A", False)
    assert "2.7" in rows["2.4"]["reason"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([EXAMPLES / "backend", "--pytorch-version", "2.40"], "Known: 2.0, 2.1"),
        (["asend npu"], "Did you mean `ascend npu`"),
        (["ascend npu", "--offline"], "--offline forbids cloning"),
        (["file:///no/such/repository"], "git says"),
        (["file:///tmp/x@--upload-pack=y"], "plain ref"),
        ([], "name a backend"),
    ],
)
def test_bad_input(ice, arguments, words):
    result = ice(*arguments)
    assert result.status == 2
    assert words in result.err


def test_a_git_url_is_cloned_and_then_works_offline(ice, tmp_path):
    head = commit_all(write(tmp_path / "remote", RENAME))
    url = (tmp_path / "remote").as_uri()
    assert ice(url, "-f", "json").reports[0]["metadata"]["commit"] == head
    shutil.rmtree(tmp_path / "remote")
    assert ice(url, "-f", "json", "--offline").reports[0]["target"] == url


def test_a_name_finds_an_installed_package_before_a_checkout(ice, tmp_path, monkeypatch):
    write(tmp_path / "torch_npu", RENAME)
    assert ice("Ascend NPU", "-f", "json").reports[0]["target"] == "torch_npu"
    info = {
        "METADATA": "Name: torch_npu\nVersion: 9.1\n",
        "RECORD": "torch_toy/__init__.py,,\ntorch_npu-9.1.dist-info/METADATA,,\n",
    }
    site = write(tmp_path / "site", RENAME | {f"torch_npu-9.1.dist-info/{name}": text for name, text in info.items()})
    write(site, {"another/__init__.py": "import torch\ntorch.utils.rename_privateuse1_backend('another')\n"})
    monkeypatch.syspath_prepend(site)
    found = ice("ascend", "-f", "json").reports[0]["metadata"]
    assert (found["backend"], found["backend_version"]) == ("toy", "9.1")


def wheel(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_wheel_and_an_sdist(ice, tmp_path):
    with tarfile.open(tmp_path / "toy.tar.gz", "w:gz") as archive:
        for name, text in RENAME.items():
            entry = tarfile.TarInfo(f"toy-1/{name}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    for name in ("toy.tar.gz", wheel(tmp_path / "toy.whl", RENAME)):
        row = ice(name, "-f", "json").reports[0]["sections"][0]["rules"][0]
        assert (row["points"], row["findings"][0]["path"]) == (2, "torch_toy/__init__.py")


def test_archives_are_read_within_limits(ice, tmp_path, monkeypatch):
    assert "leaves its folder" in ice(wheel(tmp_path / "up.whl", {"../up.py": ""})).err
    assert "cannot unpack" in ice(write(tmp_path, {"bad.whl": "text"}) / "bad.whl").err
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    assert "more than the limit" in ice(wheel(tmp_path / "big.whl", {"a.py": " " * 2000})).err


def test_the_report_file_is_complete(ice, tmp_path):
    result = ice(EXAMPLES / "backend")
    page = (tmp_path / "torch-ice-report/torch_readiness_report_pebble.md").read_text("utf-8")
    assert result.err.startswith("Estimate:")
    assert "torch_readiness_report_pebble.md" in result.out
    assert len(re.findall(r"(?m)^\| \d+\.[\w.-]+ \| .* \| [123] \| (?:[012]|N/A) \| .+ \|$", page)) == 225
    assert not re.search(r"\bNone\b|\bunknown\b|[{}]", page)


def test_a_private_backend_gets_research_with_sources_and_questions(ice, tmp_path):
    write(tmp_path, {"saved/guide.md": "Models are compiled ahead of time into a package.\n"})
    write(
        tmp_path / "sdk",
        {"zed/core.so": b"\0", "zed/api.py": "import torch\ndef load_package(): ...\ndef empty_cache(): ...\n"},
    )
    assert ice("sdk", "--set", "docs=saved", "-f", "json").reports[0]["score"] is None
    page = (tmp_path / "torch-ice-report/torch_readiness_research_sdk.md").read_text("utf-8")
    statements, questions = page.split("## Questions for the vendor")
    assert "(guide.md:1)" in statements
    assert "`empty_cache` (zed/api.py:3)" in statements
    assert "load_package" not in statements
    assert "Training" in questions
    assert "Execution model" not in questions
