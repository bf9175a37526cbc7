"""The skills for coding agents: their form, their commands, and the JSON fields that they name."""

import json
import re

import pytest
import yaml
from conftest import ROOT, write
from doc_examples import run_examples_in_process, scratch_repository

SKILLS = {path.parent.name: path.read_text("utf-8") for path in sorted(ROOT.glob("skills/*/SKILL.md"))}
# What the agent sets, for each run of a skill's commands.
VARIABLES = {
    "spyre-review": ["TARGET=examples/kernels/rms_norm GPU_KERNEL=examples/gpu/softmax"],
    "pytorch-readiness": ["TARGET=examples/backend", "TARGET=closed"],
}
PRIVATE_BACKEND = {
    "closed/pyproject.toml": '[project]\nname = "torch_closed"\nversion = "1"\n',
    "closed/torch_closed/__init__.py": "import torch\n",
    "closed/torch_closed/core.so": b"\x7fELF",
    "saved-pages/guide.html": "<p>Training is supported through autograd on every card.</p>\n",
}


@pytest.mark.parametrize("name", VARIABLES)
def test_a_skill_has_the_standard_frontmatter(name):
    assert set(SKILLS) == set(VARIABLES)
    before, frontmatter, _ = SKILLS[name].split("---\n", 2)
    fields = yaml.safe_load(frontmatter)
    assert (before, set(fields), fields["name"]) == ("", {"name", "description"}, name)
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    assert "Use when" in fields["description"] and len(fields["description"]) <= 1024
    assert f"(skills/{name}/SKILL.md)" in (ROOT / "README.md").read_text("utf-8")


def values_at(holders, path):
    for step in path.split("."):
        holders = [each[key] for each in holders if isinstance(each, dict) and (key := step.removesuffix("[]")) in each]
        holders = [item for each in holders for item in each] if step.endswith("[]") else holders
    return holders


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIABLES)
def test_its_commands_run_and_write_the_fields_that_it_names(name, tmp_path, cli):
    folder = write(scratch_repository(tmp_path), PRIVATE_BACKEND)
    reports = []
    for variables in VARIABLES[name]:
        done = run_examples_in_process(f"```sh\n{variables}\n```\n{SKILLS[name]}", folder, cli)
        assert done.returncode == 0, done.stdout[-5000:]
        reports += [each for path in folder.glob("*.json") for each in json.loads(path.read_text())["reports"]]
    if name == "spyre-review":
        reports += cli("--pack", "spyre", "examples/kernels/swiglu", "-f", "json").reports
    else:
        assert "guide.html:1" in values_at(reports, "metadata.research.topics[].statements[].source")
        assert True in values_at(reports, "sections[].rules[].answered")
    rules = values_at(reports, "sections[].rules[]")
    holders = {"report": reports, "rule": rules, "finding": values_at(rules, "findings[]")}
    named = re.findall(r"`(report|rule|finding)\.([^`]+)`", SKILLS[name])
    assert len(named) > 10
    assert [f"{holder}.{path}" for holder, path in named if not values_at(holders[holder], path)] == []
