"""Options that several commands share, and the flags that packs add."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack

PackOption = Annotated[str, typer.Option("--pack", "-p", help="A built-in pack's name, or a pack's folder.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the pack. Each is also a flag of its own."),
]
AssumeOption = Annotated[
    list[str] | None,
    typer.Option("--assume", metavar="NAME=VALUE", help="Supply a fact about the target: BLOCK_M=64, x_ptr=fp16."),
]


def pairs(flag: str, items: list[str] | None) -> dict[str, str]:
    found = {}
    for item in items or ():
        name, equals, value = item.partition("=")
        if not (name.strip() and equals and value.strip()):
            raise RulecheckError(f"{flag} takes NAME=VALUE, not `{item}`")
        found[name.strip()] = value.strip()
    return found


def split_pack_flags(words: list[str], packs: Iterable[Pack], own_flags: list[str]) -> tuple[list[str], dict[str, str]]:
    """Separates targets from the `--parameter value` flags that only the packs know."""
    parameters = {f"--{name.replace('_', '-')}": each for pack in packs for name, each in pack.parameters.items()}
    targets, chosen = [], {}
    pending = list(words)
    while pending:
        word = pending.pop(0)
        flag, equals, value = word.partition("=")
        if not word.startswith("-"):
            targets.append(word)
            continue
        parameter = parameters.get(flag.replace("_", "-"))
        if parameter is None:
            raise RulecheckError(f"unknown option {flag}.{suggestion(flag, [*parameters, *own_flags])}")
        if not equals:
            if parameter.kind == "boolean" and (not pending or pending[0].lower() not in ("true", "false")):
                pending.insert(0, "true")
            if not pending:
                raise RulecheckError(f"{flag} needs a value")
            value = pending.pop(0)
        chosen[parameter.name] = value
    return targets, chosen
