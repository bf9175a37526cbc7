"""Files give the same result however they were saved, named or linked."""

import codecs
import os
import shutil
import subprocess
import sys

import pytest
from conftest import EXAMPLES, Result, write

from rulecheck.source.walking import walk

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no-last-newline": lambda text: text.rstrip().encode(),
}
each_form = pytest.mark.parametrize("save", FORMS.values(), ids=FORMS)
RULE = 'id: no-eval\nseverity: FAIL\nquery: |\n  ((identifier) @name (#eq? @name "eval"))\nevidence: déjà vu\n'
TOML_RULE = """id = "no-eval"
severity = "Fail"
query = '((identifier) @name (#eq? @name "eval"))'
evidence = "déjà vu"
"""
SPYRE = ("--pack", "spyre", "--no-report", "--format", "json")


def rules_in(report):
    return [rule for section in report["sections"] for rule in section["rules"]]


def summary(result):
    rules = [rule for report in result.reports for rule in rules_in(report)]
    return result.status, [(r["id"], r["status"], [(f["line"], f["message"]) for f in r["findings"]]) for r in rules]


@pytest.fixture
def faulty(tmp_path):
    return shutil.copytree(EXAMPLES / "kernels/swiglu", tmp_path / "kernels/swiglu")


@pytest.mark.parametrize("save", [*FORMS.values(), lambda text: text.replace("    ", "\t").encode()])
def test_kernels_and_notes(cli, faulty, save):
    plain = summary(cli(faulty, *SPYRE))
    for path in faulty.glob("*.*"):
        path.write_bytes(save(path.read_text("utf-8")))
    assert plain[0] == 1
    assert summary(cli(faulty, *SPYRE)) == plain


def test_a_notes_heading_in_another_case(cli, kernel):
    notes = kernel / "conversion-notes.md"
    plain = summary(cli(kernel, *SPYRE))
    notes.write_text(notes.read_text().replace("Spyre-aware conversion", "SPYRE-AWARE Conversion"))
    assert summary(cli(kernel, *SPYRE)) == plain


@each_form
@pytest.mark.parametrize(("name", "text"), [("rule.yaml", RULE), ("rule.toml", TOML_RULE)], ids=["yaml", "toml"])
def test_rules(make_pack, cli, tmp_path, save, name, text):
    make_pack(save(text), name=name)
    write(tmp_path, {"a.py": "eval(x)\n"})
    assert summary(cli("a.py", "-p", "./pack", "-f", "json")) == (1, [("no-eval", "FAIL", [(1, "déjà vu")])])


@each_form
def test_configuration_and_baseline(cli, faulty, tmp_path, save):
    configuration = '# é\nfail_on = "WARN"\n[[packs]]\npack = "spyre"\nrules = { layout-markers = "Off" }\n'
    write(tmp_path, {"rulecheck.toml": save(configuration)})
    assert cli("--no-report").status == 1
    cli("--no-report", "--write-baseline", "known.json")
    write(tmp_path, {"known.json": save((tmp_path / "known.json").read_text("utf-8"))})
    assert cli("--no-report", "--baseline", "known.json").status == 0


@each_form
def test_answers_and_test_results(cli, tmp_path, save):
    results = '<?xml version="1.0" encoding="utf-8"?>\n<testsuite>\n<testcase name="test_a"/>\n</testsuite>\n'
    write(tmp_path, {"answers.yaml": save("5.9:\n  points: 2\n  note: café\n"), "results.xml": save(results)})
    options = ("--answers", "answers.yaml", "--set", "test_results=results.xml", "--select", "5.9")
    result = cli(EXAMPLES / "backend", "-p", "pytorch-ice", "--no-report", "-f", "json", *options)
    assert result.status == 0, result.err
    row = next(rule for rule in rules_in(result.reports[0]) if rule["id"] == "5.9")
    assert row["points"] == 2 and "café" in row["note"]


@pytest.mark.parametrize(("coding", "word"), [("utf-8", "語é"), ("latin-1", "çé"), ("koi8-r", "да")])
def test_columns_count_characters(review, coding, word):
    (finding,) = review(RULE, f'# coding: {coding}\nx = "{word}"; eval(x)\n'.encode(coding)).findings
    assert (finding.line, finding.column, finding.excerpt) == (2, 11, f'x = "{word}"; eval(x)')


@pytest.mark.parametrize(
    ("raw", "cause"),
    [(b"# coding: utf-8\n'\xe9'", "not valid in it"), (b"# coding: klingon\n'\xe9'", "klingon"), (b"x = 1\0", "NUL")],
)
def test_an_unclear_encoding_is_named(review, raw, cause):
    result = review(RULE, raw)
    assert result.status == "UNKNOWN" and cause in result.reason


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_in_a_c_locale(cli, faulty, tmp_path):
    plain = summary(cli(faulty, *SPYRE))
    faulty.rename(faulty.with_name(os.fsdecode(b"my k\xc3\xa9rnel \xff")))
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "rulecheck", "kernels", "-p", "spyre", "-f", "json", "--write-baseline", "b.json"]
    for expected in (0, 1):
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        result = Result(done.returncode, done.stdout, done.stderr)
        assert summary(result) == (expected, plain[1]), done.stderr
        assert result.reports[0]["name"] == "my kérnel \ufffd"
        command = command[:-2]


def test_links_lose_no_target(cli, kernel, tmp_path):
    (tmp_path / ".git").mkdir()
    store = shutil.copytree(kernel, tmp_path / "store")
    (kernel / "spyre.py").unlink()
    (kernel / "spyre.py").symlink_to(store / "spyre.py")
    links = {"linked": store, "up": "..", "here": ".", "itself": "itself", "dangling": "gone", "bad/spyre.py": "gone"}
    (kernel.parent / "bad").mkdir()
    for name, destination in links.items():
        (kernel.parent / name).symlink_to(destination)
    reports = cli("kernels", *SPYRE).reports
    assert {each["name"]: each["outcome"] for each in reports} == {
        "bad": "undecided",
        "linked": "pass",
        "rms_norm": "pass",
    }
    assert "broken symbolic link" in reports[0]["problems"][0]["message"]


@pytest.fixture
def locked(monkeypatch):
    """No folder named `locked` can be listed. Permissions would not stop root."""
    scandir = os.scandir

    def refusing(path):
        if str(path).rstrip("/").endswith("/locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)


@pytest.mark.parametrize("form", ["text", "json", "markdown", "sarif", "junit", "github", "html"])
def test_an_unreadable_folder_is_reported_beside_the_others(cli, faulty, locked, form):
    (faulty.parent / "locked").mkdir()
    result = cli("kernels", "-p", "spyre", "-f", form)
    assert result.status == 2
    assert all(words in result.out for words in ("kernels/locked", "Permission denied", "swiglu")), result


def test_nothing_passes_on_an_unreadable_folder(review, locked):
    result = review(RULE, {"a.py": "x = 1", "locked/b.py": "eval(x)"})
    assert result.status == "UNKNOWN" and "Permission denied" in result.reason


def test_gitignore_counts_only_below_the_target(tmp_path):
    files = dict.fromkeys(["a.py", "build/b.py", "sub/c.py", "sub/keep.py"], "")
    write(tmp_path, {".gitignore": "*\n"})
    write(tmp_path / "t", files | {".gitignore": b"\xef\xbb\xbfbuild/\r\n", "sub/.gitignore": "*.py\n!keep.py\n"})
    assert [path for path in walk(tmp_path / "t").files if path.endswith(".py")] == ["a.py", "sub/keep.py"]
