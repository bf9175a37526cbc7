"""Lays the command line over the configuration, including the flags that packs add."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.loader import builtin_packs
from rulecheck.dsl.model import Pack

from ..options.configuration import FILE_NAME, Configuration, find_configuration, read_configuration
from ..options.plan import Job, narrow, set_parameters
from .terminal import notice


def configuration_from(path: Path | None, disabled: bool) -> Configuration | None:
    return None if disabled else read_configuration(path) if path else find_configuration()


def require_jobs(jobs: list[Job], *, warn: bool = True) -> list[Job]:
    if not jobs:
        names = ", ".join(builtin_packs())
        raise RulecheckError(f"name a pack with --pack ({names}, or a folder), or in {FILE_NAME}. See --help.")
    for warning in dict.fromkeys(warning for job in jobs for warning in job.pack.warnings) if warn else ():
        notice(f"warning: {warning}")
    return jobs


def apply_options(
    jobs: list[Job],
    own_flags: list[str],
    words: list[str] | None,
    parameters: list[str] | None,
    assume: list[str] | None,
    select: list[str] | None = None,
    ignore: list[str] | None = None,
) -> list[str]:
    """Lays the command line over each job's settings. Returns the words that are targets."""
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
