"""Writes a new pack or rule file as YAML or TOML, with a line that points editors to its schema."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

_NOTES = {
    "severity": "fail, warn or info",
    "query": "Each capture becomes a name. `rulecheck facts FILE:LINE` shows the nodes and their facts.",
    "pattern": "Python source. `$TEXT` becomes the name `TEXT`, and `match` is the whole. Imports are followed.",
    "where": "A site is a finding where this holds. `rulecheck explain` shows its value at each site.",
    "points": "2, 1, 0, or none where the row does not apply.",
    "tests": "`rulecheck test` runs these.",
    "sections": "Each section is a folder, and each YAML or TOML file in it is a rule.",
}


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def as_yaml(value: Any) -> str:
    text: str = yaml.dump(value, Dumper=_Dumper, sort_keys=False, width=120, allow_unicode=True)
    return text.removesuffix("\n...\n").rstrip("\n")


def written(document: dict[str, Any], schema: str, toml: bool) -> str:
    """In `document`, lists of tables come last, as TOML needs."""
    lines = [f'"$schema" = "{schema}"' if toml else f"# yaml-language-server: $schema={schema}"]
    for key, value in document.items():
        lines += ["", f"# {_NOTES[key]}"] if key in _NOTES else []
        if toml:
            lines.append("\n".join(_toml(key, value)).strip())
        else:
            lines.append(as_yaml({key: value}))
    return "\n".join(lines) + "\n"


def _toml(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for item in value:
            yield from ("", f"[[{key}]]", *(line for pair in item.items() for line in _toml(*pair)))
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _toml(f"{key}.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else json.dumps(name)}", item)
    elif isinstance(value, str) and "\n" in value and "'''" not in value:
        yield f"{key} = '''\n{value}'''"
    elif isinstance(value, str) and '"' in value and not re.search("['\n]", value):
        yield f"{key} = '{value}'"
    else:
        yield f"{key} = {json.dumps(value, ensure_ascii=False)}"
