"""Options that several commands share, and the flags that packs add."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.loader import builtin_packs
from rulecheck.dsl.model import Pack

from ..configuration import FILE_NAME, Configuration, find_configuration, read_configuration
from ..plan import Job, narrow, set_parameters

PackOption = Annotated[str, typer.Option("--pack", "-p", help="A built-in pack's name, or a pack's folder.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the pack. Each is also a flag of its own."),
]
AssumeOption = Annotated[
    list[str] | None,
    typer.Option("--assume", metavar="NAME=VALUE", help="Supply a fact about the target: BLOCK_M=64, x_ptr=fp16."),
]
PacksOption = Annotated[
    list[str] | None, typer.Option("--pack", "-p", help="A built-in pack's name, or a pack's folder. May be repeated.")
]
SelectOption = Annotated[list[str] | None, typer.Option(metavar="IDS", help="Run only these rules or sections.")]
IgnoreOption = Annotated[list[str] | None, typer.Option(metavar="IDS", help="Turn these rules or sections off.")]
ConfigOption = Annotated[Path | None, typer.Option(help="The configuration file. Default: the nearest one.")]
NoConfigOption = Annotated[bool, typer.Option("--no-config", help="Read no configuration file.")]


def configuration_from(path: Path | None, disabled: bool) -> Configuration | None:
    return None if disabled else read_configuration(path) if path else find_configuration()


def require_jobs(jobs: list[Job]) -> list[Job]:
    if not jobs:
        names = ", ".join(builtin_packs())
        raise RulecheckError(f"name a pack with --pack ({names}, or a folder), or in {FILE_NAME}. See --help.")
    return jobs


def apply_options(
    jobs: list[Job],
    context: typer.Context,
    words: list[str] | None,
    parameters: list[str] | None,
    assume: list[str] | None,
    select: list[str] | None = None,
    ignore: list[str] | None = None,
) -> list[str]:
    """Lays the command line over each job's settings. Returns the words that are targets."""
    own_flags = [flag for option in context.command.params for flag in option.opts]
    targets, flags = split_pack_flags(words or [], [job.pack for job in jobs], own_flags)
    set_parameters(jobs, pairs("--set", parameters) | flags)
    narrow(jobs, select or [], ignore or [])
    for job in jobs:
        job.settings.assume(pairs("--assume", assume))
    return targets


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
