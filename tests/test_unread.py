"""What was not read, or not parsed, casts doubt on the facts that depend on it, and on no others."""

import json
import shutil

import pytest
from conftest import EXAMPLES, rule_of, write

import rulecheck
from rulecheck.dsl import limits

CODE = "define: {code: codebase(target.files())}\n"
NOISE = "void noise() {\n  int a = 1 @@ 2;\n}\n"
BROKEN_HEAD = "struct Guard ALIGNED(8) : Base {\n  int get() { return state(); }\n};\n"


@pytest.fixture
def status(review):
    def of(where, files):
        result = review(json.dumps({"id": "r", "where": where, "evidence": "found"}), files, CODE)
        return f"{result.status}: {result.reason}" if result.reason else result.status

    return of


@pytest.fixture
def closed_folder(tmp_path):
    write(tmp_path, {"elsewhere/a.py": "", "target/lib/a.py": ""})
    (tmp_path / "target/lib/closed").symlink_to(tmp_path / "elsewhere")


@pytest.mark.usefixtures("closed_folder")
@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ('target.files("b.py")', "UNKNOWN"),
        ('target.files("lib/**/b.py")', "UNKNOWN"),
        ('target.files_under("lib", "b.py")', "UNKNOWN"),
        ('python_calls(code, "eval")', "UNKNOWN"),
        ('target.files("a.py")', "FAIL"),
        ('target.files("docs/*.py")', "PASS"),
    ],
)
def test_a_folder_that_was_not_entered(status, where, expected):
    assert status(where, {}).startswith(expected)


@pytest.mark.usefixtures("closed_folder")
def test_a_query_doubts_a_folder_that_was_not_entered(review):
    assert "lib/closed could not be read" in review("id: r\nquery: (call) @call\nevidence: x\n", {}).reason


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ('python_calls(code, "eval")', "UNKNOWN"),
        ('any(true for call in each_python_call(code, "eval"))', "UNKNOWN"),
        ('entry_points(target.files(), "eval")', "UNKNOWN"),
        ('python_calls(code, "open")', "FAIL"),
        ('python_calls(code, "exec")', "PASS"),
        ('cpp_calls(code, "eval")', "PASS"),
    ],
)
def test_a_file_with_a_syntax_error_matters_if_it_holds_the_name(status, where, expected):
    assert status(where, {"a.py": "eval(open(:", "b.py": "open(x)"}).startswith(expected)


@pytest.mark.parametrize(
    ("where", "source", "expected"),
    [
        ('cpp_subclasses(code, "Base")', NOISE + BROKEN_HEAD, "UNKNOWN: a.cpp:4 could not be parsed"),
        ('cpp_classes(code, "Guard")', BROKEN_HEAD, "UNKNOWN: a.cpp:1"),
        ('cpp_subclasses(code, "Other")', NOISE + BROKEN_HEAD, "PASS"),
        ('len(cpp_subclasses(code, "Base")) != 1', NOISE + "struct Guard : Base {};", "PASS"),
        ('cpp_functions(code, "get")[0].body == "empty"', "void get() {\n @@ \n}", "UNKNOWN: a.cpp:2"),
        ('cpp_functions(code, "get")[0].body != "real"', "void get() {\n work();\n a @@ b;\n}", "PASS"),
        (
            'cpp_classes(code, "A")[0].method("get") == none',
            "struct A {\n ) ) get(int @) @ = {}\n};",
            "UNKNOWN: a.cpp:2",
        ),
        ('cpp_classes(code, "A")[0].method("set") != none', "struct A {\n ) ) get(int @) @ = {}\n};", "PASS"),
    ],
)
def test_damaged_cpp_matters_if_it_could_hold_the_definition(status, where, source, expected):
    assert status(where, {"a.cpp": source}).startswith(expected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('((call_expression function: (_) @f) (#eq? @f "system"))', "UNKNOWN"),
        ('((call_expression function: (_) @f) (#match? @f "^sys.*m$"))', "UNKNOWN"),
        ('((call_expression function: (_) @f) (#any-of? @f "popen" "fork"))', "PASS"),
        ("(goto_statement) @jump", "PASS"),
        ("(comment) @comment", "PASS"),
    ],
)
def test_damaged_cpp_matters_if_it_could_hold_a_match(review, query, expected):
    rule = json.dumps({"id": "r", "language": "cpp", "query": query, "evidence": "found"})
    assert review(rule, {"a.cpp": "void f() {\n  system(x @@ ] [;\n}\n"}).status == expected


