"""`--fix`, `--diff` and `convert`, as a user meets them."""

import json
import subprocess
import sys

import pytest
from conftest import git, write

import rulecheck
from rulecheck.rewrite import fixing, saving


def renaming(old, new, **more):
    sites = {"query": f'((identifier) @name (#eq? @name "{old}"))', "evidence": f"{old} is here"}
    return {"id": old, **sites, "rewrite": [{"replace": "name", "with": new}], **more}


@pytest.fixture
def project(tmp_path):
    def make(rules, files, **manifest):
        pack = {"pack.yaml": json.dumps({"format": 1, "name": "p", "version": 1, **manifest})}
        write(tmp_path / "p", pack | {f"rules/{rule['id']}.yaml": json.dumps(rule) for rule in rules})
        return write(tmp_path / "t", files)

    return make


SAVED = [b"old\rx\r", b"old\r\nx\r\n", b"\xef\xbb\xbfold\n", b"# coding: latin-1\n'\xe9', old", b"a\r\nold\nb\r\n"]


@pytest.mark.parametrize("raw", SAVED)
def test_a_file_stays_as_it_was_saved(cli, project, raw):
    file = project([renaming("old", "mid"), renaming("mid", "new")], {"a.py": raw}) / "a.py"
    file.chmod(0o751)
    assert "1 finding can be fixed" in cli("-p", "./p", "t").out
    assert cli("-p", "./p", "t", "--fix").status == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (raw.replace(b"old", b"new"), 0o751)
    assert cli("-p", "./p", "t", "--fix").err == ""


NOTES = {
    "id": "notes",
    "where": '"Done" not in (target.file("n.md").text or "")',
    "evidence": "e",
    "rewrite": [{"append": "n.md", "with": "Done"}],
}


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le"])
def test_utf_16_is_kept(cli, project, encoding):
    folder = project([NOTES], {"n.md": "\ufeff# Notés\r\n".encode(encoding)})
    cli("-p", "./p", "t", "--fix")
    assert (folder / "n.md").read_bytes() == "\ufeff# Notés\r\nDone\r\n".encode(encoding)


@pytest.mark.slow
def test_git_takes_the_patch(project, tmp_path):
    files = {f"a {number}.py": raw for number, raw in enumerate(SAVED)}
    folder = project([renaming("old", "new"), NOTES], files)
    run = subprocess.run(
        [sys.executable, "-m", "rulecheck", "-p", "./p", "t", "--diff"], cwd=tmp_path, capture_output=True
    )
    assert (run.returncode, {each.name: each.read_bytes() for each in folder.iterdir()}) == (1, files)
    git(write(tmp_path, {"fix.patch": run.stdout}), "apply", "fix.patch")
    fixed = {name: raw.replace(b"old", b"new") for name, raw in files.items()}
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == fixed | {"n.md": b"Done\n"}


def test_harm_is_undone_and_the_rest_is_kept(cli, project):
    guard = {key: value for key, value in renaming("bad", "").items() if key != "rewrite"}
    rules = [renaming("a", "(("), renaming("b", "bad"), renaming("c", "good"), guard]
    folder = project(rules, {"a.py": "a\nb\nc\nc  # rulecheck: ignore[c] meant\n"}, fixing={"guards": ["bad"]})
    said = cli("-p", "./p", "t", "--fix", "--select", "a,b,c").err
    assert (folder / "a.py").read_text() == "a\nb\ngood\nc  # rulecheck: ignore[c] meant\n"
    assert "breaks the syntax" in said
    assert "`bad` fails with it" in said


def test_cures_that_never_end_are_stopped(cli, project, monkeypatch):
    monkeypatch.setattr(fixing, "MOST_ROUNDS", 4)
    folder = project([renaming("a", "b"), renaming("b", "a"), renaming("c", "(c)")], {"a.py": "a\nc\n"})
    assert "after 4 rounds" in cli("-p", "./p", "t", "--fix").err
    assert (folder / "a.py").read_text() == "a\nc\n"
    assert "circle" in cli("-p", "./p", "t", "--fix", "--ignore", "c").err


def test_stages_go_in_order_and_one_import_serves_all(cli, project):
    rules = [renaming("a", "{len(target.file('a.py').search('os.sep'))}"), renaming("b", '{spelled("os.sep")}')]
    folder = project(rules, {"a.py": "a\nb\nb\n"}, fixing={"order": [["b"]]})
    cli("-p", "./p", "t", "--fix")
    assert (folder / "a.py").read_text() == "import os\n\n2\nos.sep\nos.sep\n"


def test_two_cures_do_not_take_one_name(cli, project):
    folder = project([renaming("a", '{fresh_name(name, "n")}')], {"a.py": "a = 1\nb = 2\na = 3\n"})
    cli("-p", "./p", "t", "--fix")
    assert (folder / "a.py").read_text() == "n = 1\nb = 2\nn_2 = 3\n"


