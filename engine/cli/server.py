"""`rulecheck server`: the language server, which is imported only here."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.locating import locate

from ..options.request import Request


def server(
    pack: Annotated[
        list[str] | None, typer.Option("--pack", "-p", help="A built-in pack's name, or a folder. May be repeated.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="The configuration file. Default: the nearest to each file.")
    ] = None,
    no_config: Annotated[bool, typer.Option("--no-config", help="Read no configuration file.")] = False,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")] = True,
) -> None:
    """Serve an editor over stdin and stdout, by the Language Server Protocol."""
    if find_spec("pygls") is None:
        raise RulecheckError(
            "the server needs pygls, which comes with the `server` extra. In a clone: pip install '.[server]'"
        )
    from ..server.protocol import serve

    # Each project is reviewed from its own folder.
    packs = [str(locate(name).absolute()) for name in pack or ()]
    raise typer.Exit(serve(Request(packs=packs, config=config and config.absolute(), no_config=no_config)))
