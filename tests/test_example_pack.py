"""The web-service pack: a subject that the engine was not written for."""

import shutil

from conftest import EXAMPLES, write

import rulecheck
from rulecheck.dsl.reading import parse_document

PACK = EXAMPLES / "packs/web-service"


def test_its_own_tests_pass(cli):
    result = cli("test", "--pack", PACK)
    assert result.status == 0, result.out


def test_the_example_service_breaks_each_rule_once():
    (report,) = rulecheck.check(rulecheck.load_pack(PACK), EXAMPLES / "service")
    assert {rule.id: (rule.status, [finding.line for finding in rule.findings]) for rule in report.rules} == {
        "no-request-data-in-sql": ("FAIL", [15]),
        "outgoing-timeouts": ("WARN", [20]),
        "bounded-dependencies": ("FAIL", [6]),
        "health-route": ("FAIL", [1]),
    }


def test_the_mended_service_passes_whatever_its_tests_do(tmp_path):
    service = shutil.copytree(EXAMPLES / "service", tmp_path / "service")
    for name, old, new in [
        ("app.py", "'{author}'", "?"),
        ("app.py", "execute(sql)", "execute(sql, [author])"),
        ("app.py", '{number}")', '{number}", timeout=5)'),
        ("pyproject.toml", '"requests"', '"requests>=2.32"'),
    ]:
        (service / name).write_text((service / name).read_text().replace(old, new))
    write(service, {"health.py": '@app.get("/up")\ndef up(): ...', "tests/a.py": "import requests\nrequests.get(url)"})
    (report,) = rulecheck.check(rulecheck.load_pack(PACK), service, parameters={"health_path": "/up"})
    assert {rule.status for rule in report.rules} == {"PASS"}


def test_each_item_of_a_toml_array_has_its_own_line():
    text = 'a = [ # one, ]\n  "x,]",\n\n  [1,\n 2], {k = [3, 4]},\n  5,\n]\nb = []\n'
    items = parse_document(text, "a.toml")["a"]
    assert [items.at(index).line for index in range(len(items))] == [2, 4, 5, 6]
