import ast
import re
import tomllib

import pytest
from conftest import ROOT


def sources(folder):
    return sorted(path for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ("." * node.level + ".".join(filter(None, [node.module, alias.name])) for alias in node.names)


@pytest.mark.parametrize("folder", ["engine", "dsl"])
def test_the_core_knows_no_pack(folder):
    def without_help(text):
        return re.sub(r'(?s)EXAMPLES = """.*?"""', "", text)

    pattern = re.compile("triton|spyre|torch|privateuse", re.IGNORECASE)
    assert [path for path in sources(folder) if pattern.search(without_help(path.read_text("utf-8")))] == []


def test_the_language_imports_nothing_from_the_engine():
    allowed = ("rulecheck.schemas", "rulecheck.rulepacks")
    names = [name for path in (ROOT / "dsl").glob("*.py") for name in imports(path)]
    assert [name for name in names if name.startswith(("rulecheck", "..")) and not name.startswith(allowed)] == []


@pytest.mark.parametrize("name", ["evaluate/review.py", "evaluate/sites.py", "report.py"])
def test_evaluation_imports_no_fact_provider(name):
    assert [each for each in imports(ROOT / "engine" / name) if "facts" in each] == []


def test_every_subpackage_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [path.parent.relative_to(ROOT / "engine").parts for path in (ROOT / "engine").rglob("__init__.py")]
    assert {".".join(("rulecheck", *parts)) for parts in found} <= set(listed)
