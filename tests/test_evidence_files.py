"""Which of a backend's files are evidence: those that it owns and builds."""

import pytest
from conftest import write

pytestmark = pytest.mark.slow

RENAME = 'import torch\ntorch.utils.rename_privateuse1_backend("toy")\n'
FALLBACK = """\
void to_host(const c10::OperatorHandle& op, c10::Stack* stack) { at::native::cpu_fallback(op, stack); }
TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&to_host>()); }
"""
GUARD = "struct Guard : c10::impl::DeviceGuardImplInterface {};\nC10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);\n"
CORE = "add_library(toy csrc/core/module.cpp)\n"
EVERYTHING = "file(GLOB_RECURSE ALL csrc/*.cpp)\n"


@pytest.fixture
def row(cli, tmp_path):
    def of(row_id, files):
        arguments = ["--pack", "pytorch-ice", "--select", row_id, "--no-report", "-f", "json"]
        report = cli(write(tmp_path / "backend", files), *arguments).reports[0]
        return next(rule for section in report["sections"] for rule in section["rules"] if rule["id"] == row_id)

    return of


def with_attic(build):
    return {"torch_toy/__init__.py": RENAME, "csrc/core/module.cpp": "", "csrc/attic/host.cpp": FALLBACK, **build}


@pytest.mark.parametrize(
    "build",
    [
        {"CMakeLists.txt": CORE + "# add_library(old csrc/attic/host.cpp)\n"},
        {"CMakeLists.txt": "\ufeff" + CORE.replace("\n", "\r\n")},
        {"CMakeLists.txt": "add_subdirectory(csrc/core)", "csrc/core/CMakeLists.txt": "file(GLOB_RECURSE S *.cpp)"},
        {"CMakeLists.txt": "aux_source_directory(csrc/core S)"},
        {"CMakeLists.txt": EVERYTHING + 'list(FILTER ALL EXCLUDE REGEX ".*/attic/.*")'},
        {"CMakeLists.txt": EVERYTHING + "list(REMOVE_ITEM ALL ${CMAKE_CURRENT_SOURCE_DIR}/csrc/attic/host.cpp)"},
        {"CMakeLists.txt": CORE, "tests/CMakeLists.txt": "add_executable(t ${name}.cpp)"},
        {"setup.py": 'setup(ext_modules=[CppExtension("toy", glob("csrc/core/*.cpp"))])'},
        {"BUILD": 'cc_library(srcs = glob(["csrc/core/**/*.cpp"]))'},
        {"meson.build": "library('toy', 'csrc/core/module.cpp')"},
        {"Makefile": "SOURCES = $(wildcard csrc/core/*.cpp)\nOBJECTS = $(SOURCES:.cpp=.o)\n%.o: %.cpp\n"},
    ],
)
def test_a_file_that_the_build_leaves_out_earns_nothing(row, build):
    assert row("8.4.3", with_attic(build))["points"] == 0


@pytest.mark.parametrize(
    "build",
    [
        {},
        {"CMakeLists.txt": "project(toy)"},
        {"CMakeLists.txt": EVERYTHING},
        {"CMakeLists.txt": CORE + "if(OLD)\n  target_sources(toy PRIVATE csrc/attic/host.cpp)\nendif()"},
        {"CMakeLists.txt": CORE + "file(GLOB MORE csrc/${PART}/*.cpp)"},
        {"CMakeLists.txt": CORE + "file(GLOB MORE ${PATTERNS})"},
        {"CMakeLists.txt": CORE + "add_everything_in(csrc/attic)"},
        {"CMakeLists.txt": EVERYTHING + 'if(NEW)\nlist(FILTER ALL EXCLUDE REGEX "attic")\nendif()'},
        {"CMakeLists.txt": EVERYTHING + 'add_library(a ${ALL})\nlist(FILTER ALL EXCLUDE REGEX "attic")'},
        {"CMakeLists.txt": CORE, "csrc/core/module.cpp": '#include "../attic/host.cpp"\n'},
        {"CMakeLists.txt": CORE, "sources.txt": "csrc/attic/host.cpp\n"},
        {"CMakeLists.txt": CORE, "tools/generate.py": 'import os\nos.listdir("csrc/attic")\n'},
        {"CMakeLists.txt": CORE, "setup.py": 'CppExtension("toy", [f"csrc/attic/{name}.cpp" for name in PARTS])'},
        {"Makefile": "toy.so: module.o host.o\n"},
    ],
)
def test_any_doubt_keeps_a_file(row, build):
    assert row("8.4.3", with_attic(build))["points"] == 2


def test_the_note_names_the_file_that_is_left_out(row):
    found = row("8.4.3", with_attic({"CMakeLists.txt": CORE}))
    assert "csrc/attic/host.cpp, which the build leaves out" in found["note"]


@pytest.mark.parametrize("path", ["csrc/vendor/acme/host.cpp", "csrc/external/host.cpp", "csrc/host.ipp", "a/host.inc"])
def test_the_products_own_code_counts(row, path):
    assert row("8.4.3", {"torch_toy/__init__.py": RENAME, path: FALLBACK})["points"] == 2


@pytest.mark.parametrize("folder", ["csrc/vendor/other", "external/other"])
def test_a_folder_with_a_licence_is_someone_elses(row, folder):
    found = row("8.4.3", {"torch_toy/__init__.py": RENAME, f"{folder}/host.cpp": FALLBACK, f"{folder}/LICENSE": "MIT"})
    assert (found["points"], found["verified"]) == (0, True)


@pytest.mark.parametrize("path", ["vendor/host.cpp", "external/host.cpp", "csrc/testing/host.cpp"])
def test_a_zero_that_a_misfiled_folder_could_raise_is_unverified(row, path):
    found = row("8.4.3", {"torch_toy/__init__.py": RENAME, path: FALLBACK})
    assert (found["points"], found["verified"]) == (0, False)
    assert path in found["note"]


@pytest.mark.parametrize(
    "files",
    [
        {"test_chip/__init__.py": RENAME, "test_chip/csrc/host.cpp": FALLBACK},
        {"examples/toy/setup.py": "", "examples/toy/toy/__init__.py": RENAME, "examples/toy/csrc/host.cpp": FALLBACK},
    ],
)
def test_roles_count_from_the_backends_own_folder(row, files):
    assert row("8.4.3", files)["points"] == 2


def test_a_backend_faked_by_tests_is_not_the_product(row):
    files = {"csrc/guard.cpp": GUARD, "test_chip/__init__.py": RENAME, "test_chip/host.cpp": FALLBACK}
    assert row("8.4.3", files)["points"] == 0


def test_a_typing_stub_earns_nothing(row):
    stub = (
        "from torch.distributed import ProcessGroup\nclass Group(ProcessGroup):\n    def allreduce(self, t, o): ...\n"
    )
    assert row("14.1", {"torch_toy/__init__.py": RENAME, "torch_toy/group.pyi": stub})["points"] == 0


def test_a_function_that_a_stub_declares_is_unverified(row):
    start = RENAME + 'from . import device\ntorch._register_device_module("toy", device)\n'
    files = {
        "torch_toy/__init__.py": start,
        "torch_toy/device.py": "",
        "torch_toy/device.pyi": "def is_available(): ...",
    }
    found = row("9.1", files)
    assert (found["points"], found["verified"]) == (0, False)
    assert "torch_toy/device.pyi" in found["note"]
