"""The fact providers. Importing one registers its facts in the vocabulary."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

PROVIDERS = (
    "cpp.definitions",
    "cpp.exports",
    "cpp.expansions",
    "data.entries",
    "data.markdown",
    "data.structured",
    "kernels.program",
    "probes",
    "project.build_files",
    "project.entry_points",
    "project.junit",
    "project.pytest_and_gtest",
    "project.repository",
    "python.dependents",
    "python.blocks",
    "python.objects",
    "python.registries.facts",
    "python.searches",
    "python.unused",
    "python.uses.loading",
    "retired",
    "review",
    "surface.builds",
    "surface.heirs",
    "surface.uses",
    "surface.python_uses",
)
# What a pack reads of a fact does not say which module offers it, so one that adds to another's types goes with it.
_ADDITIONS = {f"{__name__}.kernels.program": f"{__name__}.retired"}


def load(modules: Iterable[str]) -> None:
    """A pack that has been checked before needs only the modules whose names it uses."""
    for module in modules:
        if module.startswith("rulecheck."):
            import_module(_ADDITIONS.get(module, module))


def load_all() -> None:
    load(f"{__name__}.{provider}" for provider in PROVIDERS)
    load(["rulecheck.rewrite.facts", "rulecheck.rewrite.leftovers"])
