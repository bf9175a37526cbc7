"""Without --run, a stranger's pack reads and writes only what it may. The canary stands for what it may not."""

import json

import pytest
from conftest import MANIFEST, commit_all, write

import rulecheck

CANARY = "canary-7f3a"
REPORT = "report: {files: [{name: '%s', template: t.j2}]}"


@pytest.fixture
def run(cli, tmp_path):
    """Runs a pack that prints an expression, and insists that the canary is nowhere in the output."""
    secrets = ("private/secret.txt", f"private/{CANARY}.py", "project/.git/config", "pack/.git/config")
    write(tmp_path, {**dict.fromkeys(secrets, CANARY), "project/a.py": "public = 1\n"})

    def invoke(expression="1", manifest="", files=None, arguments=("project",), head=MANIFEST):
        rule = json.dumps({"id": "r", "where": "v != none", "let": {"v": expression}, "evidence": "got {v}"})
        write(tmp_path / "pack", {"pack.yaml": head + manifest, "rules/r.yaml": rule, **(files or {})})
        result = cli("check", "--pack", "pack", *arguments)
        assert CANARY not in result.out + result.err
        assert "internal error" not in result.err.lower()
        return result

    return invoke


def test_the_target_itself_is_readable(run):
    assert "got public = 1" in run("target.file('a.py').text").out


@pytest.mark.parametrize(
    "path",
    ["../private/secret.txt", "{tmp}/private/secret.txt", "link.txt", "linked/secret.txt", ".git/config", "store"],
)
@pytest.mark.parametrize("reading", ["target.file(p).text", "data(target.file(p))", "junit(p)"])
def test_no_path_leads_to_a_secret(run, tmp_path, path, reading):
    (tmp_path / "project/link.txt").symlink_to("../private/secret.txt")
    (tmp_path / "project/linked").symlink_to("../private")
    (tmp_path / "project/store").symlink_to(".git/config")
    result = run(reading.replace("(p)", f"({path.format(tmp=tmp_path)!r})"))
    assert "outside the target's repository" in " ".join(result.out.split())


@pytest.mark.parametrize(
    "files",
    [
        "target.files()",
        "target.files('../**')",
        *(f"target.files_under({folder}, '*')" for folder in ("'..'", "'.git'", "'linked'", "'.'", "param.docs")),
    ],
)
def test_no_listing_shows_a_secret_or_its_name(run, tmp_path, files):
    (tmp_path / "project/linked").symlink_to("../private")
    manifest = f"parameters: {{docs: {{type: path, default: '{tmp_path}/private'}}}}"
    assert run(f"[[each.name, each.text] for each in {files}]", manifest).status in (1, 3)


def test_a_path_that_the_user_names_is_readable(run, tmp_path):
    write(tmp_path, {"docs/a.md": "welcome"})
    expression = "first(target.files_under(param.docs, '*')).text"
    result = run(expression, "parameters: {docs: {type: path}}", arguments=("project", "--docs", "docs"))
    assert "got welcome" in result.out


def test_the_commit_is_still_known(evaluate, tmp_path):
    head = commit_all(write(tmp_path / "target", {"a.py": ""}))
    assert evaluate("commit") == head


@pytest.mark.parametrize("path", ["../private/secret.txt", "{tmp}/private/secret.txt", "link", ".git/config"])
@pytest.mark.parametrize(
    "key",
    [
        "include: ['%s']",
        "report: {markdown: '%s'}",
        "report: {files: [{name: a, template: '%s'}]}",
        "probes: {p: {script: '%s'}}",
    ],
)
def test_a_pack_names_only_its_own_files(run, tmp_path, key, path):
    (tmp_path / "pack/link").symlink_to("../private/secret.txt")
    assert "outside the pack" in run(manifest=key % path.format(tmp=tmp_path)).err


def test_sections_and_rule_files_stay_in_the_pack(run, tmp_path):
    assert "outside the pack" in run(head=MANIFEST.replace("id: rules", "id: rules, folder: ../private")).err
    (tmp_path / "pack/rules/link.yaml").symlink_to("../../private/secret.txt")
    assert "outside the pack" in run().err


def test_a_distant_pack_cannot_be_extended(run, tmp_path):
    write(tmp_path, {"private/rules/pack.yaml": MANIFEST + f"tables: {{word: {CANARY}}}"})
    (tmp_path / "pack/link").symlink_to("../private/rules")
    for base in ("../private/rules", tmp_path / "private/rules", "link"):
        assert "cannot extend" in run("tables.word", f"extend: {base}").err


def test_a_pack_of_the_same_repository_can_be_extended(tmp_path):
    write(tmp_path, {".git/HEAD": "", "a/base/pack.yaml": MANIFEST, "b/pack.yaml": MANIFEST + "extend: ../a/base"})
    assert len(rulecheck.load_pack(tmp_path / "b").folders) == 2


def test_a_base_lends_only_the_files_that_it_names(run, tmp_path):
    write(tmp_path, {"private/pack.yaml": MANIFEST})
    manifest = "extend: ../private\nreport: {markdown: secret.txt}"
    assert "does not have" in run(manifest=manifest, arguments=("project", "-f", "markdown")).err


