"""`rulecheck vendor`. Git sources are repositories in the test's own folder."""

import itertools
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from conftest import MANIFEST, commit_all, git, write

import rulecheck
from rulecheck.cli.main import run
from rulecheck.source.git import without_credentials
from rulecheck.vendoring.lock import Lock
from rulecheck.vendoring.origin import Origin


def rule(name, evidence="found"):
    return f"id: {name}\nquery: (call) @call\nevidence: {evidence}\n"


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def lock_of(folder):
    return json.loads((folder / "rulecheck.lock").read_text())


@pytest.fixture
def upstream(tmp_path):
    files = {"pack.yaml": MANIFEST, **{f"rules/{name}.yaml": rule(name) for name in "abcde"}}
    return write(tmp_path / "repo/packs/demo", files)


@pytest.fixture
def copy(cli, tmp_path, upstream):
    assert cli("vendor", upstream, "copy").status == 0
    return tmp_path / "copy"


@pytest.mark.parametrize("name", ["spyre", "pytorch-ice"])
def test_a_built_in_pack_loads_from_its_copy(cli, tmp_path, name):
    assert cli("vendor", name, "rules/copy").status == 0
    assert list(rulecheck.load_pack("rules/copy").rules) == list(rulecheck.load_pack(name).rules)
    assert lock_of(tmp_path / "rules/copy")["source"] == name
    assert cli("vendor", name, "rules/copy", "--check").status == 0
    assert os.listdir("rules") == ["copy"]


def test_a_path_is_locked_from_the_copy_and_works_from_any_folder(cli, copy, upstream, monkeypatch):
    assert lock_of(copy)["source"] == "../repo/packs/demo"
    write(upstream, {"rules/f.yaml": rule("f")})
    monkeypatch.chdir(copy)
    assert cli("vendor", "--update", ".").status == 0
    assert Path("rules/f.yaml").exists()


def test_check_needs_no_source_and_ignores_line_ends_and_added_files(cli, copy, upstream):
    shutil.rmtree(upstream)
    write(copy, {"rules/a.yaml": rule("a").replace("\n", "\r\n").encode(), "rules/mine.yaml": rule("mine")})
    assert cli("vendor", "--check", "copy")[:2] == (
        0,
        "copy matches demo 1.\n  added     rules/mine.yaml (not drift)\n",
    )


def test_check_names_modified_and_missing_files(cli, copy):
    write(copy, {"rules/a.yaml": rule("a", "mine")})
    (copy / "rules/b.yaml").unlink()
    result = cli("vendor", "--check", "copy")
    assert (result.status, result.out.split()[-4:]) == (1, ["modified", "rules/a.yaml", "missing", "rules/b.yaml"])


OLD, MINE, NEW = rule("x"), rule("x", "mine"), rule("x", "new")


@pytest.mark.parametrize(
    ("locked", "here", "there", "after", "words"),
    [
        (OLD, OLD, NEW, NEW, "updated"),
        (OLD, OLD, None, None, "removed"),
        (None, None, NEW, NEW, "added"),
        (None, MINE, None, MINE, "up to date"),
        (OLD, MINE, OLD, MINE, "up to date"),
        (OLD, None, OLD, None, "up to date"),
        (OLD, NEW, NEW, NEW, "up to date"),
        (OLD, MINE, NEW, MINE, "rules/x.yaml: changed upstream, but edited here"),
        (OLD, None, NEW, None, "rules/x.yaml: changed upstream, but deleted here"),
        (OLD, MINE, None, MINE, "rules/x.yaml: removed upstream, but edited here"),
        (None, MINE, NEW, MINE, "rules/x.yaml: added upstream, but added here"),
    ],
)
def test_update(cli, tmp_path, upstream, locked, here, there, after, words):
    ours, theirs = tmp_path / "copy/rules/x.yaml", upstream / "rules/x.yaml"

    def put(path, text):
        path.write_text(text) if text else path.unlink(missing_ok=True)

    put(theirs, locked)
    cli("vendor", upstream, "copy")
    put(ours, here)
    put(theirs, there)
    assert words in cli("vendor", "--update", "copy").out
    assert cli("vendor", "--update", "copy").status == 0
    assert (ours.read_text() if ours.exists() else None) == after
    assert cli("vendor", "--check", "copy").status == (1 if there and after != there else 0)


def test_undoing_an_edit_lets_the_next_update_through(cli, copy, upstream):
    write(copy, {"rules/a.yaml": rule("a", "mine")})
    write(upstream, {"rules/a.yaml": rule("a", "new")})
    cli("vendor", "--update", "copy")
    cli("vendor", "--update", "copy")
    write(copy, {"rules/a.yaml": rule("a")})
    cli("vendor", "--update", "copy")
    assert (copy / "rules/a.yaml").read_text() == rule("a", "new")
    assert "edited_from" not in lock_of(copy)


