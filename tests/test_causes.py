"""A finding that follows from another is shown, waived and baselined with it."""

import json
import shutil
from dataclasses import replace

import pytest
from conftest import EXAMPLES, MANIFEST, write

import rulecheck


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


BANNED = """
id: banned
query: (call) @call
where: call.text != "fine()"
once_per: call.text
explains: line {call.line}
evidence: "{call.text} is banned"
"""
FORMATS = ["text", "markdown", "github", "sarif", "html"]


@pytest.fixture
def banned(cli, tmp_path):
    """Reviews a source with the rule above, and with one UNKNOWN rule for each doubt."""

    def review(source, *options, doubts=()):
        files = {
            f"rules/open{n}.yaml": {"id": f"open{n}", "where": each, "evidence": "x"} for n, each in enumerate(doubts)
        }
        files = {name: json.dumps(rule) for name, rule in files.items()}
        write(tmp_path / "pack", {"pack.yaml": MANIFEST, "rules/banned.yaml": BANNED, **files})
        write(tmp_path, {"a.py": source})
        return cli("--pack", "./pack", "a.py", *options)

    return review


@pytest.mark.parametrize("format", FORMATS)
def test_repeats_are_shown_as_lines_of_the_first(banned, format):
    out = banned("f()\ng()\nf()\nf()\n", "-f", format).out
    assert (out.count("f() is banned"), out.count("g() is banned"), out.count("lines 3 and 4")) == (1, 1, 1)


def test_json_keeps_every_repeat(banned):
    rule = banned("f()\nf()\n", "-f", "json").reports[0]["sections"][0]["rules"][0]
    assert [(each["line"], each["subject"]) for each in rule["findings"]] == [(1, "f()"), (2, "f()")]


def test_a_repeat_does_not_hide_behind_a_waiver_or_a_baseline(banned):
    result = banned("f()  # rulecheck: ignore[banned] known\n\nf()\n")
    assert (result.status, "fail banned  a.py:3" in result.out) == (1, True)
    banned("f()\n", "--write-baseline", "old.json")
    result = banned("f()\nx = f()\n", "--baseline", "old.json")
    assert (result.status, "fail banned  a.py:2:5\n" in result.out) == (1, True)


@pytest.mark.parametrize("format", FORMATS)
def test_an_unknown_is_named_under_the_failure_that_explains_it(banned, format):
    out = banned("f()\n", "-f", format, doubts=["unknown('lost at line 1')", "unknown('astray at line 12')"]).out
    out = out.partition("<h2>Sections")[0]
    assert ("eaves undecided: open0" in out, "lost at" in out, "astray at" in out) == (True, False, True)


def test_an_unknown_is_shown_where_it_decides_the_exit_status(banned, tmp_path):
    doubts = ["unknown('lost at line 1')"]
    waived = banned("f()  # rulecheck: ignore[banned] known\n", doubts=doubts)
    write(tmp_path, {"rulecheck.toml": '[[packs]]\npack = "./pack"\n[packs.rules]\nbanned = "warn"\n'})
    milder = banned("f()\n", doubts=doubts)
    assert [(each.status, "lost at line 1" in each.out) for each in (waived, milder)] == [(3, True)] * 2


def test_a_doubt_that_another_rule_took_over_is_shown_once(banned):
    out = banned("fine()\n", doubts=["unknown('lost')", "rule('open0').findings", "unknown('astray')"]).out
    assert ("unknown open0, open1\n  lost\n" in out, "unknown open2\n" in out) == (True, True)


def edited(kernel, name, old, new):
    text = (kernel / name).read_text()
    assert old in text
    (kernel / name).write_text(text.replace(old, new))
    return kernel


def test_one_undefined_name_is_one_failure_and_no_unknown(cli, kernel):
    edited(kernel, "spyre.py", "x_desc = ", "other_desc = ")
    text, markdown = (cli("--pack", "spyre", kernel, "-f", format).out for format in ("text", "markdown"))
    assert (text.count("\nfail "), "\nunknown " in text, "also at: line" in text) == (1, False, True)
    assert (markdown.count("**FAIL**"), "**UNKNOWN**" in markdown) == (1, False)
    assert "**Status:** UNKNOWN — see `defined-names` at line" in markdown


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tl.cdiv", "tl.divide_up"),
        (".to(tl.float32)", ".into(tl.float32)"),
        ("axis=1", "axis=2"),
        ("scale[:, None]", "scale[None, :]"),
        ("            y_desc.store(", "            break\n            y_desc.store("),
    ],
)
def test_what_does_not_compile_is_one_failure_and_no_unknown(cli, kernel, old, new):
    out = cli("--pack", "spyre", edited(kernel, "spyre.py", old, new)).out
    assert (out.count("\nfail "), "\nunknown " in out, "leaves undecided" in out) == (1, False, True), out


def test_an_oversized_extent_is_shown_once_for_all_its_tiles(cli, tmp_path):
    source = """
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, N, BLOCK: tl.constexpr):
            whole = tl.zeros([BLOCK], tl.float32)
            twice = tl.zeros([2 * BLOCK], tl.float32)
            tl.store(x_ptr, tl.sum(whole) + tl.sum(twice))

        def launch(x):
            k[(1,)](x, x.numel(), BLOCK=triton.next_power_of_2(x.numel()))
        """
    write(tmp_path, {"k.py": source})
    out = cli("--pack", "spyre", "k.py", "--select", "tile-fits-scratchpad").out
    assert (out.count("follows the size"), "also at: line 7" in out) == (1, True), out


def test_an_unscaled_offset_is_shown_once_for_all_its_descriptors(cli, kernel):
    out = cli("--pack", "spyre", edited(kernel, "spyre.py", "batch * ROWS", "batch")).out
    assert (out.count("\nfail block-offsets"), "also at: lines" in out) == (1, True), out


def test_an_overflow_is_not_shown_beside_a_pass(cli, kernel):
    out = cli("--pack", "spyre", kernel, "--set", "scratchpad_bytes=1024").out
    assert ("WARN     Scratchpad utilization" in out, "1 failure, 0 warnings" in out) == (True, True)


def test_markdown_leaves_out_rules_with_nothing_to_examine(cli, kernel):
    out = cli("--pack", "spyre", kernel, "-f", "markdown").out
    assert (": 0 " in out, "- The kernel uses no block pointers: " in out, "\n\n\n" in out) == (False, True, False)


def test_markdown_over_many_targets_opens_with_a_table_that_fits_a_comment(make_pack, tmp_path):
    write(tmp_path, {"good.py": "fine()\n", "bad.py": "f()\n"})
    pack = make_pack(BANNED)
    good, bad = (rulecheck.check(pack, tmp_path / name)[0] for name in ("good.py", "bad.py"))
    reports = [replace(good, target=f"{'folder/' * 30}{n}.py") for n in range(300)] + [replace(bad, target="bad.py")]
    summary = rulecheck.render(reports, "markdown").partition("\n## demo")[0]
    rows = [line for line in summary.splitlines() if line.startswith("| ")][2:]
    assert summary.startswith("## Summary\n\n301 targets: 1 FAIL, 300 PASS.")
    assert (rows[0], len(summary) < 65_536) == ("| bad.py | FAIL | 1 | 0 | banned |", True)
    assert f"The table leaves out {301 - len(rows)} targets" in summary
