"""The classes and functions that the parser finds in one C++ file, and those that it may have missed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from rulecheck.dsl.values import Unknown

from ...source import parsing
from ...source.damage import damage_in, is_damaged
from ...source.files import File
from .text import text_of

if TYPE_CHECKING:
    import tree_sitter

_CLASS_KINDS = ("class_specifier", "struct_specifier")


class Declared(NamedTuple):
    """A class or a function, as one file has it."""

    name: str
    owner: str | None
    syntax: tree_sitter.Node
    name_span: tuple[int, int]
    bases: tuple[str, ...] = ()


class Outline(NamedTuple):
    classes: list[Declared]
    functions: list[Declared]


def _last_names(text: str) -> list[str]:
    """`a::B<c::D>::e` has the names a, B and e."""
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return re.findall(r"~?\w+", text)


def outline_of(file: File) -> Outline:
    return file.derived(_outline)


def _outline(file: File) -> Outline:
    text = text_of(file)
    roots = [file.tree.root_node]
    for define in text.defines:
        if re.search(rb"\b(struct|class)\b", text.bare[define.body_start : define.end]):
            roots.append(parsing.parse(text.body_alone(define), "cpp").root_node)
    outline = Outline([], [])
    pending: list[tuple[tree_sitter.Node, str | None]] = [(root, None) for root in roots]

    def spelling(node: tree_sitter.Node) -> str:
        return text.code[node.start_byte : node.end_byte].decode("utf-8", "replace")

    while pending:
        node, owner = pending.pop()
        name = node.child_by_field_name("name") if node.type in _CLASS_KINDS else None
        if name and node.child_by_field_name("body") and (names := _last_names(spelling(name))):
            clause = [
                child for each in node.children if each.type == "base_class_clause" for child in each.named_children
            ]
            bases = [
                found[-1]
                for each in clause
                if each.type != "access_specifier" and (found := _last_names(spelling(each)))
            ]
            owner = names[-1]
            outline.classes.append(Declared(owner, None, node, name.byte_range, tuple(bases)))
        elif node.type in ("function_definition", "field_declaration") and (declarator := function_name(node)):
            if names := _last_names(spelling(declarator)):
                outline.functions.append(
                    Declared(names[-1], owner or next(iter(names[-2:-1]), None), node, declarator.byte_range)
                )
            # After a parse error, later definitions may have been swallowed into this one.
            if not node.has_error:
                continue
            owner = None
        if node.type not in ("expression_statement", "comment", "init_declarator"):
            pending += [(child, owner) for child in reversed(node.named_children)]
    return outline


def function_name(node: tree_sitter.Node) -> tree_sitter.Node | None:
    inner = node.child_by_field_name("declarator")
    while inner and inner.type != "function_declarator":
        inner = inner.child_by_field_name("declarator") or next(iter(inner.named_children[-1:]), None)
    return inner.child_by_field_name("declarator") if inner else None


def missed(file: File, heads: Iterable[re.Match[bytes]], parsed: list[Declared]) -> Unknown | None:
    """Doubt about the first damaged text that reads like the head of a definition, and was not parsed as one."""
    if not is_damaged(file):
        return None
    for head in heads:
        cause = damage_in(file, head.span())
        if cause is not None and not any(
            each.name_span[0] < head.end() and head.start() < each.name_span[1] for each in parsed
        ):
            return cause
    return None
