"""What the user chose for a run, checked against the pack."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack, Parameter
from rulecheck.dsl.values import show

from ..source.target_settings import Assumption, TargetSettings
from ..source.targets import Location
from .answers import Answer

if TYPE_CHECKING:
    from ..evaluate.review import Review

OFF = "off"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class Prober(Protocol):
    def run(self, target: str, script: str, name: str, facts: Any, label: str) -> Any: ...


class RuleSetting(NamedTuple):
    # "off", or a severity.
    value: str
    origin: str
    # A rule that is merely not selected still answers the rules that ask for its result.
    still_consulted: bool = False


@dataclass
class Settings(TargetSettings):
    # Where each parameter that is not at its default was set.
    origins: dict[str, str] = field(default_factory=dict)
    rules: dict[str, RuleSetting] = field(default_factory=dict)
    # The rules of the project's other packs, which a waiver may name too.
    foreign_rules: frozenset[str] = frozenset()
    answers: dict[str, Answer] = field(default_factory=dict)
    min_score: float | None = None
    # Set by `--run` alone.
    prober: Prober | None = None
    offline: bool = False
    # Set while `convert` runs the cures.
    converting: bool = False
    # Whether the pack's report files will be rendered.
    writes_documents: bool = False
    # Gets each review before its report is made. An editor runs the rules in its own order, and may give up.
    attend: Callable[[Review], None] | None = None

    def set_parameter(self, pack: Pack, name: str, value: object, origin: str) -> None:
        name = name.replace("-", "_")
        if name not in pack.parameters:
            raise RulecheckError(f"the {pack.name} pack has no parameter `{name}`.{suggestion(name, pack.parameters)}")
        self.parameters[name] = None if value is None else _converted(pack.parameters[name], value)
        self.origins[name] = origin
        if pack.parameters[name].kind == "path" and value is not None:
            self.named_paths |= {self.parameters[name]}

    def assume(self, values: Mapping[str, object]) -> None:
        self.assumptions |= {name: Assumption(show(value), "--assume") for name, value in values.items()}

    def is_off(self, rule: str) -> bool:
        return rule in self.rules and self.rules[rule].value == OFF

    def excludes_target(self, location: Location) -> bool:
        main = location.main and self.excludes(os.path.join(location.folder, location.main))
        return not location.fetched and bool(main or self.excludes(location.folder, "/"))


def make_settings(pack: Pack, parameters: Mapping[str, object], assume: Mapping[str, object]) -> Settings:
    settings = Settings({name: parameter.default for name, parameter in pack.parameters.items()})
    for name, value in parameters.items():
        settings.set_parameter(pack, name, value, "the caller")
    settings.assume(assume)
    return settings


def _converted(parameter: Parameter, value: object) -> Any:
    text = show(value).strip()
    if parameter.choices:
        chosen = next((choice for choice in parameter.choices if choice.lower() == text.lower()), None)
        if chosen is None:
            raise RulecheckError(f"`{parameter.name}` cannot be `{text}`.{suggestion(text, parameter.choices)}")
        text = chosen
    try:
        match parameter.kind:
            case "integer":
                return int(text)
            case "number":
                return float(text)
            case "boolean":
                return _TRUTH[text.lower()]
            case "list":
                return value if isinstance(value, list) else [part.strip() for part in text.split(",") if part.strip()]
    except (ValueError, KeyError):
        wanted = {"integer": "a whole number", "number": "a number", "boolean": "true or false"}[parameter.kind]
        raise RulecheckError(f"`{parameter.name}` must be {wanted}, not `{text}`") from None
    if parameter.kind == "path" and not os.path.exists(text):
        raise RulecheckError(f"`{parameter.name}` names {text}, which does not exist")
    return text
