"""Past a limit, or when the machine fails us, the answer is quick and clear, and nothing passes in silence."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ROOT, rule_of, write

import rulecheck
from rulecheck.dsl import limits
from rulecheck.dsl.errors import RulecheckError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, /dev/full and ulimit")
COMMAND = [sys.executable, "-m", "rulecheck", "--pack", "spyre", "--format", "json"]
CALLS = "id: r\nquery: (call) @call\nevidence: found\n"
TOO_MUCH = {
    "indent": ("".join(" " * level + "if x:\n" for level in range(511)) + " " * 511 + "pass\n", "200 levels"),
    "file": ("x = 1\n" * 3_500_000, "8 MiB"),
    "python": ("x = 1\n" * 1_000_000, "2 MiB"),
    "line": ("x = [" + "1," * 2_500_000 + "]\n", "512 KiB"),
    "comments": ("# comment\n" * 20_000, "comment lines"),
    "brackets": ("x = " + "(" * 5000 + ")" * 5000, "nested"),
    "sum": ("x = 1" + " + 1" * 100_000, "nested"),
}


def run_under(limit, *arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = ["bash", "-c", f'{limit}; exec "$@"', "-", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, text=True, timeout=60, **streams)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULECHECK_DEBUG", raising=False)


@on_linux
@pytest.mark.parametrize("cap", ["true", "ulimit -v 400000"])
@pytest.mark.slow
def test_oversized_kernels_are_reported(kernel, cap):
    for name, (text, _) in TOO_MUCH.items():
        write(shutil.copytree(kernel, kernel.with_name(name)), {"spyre.py": text.encode()})
    done = run_under(cap, "kernels", "--no-report", "--jobs", "1")
    reports = {report["name"]: report for report in json.loads(done.stdout)["reports"]}
    assert (done.returncode, reports["rms_norm"]["outcome"]) == (2, "pass")
    for name, (_, cause) in TOO_MUCH.items():
        assert cause in reports[name]["problems"][0]["message"]
        passed = [r["id"] for section in reports[name]["sections"] for r in section["rules"] if r["status"] == "PASS"]
        assert passed == []


@on_linux
def test_a_memory_cap_refuses_what_the_parser_might_crash_on(make_pack, tmp_path):
    make_pack("id: r\nlanguage: cpp\nquery: (call_expression) @call\nevidence: found\n")
    write(tmp_path, {"big/a.cpp": "int x = f(1);\n" * 400_000})
    command = ["bash", "-c", 'ulimit -v 400000; exec "$@"', "-", *COMMAND[:3], "-p", "./pack", "big"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3 and "memory" in done.stdout, done


@pytest.mark.parametrize(
    ("limit", "query", "source"),
    [
        ("REGEX_SECONDS", '((identifier) @x (#match? @x "^(a|aa)+$"))', "a" * 80 + "b"),
        ("QUERY_SECONDS", "(argument_list (_) @a (_) @b (_) @c)", "f(" + "x, " * 120 + ")"),
    ],
    ids=["pattern", "wildcards"],
)
def test_a_slow_query_is_an_error(review, monkeypatch, limit, query, source):
    monkeypatch.setattr(limits, limit, 0.05)
    started = time.process_time()
    result = review(json.dumps({"id": "r", "query": query, "evidence": "found"}), source)
    assert result.status == "ERROR" and "limit of 0.05 s" in result.reason
    assert time.process_time() - started < 5


def test_a_slow_parse_is_reported_and_spoils_no_other(review, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "PARSE_SECONDS", -1)
        assert "parsing it passed the limit" in review(CALLS, "g(1)\n" * 10).reason
    assert [finding.excerpt for finding in review(CALLS, "f()").findings] == ["f()"]


@pytest.mark.parametrize(
    ("limit", "value"), [("EXPRESSION_STEPS", 1000), ("RULE_SECONDS", 0.1), ("TARGET_SECONDS", -1)]
)
def test_endless_work_is_an_error(evaluate, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    result = evaluate("any(a < 0 for a in range(999) for b in range(999) for c in range(999))")
    assert result.startswith("ERROR") and f"limit of {value:,}" in result


@pytest.mark.parametrize(
    "rule",
    [
        "id: r\nevidence: x\nwhere: " + "(" * 3000 + "true" + ")" * 3000,
        "id: r\nevidence: x\nwhere: 1" + " + 1" * 3000,
        "id: r\nevidence: x\nquery: " + "(call " * 3000 + ")" * 3000 + " @x",
        "id: r\ndata: " + "[" * 3000 + "]" * 3000,
        "id: r\ndata:\n  a0: &a0 [x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
    ],
    ids=["brackets", "sum", "query", "document", "aliases"],
)
def test_an_oversized_rule_is_refused(make_pack, rule):
    with pytest.raises(RulecheckError, match=r"limit|deep|depth"):
        make_pack(rule)


def assert_launches_are_doubted(spyre, kernel, cause):
    (report,) = rulecheck.check(spyre, kernel)
    assert [Path(each.path).name for each in report.problems] == ["wrapper.py"]
    for name in ("grid-fits-32-cores", "no-gpu-settings"):
        assert rule_of(report, name).status == "UNKNOWN" and cause in rule_of(report, name).reason
    assert (report.outcome, rule_of(report, "no-block-pointers").status) == ("undecided", "PASS")


def test_no_rule_passes_on_an_unreadable_launch_file(spyre, kernel):
    write(kernel, {"wrapper.py": "def broken(:\n"})
    assert_launches_are_doubted(spyre, kernel, "syntax error")


def test_a_search_that_skips_a_file_proves_no_absence(review):
    rule = 'id: r\nwhere: len(codebase(target.files()).containing("eval", "python")) > 0\nevidence: found\n'
    assert review(rule, {"a.py": "x = 1", "logo.png": b"\x89\0\0\0"}).status == "PASS"
    assert review(rule, {"b.py": b"eval(x)\0"}).status == "UNKNOWN"


@on_linux
def test_a_full_disk_leaves_earlier_reports_whole(kernel, tmp_path):
    earlier = write(tmp_path / "out", {"report.json": "earlier"}) / "report.json"
    # Python would leave its bytecode cut short, for every later test to trip over.
    done = run_under("ulimit -f 1; export PYTHONDONTWRITEBYTECODE=1", kernel, "--output", earlier)
    assert (done.returncode, done.stderr) == (2, f"error: cannot write {earlier}: File too large\n")
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]
    done = run_under("exec >/dev/full", kernel)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the report: No space left on device\n")


@on_linux
def test_a_closed_pipe_keeps_the_exit_status(kernel):
    reader, writer = os.pipe()
    os.close(reader)
    done = run_under("true", kernel, "--no-report", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@on_linux
@pytest.mark.parametrize("event", ["killed worker", "ctrl-c"])
def test_an_interrupted_run_ends_cleanly(kernel, tmp_path, event):
    for number in range(100):
        shutil.copytree(kernel, kernel.with_name(f"copy{number}"))
    earlier = write(tmp_path, {"report.json": "earlier"}) / "report.json"
    command = [*COMMAND, "kernels", "--jobs", "2", "--output", earlier]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while len(workers := children.read_text().split()) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.2)
        if event == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        else:
            os.kill(int(workers[-1]), signal.SIGKILL)
        errors = process.communicate(timeout=30)[1]
    if event == "ctrl-c":
        assert (process.returncode, errors, earlier.read_text()) == (130, "", "earlier")
    else:
        assert process.returncode == 2 and "a worker process was killed" in errors and "Traceback" not in errors
        reports = json.loads(earlier.read_text())["reports"]
        assert len(reports) == 101 and any("killed" in str(report["problems"]) for report in reports)


def test_every_limit_is_documented():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    assert [name for name in vars(limits) if name.isupper() and f"`{name}`" not in page] == []
