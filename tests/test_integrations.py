import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import EXAMPLES, ROOT, commit_all, git, require_program, write
from doc_examples import DOCS, blocks

import rulecheck

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
PRODUCT = ("engine", "dsl", "rulepacks", "schemas")


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The work tree as a repository of its own, so that uncommitted files count."""
    folder = tmp_path_factory.mktemp("release")
    for name in PRODUCT:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    commit_all(folder)
    return folder


@pytest.fixture
def project(tmp_path):
    folder = write(tmp_path / "project", {"notes.txt": "Unrelated.\n", "tools/plain.py": "x = 1\n"})
    shutil.copytree(EXAMPLES / "kernels", folder / "kernels")
    commit_all(folder)
    return folder


def run(command, folder, **variables):
    # Compiling every module of every dependency would be half the time of an installation.
    environment = os.environ | {"PIP_COMPILE": "false"} | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.install
def test_the_hook_reviews_a_changed_folder_once_and_passes_other_files(release, project, tmp_path):
    def pre_commit(*arguments):
        return run([sys.executable, "-m", "pre_commit", *arguments], project, PRE_COMMIT_HOME=tmp_path / "home")

    hooks = {"repo": str(release), "rev": git(release, "rev-parse", "HEAD").strip(), "hooks": [{"id": "rulecheck"}]}
    write(project, {".pre-commit-config.yaml": yaml.safe_dump({"repos": [hooks]})})
    everything = pre_commit("run", "--all-files")
    assert everything.returncode == 1, everything.stdout
    assert everything.stdout.count("fail no-gpu-hints") == 1
    beside = pre_commit("run", "--files", "kernels/swiglu/wrapper.py", "kernels/swiglu/conversion-notes.md")
    assert (beside.returncode, beside.stdout.count("fail no-gpu-hints")) == (1, 1), beside.stdout
    assert "log_softmax" not in beside.stdout
    unrelated = pre_commit("run", "--verbose", "--files", "notes.txt", "tools/plain.py")
    assert unrelated.returncode == 0, unrelated.stdout
    assert "Passed" in unrelated.stdout and "COMPLIANT" not in unrelated.stdout


def run_step(name, folder, **variables):
    """Runs a step's script as the runner would, and returns its result and its outputs."""
    outputs = folder.parent / f"{name}.outputs"
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    defaults = {name.upper(): spec["default"] for name, spec in ACTION["inputs"].items() if name.isalpha()}
    result = run(shell, folder, GITHUB_OUTPUT=outputs, **defaults | variables)
    assert outputs.exists(), result.stderr
    return result, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


@pytest.mark.install
def test_the_action_installs_from_its_own_path_and_annotates(release, project, tmp_path):
    _, installed = run_step("install", project, PYTHON=sys.executable, RUNNER_TEMP=tmp_path, GITHUB_ACTION_PATH=release)
    given = {"PROGRAM": installed["program"], "PACK": "spyre", "TARGETS": "kernels/swiglu\nkernels/rms_norm\n"}
    result, outputs = run_step("review", project, **given)
    assert (result.returncode, outputs) == (1, {"status": "1"})
    assert "::error file=kernels/swiglu/spyre.py,line=18," in result.stdout
    run_step("review", project, FORMAT="html", OUTPUT="report.html", **given)
    assert "color-scheme" in (project / "report.html").read_text("utf-8")


def test_the_actions_inputs_are_never_shell_code(project):
    assert [step["id"] for step in STEPS.values() if "${{" in step.get("run", "")] == []
    name = "my $(echo kernel) *"
    (project / "kernels/swiglu").rename(project / name)
    program = Path(sys.executable).with_name("rulecheck")
    ignored = "--ignore=no-gpu-hints\n--ignore=runtime-arg-agnostic,correctness"
    result, outputs = run_step("review", project, PROGRAM=program, PACK="spyre", TARGETS=name, ARGUMENTS=ignored)
    assert outputs == {"status": "0"}, result.stderr
    assert f"{name} (spyre): COMPLIANT" in result.stdout


@pytest.mark.parametrize(("key", "status"), [("targets", 0), ("tragets", 1)])
def test_actionlint_knows_the_actions_inputs_and_outputs(project, key, status):
    workflow = f"""
        on: push
        jobs:
          review:
            runs-on: ubuntu-latest
            steps:
              - id: rules
                uses: ./rulecheck
                with: {{pack: spyre, {key}: kernels, format: sarif, output: out.sarif}}
              - if: steps.rules.outputs.status == '3'
                run: echo undecided
        """
    write(
        project, {".github/workflows/review.yml": workflow, "rulecheck/action.yml": (ROOT / "action.yml").read_bytes()}
    )
    result = run([require_program("actionlint")], project)
    assert (result.returncode, "tragets" in result.stdout) == (status, bool(status)), result.stdout


@pytest.fixture
def relay_workflow():
    """The one in the docs."""
    page = (DOCS / "pytorch-compat.md").read_text("utf-8")
    return next(each.body for each in blocks(page, needing_run=False) if "repository_dispatch" in each.body)


def test_actionlint_accepts_the_relay_workflow(project, relay_workflow):
    workflow = relay_workflow.replace("OWNER/rulecheck@COMMIT_OR_TAG", "./rulecheck")
    write(project, {".github/workflows/a.yml": workflow, "rulecheck/action.yml": (ROOT / "action.yml").read_bytes()})
    result = run([require_program("actionlint")], project)
    assert result.returncode == 0, result.stdout


def test_the_relay_workflow_gives_the_payload_to_no_shell(relay_workflow):
    steps = yaml.safe_load(relay_workflow)["jobs"]["check"]["steps"]
    assert [step for step in steps if "run" in step] == []
    assert [key for step in steps for key, value in step["with"].items() if "${{" in str(value)] == ["ref"]


def test_the_readiness_report_accepts_the_relay_workflow(tmp_path, relay_workflow):
    backend = shutil.copytree(EXAMPLES / "backend", tmp_path / "backend")
    write(backend, {".github/workflows/relay.yml": relay_workflow})
    [report] = rulecheck.check(rulecheck.load_pack("pytorch-ice"), backend)
    assert [step["met"] for step in report.metadata["ci_relay"]] == [True, True, True]
