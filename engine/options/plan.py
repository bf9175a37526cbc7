"""Joins the command line and the project's configuration into the packs to run, each with its settings and targets."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rulecheck.dsl import loader
from rulecheck.dsl.documents import Mapping
from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack
from rulecheck.dsl.values import show

from ..packs import load_pack
from ..session import find_targets
from ..source.discovery import NoTargetError
from ..source.targets import Location
from .answers import read_answers
from .configuration import Configuration
from .settings import OFF, Assumption, RuleSetting, Settings, make_settings


@dataclass
class Job:
    pack: Pack
    settings: Settings
    # What the configuration says to review; None for a pack that it does not name.
    paths: list[str] | None = None
    locations: dict[Location, None] = field(default_factory=dict)


@contextmanager
def _placed(place: Place) -> Iterator[None]:
    try:
        yield
    except RulecheckError as error:
        raise RulecheckError(error.message, error.place or place) from None


def choose_jobs(names: list[str], configuration: Configuration | None) -> list[Job]:
    """The named packs, or else the configured ones. A named pack takes the settings of its entry, if it has one."""
    entries = configuration.document.get("packs", []) if configuration else []
    configured = [_configured(entry, configuration) for entry in entries if configuration]
    jobs = [] if names else list(configured)
    for name in names:
        folder = loader.locate(name).resolve()
        if same := [job for job in configured if job.pack.folder.resolve() == folder]:
            jobs += same
        else:
            pack = load_pack(name)
            jobs.append(Job(pack, make_settings(pack, {}, {})))
    for job in jobs:
        job.settings.foreign_rules = frozenset(rule for other in (*jobs, *configured) for rule in other.pack.rules)
        if configuration:
            job.settings.exclude = tuple(configuration.document.get("exclude", ()))
            job.settings.exclude_from = str(configuration.path.parent)
    return jobs


def _configured(entry: Mapping, configuration: Configuration) -> Job:
    pack = load_pack(loader.locate(entry["pack"], configuration.path.parent, entry.at("pack")))
    settings = make_settings(pack, {}, {})
    for name, value in entry.get("parameters", {}).items():
        place = entry["parameters"].at(name)
        is_path = getattr(pack.parameters.get(name.replace("-", "_")), "kind", None) == "path"
        with _placed(place):
            settings.set_parameter(pack, name, configuration.resolve(str(value)) if is_path else value, str(place))
    for name, value in entry.get("assume", {}).items():
        text = f"({show(value)},)" if isinstance(value, list) else show(value)
        settings.assumptions[name] = Assumption(text, str(entry["assume"].at(name)))
    for name, setting in entry.get("rules", {}).items():
        place = entry["rules"].at(name)
        with _placed(place):
            settings.rules |= dict.fromkeys(rules_named(name, [pack]), RuleSetting(setting, str(place)))
        if pack.scored and setting != OFF:
            raise RulecheckError("a scored row has no severity; it can only be turned off, or answered", place)
    if "answers" in entry:
        settings.answers = read_answers(Path(configuration.resolve(entry["answers"])), pack)
    settings.min_score = entry.get("min_score")
    return Job(pack, settings, [configuration.resolve(path) for path in entry.get("paths", ["."])])


def rules_named(name: str, packs: list[Pack]) -> list[str]:
    """A rule by its id, or else all the rules of a section."""
    if any(name in pack.rules for pack in packs):
        return [name]
    sections = [section for pack in packs for section in pack.sections]
    if any(section.id == name for section in sections):
        return [rule.id for section in sections if section.id == name for rule in section.rules]
    known = [*(rule for pack in packs for rule in pack.rules), *(section.id for section in sections)]
    advice = suggestion(name, known) or " `rulecheck rules` lists them."
    raise RulecheckError(f"unknown rule or section `{name}`.{advice}")


def set_parameters(jobs: list[Job], chosen: dict[str, str]) -> None:
    for name, value in chosen.items():
        for job in [job for job in jobs if name.replace("-", "_") in job.pack.parameters] or jobs:
            job.settings.set_parameter(job.pack, name, value, "the command line")


def narrow(jobs: list[Job], select: list[str], ignore: list[str]) -> None:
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


def _is_within(path: str, folder: str | Path) -> bool:
    return Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))


def assign_targets(jobs: list[Job], names: list[str]) -> list[RulecheckError]:
    """With several packs, a path goes to those that are configured for it. Returns what could not be found."""
    errors = []
    work = [(job, path) for job in jobs for path in job.paths or ()] if not names else []
    for name in names:
        shares = [(job, share) for job in jobs for share in _shares(name, job)] if len(jobs) > 1 else [(jobs[0], name)]
        work += shares
        if not shares:
            errors.append(RulecheckError(f"no configured pack has {name} under its `paths`; name one with --pack"))
    for job, name in work:
        try:
            found = find_targets(job.pack, name, job.settings)
        except RulecheckError as error:
            errors.append(error)
            continue
        kept = [
            each for each in found if not job.settings.excludes_target(each) or each.shown == os.path.normpath(name)
        ]
        job.locations |= dict.fromkeys(kept)
        if not kept:
            errors.append(RulecheckError(f"every {job.pack.noun} at {name} is excluded by the configuration"))
    return errors


def _shares(name: str, job: Job) -> list[str]:
    if job.paths is None or not os.path.lexists(name) or any(_is_within(name, path) for path in job.paths):
        return [name]
    return [path for path in job.paths if _is_within(path, name)]


def assign_changed(jobs: list[Job], files: list[str], configuration: Configuration | None) -> list[RulecheckError]:
    """Each changed file stands for the target that holds it, if any. Changed rules stand for every target."""
    errors = []
    for job in jobs:
        rules = [*job.pack.folders, *job.pack.libraries, *([configuration.path] if configuration else [])]
        is_revised = any(_is_within(file, each) for file in files for each in rules if each != Path())
        touched = [path for path in job.paths or ["."] if is_revised or any(_is_within(file, path) for file in files)]
        if is_revised or not job.pack.layouts:
            failures = assign_targets([job], touched) if touched else []
            errors += [error for error in failures if not isinstance(error, NoTargetError)]
            continue
        for file in (file for file in files if any(_is_within(file, path) for path in touched)):
            places = (file, *map(str, Path(file).parents))
            holders = (find_targets(job.pack, each, job.settings, exactly=True) for each in places)
            found = next(filter(None, holders), [])
            job.locations |= {each: None for each in found if not job.settings.excludes_target(each)}
    return errors
