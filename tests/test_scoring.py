import json
from fractions import Fraction

import pytest
from conftest import write

import rulecheck
from rulecheck.evaluate.score import rounded

PACK = {
    "pack.yaml": """
        format: 1
        name: scored
        version: 1
        scoring: {model: weighted}
        sections: [{id: 1, folder: one}, {id: 2, folder: two, level: 2}]
        report:
          files: [{name: "{target.file('name').text}", template: page.j2}]
    """,
    "page.j2": "| {{ report.sections[0].rules[0].note | cell }} |",
    "one/rows.yaml": """
        rows:
          - {id: 1.1, priority: 1, gives: 2}
          - {id: 1.2, priority: 2, gives: 1, open: true}
          - {id: 1.10, priority: 3, gives: null}
        points: row.gives
        verified: not row.open
        evidence: "{target.file('note').text}"
    """,
    "two/row.yaml": "id: 2.1\npoints: 0\nevidence: nothing\n",
}


@pytest.fixture
def score(cli, tmp_path):
    write(tmp_path / "pack", PACK)
    write(tmp_path / "target", {"name": "page", "note": "fine"})
    return lambda *arguments: cli("--pack", "pack", "target", *arguments)


def test_rows_weigh_by_priority_and_sections_by_level(score):
    result = score("-f", "json")
    (report,) = result.reports
    assert [section["metrics"]["percent"] for section in report["sections"]] == [83.3, 0.0]
    assert (report["score"], result.status) == ({"percent": 55.6, "ceiling": 66.7}, 0)
    rows = [(row["id"], row["status"], row["points"], row["verified"]) for row in report["sections"][0]["rules"]]
    assert rows == [("1.1", "PASS", 2, True), ("1.2", "WARN", 1, False), ("1.10", "N/A", None, True)]


def test_halves_round_up():
    assert rounded(Fraction(4625, 100)) == 46.3


def test_a_crashed_row_stays_in_the_denominator(score, tmp_path):
    write(tmp_path / "pack", {"two/row.yaml": "id: 2.1\npoints: 1 / 0\n"})
    result = score("-f", "json")
    assert (result.reports[0]["score"], result.status) == ({"percent": 55.6, "ceiling": 100.0}, 3)


@pytest.mark.parametrize(("gate", "status"), [("55.6", 0), ("55.7", 1)])
def test_min_score(score, gate, status):
    assert score("--min-score", gate).status == status


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "1.10: {points: 2, note: seen}\n1.1: {points: n/a}\n"),
        ("a.toml", 'format = 1\n["1.10"]\npoints = 2\nnote = "seen"\n["1.1"]\npoints = "N/A"\n'),
        ("a.toml", '1.10 = {points = 2, note = "seen"}\n1.1 = {points = "N/A"}\n'),
    ],
)
def test_answers_set_rows(score, tmp_path, name, text):
    write(tmp_path, {name: text})
    rows = score("-f", "json", "--answers", name).reports[0]["sections"][0]["rules"]
    assert [(row["points"], row["answered"]) for row in rows] == [(None, True), (1, False), (2, True)]
    assert rows[2]["note"] == "seen"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.1: {points: 2}\n1.11: {points: 2}\n", "a.yaml:2: unknown row `1.11`. Did you mean"),
        ("1.1: {points: 3}\n", "`points` cannot be `3`"),
        ("1.1: {points: 2, notes: x}\n", "Did you mean `note`?"),
        ("format: 2\n", "format 2"),
        ("", "maps row ids"),
    ],
)
def test_bad_answers(score, tmp_path, text, words):
    write(tmp_path, {"a.yaml": text})
    result = score("--answers", "a.yaml")
    assert result.status == 2
    assert words in result.err


def test_compare_lists_what_moved(score, tmp_path):
    score("-f", "json", "-o", "old.json")
    assert "nothing moved" in score("--compare", "old.json").out
    write(tmp_path, {"a.yaml": "2.1: {points: 2}\n"})
    changes = score("--compare", "old.json", "--answers", "a.yaml", "-f", "json").reports[0]["changes"]
    assert [(each["id"], each["before"], each["after"]) for each in changes] == [
        ("", 55.6, 88.9),
        ("2", 0.0, 100.0),
        ("2.1", 0, 2),
    ]


@pytest.mark.parametrize("text", ["not json", json.dumps({"format": 1}), json.dumps({"format": 1, "reports": []})])
def test_compare_needs_a_report_of_the_pack(score, tmp_path, text):
    write(tmp_path, {"old.json": text})
    assert score("--compare", "old.json").status == 2


def test_report_files_stay_in_their_folder_and_text_stays_text(score, tmp_path):
    write(tmp_path / "target", {"name": "../../up", "note": "a|b `c|d` <img> [x](y)\n# z"})
    score("--report-dir", "out")
    (page,) = (tmp_path / "out").iterdir()
    assert page.read_text() == "| a\\|b `c\\|d` \\<img\\> \\[x\\](y) # z |\n"


def test_no_report(score, tmp_path):
    assert score("--no-report").status == 0
    assert not (tmp_path / "rulecheck-report").exists()


def test_the_api_takes_answers(score, tmp_path):
    write(tmp_path, {"a.yaml": "2.1: {points: 2}\n"})
    (report,) = rulecheck.check(rulecheck.load_pack("pack"), "target", answers="a.yaml")
    assert report.score.percent == 88.9