def test_a_long_chain_of_macros_is_followed(status):
    chain = "".join(f"#define M{n + 1}() M{n}()\n" for n in range(9))
    source = "#define M0() REGISTER(x)\n" + chain
    assert status('cpp_calls(code, "REGISTER")', {"a.cpp": source}) == "PASS"
    assert status('cpp_calls(code, "REGISTER")', {"a.cpp": source + "M9();\n"}) == "FAIL"


def test_an_include_that_may_be_either_of_two_files(status):
    files = {"a.cpp": 'void f() {\n#include "ops.inc"\n}', "x/ops.inc": "impl(1);", "y/ops.inc": "other(2);"}
    assert "any of 2 files" in status('cpp_functions(code, "f")[0].calls("impl")', files)


def test_overloads_that_differ_leave_a_forwarding_body_unknown(status):
    source = "void g(int a) {}\nvoid g(long a) { work(a); done(); }\nvoid f() { g(1); }"
    assert "any of 2 functions" in status('cpp_functions(code, "f")[0].body == "empty"', {"a.cpp": source})


def test_inline_code_that_is_wrapped_or_padded_is_found(evaluate):
    found = evaluate('[brief(each) for each in headings(target.file("a.md"))[0].code]', {"a.md": "# A\n`a\nb` ` c `"})
    assert found == "a b, c"


def test_rows_keep_their_points_and_only_those_in_doubt_are_unverified(tmp_path):
    pack = rulecheck.load_pack("pytorch-ice")
    backend = shutil.copytree(EXAMPLES / "backend", tmp_path / "backend")
    before = {row.id: row for row in rulecheck.check(pack, backend)[0].rules}
    write(
        backend, {"csrc/noise.cpp": NOISE, "csrc/random.cpp": "struct Random ALIGNED(8) : c10::GeneratorImpl {\n};\n"}
    )
    after = list(rulecheck.check(pack, backend)[0].rules)
    assert [row.points for row in after] == [row.points for row in before.values()]
    doubted = [row for row in after if row.verified != before[row.id].verified]
    assert {row.id.partition(".")[0] for row in doubted} == {"7"}
    assert all("csrc/random.cpp:1 could not be parsed" in row.note for row in doubted)


def test_a_known_overflow_fails_though_other_launches_are_unread(spyre, kernel):
    wrapper = kernel / "wrapper.py"
    wrapper.write_text(wrapper.read_text().replace("BLOCK=1024", "BLOCK=65536"))
    write(kernel, {"meta.py": "def broken(:\n"})
    (report,) = rulecheck.check(spyre, kernel)
    result = rule_of(report, "tile-fits-scratchpad")
    assert result.status == "FAIL" and result.findings[0].message.startswith("36 MiB are alive")
    assert next(each for each in report.sections if each.id == "scratchpad").metrics["peak_bytes"] == 48 << 20
    assert report.metadata["launches"] == ["rms_norm_spyre: wrapper.py:9"]


@pytest.mark.parametrize("output", ["text", "markdown", "html", "sarif", "json"])
def test_a_metric_that_fails_costs_only_a_notice(cli, tmp_path, monkeypatch, output):
    monkeypatch.delenv("RULECHECK_DEBUG", raising=False)
    monkeypatch.setattr(limits, "EXPRESSION_STEPS", 100)
    manifest = """
        format: 1
        name: demo
        version: 1
        sections: [{id: rules, metrics: {charts: "[n for n in range(999)]"}}]
        metadata: {ratio: 1 / 0}
    """
    write(tmp_path, {"pack/pack.yaml": manifest, "pack/rules/r.yaml": "{id: r, where: true, evidence: a defect}"})
    done = cli("--pack", "./pack", write(tmp_path / "target", {"a.py": ""}), "--format", output)
    said = " ".join(done.out.split())
    assert done.status == 1 and "a defect" in said
    assert "limit of 100 expression steps" in said and "division by zero" in said
