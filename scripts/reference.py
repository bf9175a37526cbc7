"""The tables of docs/reference.md, read from the schemas and the vocabulary."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulecheck.dsl.schema import load_schema
from rulecheck.dsl.values import show
from rulecheck.dsl.vocabulary import FUNCTIONS, GLOBALS, METHODS, TYPES, Entry, own_members
from rulecheck.facts import load_all
from rulecheck.facts.kernels.graph.interpreter import KINDS

load_all()

Schema = dict[str, Any]

RETIRED = "rulecheck.facts.retired"
EXPRESSION = ["string", "number", "boolean"]
JSON_WORDS = {"string": "text", "array": "list", "object": "mapping", "null": "empty"}
PYTHON_WORDS = {"str": "text", "int": "integer", "float": "number", "bool": "boolean", "None": "none", "Any": "any"}


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def described(name: str, description: str | None) -> str:
    if not description:
        raise SystemExit(f"{name} has no description, and the reference needs one.")
    return " ".join(description.split())


def keys(schema_name: str) -> str:
    return table(("Key", "Value", "Meaning"), key_rows(load_schema(schema_name), ""))


def key_rows(schema: Schema, path: str) -> Iterator[tuple[str, str, str]]:
    for key, spec in schema.get("properties", {}).items():
        name = f"{path}.{key}".lstrip(".")
        required = " Required." * (key in schema.get("required", ()))
        yield f"`{name}`", value_words(spec), described(f"The key `{name}`", spec.get("description")) + required
        yield from key_rows(spec, name)
    for keyword, suffix in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(keyword), dict):
            yield from key_rows(schema[keyword], path + suffix)


def value_words(spec: Schema) -> str:
    if "enum" in spec:
        return ", ".join(f"`{choice}`" for choice in spec["enum"])
    kinds = spec.get("type", "any")
    if kinds == EXPRESSION:
        return "expression"
    return " or ".join(JSON_WORDS.get(kind, kind) for kind in ([kinds] if isinstance(kinds, str) else kinds))


def vocabulary(part: str) -> str:
    if part == "types":
        return "\n".join(fact_type(name) for name in sorted(TYPES) if TYPES[name].__module__ != RETIRED)
    if part == "retired":
        own = (
            (name, each) for name, cls in TYPES.items() for each in own_members(cls).values() if is_retired(cls, each)
        )
        moved = entries((each._replace(name=f"{name}.{each.name}") for name, each in own), receiver=True)
        return "\n".join([moved, *(fact_type(name) for name in sorted(TYPES) if TYPES[name].__module__ == RETIRED)])
    if part == "kinds":
        rows = [(f"`{name}`", described(f"The kind `{name}`", KINDS[name].__doc__)) for name in sorted(KINDS)]
        return table(("Kind", "Meaning"), rows)
    if part == "names":
        return entries([entry._replace(run=None) for entry in GLOBALS.values()])
    if part in METHODS:
        return entries(METHODS[part].values(), receiver=True)
    general = part == "general"
    return entries(each for each in FUNCTIONS.values() if each.run.__module__.startswith("rulecheck.dsl") == general)


def is_retired(cls: type, entry: Entry) -> bool:
    member = vars(cls).get(entry.name)
    return cls.__module__ != RETIRED and getattr(getattr(member, "func", member), "__module__", None) == RETIRED


def fact_type(name: str) -> str:
    cls = TYPES[name]
    # A dataclass with no docstring is given its signature as one.
    written = None if (cls.__doc__ or "").startswith(f"{name}(") else cls.__doc__
    bases = [f" It has the members of {linked(base.__name__)} too." for base in cls.__bases__ if base.__name__ in TYPES]
    own = [each for each in own_members(cls).values() if not is_retired(cls, each)]
    members = f"\n{entries(own, receiver=True)}" if own else ""
    return f"### {name}\n\n{described(f'The type `{name}`', written)}{''.join(bases)}\n{members}"


def entries(found: Iterable[Entry], *, receiver: bool = False) -> str:
    rows = [
        (code(signature(entry, receiver)), result_words(entry.result), described(f"`{entry.name}`", entry.doc))
        for entry in sorted(found, key=lambda entry: entry.name)
    ]
    return table(("Name", "Gives", "Meaning"), rows)


def signature(entry: Entry, receiver: bool) -> str:
    if entry.run is None:
        return entry.name
    parameters = list(inspect.signature(entry.run).parameters.values())[int(receiver or entry.needs_context) :]
    return f"{entry.name}({', '.join(map(parameter_words, parameters))})"


def parameter_words(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return "*" * (parameter.kind is parameter.VAR_POSITIONAL) + parameter.name
    default = parameter.default
    return f"{parameter.name}={repr(default) if isinstance(default, str) else show(default)}"


def result_words(annotation: str) -> str:
    """`list[Node] | None` reads as "list of Node or none". Anything may be unknown, so that goes unsaid."""
    plain = annotation.replace(" | Unknown", "").replace("Status", "str").replace("|", "or")
    plain = re.sub(r"(?:list|tuple|Iterator)\[(.*?)(?:, \.\.\.)?\]", r"list of \1", plain)
    return re.sub(
        r"\w+", lambda word: linked(word[0]) if word[0] in TYPES else PYTHON_WORDS.get(word[0], word[0]), plain
    )


def code(text: str) -> str:
    return f"``{text}``" if "`" in text else f"`{text}`"


def linked(type_name: str) -> str:
    return f"[{type_name}](#{type_name.lower()})"
