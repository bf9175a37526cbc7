"""A library's surface: reading it, storing it, and the facts that rules get from it."""

import lzma
import shutil

import pytest
from conftest import write

import rulecheck
from rulecheck.dsl.values import Unknown
from rulecheck.facts.surface.reading import Reading
from rulecheck.facts.surface.surface import Surface
from rulecheck.facts.surface.table import PARTS, StoredPart, path_of, write_part
from rulecheck.facts.surface.trees import Layout, open_tree

DESCRIBED = {
    "name": "Loom",
    "packages": ["loom"],
    "include_folder": "loom/include",
    "checkout_include_folders": ["src"],
    "header_folders": ["yarn"],
    "unread_headers": ["yarn/ops/"],
    "generated": ["yarn/ops/*"],
    "undeclared_names": ["loom.plain.*Knot"],
    "operator_files": ["loom/operators.yaml"],
    "version_files": ["loom/version.py"],
}
LAYOUT = Layout.of(DESCRIBED)
HEADER = """
    #define YARN_REGISTER(name) static int name = 0;
    #define YARN_OLD(name) [[deprecated("Use YARN_REGISTER")]] static int name = 0;
    namespace yarn {
    YARN_DEPRECATED_MESSAGE("Use " "`spin`") YARN_API void twist(int turns = {});
    YARN_API void spin(int turns);
    [[deprecated]] void spin();
    inline int count() { hidden(); return 1; }
    // void commented();
    }
    YARN_NAMESPACE_BEGIN(yarn, deep)
    struct Bobbin {};
    YARN_NAMESPACE_END(yarn, deep)
"""
FILES = {
    "loom/__init__.py": """
        import sys
        from . import plain as simple
        from .listed import *
        sys.modules.setdefault(f"{__name__}.made", object())
    """,
    "loom/version.py": "__version__ = '1.1.0'",
    "loom/plain.py": """
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from .listed import shown
        try:
            import fast
        except ImportError:
            slow = True
        first, *rest = 1, 2
        scratch = 1
        del scratch
        declared: int
        def start():
            global started
            local = started = 1
        @deprecated("Use `start`")
        def begin(): ...
        def commence():
            warnings.warn("`commence` is deprecated")
        def sometimes(old):
            if old:
                warnings.warn("`old` is deprecated")
    """,
    "loom/listed.py": "__all__ = ['shown']\nshown = unlisted = 1",
    "loom/lazy.py": "def __getattr__(name): ...",
    "loom/tricks.py": "for name in 'ab':\n    globals()[name] = 1",
    "loom/outside.py": "from os import *",
    "loom/broken.py": "def (",
    "loom/_C/__init__.pyi": "native: int",
    "loom/_C.cpython-311-x86_64-linux-gnu.so": "",
    "loom/operators.yaml": "- func: add.Tensor(Tensor a) -> ()\n  autogen: add.out\n- func: relu(Tensor a) -> ()",
    "loom/include/yarn/core.h": HEADER,
    "loom/include/yarn/old.h": '#pragma once\n#warning "old.h is deprecated"',
    "loom/include/yarn/ops/add.h": "void unread();",
}


def surface_at(path):
    reading = Reading(open_tree(path, LAYOUT), LAYOUT)
    return Surface(reading, LAYOUT, reading.version, None)


def existence(entry):
    return "unknown" if isinstance(entry.exists, Unknown) else entry.exists


@pytest.fixture(scope="module", params=["holder", "package", "wheel"])
def loom(request, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("site"), FILES)
    if request.param == "wheel":
        wheel = tmp_path_factory.mktemp("wheel") / "loom.whl"
        shutil.move(shutil.make_archive(wheel, "zip", folder), wheel)
        return surface_at(wheel)
    return surface_at(folder / "loom" if request.param == "package" else folder)


def test_python_names_are_there_absent_or_unknown(loom):
    expected = {
        True: "plain.fast plain.slow plain.rest plain.started simple.start shown _C.native plain.start.anything",
        False: "plain.scratch plain.local plain.shown plain.declared simple.nothing unlisted nothing.below",
        "unknown": "lazy.any tricks.a outside.path broken.any _C.other plain.BigKnot",
    }
    for verdict, names in expected.items():
        found = {name: existence(loom.python_name(f"loom.{name}")) for name in names.split()}
        assert found == dict.fromkeys(names.split(), verdict)
    assert loom.python_name("loom.nothing.below").name == "loom.nothing"
    assert loom.python_name("loom.unlisted").elsewhere == ["loom.listed.unlisted"]
    assert loom.python_name("os.path") is None


