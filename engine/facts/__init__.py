"""The fact providers. Importing one registers its facts in the vocabulary."""

from __future__ import annotations

from importlib import import_module

from rulecheck.dsl.model import Providers
from rulecheck.dsl.vocabulary import PROMISED

PROVIDERS = (
    "cpp.definitions",
    "cpp.exports",
    "cpp.expansions",
    "data.entries",
    "data.markdown",
    "data.structured",
    "kernels.analyses.repetition",
    "kernels.analyses.windows.reader",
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


def promise(providers: Providers) -> None:
    """A pack that has been checked before needs only the modules whose names its rules reach."""
    for name, module in providers:
        if module in _ADDITIONS:
            import_module(_ADDITIONS[module])
        elif module.startswith("rulecheck."):
            PROMISED.add((name, module))


def load_all() -> None:
    for provider in PROVIDERS:
        import_module(f"{__name__}.{provider}")
    for provider in ("facts", "leftovers"):
        import_module(f"rulecheck.rewrite.{provider}")
