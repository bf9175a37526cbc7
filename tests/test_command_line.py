import json
import re
import shutil

import jsonschema
import pytest
from conftest import EXAMPLES, MANIFEST, ROOT, write

from rulecheck.render import FORMATS

NO_ATOMICS = {
    "yaml": """
        id: no-atomics
        title: Cores never share an output
        severity: fail                  # fail | warn | info
        query: (call) @call             # a tree-sitter query; each capture becomes a name
        where: call.callee in ["triton.language.atomic_add", "triton.language.atomic_max"]
        evidence: "`{call.text}` makes the result depend on how work is split"
    """,
    "toml": """
        id = "no-atomics"
        title = "Cores never share an output"
        severity = "fail"
        query = "(call) @call"
        where = 'call.callee in ["triton.language.atomic_add", "triton.language.atomic_max"]'
        evidence = "`{call.text}` makes the result depend on how work is split"
    """,
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_the_exit_status_is_the_same_in_every_format(cli, kernel, format):
    assert cli("--pack", "spyre", "-f", format, kernel).status == 0
    assert cli("--pack", "spyre", "-f", format, kernel, EXAMPLES / "kernels/swiglu").status == 1
    (kernel / "original.py").unlink()
    assert cli("check", "--pack", "spyre", "-f", format, kernel).status == 3


@pytest.mark.parametrize("name", ["kernels/rms_norm", "kernels/rms_norm/wrapper.py", "kernels", "rms_norm", "."])
def test_ways_to_name_a_kernel(cli, kernel, name):
    assert [each["target"] for each in cli("--pack", "spyre", "-f", "json", name).reports] == ["kernels/rms_norm"]


def test_a_loose_file_needs_a_jitted_function(cli, kernel, tmp_path):
    shutil.copy(kernel / "spyre.py", tmp_path / "loose.py")
    (tmp_path / "plain.py").write_text("x = 1\n")
    assert cli("--pack", "spyre", "loose.py").status == 0
    assert cli("--pack", "spyre", "plain.py").status == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--pack", "spyre", "kernels/rms_nrom"], "does not exist. Did you mean `kernels/rms_norm`"),
        (["--pack", "spyre", "empty"], "no kernel in or below empty"),
        (["--pack", "spire", "kernels"], "Did you mean `spyre`?"),
        (["--pack", "empty", "kernels"], "no pack.yaml"),
        (["--pack", "spyre", "kernels", "--set", "core=3"], "Did you mean `cores`?"),
        (["--pack", "spyre", "kernels", "--cores", "many"], "whole number"),
        (["--pack", "spyre", "kernels", "--frmat", "json"], "Did you mean `--format`?"),
        (["--pack", "spyre", "kernels", "--format", "jsn"], "Did you mean `json`?"),
        (["--pack", "spyre", "kernels", "--assume", "BLOCK"], "NAME=VALUE"),
        (["--pack", "spyre", "kernels", "--output", "kernels"], "cannot write"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, kernel, tmp_path, arguments, words):
    (tmp_path / "empty").mkdir()
    result = cli(*arguments)
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert words in result.err


def test_a_broken_rule_file_shows_its_line(cli, kernel, tmp_path):
    write(tmp_path / "p", {"pack.yaml": MANIFEST, "rules/a.yaml": "id: a\nwehre: true\n"})
    result = cli("--pack", "p", kernel)
    assert result.status == 2
    assert "p/rules/a.yaml:2" in result.err
    assert "2 | wehre: true" in result.err


def test_good_targets_are_reported_beside_a_missing_one(cli, kernel):
    result = cli("--pack", "spyre", "-f", "json", "nowhere", kernel)
    assert (result.status, len(result.reports)) == (2, 1)


@pytest.mark.parametrize("source", ["def f(:\n", "def f():\nx = 1\n", "", "x = 1\n"])
def test_a_kernel_that_cannot_be_reviewed_is_never_compliant(cli, kernel, source):
    (kernel / "spyre.py").write_text(source)
    result = cli("--pack", "spyre", "-f", "json", kernel)
    assert result.status in (2, 3)
    assert result.reports[0]["verdict"] == "UNDECIDED"
    assert "UNDECIDED" in cli("--pack", "spyre", "-f", "markdown", kernel).out


@pytest.mark.parametrize("suffix", NO_ATOMICS)
@pytest.mark.parametrize(
    ("imports", "call"),
    [("", "tl.atomic_add"), ("from triton import language as L", "L.atomic_max"), ("add = tl.atomic_add", "add")],
)
@pytest.mark.slow
def test_a_dropped_in_invariant_fires_under_any_alias(cli, kernel, tmp_path, suffix, imports, call):
    shutil.copytree(ROOT / "rulepacks/spyre", tmp_path / "pack")
    write(tmp_path / "pack", {f"invariants/no-atomics.{suffix}": NO_ATOMICS[suffix]})
    assert "- no-atomics: PASS" in cli("--pack", "./pack", "-f", "markdown", kernel).out
    with (kernel / "spyre.py").open("a") as source:
        source.write(f"\n{imports}\n@triton.jit\ndef count(p):\n    {call}(p, 1)\n")
    assert f"`{call}(p, 1)` makes the result depend" in cli("--pack", "./pack", kernel).out


def test_markdown_keeps_the_reviewers_headings(cli, kernel):
    assert re.findall(r"(?m)^#.*", cli("--pack", "spyre", "-f", "markdown", kernel).out) == [
        "## Spyre Compliance Review: rms_norm",
        "### Invariants",
        "### Scratchpad utilization",
        "### Descriptor API usage",
        "### Spyre-compiler descriptor patterns",
        "### Removed GPU patterns",
        "### Correctness vs original",
        "### Conversion notes",
        "### Compiles",
        "### Overall: COMPLIANT",
    ]


def test_json_follows_its_schema_and_is_repeatable(cli):
    first, second = (cli("--pack", "spyre", "-f", "json", EXAMPLES / "kernels").out for _ in range(2))
    jsonschema.validate(json.loads(first), json.loads((ROOT / "schemas/report.schema.json").read_text()))
    assert first == second


def test_text_shows_the_source_and_no_colour_in_a_pipe(cli):
    out = cli("--pack", "spyre", EXAMPLES / "kernels").out
    assert re.search(r"\d+ \| n_blocks = n_elements // BLOCK\n +\| +\^+\n", out)
    assert "3 targets: 2 NON-COMPLIANT, 1 COMPLIANT" in out
    assert "\x1b" not in out


def test_the_hardware_is_only_pack_data(cli, kernel):
    arguments = ("--pack", "spyre", kernel, "--assume", "grid=64")
    assert cli(*arguments).status == 1
    assert cli(*arguments, "--cores", "64").status == 0
    assert cli("--pack", "spyre", kernel, "--set", "scratchpad_bytes=1024").status == 1


def test_help_and_version(cli):
    assert "Examples:" in cli("--help").out
    assert re.fullmatch(r"rulecheck \d+\.\d+\.\d+\n", cli("--version").out)


def test_rule_tests_say_missed_and_noisy(cli, tmp_path):
    rule = """
        id: r
        query: (call) @call
        where: call.callee == "f"
        evidence: found
        tests:
          - source: |
              g()  # expect: fail
              f()
          - source: g()
    """
    write(tmp_path / "p", {"pack.yaml": MANIFEST, "rules/a.yaml": rule})
    result = cli("test", "--pack", "p")
    assert result.status == 1
    assert "missed: no fail at example.py:1: g()" in result.out
    assert "noisy: fail at example.py:2" in result.out
