"""`init`, globs in `paths`, the least engine version, and what a baseline says is fixed."""

import json
import shutil
import tomllib

import pytest
import yaml
from conftest import EXAMPLES, MANIFEST, ROOT, write

from rulecheck.dsl.version import VERSION

RULE = """
    id: no-eval
    query: (call) @call
    where: call.callee == "eval"
    evidence: eval
    tests: [{source: "eval('a')  # expect: fail"}, {source: "f()"}]
"""
PACK = {"house/pack.yaml": MANIFEST, "house/rules/no-eval.yaml": RULE}
BY_FOLDER = {"house/pack.yaml": MANIFEST + "targets: {layouts: [{name: unit, files: main.py}]}\n"}
BAD = "eval('a')\n"
# It still fails on `eval('b')`, and cannot decide on any other.
IN_DOUBT = RULE.replace('"eval"', '"eval" and (call.args[0].value == "b" or target.file("../../x") == none)')


def configure(folder, paths, more=""):
    write(folder, {"rulecheck.toml": f'{more}\n[[packs]]\npack = "house"\npaths = {json.dumps(paths)}\n'})


def targets(result):
    return [each["target"] for each in result.reports]


def written(folder):
    return {each["pack"]: each["paths"] for each in tomllib.loads((folder / "rulecheck.toml").read_text())["packs"]}


@pytest.mark.slow
def test_init_configures_kernels_a_backend_and_local_packs(cli, tmp_path, kernel):
    shutil.copytree(EXAMPLES / "backend", tmp_path / "device")
    write(tmp_path, PACK | {"broken/pack.yaml": "nme: x\n", "library/pack.yaml": "format: 1\nname: l\nversion: 1\n"})
    result = cli("init")
    assert (result.status, "rulecheck test" in result.out, "Left out broken" in result.err) == (0, True, True)
    assert written(tmp_path) == {"pytorch-ice": ["device"], "spyre": ["kernels"], "./house": ["."]}
    review = cli("-f", "json", "--no-report")
    assert (review.status, targets(review)) == (0, ["device", "kernels/rms_norm", "."])


@pytest.mark.slow
def test_init_prefers_the_projects_own_copy(cli, tmp_path, kernel):
    cli("vendor", "spyre", "rules/base")
    write(tmp_path, {"rules/team/pack.yaml": "format: 1\nname: team\nversion: 1\nextend: ../base\n"})
    assert (cli("init").status, written(tmp_path)) == (0, {"./rules/team": ["kernels"]})


@pytest.mark.slow
def test_init_names_loose_kernels_and_writes_nothing_for_nothing(cli, tmp_path):
    write(tmp_path, {"app.py": "import torch\n"})
    result = cli("init")
    assert (result.status, "new pack" in result.err, (tmp_path / "rulecheck.toml").exists()) == (2, True, False)
    shutil.copy(EXAMPLES / "kernels/rms_norm/spyre.py", tmp_path / "norm [1].py")
    assert (cli("init").status, written(tmp_path)) == (0, {"spyre": ["norm [1].py"]})


@pytest.mark.parametrize("files", [{"rulecheck.toml": "broken ["}, {"pyproject.toml": "[tool.rulecheck]\n"}])
def test_init_never_overwrites(cli, tmp_path, files):
    write(tmp_path, PACK | files)
    result = cli("init")
    assert (result.status, "unchanged" in result.err) == (2, True)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.toml")} == files


@pytest.fixture
def units(tmp_path):
    names = ("src/a", "src/b", "src/deep/er/c", "src/[ab]", "src/built", "other/d")
    files = {f"{name}/main.py": "x = 1\n" for name in names}
    notes = {"src/README.md": "x", "src/a/notes.md": "x", "src/.gitignore": "built/\n"}
    return write(tmp_path, PACK | BY_FOLDER | files | notes)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/*", ["src/[ab]", "src/a", "src/b", "src/deep/er/c"]),
        ("src/**", ["src/[ab]", "src/a", "src/b", "src/deep/er/c"]),
        ("**/[cd]", ["other/d", "src/deep/er/c"]),
        ("./src/?/main.py", ["src/a", "src/b"]),
        ("*/d/", ["other/d"]),
        ("src/[ab]", ["src/[ab]"]),
        ("src/[ab]/*.py", ["src/[ab]"]),
        ("other/../src/[ba]", ["src/a", "src/b"]),
    ],
)
def test_globs_in_paths(cli, units, path, expected):
    configure(units, [path])
    result = cli("-f", "json")
    assert (result.status, result.err, targets(result)) == (0, "", expected)


