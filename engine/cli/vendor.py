"""`rulecheck vendor`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rulecheck.dsl.errors import RulecheckError

from ..render.escaping import for_log


def vendor(
    places: Annotated[
        list[str],
        typer.Argument(
            metavar="[SOURCE] DIR",
            help="SOURCE is a built-in name, a path, or a git URL: URL[@REF][#subdirectory=FOLDER].",
        ),
    ],
    ref: Annotated[str | None, typer.Option(help="A branch, tag or commit hash of a git source.")] = None,
    subdir: Annotated[str | None, typer.Option(help="The pack's folder inside the source.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the copy differs from its lock.")] = False,
    update: Annotated[bool, typer.Option("--update", help="Renew the copy, and keep local changes.")] = False,
) -> None:
    """Copy a pack into your project, with a lock. With --check or --update, SOURCE may be left out."""
    from ..vendoring import copying, wording

    if len(places) > 2:
        raise RulecheckError("too many arguments: rulecheck vendor SOURCE DIR")
    if check and update:
        raise RulecheckError("--check changes nothing, so it cannot go with --update")
    if len(places) == 1 and not (check or update):
        raise RulecheckError("name the pack and a folder for the copy: rulecheck vendor SOURCE DIR")
    source, copy = places[0] if len(places) == 2 else None, Path(places[-1])
    if check:
        lock, drift = copying.check_copy(copy)
        print(*map(for_log, wording.describe_drift(copy, lock, drift)), sep="\n")
        raise typer.Exit(1 if drift.found else 0)
    outcome = copying.vendor(source, copy, ref=ref, subdirectory=subdir, update=update)
    print(*map(for_log, wording.describe_outcome(copy, outcome)), sep="\n")
