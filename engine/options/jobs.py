"""A job is one pack to run, with its settings and its targets. The configuration may describe several."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rulecheck.dsl.documents import Mapping
from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack
from rulecheck.dsl.values import show

from ..source.path_globs import PathGlob, expand, is_glob
from ..source.target_settings import Assumption
from ..source.targets import Location
from .answers import read_answers
from .configuration import Configuration
from .settings import OFF, RuleSetting, Settings, make_settings


@dataclass
class Job:
    pack: Pack
    settings: Settings
    # What the configuration says to review; None for a pack that it does not name.
    paths: list[str] | None = None
    locations: dict[Location, None] = field(default_factory=dict)
    # The globs that some of `paths` come from.
    globs: tuple[PathGlob, ...] = ()

    @cached_property
    def matched(self) -> frozenset[str]:
        return frozenset(path for glob in self.globs for path in glob.matches)


@contextmanager
def _placed(place: Place) -> Iterator[None]:
    try:
        yield
    except RulecheckError as error:
        raise RulecheckError(error.message, error.place or place) from None


def configured_job(pack: Pack, entry: Mapping, configuration: Configuration) -> Job:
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
    paths: list[str] = []
    globs, folder = [], str(configuration.path.parent)
    for index, written in enumerate(entry.get("paths", ["."])):
        if is_glob(written, folder):
            globs.append(expand(written, folder, entry["paths"].at(index)))
            paths += globs[-1].matches
        else:
            paths.append(configuration.resolve(written))
    return Job(pack, settings, list(dict.fromkeys(paths)), globs=tuple(globs))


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