def test_globs_start_from_the_configuration_and_yield_to_exclude(cli, units, monkeypatch):
    configure(units, ["src/?"], 'exclude = ["b/"]')
    monkeypatch.chdir(units / "other")
    assert (cli().status, targets(cli("-f", "json"))) == (0, ["../src/a"])
    assert targets(cli("../src/b", "-f", "json")) == ["../src/b"]


@pytest.mark.parametrize(
    ("path", "words"), [("src/z*", "matches nothing"), ("no/**", "matches nothing"), ("src/*.md", "no target")]
)
def test_a_glob_that_gives_nothing_is_an_error(cli, units, path, words):
    configure(units, ["other", path])
    result = cli("-f", "json")
    assert (result.status, targets(result)) == (2, ["other/d"])
    assert f"`{path}`" in result.err and words in result.err and "rulecheck.toml:" in result.err


def test_changed_files_honour_globs(cli, units):
    configure(units, ["src/?/main.py"])
    assert targets(cli("--changed", "src/a/notes.md", "other/d/main.py", "-f", "json")) == ["src/a"]
    assert targets(cli("--changed", "rulecheck.toml", "-f", "json")) == ["src/a", "src/b"]
    configure(units, ["src/z*"])
    result = cli("--changed", "src/a/main.py", "rulecheck.toml", "-f", "json")
    assert (targets(result), "matches nothing" in result.err) == ([], True)


def test_the_hook_tests_the_packs_that_changed(cli, tmp_path):
    hook = next(each for each in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()) if "test" in each["id"])
    command = hook["entry"].split()[1:]
    library = {"words/pack.yaml": "format: 1\nname: words\nversion: 1\ndefine: {banned: '\"exec\"'}\n"}
    write(tmp_path, PACK | library)
    assert cli(*command, "ci.yaml") == (0, "", "")
    assert cli(*command, "house/pack.yaml", "house/rules/no-eval.yaml")[:2] == (0, "2 tests: 2 passed, 0 failed\n")
    using = {"house/pack.yaml": MANIFEST + "use: [../words]\n"}
    write(tmp_path, using | {"house/rules/no-eval.yaml": RULE.replace('"eval"', "banned")})
    configure(tmp_path, ["."])
    result = cli(*command, "words/pack.yaml")
    assert (result.status, "missed" in result.out) == (1, True)


NEWER = "name: future\nversion: 1\nnew_key: 1\nmin_rulecheck: 99.1\n"


@pytest.mark.parametrize(
    "relation", [None, "extend: ../future", "use: [../future]", "new_key: 1\nuse: [../middle]", "extend: ../middle"]
)
def test_a_pack_for_a_newer_engine_says_so_first(cli, tmp_path, relation):
    middle = "format: 1\nname: middle\nversion: 1\nuse: [../future]\n"
    own = MANIFEST + relation if relation else NEWER
    write(tmp_path, PACK | {"future/pack.yaml": NEWER, "middle/pack.yaml": middle, "house/pack.yaml": own})
    result = cli("--pack", "house", ".")
    assert result.status == 2
    assert f"pack.yaml:4: the future pack needs rulecheck 99.1 or later, and this is {VERSION}." in result.err


@pytest.mark.parametrize("manifest", [NEWER, MANIFEST + "use: [../future]\n"])
def test_a_copy_is_not_updated_to_a_pack_for_a_newer_engine(cli, tmp_path, manifest):
    write(tmp_path, PACK | {"future/pack.yaml": NEWER})
    assert cli("vendor", "house", "copy").status == 0
    write(tmp_path, {"house/pack.yaml": manifest})
    for result in (cli("vendor", "--update", "copy"), cli("vendor", "house", "second")):
        assert (result.status, "needs rulecheck 99.1" in result.err) == (2, True)
    assert ((tmp_path / "copy/pack.yaml").read_text(), (tmp_path / "second").exists()) == (MANIFEST, False)


