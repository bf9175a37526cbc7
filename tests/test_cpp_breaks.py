"""Preprocessor conditions, and the C++ names that pytorch-compat finds to be gone or deprecated."""

import re

import pytest
from conftest import write

import rulecheck
from rulecheck.facts.cpp.conditions import Open, evaluated


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("1 + 2 * 3 == 7 && !(0x10 < 010UL)", 1),
        ("(2ULL << 56) > 1 ? 0 : 1", 0),
        ("0 && A", 0),
        ("A || 1", 1),
        ("A > 1 && (B || 0) && (C || 1)", Open(frozenset("AB"))),
        ("2.13.0 >= 20100", 1),
        ("20200 > 2.1.0", 1),
        ("2.1.0 == 2001000", 1),
        ("2.4.0 < 205", 1),
        ("2.13.0 > 2100", 1),
        ("2.5.0 > 2100", Open(frozenset())),
        ("1 / 0", Open(frozenset())),
        ("(A", Open(frozenset("A"))),
        ("", Open(frozenset())),
    ],
)
def test_a_condition_has_three_values(condition, expected):
    assert evaluated(condition) == expected


@pytest.fixture(scope="module")
def pack():
    return rulecheck.load_pack("pytorch-compat")


def named(pack, folder, rule, files, release="2.13"):
    files = {"base.cpp": "#include <ATen/ATen.h>\n"} | files
    (report,) = rulecheck.check(pack, write(folder, files), parameters={"pytorch_version": release})
    result = next(each for each in report.rules if each.id == rule)
    assert result.status != "ERROR", result.reason
    return [re.search("`(.*?)`", finding.message)[1] for finding in result.findings]


GONE = "void f() { THPUtils_assert(true); }\n"
POLYFILL = "#ifndef THPUtils_assert\n#define THPUtils_assert(x) x\n#endif\n"
MISSING_NAMES = {
    "a macro": ({"a.cpp": GONE}, ["THPUtils_assert"]),
    "inside a macro": ({"a.cpp": "#define CHECK(x) THPUtils_assert(x)\nvoid f() { CHECK(1); }"}, ["THPUtils_assert"]),
    "inside an unused macro": ({"a.cpp": "#define CHECK(x) THPUtils_assert(x)\n"}, []),
    "a comment and a string": ({"a.cpp": '// THPUtils_assert\nauto name = "THPUtils_assert";'}, []),
    "tested first": ({"a.cpp": f"#ifdef THPUtils_assert\n{GONE}#endif\n"}, []),
    "defined by the backend": ({"a.cpp": GONE, "compat.h": POLYFILL}, []),
    "defined by vendored code": ({"a.cpp": GONE, "third_party/kit/compat.h": POLYFILL}, []),
    "patched in": ({"a.cpp": GONE, "a.patch": "+#define THPUtils_assert(x) x\n"}, []),
    "a variable": ({"a.cpp": "void f() { auto register_backend = g(); register_backend(); }"}, []),
}


@pytest.mark.parametrize("case", MISSING_NAMES)
def test_a_missing_macro(pack, tmp_path, case):
    files, expected = MISSING_NAMES[case]
    assert named(pack, tmp_path, "missing-name", files) == expected


def test_a_registration_of_later_releases(pack, tmp_path):
    files = {"a.cpp": "REGISTER_HPU_HOOKS(Hooks);"}
    assert named(pack, tmp_path, "missing-name", files, "2.5") == ["REGISTER_HPU_HOOKS"]


@pytest.mark.parametrize(
    ("source", "release", "expected"),
    [
        ("REGISTER_GENERATOR_PRIVATEUSE1(make)", "2.13", ["REGISTER_GENERATOR_PRIVATEUSE1"]),
        ("REGISTER_GENERATOR_PRIVATEUSE1(make)", "2.4", []),
        ("bool on = at::autocast::is_enabled();", "2.13", ["at::autocast::is_enabled"]),
        ("bool on = is_enabled() || pool.is_enabled() || toy::is_enabled();", "2.13", []),
        ("#if TORCH_VERSION_MINOR < 4\nbool on = at::autocast::is_enabled();\n#endif", "2.13", []),
    ],
)
def test_a_deprecated_name(pack, tmp_path, source, release, expected):
    assert named(pack, tmp_path, "deprecated", {"a.cpp": source}, release) == expected


def header_findings(pack, folder, files):
    (report,) = rulecheck.check(pack, write(folder, files))
    return next(each for each in report.rules if each.id == "missing-header").findings


INCLUDE = "#include <ATen/TensorNames.h>"


def test_one_thing_is_one_finding_wherever_it_is(pack, tmp_path):
    (joined,) = header_findings(pack, tmp_path / "two", {"a.cpp": INCLUDE, "ops/b.cpp": f"int x;\n{INCLUDE}"})
    assert joined.path.endswith("a.cpp") and joined.message.endswith("Also at ops/b.cpp:2.")
    (moved,) = header_findings(pack, tmp_path / "one", {"c.cpp": INCLUDE})
    assert moved.fingerprint == joined.fingerprint


def test_a_waiver_covers_one_place(pack, tmp_path):
    files = {"a.cpp": f"{INCLUDE}  // rulecheck: ignore[missing-header] unused", "b.cpp": INCLUDE, "c.cpp": INCLUDE}
    waived, counted = header_findings(pack, tmp_path, files)
    assert (waived.waiver, counted.waiver) == ("unused", None)
    assert counted.path.endswith("b.cpp") and counted.message.endswith("Also at c.cpp:1.")


def test_a_waiver_of_one_include_leaves_the_next(pack, tmp_path):
    source = f"// rulecheck: ignore[missing-header] unused\n{INCLUDE}\n#include <c10/util/variant.h>\n"
    assert [each.waiver for each in header_findings(pack, tmp_path, {"a.cpp": source})] == ["unused", None]