def test_a_file_and_a_folder_can_change_places(cli, copy, upstream):
    for name in ("notes", "notes/one.md", "notes"):
        shutil.rmtree(upstream / "notes") if (upstream / "notes").is_dir() else (upstream / "notes").unlink(True)
        write(upstream, {name: "text"})
        assert cli("vendor", "--update", "copy").status == 0
        assert (copy / name).read_text() == "text"


def test_an_update_that_would_not_load_changes_nothing(cli, tmp_path, copy, upstream):
    write(copy, {"rules/mine.yaml": rule("f")})
    write(upstream, {"rules/f.yaml": rule("f"), "rules/a.yaml": rule("a", "new")})
    before = tree(tmp_path)
    result = cli("vendor", "--update", "copy")
    assert (result.status, tree(tmp_path)) == (2, before)
    assert "copy/rules/mine.yaml:1: duplicate id `f`" in result.err


@pytest.mark.parametrize("step", range(6))
def test_a_failure_at_any_step_leaves_the_old_copy_whole(cli, tmp_path, copy, upstream, monkeypatch, step):
    write(upstream, {"rules/a.yaml": rule("a", "new"), "docs/new.md": "text"})
    (upstream / "rules/b.yaml").unlink()
    before, replace, steps = tree(tmp_path), Path.replace, iter(range(100))

    def failing(path, to):
        if Path(to).resolve().is_relative_to(tmp_path) and next(steps) == step:
            raise OSError(28, "No space left on device")
        return replace(path, to)

    monkeypatch.setattr(Path, "replace", failing)
    result = cli("vendor", "--update", "copy")
    assert (result.status, tree(tmp_path)) == (2, before)
    assert "No space left" in result.err


