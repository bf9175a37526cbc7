"""The names that packs, programs and scripts can rely on. Run as a script, it prints them as JSON."""

import contextlib
import dataclasses
import inspect
import io
import json
import re

import rulecheck
from rulecheck import facts
from rulecheck.cli.main import run
from rulecheck.dsl import vocabulary
from rulecheck.dsl.schema import load_schema

COMMANDS = ("", "check", "test", "explain", "rules", "facts", "vendor", "new pack", "new rule")
SCHEMAS = ("answers", "baseline", "configuration", "include", "lock", "pack", "report", "rule", "tables")


def parameters(function, skipped=0):
    """In order, each with `*` if it takes the rest, and with its default."""
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [
        stars.get(each.kind, "") + each.name + ("" if each.default is each.empty else f"={each.default!r}")
        for each in list(inspect.signature(function).parameters.values())[skipped:]
    ]


def fact_signatures():
    """Each fact with its parameters, or with None if it is a value."""
    facts.load_all()
    found = {f"name {name}": None for name in vocabulary.GLOBALS}
    for name, entry in vocabulary.FUNCTIONS.items():
        found[f"function {name}"] = parameters(entry.run, int(entry.needs_context))
    owners = {name: vocabulary.members(cls) for name, cls in vocabulary.TYPES.items()} | vocabulary.METHODS
    for owner, members in owners.items():
        found[f"type {owner}"] = None
        found |= {f"{owner}.{name}": entry.run and parameters(entry.run, 1) for name, entry in members.items()}
    return found


def api_signatures():
    found = {}
    for name in rulecheck.__all__:
        value = getattr(rulecheck, name)
        found[name] = parameters(value) if inspect.isfunction(value) else None
        if dataclasses.is_dataclass(value):
            members = [*(field.name for field in dataclasses.fields(value)), *vars(value)]
            found |= {f"{name}.{member}": None for member in members if not member.startswith("_")}
    return found


def flags():
    for command in COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            run([*command.split(), "--help"])
        for line in re.findall(r"(?m)^  (-[\w-]+(?:, -[\w-]+)*)", shown.getvalue()):
            yield from (f"{command} {flag}".strip() for flag in re.findall(r"-[\w-]+", line))


def pack_names():
    for pack in map(rulecheck.load_pack, ("spyre", "pytorch-ice")):
        yield from (f"{pack.name} section {section.id}" for section in pack.sections)
        yield from (f"{pack.name} rule {name}" for name in pack.rules)
        yield from (f"{pack.name} parameter {name}" for name in pack.parameters)


def keys(schema, path):
    """Every key and every choice of a schema."""
    yield from (f"{path}={choice}" for choice in schema.get("enum", ()))
    for key, spec in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from keys(spec, f"{path}.{key}")
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            yield from keys(schema[keyword], f"{path}.*")


SIGNATURES = {"facts": fact_signatures, "api": api_signatures}
NAMES = {
    "flags": flags,
    "packs": pack_names,
    "keys": lambda: (key for name in SCHEMAS for key in keys(load_schema(name), name)),
}

if __name__ == "__main__":
    signatures = {part: collect() for part, collect in SIGNATURES.items()}
    print(json.dumps(signatures | {part: sorted(collect()) for part, collect in NAMES.items()}, indent=0))
