"""Project configuration: `rulecheck.toml`, or `[tool.rulecheck]` in `pyproject.toml`. There is one layer."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.decoding import read_text
from rulecheck.dsl.documents import Mapping
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.reading import parse_document

from .request import Request

FILE_NAME = "rulecheck.toml"


class Configuration(NamedTuple):
    path: Path
    document: Mapping

    def resolve(self, path: str) -> str:
        """Paths in the file start from its folder."""
        return os.path.normpath(self.path.parent / path)


def chosen_configuration(request: Request) -> Configuration | None:
    if request.no_config:
        return None
    return read_configuration(request.config) if request.config else find_configuration()


def find_configuration() -> Configuration | None:
    """The nearest one, from the current folder up to the root of its repository."""
    here = Path.cwd()
    for depth, folder in enumerate((here, *here.parents)):
        paths = [Path(*[".."] * depth, name) for name in (FILE_NAME, "pyproject.toml")]
        found = [each for path in paths if os.path.lexists(path) and (each := configuration_in(path))]
        if len(found) > 1:
            raise RulecheckError(f"both {paths[0]} and {paths[1]} configure rulecheck; keep one")
        if found or os.path.exists(folder / ".git"):
            return found[0] if found else None
    return None


def read_configuration(path: Path) -> Configuration:
    found = configuration_in(path)
    if found is None:
        raise RulecheckError(f"{path} has no [tool.rulecheck] table")
    return found


def configuration_in(path: Path) -> Configuration | None:
    text = read_text(path)
    if path.name == "pyproject.toml" and "rulecheck" not in text:
        return None
    document = parse_document(text, str(path))
    if path.name == "pyproject.toml" and (document := document.get("tool", {}).get("rulecheck")) is None:
        return None
    _fold_case(document)
    _validate(document, text, path)
    return Configuration(path, document)


def _validate(document: Mapping, text: str, path: Path) -> None:
    """A file that has passed is remembered, because importing the validator takes as long as a review."""
    from rulecheck.dsl import cache
    from rulecheck.dsl.schema import schema_path, validate

    name = cache.digest([os.fsencode(path.name), text.encode()])
    key = cache.digest([schema_path("configuration").read_bytes()])
    if cache.recall(name, key) is None:
        validate(document, "configuration", str(path))
        cache.remember(name, key, {})


def _fold_case(document: object) -> None:
    if not isinstance(document, dict):
        return
    if isinstance(document.get("fail_on"), str):
        document["fail_on"] = document["fail_on"].lower()
    for entry in document["packs"] if isinstance(document.get("packs"), list) else ():
        rules = entry.get("rules") if isinstance(entry, dict) else None
        for rule, setting in rules.items() if isinstance(rules, dict) else ():
            entry["rules"][rule] = setting.lower() if isinstance(setting, str) else setting
