import gzip
import itertools
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import EXAMPLES, MANIFEST, ROOT, commit_all, require_program, write

import rulecheck
from rulecheck.render import FORMATS, render, sarif
from rulecheck.render.escaping import printable

MARKUP = "</pre><script>document.title=1</script><img src=x> ]]> [a](b) {0} %0A \x1b[31m \u202e\n::error::forged"
ODD_NAME = "a b,c%<i>.py"


def calls_to(name):
    return json.dumps(
        {
            "id": f"no-{name}",
            "title": f"No `{name}`",
            "files": "**/*.py",
            "query": "(call) @call",
            "where": f"call.callee == '{name}'",
            "evidence": "{call.text} is called",
            "fix": "Remove it.",
        }
    )


@pytest.fixture
def mixed(cli, tmp_path):
    """Renders a run with one of everything: new, old, waived, undecided, crashed, turned off and unread."""
    files = {
        "pack/pack.yaml": MANIFEST,
        **{f"pack/rules/{name}.yaml": calls_to(name) for name in ("eval", "exec", "print")},
        "pack/rules/doubt.yaml": "{id: doubt, where: \"unknown('nobody knows')\", evidence: never}",
        "pack/rules/absent.yaml": "{id: absent, where: true, evidence: there is no licence}",
        "src/old.py": "exec(1)\n",
    }
    commit_all(write(tmp_path, files))
    cli("--pack", "./pack", "src", "--write-baseline", "old.json", "--select", "no-exec")
    source = (
        f"a = 1\nb = 2\nc = 'é'; eval(3)\neval(4)  # rulecheck: ignore[no-eval] trusted input\neval('''{MARKUP}''')\n"
    )
    crash = "{id: crash, where: \"'a'.matches('(' + target.path)\", evidence: never}"
    write(tmp_path, {f"src/{ODD_NAME}": source, "src/broken.py": "def (:\n", "pack/rules/crash.yaml": crash})

    def rendered(format):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("RULECHECK_DEBUG", raising=False)
            result = cli("--pack", "./pack", "src", "--baseline", "old.json", "--ignore", "no-print", "-f", format)
        assert result.status == 1, result.err
        return result.out

    return rendered


