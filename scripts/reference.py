"""The tables of docs/reference.md, read from the schemas and the vocabulary."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args

from rulecheck import load_pack
from rulecheck.dsl.schema import load_schema
from rulecheck.dsl.values import show
from rulecheck.dsl.vocabulary import FUNCTIONS, GLOBALS, METHODS, TYPES, Entry, own_members
from rulecheck.facts import load_all
from rulecheck.facts.kernels.graph.interpreter import KINDS
from rulecheck.facts.kernels.graph.nodes import ValueKind
from rulecheck.facts.kernels.numbers.operators import NAMES

load_all()

Schema = dict[str, Any]

RETIRED = "rulecheck.facts.retired"
EXPRESSION = ["string", "number", "boolean"]
JSON_WORDS = {"string": "text", "array": "list", "object": "mapping", "null": "empty"}
PYTHON_WORDS = {"str": "text", "int": "integer", "float": "number", "bool": "boolean", "None": "none", "Any": "any"}
# A kind that is missing here stops the reference.
VALUE_KINDS = {
    "parameter": "A parameter of the program.",
    "constant": "A literal, or what literals fold to.",
    "type": "An element type, such as `tl.float32` or `x.dtype`.",
    "size": "A tile's extent, or how often a loop has run.",
    "program_id": "This program's position in the grid.",
    "program_count": "The number of programs along an axis.",
    "counter": "The number of a loop's iteration.",
    "lanes": "Consecutive whole numbers, from `tl.arange`.",
    "elementwise": "Its `function` of its operands, lane by lane.",
    "select": "`tl.where`, or what a name holds after an `if`. Its operands are the test and the two sides.",
    "cast": "Its operand in another type.",
    "view": "Its operand, reshaped, transposed or broadcast.",
    "reduce": "The result of a reduction. `combines` says of which.",
    "dot": "A matrix product.",
    "opaque": "The result of a scan, or of an operation that the analyses do not see through.",
    "load": "What an `access` reads.",
    "carried": "What a name holds at the start of an iteration: its operand at first, and then its `update`.",
    "final": "What a name holds after a loop.",
    "combined": "An input of a reduction's own combining function.",
    "unknown": "Something that could not be worked out. `doubt` says why.",
}
# What the interpreter makes of forms that are neither an operator nor a row's `function`.
OTHER_FUNCTIONS = {
    "and": ["a and b"],
    "or": ["a or b"],
    "bitcast": ["a.to(type, bitcast=True)"],
    "contains": ["a in b"],
    "item": ["a[i]"],
    "length": ["len(a)"],
    "trunc": ["int(a)"],
}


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
    if part == "values":
        return table(("`kind`", "The value is"), [(f"`{name}`", VALUE_KINDS[name]) for name in get_args(ValueKind)])
    if part == "functions":
        return elementwise_functions()
    if part == "names":
        return entries([entry._replace(run=None) for entry in GLOBALS.values()])
    if part in METHODS:
        return entries(METHODS[part].values(), receiver=True)
    general = part == "general"
    return entries(each for each in FUNCTIONS.values() if each.run.__module__.startswith("rulecheck.dsl") == general)


def elementwise_functions() -> str:
    """Each function of an elementwise value, with the operators and the library's rows that compute it."""
    written: dict[str, list[str]] = {}
    for syntax, name in NAMES.items():
        written.setdefault(name, []).append(operator_spelling(syntax))
    for name, spellings in OTHER_FUNCTIONS.items():
        written.setdefault(name, []).extend(spellings)
    for name, row in load_pack("triton").tables["operations"].items():
        if row.get("kind") == "elementwise" and "function" in row:
            short = name.replace("triton.language.libdevice", "libdevice").replace("triton.language", "tl")
            written.setdefault(row["function"], []).append(short)
    rows = [(f"`{name}`", ", ".join(map(code, written[name]))) for name in sorted(written)]
    return table(("`function`", "Written as"), rows)


def operator_spelling(syntax: type[ast.AST]) -> str:
    a, b, operator = ast.Name("a"), ast.Name("b"), syntax()
    if isinstance(operator, ast.cmpop):
        return ast.unparse(ast.Compare(a, [operator], [b]))
    if isinstance(operator, ast.unaryop):
        return ast.unparse(ast.UnaryOp(operator, a))
    assert isinstance(operator, ast.operator)
    return ast.unparse(ast.BinOp(a, operator, b))


def meaning(entry: Entry) -> str:
    """Its description, with the values that it can have if that does not name them."""
    text = described(f"`{entry.name}`", entry.doc)
    is_complete = all(f"`{choice}`" in text or (choice.isupper() and choice in text) for choice in entry.choices)
    return text if is_complete else f"{text} One of {', '.join(map(code, entry.choices))}."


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
        (code(signature(entry, receiver)), result_words(entry.result), meaning(entry))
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
