"""Runs the examples in docs/, a page at a time, in a scratch repository that holds a copy of examples/.

A block that starts with `# file: PATH` is written there, without that line. `sh` and `python` blocks run in order.
A command that ends in `# exits N` must exit N, and any other 0. `text` and `console` blocks are only shown, and a block
after `<!-- needs: run -->` is left to the tests of `--run`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from conftest import EXAMPLES, ROOT, commit_all, git

from rulecheck.dsl.documents import parse_document
from rulecheck.dsl.vocabulary import FUNCTIONS, GLOBALS, METHODS, TYPES, own_members
from rulecheck.facts.tiles.kinds import KINDS

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))
FENCE = re.compile(
    r"^(?P<needs> *<!-- needs: run -->\n+)? *(?P<fence>`{3,})(?P<language>\w*)\n(?P<body>.*?)^ *(?P=fence)$",
    re.M | re.S,
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Block(NamedTuple):
    language: str
    body: str


def blocks(text):
    found = [each for each in FENCE.finditer(text) if not each["needs"] and each["language"] not in ("text", "console")]
    return [Block(each["language"], textwrap.dedent(each["body"])) for each in found]


def commands(script):
    """A command ends at the first line where the shell finds it complete."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        syntax = subprocess.run(["bash", "-n"], input=pending, capture_output=True, text=True)
        if not line.endswith("\\\n") and not syntax.stderr:
            if pending.strip() and not pending.lstrip().startswith("#"):
                yield pending
            pending = ""
    assert not pending, f"unfinished command: {pending}"


def steps(block):
    """Shell commands, each with the status that it must exit with."""
    if file := re.match(r"# file: (\S+)\n", block.body):
        folder, path, text = map(shlex.quote, (os.path.dirname(file[1]) or ".", file[1], block.body[file.end() :]))
        yield f"mkdir -p {folder} && printf %s {text} > {path}", 0
    elif block.language == "python":
        yield shlex.join([sys.executable, "-c", block.body]), 0
    elif block.language == "sh":
        for command in commands(block.body):
            expected = re.search(r"# exits (\d+)\s*\Z", command)
            yield command, int(expected[1]) if expected else 0
    else:
        assert block.language in ("yaml", "toml", "json"), f"mark this block as `sh`, `text` or a file:\n{block.body}"
        parse_document(block.body, f"fragment.{block.language}")


def run_examples(text, folder):
    """One shell runs the whole page, so that `cd` and variables last."""
    script = ""
    for command, status in (step for block in blocks(text) for step in steps(block)):
        script += f"echo {shlex.quote('$ ' + command.strip()[:200])}\n{command}\n"
        script += f'ended=$?; [ $ended = {status} ] || {{ echo "exited $ended, and should exit {status}"; exit 1; }}\n'
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


@each_page
def test_the_examples_run(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    commit_all(tmp_path)
    git(tmp_path, "config", "user.name", "test")
    git(tmp_path, "config", "user.email", "test@example.invalid")
    done = run_examples(page.read_text("utf-8"), tmp_path)
    assert done.returncode == 0, done.stdout[-5000:]


@pytest.mark.parametrize(
    ("page", "passes"),
    [
        ("```sh\nfalse\ntrue\n```", False),
        ("```sh\nfalse && true\n```", False),
        ("```sh\ntrue  # exits 1\n```", False),
        ("```python\nassert 1 == 2\n```", False),
        ("```sh\ntest a = \\\n  b  # exits 1\n```", True),
        ("```yaml\n# file: a/b.yaml\nit's: 1\n```\n```sh\ncd a\n```\n```sh\ngrep -q it b.yaml\n```", True),
        ("<!-- needs: run -->\n```sh\nfalse\n```\n```console\nfalse\n```", True),
    ],
)
def test_a_wrong_example_is_noticed(page, passes, tmp_path):
    assert (run_examples(page, tmp_path).returncode == 0) == passes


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
    text = (DOCS / "reference.md").read_text("utf-8")
    tables = [GLOBALS, FUNCTIONS, KINDS, *METHODS.values(), *map(own_members, TYPES.values())]
    assert {name for table in tables for name in table} <= set(re.findall(r"^\| `+(\w+)", text, re.M))
    assert set(TYPES) <= set(re.findall(r"^### (\w+)", text, re.M))


def test_a_name_with_no_description_stops_the_reference(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    import reference

    monkeypatch.setitem(FUNCTIONS, "len", FUNCTIONS["len"]._replace(doc=""))
    with pytest.raises(SystemExit, match="`len` has no description"):
        reference.vocabulary("general")
    with pytest.raises(SystemExit, match=r"`a\[\]\.b` has no description"):
        list(reference.key_rows({"items": {"properties": {"b": {}}}}, "a"))
