"""Configuration, selection, waivers and baselines."""

import json
import shutil

import pytest
from conftest import EXAMPLES, write

HINT = "        start = tl.multiple_of(block * BLOCK, BLOCK)\n"
CONFIG = '[[packs]]\npack = "spyre"\npaths = ["kernels"]\n'


@pytest.fixture
def project(tmp_path, kernel):
    """rms_norm is compliant. swiglu fails `no-gpu-hints` alone."""
    shutil.copytree(EXAMPLES / "kernels/swiglu", tmp_path / "kernels/swiglu")
    (tmp_path / ".git").mkdir()
    edit(tmp_path, "n_elements // BLOCK", "tl.cdiv(n_elements, BLOCK)")
    return tmp_path


def edit(project, old, new):
    path = project / "kernels/swiglu/spyre.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def rules(result):
    return {rule["id"]: rule for section in result.reports[-1]["sections"] for rule in section["rules"]}


@pytest.mark.parametrize(
    ("name", "text"),
    [("rulecheck.toml", CONFIG), ("pyproject.toml", CONFIG.replace("[[packs]]", "[[tool.rulecheck.packs]]"))],
)
def test_a_bare_command_follows_the_configuration_from_any_folder(cli, project, monkeypatch, name, text):
    write(project, {name: text})
    assert [each["name"] for each in cli("-f", "json").reports] == ["rms_norm", "swiglu"]
    monkeypatch.chdir(project / "kernels/swiglu")
    assert (cli().status, cli("../rms_norm").status) == (1, 0)


def test_a_bare_command_with_no_configuration_says_what_to_do(cli, project):
    result = cli()
    assert result.status == 2
    assert "--pack" in result.err


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (CONFIG + 'rules = {no-gpu-hints = "off"}', 0, "Turned off by rulecheck.toml:4: no-gpu-hints"),
        (CONFIG + 'rules = {gpu-patterns = "Warn"}', 0, "no-gpu-hints (warn)"),
        ('fail_on = "warn"\n' + CONFIG + 'rules = {no-gpu-hints = "warn"}', 1, "warn no-gpu-hints"),
        ('exclude = ["swiglu/"]\n' + CONFIG, 0, "COMPLIANT"),
        ('exclude = ["swiglu/"]\n' + CONFIG + "parameters = {cores = 16}", 1, "16 cores"),
        ('exclude = ["swiglu/"]\n' + CONFIG + "assume = {grid = [8, 8]}", 1, "64 programs"),
        (CONFIG + 'rules = {no-gpu-hint = "off"}', 2, "rulecheck.toml:4: unknown rule or section `no-gpu-hint`"),
        (CONFIG + "parameters = {core = 1}", 2, "rulecheck.toml:4: the spyre pack has no parameter"),
        ("run = true\n" + CONFIG, 2, "unknown key `run`"),
        ("format = 2\n" + CONFIG, 2, "format 2"),
    ],
)
def test_settings(cli, project, text, status, words):
    write(project, {"rulecheck.toml": text})
    result = cli()
    assert result.status == status
    assert words in " ".join((result.out + result.err).split())


def test_the_command_line_overrides_the_configuration(cli, project):
    write(project, {"rulecheck.toml": CONFIG + 'parameters = {cores = 16}\nrules = {no-gpu-hints = "off"}'})
    assert cli("--cores", "32").status == 0
    assert cli("--cores", "32", "--select", "no-gpu-hints").status == 1
    assert cli("--pack", "spyre", "kernels/rms_norm").status == 1
    assert cli("--pack", "spyre", "kernels/rms_norm", "--no-config").status == 0


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_the_report_says_what_was_turned_off(cli, project, format):
    result = cli("--pack", "spyre", "kernels/swiglu", "--ignore", "no-gpu-hints,padding", "-f", format)
    assert result.status == 0
    assert "--ignore" in result.out


def test_a_selected_rule_still_sees_the_rule_that_it_refers_to(cli):
    arguments = ("--pack", "spyre", EXAMPLES / "kernels/log_softmax")
    assert cli(*arguments, "--select", "runtime-arg-agnostic").status == 1
    assert cli(*arguments, "--ignore", "padding,same-result").status == 0


@pytest.mark.parametrize(
    ("written", "status", "complaint"),
    [
        (HINT[:-1] + "  # rulecheck: ignore[no-gpu-hints] kept for the GPU build\n", 0, None),
        ("        # rulecheck: ignore[no-gpu-hints] kept for the GPU build\n        # more\n" + HINT, 0, None),
        ("        # rulecheck: ignore[no-gpu-hints] kept for the GPU build\n\n" + HINT, 1, "unused"),
        ("        # rulecheck: ignore[no-gpu-hints]\n" + HINT, 1, "no reason"),
        ("        # rulecheck: ignore[no-gpu-hint] typo\n" + HINT, 1, "Did you mean `no-gpu-hints`"),
        ("        # rulecheck: ignore everything\n" + HINT, 1, "names no rule"),
        ("        # [gap] alignment — kept\n" + HINT, 1, None),
        (HINT[:-1] + "; '# rulecheck: ignore[no-gpu-hints] only a string'\n", 1, None),
    ],
)
def test_waivers(cli, project, written, status, complaint):
    edit(project, HINT, written)
    result = cli("--pack", "spyre", "kernels/swiglu", "-f", "json")
    complaints = [finding["message"] for finding in rules(result).get("waivers", {"findings": []})["findings"]]
    assert result.status == status
    assert [complaint in each for each in complaints] == ([True] if complaint else [])
    if status == 0:
        for format in ("text", "markdown", "json"):
            assert "kept for the GPU build" in cli("--pack", "spyre", "kernels/swiglu", "-f", format).out


