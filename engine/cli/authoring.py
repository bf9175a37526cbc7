"""Commands for people who write rules."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulecheck.dsl.errors import RulecheckError

from ..options.configuration import chosen_configuration
from ..options.jobs import Job
from ..options.overrides import apply_request
from ..options.request import Request
from ..render.escaping import without_commands
from ..render.painting import Painter
from ..report import exit_status
from ..running.locating import assign_targets
from ..session import choose_jobs, require_jobs, show_warnings
from .terminal import Terminal, notice, show_error, wants_colour
from .typer_options import (
    AssumeOption,
    ConfigOption,
    IgnoreOption,
    NoConfigOption,
    OfflineOption,
    PacksOption,
    SelectOption,
    SetOption,
    own_flags,
)

if TYPE_CHECKING:
    from ..authoring.scaffolding import Created

OnePackOption = Annotated[
    str | None, typer.Option("--pack", "-p", help="A built-in pack's name, or a folder. Default: the configured pack.")
]
TomlOption = Annotated[bool, typer.Option("--toml", help="Write TOML, not YAML.")]

new = typer.Typer(help="Write a pack or a rule that works, to edit.", rich_markup_mode=None, no_args_is_help=True)


def _painter() -> Painter:
    return Painter(wants_colour(sys.stdout))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(without_commands(line))


def _jobs(packs: list[str] | None, config: Path | None, no_config: bool, *, warn: bool = True) -> list[Job]:
    configuration = chosen_configuration(Request(config=config, no_config=no_config))
    jobs = require_jobs(choose_jobs(packs or [], configuration))
    if warn:
        show_warnings(jobs, Terminal())
    return jobs


def _announce(created: Created, pack: Path, rule: str = "") -> None:
    _print(_painter()(f"Wrote {path}", "plain") for path in created.paths)
    if not created.tests_pass:
        notice("Its tests do not pass yet: give them the files that this pack and section need.")
    print(f"Edit, then run: rulecheck test --pack {shlex.quote(pack.as_posix())} {rule}".rstrip())


@new.command("pack")
def new_pack(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    extend: Annotated[str | None, typer.Option(metavar="PACK", help="Add to this pack's rules.")] = None,
    toml: TomlOption = False,
) -> None:
    """Write a pack with one rule, or one that extends another."""
    from ..authoring import scaffolding

    _announce(scaffolding.new_pack(folder, extend, toml), folder)


@new.command("rule")
def new_rule(
    rule: Annotated[str, typer.Argument(metavar="ID")],
    pack: OnePackOption = None,
    section: Annotated[str | None, typer.Option("--section", "-s", help="Needed if the pack has several.")] = None,
    toml: TomlOption = False,
) -> None:
    """Add a rule, with tests, to a pack."""
    from ..authoring import scaffolding

    job, *others = _jobs([pack] if pack else [], None, False, warn=False)
    if any(other.pack.folder != job.pack.folder for other in others):
        raise RulecheckError("several packs are configured; choose one with --pack")
    _announce(scaffolding.new_rule(job.pack, rule, section, toml), job.pack.folder, rule)


def init() -> None:
    """Write rulecheck.toml for the targets and packs in the current folder. Nothing is overwritten."""
    from ..authoring.starting import start_project

    _print(_painter()(line, "plain") for line in start_project(notice))


def facts(
    context: typer.Context,
    place: Annotated[str, typer.Argument(metavar="FILE[:LINE]")],
    pack: OnePackOption = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
    config: ConfigOption = None,
    no_config: NoConfigOption = False,
) -> None:
    """Show a file's syntax tree, and the facts that a rule can read at a line."""
    from ..authoring.inspecting import job_for, show_facts, split_place

    path, line = split_place(place)
    jobs = choose_jobs([pack] if pack else [], chosen_configuration(Request(config=config, no_config=no_config)))
    job = jobs[0] if pack else job_for(path, jobs)
    apply_request([job], Request(parameters=set_, assume=assume), own_flags(context))
    _print(show_facts(job, path, line, _painter()))


def explain(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="RULE [TARGET]...")],
    pack: PacksOption = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
    offline: OfflineOption = False,
    config: ConfigOption = None,
    no_config: NoConfigOption = False,
) -> None:
    """Show what a rule is for and, with a target, what each clause made of each site.

    In place of a rule, name a definition, a table or a selection to see its text and who uses it.
    """
    from ..authoring.explaining import describe_rule, explain_targets, find_subject, namesakes
    from ..authoring.shared_names import Shared, describe_shared, require_value, values_on_targets

    jobs = _jobs(pack, config, no_config)
    request = Request(targets=words, parameters=set_, assume=assume, offline=offline)
    name, *targets = apply_request(jobs, request, own_flags(context)) or [""]
    job, subject = find_subject(name, jobs)
    if targets and isinstance(subject, Shared):
        require_value(job.pack, subject)
    errors = assign_targets([job], targets) if targets else []
    if job.locations or not errors:
        if isinstance(subject, Shared):
            _print([*describe_shared(job.pack, subject, _painter()), *namesakes(job.pack, subject)])
            _print(values_on_targets(job, subject, _painter()))
        else:
            _print([*describe_rule(job.pack, subject, job.settings, _painter()), *namesakes(job.pack, subject)])
            _print(explain_targets(job, subject, _painter()))
    for error in errors:
        show_error(error)
    raise typer.Exit(exit_status([], errors))


def rules(
    context: typer.Context,
    pack: PacksOption = None,
    set_: SetOption = None,
    assume: AssumeOption = None,
    select: SelectOption = None,
    ignore: IgnoreOption = None,
    config: ConfigOption = None,
    no_config: NoConfigOption = False,
) -> None:
    """List the rules and parameters in effect, and where each setting came from."""
    from ..authoring.listing import list_rules

    jobs = _jobs(pack, config, no_config)
    request = Request(targets=context.args, parameters=set_, assume=assume, select=select, ignore=ignore)
    if extra := apply_request(jobs, request, own_flags(context)):
        raise RulecheckError(
            f"unexpected `{extra[0]}`: name a pack with --pack, or see a rule with `rulecheck explain`"
        )
    print("\n\n".join("\n".join(list_rules(job.pack, job.settings, _painter())) for job in jobs))


def test(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[RULE]...", help="Only these rules or sections.")] = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="The arguments are changed files; test the packs that they bear on.")
    ] = False,
    pack: PacksOption = None,
    config: ConfigOption = None,
    no_config: NoConfigOption = False,
) -> None:
    """Run the tests inside a pack's rule files. Each rule needs one that it fails and one that it passes."""
    from ..authoring.changed_packs import changed_packs
    from ..authoring.coverage import examine

    if changed:
        known = choose_jobs(pack or [], chosen_configuration(Request(config=config, no_config=no_config)))
        packs, ids = changed_packs(ids or [], [job.pack for job in known]), []
        if not packs:
            return
        for warning in dict.fromkeys(warning for each in packs for warning in each.warnings):
            notice(f"warning: {warning}")
    else:
        packs = list({job.pack.folder: job.pack for job in _jobs(pack, config, no_config)}.values())
    passed, lines = examine(packs, ids or [], _painter())
    _print(lines)
    raise typer.Exit(0 if passed else 1)
