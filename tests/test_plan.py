"""What a scored report tells its reader: parts, the plan, tables of several targets, and the page."""

import json
import re

import jsonschema
import pytest
from conftest import EXAMPLES, ROOT, write
from test_formats import MARKUP, Page

import rulecheck

PACK = {
    "pack.yaml": """
        format: 1
        name: scored
        version: 1
        scoring: {model: weighted}
        include: [plan.yaml]
        sections: [{id: 1, folder: one, title: Basics}, {id: 2, folder: two, level: 3, title: Extras}]
        metadata:
          called: target.file("name").text
        report: {identity: [called]}
    """,
    "plan.yaml": """
        parts:
          written: {title: Written}
          seen: {title: Seen, rows: ["1.4"], about: "Runs of {target.name}"}
        plan:
          extra: {title: Add the extra, rows: ["2.1"]}
          pair: {title: Write the pair, rows: ["1.*"], how: "Do it in {target.name}."}
          run: {title: Run it, kind: evidence, where: points == 0 and note == "never run"}
    """,
    "one/rows.yaml": """
        rows:
          - {id: 1.1, priority: 1, gives: 2}
          - {id: 1.2, priority: 3, gives: 1}
          - {id: 1.3, priority: 2, gives: 1}
          - {id: 1.4, priority: 1, gives: 0, open: true}
          - {id: 1.5, priority: 1, gives: null}
        points: row.gives
        verified: not row.open
        evidence: "{'never run' if row.open else target.file('name').text}"
    """,
    "two/rows.yaml": "rows: [{id: 2.1, priority: 1, gives: 1}, {id: 2.2, priority: 3, gives: 1}]\npoints: row.gives\n",
}
DOCUMENT = """
    # About {{ report.subject | text }}

    ## Rows

    | Row | Status | Note |
    | --- | --- | --- |
    | 2.1 | a version | |
    {% for id, row in rules.items() %}
    | {{ id }} | {{ statuses[id] }} | {{ row.note | cell }} |
    {% endfor %}

    <b>raw</b> ![picture](x.png) [link](x)

    [//]: # ({{ stamp }})
"""


@pytest.fixture
def score(cli, tmp_path):
    write(tmp_path / "pack", PACK)
    write(tmp_path, {"a/name": "ant", "b/name": "bee", "twin/name": "ant"})
    return lambda *arguments: cli("--pack", "./pack", *arguments)


@pytest.fixture
def documented(score, tmp_path):
    files = "[{name: 'on_{target.file(\"name\").text}', template: doc.j2}, {name: list, template: list.j2}]"
    manifest = PACK["pack.yaml"].replace("[called]", f"[called], html_from_markdown: true, files: {files}")
    write(tmp_path / "pack", {"pack.yaml": manifest, "doc.j2": DOCUMENT, "list.j2": "{{ report.name }}"})
    return score


def test_parts_are_scored_apart(score):
    result = score("a", "-f", "json")
    jsonschema.validate(json.loads(result.out), json.loads((ROOT / "schemas/report.schema.json").read_text()))
    written, seen = result.reports[0]["parts"]
    assert (written["rows"], written["full"], written["partial"]) == (["1.1", "1.2", "1.3", "2.1", "2.2"], 1, 4)
    assert (seen["percent"], seen["ceiling"], seen["unverified"], seen["about"]) == (0, 100, 1, "Runs of a")
    assert (written["percent"], written["weight"], seen["weight"]) == (68.0, 73.5, 26.5)


