"""Loads a pack against the facts that this engine offers."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from rulecheck.dsl import cache, loader
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import USUAL_SECTION, Pack, PackWarning, Providers

from . import facts


def load_pack(name: str | os.PathLike[str]) -> Pack:
    """A built-in pack by name, or any pack by path. Raises RulecheckError, with file and line, for a broken one.
    Its `warnings` name what loads but cannot fire."""
    folder = loader.locate(name if isinstance(name, str) else os.path.join(".", name))
    return loader.load(folder, _verify, facts.promise, _code_stamp())


def prebuild(folder: Path = cache.PREBUILT) -> None:
    """Checks the built-in packs, and keeps the work beside them, as an installer keeps bytecode."""
    for stale in folder.glob("*.json"):
        stale.unlink()
    with cache.building_in(folder):
        for name in loader.builtin_packs():
            load_pack(name)


def require_rules(pack: Pack) -> None:
    """A library would pass any target, having checked nothing."""
    if pack.is_library:
        raise RulecheckError(
            f"the {pack.name} pack has no rules, so it is only a library for another pack to `use`. "
            f"A pack's rules go in its folder `{USUAL_SECTION}/`, or in the folders that its `sections` name."
        )


def _verify(pack: Pack) -> tuple[Providers, list[PackWarning]]:
    from rulecheck.dsl.checker import check_pack

    from .facts.expectations import expectations
    from .facts.kernels.graph.table_checks import check_tables
    from .source.queries import QueryChecks

    facts.load_all()
    check_tables(pack)
    queries = QueryChecks(pack)
    providers, warnings = check_pack(pack, queries, expectations())
    return providers, [*warnings, *queries.warnings]


@functools.cache
def _code_stamp() -> str:
    """Changes whenever the code that offers or checks facts does, even within one version."""
    return cache.code_stamp(Path(__file__).parent, "*.py", "facts/**/*.py", "rewrite/*.py", "source/*.py")
