"""The mechanism behind --run, with probes that need only the standard library."""

import os
import signal
import subprocess
import sys
import time

import pytest
from conftest import MANIFEST, write

SCRIPT = """
    import ctypes, os, subprocess, sys, time

    def echo(facts):
        print("noise on stdout")
        open("litter", "w").close()
        return {"pid": os.getpid(), "facts": facts, "mode": os.environ["MODE"]}

    def raises(facts):
        raise ValueError("no good")

    def segfaults(facts):
        ctypes.string_at(0)

    def exits(facts):
        print("goodbye", file=sys.stderr, flush=True)
        os._exit(7)

    def hangs(facts):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
        open(facts, "w").write(f"{os.getpid()} {child.pid}")
        time.sleep(600)
"""
PROBES = "probes: {main: {script: probes/main.py, needs: [json], env: {MODE: test}}}\n"


@pytest.fixture
def pack(tmp_path):
    def make(*calls, probes=PROBES):
        rules = {
            f"rules/r{number}.yaml": f"id: r{number}\nlet: {{result: \"probe('main', {call})\"}}\n"
            "where: result.status\n"
            "evidence: '{result.status} {result.message or result.value}'\n"
            for number, call in enumerate(calls)
        }
        write(tmp_path / "target", {"a.py": ""})
        return write(tmp_path / "pack", {"pack.yaml": MANIFEST + probes, "probes/main.py": SCRIPT, **rules})

    return make


def messages(result):
    return [rule["findings"][0]["message"] for rule in result.reports[0]["sections"][0]["rules"]]


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_nothing_runs_without_the_flag(cli, pack, tmp_path):
    result = cli("--pack", pack(f"'hangs', '{tmp_path / 'ran'}'"), "target")
    assert result.status == 3
    assert "it takes --run" in result.out
    assert not (tmp_path / "ran").exists()


def test_a_pack_cannot_switch_it_on(cli, pack):
    result = cli("--pack", pack("'echo'", probes=PROBES + "parameters: {run: {default: true}}\n"), "target")
    assert "it takes --run" in result.out


def test_probes_share_a_child_and_a_crash_costs_one(cli, pack, tmp_path):
    calls = ["'echo', [1]", "'raises'", "'echo', [2]", "'segfaults'", "'exits'", "'echo', [3]"]
    result = cli("--pack", pack(*calls), "target", "--run", "-f", "json")
    first, raised, second, crashed, exited, third = messages(result)
    pids = [int(each.split("pid=")[1].split(",")[0]) for each in (first, second, third)]
    assert first.endswith("facts=(1), mode=test")
    assert raised == "raised ValueError: no good"
    assert crashed.startswith("crashed the process crashed with SIGSEGV")
    assert exited == "crashed the process exited with status 7 after printing `goodbye`"
    assert pids[0] == pids[1] != pids[2]
    assert not any(map(is_alive, pids))
    assert "segfaults" in result.err
    assert not list(tmp_path.rglob("litter"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands escaped grandchildren back")
@pytest.mark.slow
def test_a_hang_is_stopped_with_all_that_it_started(cli, pack, tmp_path):
    calls = [f"'hangs', '{tmp_path / 'pids'}'", "'echo'"]
    hung, later = messages(cli("--pack", pack(*calls), "target", "--run", "--probe-seconds", "2", "-f", "json"))
    assert (hung, later[:2]) == ("timeout it hung, and was stopped after 2 s", "ok")
    assert not any(is_alive(int(pid)) for pid in (tmp_path / "pids").read_text().split())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands escaped grandchildren back")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_rulecheck(pack, tmp_path, how):
    record = tmp_path / "pids"
    command = [sys.executable, "-m", "rulecheck", "--pack", pack(f"'hangs', '{record}'"), tmp_path / "target", "--run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + 60
        while not (record.exists() and record.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(how)
        assert "Traceback" not in process.communicate()[1]
    pids = [int(pid) for pid in record.read_text().split()]
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, pids))


@pytest.mark.parametrize(
    ("probes", "arguments", "words"),
    [
        (PROBES.replace("json", "no_such_library"), [], "pip install no_such_library"),
        (PROBES, ["--python", "no-such-python"], "not a program"),
        (PROBES.replace("probes/main.py", "../outside.py"), [], "outside the pack"),
    ],
)
def test_what_is_missing_is_said(cli, pack, probes, arguments, words):
    result = cli("--pack", pack("'echo'", probes=probes), "target", "--run", *arguments)
    assert result.status == 2
    assert words in result.err
