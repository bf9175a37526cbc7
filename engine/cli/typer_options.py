"""The declared options, in the form that typer wants."""

from __future__ import annotations

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ..options.request import DECLARED
from ..render import FORMATS


def _for_typer(name: str) -> Any:
    option = DECLARED[name].option
    help = option.help.format(formats=", ".join(FORMATS))
    if not option.flags:
        return typer.Argument(help=help)
    return typer.Option(*option.flags.split(), help=help, metavar=option.metavar, min=option.least, max=option.most)


def request_signature(without: tuple[str, ...] = ()) -> Signature:
    """Typer reads a command's options from its signature."""
    return Signature(
        [
            Parameter(
                name, Parameter.KEYWORD_ONLY, default=each.default, annotation=Annotated[each.type, _for_typer(name)]
            )
            for name, each in DECLARED.items()
            if name not in without
        ]
    )


# Those that other commands share with `check`.
PacksOption = Annotated[list[str] | None, _for_typer("packs")]
SetOption = Annotated[list[str] | None, _for_typer("parameters")]
AssumeOption = Annotated[list[str] | None, _for_typer("assume")]
SelectOption = Annotated[list[str] | None, _for_typer("select")]
IgnoreOption = Annotated[list[str] | None, _for_typer("ignore")]
OfflineOption = Annotated[bool, _for_typer("offline")]
ConfigOption = Annotated[Path | None, _for_typer("config")]
NoConfigOption = Annotated[bool, _for_typer("no_config")]


def own_flags(context: typer.Context) -> list[str]:
    return [flag for option in context.command.params for flag in option.opts]
