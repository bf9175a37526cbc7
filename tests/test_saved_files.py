"""Files give the same result however they were saved, named or linked."""

import codecs
import itertools
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import EXAMPLES, Result, write
from hypothesis import given, settings
from hypothesis import strategies as st

from rulecheck.dsl.decoding import UnreadableError, decode
from rulecheck.dsl.errors import RulecheckError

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


@pytest.mark.parametrize("form", ["crlf", "cr", "bom", "no-last-newline", "tabs"])
@pytest.mark.slow
def test_kernels(cli, faulty, form):
    save = FORMS.get(form, lambda text: text.replace("    ", "\t").encode())
    plain = summary(cli(faulty, *SPYRE))
    for path in faulty.glob("*.py"):
        path.write_bytes(save(path.read_text("utf-8")))
    assert plain[0] == 1
    assert summary(cli(faulty, *SPYRE)) == plain


@each_form
def test_notes(cli, kernel, save):
    notes = kernel / "conversion-notes.md"
    notes.write_bytes(save(notes.read_text("utf-8") + "\nIt’s done.\n"))
    assert cli(kernel, *SPYRE).status == 0


@pytest.mark.parametrize("form", ["utf-16", "utf-16-be", "utf-16-unmarked", "windows-1252"])
def test_a_kernel_that_python_cannot_read_is_not_compliant(cli, kernel, form):
    source = kernel / "spyre.py"
    source.write_bytes(FORMS[form](source.read_text("utf-8") + "AUTHOR = 'André'\n"))
    with pytest.raises((SyntaxError, ValueError)):
        compile(source.read_bytes(), "spyre.py", "exec")
    result = cli(kernel, *SPYRE)
    (report,) = result.reports
    assert (result.status, report["outcome"]) == (2, "undecided")
    assert re.fullmatch("Python cannot read it: .*. Save it as UTF-8", report["problems"][0]["message"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_one_odd_character_keeps_its_meaning(encoding):
    starts = ["note: ", "#include <vector>\n// ", "# coding: latin-1\n# " * (encoding != "cp1252"), "x = 1\n" * 50_000]
    for start, word in itertools.product(starts, ["café", "it’s", "“x”", "5 µs", "€5", "a — b", "×"]):
        text = f"{start}{word} is fine\n"
        assert decode(text.encode(encoding), "file") == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])))
@settings(max_examples=200, deadline=None, derandomize=True, database=None)
def test_valid_utf8_is_never_misread(text):
    assert decode(f"note: {text}\n".encode(), "file") == f"note: {text}\n"


def test_bytes_that_windows_lacks_are_latin_1():
    assert decode(b"// caf\xe9 \x81\n", "file") == "// café \x81\n"


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"\x7fELF\x02\x01\x01" + bytes(range(256)), "not text"),
        (b"int a;\n" * 100 + b"\0", "NUL"),
        ("note: café".encode("utf-16")[:-1], "not valid in it"),
    ],
    ids=["program", "nul", "cut-short"],
)
def test_what_is_not_text_is_refused(raw, cause):
    with pytest.raises(UnreadableError, match=cause):
        decode(raw, "file")


def test_python_source_and_utf8_need_no_detector(make_pack, tmp_path):
    make_pack(RULE)
    write(tmp_path, {"a.py": "eval('é')\n", "rulecheck.toml": "# café\n"})
    script = "import sys; from rulecheck.cli.main import run; print(run(sys.argv[1:]), 'chardet' in sys.modules)"
    command = [sys.executable, "-c", script, "-p", "./pack", "a.py"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.split()[-2:] == [b"1", b"False"]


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


@pytest.mark.parametrize(("name", "text"), [("rule.yaml", RULE), ("rule.toml", TOML_RULE)], ids=["yaml", "toml"])
def test_what_pasting_left_is_named(make_pack, name, text):
    with pytest.raises(RulecheckError, match=r":2: .*no-break space"):
        make_pack(re.sub("(severity ?.) ", "\\1\xa0", text), name=name)
    with pytest.raises(RulecheckError, match=r":1: .*Markdown fence"):
        make_pack(f"```{name[5:]}\n{text}```\n", name=name)


@each_form
@pytest.mark.slow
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
    [
        (b"x = 1\n\n'\xe9'", "the byte 0xe9 on line 3 is not valid in utf-8"),
        (b"# caf\xe9\n", "not UTF-8, and not declared"),
        (b"# coding: klingon\nx = 1", "klingon"),
        (b"# coding: hex\nx = 1", "not a text encoding"),
        (b"\xef\xbb\xbf# coding: latin-1\nx = 1", "encoding problem"),
        (b"x = 1\0", "NUL"),
    ],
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
