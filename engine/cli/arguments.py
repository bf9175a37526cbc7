"""The options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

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


def own_flags(context: typer.Context) -> list[str]:
    return [flag for option in context.command.params for flag in option.opts]