def test_only_the_targets_own_files_are_edited(cli, project, tmp_path):
    folder = project([renaming("old", "new")], {"a.py": "old\n"})
    write(tmp_path, {"helper.py": "old\n", ".git/HEAD": ""})
    (folder / "link.py").symlink_to("../helper.py")
    assert cli("-p", "./p", "t", "--fix").status == 1
    assert [(folder / name).read_text() for name in ("a.py", "link.py")] == ["new\n", "old\n"]


def test_a_file_that_changed_meanwhile_is_not_written(cli, project, monkeypatch):
    folder, real = project([renaming("old", "new")], {"a.py": "old\n", "b.py": "old\n"}), saving.write
    monkeypatch.setattr(saving, "write", lambda revisions: (write(folder, {"b.py": "mine\n"}), real(revisions)))
    result = cli("-p", "./p", "t", "--fix")
    assert (result.status, "b.py changed while" in result.err) == (2, True)
    assert [(folder / name).read_text() for name in ("a.py", "b.py")] == ["old\n", "mine\n"]


def test_a_rewrite_that_fails_changes_no_verdict(cli, project):
    project([renaming("old", "{name.line[0]}", severity="warn")], {"a.py": "old\n"})
    result = cli("-p", "./p", "t")
    assert (result.status, "The rewrite of `old` failed" in result.out) == (0, True)


def test_json_and_sarif_count_characters(cli, project):
    project([renaming("old", "new")], {"a.py": "'é😀', old\n"})
    (edit,) = cli("-p", "./p", "t", "-f", "json").reports[0]["sections"][0]["rules"][0]["findings"][0]["edits"]
    assert (edit["path"], edit["column"], edit["end_column"], edit["text"]) == ("t/a.py", 7, 10, "new")
    (fix,) = json.loads(cli("-p", "./p", "t", "-f", "sarif").out)["runs"][0]["results"][0]["fixes"]
    region = {"startLine": 1, "startColumn": 7, "endLine": 1, "endColumn": 10}
    assert fix["artifactChanges"][0]["replacements"] == [{"deletedRegion": region, "insertedContent": {"text": "new"}}]


def test_unsaved_text_is_reviewed_in_place_of_the_files(project, tmp_path):
    folder = project([renaming("old", "new")], {"a.py": "old\n"})
    unsaved = {str(folder / "a.py"): "x\n", str(folder / "new/b.py"): "x\r\nold\r\n"}
    (report,) = rulecheck.check(rulecheck.load_pack(tmp_path / "p"), folder, unsaved=unsaved)
    assert [(each.path, each.line) for each in next(report.rules).findings] == [(str(folder / "new/b.py"), 2)]


def test_a_wrong_after_is_shown_as_a_diff(cli, project):
    project([renaming("old", "new", tests=[{"source": "old  # expect: fail", "after": "other"}, {"source": "x"}])], {})
    result = cli("test", "-p", "./p")
    assert (result.status, "-other" in result.out, "+new" in result.out) == (1, True, True)
    assert "+ other" in cli("explain", "-p", "./p", "old").out


def test_convert(cli, project):
    folder = project(
        [renaming("old", "new", where="converting")],
        {"from.py": b"old\r\n"},
        targets={"layouts": [{"name": "done", "files": "to.py"}]},
        fixing={"convert": {"from": "from.py", "to": "to.py", "needs": ["host.py"]}},
    )
    assert "`rulecheck convert --pack p t` writes to.py from from.py, once host.py" in cli("-p", "./p", "t").err
    assert "t has no host.py" in cli("convert", "-p", "./p", "t").err
    write(folder, {"host.py": ""})
    assert "+++ b/t/to.py\n@@ -0,0 +1 @@\n+new\r\n" in cli("convert", "-p", "./p", "t", "--diff").out
    assert not (folder / "to.py").exists()
    assert "PASS" in cli("convert", "-p", "./p", "t").out
    assert [(folder / name).read_bytes() for name in ("from.py", "to.py")] == [b"old\r\n", b"new\r\n"]
    write(folder, {"to.py": "old\n"})
    assert "never overwrites" in cli("convert", "-p", "./p", "t").err
    assert (cli("-p", "./p", "t", "--fix").status, (folder / "to.py").read_text()) == (0, "old\n")


def test_a_finding_that_stands_for_several_places_is_cured_at_each(cli, project):
    folder = project([renaming("old", "new", one_for="name.text")], {"a.py": "old\nold\n"})
    cli("-p", "./p", "t", "--fix")
    assert (folder / "a.py").read_text() == "new\nnew\n"
