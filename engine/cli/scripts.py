"""`rulecheck print-script`: hands the user a script of a pack, to run where rulecheck is not."""

from __future__ import annotations

from typing import Annotated

import typer

from rulecheck.dsl.decoding import read_text
from rulecheck.dsl.errors import RulecheckError

from ..packs import load_pack
from ..render.escaping import printable_lines
from .terminal import emit


def print_script(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    pack: Annotated[str, typer.Option("--pack", "-p", help="A built-in pack's name, or a folder.")],
) -> None:
    """Print one of a pack's scripts, to run on another machine. Nothing is run here."""
    loaded = load_pack(pack)
    scripts = loaded.settings.get("scripts", {})
    if name not in scripts:
        raise RulecheckError(f"the {loaded.name} pack has no script `{name}`. It has: {', '.join(scripts) or 'none'}.")
    emit(printable_lines(read_text(loaded.own_file(scripts[name]))), None)
