"""However the program is started or stopped, it ends without a traceback."""

import os
import subprocess
import sys
import zipfile

import pytest
from conftest import EXAMPLES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell, signals and the password database")
PASSES = ["--no-config", "--pack", "spyre", str(EXAMPLES / "kernels/rms_norm")]
FAILS = ["--no-config", "--pack", "spyre", str(EXAMPLES / "kernels/swiglu")]
COMMAND = [sys.executable, "-m", "rulecheck"]
INTERRUPTED_AT_IMPORT = """
import runpy, signal, sys
module = sys.argv.pop(1)
sys.addaudithook(lambda event, details: event == "import" and details[0] == module and signal.raise_signal(2))
runpy.run_module("rulecheck", run_name="__main__")
"""


def python(program, *arguments):
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("closing", "arguments", "status"),
    [(">&-", FAILS, 1), ("<&- >&- 2>&-", PASSES, 0), (">&-", ["rules", *PASSES[:3]], 0), ("2>&-", ["-p", "none"], 2)],
)
@pytest.mark.slow
def test_a_closed_stream_keeps_the_exit_status(closing, arguments, status):
    done = subprocess.run(["bash", "-c", f'exec "$@" {closing}', "-", *COMMAND, *arguments], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, b"", b"")


@pytest.mark.parametrize("arguments", [["--help"], ["rules", *PASSES[:3]]])
def test_a_broken_pipe_keeps_the_exit_status_of_any_command(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("module", ["rulecheck.dsl.errors", "rulecheck.session", "tree_sitter"])
def test_ctrl_c_during_an_import_ends_quietly(module):
    done = python(INTERRUPTED_AT_IMPORT, module, *PASSES)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_the_subpackage_does_not_hide_the_function_render():
    done = python("import rulecheck.render.text, rulecheck; print(type(rulecheck.render).__name__)")
    assert done.stdout == "function\n", done.stderr


def test_an_everyday_command_does_not_import_typer():
    program = "import sys; from rulecheck.cli.main import run; print(run(sys.argv[1:]), 'typer' in sys.modules)"
    assert python(program, *PASSES, "--select", "invariants", "-o", os.devnull).stdout == "0 False\n"


@pytest.fixture
def homeless(monkeypatch):
    def no_entry(user):
        raise KeyError(user)

    monkeypatch.setattr("pwd.getpwuid", no_entry)
    for name in ("HOME", "XDG_CACHE_HOME", "RULECHECK_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)


def test_a_review_needs_no_home(cli, make_pack, homeless, tmp_path):
    make_pack("id: r\nwhere: true\nevidence: found\n")
    result = cli("--pack", "./pack", ".")
    assert (result.status, result.err, os.listdir(tmp_path)) == (1, "", ["pack"])


def test_an_archive_with_no_home_asks_for_a_cache(cli, make_pack, homeless, tmp_path):
    make_pack("id: r\nwhere: true\nevidence: found\n")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.py", "x = 1\n")
    result = cli("--pack", "./pack", "a.zip")
    assert result.status == 2 and "no home folder" in result.err and "RULECHECK_CACHE_DIR" in result.err
