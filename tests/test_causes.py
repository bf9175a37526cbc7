"""A finding that follows from another is shown, waived and baselined with it."""

import shutil

import pytest
from conftest import EXAMPLES


@pytest.fixture
def run(cli, tmp_path):
    shutil.copytree(EXAMPLES / "kernels/log_softmax", tmp_path / "k")
    return lambda *options: cli("--pack", "spyre", "k", *options)


def test_one_cause_is_shown_once_and_each_rule_keeps_its_status(run):
    out = run().out
    assert (out.count("\nfail "), "1 failure," in out) == (1, True)
    assert "also breaks: runtime-arg-agnostic, same-result" in out
    rules = [rule for section in run("-f", "json").reports[0]["sections"] for rule in section["rules"]]
    failed = {rule["id"]: rule["findings"][0]["cause"] for rule in rules if rule["status"] == "FAIL"}
    assert failed == {"padding": None, "runtime-arg-agnostic": "padding", "same-result": "padding"}


@pytest.mark.parametrize(
    ("format", "mark"), [("github", "::error"), ("markdown", "**FAIL**"), ("html", "card finding")]
)
def test_every_format_shows_it_once(run, format, mark):
    assert run("-f", format, "--ignore", "arange-in-arithmetic").out.count(mark) == 1


def test_an_effect_stands_alone_where_its_cause_is_left_out(run):
    result = run("--select", "same-result")
    assert (result.status, "fail same-result" in result.out) == (1, True)


def test_a_waiver_of_the_cause_covers_its_effects(run, tmp_path):
    source = tmp_path / "k/spyre.py"
    line = "tl.sum(tl.exp(x - m), axis=1, keep_dims=True)"
    source.write_text(source.read_text().replace(line, f"{line}  # rulecheck: ignore[padding] sizes always divide"))
    assert run().status == 0


def test_the_html_report_draws_the_elements(run):
    page = run("-f", "html").out
    assert '<rect class="fail" x="0" y="0" width="2" height="1"/>' in page
    assert "`y_ptr` with n_rows=3" in page


def test_a_picture_must_be_a_record(review):
    result = review("{id: r, where: 'true', evidence: found, picture: '1'}", "")
    assert (result.status, "`picture` must give a record" in result.reason) == ("ERROR", True)
