"""Commands for people who write rules."""

from __future__ import annotations

import typer

from rulecheck.dsl.standard import plural

from ..packs import load_pack
from ..render.escaping import printable
from .arguments import PackOption


def test(pack: PackOption) -> None:
    """Run the tests inside a pack's rule files."""
    from ..rule_tests import run_tests

    outcomes = list(run_tests(load_pack(pack)))
    failed = [outcome for outcome in outcomes if outcome.mistakes]
    for outcome in failed:
        print(printable("\n  ".join([f"{outcome.place}: {outcome.rule}: {outcome.name}", *outcome.mistakes])))
    print(f"{plural(outcomes, 'test')}: {len(outcomes) - len(failed)} passed, {len(failed)} failed")
    raise typer.Exit(1 if failed else 0)
