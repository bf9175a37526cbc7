"""What the release stored, and what was written against it, still opens and works. See released/README.md."""

import json
import re
import runpy
import shutil

import pytest
from conftest import RELEASED, unpack_released, write
from released import surface

import rulecheck

PINNED = json.loads((RELEASED / "surface.json").read_text())
TARGETS = {"spyre": "examples/kernels", "pytorch-ice": "examples/backend"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One folder for all of the tests, so that each copied pack is checked once. They only read it."""
    folder = unpack_released(tmp_path_factory.mktemp("released"), "examples", "reports", *TARGETS)
    shutil.copytree(RELEASED / "stored", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def cli(cli, project, monkeypatch):
    monkeypatch.chdir(project)
    return cli


def review(cli, pack, target, *options):
    return cli("--no-config", "--no-report", "--pack", pack, target, "--format", "json", *options)


def rules_of(report):
    return {rule["id"]: rule for section in report["sections"] for rule in section["rules"]}


def judgements(reports):
    """Everything but the wording."""
    return {
        (report["target"], report["verdict"], name): (
            rule["status"],
            rule["points"],
            [(finding["severity"], finding["path"], finding["line"]) for finding in rule["findings"]],
        )
        for report in reports
        for name, rule in rules_of(report).items()
    }


def stored_reports(project, name):
    return json.loads((project / f"reports/{name}.json").read_text("utf-8"))["reports"]


def fields(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(fields(item, f"{path}.{key}") for key, item in value.items()))
    return {path}.union(*(fields(item, path) for item in value)) if isinstance(value, list) else {path}


@pytest.mark.parametrize("name", TARGETS)
def test_a_vendored_copy_gives_the_released_results(cli, project, name):
    reports = review(cli, f"rules/{name}", TARGETS[name]).reports
    assert judgements(reports) == judgements(stored_reports(project, name))
    assert fields(stored_reports(project, name)) - fields(reports) == set()


# Replay shows that the kernels of these tests differ from their originals in ways that the release did not see. So they
# now fail, or fail on an earlier check than the one whose words the test expects.
CORRECTED = {
    "spyre": {
        "one element picked out of a tile",
        "a clamp that ordinary data never meets",
        "a maximum no longer subtracted",
        "an accumulator hoisted out of the loop over bands",
        "lanes moved in another way",
        "a reduction changed in a restructuring",
        "a flag that is no longer looked at",
        "a scan along each row",
        "a running total",
        "a running total that keeps only the last tile",
    },
    "pytorch-ice": set(),
}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count"), [("spyre", 232), ("pytorch-ice", 225)])
def test_a_vendored_copy_passes_its_own_tests(cli, name, count):
    out, corrected = cli("test", "--no-config", "--pack", f"rules/{name}").out, CORRECTED[name]
    assert set(re.findall(r"(?m)^\S+: same-result: (.*)", out)) == corrected
    assert out.splitlines()[-1] == f"{count} tests: {count - len(corrected)} passed, {len(corrected)} failed"
    assert not re.search("same-result is (PASS|WARN|UNKNOWN|ERROR)", out)


@pytest.mark.parametrize("name", TARGETS)
def test_a_lock_still_tells_drift(cli, tmp_path, name):
    copy = unpack_released(tmp_path, name) / "rules" / name
    assert cli("vendor", "--check", copy)[:2] == (0, f"{copy} matches {name} 1.0.0.\n")
    (copy / "report.md.j2").write_text("edited")
    result = cli("vendor", "--check", copy)
    assert (result.status, result.out.splitlines()[1].split()) == (1, ["modified", "report.md.j2"])


@pytest.mark.parametrize("name", TARGETS)
def test_an_untouched_copy_updates_to_what_a_new_copy_holds(cli, tmp_path, name):
    old, new = unpack_released(tmp_path, name) / "rules" / name, tmp_path / "rules/new"
    assert [cli("vendor", "--update", old).status, cli("vendor", name, new).status] == [0, 0]
    held = [{path.relative_to(top): path.read_bytes() for path in top.rglob("*.*")} for top in (old, new)]
    assert held[0] == held[1]


@pytest.mark.parametrize("pack", ["spyre", "rules/spyre"])
@pytest.mark.slow
def test_a_baseline_silences_the_same_findings(cli, pack):
    assert review(cli, pack, "examples/kernels").status == 1
    result = review(cli, pack, "examples/kernels", "--baseline", "baseline.json")
    silenced = [
        (report["target"], name, finding["fingerprint"])
        for report in result.reports
        for name, rule in rules_of(report).items()
        for finding in rule["findings"]
        if finding["baselined"] and (name == "runtime-arg-agnostic" or not finding["cause"])
    ]
    entries = json.loads((RELEASED / "stored/baseline.json").read_text())["entries"]
    assert sorted(silenced) == sorted((entry["target"], entry["rule"], entry["fingerprint"]) for entry in entries)
    assert result.status == 0


@pytest.mark.parametrize("file", ["answers.yaml", "answers.toml"])
def test_answers_set_their_rows(cli, file):
    [report] = review(cli, "pytorch-ice", "examples/backend", "--answers", file).reports
    answered = {name: rule for name, rule in rules_of(report).items() if rule["answered"]}
    assert {name: rule["points"] for name, rule in answered.items()} == {"16.1": 2, "17.1": 1, "9.10": None}
    assert "Checked on the device" in answered["16.1"]["note"]


@pytest.mark.parametrize("file", ["rulecheck.toml", "pyproject.toml"])
def test_configuration_takes_effect(cli, file):
    result = cli("--config", file, "--no-report", "--format", "json")
    reports = {report["name"]: report for report in result.reports}
    assert list(reports) == ["rms_norm", "swiglu", "backend"]
    [hint] = rules_of(reports["swiglu"])["no-gpu-hints"]["findings"]
    assert (hint["severity"], hint["baselined"], reports["swiglu"]["fails_on_warn"]) == ("warn", True, True)
    assert reports["swiglu"]["turned_off"]
    metrics = {section["id"]: section["metrics"] for section in reports["rms_norm"]["sections"]}
    assert metrics["scratchpad"]["capacity_bytes"] == 1048576
    assert rules_of(reports["backend"])["16.1"]["answered"]
    assert result.status == 0


@pytest.mark.parametrize(
    ("name", "option", "moved"),
    [
        ("spyre", "--assume=BLOCK=4194304", ("tile-fits-scratchpad", "PASS", "FAIL")),
        ("pytorch-ice", "--answers=answers.yaml", ("16.1", 0, 2)),
    ],
)
@pytest.mark.slow
def test_a_report_is_compared_with(cli, name, option, moved):
    def changes(*options):
        reports = review(cli, f"rules/{name}", TARGETS[name], "--compare", f"reports/{name}.json", *options).reports
        return [(each["id"], each["before"], each["after"]) for report in reports for each in report["changes"]]

    assert changes() == []
    assert moved in changes(option)


def test_a_program_against_the_api_prints_the_same(cli, capsys):
    runpy.run_path(str(RELEASED / "program.py"))
    assert capsys.readouterr().out == (RELEASED / "program.out").read_text()


@pytest.mark.parametrize("part", surface.SIGNATURES)
def test_every_name_takes_the_same_arguments(part):
    def still_fits(old, new):
        if old is None or new is None:
            return old == new
        return new[: len(old)] == old and all("=" in added or "*" in added for added in new[len(old) :])

    today = surface.SIGNATURES[part]()
    assert [name for name, old in PINNED[part].items() if name not in today or not still_fits(old, today[name])] == []


@pytest.mark.parametrize("part", surface.NAMES)
def test_every_name_still_exists(part):
    assert set(PINNED[part]) - set(surface.NAMES[part]()) == set()


def test_every_kind_of_operation_still_loads(make_pack, tmp_path):
    kinds = (RELEASED / "kinds.txt").read_text().split()
    rows = {f"library.{kind}": {"kind": kind, "params": ["x"], "formula": "x"} for kind in kinds}
    pack = make_pack("{id: r, where: 'true', evidence: found}", f"tables: {json.dumps({'operations': rows})}")
    assert [pack.tables["operations"][name]["kind"] for name in rows] == kinds


def test_a_pack_that_extends_the_built_in_spyre_keeps_its_names_and_rows(project, tmp_path):
    files = {
        "pack.yaml": "{format: 1, name: house, version: 1, extend: spyre, include: [shared], sections: [{id: own}]}",
        "shared/triton.yaml": "tables: {operations: {triton.language.multiple_of: {kind: effect}}}",
        "own/hints.yaml": """
            id: hints
            each: op in operations("effect")
            where: op.name == "triton.language.multiple_of" and len(kernels) == 1 and len(descriptors) > 0
            evidence: found
        """,
    }
    [report] = rulecheck.check(rulecheck.load_pack(write(tmp_path, files)), project / "examples/kernels/swiglu")
    statuses = {rule.id: rule.status for rule in report.rules}
    assert (statuses["hints"], statuses["no-gpu-hints"]) == ("FAIL", "FAIL")