@pytest.mark.parametrize(("least", "status"), [(VERSION, 0), ("0.0.9", 0), ("0", 0), ("'>=0.1'", 2), ("[1]", 2)])
def test_the_least_version_is_one_version(cli, tmp_path, least, status):
    write(tmp_path, PACK | {"house/pack.yaml": f"{MANIFEST}min_rulecheck: {least}\n"})
    result = cli("rules", "--pack", "house")
    assert (result.status, "must be one version" in result.err) == (status, bool(status))


@pytest.fixture
def recorded(cli, tmp_path):
    write(tmp_path, PACK | {"app/a.py": BAD, "app/b.py": "eval('b')\n", "lib/c.py": BAD})
    configure(tmp_path, ["app", "lib"], 'baseline = "base.json"')
    assert cli("--write-baseline", "base.json").status == 0
    return tmp_path


def fixed(result):
    return [(each["rule"], each["path"]) for report in result.reports for each in report["fixed"]]


def test_a_baseline_names_files_and_reports_what_was_fixed(cli, recorded, monkeypatch):
    stored = json.loads((recorded / "base.json").read_text())
    assert (stored["format"], sorted(each["path"] for each in stored["entries"])) == (
        1,
        ["app/a.py", "app/b.py", "lib/c.py"],
    )
    assert fixed(cli("-f", "json")) == []
    write(recorded, {"app/a.py": "x = 1\n"})
    assert "Fixed since the baseline, 1 finding: no-eval in app/a.py." in cli().out
    for format in ("markdown", "html", "github"):
        assert "Fixed since the baseline" in cli("-f", format).out
    monkeypatch.chdir(recorded / "lib")
    assert fixed(cli("--write-baseline", "../base.json", "-f", "json")) == [("no-eval", "../app/a.py")]
    assert fixed(cli("-f", "json")) == []


def test_a_baseline_with_no_files_still_holds_and_reports(cli, recorded):
    stored = json.loads((recorded / "base.json").read_text())
    for entry in stored["entries"]:
        del entry["path"]
    write(recorded, {"base.json": json.dumps(stored), "app/a.py": "x = 1\n"})
    result = cli("-f", "json")
    assert (result.status, fixed(result)) == (0, [("no-eval", "app")])


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"app/a.py": "x = 1\n"}, ["lib"]),
        ({"app/a.py": "x = 1\n"}, ["--ignore", "no-eval"]),
        ({"app/a.py": "eval('a'\n"}, []),
        ({"house/rules/no-eval.yaml": IN_DOUBT}, []),
        ({"app/a.py": "y = eval('a')\n"}, []),
        ({"app/a.py": "eval('a')  # rulecheck: ignore[no-eval] trusted\n"}, []),
        ({"house/rules/no-eval.yaml": RULE + "    applies: false\n"}, []),
        ({"rulecheck.toml": 'exclude = ["a.py"]\n'}, ["--pack", "house", "app", "--baseline", "base.json"]),
    ],
    ids=["other target", "rule off", "unparsed", "undecided", "reworded", "waived", "not applicable", "excluded"],
)
def test_what_was_not_reviewed_again_is_not_fixed(cli, recorded, files, arguments):
    write(recorded, files)
    assert fixed(cli("-f", "json", *arguments)) == []


def test_a_baseline_survives_the_split_of_a_rule_into_checks(cli, recorded):
    split = RULE + "    checks: [{id: plain, where: not call.keywords}, {id: other, where: call.keywords}]\n"
    write(recorded, {"house/rules/no-eval.yaml": split, "lib/c.py": "x = 1\n"})
    result = cli("-f", "json")
    assert (result.status, fixed(result)) == (0, [("no-eval", "lib/c.py")])
    write(recorded, {"app/a.py": BAD + BAD})
    assert cli().status == 1


def test_what_a_run_with_probes_recorded_is_fixed_only_by_another(cli, recorded):
    cli("--write-baseline", "base.json", "--run")
    write(recorded, {"app/a.py": "x = 1\n"})
    assert [fixed(cli("-f", "json", *flags)) for flags in ([], ["--run"])] == [[], [("no-eval", "app/a.py")]]