def test_a_module_is_a_file_unless_something_may_make_it(loom):
    found = [existence(loom.module(f"loom.{name}")) for name in ("plain", "lazy.below", "shown", "_C.inner", "made")]
    assert found == [True, False, False, "unknown", "unknown"]


def test_deprecations_keep_their_text(loom):
    python = [loom.python_name(f"loom.plain.{name}").deprecation for name in ("begin", "commence", "sometimes")]
    assert python == ["Use `start`", "`commence` is deprecated", None]
    cpp = [loom.cpp_name(name).deprecation for name in ("yarn::twist", "spin", "YARN_OLD", "YARN_REGISTER")]
    assert cpp == ["Use `spin`", None, "Use YARN_REGISTER", None]
    assert loom.header("yarn/old.h").deprecation == "old.h is deprecated"


def test_cpp_names_headers_and_operators(loom):
    names = "YARN_REGISTER yarn::count yarn::deep::Bobbin add hidden commented unread other::spin"
    assert [name for name in names.split() if loom.cpp_name(name).exists] == names.split()[:4]
    assert loom.header("yarn/ops/add.h").exists and loom.header("vector") is None
    assert not loom.header("yarn/moved/core.h").exists
    assert loom.header("yarn/moved/core.h").elsewhere == ["yarn/core.h"]
    operators = "add.Tensor add.out add.* relu relu.default add relu.out"
    assert [name for name in operators.split() if loom.operator(name).exists] == operators.split()[:5]
    assert loom.version == "1.1.0"


def test_a_checkout_may_lack_what_its_build_generates(tmp_path):
    checkout = surface_at(write(tmp_path, {"loom/__init__.py": "", "src/yarn/config.h.in": ""}))
    found = [existence(checkout.header(f"yarn/{name}")) for name in ("config.h", "ops/add.h", "gone.h")]
    assert found == [True, "unknown", False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_header_reads_the_same_however_it_was_saved(tmp_path, encoding):
    saved = HEADER.lstrip().replace("\n", "\r\n").encode(encoding)
    surface = surface_at(write(tmp_path, {**FILES, "loom/include/yarn/core.h": saved}))
    assert surface.cpp_name("YARN_REGISTER").exists and surface.cpp_name("twist").deprecation == "Use `spin`"


def test_a_path_without_the_library_says_what_was_looked_for(tmp_path):
    with pytest.raises(rulecheck.RulecheckError, match=r"holds no Loom. Looked for loom/__init__\.py"):
        surface_at(tmp_path)
    with pytest.raises(rulecheck.RulecheckError, match="as a wheel"):
        surface_at(write(tmp_path, {"loom.whl": "text"}) / "loom.whl")


def test_a_table_gives_back_each_release_and_tells_rules_its_history(tmp_path, make_pack):
    older = {**FILES, "loom/gone.py": "x = 1", "loom/include/yarn/gone.h": ""}
    releases = {"1.0": older, "1.1": FILES, "1.2": older}
    readings = {name: surface_at(write(tmp_path / name, files)).contents for name, files in releases.items()}
    (table := tmp_path / "pack/table").mkdir(parents=True)
    for part in PARTS:
        snapshots = {name: reading.snapshot(part) for name, reading in readings.items()}
        write_part(path_of(table, part), snapshots)
        assert {name: StoredPart(path_of(table, part)).snapshot(name) for name in releases} == snapshots
    rule = """
        id: gone
        each: entry in [loom.header("yarn/gone.h"), loom.module("loom.gone"), loom.header("yarn/core.h")]
        where: not entry.exists and stored_surface(tables.layout, "9.9") == none
        evidence: "{entry} is in {entry.releases}"
    """
    layout = DESCRIBED | {"table": "table"}
    pack = make_pack(rule, f"tables:\n  layout: {layout}\ndefine:\n  loom: stored_surface(tables.layout, '1.1.3+cpu')")
    findings = rulecheck.check(pack, tmp_path / "1.1")[0].sections[0].rules[0].findings
    assert sorted(each.message for each in findings) == ["loom.gone is in 1.0, 1.2", "yarn/gone.h is in 1.0, 1.2"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"text", "not a table of releases"),
        (lzma.compress(b'{"format": 1, "releases": []}')[:-9], "cut short"),
        (lzma.compress(b'{"format": 2}'), "has format 2"),
    ],
)
def test_a_damaged_table_is_named(tmp_path, content, says):
    with pytest.raises(rulecheck.RulecheckError, match=says):
        StoredPart(write(tmp_path, {"types.xz": content}) / "types.xz")