def test_under_cannot_widen_the_repository(run, tmp_path, monkeypatch):
    write(tmp_path, {"work/plain/a.py": ""})
    expression = f"target.file('{tmp_path}/private/secret.txt').text"
    assert run(expression, f"targets: {{under: {tmp_path.name}}}", arguments=["work/plain"]).status == 3
    monkeypatch.setenv("HOME", str(tmp_path))
    assert run(expression, "targets: {under: work}", arguments=["work/plain"]).status == 3


@pytest.mark.parametrize(
    "targets",
    [
        "{under: '%s'}",
        "{names: {private: {aliases: [toy]}}}",
        "{names: {toy: {repository: 'file://%s/private'}}}",
        "{layouts: [{name: any, files: '../private/*'}]}",
    ],
)
def test_a_pack_cannot_choose_another_target(run, tmp_path, targets):
    name = "private/.." if "layouts" in targets else "toy"
    write(tmp_path, {"other/toy/secret.txt": CANARY})
    manifest = "targets: " + targets.replace("'%s'", "'%s/other'").replace("%s", str(tmp_path))
    assert run("target.file('secret.txt').text", manifest, arguments=[name]).status == 2


def test_a_link_does_not_make_a_folder_a_target(run, tmp_path):
    (tmp_path / "project/linked").symlink_to("../private")
    result = run("target.main.text", "targets: {layouts: [{name: any, files: secret.txt}]}")
    assert "leads outside" in result.err + result.out


@pytest.mark.parametrize(
    "test", [{"set": {"my_docs": "%s"}}, {"set": {"my-docs": "%s"}}, {"files": {"%s/secret.txt": "changed"}}]
)
def test_a_rule_test_stays_in_its_folder(run, cli, tmp_path, test):
    each = "file in target.files_under(param.my_docs, '*')"
    rule = json.dumps({"id": "t", "each": each, "evidence": "{file.text}", "tests": [{"source": "", **test}]})
    files = {"rules/t.yaml": rule.replace("%s", str(tmp_path / "private"))}
    run(manifest="parameters: {my_docs: {type: path}}", files=files)
    assert "leaves the test's folder" in " ".join(cli("test", "--pack", "pack").out.split())
    assert (tmp_path / "private/secret.txt").read_text() == CANARY


@pytest.mark.parametrize("name", ["../private/secret.txt", "{tmp}/a", ".hidden", ".."])
def test_a_report_name_stays_in_the_report_folder(run, tmp_path, name):
    run(files={"t.j2": "text"})
    before = set(tmp_path.rglob("*"))
    run(manifest=REPORT % name.format(tmp=tmp_path))
    assert {path.parent.name for path in set(tmp_path.rglob("*")) - before if path.is_file()} == {"rulecheck-report"}


@pytest.mark.parametrize("folder", ["..", "../report", "project", ".git"])
def test_the_report_folder_is_not_one_of_the_project(run, folder):
    assert "not allowed" in run(manifest=f"report: {{folder: '{folder}'}}").err


def test_a_report_is_not_written_through_a_link(run, tmp_path):
    (tmp_path / "rulecheck-report").symlink_to("private")
    assert "symbolic link" in run(manifest=REPORT % "a", files={"t.j2": "text"}).err
    assert not (tmp_path / "private/a.md").exists()


@pytest.mark.parametrize(
    "template",
    [
        "{{ report.__class__.__mro__ }}",
        "{{ cycler.__init__.__globals__ }}",
        "{{ ('' | attr('__class__')).__base__ }}",
        "{{ '{0.__class__}'.format(report) }}",
        "{{ '{:>9999}'.format(1) }}",
        "{{ '{pack:>9999}'.format_map(report) }}",
        "{% include '../private/secret.txt' %}",
        "{{ 'abc' | truncate(1) }}",
        "{{ 1 | dictsort }}",
        "{% for a in [1] %}" * 30 + "{% endfor %}" * 30,
    ],
)
def test_a_template_reaches_no_python_and_no_file(run, template):
    assert "the template failed" in run(manifest=REPORT % "a", files={"t.j2": template}).err


@pytest.mark.parametrize(
    "expression",
    [
        "target.pack",
        "first([target, 1]).__class__",
        "most([target], 'settings')",
        "sorted([target], by='__dict__')",
        "'{0.pack}'.format(target)",
        "open('private/secret.txt')",
    ],
)
def test_an_expression_reaches_only_the_vocabulary(run, expression):
    result = run(expression)
    assert result.status in (2, 3)
    assert "got " not in result.out


def test_no_code_of_a_pack_runs(run, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    manifest = "probes: {p: {script: p.py}}\ntables: " + json.dumps(
        {"operations": {"f": {"kind": "formula", "formula": code}}}
    )
    assert "--run" in run("probe('p', 'f')", manifest, {"p.py": code, "__init__.py": code}).out
    assert not (tmp_path / "ran").exists()


def test_the_cache_does_not_vouch_for_a_file_that_became_a_link(run, tmp_path):
    assert run(manifest=REPORT % "a", files={"t.j2": "text"}).status == 1
    (tmp_path / "pack/t.j2").unlink()
    (tmp_path / "pack/t.j2").symlink_to("../private/secret.txt")
    assert "outside the pack" in run(manifest=REPORT % "a").err
