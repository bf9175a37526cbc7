"""What the user chose for a run, checked against the pack."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack, Parameter
from rulecheck.dsl.values import show

from .answers import Answer
from .source.walking import Listing, globs

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class Assumption(NamedTuple):
    value: str
    origin: str


@dataclass
class Settings:
    parameters: dict[str, Any]
    assumptions: dict[str, Assumption] = field(default_factory=dict)
    # Paths that the user, and not the pack, gave as parameters. Rules may read under them.
    named_paths: frozenset[str] = frozenset()
    answers: dict[str, Answer] = field(default_factory=dict)
    min_score: float | None = None
    offline: bool = False
    exclude: tuple[str, ...] = ()
    exclude_from: str = "."
    # Folders outside the targets, listed once for the whole run.
    listings: dict[str, Listing] = field(default_factory=dict)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and globs(self.exclude).match(
            os.path.relpath(path, self.exclude_from).replace(os.sep, "/")
        )


def make_settings(pack: Pack, parameters: Mapping[str, object], assume: Mapping[str, object]) -> Settings:
    chosen = dict(parameter_value(pack, name, value) for name, value in parameters.items())
    paths = frozenset(value for name, value in chosen.items() if pack.parameters[name].kind == "path" and value)
    return Settings(
        parameters={name: parameter.default for name, parameter in pack.parameters.items()} | chosen,
        assumptions={name: Assumption(show(value), "--assume") for name, value in assume.items()},
        named_paths=paths,
    )


def parameter_value(pack: Pack, name: str, value: object) -> tuple[str, Any]:
    name = name.replace("-", "_")
    if name not in pack.parameters:
        raise RulecheckError(f"the {pack.name} pack has no parameter `{name}`.{suggestion(name, pack.parameters)}")
    return name, None if value is None else _converted(pack.parameters[name], value)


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
