"""`rulecheck rules`: what is in effect, and where each setting came from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from rulecheck.dsl.confinement import builtin_root
from rulecheck.dsl.model import Pack, Rule
from rulecheck.dsl.standard import plural

from ..options.settings import OFF, Settings
from ..render.painting import Painter
from .wording import aligned, brief, spelled


def source_of(pack: Pack, rule: Rule) -> str:
    return shown_file(pack, rule.place.path)


def shown_file(pack: Pack, file: str) -> str:
    """A file of a built-in pack or library goes by that one's name."""
    path = Path(file)
    folder = next((each for each in (*pack.libraries, *pack.folders) if path.is_relative_to(each)), None)
    if folder and folder.parent == builtin_root():
        return f"{folder.name}:{path.relative_to(folder).as_posix()}"
    return _nearby(str(path))


def level_of(pack: Pack, rule: Rule, settings: Settings) -> str:
    if rule.id in settings.rules:
        return settings.rules[rule.id].value
    return f"priority {rule.priority}" if pack.scored else rule.severity


def _nearby(origin: str) -> str:
    return origin.removeprefix(os.getcwd() + os.sep)


def _offered(pack: Pack, paint: Painter) -> Iterator[str]:
    """What a library gives to a pack that uses it."""
    definitions = [
        name if each.parameters is None else f"{name}({', '.join(each.parameters)})"
        for name, each in pack.definitions.items()
    ]
    for title, names in (("Definitions", definitions), ("Tables", list(pack.tables))):
        if names:
            yield from ("", paint(title, "strong"), *(paint(f"  {name}", "plain") for name in names))


def list_rules(pack: Pack, settings: Settings, paint: Painter) -> Iterator[str]:
    off = [rule for rule in pack.rules if settings.is_off(rule)]
    extends = f", extends {pack.settings['extend']}" if "extend" in pack.settings else ""
    uses = f", uses {', '.join(folder.name for folder in pack.libraries)}" if pack.libraries else ""
    count = "a library, with no rules" if pack.is_library else f"{plural(pack.rules, 'rule')}, {len(off)} off"
    yield paint(f"{pack.name} {pack.version}", "strong") + f"{extends}{uses}: {count}"
    yield from _offered(pack, paint) if pack.is_library else ()
    levels = {rule.id: level_of(pack, rule, settings) for rule in pack.rules.values()}
    id_width, level_width = (max(map(len, column), default=0) for column in (levels, levels.values()))
    for section in (section for section in pack.sections if section.rules):
        conditions = " and ".join(each.text for each in (section.when, section.applies) if each)
        title = section.id if section.title == section.id else f"{section.id}: {section.title}"
        yield ""
        yield paint(title, "strong") + paint(f"  when {brief(conditions)}" if conditions else "", "quiet")
        for rule in section.rules:
            level, setting = levels[rule.id], settings.rules.get(rule.id)
            style = "quiet" if level == OFF else "plain" if pack.scored else level
            origin = f"set by {_nearby(setting.origin)}; " if setting else ""
            where = paint(origin + source_of(pack, rule), "quiet")
            yield f"  {rule.id:{id_width}}  {paint(level.ljust(level_width), style)}  {where}"
    parameters = [
        (name, spelled(value), _nearby(settings.origins.get(name, "default")))
        for name, value in settings.parameters.items()
    ]
    assumptions = [(name, each.value, _nearby(each.origin)) for name, each in settings.assumptions.items()]
    for title, rows in (("Parameters", parameters), ("Assumptions", assumptions)):
        if rows:
            yield from ("", paint(title, "strong"), *(paint(line, "plain") for line in aligned(rows)))
