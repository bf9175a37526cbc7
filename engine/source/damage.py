"""The stretches of a file that its parser rejected. They cast doubt only on what they could hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rulecheck.dsl.values import Unknown

if TYPE_CHECKING:
    from .files import File

Range = tuple[int, int]

# Text that every node of a type holds.
SIGNS = {
    "call": "(",
    "call_expression": "(",
    "argument_list": "(",
    "cast_expression": "(",
    "function_declarator": "(",
    "lambda_expression": "[",
    "subscript_expression": "[",
    "string_literal": '"',
    "qualified_identifier": "::",
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "union",
    "enum_specifier": "enum",
    "namespace_definition": "namespace",
    "template_declaration": "template",
    "type_definition": "typedef",
    "using_declaration": "using",
    "new_expression": "new",
    "delete_expression": "delete",
    "catch_clause": "catch",
    "for_range_loop": "for",
    **{f"{word}_statement": word for word in ("goto", "throw", "try", "return", "if", "for", "while", "switch")},
}


def _rejected(file: File) -> list[Range]:
    """Where the parser skipped text, or made up a token. A missing `;`, as after a macro, loses nothing."""
    ranges, pending = [], [file.tree.root_node]
    while pending:
        node = pending.pop()
        if node.is_error:
            # What was parsed inside it still counts; only the loose tokens between are lost.
            ranges += [child.byte_range for child in node.children if not _is_whole(child.type)] or [node.byte_range]
        elif node.is_missing and node.type != ";":
            ranges.append(node.byte_range)
        pending += [child for child in node.children if child.has_error]
    return ranges


def _is_whole(kind: str) -> bool:
    return kind == "comment" or kind.endswith(("_definition", "_statement", "declaration"))


def _damaged_lines(file: File) -> list[Range]:
    """A rejected token also spoils the reading of its neighbours, so each range takes in whole lines."""
    source = file.source
    merged: list[Range] = []
    for start, end in sorted(_rejected(file)):
        line_end = source.find(b"\n", end)
        start, end = source.rfind(b"\n", 0, start) + 1, len(source) if line_end < 0 else line_end
        if merged and start <= merged[-1][1] + 1:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def unparsed(file: File, offset: int) -> Unknown:
    return Unknown(f"{file.relative}:{file.position(offset)[0]} could not be parsed")


def is_damaged(file: File) -> bool:
    return bool(file.derived(_damaged_lines))


def damage_in(file: File, within: Range, may_hold: Callable[[str], bool] = lambda text: True) -> Unknown | None:
    """The first damaged stretch that touches a range, and whose text may hold what is sought."""
    for start, end in file.derived(_damaged_lines):
        if start <= within[1] and within[0] <= end and may_hold(file.source[start:end].decode("utf-8", "replace")):
            return unparsed(file, max(start, within[0]))
    return None
