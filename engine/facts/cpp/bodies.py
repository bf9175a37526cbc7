"""Whether a C++ function really does something."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from rulecheck.dsl.standard import matches

from ...source.codebase import Codebase
from ...source.files import File
from .macros import always_throws
from .text import text_of

if TYPE_CHECKING:
    import tree_sitter

_FORWARD = re.compile(r"(?:return\s+)?((?:\w+::)*\w+)\s*\([^()]*(?:\(\)[^()]*)*\)\s*;")
_DUMMY_RETURN = re.compile(r"return ?(?:nullptr|false|0(?:\.0*f?)?|-1|\{ ?\});")
_CAST = re.compile(r"^return static_cast<[\w: ]+>\((.*)\);$")
_CALLED = re.compile(r"(\.|->)?\s*((?:\w+::)*\w+)\s*(?:<[^()]*>)?\s*[({]")
_FREE_NAME = re.compile(r"(?<![\w.:>])(?<!->)([A-Za-z_]\w*)\b(?!\s*(?:::|[(<{]))")
_KEYWORDS = frozenset({"return", "true", "false", "nullptr", "auto", "const", "static", "constexpr", "int", "bool"})
# A variable of a class or a namespace, a method reached through a pointer, or one that is given something to work on.
_READS_STATE = re.compile(r"::(?!k[A-Z]|nullopt\b)[a-z_]\w*\b(?!\s*(?:::|[(<{>]))|->\s*\w+\s*\(|\.\w+\(\s*[^\s)]")
_DECLARATION = re.compile(r"[\w:<>\s*&]*[\s*&](\w+) ?=(.*)")
# `object.attr("name")(...)`, a helper of the same shape, the C API, or a helper like `call<int>("name", ...)`.
_PYTHON_CALL = re.compile(
    r'\b(\w+)\( ?"(\w+)" ?\) ?\(|\b(PyObject_CallMethod)\([^,]+, ?"(\w+)"'
    r'|\b(?!attr\b|import_?\b|PyImport_)(\w+)(?:<[^()]*>)?\( ?"(\w+)" ?[,)]'
)
_MAY_SKIP = re.compile(r"^(?:if|for|while|switch|try|do)\b|[?{]|&&|\|\||\breturn\b.*;.")
_PYTHON_IMPORT = re.compile(r"(?:\bimport_?|\bPyImport_ImportModule)\(")


class Body(NamedTuple):
    kind: str
    # The name, in parts, of the one function that it only passes on to.
    callee: list[str] | None = None
    # The statements that are not inert.
    working: tuple[str, ...] = ()
    # If all that it does is to call Python: for each call, the function that looks the name up, and the name.
    python_calls: tuple[tuple[str, str], ...] = ()
    # Those that it makes before it can branch or return, whatever else it does.
    certain_python_calls: tuple[tuple[str, str], ...] = ()


def classify(code: Codebase, file: File, definition: tree_sitter.Node) -> Body:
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
    with_strings: list[str] = []
    # Under `#if`, one build throws and another does the work.
    is_conditional = any(body.start_byte < start < body.end_byte for start, _ in text.directives)
    may_throw = False
    for node in body.named_children:
        statement = spelling(node)
        if node.type == "throw_statement" or always_throws(code, (file, node.start_byte), statement):
            if is_conditional:
                may_throw = True
                continue
            if not any("return" in each for each in working):
                return Body("throws")
        elif re.fullmatch(r"(return ?)?;?|\(void\) ?\w+;", statement) or is_any(statement, "inert"):
            continue
        working.append(statement)
        with_strings.append(" ".join(text.code[node.start_byte : node.end_byte].decode("utf-8", "replace").split()))
    if not working:
        return Body("throws" if may_throw else "empty")
    value_types = table.get("value_types", ())
    declarator = definition.child_by_field_name("declarator")
    local = set(re.findall(r"\w+", spelling(declarator))) if declarator else set()
    declared = [_DECLARATION.fullmatch(each) for each in working[:-1]]
    if working[-1].startswith("return") and all(declared):
        local |= {each[1] for each in declared if each}
        values = [working[-1], *(each[2] for each in declared if each)]
        if all(
            is_any(value, "placeholders")
            or (_is_fixed(value, local, value_types) and not _is_assigned(value, text.bare))
            for value in values
        ):
            return Body("throws" if may_throw else "constant", None, tuple(working))
    # What follows a call such as `refuse("events");` may only be there to satisfy the compiler.
    only_calls = len(working) == 1 or (len(working) == 2 and bool(_DUMMY_RETURN.fullmatch(working[1])))
    forward = _FORWARD.fullmatch(_CAST.sub(r"return \1;", working[0])) if only_calls else None
    straight = [] if is_conditional else takewhile(lambda each: not _MAY_SKIP.search(each), with_strings)
    return Body(
        "real",
        forward[1].split("::") if forward else None,
        tuple(working),
        _only_python_calls(with_strings, local, value_types),
        tuple(_named(call) for each in straight for call in _PYTHON_CALL.finditer(each)),
    )


def _named(call: re.Match[str]) -> tuple[str, str]:
    getter, name = filter(None, call.groups())
    return getter, name


def _only_python_calls(statements: list[str], local: set[str], value_types: list[str]) -> tuple[tuple[str, str], ...]:
    """The calls into Python, provided that the rest only fetches a module and hands their results back."""
    found: list[tuple[str, str]] = []
    for statement in statements:
        declared = _DECLARATION.fullmatch(statement)
        value = declared[2] if declared else statement
        local = local | {declared[1]} if declared else local
        if calls := list(_PYTHON_CALL.finditer(value)):
            if not _only_converts(value[: calls[0].start()], value_types):
                return ()
            found += map(_named, calls)
        elif declared and _PYTHON_IMPORT.search(value):
            continue
        elif not ((declared or value.startswith("return")) and _is_fixed(value, local, value_types)):
            return ()
    return tuple(found)


def _only_converts(before_call: str, value_types: list[str]) -> bool:
    """Whether the text before a call neither stores its result nor gives it to anything but a cast or a value type."""
    while (shorter := re.sub(r"\([^()]*\)", "", before_call)) != before_call:
        before_call = shorter
    takers = (name.rpartition("::")[2] for _, name in _CALLED.findall(before_call))
    return not re.search(r"[=;]", before_call) and all(name in value_types or "cast" in name for name in takers)


def _is_assigned(expression: str, source: bytes) -> bool:
    """Whether it reads a name that is spelled as a constant is, and that a statement of the file assigns to."""
    names = re.findall(rb"\b[A-Z][A-Z0-9_]+\b", expression.encode())
    return any(re.search(rb"[;{})]\s*%s\s*=[^=;{},]*;" % name, source) for name in names)


def _is_fixed(expression: str, local: set[str], value_types: list[str]) -> bool:
    """Whether it is built from literals, constants and arguments alone, and so reads no state."""
    if _READS_STATE.search(expression):
        return False
    for member, name in _CALLED.findall(expression):
        if not member and name != "return" and name.rpartition("::")[2] not in value_types and "_cast" not in name:
            return False
    constant = re.compile(r"[A-Z][A-Z0-9_]*|k[A-Z]\w*|static_\w+")
    return all(
        name in _KEYWORDS or name in local or constant.fullmatch(name) for name in _FREE_NAME.findall(expression)
    )
