"""The docs: their examples run, their links resolve, and their generated parts are current."""

import re
import subprocess
import sys

import pytest
from conftest import ROOT
from doc_examples import DOCS, FENCE, PAGES, run_examples, run_examples_in_process, scratch_repository

from rulecheck.dsl.vocabulary import FUNCTIONS, GLOBALS, METHODS, TYPES, own_members
from rulecheck.facts import load_all
from rulecheck.facts.kernels.graph.interpreter import KINDS


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, cli):
    text, folder = page.read_text("utf-8"), scratch_repository(tmp_path)
    # The tutorial uses every command, so it shows that each works in a process of its own.
    done = run_examples(text, folder) if page.name == "tutorial.md" else run_examples_in_process(text, folder, cli)
    assert done.returncode == 0, done.stdout[-5000:]
    assert re.findall(r"(?m)^warning: \S+\.(?:yaml|toml):\d+: .*", done.stdout) == []


@pytest.mark.parametrize(
    ("page", "passes"),
    [
        ("```sh\nfalse\ntrue\n```", False),
        ("```sh\nfalse && true\n```", False),
        ("```sh\ntrue  # exits 1\n```", False),
        ("```python\nassert 1 == 2\n```", False),
        ("```sh\ntest a = \\\n  b  # exits 1\n```", True),
        ("```yaml\n# file: a/b.yaml\nit's: 1\n```\n```sh\ncd a\n```\n```sh\ngrep -q it b.yaml\n```", True),
        ("```sh\nrulecheck --pack nothing\n```", False),
        ("```sh\nrulecheck --version | grep -q nothing\n```", False),
        ("```sh\nmkdir 'a b' && cd 'a b' && rulecheck new pack p | grep Wrote && test -d p\n```", True),
        ("<!-- needs: run -->\n```sh\nfalse\n```\n```console\nfalse\n```", True),
    ],
)
def test_a_wrong_example_is_noticed(page, passes, tmp_path, cli):
    assert (run_examples_in_process(page, tmp_path, cli).returncode == 0) == passes


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for path, anchor in set(re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose)):
        linked = page.parent / path if path else page
        assert linked.exists(), f"{page.name} links to {path}"
        assert not anchor or anchor in anchors(linked), f"{linked.name} has no heading #{anchor}"


def test_generated_parts_are_current_and_everything_is_described():
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/generate_docs.py", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_reference_names_the_whole_vocabulary():
    load_all()
    text = (DOCS / "reference.md").read_text("utf-8")
    tables = [GLOBALS, FUNCTIONS, KINDS, *METHODS.values(), *map(own_members, TYPES.values())]
    assert {name for table in tables for name in table} <= set(re.findall(r"^\| `+(?:\w+\.)?(\w+)", text, re.M))
    assert set(TYPES) <= set(re.findall(r"^### (\w+)", text, re.M))


def test_a_name_with_no_description_stops_the_reference(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    import reference

    monkeypatch.setitem(FUNCTIONS, "len", FUNCTIONS["len"]._replace(doc=""))
    with pytest.raises(SystemExit, match="`len` has no description"):
        reference.vocabulary("general")
    with pytest.raises(SystemExit, match=r"`a\[\]\.b` has no description"):
        list(reference.key_rows({"items": {"properties": {"b": {}}}}, "a"))


def test_the_reference_lists_each_function_that_the_interpreter_names():
    graph = "".join(path.read_text("utf-8") for path in (ROOT / "engine/facts/kernels/graph").glob("*.py"))
    listed = (DOCS / "reference.md").read_text("utf-8").partition("| `function` | Written as")[2].partition("<!--")[0]
    named = set(re.findall(r'elementwise\("(\w+)"', graph))
    assert named and named <= set(re.findall(r"^\| `(\w+)`", listed, re.M))
