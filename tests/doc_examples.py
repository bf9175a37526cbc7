"""Runs the examples in docs/, a page at a time, in a scratch repository that holds a copy of examples/.

A block that starts with `# file: PATH` is written there, without that line. `sh` and `python` blocks run in order.
A command that ends in `# exits N` must exit N, and any other 0. `text`, `console`, `lua` and `js` blocks are only
shown, and a block after `<!-- needs: run -->` is left to the tests of `--run`.
"""

import contextlib
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from conftest import EXAMPLES, ROOT, commit_all, git

from rulecheck.dsl.reading import parse_document

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))
FENCE = re.compile(
    r"^(?P<needs> *<!-- needs: run -->\n+)? *(?P<fence>`{3,})(?P<language>\w*)\n(?P<body>.*?)^ *(?P=fence)$",
    re.M | re.S,
)


class Block(NamedTuple):
    language: str
    body: str


def blocks(text, needing_run):
    runnable = [each for each in FENCE.finditer(text) if each["language"] not in ("text", "console", "lua", "js")]
    found = [each for each in runnable if bool(each["needs"]) == needing_run]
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


def script_of(text, needing_run):
    """One shell runs the whole page, so that `cd` and variables last."""
    script = ""
    for command, status in (step for block in blocks(text, needing_run) for step in steps(block)):
        script += f"echo {shlex.quote('$ ' + command.strip()[:200])}\n{command}\n"
        script += f'ended=$?; [ $ended = {status} ] || {{ echo "exited $ended, and should exit {status}"; exit 1; }}\n'
    return script


def run_script(script, folder, **options):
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
        **options,
    )


def run_examples(text, folder, probe_python=None):
    script = f'rulecheck() {{ command rulecheck "$@" --python {shlex.quote(probe_python)}; }}\n' if probe_python else ""
    return run_script(script + script_of(text, bool(probe_python)), folder)


def run_examples_in_process(text, folder, cli):
    """The shell hands each `rulecheck` command to `cli`, since starting Python would take most of its time."""
    ours, theirs = socket.socketpair()
    # A request is a line of quoted words. Its reply is shell code that ends in a NUL.
    forward = f"""rulecheck() {{
        {{ printf '%q ' "$PWD" "$@"; echo; }} >&{theirs.fileno()}
        local reply; read -r -d '' reply <&{theirs.fileno()}; eval "$reply"
    }}
    """

    def run_shell():
        with theirs:
            return run_script(forward + script_of(text, False), folder, pass_fds=[theirs.fileno()])

    with ThreadPoolExecutor() as threads, ours, ours.makefile(encoding="utf-8") as requests:
        shell = threads.submit(run_shell)
        for here, *arguments in map(shlex.split, requests):
            with contextlib.chdir(here):
                status, out, err = cli(*arguments)
            reply = f"printf %s {shlex.quote(err)} >&2; printf %s {shlex.quote(out)}; return {status}\0"
            ours.sendall(reply.encode())
    return shell.result()


def scratch_repository(folder):
    shutil.copytree(EXAMPLES, folder / "examples")
    commit_all(folder)
    git(folder, "config", "user.name", "test")
    git(folder, "config", "user.email", "test@example.invalid")
    return folder
