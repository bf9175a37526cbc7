"""Loads a pack against the facts that this engine offers."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path

from rulecheck.dsl import loader
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import USUAL_SECTION, Pack, PackWarning

from . import facts


def load_pack(name: str | os.PathLike[str]) -> Pack:
    """A built-in pack by name, or any pack by path. Raises RulecheckError, with file and line, for a broken one.
    Its `warnings` name what loads but cannot fire."""
    folder = loader.locate(name if isinstance(name, str) else os.path.join(".", name))
    return loader.load(folder, _verify, facts.load, _code_stamp())


def require_rules(pack: Pack) -> None:
    """A library would pass any target, having checked nothing."""
    if pack.is_library:
        raise RulecheckError(
            f"the {pack.name} pack has no rules, so it is only a library for another pack to `use`. "
            f"A pack's rules go in its folder `{USUAL_SECTION}/`, or in the folders that its `sections` name."
        )


def _verify(pack: Pack) -> tuple[list[str], list[PackWarning]]:
    from rulecheck.dsl.checker import check_pack

    from .facts.expectations import expectations
    from .facts.kernels.graph.table_checks import check_tables
    from .source.queries import QueryChecks

    facts.load_all()
    check_tables(pack)
    return check_pack(pack, QueryChecks(), expectations())


@cache
def _code_stamp() -> str:
    """Changes whenever rulecheck's own code does, even within one version."""
    from rulecheck import schemas

    roots = {Path(module).parent for module in (__file__, loader.__file__, schemas.__file__)}
    paths = [
        path
        for root in sorted(roots)
        for pattern in ("*.*", "facts/**/*.py", "source/*.py")
        for path in root.glob(pattern)
    ]
    return str(sum(status.st_mtime_ns + status.st_size for status in map(os.stat, paths)))