def test_the_plan_groups_rows_and_puts_level_before_gain(score):
    (report,) = score("a", "-f", "json").reports
    assert [(item["title"], item["kind"], item["rows"], item["gain"]) for item in report["plan"]] == [
        ("Write the pair", "build", ["1.3", "1.2"], 11.03),
        ("Add the extra", "build", ["2.1"], 9.38),
        ("Extras", "build", ["2.2"], 3.13),
        ("Run it", "evidence", ["1.4"], 26.47),
    ]
    assert report["plan"][0]["how"] == "Do it in a."
    assert sum(item["gain"] for item in report["plan"]) == pytest.approx(100 - report["score"]["percent"], abs=0.1)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_people_see_the_parts_and_the_plan(score, format):
    out = score("a", "-f", format).out
    assert [words for words in ("Written", "Seen", "Write the pair", "Run it") if words not in out] == []


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit", "github", "sarif"])
def test_an_unverified_row_is_no_failure(score, format):
    out = score("a", "-f", format).out.split("</style>")[-1]
    assert "unverified" in out.lower()
    assert not re.search(r'FAIL|\bfail\b|::warning|"warning"', out)


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ('["2.1"]', '["2.11"]', 0, "plan.yaml:5: no row's id matches `2.11`, in `extra`"),
        ("points == 0", "pionts == 0", 2, "Did you mean `points`?"),
        ("kind: evidence", "kind: proof", 2, "`kind` cannot be `proof`"),
        ("points == 0", "1 / points", 0, "The `where` of `run` could not be worked out"),
    ],
)
def test_a_mistake_in_the_plan_is_named(score, tmp_path, monkeypatch, old, new, status, words):
    monkeypatch.delenv("RULECHECK_DEBUG", raising=False)
    write(tmp_path / "pack", {"plan.yaml": PACK["plan.yaml"].replace(old, new)})
    result = score("a")
    assert result.status == status
    assert words in result.out + result.err


def test_an_identity_must_be_metadata(score, tmp_path):
    write(tmp_path / "pack", {"pack.yaml": PACK["pack.yaml"].replace("[called]", "[caled]")})
    assert "`identity` names `caled`, which is not in `metadata`" in score("a").err


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_several_targets_stand_side_by_side(score, format):
    out = score("a", "b", "twin", "-f", format).out
    words = " ".join(re.sub(r"<[^>]*>|\|", " ", out).split())
    assert "scored ant (a) bee ant (twin)" in words
    assert "Overall 50.0% 50.0% 50.0% Up to 76.5% 76.5% 76.5%" in words
    assert "2. Extras 50.0% 50.0% 50.0%" in words
    assert "Failures" not in words


def test_compare_warns_of_another_target(score):
    score("a", "-f", "json", "-o", "old.json")
    assert score("twin", "--compare", "old.json").err == ""
    for format in ("text", "html", "json"):
        result = score("b", "--compare", "old.json", "-f", format)
        assert result.err == "warning: b: The earlier report is for another called (`ant`, not `bee`).\n"
        assert "The earlier report is for another" in result.out


def test_compare_finds_a_moved_target_by_its_name(score):
    score("a", "b", "-f", "json", "-o", "old.json")
    assert score("twin", "--compare", "old.json", "-f", "json").reports[0]["changes"] == []


def test_namesakes_keep_their_files(documented, tmp_path):
    def lists():
        return {path.name: path.read_text().strip() for path in (tmp_path / "rulecheck-report").glob("list*")}

    documented("a")
    assert documented("a").err == ""
    assert "which is now rulecheck-report/on_ant-2.md" in documented("twin").err.replace("\\", "/")
    assert lists() == {"list.md": "twin", "list-2.md": "a"}
    for targets in (["a"], ["a", "twin"]):
        documented(*targets)
        assert lists() == {"list.md": "a", "list-2.md": "twin"}


def test_a_file_that_is_no_report_is_not_moved_onto(documented, tmp_path):
    documented("a")
    write(tmp_path, {"rulecheck-report/on_ant-2.md": "my notes"})
    assert "on_ant-3.md" in documented("twin").err
    assert (tmp_path / "rulecheck-report/on_ant-2.md").read_text() == "my notes"


