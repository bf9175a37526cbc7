import ast
import functools
import graphlib
import re
import tomllib

import pytest
from conftest import ROOT


def sources(folder):
    return sorted(path for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc")


def module_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ("rulecheck", *parts[parts[0] == "engine" :])


MODULES = {module_of(path): path for folder in ("engine", "dsl") for path in sources(folder) if path.suffix == ".py"}


@functools.cache
def imports(module):
    """The project's modules that one imports, at any depth of its code, other than for types."""
    found, pending = [], [ast.parse(MODULES[module].read_text("utf-8"))]
    while pending:
        node = pending.pop()
        if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)
        if isinstance(node, ast.ImportFrom):
            base = (*(module[: -node.level] if node.level else ()), *filter(None, (node.module or "").split(".")))
            for alias in node.names:
                found += [each for each in ((*base, alias.name), base, (*base, "__init__")) if each in MODULES][:1]
    return found


# Within each folder, a part imports only from the parts before it.
LAYERS = {
    "rulecheck": (
        "dsl report source options evaluate facts packs history render rewrite running session authoring vendoring "
        "server cli"
    ),
    "rulecheck.facts": "python cpp data project surface kernels",
    "rulecheck.facts.kernels": "numbers dialect graph host launches analyses replay program",
}
# The one table of operators also folds the constants of plain Python.
OPERATORS = ("rulecheck", "facts", "kernels", "numbers", "operators")


@pytest.mark.parametrize("folder", LAYERS)
def test_a_layer_imports_only_from_those_before_it(folder):
    order, prefix = LAYERS[folder].split(), tuple(folder.split("."))
    layers = {each: each[len(prefix)] for each in MODULES if each[: len(prefix)] == prefix}
    assert {layer for each, layer in layers.items() if len(each) > len(prefix) + 1} <= set(order)
    rank = {each: order.index(layer) for each, layer in layers.items() if layer in order}
    late = [(each, used) for each in rank for used in imports(each) if rank.get(used, -1) > rank[each]]
    assert [(each, used) for each, used in late if used != OPERATORS] == []


def test_no_modules_import_each_other():
    graphlib.TopologicalSorter({each: set(imports(each)) for each in MODULES}).prepare()


@pytest.mark.parametrize("folder", ["engine", "dsl"])
def test_the_core_knows_no_pack(folder):
    def without_help(text):
        return re.sub(r'(?s)EXAMPLES = """.*?"""', "", text)

    def names_a_subject(path):
        words = "spyre|torch|privateuse" + ("" if "kernels" in path.relative_to(ROOT).parts else "|triton")
        return re.search(words, without_help(path.read_text("utf-8")), re.IGNORECASE)

    assert list(filter(names_a_subject, sources(folder))) == []


def test_every_subpackage_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [path.parent.relative_to(ROOT / "engine").parts for path in (ROOT / "engine").rglob("__init__.py")]
    assert {".".join(("rulecheck", *parts)) for parts in found} <= set(listed)