def update_stopped_at(step, stop):
    """Whether a child process that updates the copy was stopped, as it was about to change a file for the nth time."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -stop
    steps = itertools.count()

    def stop_in_time(event, arguments):
        if event in ("os.rename", "os.rmdir") and next(steps) == step:
            os.kill(os.getpid(), stop)

    try:
        sys.addaudithook(stop_in_time)
        run(["vendor", "--update", "copy"])
    finally:
        os._exit(0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux swaps two folders in one step")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_a_signal_at_any_step_leaves_the_old_copy_or_the_new(cli, tmp_path, copy, upstream, stop):
    write(upstream, {"rules/a.yaml": rule("a", "new"), "docs/new.md": "text"})
    (upstream / "rules/b.yaml").unlink()
    old = shutil.copytree(copy, tmp_path / "old")
    cli("vendor", upstream, "new")
    for step in itertools.count():
        shutil.rmtree(copy)
        shutil.copytree(old, copy)
        if not update_stopped_at(step, getattr(signal, stop)):
            break
        assert tree(copy) in (tree(old), tree(tmp_path / "new"))
        assert stop == "SIGKILL" or not list(tmp_path.glob(".copy-*"))
    assert (step > 6, tree(copy)) == (True, tree(tmp_path / "new"))


@pytest.mark.parametrize("is_repository", [False, True])
def test_an_update_keeps_the_folder_itself(cli, copy, upstream, is_repository):
    if is_repository:
        commit_all(copy)
    write(upstream, {"rules/a.yaml": rule("a", "new")})
    before = copy.stat()
    assert "updated" in cli("vendor", "--update", "copy").out
    assert (os.path.samestat(before, copy.stat()), (copy / ".git").exists()) == (True, is_repository)
    assert (copy / "rules/a.yaml").read_text() == rule("a", "new")


@pytest.mark.parametrize(
    "fragment", ["egg=demo&subdirectory=packs/demo", "subdirectory=packs/demo&egg=demo", "packs/demo"]
)
def test_git_with_a_short_hash_and_pips_fragments(cli, tmp_path, upstream, fragment):
    repo = tmp_path / "repo"
    first = commit_all(repo)
    write(upstream, {"rules/f.yaml": rule("f")})
    commit_all(repo)
    assert cli("vendor", f"git+{repo.as_uri()}@{first[:7]}#{fragment}", "copy").status == 0
    assert "up to date" in cli("vendor", "--update", "copy").out
    assert (lock_of(tmp_path / "copy")["commit"], os.path.exists("copy/rules/f.yaml")) == (first, False)


def test_a_git_target_with_a_short_hash_and_an_egg(cli, tmp_path, upstream):
    first = commit_all(write(tmp_path / "code", {"a.py": "print(1)"}))
    commit_all(write(tmp_path / "code", {"a.py": "x = 1"}))
    url = (tmp_path / "code").as_uri()
    assert [cli("-p", upstream, f"{url}{ref}#egg=code").status for ref in (f"@{first[:7]}", "")] == [1, 0]


def test_git_with_a_ref_and_a_subfolder(cli, tmp_path, upstream):
    repo = tmp_path / "repo"
    first = commit_all(repo)
    git(repo, "tag", "v1")
    write(upstream, {"pack.yaml": MANIFEST.replace("version: 1", "version: 2.10")})
    second = commit_all(repo)
    git(repo, "tag", "v2")
    assert cli("vendor", f"{repo.as_uri()}@v1#subdirectory=packs/demo", "one").status == 0
    assert cli("vendor", repo.as_uri(), "two", "--ref", "v1", "--subdir", "packs/demo").status == 0
    assert tree(tmp_path / "one") == tree(tmp_path / "two")
    assert "up to date" in cli("vendor", "--update", "one").out
    assert lock_of(tmp_path / "one")["commit"] == first
    assert cli("vendor", "--update", "one", "--ref", "v2").status == 0
    assert cli("vendor", "--update", f"{repo.as_uri()}@v2", "two").status == 0
    for name in ("one", "two"):
        assert [lock_of(tmp_path / name)[key] for key in ("ref", "commit", "version")] == ["v2", second, "2.10"]


@pytest.mark.parametrize(
    ("tail", "words"),
    [
        ("", "packs/demo"),
        ("@nope", "cannot clone"),
        ("@abcdef1", "no branch, tag or single commit"),
        ("#subdirectory=..", "outside the repository"),
    ],
)
def test_bad_git_sources(cli, tmp_path, upstream, tail, words):
    commit_all(tmp_path / "repo")
    result = cli("vendor", (tmp_path / "repo").as_uri() + tail, "copy")
    assert (result.status, words in result.err, os.path.exists("copy")) == (2, True, False)


def test_a_lock_holds_no_credentials():
    text = Lock("demo", "1", Origin("https://me:secret@example.invalid/a.git"), None, {}, {}).text()
    assert json.loads(text)["source"] == "https://example.invalid/a.git"
    assert without_credentials("ssh://git:secret@example.invalid:22/a") == "ssh://git@example.invalid:22/a"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("spyre repo", "not empty"),
        ("spyre copy", "--update"),
        ("spyre copy/pack.yaml", "cannot vendor into"),
        ("spire new", "Did you mean `spyre`"),
        ("spyre", "SOURCE DIR"),
        ("spyre new --ref v1", "needs a git URL"),
        ("repo/packs/demo repo/packs/demo/inner", "inside the other"),
        ("--update spyre repo", "no rulecheck.lock"),
        ("--check repo", "no rulecheck.lock"),
        ("--check --update copy", "cannot go with"),
    ],
)
def test_refusals(cli, tmp_path, copy, arguments, words):
    before = tree(tmp_path)
    result = cli("vendor", *arguments.split())
    assert (result.status, tree(tmp_path)) == (2, before)
    assert words in result.err


@pytest.mark.parametrize("change", [{"format": 2}, {"files": []}, {"files": {"../x": "sha256:" + "0" * 64}}])
def test_a_bad_lock_is_an_error(cli, copy, change):
    write(copy, {"rulecheck.lock": json.dumps(lock_of(copy) | change)})
    result = cli("vendor", "--update", "copy")
    assert (result.status, "rulecheck.lock" in result.err) == (2, True)


@pytest.mark.parametrize(("leads_to", "status"), [("rules/a.yaml", 0), ("rules", 0), ("../other.txt", 2), (".", 2)])
def test_links_in_the_source(cli, upstream, leads_to, status):
    write(upstream.parent, {"other.txt": "not the pack's"})
    (upstream / "link").symlink_to(leads_to)
    assert cli("vendor", upstream, "copy").status == status
    assert (os.path.exists("copy/link"), os.path.islink("copy/link")) == (status == 0, False)


def test_an_update_does_not_write_through_a_link(cli, tmp_path, copy, upstream):
    (tmp_path / "elsewhere").mkdir()
    (copy / "docs").symlink_to(tmp_path / "elsewhere")
    write(upstream, {"docs/new.md": "text"})
    assert "docs is in its way" in cli("vendor", "--update", "copy").out
    assert os.listdir("elsewhere") == []


def test_a_pack_that_extends_a_neighbour_needs_it_beside_the_copy(cli, upstream):
    child = write(upstream.parent / "child", {"pack.yaml": "format: 1\nname: child\nversion: 1\nextend: ../demo\n"})
    assert "Vendor that pack to rules/demo first" in cli("vendor", child, "rules/child").err
    assert not os.path.exists("rules")
    cli("vendor", upstream, "rules/demo")
    assert "extends `../demo`" in cli("vendor", child, "rules/child").out
    assert list(rulecheck.load_pack("rules/child").rules) == list("abcde")