def test_a_baseline_survives_moved_lines_and_keeps_the_verdict(cli, project, monkeypatch):
    (project / "kernels/rms_norm/original.py").unlink()
    assert cli("--pack", "spyre", "kernels", "--write-baseline", "base.json").status == 0
    edit(project, "import triton\n", "# moved\n\nimport triton\n")
    monkeypatch.chdir(project / "kernels")
    result = cli("--pack", "spyre", ".", "--baseline", "../base.json", "-f", "json")
    assert (result.status, [each["verdict"] for each in result.reports]) == (0, ["UNDECIDED", "NON-COMPLIANT"])
    edit(project, HINT, HINT + HINT)
    assert cli("--pack", "spyre", ".", "--baseline", "../base.json").status == 1


def test_a_table_of_targets_says_why_failures_exit_0(cli, project):
    result = cli("--pack", "spyre", "kernels", "--write-baseline", "base.json")
    assert (result.status, "left out of the exit status: 1 finding." in result.out) == (0, True)


def test_writing_a_baseline_for_one_target_keeps_the_others(cli, project):
    cli("--pack", "spyre", "kernels", "--write-baseline", "base.json")
    cli("--pack", "spyre", "kernels/rms_norm", "--write-baseline", "base.json")
    assert "kernels/swiglu" in [entry["target"] for entry in json.loads((project / "base.json").read_text())["entries"]]


@pytest.mark.parametrize("text", [None, "nonsense", '{"format": 2, "entries": []}', '{"format": 1}'])
def test_a_bad_baseline_is_an_error(cli, project, text):
    write(project, {"base.json": text} if text else {})
    assert cli("--pack", "spyre", "kernels", "--baseline", "base.json").status == 2


def test_changed_files_lead_to_one_review_of_their_kernel(cli, project):
    write(project, {"README.md": "x", "kernels/swiglu/data/notes.txt": "x"})
    shutil.copy(project / "kernels/swiglu/original.py", project / "gpu_kernel.py")
    assert cli("--changed", "README.md", "gpu_kernel.py") == (0, "", "")
    files = ["README.md", "kernels/swiglu/wrapper.py", "kernels/swiglu/spyre.py", "kernels/swiglu/data/notes.txt"]
    result = cli("--changed", *files, "-f", "json")
    assert (result.status, [each["target"] for each in result.reports]) == (1, ["kernels/swiglu"])


def test_a_changed_configuration_reviews_everything(cli, project):
    write(project, {"rulecheck.toml": CONFIG})
    assert len(cli("--changed", "rulecheck.toml", "-f", "json").reports) == 2


LAUNCHING_TEST = """
    from kernels.rms_norm.spyre import rms_norm_spyre

    def test_it(x):
        rms_norm_spyre[(64,)](x)
"""


@pytest.mark.parametrize("configured", [True, False])
def test_a_changed_test_reviews_the_kernel_that_it_launches(cli, project, configured):
    write(project, {"tests/test_rms_norm.py": LAUNCHING_TEST, "tests/test_other.py": "x = 1\n"})
    write(project, {"rulecheck.toml": CONFIG} if configured else {})
    result = cli("--changed", "tests/test_rms_norm.py", "-f", "json")
    assert (result.status, [each["target"] for each in result.reports]) == (1, ["kernels/rms_norm"])
    assert rules(result)["grid-fits-32-cores"]["status"] == "FAIL"
    assert cli("--changed", "tests/test_other.py") == (0, "", "")


def test_a_changed_test_that_is_broken_does_not_pass(cli, project):
    write(project, {"tests/test_rms_norm.py": "rms_norm_spyre[(:\n"})
    assert cli("--changed", "tests/test_rms_norm.py").status == 3


@pytest.mark.parametrize("mistake", ["missing target", "unreadable kernel", "unwritable report"])
def test_a_run_that_exits_2_leaves_the_baseline_alone(cli, project, mistake):
    recording = ("--pack", "spyre", "--write-baseline", "base.json", "kernels/swiglu")
    assert cli(*recording).status == 0
    before = (project / "base.json").read_text()
    edit(project, *(("def ", "def def ") if mistake == "unreadable kernel" else ("tl.multiple_of", "max")))
    extra = {"missing target": ["nowhere"], "unwritable report": ["--output", "kernels"]}.get(mistake, [])
    result = cli(*recording, *extra)
    assert (result.status, (project / "base.json").read_text()) == (2, before)
    assert "Recorded" not in result.err


def test_a_baseline_holds_when_its_rule_is_split_into_checks(cli, tmp_path):
    rule = "id: no-eval\nquery: (call) @call\nevidence: It evaluates.\n"
    condition = "where: call.callee == 'eval'"
    files = {"pack/pack.yaml": "format: 1\nname: house\nversion: 1\n", "code/a.py": "eval(text)\n"}
    write(tmp_path, files | {"pack/rules/a.yaml": rule + condition})
    review = ["--pack", tmp_path / "pack", tmp_path / "code"]
    cli(*review, "--write-baseline", tmp_path / "baseline.json")
    write(tmp_path, {"pack/rules/a.yaml": f"{rule}checks:\n  - id: builtin\n    {condition}\n"})
    assert cli(*review).status == 1
    assert cli(*review, "--baseline", tmp_path / "baseline.json").status == 0
