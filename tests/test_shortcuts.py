"""Caches, prefilters, processes and the quick reader of options save time, and change no result."""

import json
import os
import re
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest
from conftest import EXAMPLES, ROOT, write

import rulecheck
from rulecheck import packs
from rulecheck.cli import check, main
from rulecheck.cli.everyday import everyday_request
from rulecheck.dsl import checker, loader, parser
from rulecheck.dsl.cache import code_stamp
from rulecheck.evaluate.review import Review

TARGETS = {"spyre": EXAMPLES / "kernels", "pytorch-ice": EXAMPLES / "backend"}


def outcome(pack, target, cache, *options, **environment):
    command = [sys.executable, "-m", "rulecheck", "-p", pack, target, "-f", "json", "--no-report", "--no-config"]
    environment = os.environ | {"RULECHECK_CACHE_DIR": str(cache), "RULECHECK_NO_SHORTCUTS": ""} | environment
    done = subprocess.run([*command, *options], env=environment, capture_output=True)
    reports = json.loads(done.stdout)["reports"]
    for report in reports:
        report["metadata"].update(date=None, duration_seconds=None)
    return done.returncode, json.dumps(reports, indent=0).split("\n")


@pytest.mark.slow
@pytest.mark.parametrize("pack", TARGETS)
def test_the_cache_and_the_hash_seed_change_nothing(pack, tmp_path):
    # An edited copy, for which nothing was prebuilt.
    copy = shutil.copytree(ROOT / "rulepacks" / pack, tmp_path / pack)
    write(copy, {"pack.yaml": (copy / "pack.yaml").read_text("utf-8") + "# Edited.\n"})
    cache, run = tmp_path / "cache", (copy, TARGETS[pack])
    plain = outcome(*run, cache, RULECHECK_NO_SHORTCUTS="1", PYTHONHASHSEED="0")
    assert not cache.exists()
    assert outcome(*run, cache, PYTHONHASHSEED="1") == plain
    assert outcome(*run, cache, PYTHONHASHSEED="2") == plain
    # The largest entry holds a file, and the smallest the result of the checks.
    smallest, *_, largest = sorted(cache.rglob("*.json"), key=lambda entry: entry.stat().st_size)
    wholes = {entry: entry.read_bytes() for entry in (smallest, largest)}
    for entry, whole in wholes.items():
        entry.write_bytes(whole[: len(whole) // 2] + b"\xff")
    assert outcome(*run, cache, PYTHONHASHSEED="3") == plain
    assert {entry: entry.read_bytes() for entry in wholes} == wholes


def test_a_cache_that_cannot_be_written_changes_nothing(cli, tmp_path, monkeypatch):
    def reports():
        found = cli("-p", EXAMPLES / "packs/web-service", tmp_path, "-f", "json").reports
        return [report["sections"] for report in found]

    write(tmp_path, {"app.py": "import requests\nrequests.get(url)\n"})
    usual = reports()
    monkeypatch.setenv("RULECHECK_CACHE_DIR", str(tmp_path / "app.py/cache"))
    assert reports() == usual


def test_a_copy_is_not_checked_again_and_only_its_edits_are_parsed(make_pack, tmp_path, monkeypatch):
    monkeypatch.setenv("RULECHECK_CACHE_DIR", str(tmp_path / "cache"))
    original = make_pack("id: r\nwhere: 1 > 2\nevidence: found\n").folder
    copy = shutil.copytree(original, tmp_path / "copy")
    parse, check = Mock(wraps=parser.parse), Mock(wraps=checker.check_pack)
    monkeypatch.setattr(parser, "parse", parse)
    monkeypatch.setattr(checker, "check_pack", check)
    assert rulecheck.load_pack(copy).rules["r"].place.path == str(copy / "rules/rule.yaml")
    assert (parse.call_count, check.call_count) == (0, 0)
    rulecheck.load_pack(write(copy, {"rules/s.yaml": "id: s\nwhere: 3 > 4\nevidence: new\n"}))
    assert ([call.args[1] for call in parse.call_args_list], check.call_count) == (["3 > 4", "new"], 1)


@pytest.fixture
def prebuilt(make_pack, tmp_path, monkeypatch):
    """A pack that stands for the built-in ones, after the build, on a machine with an empty cache."""
    folder = make_pack("id: r\nwhere: 1 > 2\nevidence: found\n").folder
    monkeypatch.setenv("RULECHECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(loader, "builtin_packs", lambda: {str(folder): folder})
    monkeypatch.setattr("rulecheck.dsl.cache.PREBUILT", tmp_path / "prebuilt")
    packs.prebuild(tmp_path / "prebuilt")
    monkeypatch.setattr(parser, "parse", Mock(wraps=parser.parse))
    monkeypatch.setattr(checker, "check_pack", Mock(wraps=checker.check_pack))
    return folder


def test_a_prebuilt_pack_is_not_checked_on_its_first_run(prebuilt, tmp_path):
    assert list(rulecheck.load_pack(prebuilt).rules) == ["r"]
    assert (parser.parse.called, checker.check_pack.called, (tmp_path / "cache").exists()) == (False, False, False)


def test_a_prebuilt_pack_that_was_edited_is_checked(prebuilt):
    write(prebuilt, {"rules/rule.yaml": "id: r\nwhere: 1 > x\nevidence: found\n"})
    with pytest.raises(rulecheck.RulecheckError, match="`x`"):
        rulecheck.load_pack(prebuilt)


def test_other_facts_check_a_prebuilt_pack_again_without_parsing_it(prebuilt, monkeypatch):
    monkeypatch.setattr(packs, "_code_stamp", lambda: "other")
    rulecheck.load_pack(prebuilt)
    assert (parser.parse.called, checker.check_pack.called) == (False, True)


def test_damaged_prebuilt_entries_are_ignored(prebuilt, tmp_path):
    for entry in (tmp_path / "prebuilt").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b'"r"', b'"s"'))
    assert list(rulecheck.load_pack(prebuilt).rules) == ["r"]
    assert parser.parse.called


def test_the_stamp_of_the_code_follows_its_text_and_not_its_time(tmp_path):
    before = code_stamp(write(tmp_path, {"a.py": "x = 1\n"}), "*.py")
    os.utime(tmp_path / "a.py", (1, 1))
    assert code_stamp(tmp_path, "*.py") == before != code_stamp(write(tmp_path, {"a.py": "x = 2\n"}), "*.py")


@pytest.mark.slow
def test_a_review_imports_nothing_that_only_loading_or_cures_need():
    rulecheck.load_pack("spyre")
    review = ["-m", "rulecheck", "--no-config", "-p", "spyre", EXAMPLES / "kernels/rms_norm"]
    done = subprocess.run([sys.executable, "-v", *review], capture_output=True, text=True, check=True)
    imported = set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr))
    assert "rulecheck.facts.kernels.replay.study" in imported
    assert not imported & {"yaml", "lark", "jsonschema", "typer", "rich", "jinja2"}
    assert not imported & {"rulecheck.rewrite", "rulecheck.facts.kernels.analyses.windows.records"}


