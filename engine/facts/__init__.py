"""The fact providers. Importing one registers its facts in the vocabulary."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

PROVIDERS = (
    "cpp.definitions",
    "entry_points",
    "junit",
    "markdown",
    "probes",
    "project",
    "python.objects",
    "python.searches",
    "review",
    "structured",
    "suites",
    "tiles.program",
    "tiles.sweep",
)


def load(modules: Iterable[str]) -> None:
    """A pack that has been checked before needs only the modules whose names it uses."""
    for module in modules:
        if module.startswith("rulecheck."):
            import_module(module)


def load_all() -> None:
    load(f"{__name__}.{provider}" for provider in PROVIDERS)
