"""Whether a C++ function really does something."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from rulecheck.dsl.standard import matches

from ...source.files import File
from .text import text_of

if TYPE_CHECKING:
    import tree_sitter

_FORWARD = re.compile(r"(?:return\s+)?((?:\w+::)*\w+)\s*\([^()]*(?:\(\)[^()]*)*\)\s*;")
_CAST = re.compile(r"^return static_cast<[\w: ]+>\((.*)\);$")
_CALLED = re.compile(r"(\.|->)?\s*((?:\w+::)*\w+)\s*(?:<[^()]*>)?\s*[({]")
_FREE_NAME = re.compile(r"(?<![\w.:>])(?<!->)([A-Za-z_]\w*)\b(?!\s*(?:::|[(<{]))")
_KEYWORDS = frozenset(
    {"return", "true", "false", "nullptr", "auto", "const", "static", "constexpr", "int", "bool", "this"}
)


class Body(NamedTuple):
    kind: str
    # The name, in parts, of the one function that it only passes on to.
    callee: list[str] | None = None
    # The statements that are not inert.
    working: tuple[str, ...] = ()


def classify(file: File, definition: tree_sitter.Node) -> Body:
    body = definition.child_by_field_name("body")
    if body is None:
        clauses = {child.type for child in definition.children}
        return Body(
            "empty"
            if "default_method_clause" in clauses
            else "throws"
            if "delete_method_clause" in clauses
            else "missing"
        )
    text, table = text_of(file), file.target.pack.tables.get("cpp", {})

    def spelling(node: tree_sitter.Node) -> str:
        return " ".join(text.bare[node.start_byte : node.end_byte].decode("utf-8", "replace").split())

    def is_any(statement: str, key: str) -> bool:
        return any(matches(statement, pattern) for pattern in table.get(key, ()))

    working: list[str] = []
    for node in body.named_children:
        statement = spelling(node)
        if node.type == "throw_statement" or is_any(statement, "throws"):
            if not any("return" in each for each in working):
                return Body("throws")
        elif re.fullmatch(r"(return ?)?;?|\(void\) ?\w+;", statement) or is_any(statement, "inert"):
            continue
        working.append(statement)
    if not working:
        return Body("empty")
    declarator = definition.child_by_field_name("declarator")
    local = set(re.findall(r"\w+", spelling(declarator))) if declarator else set()
    declared = [re.fullmatch(r"[\w:<>\s*&]*[\s*&](\w+) ?=(.*)", each) for each in working[:-1]]
    if working[-1].startswith("return") and all(declared):
        local |= {each[1] for each in declared if each}
        values = [working[-1], *(each[2] for each in declared if each)]
        if all(
            is_any(value, "placeholders") or _is_fixed(value, local, table.get("value_types", ())) for value in values
        ):
            return Body("constant", None, tuple(working))
    forward = _FORWARD.fullmatch(_CAST.sub(r"return \1;", working[0])) if len(working) == 1 else None
    return Body("real", forward[1].split("::") if forward else None, tuple(working))


def _is_fixed(expression: str, local: set[str], value_types: list[str]) -> bool:
    """Whether it is built from literals, constants and arguments alone, and so reads no state."""
    for member, name in _CALLED.findall(expression):
        if not member and name != "return" and name.rpartition("::")[2] not in value_types and "_cast" not in name:
            return False
    constant = re.compile(r"[A-Z][A-Z0-9_]*|k[A-Z]\w*|static_\w+")
    return all(
        name in _KEYWORDS or name in local or constant.fullmatch(name) for name in _FREE_NAME.findall(expression)
    )
