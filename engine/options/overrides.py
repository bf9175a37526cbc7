"""Lays a request over the settings that the configuration gave, including the flags that packs add."""

from __future__ import annotations

from collections.abc import Iterable

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack

from .answers import read_answers
from .jobs import Job, rules_named
from .request import BY_FLAG, Request
from .settings import OFF, RuleSetting


def apply_request(jobs: list[Job], request: Request, own_flags: Iterable[str] = BY_FLAG) -> list[str]:
    """Returns the words that are targets. `own_flags` are offered in place of a misspelt one."""
    targets, flags = _split_pack_flags(request.targets or [], [job.pack for job in jobs], own_flags)
    _set_parameters(jobs, _pairs("--set", request.parameters) | flags)
    _narrow(jobs, request.select or [], request.ignore or [])
    if request.python and not request.run:
        raise RulecheckError("--python has no effect without --run")
    if (request.answers or request.min_score is not None) and not any(job.pack.scored for job in jobs):
        raise RulecheckError(f"--answers and --min-score need a scored pack, and {jobs[0].pack.name} is not one")
    for job in jobs:
        job.settings.assume(_pairs("--assume", request.assume))
        job.settings.offline = request.offline
        if job.pack.scored and request.answers:
            job.settings.answers |= read_answers(request.answers, job.pack)
        if request.min_score is not None:
            job.settings.min_score = request.min_score
    return targets


def _set_parameters(jobs: list[Job], chosen: dict[str, str]) -> None:
    for name, value in chosen.items():
        for job in [job for job in jobs if name.replace("-", "_") in job.pack.parameters] or jobs:
            job.settings.set_parameter(job.pack, name, value, "the command line")


def _narrow(jobs: list[Job], select: list[str], ignore: list[str]) -> None:
    packs = [job.pack for job in jobs]
    selected, ignored = (
        {rule for item in items for name in item.split(",") for rule in rules_named(name.strip(), packs)}
        for items in (select, ignore)
    )
    for job in jobs:
        settings = job.settings.rules
        for rule in job.pack.rules:
            if rule in ignored:
                settings[rule] = RuleSetting(OFF, "--ignore")
            elif select and rule not in selected and not job.settings.is_off(rule):
                settings[rule] = RuleSetting(OFF, "--select", still_consulted=True)
            elif rule in selected and job.settings.is_off(rule):
                del settings[rule]


def _pairs(flag: str, items: list[str] | None) -> dict[str, str]:
    found = {}
    for item in items or ():
        name, equals, value = item.partition("=")
        if not (name.strip() and equals and value.strip()):
            raise RulecheckError(f"{flag} takes NAME=VALUE, not `{item}`")
        found[name.strip()] = value.strip()
    return found


def _split_pack_flags(
    words: list[str], packs: Iterable[Pack], own_flags: Iterable[str]
) -> tuple[list[str], dict[str, str]]:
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