@pytest.mark.slow
def test_the_number_of_jobs_changes_nothing(tmp_path):
    # One more kernel than jobs, so that a worker takes a second.
    for listing in sorted(ROOT.glob("benchmarks/kernels/*/edits.toml"))[-4:]:
        shutil.copytree(listing.parent, tmp_path / listing.parent.name)
    run = ("spyre", tmp_path, os.environ["RULECHECK_CACHE_DIR"])
    assert outcome(*run, "--jobs", "1", PYTHONHASHSEED="1") == outcome(*run, "--jobs", "3", PYTHONHASHSEED="2")


def test_an_edit_of_the_same_size_and_time_is_noticed(make_pack, cli, tmp_path):
    make_pack("id: r\nwhere: 1 > 2\nevidence: found\n")
    assert cli("-p", "./pack", ".").status == 0
    rule = tmp_path / "pack/rules/rule.yaml"
    before = rule.stat()
    write(rule.parent, {rule.name: rule.read_text().replace(">", "<")})
    os.utime(rule, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cli("-p", "./pack", ".").status == 1


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["a", "b c", "", "check"],
        ["-p", "x", "a", "--pack", "y", "b"],
        ["-f", "json", "--format", "sarif", "-o", "x", "--output", "y/", "--report-dir", "z"],
        ["--changed", "a", "--no-config", "--no-report", "--no-report"],
        ["-o", "--changed", "-p", "-f"],
        ["-o", "", "--report-dir", "~/x"],
        ["-o", "-", "-p", "--"],
    ],
)
def test_everyday_options_are_read_as_typer_reads_them(arguments, monkeypatch):
    seen = []
    monkeypatch.setattr(check, "execute", lambda request: seen.append(request) or 0)
    monkeypatch.setenv("RULECHECK_NO_SHORTCUTS", "1")
    assert main.run(["check", *arguments]) == 0
    assert seen == [everyday_request(arguments)]


@pytest.mark.parametrize("arguments", [["-p"], ["--pack=x", "a"], ["--", "-a"], ["-"], ["--help"], ["--cores", "8"]])
def test_other_options_are_left_to_typer(arguments):
    assert everyday_request(arguments) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("helper_dies", [False, True])
def test_a_backend_scored_in_two_processes_gets_the_same_report(cli, monkeypatch, helper_dies):
    def report(jobs):
        (found,) = cli("--pack", "pytorch-ice", EXAMPLES / "backend", "-f", "json", "--jobs", jobs).reports
        return found | {"metadata": found["metadata"] | {"duration_seconds": None}}

    adopted, adopt = [], Review.adopt
    monkeypatch.setattr("rulecheck.running.reviewing._FILES_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(Review, "adopt", lambda self, *results: adopted.append(adopt(self, *results)))
    if helper_dies:
        monkeypatch.setattr("rulecheck.running.split_scoring._score", lambda *_: os._exit(1))
    assert report(2) == report(1)
    assert bool(adopted) != helper_dies