def test_the_page_is_the_packs_document_and_text_stays_text(documented, tmp_path):
    write(tmp_path, {"a/name": MARKUP})
    html = documented("a", "-f", "html", "--no-report").out
    page = Page(html)
    assert "<title>About &lt;/pre&gt;&lt;script&gt;" in html
    assert [each["class"] for each in page.having("row")][2:5] == ["row warn", "row unverified", "row na"]
    assert not {tag for tag, _ in page.tags} & {"script", "img"} and not re.search('href="[^#]', html)
    assert "<b>raw</b>" in page.text and "</pre><script>document.title=1</script><img src=x>" in page.text
    assert "rulecheck-target" not in html


@pytest.fixture(scope="module")
def ice():
    return rulecheck.load_pack("pytorch-ice")


def test_every_row_of_the_checklist_has_a_job_and_a_fix(ice):
    jobs = [job for job in ice.plan if job.kind == "build"]
    assert [row for row in ice.rules if not any(job.names(row) for job in jobs)] == []
    assert [row.id for row in ice.rules.values() if not row.fix] == []
    assert set(ice.tables["training_only"]) <= set(ice.rules)


def test_the_proved_rows_are_those_that_only_a_run_settles(ice):
    (proved,) = (part for part in ice.parts if part.id == "proved")
    by_file = {row.id for row in ice.rules.values() if row.place.path.endswith("behaviour.yaml")}
    assert set(filter(proved.names, ice.rules)) == by_file


@pytest.mark.slow
def test_a_missing_collective_comes_before_quantized_tensors(ice, tmp_path):
    missing = ["17.1", "14.reduce_scatter", "2.4", "2.9", "2.10", "2.11", "2.13"]
    answers = {row: {"points": 0 if row in missing else 2} for row in ice.rules}
    write(tmp_path, {"answers.yaml": json.dumps(answers)})
    (report,) = rulecheck.check(ice, EXAMPLES / "backend", answers=tmp_path / "answers.yaml")
    assert [(job.id, len(job.rows)) for job in report.plan] == [("hooks", 5), ("collectives", 1), ("quantization", 1)]
    assert report.plan[1].gain < report.plan[2].gain


@pytest.mark.slow
def test_inference_leaves_out_what_only_training_needs(ice):
    training, inference = (
        rulecheck.check(ice, EXAMPLES / "backend", parameters={"workload": workload})[0]
        for workload in ("training", "inference")
    )
    moved = {new.id: new for old, new in zip(training.rules, inference.rules, strict=True) if old.points != new.points}
    assert {"10.2", "11.7", "14.4"} <= set(moved) and not {"11.2", "14.all_reduce", "14.6"} & set(moved)
    assert all(row.status == "N/A" and "Only training needs" in row.note for row in moved.values())
    for format in ("text", "markdown", "html"):
        assert "Scored for inference" in rulecheck.render([inference], format, packs=[ice])


@pytest.mark.slow
def test_the_readiness_page_holds_all_of_the_report(ice):
    reports = rulecheck.check(ice, EXAMPLES / "backend")
    markdown, html = (rulecheck.render(reports, format, packs=[ice]) for format in ("markdown", "html"))
    page = Page(html)
    assert "<title>PyTorch Integration Readiness: pebble</title>" in html
    headings = re.findall(r"(?m)^#+ (.*)", markdown.replace("`", ""))
    assert len(headings) > 30 and [heading for heading in headings if heading not in page.text] == []
    unverified = [row for row in page.having("row") if "unverified" in row["class"]]
    assert (len(page.having("row")), len(unverified)) == (225, sum(not row.verified for row in reports[0].rules))
    assert "FAIL" not in page.text and "<name>" not in page.text


def test_a_backend_with_no_score_shows_its_research_in_every_document(ice, tmp_path):
    write(tmp_path / "sdk", {"zed/core.so": b"\0", "zed/api.py": "import torch\n"})
    reports = rulecheck.check(ice, tmp_path / "sdk", parameters={"path": "private"})
    for format in ("markdown", "html"):
        assert "Questions for the vendor" in rulecheck.render(reports, format, packs=[ice])


def test_explain_calls_an_unverified_row_no_failure(score, cli):
    assert "UNVERIFIED, 0 points" in cli("explain", "--pack", "./pack", "1.4", "a").out