@pytest.fixture
def both_packs(cli, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    packs = [("spyre", "examples/kernels"), ("pytorch-ice", "examples/backend")]
    entries = "".join(f'[[packs]]\npack = "{name}"\npaths = ["{path}"]\n' for name, path in packs)
    commit_all(write(tmp_path, {"rulecheck.toml": f"format = 1\n{entries}"}))
    return lambda format: cli("-f", format, "--no-report").out


def sarif_runs(text, root):
    """Checks what GitHub demands; and the OASIS schema too, if SARIF_SCHEMA names a copy of it."""
    log = json.loads(text)
    if schema := os.environ.get("SARIF_SCHEMA"):
        jsonschema.validate(log, json.loads(Path(schema).read_text("utf-8")))
    assert log["version"] == "2.1.0"
    for run in log["runs"]:
        rules = run["tool"]["driver"]["rules"]
        assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
        for result in run["results"]:
            assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
            assert (root / file_of(result)).is_file() and not file_of(result).startswith(("/", ".."))
    return log["runs"]


def file_of(result):
    return unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def having(self, name):
        return [attributes for _, attributes in self.tags if name in attributes.get("class", "").split()]


@pytest.mark.parametrize("format", ["sarif", "github", "junit", "html"])
def test_every_format_tells_the_whole_story(mixed, format):
    text = mixed(format)
    expected = ("nobody knows", "ERROR", "broken.py", "trusted input", "n the baseline", "Turned off by --ignore")
    assert [each for each in (*expected, "there is no licence") if each not in text] == []
    assert not re.search("[\x1b\u202e]", text) and "\\u001b" not in text
    assert mixed(format) == text


CONTROLS = "a\nFORGED\n::error::FORGED\rFORGED\x1b[2J\x9b\x7f\x07\x0b\x0c\x85\u2028\u202e"
ODD_TEXTS = {"controls": CONTROLS, "command": "::error::FORGED", "older-commands": "##[error]x ##vso[task.complete]"}


def assert_only_text(output, format="text"):
    assert all(line.replace("\t", "").isprintable() for line in output.split("\n"))
    for line in output.split("\n"):
        assert not line.lstrip().startswith("FORGED")
        if format == "github":
            assert not line or re.match("::(error|warning|notice) (file|title)=[^:]*::", line)
        else:
            assert not re.search(r"^\s*::.*::|##(vso)?\[", line)


@pytest.mark.skipif(os.name != "posix", reason="other systems refuse such names")
@pytest.mark.parametrize("odd", ODD_TEXTS.values(), ids=ODD_TEXTS)
@pytest.mark.parametrize("pack", ["./pack", "spyre", "pytorch-ice"])
@pytest.mark.slow
def test_names_and_text_from_a_target_stay_text_everywhere(cli, make_pack, tmp_path, monkeypatch, pack, odd):
    make_pack(calls_to("eval").replace("{call.text}", "{call.file.path} {call.text}"))
    shutil.copytree(EXAMPLES / ("backend" if pack == "pytorch-ice" else "kernels/swiglu"), tmp_path / odd)
    source = f"eval('''{odd}''')\neval(1)  # rulecheck: ignore[no-eval] why\x1b\n"
    write(tmp_path / odd, {f"{odd}/{odd}.py": source, f"{odd}.py": "def (:\n"})
    monkeypatch.chdir(tmp_path)
    loaded = rulecheck.load_pack(pack)
    reports = rulecheck.check(loaded, odd)
    for format, shown in itertools.product(FORMATS, [reports, reports * 2]):
        output = render(shown, format, packs=[loaded])
        assert_only_text(output, format)
        assert "error" in output and ("FORGED" in output or "task.complete" in output)
    assert json.loads(render(reports, "json"))["reports"][0]["target"] == odd
    assert ElementTree.fromstring(render(reports, "junit"))[0].get("name").endswith(printable(odd))
    sarif_runs(render(reports, "sarif"), tmp_path)
    if pack == "./pack":
        assert [finding.path for finding in next(reports[0].rules).findings] == [f"{odd}/{odd}/{odd}.py"] * 2


@pytest.mark.skipif(os.name != "posix", reason="other systems refuse such names")
@pytest.mark.parametrize("odd", ODD_TEXTS.values(), ids=ODD_TEXTS)
def test_messages_and_other_commands_print_only_text(cli, make_pack, tmp_path, odd):
    make_pack(calls_to("eval"))
    write(tmp_path, {f"{odd}/a.py": "eval(1)\n"})
    runs = [
        ("-p", "./pack", f"{odd}/absent"),
        ("-p", "./pack", odd, "--write-baseline", f"{odd}/known.json"),
        ("-p", "pytorch-ice", EXAMPLES / "backend", "--select", "5.9", "--report-dir", odd),
        ("explain", "-p", "./pack", "no-eval", odd),
    ]
    for arguments in runs:
        result = cli(*arguments)
        assert_only_text(result.out + result.err)
        assert re.search("FORGED|task.complete", result.out + result.err)


def test_sarif_leaves_out_waivers_and_marks_the_baseline(mixed, tmp_path):
    (run,) = sarif_runs(mixed("sarif"), tmp_path)
    first, hostile = (result for result in run["results"] if result["ruleId"] == "no-eval")
    region = first["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 10, "endLine": 3, "endColumn": 17}
    assert r"\[a\](b) {{0}}" in hostile["message"]["text"]
    old = [(result["ruleId"], result["level"]) for result in run["results"] if "baselineState" in result]
    assert old == [("no-exec", "note")]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_help_holds_no_template(cli, make_pack, tmp_path):
    fixes = {"plain": "Write {{}} instead.", "filled": "Remove {target.path}."}
    checks = [{"id": name, "where": True, "fix": fix} for name, fix in fixes.items()]
    make_pack(
        json.dumps({"id": "r", "rationale": "Why.", "evidence": "{1}", "fix": "Mend {target.path}.", "checks": checks})
    )
    write(tmp_path, {"a.py": ""})
    (run,) = sarif_runs(cli("-p", "./pack", "a.py", "-f", "sarif").out, tmp_path)
    assert run["tool"]["driver"]["rules"][0]["help"]["text"] == "Why.\n\nFix: Write {} instead."
    assert "1\nFix: Remove a.py." in [result["message"]["text"] for result in run["results"]]


def test_sarif_has_a_run_for_each_pack(both_packs, tmp_path):
    kernels, backend = sarif_runs(both_packs("sarif"), tmp_path)
    assert kernels["automationDetails"] != backend["automationDetails"]
    assert {result["level"] for result in backend["results"]} == {"warning", "note"}
    assert "examples/backend/pyproject.toml" in map(file_of, backend["results"])


def test_paths_start_at_the_repository_wherever_the_run_starts(both_packs, cli, tmp_path, monkeypatch):
    for folder in (tmp_path / "examples/backend", tmp_path.parent):
        monkeypatch.chdir(folder)
        result = cli("--no-config", "--pack", "spyre", tmp_path / "examples/kernels/swiglu", "-f", "sarif")
        (run,) = sarif_runs(result.out, tmp_path)
        assert set(map(file_of, run["results"])) == {"examples/kernels/swiglu/spyre.py"}


def test_findings_in_an_archive_are_placed_on_the_archive(cli, tmp_path):
    commit_all(write(tmp_path, {"pyproject.toml": ""}))
    shutil.make_archive(tmp_path / "backend", "zip", EXAMPLES, "backend")
    (run,) = sarif_runs(cli("--pack", "pytorch-ice", "backend.zip", "-f", "sarif", "--no-report").out, tmp_path)
    assert set(map(file_of, run["results"])) == {"backend.zip"}


def test_sarif_keeps_the_gravest_results_that_fit(mixed, tmp_path, monkeypatch):
    whole = mixed("sarif")
    monkeypatch.setattr(sarif, "MAX_GZIPPED_BYTES", len(gzip.compress(whole.encode())) - 50)
    assert len(gzip.compress(mixed("sarif").encode())) <= sarif.MAX_GZIPPED_BYTES
    monkeypatch.setattr(sarif, "MAX_GZIPPED_BYTES", len(whole))
    monkeypatch.setattr(sarif, "MAX_RESULTS", 2)
    (run,) = sarif_runs(mixed("sarif"), tmp_path)
    assert [result["level"] for result in run["results"]] == ["error", "error"]
    assert "Left out" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def test_each_annotation_is_one_command(mixed):
    lines = mixed("github").splitlines()
    assert all(re.match(r"::(error|warning|notice) (file|title)=[^:]*::", line) for line in lines)
    assert sum(line.startswith("::error file=src/a b%2Cc%25<i>.py,line=3,col=10,endColumn=16,") for line in lines) == 1
    assert [line for line in lines if "forged" in line and "%250A" in line]
    assert not [line for line in lines if ",line=4," in line]


def junit_marks(text):
    cases = ElementTree.fromstring(text).iter("testcase")
    return {case.get("name").split(":")[0]: child.tag for case in cases for child in case}


def test_junit_is_red_only_where_the_exit_status_is(mixed):
    text = mixed("junit")
    marks = junit_marks(text)
    assert [marks[rule] for rule in ("no-eval", "doubt", "crash")] == ["failure", "error", "error"]
    assert marks["no-print"] == "skipped" and marks["no-exec"] != "failure"
    root = ElementTree.fromstring(text)
    assert root.get("failures") == root[0].get("failures") == "2"
    assert "</script><img src=x> ]]>" in "".join(root.itertext())


def test_junit_follows_the_gates(cli, tmp_path, make_pack):
    make_pack("{id: mild, severity: warn, where: true, evidence: hmm}")
    warned = ("--pack", "./pack", write(tmp_path / "src", {"a.py": ""}), "-f", "junit")
    assert junit_marks(cli(*warned).out) == {"mild": "system-out"}
    assert junit_marks(cli(*warned, "--fail-on", "warn").out) == {"mild": "failure"}
    scored = ("--pack", "pytorch-ice", EXAMPLES / "backend", "-f", "junit", "--no-report")
    assert "failure" not in junit_marks(cli(*scored).out).values()
    assert junit_marks(cli(*scored, "--min-score", "99").out)["rulecheck/min-score"] == "failure"


@pytest.mark.parametrize("format", ["sarif", "github", "junit", "html"])
def test_a_change_that_touches_no_target_still_renders(cli, tmp_path, format):
    write(tmp_path, {"notes.txt": ""})
    result = cli("--changed", "notes.txt", "-f", format)
    assert (result.status, result.err, bool(result.out)) == (0, "", format != "github")


def test_findings_carry_their_context_within_the_schema(mixed):
    document = json.loads(mixed("json"))
    jsonschema.validate(document, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    rules = {rule["id"]: rule for rule in document["reports"][0]["sections"][0]["rules"]}
    finding = rules["no-eval"]["findings"][0]
    assert (finding["context_line"], finding["context"][:2], len(finding["context"])) == (1, ["a = 1", "b = 2"], 5)
    assert rules["no-exec"]["findings"][0]["context"] == ["exec(1)"]


def test_the_chart_covers_each_line_and_agrees_with_the_peak(spyre, kernel):
    metrics = next(each for each in rulecheck.check(spyre, kernel)[0].sections if each.id == "scratchpad").metrics
    (chart,) = metrics["charts"]
    assert [point["line"] for point in chart["points"]] == [22, 24, 25, 26, 28, 29, 30]
    assert max(point["value"] for point in chart["points"]) == metrics["peak_bytes"]
    assert chart["limit"] == metrics["capacity_bytes"]


def charted(tmp_path, charts):
    manifest = MANIFEST.replace("{id: rules}", json.dumps({"id": "rules", "metrics": {"charts": charts}}))
    write(tmp_path, {"pack/pack.yaml": manifest, "pack/rules/r.yaml": calls_to("eval"), "src/a.py": ""})
    return render(rulecheck.check(rulecheck.load_pack(tmp_path / "pack"), tmp_path / "src"), "html")


def test_any_pack_can_draw_a_chart(tmp_path):
    points = '[{"line": 1, "value": 5}, {"line": 2, "value": 20}, {"line": 3, "value": unknown("?")}]'
    page = Page(charted(tmp_path, f'[{{"title": "Depth", "unit": "levels", "limit": 10, "points": {points}}}]'))
    assert "Peak 20 levels, 200.0% of 10 levels" in page.text
    assert [limit["style"] for limit in page.having("limit")] == ["width:50.0%"] * 2


def test_a_malformed_chart_is_explained(tmp_path):
    with pytest.raises(rulecheck.RulecheckError, match="`charts` metric of the section `rules`"):
        charted(tmp_path, "[1]")


def in_chromium(html, folder):
    path = write(folder, {"page.html": html.encode()}) / "page.html"
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={folder / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [require_program("chromium"), *flags, "--dump-dom", path.as_uri()]
    return Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)


@pytest.mark.slow
def test_a_browser_shows_a_targets_markup_as_text(mixed, tmp_path):
    page = in_chromium(mixed("html"), tmp_path)
    assert not {tag for tag, _ in page.tags} & {"script", "img", "link", "iframe"}
    assert "</pre><script>document.title=1</script><img src=x>" in page.text
    assert ODD_NAME in page.text


@pytest.mark.slow
def test_a_browser_shows_both_packs_on_one_page(both_packs, tmp_path):
    html = both_packs("html")
    assert not re.search(r"url\(|@import| src=|href=\"[^#]", html)
    page = in_chromium(html, tmp_path)
    assert (len(page.having("chart")), len(page.having("row"))) == (3, 225)
    assert page.having("possible") and page.having("hit")
