import functools
import gc
import json
import os
import shutil
import signal
import subprocess
import tarfile
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

import rulecheck
from rulecheck.cli.main import run
from rulecheck.dsl import loader
from rulecheck.dsl.confinement import builtin_root

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
RELEASED = ROOT / "tests/released"
MANIFEST = "format: 1\nname: demo\nversion: 1\nsections: [{id: rules}]\n"


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would the children that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Or each of the many children would compile rulecheck anew, which takes longer than its review.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each run starts with an empty cache, which its workers inherit and share.
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory(prefix="rulecheck-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["RULECHECK_CACHE_DIR"] = cache.name
    # As the command line does: a review makes many objects and few cycles.
    gc.set_threshold(100_000, 20, 20)


def pytest_collection_finish():
    gc.freeze()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def reports(self):
        return json.loads(self.out)["reports"]


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
    return folder


def unpack_released(folder, *names):
    for name in names:
        with tarfile.open(RELEASED / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folder


def rule_of(report, rule_id):
    return next(rule for rule in report.rules if rule.id == rule_id)


@pytest.fixture(scope="session", autouse=True)
def built_in_packs_load_once():
    """Their files never change during a run, and loading one takes as long as a review."""
    load, load_once = loader.load, functools.cache(loader.load)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loader, "load", lambda at, *rest: (load_once if at.parent == builtin_root() else load)(at, *rest))
        yield


@pytest.fixture(scope="session")
def spyre():
    return rulecheck.load_pack("spyre")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, from the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def kernel(tmp_path):
    """A copy of the compliant example, at kernels/rms_norm."""
    return Path(shutil.copytree(EXAMPLES / "kernels/rms_norm", tmp_path / "kernels/rms_norm"))


@pytest.fixture
def make_pack(tmp_path):
    def make(rule, manifest="", name="rule.yaml"):
        files = {"pack.yaml": MANIFEST + textwrap.dedent(manifest), f"rules/{name}": rule}
        return rulecheck.load_pack(write(tmp_path / "pack", files))

    return make


@pytest.fixture
def review(tmp_path, make_pack):
    """The result of one rule on some files."""

    def run_rule(rule, files, manifest=""):
        (tmp_path / "target").mkdir(exist_ok=True)
        target = write(tmp_path / "target", {"a.py": files} if isinstance(files, str | bytes) else files)
        return next(rulecheck.check(make_pack(rule, manifest), target)[0].rules)

    return run_rule


@pytest.fixture
def evaluate(review):
    """An expression's value, as evidence prints it."""

    def value_of(expression, files=None, manifest=""):
        rule = json.dumps({"id": "r", "where": True, "let": {"v": expression}, "evidence": "{v}"})
        result = review(rule, files or {}, manifest)
        return result.findings[0].message if result.findings else f"{result.status}: {result.reason}"

    return value_of


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Add files")
    return git(folder, "rev-parse", "HEAD").strip()


def require_program(name):
    """Its path. A missing program skips the test, except in CI."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
